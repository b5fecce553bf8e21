"""`evolve`: the tournament after an event. It never judges whether the event was legal."""

from typing import Any

from zole.instants import Instant
from zole.shuffle import Seed, mix_entropy
from zole.tournaments import events as e
from zole.tournaments.state import Entrant, PendingEntry, Round, RoundTable, Tournament
from zole.tournaments.terms import EntrantStatus


def evolve(tournament: Tournament | None, event: e.Event, at: Instant = 0) -> Tournament:
    """The tournament after an event that happened at the given time. A history starts from None."""
    if tournament is None:
        if not isinstance(event, e.TournamentCreated):
            raise ValueError(f"a history starts with TournamentCreated, not {type(event).__name__}")
        return Tournament(event.regulations, event.organiser, at, rules_version=event.rules_version)
    match event:
        case e.RulesUpgraded():
            return tournament._replace(rules_version=event.rules_version, upgraded_at=at)
        case e.LotCommitted():
            return tournament._replace(lot_seed=Seed(event.commitment, event.seed))
        case e.TournamentStarted():
            by_id = {entrant.id: entrant for entrant in tournament.entrants}
            return tournament._replace(
                status="playing", entrants=tuple(by_id[x] for x in event.lot)
            )
        case e.TournamentPaused() | e.TournamentResumed():
            paused = isinstance(event, e.TournamentPaused)
            return tournament._replace(
                paused=paused, needs_operator_to_resume=paused and tournament.guards_fees
            )
        case e.PrizeAwarded():
            return tournament._replace(prizes=(*tournament.prizes, event))
        case e.TournamentFinished() | e.TournamentCancelled():
            return tournament._replace(
                status="finished" if isinstance(event, e.TournamentFinished) else "cancelled",
                paused=False,
                ended_at=at,
                end_reason=event.reason,
            )
    changed = _field_after(tournament, event, at) or _rounds_after(tournament, event, at)
    if changed is None:
        raise ValueError(f"{type(event).__name__} cannot happen in an existing tournament")
    return changed


def _field_after(tournament: Tournament, event: e.Event, at: Instant) -> Tournament | None:
    entrants = tournament.entrants
    match event:
        case e.FeeRequested():
            pending = PendingEntry(event.player, event.payment, at)
            return tournament._replace(paying=(*tournament.paying, pending))
        case e.EntryAbandoned():
            return _no_longer_paying(tournament, event.player)
        case e.PlayerEntered():
            if event.entropy is not None:
                pool = mix_entropy(tournament.entropy, event.entropy)
                tournament = tournament._replace(entropy=pool)
            entrant = Entrant(event.player, paid=event.fee, payment=event.payment)
            return _no_longer_paying(tournament, event.player)._replace(
                entrants=(*entrants, entrant)
            )
        case e.BotEntered():
            return tournament._replace(
                entrants=(*entrants, Entrant(event.entrant, event.level)),
                bots_added=tournament.bots_added + 1,
            )
        case e.PlayerWithdrew():
            return _without(tournament, event.player, "withdrawn")
        case e.PlayerMarkedAbsent():
            return _without(tournament, event.player, "absent")
        case e.EntrantRemoved():
            tournament = tournament._replace(barred=(*tournament.barred, event.entrant))
            return _without(tournament, event.entrant, "removed")
        case e.PlayerReturned():
            return _with_entrant(tournament, event.player, status="active")
        case e.FeeRefunded():
            return _with_entrant(tournament, event.player, paid=0, payment=None)
    return None


def _rounds_after(tournament: Tournament, event: e.Event, at: Instant) -> Tournament | None:
    match event:
        case e.RoundSeated():
            seated_at = at if tournament.guards_fees else None
            round = Round(event.round, tuple(map(RoundTable, event.tables)), seated_at=seated_at)
            return tournament._replace(rounds=(*tournament.rounds, round))
        case e.RoundStarted():
            return _with_round(tournament, phase="playing", ends_at=event.ends_at)
        case e.ScoresChanged():
            return _with_table(tournament, event.table, so_far=event)
        case e.TimeCalled():
            return _with_round(tournament, phase="last_deal", stops_at=event.stops_at)
        case e.RoundStopped():
            return _with_round(tournament, phase="stopped", stopped_at=at)
        case e.OperatorIntervened():
            return _with_table(tournament, event.table, noted_seq=event.seq)
        case e.TableFinished():
            return _with_table(tournament, event.table, so_far=None, result=event)
        case e.RoundFinished():
            return _with_round(tournament, phase="finished", finished_at=at)
    return None


def _no_longer_paying(tournament: Tournament, player: str) -> Tournament:
    return tournament._replace(paying=tuple(x for x in tournament.paying if x.player != player))


def _without(tournament: Tournament, entrant_id: str, status: EntrantStatus) -> Tournament:
    if tournament.status != "open":
        return _with_entrant(tournament, entrant_id, status=status)
    return tournament._replace(entrants=tuple(x for x in tournament.entrants if x.id != entrant_id))


def _with_entrant(tournament: Tournament, entrant_id: str, **changes: Any) -> Tournament:
    entrants = [x._replace(**changes) if x.id == entrant_id else x for x in tournament.entrants]
    return tournament._replace(entrants=tuple(entrants))


def _with_round(tournament: Tournament, **changes: Any) -> Tournament:
    *earlier, latest = tournament.rounds
    return tournament._replace(rounds=(*earlier, latest._replace(**changes)))


def _with_table(tournament: Tournament, number: int, **changes: Any) -> Tournament:
    tables = list(tournament.rounds[-1].tables)
    tables[number - 1] = tables[number - 1]._replace(**changes)
    return _with_round(tournament, tables=tuple(tables))
