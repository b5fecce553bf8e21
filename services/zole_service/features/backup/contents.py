"""Counting what passes into or out of a backup."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from zole.codec import Json
from zole_service.feature_list import Features
from zole_service.features.backup.archive_copy import Chunk
from zole_service.features.backup.stages import KeySorter
from zole_service.lifecycle import Stage
from zole_service.redis.copying import Piece

_Part = TypeVar("_Part", bound=Piece | Chunk)


class Contents:
    """What a backup holds. Histories are counted with the archived ones."""

    def __init__(self, features: Features) -> None:
        self.sorter = KeySorter(features)
        self._keys: dict[str, set[bytes]] = {name: set() for name in ["keys", *self.sorter.counted]}
        self.files: set[str] = set()
        self.needed_files = 0  # How many archive files its keys refer to.
        self.lacking: list[str] = []  # Archive files that were wanted, and are missing or damaged.
        self.is_one_cut = True
        self.why_unlogged: str | None = None
        self.made_at = self.sha256 = ""
        self.operator_token = False

    @property
    def counts(self) -> dict[str, int]:
        return {name: len(keys) for name, keys in self._keys.items()}

    @property
    def archived(self) -> int:
        return sum(count for name, count in self.counts.items() if name.startswith("archived_"))

    def as_json(self) -> Json:
        return {
            "made_at": self.made_at,
            "sha256": self.sha256,
            **self.counts,
            "archive_files": len(self.files),
            "lacking_files": self.lacking,
            "operator_token": self.operator_token,
        }

    def __str__(self) -> str:
        return f"Tables: {self.counts['tables']:,}. Players: {self.counts['players']:,}."

    def counting(self, parts: Iterable[_Part], progress: Callable[[], object]) -> Iterator[_Part]:
        for part in parts:
            if isinstance(part, Chunk):
                self.files.add(part.name)
            elif part.first:
                self._count(part)
                progress()
            yield part

    def _count(self, piece: Piece) -> None:
        """A key comes twice if its history is archived meanwhile, and in older backups."""
        _, stage, name = self.sorter.group(piece.key)
        names = {"keys", name} if name else {"keys"}
        if stage is Stage.HISTORIES and piece.kind == "string":
            names.add(f"archived_{name}")
        for each in names:
            self._keys[each].add(piece.key)
