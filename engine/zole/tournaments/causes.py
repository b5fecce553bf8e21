"""The command behind a tournament's recorded events, so that an auditor can decide it again."""

from collections.abc import Sequence
from itertools import takewhile

from zole.errors import IllegalError
from zole.instants import Instant
from zole.shuffle import Seed
from zole.terms import Actor
from zole.tournaments import commands as c
from zole.tournaments import events as e
from zole.tournaments.state import Tournament


def command_behind(
    tournament: Tournament | None, events: Sequence[e.Event], by: Actor, at: Instant
) -> c.Command:
    """The command that would cause the first of these events, which share one sender and time.

    The sequence may run on into that sender's next command; `decide` tells where this one ends.
    """
    match events:
        case [e.TournamentCreated() as created, e.LotCommitted() as lot, *_]:
            action: c.Action = c.CreateTournament(
                created.regulations, Seed(lot.commitment, lot.seed), created.rules_version
            )
        case [e.PlayerEntered() as x, e.EntrantChainCommitted(tip=tip), *_]:
            action = c.Enter(x.entropy, x.payment, tip)
        case [e.PlayerReturned(), e.EntrantChainCommitted(tip=tip), *_]:
            action = c.Enter(chain=tip)
        case [e.LotValueRevealed(value=value), *_]:
            action = c.Reveal(value)
        case [e.LotCommitted() as lot, *_] | [e.EntrantChainsEnded(), e.LotCommitted() as lot, *_]:
            action = c.RenewSecrets(Seed(lot.commitment, lot.seed))
        case [e.EntrantChainsEnded(), *_] if tournament:
            action = c.RenewSecrets(tournament.lot_seed)
        case [e.RulesUpgraded() as upgraded, *_]:
            action = c.UpgradeRules(upgraded.rules_version)
        case [e.TableFinished() as finished, *rest] if tournament and tournament.rounds:
            action = _result(tournament, finished, rest)
        case [e.EntryAbandoned() as abandoned, *_] if by.kind == "service":
            action = c.AbandonEntry(abandoned.payment)
        case [e.PlayerWithdrew(player) | e.EntrantRemoved(player), *_] if by.kind == "service":
            action = c.RecallFee(player)
        case [e.PlayerWithdrew(player), *_] if by != Actor("player", player):
            action = c.WithdrawEntrant(player)
        case [e.PlayerReturned(player), *_] if tournament and tournament.is_hall:
            action = c.AddEntrants((player,))
        case [e.RoundStarted() as started, *_]:
            action = c.StartRound(started.round)
        case [e.ScoresChanged() as scores, *_]:
            action = c.RecordScores(scores.round, scores.table, scores.deals, scores.points)
        case [e.OperatorIntervened() as x, *_]:
            action = c.RecordIntervention(x.round, x.table, x.seq, x.act, x.reason)
        case _:
            action = c.Advance() if by.kind == "service" else _shown_by(events[0])
    return c.Command(action, by, at)


def _result(tournament: Tournament, finished: e.TableFinished, rest: list[e.Event]) -> c.Report:
    if finished.head is None:
        return c.WriteOffTable(finished.round, finished.table)
    marks = list(takewhile(lambda event: isinstance(event, e.PlayerMarkedAbsent), rest))
    seated = tournament.rounds[-1].tables[finished.table - 1].entrants
    absent = tuple(seat for seat, x in enumerate(seated) if e.PlayerMarkedAbsent(x) in marks)
    return c.RecordResult(
        finished.round,
        finished.table,
        finished.points,
        absent,
        finished.head,
        finished.deals,
        finished.took_part,
    )


def _shown_by(event: e.Event) -> c.Action:
    match event:
        case e.PlayerEntered():
            return c.Enter(event.entropy, event.payment)
        case e.FeeRequested():
            return c.RequestFee(event.payment)
        case e.PlayerReturned():
            return c.Enter()
        case e.PlayerWithdrew():
            return c.Withdraw()
        case e.BotEntered():
            return c.AddBot(event.level)
        case e.EntrantRemoved():
            return c.Remove(event.entrant)
        case e.TournamentStarted() | e.LotRevealsOpened():
            return c.Start()
        case e.TournamentPaused():
            return c.Pause()
        case e.TournamentResumed():
            return c.Resume()
        case e.TimeCalled() | e.RoundStopped():
            return c.EndRound(event.round, isinstance(event, e.RoundStopped))
        case e.FeeRefunded() | e.EntryAbandoned() | e.TournamentCancelled():
            return c.Cancel()
        case e.RegulationsChanged():
            return c.ChangeRegulations(event.regulations)
        case e.RulingMade(_, kind, entrant, round, points, match_points, note):
            return c.MakeRuling(kind, entrant, note, round, points, match_points)
        case e.RulingRevoked():
            return c.RevokeRuling(event.number)
    return _shown_in_a_hall(event)


def _shown_in_a_hall(event: e.Event) -> c.Action:
    match event:
        case e.EntrantsAdded():
            return c.AddEntrants(event.entrants)
        case e.RoundSeated():
            return c.SeatRound()
        case e.SeatsSwapped():
            return c.SwapSeats(event.round, event.first, event.second)
        case e.ClockSet():
            return c.SetClock(event.round, event.minutes)
        case e.SheetEntered():
            return c.EnterSheet(event.round, event.table, event.points, event.note)
        case e.TournamentFinished():
            return c.Finish()
        case e.TournamentReopened():
            return c.Reopen(event.note)
        case e.AssistantAdded():
            return c.AddAssistant(event.player)
        case e.AssistantRemoved():
            return c.RemoveAssistant(event.player)
    raise IllegalError("no_cause", f"No command begins with {type(event).__name__}.")
