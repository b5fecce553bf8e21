"""From a committed seed and the entropy to a deal, byte for byte (docs/contributors/events.md)."""

import hmac
import re
from collections.abc import Iterable, Iterator
from functools import reduce
from hashlib import sha256
from itertools import count
from typing import NamedTuple

from zole.cards import PACK, Hand, draw_strength, sort_cards
from zole.errors import InvalidError
from zole.tricks import Played

NO_ENTROPY = "00" * 32
CUT_POSITIONS = range(1, len(PACK))
_HASH = re.compile("[0-9a-f]{64}")


class Seed(NamedTuple):
    """A deal's 256 secret bits and the public commitment to them, both in hex."""

    commitment: str
    secret: str

    @classmethod
    def of(cls, secret: bytes) -> "Seed":
        return cls(sha256(secret).hexdigest(), secret.hex())


class Layout(NamedTuple):
    """Where the cards lie after dealing: three hands, forehand's first, and the talon in order."""

    hands: tuple[Hand, ...]
    talon: Hand


def entropy_digest(text: str) -> str:
    """What is recorded of a player's entropy, so that no free text enters a history."""
    return sha256(text.encode()).hexdigest()


def mix_entropy(pool: str, digest: str) -> str:
    return sha256(bytes.fromhex(pool + digest)).hexdigest()


def pool_of(values: Iterable[str | None]) -> str:
    """The pool of a deal that has chains, from the values that were revealed for it, in order."""
    return reduce(mix_entropy, filter(None, values), NO_ENTROPY)


def check_tip(tip: str) -> None:
    if not _HASH.fullmatch(tip):
        raise InvalidError("invalid_chain", "The tip of a chain must be 64 hex digits.")


def check_link(value: str, tip: str | None) -> None:
    """Refuse a value unless it is the next one of the chain that has this tip."""
    if not _HASH.fullmatch(value) or sha256(bytes.fromhex(value)).hexdigest() != tip:
        detail = "The SHA-256 of value's 32 bytes must be your last value, or your chain's tip."
        raise InvalidError("wrong_reveal", detail)


def shuffled_pack(secret: str, entropy: str) -> Hand:
    return _shuffle(_random_bytes(secret, entropy, b"shuffle"))


def auto_cut(secret: str, entropy: str) -> int:
    return 1 + _below(len(CUT_POSITIONS), _random_bytes(secret, entropy, b"cut"))


def cut_and_deal(pack: Hand, position: int) -> Layout:
    """Put the top `position` cards underneath, then deal packets of four, twice round."""
    cards = pack[position:] + pack[:position]
    hands = (cards[first : first + 4] + cards[first + 12 : first + 16] for first in (0, 4, 8))
    return Layout(tuple(map(sort_cards, hands)), cards[24:])


def draw_for_dealer(
    secret: str, entropy: str, seats: int
) -> tuple[int, tuple[tuple[Played, ...], ...]]:
    """The first dealer, and each round of the draw. Tied seats draw again from a full pack."""
    source = _random_bytes(secret, entropy, b"draw")
    drawing, rounds = list(range(seats)), []
    while len(drawing) > 1:
        drawn = dict(zip(drawing, _shuffle(source), strict=False))
        rounds.append(tuple(Played(seat, card) for seat, card in drawn.items()))
        best = max(map(draw_strength, drawn.values()))
        drawing = [seat for seat in drawing if draw_strength(drawn[seat]) == best]
    return drawing[0], tuple(rounds)


def _random_bytes(secret: str, entropy: str, purpose: bytes) -> Iterator[int]:
    key, message = bytes.fromhex(secret), purpose + b"\0" + bytes.fromhex(entropy)
    for block in count():
        yield from hmac.digest(key, message + block.to_bytes(4, "big"), "sha256")


def _below(bound: int, source: Iterator[int]) -> int:
    # Bytes past the last whole multiple of the bound would favour the low numbers.
    limit = 256 - 256 % bound
    while (byte := next(source)) >= limit:
        pass
    return byte % bound


def _shuffle(source: Iterator[int]) -> Hand:
    cards = list(PACK)
    for last in range(len(cards) - 1, 0, -1):
        other = _below(last + 1, source)
        cards[last], cards[other] = cards[other], cards[last]
    return tuple(cards)
