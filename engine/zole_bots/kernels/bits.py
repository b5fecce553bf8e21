"""Sets of cards as bitboards. Within a suit, the lower bit wins."""

from collections.abc import Callable
from typing import Any, cast

import numba
import numpy as np
from numba.extending import intrinsic

from zole_bots import pack
from zole_bots.kernels.compiling import kernel

ALL_CARDS = (1 << len(pack.PACK)) - 1
TRUMP_COUNT = len(pack.TRUMPS)
TRUMPS = pack.to_bits(pack.TRUMPS)

POINTS = np.array([pack.POINTS[card] for card in pack.PACK])
#: For each card, its whole suit.
SUIT = np.array([pack.to_bits(pack.of_suit(pack.PACK, pack.SUIT[card])) for card in pack.PACK])
#: For each card, the cards that take a trick over from it.
BEATEN_BY = np.array(
    [pack.to_bits(card for card in pack.PACK if pack.beats(card, best)) for best in pack.PACK]
)

_ACES, _TENS, _KINGS, _QUEENS, _JACKS = (
    pack.to_bits(card for card in pack.PACK if card[0] == rank) for rank in "ATKQJ"
)


_Instruction = Callable[[int], int]


def _count(_typing: Any, cards: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return numba.int64(numba.int64), emit


def _first(_typing: Any, cards: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], context.get_constant(numba.boolean, False))

    return numba.int64(numba.int64), emit


def _last(_typing: Any, cards: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        zeros = builder.ctlz(arguments[0], context.get_constant(numba.boolean, False))
        return builder.sub(context.get_constant(numba.int64, 63), zeros)

    return numba.int64(numba.int64), emit


#: How many cards a set holds, in one machine instruction.
count = cast(_Instruction, intrinsic(_count))
#: The card of a set that comes first in the pack, and the one that comes last.
first = cast(_Instruction, intrinsic(_first))
last = cast(_Instruction, intrinsic(_last))


@kernel
def points_in(cards: int) -> int:
    total = 11 * count(cards & _ACES) + 10 * count(cards & _TENS) + 4 * count(cards & _KINGS)
    total += 3 * count(cards & _QUEENS) + 2 * count(cards & _JACKS)
    return total


@kernel
def following(hand: int, suit: int) -> int:
    """The cards that may be played to a lead of `suit`."""
    return hand & suit if hand & suit else hand


@kernel
def after(player: int) -> int:
    return player + 1 if player < 2 else 0
