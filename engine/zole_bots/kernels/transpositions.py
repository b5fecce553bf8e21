"""The solver's memory: what it has proved about positions at the start of a trick.

A key describes its position in full, so a finding stays true from one deal to the next.
"""

import numpy as np

from zole_bots.kernels.compiling import Record, kernel

_SLOT_BITS = 16

#: An entry is a key, and a finding that the search packs as it likes.
MEMORY = np.dtype([("entries", "i8", (1 << _SLOT_BITS, 2))])


def _closed_up(owners: int) -> int:
    """The owners of up to four cards, one in each of two nibbles, without the played cards."""
    left = [owners >> card & 0x11 for card in range(4) if owners >> card & 0x11]
    packed = sum(owner << card for card, owner in enumerate(left))
    return packed & 15 | packed >> 4 << 26


_CLOSED_UP = np.array([_closed_up(owners) for owners in range(256)])
_QUEENS, _JACKS, _LOW_TRUMPS = 0, 4, 11
_OTHER_CARDS = (1 << 26) - 1 & ~(15 << _QUEENS | 15 << _JACKS | 7 << _LOW_TRUMPS)


@kernel
def key_of(a: int, b: int, c: int, declarer: int, question: int) -> int:
    """Among cards of equal points only the order of their owners matters, not which are left."""
    low, high = a | c, b | c
    key = low & _OTHER_CARDS | (high & _OTHER_CARDS) << 26 | declarer << 52 | question << 54
    key |= _CLOSED_UP[low >> _QUEENS & 15 | (high >> _QUEENS & 15) << 4] << _QUEENS
    key |= _CLOSED_UP[low >> _JACKS & 15 | (high >> _JACKS & 15) << 4] << _JACKS
    key |= _CLOSED_UP[low >> _LOW_TRUMPS & 7 | (high >> _LOW_TRUMPS & 7) << 4] << _LOW_TRUMPS
    return int(key)


@kernel
def recall(memory: Record, key: int, otherwise: int) -> int:
    slot = _slot(key)
    finding: int = memory.entries[slot, 1] if memory.entries[slot, 0] == key else otherwise
    return finding


@kernel
def remember(memory: Record, key: int, finding: int) -> None:
    slot = _slot(key)
    memory.entries[slot, 0] = key
    memory.entries[slot, 1] = finding


@kernel
def _slot(key: int) -> np.uint64:
    return np.uint64(key ^ key >> 29) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(64 - _SLOT_BITS)
