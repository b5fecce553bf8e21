"""What a player knows at a decision, as the network's input. No other hand is ever read.

The numbering here is the trained weights' format: after any change, train them again.
"""

from itertools import accumulate

import numpy as np

from zole_bots.kernels.bits import (
    ALL_CARDS,
    BEATEN_BY,
    SUIT,
    TRUMP_COUNT,
    TRUMPS,
    after,
    count,
    first,
    points_in,
)
from zole_bots.kernels.compiling import Record, kernel
from zole_bots.kernels.deal import GALDINS, GALDS, LIELAIS, MAZAIS, NOBODY, RONDO, playable
from zole_bots.kernels.network import (
    BID,
    BURY,
    DECLARE,
    DEFEND,
    PLAY_GALDINS,
    PLAY_GALDS,
    PLAY_MAZAIS,
    PLAY_RONDO,
)

# The first fact of each group, followed by the groups' sizes.
(
    _QUEENS, _JACKS, _FAT_TRUMPS, _LOW_TRUMPS, _PLAIN, _TRUMPS_HELD, _TRUMPS_UNSEEN, _TRUMP_RANK,
    _PLACE, _TRICKS_PLAYED, _LEAD, _BEST, _TRICK_POINTS, _VOID, _STANDING,
) = accumulate((1, 81, 81, 27, 27, 3 * 81, 11, 15, 16, 12, 8, 16, 26, 12, 8))  # fmt: skip
_CARD, _RANK, _EFFECT = accumulate((0, 26, 48))

# A set of up to four cards in base 3, so that held + 2 * unseen numbers every combination.
_TERNARY = np.array([int(f"{cards:b}", 3) for cards in range(16)])


@kernel
def describe_bid(thought: Record, deal: Record, player: int, hand: int) -> None:
    thought.decision = BID
    _describe_cards(thought, hand, ALL_CARDS & ~hand, 0)
    _note(thought, _PLACE + player)
    # Rondo is bid as galdins is: in both, the hand that takes the most pays all the others.
    all_pass = GALDINS if deal.all_pass == RONDO else deal.all_pass
    _note(thought, _STANDING + 3 * (all_pass - GALDS) + player)
    _note(thought, _STANDING + 9 + deal.seats - 3)
    _note(thought, _STANDING + 12 + deal.pule_open)
    thought.option_count = 3 + deal.mazais_allowed
    for bid in range(thought.option_count):
        thought.options[bid] = bid
        for trait in range(3):
            thought.traits[bid, trait] = 4 * trait + bid


@kernel
def describe_burial(thought: Record, player: int, holding: int) -> None:
    """The options are single cards: a burial is rated as the sum of its two."""
    thought.decision = BURY
    _describe_cards(thought, holding, ALL_CARDS & ~holding, 0)
    _note(thought, _PLACE + player)
    _describe_options(thought, holding, ALL_CARDS & ~holding, 0)


@kernel
def describe_play(thought: Record, deal: Record) -> None:
    me = deal.turn
    hand = deal.hands[me]
    unseen = ALL_CARDS & ~(hand | deal.played | (deal.buried if me == deal.declarer else 0))
    _describe_cards(thought, hand, unseen, deal.suit_led)
    _note(thought, _PLACE + 4 * deal.position + _relative(deal.declarer, me))
    _note(thought, _TRICKS_PLAYED + deal.tricks_played)
    winners = 0
    if deal.suit_led:
        winners = BEATEN_BY[deal.best] | 1 << 26
        kind = 0 if deal.suit_led == TRUMPS else 1 + (deal.best < TRUMP_COUNT)
        _note(thought, _LEAD + 4 * kind + _relative(deal.winner, me))
        _note(thought, _BEST + _canonical(thought, deal.best))
        _note(thought, _TRICK_POINTS + min(deal.trick_points // 2, 11))
    other = me
    for side in range(2):
        other = after(other)
        if deal.voids[other] & 1:
            _note(thought, _VOID + 4 * side + 3)
        for suit in range(3):
            if deal.voids[other] >> TRUMP_COUNT + 4 * suit & 1:
                _note(thought, _VOID + 4 * side + thought.slots[suit])
    if deal.contract == RONDO:
        _describe_rondo(thought, deal, me)
    elif deal.declarer == NOBODY:
        _describe_race(thought, deal, me)
    elif deal.contract == MAZAIS:
        thought.decision = PLAY_MAZAIS
    else:
        _describe_score(thought, deal, me)
    _describe_options(thought, playable(deal), unseen, winners)


@kernel
def _describe_score(thought: Record, deal: Record, me: int) -> None:
    declarer = deal.declarer
    thought.decision = DECLARE if me == declarer else DEFEND
    defenders = deal.points[0] + deal.points[1] + deal.points[2] - deal.points[declarer]
    won = deal.points[declarer]
    if me != declarer and deal.contract == LIELAIS:
        # A defender has not seen the burial.
        won -= points_in(deal.buried)
    _note(thought, _STANDING + won // 2)
    _note(thought, _STANDING + 61 + defenders // 2)
    _note(thought, _STANDING + 122 + (won + 9) // 10)
    _note(thought, _STANDING + 135 + defenders // 10)
    sweep = (deal.tricks[declarer] == 0) + 2 * (deal.tricks[declarer] == deal.tricks_played)
    _note(thought, _STANDING + 148 + 2 * sweep + (deal.contract == LIELAIS))


@kernel
def _describe_race(thought: Record, deal: Record, me: int) -> None:
    thought.decision = PLAY_GALDS if deal.contract == GALDS else PLAY_GALDINS
    _note(thought, _STANDING + deal.tricks[me])
    other = me
    for side in range(2):
        other = after(other)
        tricks = min(max(deal.tricks[other] - deal.tricks[me], -4), 4)
        points = min(max((deal.points[other] - deal.points[me]) // 4, -8), 7)
        _note(thought, _STANDING + 9 + 34 * side + deal.tricks[other])
        _note(thought, _STANDING + 22 + 34 * side + tricks)
        _note(thought, _STANDING + 35 + 34 * side + points)


@kernel
def _describe_rondo(thought: Record, deal: Record, me: int) -> None:
    thought.decision = PLAY_RONDO
    own = deal.points[me]
    most = deal.points[NOBODY] if deal.seats > 3 else 0
    _note(thought, _STANDING + deal.seats - 3)
    _note(thought, _STANDING + 3 + most // 8)
    _note(thought, _STANDING + 15 + (own + 1) // 4)
    _note(thought, _STANDING + 46 + (deal.tricks[me] == 0))
    other = me
    for side in range(2):
        other = after(other)
        most = max(most, deal.points[other])
        lead = min(max((deal.points[other] - own) // 4, -15), 15)
        _note(thought, _STANDING + 48 + 49 * side + (deal.points[other] + 1) // 8)
        _note(thought, _STANDING + 79 + 49 * side + lead)
        _note(thought, _STANDING + 95 + 49 * side + (deal.tricks[other] == 0))
    _note(thought, _STANDING + 166 + min(max((most - own) // 3, -20), 20))


@kernel
def _describe_cards(thought: Record, hand: int, unseen: int, suit_led: int) -> None:
    thought.fact_count = 0
    _note(thought, _QUEENS + _pattern(hand, unseen))
    _note(thought, _JACKS + _pattern(hand >> 4, unseen >> 4))
    _note(thought, _FAT_TRUMPS + _pattern(hand >> 8 & 7, unseen >> 8 & 7))
    _note(thought, _LOW_TRUMPS + _pattern(hand >> 11 & 7, unseen >> 11 & 7))
    _note(thought, _TRUMPS_HELD + count(hand & TRUMPS))
    _note(thought, _TRUMPS_UNSEEN + count(unseen & TRUMPS))
    trumps = hand & TRUMPS
    while trumps:
        stronger = (trumps & -trumps) - 1
        _note(thought, _TRUMP_RANK + min(count(unseen & stronger), 15))
        trumps &= trumps - 1

    # No plain suit outranks another, so they are shown in one order: the suit led, then by cards.
    clubs = _pattern(hand >> 14, unseen >> 14) + 81 * (suit_led >> 14 & 1)
    spades = _pattern(hand >> 18, unseen >> 18) + 81 * (suit_led >> 18 & 1)
    hearts = _pattern(hand >> 22, unseen >> 22) + 81 * (suit_led >> 22 & 1)
    thought.slots[0] = (spades > clubs) + (hearts > clubs)
    thought.slots[1] = (clubs >= spades) + (hearts > spades)
    thought.slots[2] = (clubs >= hearts) + (spades >= hearts)
    _note(thought, _PLAIN + 81 * thought.slots[0] + clubs % 81)
    _note(thought, _PLAIN + 81 * thought.slots[1] + spades % 81)
    _note(thought, _PLAIN + 81 * thought.slots[2] + hearts % 81)


@kernel
def _describe_options(thought: Record, cards: int, unseen: int, winners: int) -> None:
    """`winners` is 0 on the lead, and otherwise holds the cards that would take the trick."""
    option = 0
    while cards:
        card = first(cards)
        cards &= cards - 1
        rivals = unseen & SUIT[card]
        higher = min(count(rivals & (1 << card) - 1), 5)
        lower = min(count(rivals >> card), 3)
        plain = card >= TRUMP_COUNT
        rank = TRUMP_COUNT + (card - TRUMP_COUNT & 3) if plain else card
        effect = 1 + (winners >> card & 1) if winners else 0
        thought.options[option] = card
        thought.traits[option, 0] = _CARD + _canonical(thought, card)
        thought.traits[option, 1] = _RANK + 24 * plain + 4 * higher + lower
        thought.traits[option, 2] = _EFFECT + 18 * effect + rank
        option += 1
    thought.option_count = option


@kernel
def _canonical(thought: Record, card: int) -> int:
    if card < TRUMP_COUNT:
        return card
    slot: int = thought.slots[card - TRUMP_COUNT >> 2]
    return TRUMP_COUNT + 4 * slot + (card - TRUMP_COUNT & 3)


@kernel
def _pattern(held: int, unseen: int) -> int:
    pattern: int = _TERNARY[held & 15] + 2 * _TERNARY[unseen & 15]
    return pattern


@kernel
def _relative(player: int, me: int) -> int:
    return NOBODY if player == NOBODY else (player - me + 3) % 3


@kernel
def _note(thought: Record, fact: int) -> None:
    thought.facts[np.uint32(thought.fact_count)] = fact
    thought.fact_count += 1
