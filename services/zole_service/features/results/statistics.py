"""What is counted of a player's deals. Counts of different deals and tables simply add up."""

from typing import TypeAlias, get_args

from zole.codec import Json
from zole.events import DealFinished
from zole.terms import Contract

# By name, such as "points" or "zole.declared". A count of zero is left out.
Counts: TypeAlias = dict[str, int]

_OF_CONTRACT = ("played", "won", "declared", "declared_won", "points")


def add(counts: Counts, more: Counts, times: int = 1) -> Counts:
    sums = {name: counts.get(name, 0) + times * more.get(name, 0) for name in counts | more}
    return {name: sums[name] for name in sorted(sums) if sums[name]}


def counts_of_deal(deal: DealFinished, seat: int) -> Counts:
    payment, held_cards = deal.payments[seat], deal.hands[seat] is not None
    counts = {"deals": 1, "points": payment}
    if deal.contract is not None:
        declared = deal.declarer == seat
        # Not by the payment where there is a declarer, since a pule can be part of that.
        won = payment > 0 if deal.declarer is None else declared == (deal.outcome == "won")
        values = held_cards, held_cards and won, declared, declared and won, payment
        for name, value in zip(_OF_CONTRACT, values, strict=True):
            counts[f"{deal.contract}.{name}"] = int(value)
    return counts


def statistics(counts: Counts) -> Json:
    """The counts with every zero written out, and grouped by contract."""
    contracts = [
        {"contract": contract} | {n: counts.get(f"{contract}.{n}", 0) for n in _OF_CONTRACT}
        for contract in get_args(Contract)
    ]
    overall = {name: counts.get(name, 0) for name in ("tables", "deals", "points")}
    return overall | {"contracts": contracts}
