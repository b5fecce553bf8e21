"""One deal with every card known, as a record that simulations copy and play forward."""

import numpy as np

from zole_bots.kernels.bits import BEATEN_BY, POINTS, SUIT, after, following, points_in
from zole_bots.kernels.compiling import Record, kernel

#: A contract is its index here, and the first four are also the bids that a bot considers.
CONTRACTS = ("pass", "lielais", "zole", "mazais", "melnais", "galds", "galdins", "pule", "rondo")
PASS, LIELAIS, ZOLE, MAZAIS, MELNAIS, GALDS, GALDINS, PULE, RONDO = range(len(CONTRACTS))
#: The declarer of galds, galdins and rondo, and the talon when it plays.
NOBODY = 3

#: What each other seat pays the declarer at each grade, from no trick up to every trick.
LIELAIS_RATES = np.array([-4, -3, -2, 1, 2, 3])
ZOLE_RATES = np.array([-8, -7, -6, 5, 6, 7])

DEAL = np.dtype(
    [
        ("seats", "i4"),
        ("all_pass", "i4"),
        ("mazais_allowed", "i4"),
        ("mazais_overcall", "i4"),
        ("mazais_loss", "i4"),
        ("pule_open", "i4"),
        ("hands", "i4", 3),
        ("talon", "i4", 2),
        ("contract", "i4"),
        ("declarer", "i4"),
        ("buried", "i4"),
        ("turn", "i4"),
        ("played", "i4"),
        ("voids", "i4", 3),  # every card of the suits that a player has failed to follow
        ("tricks_played", "i4"),
        ("tricks", "i4", 4),
        ("points", "i4", 4),
        ("position", "i4"),  # how many players have played to the trick in hand
        ("last_card", "i4", 3),
        ("suit_led", "i4"),  # 0 before the lead
        ("best", "i4"),
        ("winner", "i4"),
        ("trick_points", "i4"),
    ]
)


@kernel
def playable(deal: Record) -> int:
    return following(deal.hands[deal.turn], deal.suit_led)


@kernel
def is_over(deal: Record) -> bool:
    if deal.contract == MAZAIS and deal.tricks[deal.declarer]:
        return True
    return bool(deal.tricks_played == 8 or deal.contract == PULE)


@kernel
def holding_with_talon(deal: Record) -> int:
    holding: int = deal.hands[deal.declarer] | 1 << deal.talon[0] | 1 << deal.talon[1]
    return holding


@kernel
def bury(deal: Record, cards: int) -> None:
    set_burial(deal, holding_with_talon(deal), cards)


@kernel
def set_burial(deal: Record, holding: int, cards: int) -> None:
    deal.hands[deal.declarer] = holding & ~cards
    deal.buried = cards
    deal.points[deal.declarer] = points_in(cards)


@kernel
def play(deal: Record, card: int) -> None:
    player = deal.turn
    deal.hands[player] &= ~(1 << card)
    if not deal.suit_led >> card & 1:
        deal.voids[player] |= deal.suit_led
    _lay(deal, card, player)
    deal.last_card[player] = card
    deal.position += 1
    deal.turn = after(player)
    if deal.position == 3:
        _finish_trick(deal)


@kernel
def _lay(deal: Record, card: int, player: int) -> None:
    if not deal.suit_led or BEATEN_BY[deal.best] >> card & 1:
        deal.best = card
        deal.winner = player
    if not deal.suit_led:
        deal.suit_led = SUIT[card]
    deal.played |= 1 << card
    deal.trick_points += POINTS[card]


@kernel
def _finish_trick(deal: Record) -> None:
    if deal.contract == GALDS and deal.tricks_played < 2:
        card = deal.talon[deal.tricks_played]
        if not deal.played >> card & 1:
            _lay(deal, card, NOBODY)
    winner = deal.winner
    deal.tricks[winner] += 1
    deal.points[winner] += deal.trick_points
    deal.tricks_played += 1
    deal.position = deal.suit_led = deal.trick_points = 0
    deal.turn = 0 if winner == NOBODY else winner
    if winner == NOBODY and deal.tricks_played == 1:
        _lay(deal, deal.talon[1], NOBODY)
    lead_rondo(deal)


@kernel
def lead_rondo(deal: Record) -> None:
    """In rondo, have the talon lead the first or the second trick, unless it has already."""
    if deal.contract == RONDO and deal.tricks_played < 2 and not deal.suit_led:
        _lay(deal, deal.talon[deal.tricks_played], NOBODY)
        deal.turn = 0


@kernel
def grade(tricks: int, points: int) -> int:
    """A declarer's row of the payment table, from 0 for no trick to 5 for all of them."""
    if tricks == 0 or tricks == 8:
        return 5 if tricks else 0
    return 1 + (points > 30) + (points > 60) + (points > 90)


@kernel
def payment_at(deal: Record, reached: int, player: int) -> int:
    """What a player collects if the declarer reaches a grade. Mazais is won at grade 0."""
    rate: int
    if deal.contract == MAZAIS:
        rate = -deal.mazais_loss if reached else 6
    elif deal.contract == LIELAIS:
        rate = LIELAIS_RATES[reached]
    else:
        rate = ZOLE_RATES[reached] * (2 if deal.contract == MELNAIS else 1)
    # Whichever pule is won or written, by the close it has moved 1 to or from each other seat.
    rate += deal.pule_open if rate > 0 else -deal.pule_open
    return int(rate * (deal.seats - 1) if player == deal.declarer else -rate)


@kernel
def payment(deal: Record, player: int) -> int:
    """What a player collects from a finished deal."""
    if deal.declarer != NOBODY:
        reached = grade(deal.tricks[deal.declarer], deal.points[deal.declarer])
        return payment_at(deal, reached, player)
    if deal.contract == PULE:
        return 0
    if deal.contract == RONDO:
        return _rondo_payment(deal, player)
    # Galds singles out the least taken, to be paid; galdins the most, to pay.
    sign = 1 if deal.contract == GALDS else -1
    extreme, tied, own = 1 << 20, 0, 0
    for other in range(3):
        taken = sign * (deal.tricks[other] * 128 + deal.points[other])
        if taken < extreme:
            extreme, tied = taken, 0
        tied += taken == extreme
        if other == player:
            own = taken
    if tied == 3 and deal.contract == GALDS:
        return 0
    amount: int = 2 * (deal.seats - tied) if own == extreme else -2 * tied
    return sign * amount


@kernel
def _rondo_payment(deal: Record, player: int) -> int:
    # With four or five seats the talon is the dealer's hand, and with five it is owed twice.
    hands, most = min(deal.seats, 4), 0
    for hand in range(hands):
        most = max(most, deal.points[hand])
    debt = losers = losers_before = 0
    for hand in range(hands):
        if deal.points[hand] == most:
            losers += 1
            losers_before += hand < player
            continue
        owed = 3 if deal.tricks[hand] == 0 else 2 if deal.points[hand] <= 30 else 1
        if hand == player:
            return owed
        debt += owed * (deal.seats - 3 if hand == NOBODY else 1)
    return -(debt // losers + (losers_before < debt % losers))


@kernel
def margin(deal: Record, player: int) -> int:
    """How well a finished deal went for a player in card points: the more, the better."""
    if deal.contract == MAZAIS:
        return 0
    points: int = deal.points[player if deal.declarer == NOBODY else deal.declarer]
    return points if player == deal.declarer else -points
