"""Counting what passes into or out of a backup."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from zole_service.features.backup.stages import table_of
from zole_service.redis import layout
from zole_service.redis.copying import Piece


@dataclass
class Contents:
    """`tables` includes `archived_tables`, whose files are not in the backup."""

    made_at: str = ""
    sha256: str = ""
    keys: int = 0
    tables: int = 0
    archived_tables: int = 0
    players: int = 0
    operator_token: bool = False

    def counting(self, pieces: Iterable[Piece], progress: Callable[[], object]) -> Iterator[Piece]:
        for piece in pieces:
            if piece.first:
                self.keys += 1
                is_table = table_of(piece.key) is not None
                self.tables += is_table
                self.archived_tables += is_table and piece.kind == "string"
                name = piece.key.decode("latin-1")
                self.players += name == layout.player(name[-21:-1])
                progress()
            yield piece
