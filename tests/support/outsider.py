"""Reading Redis as someone who has its data, its files and this source, but not keys.json."""

import re
import zlib
from contextlib import suppress
from pathlib import Path

import zole_service
from zole_service.redis.copying import read_keys

CARD = re.compile(rb'"([AKQJT987][CSHD])"')
_DICTIONARIES = [p.read_bytes() for p in Path(zole_service.__file__).parent.rglob("dictionary-*")]
_BULK_STRING = re.compile(rb"\$(\d+)\r\n")
_LONGEST_PREFIX = 64  # Of MACs and hashes before compressed data.


def in_redis(client):
    """All that can be made out in every key."""
    pieces = list(read_keys(client, client.scan_iter()))
    return _made_out({v for piece in pieces for row in piece.rows for v in (piece.key, *row)})


def in_files(folder):
    """The same of the append-only files, which must hold plain commands."""
    files = [path.read_bytes() for path in folder.rglob("*.aof")]
    assert any(files)
    return _made_out(
        {
            file[found.end() : found.end() + int(found[1])]
            for file in files
            for found in _BULK_STRING.finditer(file)
        }
    )


def _made_out(values):
    return b"\n".join(text for value in values for text in _readings(value))


def _readings(value):
    yield value
    yield value.hex().encode()
    for start in range(min(len(value), _LONGEST_PREFIX)):
        raw = [zlib.decompressobj(-15, dictionary) for dictionary in _DICTIONARIES]
        for inflate in (zlib.decompressobj(), *raw):
            with suppress(zlib.error):
                text = inflate.decompress(value[start:])
                # Noise inflates to scraps of a dictionary now and then, but never to a whole value.
                if inflate.eof and text[:2] in (b"[1", b"[[", b'{"') and text[-1:] in b"]}":
                    yield text + inflate.unused_data
