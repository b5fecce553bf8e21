"""The public keys of the host's login (a JWKS), from a URL or a file, kept fresh."""

import json
import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import jwt
import structlog
from jwt.algorithms import OKPAlgorithm

from zole_service.problems import ProblemError

FRESH_SECONDS = 300
USABLE_SECONDS = 3600
PAUSE_SECONDS = 5
_TIMEOUT_SECONDS = 3
# No HMAC: its key would be the published one.
_RSA = ("RS256", "RS384", "RS512", "PS256", "PS384", "PS512")
# RFC 9864 names each of EdDSA's curves as an algorithm, and PyJWT has to be told of them.
_CURVES = ("Ed25519", "Ed448")
ALGORITHMS = (*_RSA, "ES256", "ES384", "ES512", "EdDSA", *_CURVES)
for _curve in _CURVES:
    with suppress(ValueError):  # It knows this one already.
        jwt.register_algorithm(_curve, OKPAlgorithm())

_log = structlog.get_logger()


class Key(NamedTuple):
    id: str | None
    algorithms: tuple[str, ...]
    public_key: Any


class KeySet:
    def __init__(self, source: str, clock: Callable[[], float] = time.monotonic) -> None:
        self._source = source
        self._clock = clock
        self._keys: list[Key] = []
        self._read_at = self._failed_at = self._missed_at = -math.inf
        self._reads = 0
        self._ids_seen: list[str | None] = []
        self._reading = threading.Lock()

    @property
    def is_url(self) -> bool:
        return self._source.lower().startswith(("http://", "https://"))

    def candidates(self, key_id: object) -> Iterator[Key]:
        """As `keys_for`. If the caller goes on asking, the key may be a new one with no new id."""
        reads = self._reads
        yield from (known := self.keys_for(key_id))
        if known and reads == self._reads:
            with self._reading:
                self._refresh(after_miss=True)
            if reads != self._reads:
                yield from self._matching(key_id)
            elif key_id is None or all(key.id != key_id for key in known):
                raise _unavailable()

    def keys_for(self, key_id: object) -> list[Key]:
        """The keys that a token with this `kid` may be signed by. Raises 503 if none can tell."""
        known, reads = self._matching(key_id), self._reads
        if known and self._clock() - self._read_at < FRESH_SECONDS:
            return known
        # While someone else is reading, whoever has a usable key does not wait.
        if self._reading.acquire(blocking=not known):
            try:
                self._refresh(after_miss=not self._matching(key_id))
            finally:
                self._reading.release()
        known = self._matching(key_id)
        # An older reading cannot tell a made-up key from one that the login has only just added.
        was_withdrawn = key_id in self._ids_seen and self._failed_at < self._read_at
        if not known and reads == self._reads and not was_withdrawn:
            raise _unavailable()
        return known

    def read(self) -> list[Key]:
        """Raises OSError or ValueError, saying why. An empty set withdraws every key."""
        source = self._source
        try:
            document = _download(source) if self.is_url else json.loads(Path(source).read_bytes())
        except jwt.PyJWKClientError as error:
            raise OSError(str(error)) from error
        except (ValueError, RecursionError) as error:
            raise ValueError(f"it is not JSON ({error})") from None
        listed = document.get("keys") if isinstance(document, dict) else None
        if not isinstance(listed, list):
            raise ValueError('it is not a JWKS, which is an object with a list of "keys"')
        return [key for key in map(_signing_key, listed) if key]

    def _matching(self, key_id: object) -> list[Key]:
        if self._clock() - self._read_at >= USABLE_SECONDS:
            return []
        return [key for key in self._keys if key_id is None or key.id in (key_id, None)]

    def _refresh(self, *, after_miss: bool) -> None:
        now = self._clock()
        if now - self._failed_at < PAUSE_SECONDS:
            return
        if now - self._read_at < FRESH_SECONDS:
            # An unknown key may be a new one, but made-up ids must not become a flood of reads.
            if not after_miss or now - self._missed_at < PAUSE_SECONDS:
                return
            self._missed_at = now
        try:
            self._keys = self.read()
        except (OSError, ValueError) as error:
            self._failed_at = self._clock()
            _log.warning("jwks_unreadable", error=str(error))
        else:
            self._read_at, self._failed_at = self._clock(), -math.inf
            self._reads += 1
            self._ids_seen += [key.id for key in self._keys if key.id not in self._ids_seen]


def _unavailable() -> ProblemError:
    return ProblemError(
        503,
        "login_unavailable",
        "The login's keys cannot be read just now. Keep your token, and try again.",
        headers={"Retry-After": str(PAUSE_SECONDS)},
    )


def _download(url: str) -> Any:
    """The library's cache is off, since it forgets the keys just when the login is down."""
    client = jwt.PyJWKClient(
        url, cache_jwk_set=False, headers={"User-Agent": "zole"}, timeout=_TIMEOUT_SECONDS
    )
    return client.fetch_data()


def _signing_key(jwk: Any) -> Key | None:
    """None for the keys that a set may hold for other purposes."""
    if isinstance(jwk, dict) and jwk.get("use", "sig") == "sig" and "d" not in jwk:
        with suppress(jwt.PyJWTError, ValueError, TypeError, LookupError):
            if (curve := jwk.get("crv")) in _CURVES:
                names = "EdDSA", curve  # One algorithm, so a key for either name serves both.
                key = jwt.PyJWK(jwk, "EdDSA")
                return Key(key.key_id, names, key.key) if jwk.get("alg", curve) in names else None
            key = jwt.PyJWK(jwk)
            if key.algorithm_name in ALGORITHMS:
                any_rsa = key.key_type == "RSA" and "alg" not in jwk
                return Key(key.key_id, _RSA if any_rsa else (key.algorithm_name,), key.key)
    return None
