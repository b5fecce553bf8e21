"""The backup file: gzipped JSON lines, from a header to a digest of them all."""

import gzip
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Iterator
from hashlib import sha256
from typing import IO, NamedTuple

import orjson

from zole.codec import Json
from zole_service.features.backup.archive_copy import Chunk, is_archive_name
from zole_service.problems import StartupError
from zole_service.redis.copying import KINDS, Piece
from zole_service.store_format import can_read
from zole_service.text.lines import BadLineError, numbered_lines

_NAME = "zole-backup"
_VERSION = 1
_LONGEST_LINE = 16 * 1024 * 1024
_MOST_VALUES = 100_000  # In a line. Each takes far more memory than its text does.
_FOREIGN = "it is not a backup made by `zole backup`. An export is read by `zole audit import`"


class BadBackupError(StartupError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"This file cannot be restored: {cause}.")


class Secrets(NamedTuple):
    """The text of keys.json, and the operator token unless it is given as a setting."""

    keys: str
    operator_token: str | None


class Header(NamedTuple):
    """`store` is the store's format, and `migrations` are those that it had been through."""

    store: int
    made_at: str
    migrations: list[str]


class Manifest(NamedTuple):
    header: Header
    digest: str
    secrets: Secrets


def write_backup(
    target: IO[bytes],
    header: Header,
    parts: Iterable[Piece | Chunk],
    secrets: Callable[[], Secrets],
) -> str:
    """Returns the digest. The keys are read last, so they cover a rotation during the backup."""
    digest = sha256()
    # Format 1's release knows no files, but passes over every line of secrets except the last.
    padding = {"secrets": Secrets("", None)._asdict()} if header.store == 1 else {}
    with gzip.GzipFile("", "wb", compresslevel=3, fileobj=target, mtime=0) as file:

        def write(value: Json) -> None:
            line = orjson.dumps(value, option=orjson.OPT_APPEND_NEWLINE)
            digest.update(line)
            file.write(line)

        write({"format": _NAME, "version": _VERSION, **header._asdict()})
        for piece in parts:
            if isinstance(piece, Chunk):
                write({"file": piece.name, "data": b64encode(piece.data).decode(), **padding})
                continue
            rows = [[b64encode(value).decode() for value in row] for row in piece.rows]
            write(piece._asdict() | {"key": piece.key.decode("latin-1"), "rows": rows})
        write({"secrets": secrets()._asdict()})
        whole = digest.hexdigest()
        write({"sha256": whole})
    return whole


class BackupReader:
    """Reads a backup file.

    Each walk reads and checks the whole file. `manifest` is there once one has ended.
    """

    manifest: Manifest

    def __init__(self, source: IO[bytes]) -> None:
        self._source = source

    def pieces(self) -> Iterator[Piece]:
        return (part for part in self.parts() if isinstance(part, Piece))

    def chunks(self) -> Iterator[Chunk]:
        return (part for part in self.parts() if isinstance(part, Chunk))

    def parts(self) -> Iterator[Piece | Chunk]:
        lines = self._lines()
        _, first = next(lines, (0, b""))
        header, digest, secrets = _header(first), sha256(first), None
        number = 1
        for number, line in lines:
            try:
                value = orjson.loads(line)
                if "sha256" in value:
                    break
                digest.update(line)
                if "secrets" in value and "file" not in value:
                    secrets = Secrets(**value["secrets"])
                    continue
                piece = _chunk(value) if "file" in value else _piece(value)
            except (ValueError, LookupError, TypeError, AttributeError):
                raise BadBackupError(f"it is damaged or cut off at line {number}") from None
            yield piece
        else:
            raise BadBackupError(f"it is cut off after line {number}")
        if secrets is None or value != {"sha256": digest.hexdigest()}:
            raise BadBackupError("it was damaged or edited: its lines do not match its digest")
        if next(lines, None):
            raise BadBackupError(f"it goes on after its end, which is line {number}")
        self.manifest = Manifest(header, digest.hexdigest(), secrets)

    def _lines(self) -> Iterator[tuple[int, bytes]]:
        """It may have been unzipped on its way, and saved as text on another system."""
        self._source.seek(0)
        try:
            for number, text in numbered_lines(self._source, _LONGEST_LINE):
                if text.count(",") + text.count("[") + text.count("{") > _MOST_VALUES:
                    raise BadLineError(number, "too long")
                yield number, f"{text}\n".encode()
        except BadLineError as error:
            raise BadBackupError(f"it is {error.fault} at line {error.number}") from None


def _header(line: bytes) -> Header:
    if not line:
        raise BadBackupError("it is empty")
    try:
        value = orjson.loads(line)
        name, versions, made_at = (
            value["format"],
            (value["version"], value["store"]),
            value["made_at"],
        )
        migrations = list(map(str, value.get("migrations", ())))
    except (ValueError, LookupError, TypeError):
        raise BadBackupError(_FOREIGN) from None
    if name != _NAME:
        raise BadBackupError(_FOREIGN)
    if versions[0] != _VERSION or not can_read(versions[1]):
        raise BadBackupError("it has a format that this release does not know. Upgrade zole")
    return Header(int(versions[1]), str(made_at), migrations)


def _chunk(value: Json) -> Chunk:
    if not is_archive_name(value["file"]):
        raise ValueError("not a file of the archive")
    return Chunk(value["file"], b64decode(value["data"], validate=True))


def _piece(value: Json) -> Piece:
    rows = [[b64decode(text, validate=True) for text in row] for row in value["rows"]]
    key = value["key"].encode("latin-1")
    piece = Piece(key, value["kind"], value["expires_at"], value["first"], rows)
    if not piece.key.startswith(b"zole:") or piece.kind not in KINDS or not rows:
        raise ValueError("not a key of ours")
    return piece
