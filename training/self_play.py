"""Lessons from self-play: at each decision every option is played out on the same cards."""

import numba
import numpy as np

from training.gradient import learn
from zole_bots.kernels.bits import ALL_CARDS, first
from zole_bots.kernels.chance import draw, uniform
from zole_bots.kernels.compiling import kernel
from zole_bots.kernels.deal import (
    GALDINS,
    GALDS,
    LIELAIS,
    MAZAIS,
    NOBODY,
    PASS,
    PULE,
    RONDO,
    ZOLE,
    bury,
    holding_with_talon,
    is_over,
    lead_rondo,
    payment,
    play,
    playable,
)
from zole_bots.kernels.facts import describe_bid, describe_burial, describe_play
from zole_bots.kernels.instinct import (
    LUCKS,
    favourite,
    favourite_pair,
    play_out,
    rate,
    settle_contract,
)

# The share of practice that each contract gets, and how many hands it may pick a fitting one from.
_CONTRACTS = np.array([LIELAIS, GALDS, GALDINS, ZOLE, MAZAIS])
_SHARES = np.cumsum([0.52, 0.22, 0.10, 0.08, 0.08])
_HANDS_SEEN = np.array([4, 3, 3, 25, 40])


@numba.njit(_nrt=False)
def practise(networks, gradients, thoughts, deals, blank, values, dice, whim, how_many):
    """Add the lessons of some deals to `gradients`."""
    for _ in range(how_many):
        for _ in range(2):
            _shuffle(deals, blank, dice)
            _study_bid(networks, gradients, thoughts, deals, values, dice, whim)
        kind, roll = 0, uniform(dice)
        while kind < 4 and roll > _SHARES[kind]:
            kind += 1
        contract, hands_seen = _CONTRACTS[kind], _HANDS_SEEN[kind]
        _deal_for_contract(networks, thoughts[0], deals, blank, dice, contract, hands_seen)
        if deals[0].contract == LIELAIS:
            _study_burial(networks, gradients, thoughts, deals, values, dice, whim)
        _study_play(networks, gradients, thoughts, deals, values, dice, whim)


@numba.njit(_nrt=False)
def practise_rondo(networks, gradients, thoughts, deals, blank, values, dice, whim, how_many):
    """As `practise`, for the play of rondo alone, at tables of every size."""
    for _ in range(how_many):
        _deal_for_contract(networks, thoughts[0], deals, blank, dice, RONDO, 3)
        deals[0].seats = 3 + int(2.5 * uniform(dice))
        lead_rondo(deals[0])
        _study_play(networks, gradients, thoughts, deals, values, dice, whim)


@kernel
def _shuffle(deals, blank, dice):
    deals[0] = blank[0]
    deal, left = deals[0], ALL_CARDS
    for player in range(3):
        deal.hands[player] = draw(dice, left, 8)
        left &= ~deal.hands[player]
    top = draw(dice, left, 1)
    deal.talon[0], deal.talon[1] = first(top), first(left & ~top)
    deal.seats, deal.all_pass, deal.mazais_allowed = 3, GALDS, 1
    deal.mazais_loss = 7


@kernel
def _deal_for_contract(networks, thought, deals, blank, dice, contract, hands_seen):
    """Of several deals take the one that best suits a contract, so rare ones are practised too."""
    declarer, best = int(3 * uniform(dice)), -1e9
    for _ in range(hands_seen):
        _shuffle(deals, blank, dice)
        deal, fit = deals[0], 1e9
        for player in range(3):
            if contract >= GALDS or player == declarer:
                describe_bid(thought, deal, player, deal.hands[player])
                rate(networks, thought)
                keenness = thought.ratings[LIELAIS if contract >= GALDS else contract]
                keenness -= thought.ratings[PASS]
                fit = min(fit, -keenness if contract >= GALDS else keenness)
        if fit > best:
            best = fit
            deals[1] = deals[0]
        if fit > 0:
            break
    deals[0] = deals[1]
    deals[0].contract = contract
    deals[0].declarer = NOBODY if contract >= GALDS else declarer


@kernel
def _study_bid(networks, gradients, thoughts, deals, values, dice, whim):
    deal, thought = deals[0], thoughts[0]
    deal.seats = 3 + int(max(0.0, 5 * uniform(dice) - 2))
    deal.all_pass = GALDS + int(max(0.0, 4 * uniform(dice) - 1))
    deal.pule_open = deal.all_pass == PULE and uniform(dice) < 0.6
    player = int(3 * uniform(dice))
    for earlier in range(player):
        describe_bid(thought, deal, earlier, deal.hands[earlier])
        rate(networks, thought)
        if favourite(thought, 0.5, int(LUCKS * uniform(dice)), 0) != PASS:
            player = earlier
            break
    describe_bid(thought, deal, player, deal.hands[player])
    rate(networks, thought)
    luck = int(LUCKS * uniform(dice))
    for bid in range(4):
        deals[1] = deals[0]
        settle_contract(networks, thoughts[1], deals[1], player, bid, whim, luck)
        play_out(networks, thoughts[1], deals[1], player, whim, luck)
        values[bid] = payment(deals[1], player)
    _weigh_errors(thought, values, 1.0, 0.1)
    learn(networks, gradients, thought, thoughts[1], values)


@kernel
def _study_burial(networks, gradients, thoughts, deals, values, dice, whim):
    """Compare a few likely burials two by two, and go on with the last."""
    deal, thought = deals[0], thoughts[0]
    describe_burial(thought, deal.declarer, holding_with_talon(deal))
    rate(networks, thought)
    luck = int(LUCKS * uniform(dice))
    values[:] = 0
    previous, previous_error = 0, 0.0
    for _ in range(5):
        pair = favourite_pair(thought, 3 * whim, int(LUCKS * uniform(dice)))
        if pair == previous:
            continue
        deals[1] = deals[0]
        bury(deals[1], pair)
        play_out(networks, thoughts[1], deals[1], deal.declarer, whim, luck)
        error = _reward(deals[1], deal.declarer)
        for index in range(10):
            error -= thought.ratings[index] * (pair >> thought.options[index] & 1)
        for index in range(10 if previous else 0):
            card = thought.options[index]
            values[index] += (error - previous_error) * (
                (pair >> card & 1) - (previous >> card & 1)
            )
        previous, previous_error = pair, error
    learn(networks, gradients, thought, thoughts[1], values)
    bury(deal, favourite_pair(thought, 2 * whim, luck))


@kernel
def _study_play(networks, gradients, thoughts, deals, values, dice, whim):
    deal, thought = deals[0], thoughts[0]
    while not is_over(deal):
        cards = playable(deal)
        card = first(cards)
        if cards & cards - 1:
            describe_play(thought, deal)
            rate(networks, thought)
            luck = int(LUCKS * uniform(dice))
            for index in range(thought.option_count):
                deals[1] = deals[0]
                play(deals[1], thought.options[index])
                play_out(networks, thoughts[1], deals[1], deal.turn, whim, luck)
                values[index] = _reward(deals[1], deal.turn)
            _weigh_errors(thought, values, 3 * whim, 0.05)
            learn(networks, gradients, thought, thoughts[1], values)
            card = favourite(thought, 2 * whim, int(LUCKS * uniform(dice)), 0)
        play(deal, card)


@kernel
def _reward(deal, player):
    """The payment on one scale for all contracts, and a little for the margin."""
    paid = float(payment(deal, player))
    if deal.contract == RONDO:
        return paid / 2 - 0.005 * deal.points[player]
    if deal.declarer == NOBODY:
        return paid / 2 - 0.05 * deal.tricks[player]
    side = 1 if player == deal.declarer else -1
    if player == deal.declarer:
        paid /= 2
    if deal.contract == MAZAIS:
        return paid / 4
    return (
        paid * (1.0 if deal.contract == LIELAIS else 0.4) + side * 0.01 * deal.points[deal.declarer]
    )


@kernel
def _weigh_errors(thought, values, spread, floor):
    """Turn values into errors of the ratings' differences, most of all for likely options."""
    options = thought.option_count
    top = -1e9
    for index in range(options):
        top = max(top, thought.ratings[index])
    total = mean = 0.0
    for index in range(options):
        weight = np.exp((thought.ratings[index] - top) / spread) + floor
        total += weight
        mean += weight * (values[index] - thought.ratings[index])
    for index in range(options):
        weight = np.exp((thought.ratings[index] - top) / spread) + floor
        values[index] = weight / total * (values[index] - thought.ratings[index] - mean / total)
