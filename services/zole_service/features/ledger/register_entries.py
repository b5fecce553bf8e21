"""The register's entries for transfers. It has deals and corrections from their own sources."""

from collections.abc import Iterator

from zole.codec import Json
from zole_service.features.ledger.events import ChipsMoved
from zole_service.features.ledger.repository import WALLETS, Wallets
from zole_service.features.register.extension_points import Source


def _entries(_: Wallets, player: str, moved: ChipsMoved) -> Iterator[Json]:
    if moved.kind != "correction":
        known = {"reference": moved.reference, "table": moved.table, "deal": moved.deal}
        yield {
            "type": "chips_moved",
            "player": player,
            "chips": moved.chips,
            "kind": moved.kind,
            "account": moved.account,
            **{name: value for name, value in known.items() if value is not None},
        }


WALLET_ENTRIES = Source(WALLETS, frozenset({"chips_moved"}), _entries)
