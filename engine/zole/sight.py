"""What each caller may see. Views, events and exports all ask here, and nowhere else.

Everything is built by listing what is shown, so a field that is added to the state stays hidden
until it is named in this file. `seat` is the caller's, or None for a spectator.
"""

from zole import events as e
from zole.actions import legal_actions, moves_on_turn
from zole.buy_in import chips_left, shortfalls
from zole.cards import Hand
from zole.codec import TABLE_CODEC, Json
from zole.instants import format_instant
from zole.state import Deal, Result, Reveals, Table
from zole.tricks import Played

# The field in which an event shows its sealed cards to the one seat that may see them.
SHOWN_TO_OWNER: dict[type[e.Event], str] = {
    e.CardsDealt: "hand",
    e.PlayerLooked: "hand",
    e.HandShown: "hand",
    e.TalonTaken: "cards",
    e.CardsBuried: "cards",
}


def view(table: Table, seat: int | None = None) -> Json:
    """All that a client needs to draw the table, and all that a bot may know."""
    created, closed = table.created, table.status == "closed"
    return {
        "status": table.status,
        "closed_reason": table.closed_reason,
        "origin": created.origin,
        "private": created.private,
        "preset": created.preset_deals > 0,
        "counts": table.counts,
        "rematch_of": created.rematch_of,
        "fixture": table.fixture and table.fixture._asdict(),
        "last_deal": table.last_deal,
        "created_at": format_instant(table.created_at),
        "next_commitment": None if closed else table.next_seed.commitment,
        "rules": table.rules._asdict(),
        "rake": table.rake and table.rake.shown(),
        "seats": [
            {
                "seat": number,
                "player": each.player,
                "name": None,
                "bot": each.bot,
                "away": each.away,
                "left": each.left,
                "score": each.score,
                "chips": chips_left(table, number),
            }
            for number, each in enumerate(table.seats)
        ],
        "you": seat,
        "deals_played": table.deals_played,
        "turn": _turn(table),
        "top_up": _top_up(table),
        "reveal": table.reveals and _reveal(table, table.reveals, seat),
        "has_chain": _has_chain(table, seat),
        "deal": table.deal and _public_deal(table.deal) | _own_cards(table.deal, seat),
        "pules": {"common": table.pules.common, "personal": list(table.pules.personal)},
        "last_result": table.last_result and result_view(table.last_result),
        "legal_actions": legal_actions(table, seat),
    }


def stand_in_view(table: Table) -> Json:
    """The view of the seat on turn, for the service to move from even if its player has left."""
    shown = view(table, table.current_turn.seat)
    return shown | {"legal_actions": shown["legal_actions"] or moves_on_turn(table)}


def open_view(table: Table) -> Json:
    """An operator's view: every hand open. The seeds stay secret, even here."""
    shown, deal = view(table), table.deal
    if deal is not None:
        held = dict(zip(deal.players, deal.hands, strict=False))
        shown["deal"] |= {
            "hands": [_cards(held.get(seat)) for seat in range(len(table.seats))],
            "talon": list(deal.dealt.talon) or None,
            "buried": _cards(deal.buried),
        }
    return shown


def result_view(result: Result) -> Json:
    """A finished deal, face up. `hands` are as dealt, by seat."""
    deal, finished = result.deal, result.finished
    return {
        "deal": deal.number,
        "dealer": deal.dealer,
        "players": list(deal.players),
        "bids": _bids(deal),
        "contract": deal.contract,
        "declarer": deal.declarer,
        "outcome": finished.outcome,
        "grade": finished.grade,
        "conceded": deal.conceded,
        "mazais_loss": result.mazais_loss,
        "points": list(finished.points),
        "tricks_won": list(finished.tricks_won),
        "payments": list(finished.payments),
        "hands": [_cards(hand) for hand in finished.hands],
        "talon": list(finished.talon),
        "buried": _cards(finished.buried),
        "tricks": _tricks(deal),
        "trick": _trick(deal.trick),
    }


def event_data(event: e.Event, seat: int | None = None) -> Json:
    """An event's data for one caller. It depends on nothing later, so it never changes."""
    data = TABLE_CODEC.encode(event).data
    if name := SHOWN_TO_OWNER.get(type(event)):
        data[name] = None if seat is None else _cards(_cards_of(event, seat))
    return data


def is_unsealed(table: Table, deal: int) -> bool:
    """Whether the sealed parts of this deal are open to everyone."""
    last_over = table.deals_started - (table.deal is not None)
    return table.status == "closed" or deal <= last_over


def _cards_of(event: e.Event, seat: int) -> Hand | None:
    match event:
        case e.CardsDealt(face_down=False) if seat in event.players:
            return event.hands[event.players.index(seat)]
        case e.PlayerLooked() | e.HandShown() if seat == event.seat:
            return event.hand
        case e.TalonTaken() | e.CardsBuried() if seat == event.seat:
            return event.cards
    return None


def _turn(table: Table) -> Json | None:
    turn = table.turn
    if turn is None:
        return None
    deadline = turn.deadline if table.status == "playing" else None
    return {
        "number": turn.number,
        "seat": turn.seat,
        "deadline": None if deadline is None else format_instant(deadline),
    }


def _top_up(table: Table) -> list[Json] | None:
    if not table.awaits_top_up:
        return None
    return [{"seat": seat, "chips": chips} for seat, chips in shortfalls(table).items()]


def _reveal(table: Table, reveals: Reveals, seat: int | None) -> Json | None:
    if seat not in reveals.owing:
        return None
    turn = _turn(table) if table.deal is None else None
    return {
        "deal": reveals.deal,
        "deadline": turn and turn["deadline"],
        "commitment": table.next_seed.commitment,
        "tips": list(reveals.tips),
    }


def _has_chain(table: Table, seat: int | None) -> bool | None:
    if seat is None or not table.takes_chains:
        return None
    return table.seats[seat].tip is not None or seat in table.owing


def _public_deal(deal: Deal) -> Json:
    return {
        "number": deal.number,
        "dealer": deal.dealer,
        "players": list(deal.players),
        "phase": deal.phase,
        "looked": list(deal.looked),
        "bids": _bids(deal),
        "contract": deal.contract,
        "declarer": deal.declarer,
        "tricks": _tricks(deal),
        "trick": _trick(deal.trick),
    }


def _own_cards(deal: Deal, seat: int | None) -> Json:
    if seat is None or seat not in deal.players or seat in deal.face_down or not deal.hands:
        return {"hand": None, "talon": None, "buried": None}
    took_talon = deal.contract == "lielais" and seat == deal.declarer
    return {
        "hand": list(deal.hand_of(seat)),
        "talon": list(deal.dealt.talon) if took_talon else None,
        "buried": _cards(deal.buried) if took_talon else None,
    }


def _bids(deal: Deal) -> list[Json]:
    return [{"seat": seat, "contract": contract} for seat, contract in deal.bids]


def _tricks(deal: Deal) -> list[Json]:
    return [{"cards": _trick(cards), "winner": winner} for cards, winner in deal.tricks]


def _trick(trick: tuple[Played, ...]) -> list[Json]:
    return [{"seat": seat, "card": card} for seat, card in trick]


def _cards(cards: Hand | None) -> list[str] | None:
    return None if cards is None else list(cards)
