"""Rules of thumb for the play of a card."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from zole_bots.pack import PACK, PLACE, POINTS, SUIT, TRUMP, beats, of_suit, winning_position


@dataclass(frozen=True)
class _Turn:
    playable: list[str]
    unseen: list[str]
    #: The card that is winning the trick, and its seat; None on the lead.
    best: str | None
    best_seat: int | None
    #: The other players who have yet to play to this trick.
    waiting: list[int]

    def is_top(self, card: str) -> bool:
        """Whether no unseen card of its suit is higher."""
        return not any(beats(other, card) for other in of_suit(self.unseen, SUIT[card]))

    @property
    def winners(self) -> list[str]:
        return [card for card in self.playable if self.best is None or beats(card, self.best)]

    @property
    def losers(self) -> list[str]:
        return [card for card in self.playable if card not in self.winners]


def choose_card(deal: Mapping[str, Any], seat: int, playable: list[str]) -> str:
    turn = _read(deal, seat, playable)
    declarer = deal["declarer"]
    if deal["contract"] == "rondo":
        return _avoid_points(turn)
    if declarer is None or (deal["contract"] == "mazais" and seat == declarer):
        return _avoid_tricks(turn)
    if deal["contract"] == "mazais":
        return _defend_mazais(turn, declarer)
    if turn.best is None:
        return _lead_as_declarer(turn) if seat == declarer else _lead_as_defender(turn)
    if seat != declarer and turn.best_seat != declarer:
        return _follow_partner(turn, turn.best)
    return _follow_opponent(turn, exposed=bool(turn.waiting) and seat == declarer)


def _read(deal: Mapping[str, Any], seat: int, playable: list[str]) -> _Turn:
    trick = deal["trick"]
    seen = {play["card"] for past in deal["tricks"] for play in past["cards"]}
    seen.update(deal["hand"], deal["buried"] or (), (play["card"] for play in trick))
    best = trick[winning_position([play["card"] for play in trick])] if trick else {}
    played = {seat, *(play["seat"] for play in trick)}
    return _Turn(
        playable=playable,
        unseen=[card for card in PACK if card not in seen],
        best=best.get("card"),
        best_seat=best.get("seat"),
        waiting=[player for player in deal["players"] if player not in played],
    )


def _lead_as_declarer(turn: _Turn) -> str:
    trumps = of_suit(turn.playable, TRUMP)
    if trumps and of_suit(turn.unseen, TRUMP):
        return trumps[0] if turn.is_top(trumps[0]) else _least_missed(trumps)
    tops = [card for card in turn.playable if turn.is_top(card)]
    return _richest(tops) if tops else _least_missed(turn.playable)


def _lead_as_defender(turn: _Turn) -> str:
    plain = [card for card in turn.playable if SUIT[card] != TRUMP]
    fresh_aces = [
        card for card in plain if card[0] == "A" and len(of_suit(turn.unseen, SUIT[card])) >= 2
    ]
    return fresh_aces[0] if fresh_aces else _least_missed(plain or turn.playable)


def _follow_partner(turn: _Turn, best: str) -> str:
    safe = not turn.waiting or turn.is_top(best)
    return _richest(turn.playable) if safe else _least_missed(turn.playable)


def _follow_opponent(turn: _Turn, *, exposed: bool) -> str:
    winners = turn.winners
    if not winners:
        return _least_missed(turn.playable)
    if not turn.waiting:
        return _richest(winners)
    tops = [card for card in winners if turn.is_top(card)]
    return tops[0] if tops and exposed else max(winners, key=_weakness)


def _avoid_tricks(turn: _Turn) -> str:
    if turn.losers:
        return min(turn.losers, key=_weakness)
    if not turn.waiting:
        return min(turn.playable, key=_weakness)
    return max(turn.playable, key=_weakness)


def _avoid_points(turn: _Turn) -> str:
    if turn.losers:
        return max(turn.losers, key=lambda card: POINTS[card] - _weakness(card))
    if not turn.waiting:
        return min(turn.playable, key=lambda card: (POINTS[card] // 5, _weakness(card)))
    return max(turn.playable, key=lambda card: _weakness(card) - POINTS[card] / 2)


def _defend_mazais(turn: _Turn, declarer: int) -> str:
    if declarer in turn.waiting:
        return max(turn.playable, key=_weakness)
    if turn.best_seat == declarer and turn.losers:
        return min(turn.losers, key=_weakness)
    return min(turn.playable, key=_weakness)


def _weakness(card: str) -> int:
    """How unlikely a card is to take a trick, on one scale for every suit."""
    return PLACE[card] if SUIT[card] == TRUMP else 8 + 2 * "ATK9".index(card[0])


def _richest(cards: list[str]) -> str:
    """The most points, without spending a queen or a jack on them."""
    return max(cards, key=lambda card: (card[0] not in "QJ", POINTS[card] // 4, PLACE[card]))


def _least_missed(cards: list[str]) -> str:
    return min(cards, key=lambda card: (POINTS[card] + 3 * (card[0] in "QJ"), -PLACE[card]))
