"""Watching a register from outside: has it only grown since a checkpoint that was kept?"""

from collections.abc import Sequence
from contextlib import closing
from typing import Literal, NamedTuple

import orjson
import urllib3

from zole.codec import Json
from zole_service.features.register.checkpoints import (
    LONGEST_NOTE,
    Checkpoint,
    DeclaredBreak,
    NoteKey,
)
from zole_service.features.register.merkle import HASH_BYTES, Tile, Tree

_TIMEOUT_SECONDS = 10


class UnwatchableError(Exception):
    """The register cannot be read, or not so as to prove anything either way."""


class Observation(NamedTuple):
    """`breaks` are those that the later checkpoint declares and the earlier one does not."""

    verdict: Literal["first", "grown", "declared_break", "contradiction"]
    detail: str
    earlier: Checkpoint | None
    later: Checkpoint
    breaks: tuple[DeclaredBreak, ...] = ()

    @property
    def is_alarm(self) -> bool:
        return self.verdict in ("declared_break", "contradiction")

    def as_json(self) -> Json:
        return {
            "verdict": self.verdict,
            "detail": self.detail,
            "size": self.later.size,
            "earlier": self.earlier and self.earlier.note,
            "later": self.later.note,
            "breaks": [each._asdict() for each in self.breaks],
        }


class RemoteRegister:
    """With no `keys`, those that the service lists are believed."""

    def __init__(self, url: str, keys: Sequence[NoteKey] = ()) -> None:
        self._url = url.rstrip("/").removesuffix("/checkpoint").removesuffix("/v1/register")
        self._keys = keys
        self._pool = urllib3.PoolManager(
            timeout=_TIMEOUT_SECONDS, retries=urllib3.Retry(2, connect=0)
        )

    def observe(self, earlier: Checkpoint | None) -> Observation:
        note = self._get("/v1/register/checkpoint")
        keys = self._keys or self._listed_keys()  # Second, in case the key has just been rotated.
        try:
            later = Checkpoint.parse(note.decode())
            if (signer := later.signer(keys)) is None:
                raise ValueError("it is signed by no key that is trusted")
        except ValueError as error:
            raise UnwatchableError(f"The service's checkpoint cannot be used: {error}.") from None
        if earlier is None:
            return Observation("first", f"The register has {later.size:,} entries.", None, later)
        try:
            earlier_signer = earlier.signer(keys)
        except ValueError as error:
            raise UnwatchableError(f"The kept checkpoint cannot be used: {error}.") from None
        if earlier.origin != later.origin or not (earlier_signer or self._keys):
            detail = "This is another register, or it has disowned the key that signed it before."
            return Observation("contradiction", detail, earlier, later)
        found = self._compare(earlier, later)
        news = "" if signer == earlier_signer else f" It is now signed by {signer}."
        return found._replace(detail=found.detail + news)

    def _compare(self, earlier: Checkpoint, later: Checkpoint) -> Observation:
        breaks = tuple(each for each in later.breaks if each not in earlier.breaks)
        told = "".join(
            f" A break was declared at {b.at} ({b.reason}), after its first {b.kept:,} entries."
            for b in breaks
        )
        sizes = f"It had {earlier.size:,} entries, and has {later.size:,}."
        if self._extends(earlier, later):
            return Observation(
                "grown", f"The register has only grown. {sizes}{told}", earlier, later, breaks
            )
        detail = f"The register has lost or changed entries. {sizes}"
        if any(each.kept < earlier.size for each in breaks):
            return Observation("declared_break", detail + told, earlier, later, breaks)
        detail += " No break was declared that accounts for it."
        return Observation("contradiction", detail, earlier, later, breaks)

    def _extends(self, earlier: Checkpoint, later: Checkpoint) -> bool:
        if earlier.size >= later.size:
            return (earlier.size, earlier.root) == (later.size, later.root)
        root_then, root_now = Tree(later.size, self._tile).roots(earlier.size)
        if root_now != later.root:
            raise UnwatchableError("The service's tiles do not give the root that it signed.")
        return root_then == earlier.root

    def _tile(self, tile: Tile) -> bytes:
        hashes = self._get(f"/v1/register/tile/{tile.path}")
        if len(hashes) != tile.width * HASH_BYTES:
            raise UnwatchableError(f"Tile {tile.path} has the wrong length.")
        return hashes

    def _listed_keys(self) -> list[NoteKey]:
        try:
            listed = orjson.loads(self._get("/v1/keys"))
            spelled = [listed["register_key"], *listed.get("retired_register_keys", ())]
            return [NoteKey.parse(key) for key in spelled]
        except (ValueError, LookupError, TypeError, AttributeError):
            raise UnwatchableError("The service's /v1/keys has no usable register_key.") from None

    def _get(self, path: str) -> bytes:
        try:
            # After a break, a cache on the way may hold tiles of the register as it was.
            headers = {"Cache-Control": "no-cache"}
            response = self._pool.request(
                "GET", self._url + path, headers=headers, preload_content=False
            )
            with closing(response):
                if response.status != 200:
                    raise UnwatchableError(f"GET {path} was answered with {response.status}.")
                return response.read(LONGEST_NOTE + 1)
        except urllib3.exceptions.HTTPError as error:
            raise UnwatchableError(
                f"GET {path} failed: {getattr(error, 'reason', error)}"
            ) from None
