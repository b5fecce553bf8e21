"""`decide`: the events that a command causes in a tournament, or the reason why it is refused."""

from zole.errors import IllegalError, InvalidError, NotAllowedError
from zole.instants import Instant
from zole.terms import Actor
from zole.tournaments import commands as c
from zole.tournaments import events as e
from zole.tournaments.deciding import ending, entries, hall, refereeing, reports, revealing, rounds
from zole.tournaments.deciding.draft import Draft
from zole.tournaments.state import Tournament
from zole.tournaments.terms import (
    FIXED_REGULATIONS,
    LONGEST_NOTICE_MS,
    Regulations,
    check_regulations,
)


def decide(tournament: Tournament | None, command: c.Command) -> list[e.Event]:
    """The events that follow from a command. A history starts from None, with `CreateTournament`.

    Raises a `ZoleError` if the command is refused. One that changes nothing gives no events.
    """
    action = command.action
    if isinstance(action, c.CreateTournament):
        if tournament is not None:
            raise IllegalError("tournament_exists", "This tournament has been created already.")
        return _create(action, command)
    if tournament is None:
        raise IllegalError("no_tournament", "Create the tournament first.")

    draft = Draft(tournament, command)
    match action:
        case c.UpgradeRules():
            if tournament.ended_at is None and tournament.rules_version < action.rules_version:
                draft.add(e.RulesUpgraded(action.rules_version))
        case c.Enter():
            entries.enter(draft, _player(command.by), action)
        case c.Reveal():
            revealing.reveal(draft, _player(command.by), action.value)
            rounds.start_once_revealed(draft)
        case c.RenewSecrets():
            _require_service(command.by)
            revealing.renew_secrets(draft, action.lot_seed)
        case c.RequestFee():
            entries.request_fee(draft, _player(command.by), action.payment)
        case c.AbandonEntry():
            _require_service(command.by)
            entries.abandon_entry(draft, action.payment)
        case c.RecallFee():
            _require_service(command.by)
            entries.recall_fee(draft, action.player)
        case c.Withdraw():
            entries.withdraw(draft, _player(command.by))
        case c.Advance():
            _require_service(command.by)
            rounds.advance(draft)
        case c.StartRound():
            _require_service(command.by)
            rounds.start_round(draft, action.round)
        case c.RecordScores() | c.RecordResult() | c.WriteOffTable() | c.RecordIntervention():
            _require_service(command.by)
            reports.record(draft, action)
        case c.EnterSheet():
            hall.enter_sheet(draft, action)
        case c.RemoveAssistant(player) if command.by == Actor("player", player):  # They step down.
            hall.run(draft, action)
        case _:
            _organise(draft, action)
    return draft.events


def _create(action: c.CreateTournament, command: c.Command) -> list[e.Event]:
    regulations, by = action.regulations, command.by
    if by.kind not in ("player", "operator"):
        raise NotAllowedError("forbidden", "Only a player or an operator organises a tournament.")
    if regulations.rated and by.kind != "operator":
        raise NotAllowedError("forbidden", "Only an operator's tournament may be rated.")
    check_regulations(regulations)
    _check_start_time(regulations.starts_at, command.at)
    return [
        e.TournamentCreated(action.rules_version, regulations, by),
        e.LotCommitted(*action.lot_seed),
    ]


def _check_start_time(starts_at: Instant | None, now: Instant) -> None:
    if starts_at is not None and not 0 < starts_at - now <= LONGEST_NOTICE_MS:
        raise InvalidError(
            "invalid_tournament", "starts_at must be a time in the coming year.", "starts_at"
        )


def _change_regulations(draft: Draft, new: Regulations) -> None:
    draft.require_status("open")
    revealing.require_not_drawing(draft)
    old, entered = draft.tournament.regulations, len(draft.tournament.entrants)
    for name in FIXED_REGULATIONS:
        if getattr(new, name) != getattr(old, name):
            raise InvalidError("invalid_tournament", f"{name} is fixed when a tournament is made.")
    check_regulations(new)
    if new.starts_at != old.starts_at:
        _check_start_time(new.starts_at, draft.command.at)
    if new.max_entrants < entered:
        raise InvalidError("invalid_tournament", f"max_entrants is below the {entered} entered.")
    if new != old:
        draft.add(e.RegulationsChanged(new))


def _organise(draft: Draft, action: c.OrganiserAction) -> None:
    if not draft.tournament.may_organise(draft.command.by):
        raise NotAllowedError("not_organiser", "Only the organiser or an operator may do this.")
    if draft.command.by.kind != "operator" and _needs_operator(draft.tournament, action):
        detail = (
            "This tournament has an entry fee, so only an operator may start it before its time, "
            "change the terms on which people have paid, or interfere once it has started."
        )
        raise NotAllowedError("operator_needed", detail)
    if isinstance(action, c.OnlineAction):
        draft.require_venue("online")
    match action:
        case c.AddBot():
            entries.add_bot(draft, action.level)
        case c.Remove():
            entries.remove(draft, action.entrant)
        case c.Start():
            rounds.start(draft)
        case c.Pause() | c.Resume():
            rounds.set_paused(draft, isinstance(action, c.Pause))
        case c.EndRound():
            rounds.end_early(draft, action)
        case c.Cancel():
            draft.require_status("open", "playing")
            ending.cancel(draft, "organiser")
        case c.ChangeRegulations():
            _change_regulations(draft, action.regulations)
        case c.MakeRuling():
            refereeing.make_ruling(draft, action)
        case c.RevokeRuling():
            refereeing.revoke_ruling(draft, action.number)
        case _:
            hall.run(draft, action)


def _needs_operator(tournament: Tournament, action: c.OrganiserAction) -> bool:
    """An organiser may be playing for the pool, or have a friend who is."""
    if isinstance(action, c.Resume):
        return tournament.status == "playing" and tournament.needs_operator_to_resume
    if not tournament.guards_fees:
        return False
    if isinstance(action, c.ChangeRegulations) and tournament.status == "open":
        return tournament.pool > 0 and action.regulations != tournament.regulations
    if isinstance(action, c.Start):
        # Entrants who expect it later would be away, and so could win nothing.
        return tournament.status == "open" and tournament.regulations.starts_at is not None
    return tournament.status == "playing"


def _player(by: Actor) -> str:
    if by.kind != "player" or by.id is None:
        raise NotAllowedError("forbidden", "Only a player can enter or withdraw.")
    return by.id


def _require_service(by: Actor) -> None:
    if by.kind != "service":
        raise NotAllowedError("forbidden", "Only the service role may do this.")
