"""Playing by the network alone: one decision, or a deal to its end.

`whim` makes the play fallible: an option that is rated `whim` points lower is chosen e times
less often. `luck` picks the noise, so that rival options can be tried against the same whims.
"""

import numpy as np

from zole_bots.kernels.bits import first
from zole_bots.kernels.compiling import Array, Record, kernel
from zole_bots.kernels.deal import (
    LIELAIS,
    MAZAIS,
    NOBODY,
    PASS,
    bury,
    holding_with_talon,
    is_over,
    lead_rondo,
    play,
    playable,
)
from zole_bots.kernels.facts import describe_bid, describe_burial, describe_play
from zole_bots.kernels.network import rate_options

LUCKS = 4096
# The best of ratings plus Gumbel noise is a draw from their softmax.
_NOISE = -np.log(-np.log((np.random.RandomState(0).permutation(LUCKS) + 0.5) / LUCKS))
#: Bids are rated in whole payments and vary more between players than cards do.
BID_WHIM = 4.0
_NO_OVERCALLS = 1 << LIELAIS | 1 << MAZAIS


@kernel
def rate(networks: Array, thought: Record) -> None:
    rate_options(networks[thought.decision], thought)


@kernel
def favourite(thought: Record, whim: float, luck: int, barred: int) -> int:
    """The option that is rated best after noise, leaving out the set `barred`."""
    best, best_rating = 0, -1e9
    for index in range(thought.option_count):
        option = thought.options[index]
        rating = thought.ratings[index] + whim * _NOISE[luck + option & LUCKS - 1]
        if rating > best_rating and not barred >> option & 1:
            best, best_rating = option, rating
    return best


@kernel
def favourite_pair(thought: Record, whim: float, luck: int) -> int:
    one = 1 << favourite(thought, whim, luck, 0)
    return one | 1 << favourite(thought, whim, luck, one)


@kernel
def settle_contract(
    networks: Array, thought: Record, deal: Record, player: int, bid: int, whim: float, luck: int
) -> None:
    """Make `player` bid `bid`, and finish the bidding and the burial by instinct."""
    while True:
        if bid != PASS:
            deal.contract, deal.declarer = bid, player
        may_overcall = deal.contract == MAZAIS and deal.mazais_overcall != 0
        if player == 2 or not (deal.contract == PASS or may_overcall):
            break
        player += 1
        describe_bid(thought, deal, player, deal.hands[player])
        rate(networks, thought)
        barred = _NO_OVERCALLS if may_overcall else 0
        bid = favourite(thought, BID_WHIM * whim, luck + 256 + 4 * player, barred)
    if deal.contract == PASS:
        deal.contract, deal.declarer = deal.all_pass, NOBODY
        lead_rondo(deal)
    if bid == LIELAIS:
        describe_burial(thought, player, holding_with_talon(deal))
        rate(networks, thought)
        bury(deal, favourite_pair(thought, whim, luck + 288))


@kernel
def play_out(
    networks: Array, thought: Record, deal: Record, steady: int, whim: float, luck: int
) -> None:
    """Play to the end, each player from what they can see. Player `steady` has no whims."""
    while not is_over(deal):
        cards = playable(deal)
        card = first(cards)
        if cards & cards - 1:
            describe_play(thought, deal)
            rate(networks, thought)
            own_whim = 0.0 if deal.turn == steady else whim
            card = favourite(thought, own_whim, luck + 32 * deal.tricks_played, 0)
        play(deal, card)
