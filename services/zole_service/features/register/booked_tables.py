"""What the register has booked for tables whose histories cannot be relied on."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field

from zole.instants import Instant, parse_instant
from zole_service.features.register.register import Register


@dataclass
class BookedTable:
    """`points` go by player, up to event `seq`. Only tables that move chips have any."""

    created_at: Instant
    stake: int
    private: bool
    seq: int = 0
    points: Counter[str] = field(default_factory=Counter)


def booked_tables(register: Register, ids: Collection[str]) -> dict[str, BookedTable]:
    """It reads the whole register."""
    tables: dict[str, BookedTable] = {}
    for entry in register.store.entries(0, register.store.load().head.size if ids else 0):
        if entry.get("source") != "table" or (id := entry["table"]) not in ids:
            continue
        if entry["type"] == "table_opened":
            tables[id] = BookedTable(parse_instant(entry["at"]), entry["stake"], entry["private"])
        for share in entry.get("players", ()):
            if share["chips"]:
                tables[id].seq = entry["seq"]
                tables[id].points[share["player"]] += share["points"]
    return tables
