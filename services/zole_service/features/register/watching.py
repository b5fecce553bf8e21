"""Watching a register from outside: has it only grown since a checkpoint that was kept?"""

from collections.abc import Sequence
from contextlib import closing
from functools import partial
from typing import Literal, NamedTuple

import orjson
import urllib3

from zole.codec import Json
from zole_service.features.register.checkpoints import LONGEST_NOTE, Checkpoint, NoteKey
from zole_service.features.register.entries import Entry, leaf_of
from zole_service.features.register.logs import url_prefix
from zole_service.features.register.merkle import HASH_BYTES, Tile, Tree, root_from_proof

_LONGEST_LIST = 16 * 1024 * 1024
_TIMEOUT_SECONDS = 10


class UnwatchableError(Exception):
    """The register cannot be read, or not so as to prove anything either way."""


class Observation(NamedTuple):
    """`breaks` are the entries of the later log that declare how it follows the earlier one."""

    verdict: Literal["first", "grown", "declared_break", "contradiction"]
    detail: str
    earlier: Checkpoint | None
    later: Checkpoint
    breaks: tuple[Entry, ...] = ()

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
            "breaks": [each | {"at": each["booked_at"]} for each in self.breaks],
        }


class RemoteRegister:
    """With no `keys`, those that the service lists are believed."""

    def __init__(self, url: str, keys: Sequence[NoteKey] = ()) -> None:
        self._url = url.partition("/v1/register")[0].rstrip("/")
        self._keys = keys
        self._pool = urllib3.PoolManager(
            timeout=_TIMEOUT_SECONDS, retries=urllib3.Retry(2, connect=0)
        )

    def observe(self, earlier: Checkpoint | None) -> Observation:
        note = self._get("/v1/register/checkpoint")
        keys = self._keys or self._listed_keys()  # Second, in case the key has just been replaced.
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
        if not (earlier_signer or self._keys):
            detail = "This is another register, or it has disowned the key that signed it before."
            return Observation("contradiction", detail, earlier, later)
        found = self._compare(earlier, later)
        is_same_key = earlier_signer and earlier_signer.public_key == signer.public_key
        news = "" if is_same_key else f" It is now signed by {signer}."
        return found._replace(detail=found.detail + news)

    def extends(self, earlier: Checkpoint, later: Checkpoint) -> bool:
        """Whether the later tree begins with the earlier one, by the later log's tiles."""
        if earlier.size >= later.size:
            return (earlier.size, earlier.root) == (later.size, later.root)
        root_then, root_now = self._tree(later).roots(earlier.size)
        if root_now != later.root:
            raise UnwatchableError("The service's tiles do not give the root that it signed.")
        return root_then == earlier.root

    def _compare(self, earlier: Checkpoint, later: Checkpoint) -> Observation:
        """A new log is an alarm even if nothing is lost: others may be shown the old one still."""
        has_grown = self.extends(earlier, later)
        change = "only grown" if has_grown else "lost or changed entries"
        detail = f"The register has {change}. "
        detail += f"It had {earlier.size:,} entries, and has {later.size:,}."
        if has_grown and earlier.origin == later.origin:
            return Observation("grown", detail, earlier, later)
        breaks = self._declarations(earlier, later)
        for each in breaks:
            detail += (
                f" A break was declared at {each['booked_at']} ({each['reason']}), after its first "
                f"{each['kept']:,} entries."
            )
        if breaks and (has_grown or any(each["kept"] < earlier.size for each in breaks)):
            detail += f" The new log is {later.origin}."
            return Observation("declared_break", detail, earlier, later, breaks)
        detail += " No break was declared that accounts for it."
        return Observation("contradiction", detail, earlier, later, breaks)

    def _declarations(self, earlier: Checkpoint, later: Checkpoint) -> tuple[Entry, ...]:
        """The entries that lead from one log to the other, each proved to be in the later one."""
        if earlier.origin == later.origin:
            return ()
        try:
            listed = orjson.loads(self._get("/v1/register/logs", _LONGEST_LIST))["declarations"]
            entries = [each for each in listed if each["index"] < later.size]
            started = [each.get("log") for each in entries]
            if started[-1:] != [later.origin]:
                return ()
            if earlier.origin in started:
                del entries[: started.index(earlier.origin) + 1]
            tree = self._tree(later)
            for entry in entries:
                index, proof = entry["index"], tree.inclusion_proof(entry["index"])
                is_in_log = root_from_proof(leaf_of(entry), index, later.size, proof) == later.root
                if not (
                    is_in_log and entry["kept"] >= 0 and entry["booked_at"] and entry["reason"]
                ):
                    raise UnwatchableError(f"Entry {index} is not a break of the signed log.")
        except (ValueError, LookupError, TypeError, AttributeError):
            raise UnwatchableError("The service's /v1/register/logs is malformed.") from None
        # A checkpoint of release 1.0.0 ends a line with the offset of each break that it follows.
        return tuple(e for e in entries if f" {e.get('cursor_offset')}\n" not in earlier.note)

    def _tree(self, checkpoint: Checkpoint) -> Tree:
        return Tree(checkpoint.size, partial(self._tile, url_prefix(checkpoint.origin)))

    def _tile(self, prefix: str, tile: Tile) -> bytes:
        hashes = self._get(f"{prefix}/tile/{tile.path}")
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

    def _get(self, path: str, longest: int = LONGEST_NOTE) -> bytes:
        try:
            response = self._pool.request("GET", self._url + path, preload_content=False)
            with closing(response):
                if response.status != 200:
                    raise UnwatchableError(f"GET {path} was answered with {response.status}.")
                return response.read(longest + 1)
        except urllib3.exceptions.HTTPError as error:
            raise UnwatchableError(
                f"GET {path} failed: {getattr(error, 'reason', error)}"
            ) from None
