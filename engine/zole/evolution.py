"""`evolve`: the table after an event. It never judges whether the event was legal."""

from collections.abc import Callable
from typing import Any, TypeVar

from zole import events as e
from zole.cards import Hand, sort_cards
from zole.instants import Instant
from zole.shuffle import NO_ENTROPY, Layout, Seed, mix_entropy
from zole.state import Call, Deal, Result, Reveals, Seat, Table, Turn
from zole.terms import Phase, Pules
from zole.timing import ready_time
from zole.tricks import Played, Trick

_E = TypeVar("_E", bound=e.Event)
_Step = Callable[[Table, _E, Instant], Table]
_STEPS: dict[type[e.Event], _Step[Any]] = {}


def evolve(table: Table | None, event: e.Event, at: Instant = 0) -> Table:
    """The table after an event that happened at the given time. A history starts from None."""
    if table is None:
        if not isinstance(event, e.TableCreated):
            raise ValueError(f"a history starts with TableCreated, not {type(event).__name__}")
        return _new_table(event, at)
    step = _STEPS.get(type(event))
    if step is None:
        raise ValueError(f"{type(event).__name__} cannot happen at an existing table")
    return step(table, event, at)


def _on(kind: type[_E]) -> Callable[[_Step[_E]], _Step[_E]]:
    def register(step: _Step[_E]) -> _Step[_E]:
        _STEPS[kind] = step
        return step

    return register


def _new_table(event: e.TableCreated, at: Instant) -> Table:
    return Table(
        created=event,
        created_at=at,
        touched_at=at,
        rules=event.rules,
        seats=(Seat(),) * event.seats,
        pules=Pules(0, (0,) * event.seats),
        next_dealer=event.first_dealer,
    )


def _with_seat(table: Table, number: int, **changes: Any) -> Table:
    seats = table.seats
    changed = seats[number]._replace(**changes)
    return table._replace(seats=(*seats[:number], changed, *seats[number + 1 :]))


def _hands_with(deal: Deal, seat: int, hand: Hand) -> tuple[Hand, ...]:
    place = deal.players.index(seat)
    return (*deal.hands[:place], hand, *deal.hands[place + 1 :])


def _hands_without(deal: Deal, seat: int, cards: Hand) -> tuple[Hand, ...]:
    return _hands_with(deal, seat, tuple([c for c in deal.hand_of(seat) if c not in cards]))


def _after_move(table: Table, seat: int, deal: Deal) -> Table:
    """A move of the player's own ends a run of timeouts."""
    mover = table.seats[seat]
    turns_up = table.fixture is not None and not (mover.has_moved or mover.away)
    if (mover.timeouts or turns_up) and table.turn and not table.turn.timed_out:
        table = _with_seat(table, seat, timeouts=0, has_moved=mover.has_moved or turns_up)
    return table._replace(deal=deal)


def _paid(table: Table, payments: tuple[int, ...]) -> tuple[Seat, ...]:
    paid = zip(table.seats, payments, strict=True)
    return tuple(seat._replace(score=seat.score + payment) for seat, payment in paid)


@_on(e.FixtureSet)
def _fixture_set(table: Table, event: e.FixtureSet, at: Instant) -> Table:
    return table._replace(fixture=event.fixture)


@_on(e.RakeSet)
def _rake_set(table: Table, event: e.RakeSet, at: Instant) -> Table:
    return table._replace(rake=event.rake)


@_on(e.DealPreset)
def _deal_preset(table: Table, event: e.DealPreset, at: Instant) -> Table:
    return table._replace(presets=(*table.presets, Layout(event.hands, event.talon)))


@_on(e.SeedCommitted)
def _seed_committed(table: Table, event: e.SeedCommitted, at: Instant) -> Table:
    return table._replace(next_seed=Seed(event.commitment, event.seed))


@_on(e.EntropyAdded)
def _entropy_added(table: Table, event: e.EntropyAdded, at: Instant) -> Table:
    return table._replace(next_entropy=mix_entropy(table.next_entropy, event.digest))


@_on(e.ChainCommitted)
def _chain_committed(table: Table, event: e.ChainCommitted, at: Instant) -> Table:
    return _with_seat(table, event.seat, tip=event.tip)


@_on(e.RevealsOpened)
def _reveals_opened(table: Table, event: e.RevealsOpened, at: Instant) -> Table:
    owing = tuple(seat for seat, tip in enumerate(event.tips) if tip)
    reveals = Reveals(event.deal, event.tips, (None,) * len(event.tips), owing)
    return _without_tips(table)._replace(reveals=reveals)


@_on(e.ValueRevealed)
def _value_revealed(table: Table, event: e.ValueRevealed, at: Instant) -> Table:
    # A tip that the seat has given meanwhile replaces this chain.
    table = _with_seat(table, event.seat, tip=table.seats[event.seat].tip or event.value)
    return _no_longer_owing(table, event.seat, event.value)


@_on(e.RevealMissed)
def _reveal_missed(table: Table, event: e.RevealMissed, at: Instant) -> Table:
    return _no_longer_owing(table, event.seat, None)


@_on(e.ChainsEnded)
def _chains_ended(table: Table, event: e.ChainsEnded, at: Instant) -> Table:
    turn = None if table.awaits_reveals else table.turn
    return _without_tips(table)._replace(reveals=None, turn=turn)


def _without_tips(table: Table) -> Table:
    return table._replace(seats=tuple(seat._replace(tip=None) for seat in table.seats))


def _no_longer_owing(table: Table, seat: int, value: str | None) -> Table:
    if (reveals := table.reveals) is None:
        raise LookupError("no reveals are open")
    values = (*reveals.values[:seat], value, *reveals.values[seat + 1 :])
    owing = tuple(other for other in reveals.owing if other != seat)
    turn = table.turn if table.deal or owing else None
    return table._replace(reveals=reveals._replace(values=values, owing=owing), turn=turn)


@_on(e.PlayerSeated)
def _player_seated(table: Table, event: e.PlayerSeated, at: Instant) -> Table:
    return _with_seat(table, event.seat, player=event.player, bot_fill=event.bot_fill)


@_on(e.BotSeated)
def _bot_seated(table: Table, event: e.BotSeated, at: Instant) -> Table:
    return _with_seat(table, event.seat, bot=event.level)


@_on(e.SeatVacated)
def _seat_vacated(table: Table, event: e.SeatVacated, at: Instant) -> Table:
    return _with_seat(table, event.seat, player=None, bot=None, bot_fill=None, tip=None)


@_on(e.TableStarted)
def _table_started(table: Table, event: e.TableStarted, at: Instant) -> Table:
    return table._replace(status="playing")


@_on(e.DealerDrawn)
def _dealer_drawn(table: Table, event: e.DealerDrawn, at: Instant) -> Table:
    return table._replace(next_dealer=event.dealer)


@_on(e.DealStarted)
def _deal_started(table: Table, event: e.DealStarted, at: Instant) -> Table:
    deal = Deal(event.deal, event.dealer, event.players, table.next_seed, table.next_pool)
    return table._replace(
        deal=deal, turn=None, deals_started=event.deal, next_entropy=NO_ENTROPY, reveals=None
    )


@_on(e.PackCut)
def _pack_cut(table: Table, event: e.PackCut, at: Instant) -> Table:
    return _after_move(table, event.seat, table.current_deal)


@_on(e.CardsDealt)
def _cards_dealt(table: Table, event: e.CardsDealt, at: Instant) -> Table:
    deal = table.current_deal._replace(
        phase="bidding",
        dealt=Layout(event.hands, event.talon),
        hands=event.hands,
        face_down=event.players if event.face_down else (),
    )
    return table._replace(deal=deal, presets=table.presets[1:])


def _turned_up(deal: Deal, seat: int) -> Deal:
    return deal._replace(face_down=tuple(other for other in deal.face_down if other != seat))


@_on(e.PlayerLooked)
def _player_looked(table: Table, event: e.PlayerLooked, at: Instant) -> Table:
    deal = table.current_deal
    deal = _turned_up(deal, event.seat)._replace(looked=tuple(sorted((*deal.looked, event.seat))))
    return _after_move(table, event.seat, deal)._replace(touched_at=at)


@_on(e.HandShown)
def _hand_shown(table: Table, event: e.HandShown, at: Instant) -> Table:
    return table._replace(deal=_turned_up(table.current_deal, event.seat))


@_on(e.BidMade)
def _bid_made(table: Table, event: e.BidMade, at: Instant) -> Table:
    deal = table.current_deal
    bids = (*deal.bids, Call(event.seat, event.contract))
    return _after_move(table, event.seat, deal._replace(bids=bids))


@_on(e.ContractSet)
def _contract_set(table: Table, event: e.ContractSet, at: Instant) -> Table:
    phase: Phase = "burying" if event.contract == "lielais" else "playing"
    deal = table.current_deal
    return table._replace(
        deal=deal._replace(phase=phase, contract=event.contract, declarer=event.declarer)
    )


@_on(e.TalonTaken)
def _talon_taken(table: Table, event: e.TalonTaken, at: Instant) -> Table:
    deal = table.current_deal
    hand = sort_cards(deal.hand_of(event.seat) + event.cards)
    return table._replace(deal=deal._replace(hands=_hands_with(deal, event.seat, hand)))


@_on(e.CardsBuried)
def _cards_buried(table: Table, event: e.CardsBuried, at: Instant) -> Table:
    deal = table.current_deal
    hands = _hands_without(deal, event.seat, event.cards)
    deal = deal._replace(phase="playing", hands=hands, buried=event.cards)
    return _after_move(table, event.seat, deal)


@_on(e.CardPlayed)
def _card_played(table: Table, event: e.CardPlayed, at: Instant) -> Table:
    deal = table.current_deal
    trick = (*deal.trick, Played(event.seat, event.card))
    if event.seat is None:
        return table._replace(deal=deal._replace(trick=trick))
    hands = _hands_without(deal, event.seat, (event.card,))
    return _after_move(table, event.seat, deal._replace(hands=hands, trick=trick))


@_on(e.TrickTaken)
def _trick_taken(table: Table, event: e.TrickTaken, at: Instant) -> Table:
    deal = table.current_deal
    tricks = (*deal.tricks, Trick(deal.trick, event.winner))
    return table._replace(deal=deal._replace(tricks=tricks, trick=()))


@_on(e.DealConceded)
def _deal_conceded(table: Table, event: e.DealConceded, at: Instant) -> Table:
    return _after_move(table, event.seat, table.current_deal._replace(conceded=True))


@_on(e.DealFinished)
def _deal_finished(table: Table, event: e.DealFinished, at: Instant) -> Table:
    deal = table.current_deal
    seats = _paid(table, event.payments)
    return table._replace(
        seats=tuple(s._replace(deals_away=s.deals_away + 1) if s.away else s for s in seats),
        pules=event.pules,
        next_dealer=(deal.dealer + 1) % len(seats),
        deals_played=table.deals_played + 1,
        deal=None,
        turn=None,
        last_result=Result(deal, event, table.pules, table.rules.mazais_loss),
        showing_result=True,
    )


@_on(e.DealVoided)
def _deal_voided(table: Table, event: e.DealVoided, at: Instant) -> Table:
    return table._replace(deal=None, turn=None)


@_on(e.TurnStarted)
def _turn_started(table: Table, event: e.TurnStarted, at: Instant) -> Table:
    turn = Turn(event.number, event.seat, at, ready_time(table, at), event.deadline)
    # A wait for reveals leaves the time for reading the result to the turn that follows it.
    showing = table.showing_result and table.deal is None and bool(table.owing)
    return table._replace(
        turn=turn, turns_started=event.number, touched_at=at, showing_result=showing
    )


@_on(e.TurnTimedOut)
def _turn_timed_out(table: Table, event: e.TurnTimedOut, at: Instant) -> Table:
    table = _with_seat(table, event.seat, timeouts=table.seats[event.seat].timeouts + 1)
    return table._replace(turn=table.current_turn._replace(timed_out=True))


@_on(e.TurnExtended)
def _turn_extended(table: Table, event: e.TurnExtended, at: Instant) -> Table:
    turn = table.current_turn._replace(deadline=event.deadline, running_since=event.until)
    return table._replace(turn=turn)


@_on(e.SeatWentAway)
def _seat_went_away(table: Table, event: e.SeatWentAway, at: Instant) -> Table:
    return _with_seat(table, event.seat, away=True)._replace(touched_at=at)


@_on(e.SeatReturned)
def _seat_returned(table: Table, event: e.SeatReturned, at: Instant) -> Table:
    table = _with_seat(table, event.seat, away=False, timeouts=0, deals_away=0)
    return table._replace(touched_at=at)


@_on(e.PlayerLeft)
def _player_left(table: Table, event: e.PlayerLeft, at: Instant) -> Table:
    return _with_seat(table, event.seat, away=True, left=True)._replace(touched_at=at)


@_on(e.TopUpRequested)
def _top_up_requested(table: Table, event: e.TopUpRequested, at: Instant) -> Table:
    return table


@_on(e.SeatToppedUp)
def _seat_topped_up(table: Table, event: e.SeatToppedUp, at: Instant) -> Table:
    topped_up = table.seats[event.seat].topped_up + event.chips
    return _with_seat(table, event.seat, topped_up=topped_up)._replace(touched_at=at)


@_on(e.TablePaused)
def _table_paused(table: Table, event: e.TablePaused, at: Instant) -> Table:
    return table._replace(status="paused", paused_at=at)


@_on(e.TableResumed)
def _table_resumed(table: Table, event: e.TableResumed, at: Instant) -> Table:
    turn = table.current_turn._replace(deadline=event.deadline, running_since=at)
    return table._replace(status="playing", paused_at=None, turn=turn, touched_at=at)


@_on(e.LastDealCalled)
def _last_deal_called(table: Table, event: e.LastDealCalled, at: Instant) -> Table:
    return table._replace(last_deal=True, turn=table.current_turn._replace(deadline=event.deadline))


@_on(e.ClockShortened)
def _clock_shortened(table: Table, event: e.ClockShortened, at: Instant) -> Table:
    turn = table.current_turn._replace(deadline=event.deadline)
    return table._replace(short_clock=True, turn=turn)


@_on(e.CreditEnded)
def _credit_ended(table: Table, event: e.CreditEnded, at: Instant) -> Table:
    return table._replace(last_deal=True)


@_on(e.PulesSettled)
def _pules_settled(table: Table, event: e.PulesSettled, at: Instant) -> Table:
    no_pules = Pules(0, (0,) * len(table.seats))
    return table._replace(seats=_paid(table, event.payments), pules=no_pules)


@_on(e.TableClosed)
def _table_closed(table: Table, event: e.TableClosed, at: Instant) -> Table:
    return table._replace(
        status="closed",
        turn=None,
        closed_reason=event.reason,
        presets=(),
        reveals=None,
        paused_at=None,
        touched_at=at,
    )
