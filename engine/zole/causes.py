"""The command behind recorded events, so that an auditor can decide it again and compare."""

from collections.abc import Sequence
from itertools import dropwhile, takewhile

from zole import commands as c
from zole import events as e
from zole.errors import IllegalError
from zole.instants import Instant
from zole.shuffle import Layout, Seed
from zole.terms import Actor, Occupant

# These come before the event that shows what was asked for.
_PRELUDES = (e.EntropyAdded, e.TurnTimedOut, e.SeatWentAway, e.SeatReturned, e.PulesSettled)


def command_behind(events: Sequence[e.Event], by: Actor, at: Instant) -> c.Command:
    """The command that would cause the first of these events, which share one sender and time.

    The sequence may run on into that sender's next command; `decide` tells where this one ends.
    """
    first = events[0]
    seeds = tuple([Seed(x.commitment, x.seed) for x in events if type(x) is e.SeedCommitted])
    if type(first) is e.CardPlayed and by.kind != "service":
        return c.Command(c.Play(first.card), by, at, seeds)
    if isinstance(first, e.TableCreated):
        if first.origin == "tournament":
            return c.Command(_seated_creation(first, events[1:]), by, at, seeds)
        return _creation(first, events[1:], by, at, seeds)
    entropy = first.digest if isinstance(first, e.EntropyAdded) else None
    return c.Command(_action(events, by), by, at, seeds, entropy, chain=_tip_on_sitting(events))


def _tip_on_sitting(events: Sequence[e.Event]) -> str | None:
    """The tip that came with a join or a creation. One with a move reads as a `GiveChain`."""
    match list(dropwhile(lambda x: isinstance(x, e.EntropyAdded | e.SeedCommitted), events)):
        case [e.PlayerSeated(), e.ChainCommitted(tip=tip), *_]:
            return tip
    return None


def _creation(
    created: e.TableCreated,
    rest: Sequence[e.Event],
    by: Actor,
    at: Instant,
    seeds: tuple[Seed, ...],
) -> c.Command:
    rake = rest[0].rake if rest and isinstance(rest[0], e.RakeSet) else None
    rest = rest[rake is not None :]
    presets = tuple(Layout(x.hands, x.talon) for x in rest if isinstance(x, e.DealPreset))
    rest = rest[len(presets) :]
    entropy = rest[0].digest if rest and isinstance(rest[0], e.EntropyAdded) else None
    # Any later entropy came with the sender's next command.
    rest = list(takewhile(lambda x: not isinstance(x, e.EntropyAdded), rest[entropy is not None :]))
    creator = next((x for x in rest if isinstance(x, e.PlayerSeated)), None)
    action = c.CreateTable(
        rules=created.rules,
        seats=created.seats,
        bots=_first_bots(rest, created.seats),
        origin=created.origin,
        private=created.private,
        first_dealer=created.first_dealer,
        preset_deals=presets,
        expires_at=created.expires_at,
        rematch_of=created.rematch_of,
        rake=rake,
        bot_fill=creator.bot_fill if creator else None,
        rules_version=created.rules_version,
    )
    return c.Command(action, by, at, seeds, entropy, chain=_tip_on_sitting(rest))


def _seated_creation(created: e.TableCreated, rest: Sequence[e.Event]) -> c.CreateTable:
    occupants = tuple(
        Occupant(player=x.player) if isinstance(x, e.PlayerSeated) else Occupant(bot=x.level)
        for x in rest
        if isinstance(x, e.PlayerSeated | e.BotSeated)
    )
    tips = {x.seat: x.tip for x in rest if isinstance(x, e.ChainCommitted)}
    fixture = next((x.fixture for x in rest if isinstance(x, e.FixtureSet)), None)
    return c.CreateTable(
        rules=created.rules,
        seats=created.seats,
        origin=created.origin,
        private=created.private,
        fixture=fixture,
        rules_version=created.rules_version,
        occupants=occupants,
        tips=tuple(map(tips.get, range(len(occupants)))),
    )


def _first_bots(events: Sequence[e.Event], seats: int) -> tuple[str, ...]:
    """The bots that a table was created with: a run of them that ends in its last seat."""
    bots = [event for event in events if isinstance(event, e.BotSeated)]
    count = seats - bots[0].seat if bots else 0
    if [bot.seat for bot in bots[:count]] != list(range(seats - count, seats)):
        return ()
    return tuple(bot.level for bot in bots[:count])


def _action(events: Sequence[e.Event], by: Actor) -> c.Action:
    event = events[isinstance(events[0], e.EntropyAdded) and len(events) > 1]
    if by.kind == "service":
        if isinstance(event, e.TurnExtended):
            return c.GiveTimeBack(event.since, event.until)
        if isinstance(event, e.CreditEnded):
            return c.EndCredit()
        if isinstance(event, e.LastDealCalled):
            return c.EndRound()
        ending = next((x for x in events if not isinstance(x, e.PulesSettled)), None)
        if isinstance(ending, e.DealVoided | e.TableClosed) and ending.reason == "round_ended":
            return c.EndRound(at_once=True)
        return c.EndWait()
    # A return and then a move are the same events whether they were one command or two.
    if isinstance(event, e.SeatReturned):
        return c.Resume()
    preludes = (*_PRELUDES, e.PlayerLooked) if by.kind in ("timeout", "away") else _PRELUDES
    return _shown_by(next((x for x in events if not isinstance(x, preludes)), event))


def _shown_by(event: e.Event) -> c.Action:
    match event:
        case e.CardPlayed():
            return c.Play(event.card)
        case e.BidMade():
            return c.Bid(event.contract)
        case e.CardsBuried():
            return c.Bury(event.cards)
        case e.PlayerLooked():
            return c.Look()
        case e.PackCut():
            return c.Cut(event.position)
        case e.DealConceded():
            return c.Concede()
        case e.PlayerSeated():
            return c.Join(event.seat, event.bot_fill)
        case e.BotSeated():
            return c.AddBot(event.level, event.seat)
        case e.SeatVacated():
            return c.Unseat(event.seat, from_history=True)
        case e.PlayerLeft():
            return c.Leave()
        case e.SeatToppedUp():
            return c.TopUp(event.chips)
        case e.ChainCommitted():
            return c.GiveChain(event.tip)
        case e.ValueRevealed():
            return c.Reveal(event.value)
        case e.TableClosed(reason="out_of_chips") | e.RevealMissed():
            return c.EndWait()
        case e.TablePaused():
            return c.PauseTable(event.reason)
        case e.TableResumed():
            return c.ResumeTable(event.reason)
        case e.DealVoided(reason="operator"):
            return c.VoidDeal(event.operator_reason or "other")
        case e.DealVoided(reason="table_closed") | e.TableClosed(reason="operator"):
            return c.CloseTable(event.operator_reason or "other")
        case e.DealVoided(reason="restored") | e.SeedCommitted():
            return c.RenewSecrets()
    raise IllegalError("no_cause", f"No command begins with {type(event).__name__}.")
