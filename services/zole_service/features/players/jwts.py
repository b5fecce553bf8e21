"""Checking a JWT from the host's own login."""

import json
import re
import time
from contextlib import suppress
from typing import NamedTuple

import jwt

from zole.codec import Json
from zole.instants import Instant
from zole_service.eventstore.keyring import Keyring
from zole_service.features.players.key_set import ALGORITHMS, KeySet
from zole_service.features.players.settings import PlayerSettings
from zole_service.http.callers import invalid_token, unauthorized
from zole_service.problems import StartupError
from zole_service.text.names import clean_name

_SKEW_SECONDS = 60  # For a login whose clock is ahead. An expiry gets none.
_MAILBOX = re.compile(r"[a-z0-9._+-]+")


class Login(NamedTuple):
    """A verified JWT. `id` is a keyed digest of its issuer and subject, which go no further.

    `issued_at` is by the login's clock, and None if the JWT has no `iat`.
    """

    id: str
    name: str
    issued_at: Instant | None
    expires: int
    is_anonymous: bool


class Jwts:
    """Verifies the JWTs of one issuer."""

    def __init__(self, issuer: str, audience: str, keys: KeySet, keyring: Keyring) -> None:
        self._issuer = issuer
        # Whole as well, since one audience may hold a comma.
        self._audiences = [audience, *filter(None, map(str.strip, audience.split(",")))]
        self._keys = keys
        self._keyring = keyring

    def verify(self, token: str) -> Login:
        try:
            claims = self._claims(token)
            expires = int(claims["exp"])
            issued_at = int(float(claims["iat"]) * 1000) if "iat" in claims else None
        except jwt.ExpiredSignatureError:
            expires = 0
        except (jwt.PyJWTError, ValueError, TypeError, OverflowError, RecursionError) as error:
            reason = str(error).rstrip(".")[:120]
            raise invalid_token(f"That JWT is refused: {reason}. Sign in again.") from None
        if expires <= time.time():
            raise unauthorized("token_expired", "That JWT has expired. Get a new one.")
        login = login_id(self._keyring, self._issuer, claims["sub"])
        return Login(login, _name_in(claims), issued_at, expires, _is_anonymous(claims))

    def _claims(self, token: str) -> Json:
        header = jwt.get_unverified_header(token)
        if (algorithm := header.get("alg")) not in ALGORITHMS:
            raise jwt.InvalidAlgorithmError("It is not signed with a public-key algorithm")
        for key in self._keys.candidates(header.get("kid")):
            if algorithm not in key.algorithms:
                continue
            with suppress(jwt.InvalidSignatureError):
                claims: Json = jwt.decode(
                    token,
                    key.public_key,
                    algorithms=key.algorithms,
                    issuer=[self._issuer],
                    audience=self._audiences,
                    leeway=_SKEW_SECONDS,
                    options={"require": ["exp", "iss", "aud", "sub"]},
                )
                if not claims["sub"]:
                    raise jwt.InvalidTokenError("Its subject is empty")
                return claims
        raise jwt.InvalidSignatureError("None of the login's keys signed it")


def login_id(keyring: Keyring, issuer: str, subject: str) -> str:
    return keyring.mac("login", json.dumps([issuer, subject]).encode()).hex()[:40]


def configured_jwts(settings: PlayerSettings, keyring: Keyring) -> Jwts | None:
    issuer, audience, source = settings.jwt_issuer, settings.jwt_audience, settings.jwt_jwks
    if not (issuer or audience or source):
        return None
    if not (issuer and audience and source):
        raise StartupError("Give all of --jwt-issuer, --jwt-audience and --jwt-jwks, or none.")
    keys = KeySet(source)
    # A URL may be down for now, and guests and operators can be served meanwhile.
    if not keys.is_url:
        try:
            if not keys.read():
                raise ValueError(f"it has no public signing key for {', '.join(ALGORITHMS)}")
        except (OSError, ValueError) as error:
            raise StartupError(f"Cannot use --jwt-jwks {source}: {error}.") from error
    return Jwts(issuer, audience, keys, keyring)


def _is_anonymous(claims: Json) -> bool:
    """As Supabase, Firebase and Cognito's identity pools mark a user who gave no credentials."""
    firebase, methods = claims.get("firebase"), claims.get("amr")
    return (
        claims.get("is_anonymous") in (True, "true")
        or claims.get("provider_id") == "anonymous"
        or (isinstance(firebase, dict) and firebase.get("sign_in_provider") == "anonymous")
        or (isinstance(methods, list) and "unauthenticated" in methods)
    )


def _name_in(claims: Json) -> str:
    """Names are public, and some logins fill these claims with the subject or an email address."""
    for claim in ("nickname", "name", "given_name"):
        name = claims.get(claim)
        if not isinstance(name, str) or name == claims["sub"] or "@" in name:
            continue
        if not _is_half_an_address(claim, name, claims):
            with suppress(ValueError):
                return clean_name(name)
    return "Player"


def _is_half_an_address(claim: str, name: str, claims: Json) -> bool:
    """Auth0's default nickname is what comes before the @, even if the token has no address."""
    texts = (value for value in claims.values() if isinstance(value, str) and "@" in value)
    mailboxes = {text.rpartition("@")[0].rpartition("|")[2].lower() for text in texts}
    if claim != "nickname":
        return name in mailboxes
    if mailboxes:
        return name.lower() in mailboxes
    return "|" in claims["sub"] and _MAILBOX.fullmatch(name) is not None
