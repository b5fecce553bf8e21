"""Counting what passes into or out of a backup."""

from collections.abc import Callable, Iterable, Iterator

from zole.codec import Json
from zole_service.feature_list import Features
from zole_service.features.backup.stages import KeySorter
from zole_service.lifecycle import Stage
from zole_service.redis.copying import Piece


class Contents:
    """Histories are counted with the archived ones, whose files are not in the backup."""

    def __init__(self, features: Features) -> None:
        self.sorter = KeySorter(features)
        self.counts = dict.fromkeys(["keys", *self.sorter.counted], 0)
        self.made_at = self.sha256 = ""
        self.operator_token = False

    @property
    def archived(self) -> int:
        return sum(count for name, count in self.counts.items() if name.startswith("archived_"))

    def as_json(self) -> Json:
        return {
            "made_at": self.made_at,
            "sha256": self.sha256,
            **self.counts,
            "operator_token": self.operator_token,
        }

    def __str__(self) -> str:
        return f"Tables: {self.counts['tables']:,}. Players: {self.counts['players']:,}."

    def counting(self, pieces: Iterable[Piece], progress: Callable[[], object]) -> Iterator[Piece]:
        for piece in pieces:
            if piece.first:
                self.counts["keys"] += 1
                _, stage, name = self.sorter.group(piece.key)
                if name:
                    self.counts[name] += 1
                if stage is Stage.HISTORIES and piece.kind == "string":
                    self.counts[f"archived_{name}"] += 1
                progress()
            yield piece
