"""A seat's view, translated for the kernels."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations
from math import comb

import numpy as np

from zole_bots.kernels.bits import ALL_CARDS, POINTS, SUIT
from zole_bots.kernels.compiling import Array
from zole_bots.kernels.deal import CONTRACTS, DEAL, MAZAIS, NOBODY
from zole_bots.kernels.inference import EVIDENCE, SILENT
from zole_bots.kernels.trials import BIDDING, BURYING, PLAYING, advance
from zole_bots.pack import PACK, PLACE, from_bits, points, to_bits
from zole_bots.views import Action, View, bid_action, bury_action, play_action

_STAGES = {"bidding": BIDDING, "burying": BURYING, "playing": PLAYING}


@dataclass(frozen=True)
class Situation:
    """`start` and `now` are what is known of the deal before its first card, and at present."""

    view: View
    stage: int
    me: int
    plays: Array
    start: Array
    now: Array

    @classmethod
    def of(cls, view: View) -> "Situation":
        deal = view["deal"]
        me = deal["players"].index(view["you"])
        laid = [play for trick in deal["tricks"] for play in trick["cards"]] + deal["trick"]
        _check_cards(deal, laid, view["you"])
        plays = np.array([PLACE[play["card"]] for play in laid if play["seat"] is not None], "i4")

        start = _contract_and_rules(view)
        known = start[0]
        known["hands"][me] = to_bits(deal["hand"])
        for player, seat in enumerate(deal["players"]):
            known["hands"][player] |= to_bits(play["card"] for play in laid if play["seat"] == seat)
        # Until it is turned up or guessed at, the talon is two cards that add nothing to my own.
        turned_up = [play["card"] for play in laid if play["seat"] is None]
        known["talon"] = [PLACE[card] for card in [*turned_up, *deal["hand"][:1] * 2][:2]]
        if deal["buried"]:
            known["buried"], known["points"][me] = to_bits(deal["buried"]), points(deal["buried"])

        advance(start, plays[:0])  # In rondo the talon has led before anyone plays.
        now = start.copy()
        advance(now, plays)
        if deal["phase"] == "playing" and now[0]["turn"] != me:
            raise ValueError("The tricks in this view do not lead to this seat's turn.")
        return cls(view, _STAGES[deal["phase"]], me, plays, start, now)

    def action(self, option: int) -> Action:
        if self.stage == BIDDING:
            return bid_action(self.view, CONTRACTS[option])
        if self.stage == BURYING:
            return bury_action(self.view, from_bits(option))
        return play_action(self.view, PACK[option])

    def are_alike(self, one: int, other: int) -> bool:
        """Whether two options are cards of equal points with no card that matters between them."""
        if self.stage != PLAYING or POINTS[one] != POINTS[other] or SUIT[one] != SUIT[other]:
            return False
        now = self.now[0]
        on_the_table = to_bits(play["card"] for play in self.view["deal"]["trick"])
        out_of_the_way = int(now["hands"][self.me] | now["played"] | now["buried"]) & ~on_the_table
        between = (1 << max(one, other)) - (1 << min(one, other))
        return not between & ~out_of_the_way

    def evidence(self) -> Array:
        """What guesses at the unseen cards must fit."""
        now = self.now[0]
        unseen = ALL_CARDS & ~int(now["hands"][self.me] | now["played"] | now["buried"])
        others = [player for player in range(3) if player != self.me]
        lacking = [8 - int(self.start[0]["hands"][player]).bit_count() for player in others]
        voids = [int(now["voids"][player]) for player in others]
        asides = _asides(unseen, lacking, voids)
        if not asides:
            raise ValueError("No layout of the unseen cards fits the play in this view.")

        evidences = np.zeros(1, EVIDENCE)
        evidence = evidences[0]
        evidence["me"], evidence["others"] = self.me, others
        evidence["bids"] = _telling_bids([bid["contract"] for bid in self.view["deal"]["bids"]])
        evidence["play_count"] = len(self.plays)
        evidence["plays"][: len(self.plays)] = self.plays
        evidence["unseen"], evidence["voids"], evidence["lacking"] = (
            unseen,
            now["voids"],
            lacking[0],
        )
        evidence["aside_count"] = len(asides)
        evidence["asides"][: len(asides)] = list(asides)
        evidence["deals_up_to"][: len(asides)] = np.cumsum(list(asides.values()))
        return evidences


def _telling_bids(bids: list[str]) -> list[int]:
    """A blind bid says nothing of the hand, and a pass after a mazais next to nothing."""
    told = [SILENT] * 3
    for player, bid in enumerate(bids):
        if bid != "melnais" and not (bid == "pass" and "mazais" in bids[:player]):
            told[player] = CONTRACTS.index(bid)
    return told


def _check_cards(deal: View, laid: list[View], you: int) -> None:
    """Compiled code checks no bounds, so it must never see a deal that could not have happened."""
    seen = [*deal["hand"], *(deal["buried"] or ()), *(play["card"] for play in laid)]
    played = Counter(play["seat"] for play in laid)
    dealt = 10 if deal["phase"] == "burying" else 8
    counts = [played[seat] for seat in deal["players"]]
    if (
        len(set(seen)) != len(seen)
        or len(deal["hand"]) + played[you] != dealt
        or not all(0 <= count - len(deal["tricks"]) <= 1 for count in counts)
        or played[you] != len(deal["tricks"])
    ):
        raise ValueError("The cards in this view do not add up to a deal.")


def _contract_and_rules(view: View) -> Array:
    deals = np.zeros(1, DEAL)
    deal, shown, pules = deals[0], view["deal"], view["pules"]
    deal["seats"] = len(view["seats"])
    deal["all_pass"] = CONTRACTS.index(view["rules"]["all_pass"])
    deal["mazais_allowed"] = view["rules"]["mazais"]
    deal["mazais_overcall"] = view["rules"]["mazais_overcall"]
    deal["mazais_loss"] = view["rules"]["mazais_loss"]
    deal["pule_open"] = bool(pules["common"] or any(pules["personal"]))
    deal["contract"] = CONTRACTS.index(shown["contract"] or "pass")
    declarer = shown["declarer"]
    for bid in shown["bids"] if shown["phase"] == "bidding" else ():
        if bid["contract"] == "mazais":  # It stands unless it is overcalled.
            deal["contract"], declarer = MAZAIS, bid["seat"]
    deal["declarer"] = NOBODY if declarer is None else shown["players"].index(declarer)
    return deals


def _asides(unseen: int, lacking: list[int], voids: list[int]) -> dict[int, int]:
    """Each set of cards that may lie outside the two hands, and in how many layouts it does."""
    cards = [1 << place for place in range(len(PACK)) if unseen >> place & 1]
    layouts = {}
    for aside in map(sum, combinations(cards, len(cards) - sum(lacking))):
        held = unseen & ~aside
        to_choose = lacking[0] - (held & voids[1]).bit_count()
        free = (held & ~voids[0] & ~voids[1]).bit_count()
        if not held & voids[0] & voids[1] and 0 <= to_choose <= free:
            layouts[aside] = comb(free, to_choose)
    return layouts
