"""What a rondo pays: the hand with the most points owes every other hand."""

from collections.abc import Sequence

from zole.payments.parts import Basis, Part, by_seat
from zole.rulebook import Rulebook
from zole.state import Deal


def rondo_parts(
    deal: Deal, points: Sequence[int], tricks: Sequence[int], book: Rulebook
) -> list[Part]:
    """What each hand is owed, then who pays it. With four or five seats the dealer has a hand."""
    seats = len(points)
    # Clockwise from forehand, which is the order in which odd points fall.
    hands = deal.players if seats == 3 else (*deal.players, deal.dealer)
    most = max(points[seat] for seat in hands)
    losers = tuple(seat for seat in hands if points[seat] == most)
    if losers == hands:
        return [Part("all_tied", (0,) * seats, tuple(sorted(hands)))]

    partners = tuple(seat for seat in range(seats) if seat not in hands)
    parts = []
    for seat in (seat for seat in hands if seat not in losers):
        owed = (seat, *partners) if seat == deal.dealer else (seat,)
        tier = _tier(points[seat], tricks[seat])
        rate = book.rondo_rates[tier]
        parts.append(
            Part("rondo_owed", by_seat(dict.fromkeys(owed, rate), seats), owed, rate, tier)
        )

    share, odd = divmod(sum(sum(part.payments) for part in parts), len(losers))
    losses = {seat: share + (place < odd) for place, seat in enumerate(losers)}
    paid = by_seat({seat: -loss for seat, loss in losses.items()}, seats)
    parts.append(Part("rondo_loss", paid, losers, basis="tie" if len(losers) > 1 else "points"))
    if partners and (half := losses.get(deal.dealer, 0) // 2):
        moved = by_seat({deal.dealer: half, partners[0]: -half}, seats)
        parts.append(Part("rondo_share", moved, (deal.dealer, *partners), half))
    return parts


def _tier(points: int, tricks: int) -> Basis:
    return "no_tricks" if not tricks else "30_or_fewer" if points <= 30 else "31_or_more"
