"""`evolve`: the tournament after an event. It never judges whether the event was legal."""

from typing import Any

from zole.instants import Instant
from zole.shuffle import Seed, mix_entropy
from zole.tournaments import events as e
from zole.tournaments.state import (
    Entrant,
    LotReveals,
    PendingEntry,
    Reopening,
    Round,
    RoundTable,
    Ruling,
    Sheet,
    Tournament,
)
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
        case e.RegulationsChanged():
            return tournament._replace(regulations=event.regulations)
        case e.TournamentReopened():
            reopenings = (*tournament.reopenings, Reopening(at, event.note))
            return tournament._replace(
                status="playing", ended_at=None, end_reason=None, reopenings=reopenings
            )
        case e.LotCommitted():
            return tournament._replace(lot_seed=Seed(event.commitment, event.seed))
        case e.TournamentStarted():
            by_id = {entrant.id: entrant for entrant in tournament.entrants}
            starts_at = tournament.regulations.starts_at
            is_unannounced = tournament.guards_fees and (starts_at is None or at < starts_at)
            return tournament._replace(
                status="playing",
                entrants=tuple(by_id[x] for x in event.lot),
                unannounced_start=at if is_unannounced else None,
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
    changed = (
        _field_after(tournament, event, at)
        or _chains_after(tournament, event)
        or _rounds_after(tournament, event, at)
        or _hall_after(tournament, event, at)
        or _rulings_after(tournament, event, at)
    )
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
            paid_at = at if tournament.guards_fees else None
            entrant = Entrant(event.player, paid=event.fee, payment=event.payment, paid_at=paid_at)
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
            return _barred(tournament, event.entrant)
        case e.PlayerReturned():
            return _with_entrant(tournament, event.player, status="active")
        case e.FeeRefunded():
            return _with_entrant(tournament, event.player, paid=0, payment=None)
    return None


def _chains_after(tournament: Tournament, event: e.Event) -> Tournament | None:
    reveals = tournament.reveals
    match event:
        case e.EntrantChainCommitted():
            tournament = tournament._replace(chains_from_round=tournament.chains_from_round or 1)
            return _with_entrant(tournament, event.player, tip=event.tip)
        case e.LotRevealsOpened():
            tips = {entrant.id: entrant.tip for entrant in tournament.entrants}
            owing = tuple(entrant for entrant, tip in tips.items() if tip)
            return tournament._replace(reveals=LotReveals(event.deadline, tips, {}, owing))
        case e.LotValueRevealed(player, value) if reveals:
            reveals = reveals._replace(values=reveals.values | {player: value})
            return _no_longer_owing(tournament, reveals, player, value)
        case e.LotRevealMissed(player) if reveals:
            reveals = reveals._replace(missed=(*reveals.missed, player))
            return _no_longer_owing(tournament, reveals, player, None)
        case e.EntrantChainsEnded():
            return tournament._replace(
                entrants=tuple(entrant._replace(tip=None) for entrant in tournament.entrants),
                reveals=None if tournament.status == "open" else reveals,
                chains_from_round=len(tournament.rounds) + 1,
            )
    return None


def _no_longer_owing(
    tournament: Tournament, reveals: LotReveals, player: str, tip: str | None
) -> Tournament:
    reveals = reveals._replace(owing=tuple(x for x in reveals.owing if x != player))
    return _with_entrant(tournament._replace(reveals=reveals), player, tip=tip)


def _with_chains_handed_over(tournament: Tournament) -> Tournament:
    """The latest round's tables exist, and have the chains of those who sit at them."""
    seated = {entrant for table in tournament.rounds[-1].tables for entrant in table.entrants}
    entrants = (x._replace(tip=None) if x.id in seated else x for x in tournament.entrants)
    return tournament._replace(entrants=tuple(entrants))


def _rounds_after(tournament: Tournament, event: e.Event, at: Instant) -> Tournament | None:
    match event:
        case e.RoundSeated():
            seated_at = at if tournament.guards_fees else None
            round = Round(event.round, tuple(map(RoundTable, event.tables)), seated_at=seated_at)
            return tournament._replace(rounds=(*tournament.rounds, round))
        case e.RoundStarted():
            tournament = _with_chains_handed_over(tournament)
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


def _hall_after(tournament: Tournament, event: e.Event, at: Instant) -> Tournament | None:
    match event:
        case e.EntrantsAdded():
            last = tournament.last_entrant_number
            added = [Entrant(id, number=n) for n, id in enumerate(event.entrants, last + 1)]
            return tournament._replace(
                entrants=(*tournament.entrants, *added), last_entrant_number=last + len(added)
            )
        case e.AssistantAdded():
            return tournament._replace(assistants=(*tournament.assistants, event.player))
        case e.AssistantRemoved():
            others = tuple(x for x in tournament.assistants if x != event.player)
            return tournament._replace(assistants=others)
        case e.SeatsSwapped():
            other = {event.first: event.second, event.second: event.first}
            tables = tuple(
                table._replace(entrants=tuple(other.get(x, x) for x in table.entrants))
                for table in tournament.rounds[-1].tables
            )
            return _with_round(tournament, tables=tables)
        case e.ClockSet():
            return _with_round(tournament, ends_at=at + event.minutes * 60_000)
        case e.SheetEntered(round, table, points, won):
            earlier = tournament.rounds[round - 1].tables[table - 1].sheets
            sheets = (*earlier, Sheet(points, event.entered_by, at, event.note))
            result = e.TableFinished(round, table, points, won, head=None)
            return _with_table(tournament, table, round, result=result, sheets=sheets)
    return None


def _rulings_after(tournament: Tournament, event: e.Event, at: Instant) -> Tournament | None:
    match event:
        case e.RulingMade():
            if event.kind == "disqualification":
                tournament = _barred(tournament, event.entrant)
            return tournament._replace(rulings=(*tournament.rulings, Ruling(event, at)))
        case e.RulingRevoked():
            rulings = list(tournament.rulings)
            made = rulings[event.number - 1].made
            rulings[event.number - 1] = rulings[event.number - 1]._replace(revoked=True)
            if made.kind == "disqualification":
                barred = tuple(x for x in tournament.barred if x != made.entrant)
                tournament = _without(tournament._replace(barred=barred), made.entrant, "withdrawn")
            return tournament._replace(rulings=tuple(rulings))
    return None


def _barred(tournament: Tournament, entrant_id: str) -> Tournament:
    tournament = tournament._replace(barred=(*tournament.barred, entrant_id))
    return _without(tournament, entrant_id, "removed")


def _no_longer_paying(tournament: Tournament, player: str) -> Tournament:
    return tournament._replace(paying=tuple(x for x in tournament.paying if x.player != player))


def _without(tournament: Tournament, entrant_id: str, status: EntrantStatus) -> Tournament:
    if tournament.status != "open":
        return _with_entrant(tournament, entrant_id, status=status)
    return tournament._replace(entrants=tuple(x for x in tournament.entrants if x.id != entrant_id))


def _with_entrant(tournament: Tournament, entrant_id: str, **changes: Any) -> Tournament:
    entrants = [x._replace(**changes) if x.id == entrant_id else x for x in tournament.entrants]
    return tournament._replace(entrants=tuple(entrants))


def _with_round(tournament: Tournament, round: int | None = None, **changes: Any) -> Tournament:
    """The latest round, unless another is named."""
    rounds, index = list(tournament.rounds), (round or len(tournament.rounds)) - 1
    rounds[index] = rounds[index]._replace(**changes)
    return tournament._replace(rounds=tuple(rounds))


def _with_table(
    tournament: Tournament, number: int, round: int | None = None, **changes: Any
) -> Tournament:
    tables = list(tournament.rounds[(round or len(tournament.rounds)) - 1].tables)
    tables[number - 1] = tables[number - 1]._replace(**changes)
    return _with_round(tournament, round, tables=tuple(tables))
