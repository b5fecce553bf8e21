"""Who gave payments away, and to whom, over many reviewed deals.

Everyone errs against open hands, the weak more often. What points at collusion is a defender who
errs against one declarer far more than against the rest, and far more than the rest do against
that declarer.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import sqrt
from statistics import NormalDist
from typing import Any

from zole_bots.intervals import Mean, Ratio

Json = dict[str, Any]

FORMAT = 1
#: The chance that a report on honest players flags any pair at all is meant to stay below this.
FALSE_ALARM_RATE = 0.01
#: The pair, and each of its two comparisons, needs this many deals in which a choice mattered.
LEAST_DEALS = 20
# Styles interact a little; over enough deals even that would be significant.
_HARMLESS_EXCESS = 0.1

CAVEAT = (
    "Costs are measured with open hands, which no player had, so honest players give points away "
    "too. A pair that stands out is a reason to read its deals, not proof. Bids, burials, galds, "
    "galdins and rondo are not judged, and a declarer who loses on purpose is counted but not "
    "tested."
)


@dataclass
class _Record:
    """One player's deals, or their deals with one other player."""

    given: Mean = field(default_factory=Mean)
    given_defending: Mean = field(default_factory=Mean)
    #: Costly cards as a defender, over the number that random cards would have come to.
    errors: Ratio = field(default_factory=Ratio)

    def figures(self) -> Json:
        return {
            "deals": self.given.count,
            "given": int(self.given.total),
            "given_per_deal": _rounded(self.given.value),
            "ci95": _rounded(self.given.margin()),
            "deals_defending": self.given_defending.count,
            "given_defending": int(self.given_defending.total),
            **_error_figures(self.errors),
        }


class CollusionReport:
    """Feed it reviews with `add`, then ask for its `summary`. It keeps sums, not deals."""

    def __init__(self) -> None:
        self._deals = self._not_reviewed = 0
        self._players: dict[str, _Record] = defaultdict(_Record)
        self._pairs: dict[tuple[str, str], _Record] = defaultdict(_Record)
        self._errors_against: dict[str, Ratio] = defaultdict(Ratio)

    def add(self, review: Mapping[str, Any], seated: Sequence[str | None]) -> None:
        """Count one `review_deal`. `seated` is who sat at each seat; None leaves a seat out."""
        if len(seated) != review["seats"]:
            raise ValueError(f"The deal had {review['seats']} seats, but {len(seated)} are named.")
        if not review["reviewed"]:
            self._not_reviewed += 1
            return
        self._deals += 1
        for seat in review["players"]:
            if (giver := seated[seat]) is not None:
                self._add_player(review, seated, seat, giver)

    def summary(self) -> Json:
        """JSON-ready figures: players by what they gave a deal, and pairs most suspect first."""
        scores = {pair: self._score(*pair) for pair in self._pairs}
        tested = sum(score is not None for score in scores.values())
        threshold = -NormalDist().inv_cdf(FALSE_ALARM_RATE / max(tested, 1))
        players: list[Json] = [
            {"player": name} | record.figures() for name, record in self._players.items()
        ]
        pairs = [self._pair(*pair, score, threshold) for pair, score in scores.items()]
        players.sort(key=lambda row: (-row["given_per_deal"], row["player"]))
        pairs.sort(key=lambda row: (row["z"] is None, -(row["z"] or 0), -row["given"]))
        return {
            "format": FORMAT,
            "deals": self._deals,
            "deals_not_reviewed": self._not_reviewed,
            "pairs_tested": tested,
            "z_threshold": _rounded(threshold),
            "players": players,
            "pairs": pairs,
            "caveat": CAVEAT,
        }

    def _add_player(
        self, review: Mapping[str, Any], seated: Sequence[str | None], seat: int, giver: str
    ) -> None:
        declarer = review["declarer"]
        cards = [card for card in review["cards"] if card["seat"] == seat]
        moves = (
            [*cards, review["concession"]] if review["concession"] and seat == declarer else cards
        )
        lost = sum(move["payment_lost"] for move in moves)
        self._players[giver].given.add(lost)
        for other, receiver in enumerate(seated):
            if receiver is not None and other != seat and declarer in (seat, other):
                gift = sum(move["shift"][other] for move in moves)
                self._pairs[giver, receiver].given.add(gift)
                if other == declarer:
                    self._pairs[giver, receiver].given_defending.add(gift)
        if seat == declarer:
            return

        self._players[giver].given_defending.add(lost)
        errors = sum(card["payment_lost"] > 0 for card in cards)
        if by_chance := sum(map(_chance_of_error, cards)):
            self._players[giver].errors.add(errors, by_chance)
            if (receiver := seated[declarer]) is not None:
                self._pairs[giver, receiver].errors.add(errors, by_chance)
                self._errors_against[receiver].add(errors, by_chance)

    def _comparisons(self, giver: str, receiver: str) -> tuple[Ratio, Ratio]:
        """The giver against other declarers, and other defenders against the receiver."""
        own = self._pairs[giver, receiver].errors
        return self._players[giver].errors - own, self._errors_against[receiver] - own

    def _score(self, giver: str, receiver: str) -> float | None:
        """By how many standard errors the pair exceeds the nearer of its two comparisons."""
        own, others = self._pairs[giver, receiver].errors, self._comparisons(giver, receiver)
        if min(ratio.count for ratio in (own, *others)) < LEAST_DEALS:
            return None
        return min(
            (own.value - other.value - _HARMLESS_EXCESS) / sqrt(own.variance + other.variance)
            for other in others
        )

    def _pair(self, giver: str, receiver: str, score: float | None, threshold: float) -> Json:
        elsewhere, by_others = self._comparisons(giver, receiver)
        finding = "too_few_deals"
        if score is not None:
            finding = "stands_out" if score > threshold else "nothing_found"
        return {
            "giver": giver,
            "receiver": receiver,
            **self._pairs[giver, receiver].figures(),
            "giver_elsewhere": _error_figures(elsewhere),
            "others_against_receiver": _error_figures(by_others),
            "z": _rounded(score),
            "finding": finding,
        }


def _chance_of_error(card: Mapping[str, Any]) -> float:
    options = card["options"]
    return sum(1 for option in options if option["payment_lost"]) / len(options)


def _error_figures(errors: Ratio) -> Json:
    ratio = errors.value if errors.count else None
    return {"deals_with_a_choice": errors.count, "error_ratio": _rounded(ratio)}


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 3)
