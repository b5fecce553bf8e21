"""How a feature has its aggregate's events entered in the register.

Put a `Source` in the feature's module `register_entries`:

    def _entries(env: WalletEnv, wallet_id: str, event: ChipsMoved) -> Iterator[Json]:
        yield {"type": "chips_moved", "player": wallet_id, "chips": event.chips}

    WALLET_ENTRIES = Source(WALLETS, frozenset({"chips_moved"}), _entries)

Read the register through the part `Register`, and its entries with the functions of `entries.py`.
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from zole.codec import Json
from zole_service.eventstore.aggregate import Aggregate
from zole_service.feature_list import Features


class Source(NamedTuple):
    """`entries(env, id, event)` gives the entries, if any, for an event of one of the `types`.

    Each has a `type` and its own fields: integers, ids and fixed words, never a person's words. The
    register adds `index`, `booked_at`, `salt`, `source`, the id under the aggregate's kind, and the
    event's `seq`, `head` and `at`. An entry is found by player if it has `player` and `chips`, or a
    list of such objects in `players`.

    It must give the same entries whenever it is asked, since audits ask again. Each event is
    entered once, in its history's order, older ones and imported ones too. An aggregate has at most
    one source.
    """

    aggregate: Aggregate[Any, Any]
    types: frozenset[str]
    entries: Callable[[Any, str, Any], Iterable[Json]]


def declared_sources(features: Features) -> list[Source]:
    return features.collect("register_sources", Source)
