"""Players: their names and credentials, which no event holds. One hash a player.

A credential is stored as a MAC that covers the player's id, so whoever can only write to Redis
can neither make one nor move one to another player.
"""

import secrets
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import redis

from zole.instants import Instant
from zole_service.eventstore.keyring import Keyring
from zole_service.features.players.name_index import NameIndex, entries_of
from zole_service.features.players.repository import Credentials, TokenReplaced
from zole_service.http.callers import PlayerId, invalid_token
from zole_service.redis import layout
from zole_service.redis.now import Now
from zole_service.redis.protocol import Client
from zole_service.redis.scripts import Scripts

_lua = Scripts(__file__)

TOKEN_PREFIX = "zp_"
UNUSED_TOKENS = 10
FORMER_NAMES = 50
_RECENT_SECONDS = 1.0
_PRESENCE_MS = 30_000  # How much out of date `last_seen` may be.


class Player(NamedTuple):
    id: PlayerId
    name: str
    suspended: bool = False


class Profile(NamedTuple):
    """All that is kept about a person. `login` is a keyed digest, and None for a guest."""

    player: Player
    created_at: Instant
    login: str | None


def owner_of(token: str) -> PlayerId | None:
    """The id that a guest token claims, whether or not the token is valid."""
    player_id = token.removeprefix(TOKEN_PREFIX).partition("_")[0]
    return (
        PlayerId(player_id) if token.startswith(TOKEN_PREFIX) and layout.is_id(player_id) else None
    )


def device_of(token: str) -> str:
    """The device that a guest's token is for. The first device has the player's own id."""
    return token.removeprefix(TOKEN_PREFIX).split("_")[-2]


def guest_token(player_id: PlayerId, device: str, secret: str) -> str:
    ids = player_id if device == player_id else f"{player_id}_{device}"
    return f"{TOKEN_PREFIX}{ids}_{secret}"


class Players:
    """Stores players' records, and recognises their tokens."""

    def __init__(
        self, client: Client, keyring: Keyring, credentials: Credentials, now: Now
    ) -> None:
        self.index = NameIndex(client)
        self._credentials = credentials
        self._now = now
        self._client = client
        self._keyring = keyring
        self._recent: dict[str, str | None] = {}
        self._recent_since = 0.0

    def create(self, name: str, now: Instant, seed: bytes | None = None) -> tuple[Player, str]:
        """A new guest, and their token. With a `seed`, `first_token` can give it again."""
        player = Player(PlayerId(layout.new_id()), name)
        token = self.first_token(player.id, seed) if seed else _new_token(player.id, player.id)
        fields = {"name": name, "created_at": now, self.token_field(token): "used"}
        self._client.hset(player_key(player.id), mapping=fields)
        self.index.add(entries_of(player.id, [name]))
        return player, token

    def first_token(self, player_id: PlayerId, seed: bytes) -> str:
        secret = self._keyring.mac("first-token", player_id.encode() + seed).hex()[:40]
        return guest_token(player_id, player_id, secret)

    def id_for(self, login: str, generation: int) -> PlayerId:
        """The id of a login's first player, or of its next after so many erasures."""
        return PlayerId(
            self._keyring.mac("login-player", f"{login}:{generation}".encode()).hex()[:20]
        )

    def admit(self, player_id: PlayerId, login: str, name: str) -> bool:
        """Give them the login, and a record if they have none. False if they have another login."""
        value = self._login_value(player_id, login)
        if is_admitted := self._run("player_admit", player_id, value, name, self._now()):
            self.index.add(entries_of(player_id, self.all_names([player_id])[player_id]))
        return is_admitted

    def get(self, player_id: PlayerId) -> Player | None:
        return self._read(player_id)[0]

    def profile(self, player_id: PlayerId) -> Profile | None:
        player, (created_at, login) = self._read(player_id, "created_at", "login")
        if player is None:
            return None
        return Profile(player, int(created_at), login and login.decode().partition(":")[0])

    def names(self, player_ids: Iterable[str]) -> dict[str, str | None]:
        """None for a player who is unknown or has been erased."""
        wanted = list(dict.fromkeys(player_ids))
        stored = self._client.execute_many([("HGET", player_key(each), "name") for each in wanted])
        names = zip(wanted, stored, strict=True)
        return {player_id: name and name.decode() for player_id, name in names}

    def all_names(self, player_ids: Iterable[PlayerId]) -> dict[PlayerId, list[str]]:
        """Each player's name, and then their former ones, latest first. Empty if they are gone."""
        wanted = list(dict.fromkeys(player_ids))
        pipeline = self._client.pipeline(transaction=False)
        for player_id in wanted:
            pipeline.hmget(player_key(player_id), "name", "former_names")
        return {id: _names(*found) for id, found in zip(wanted, pipeline.execute(), strict=True)}

    def ids(self) -> Iterator[PlayerId]:
        keys = self._client.scan_iter(match=player_key("*"), count=2_000)
        return (PlayerId(key[-21:-1].decode(errors="replace")) for key in keys)

    def recent_names(self, player_ids: Iterable[str]) -> dict[str, str | None]:
        """As `names`, with no round trip for those that this process read in the last second."""
        if (now := time.monotonic()) - self._recent_since > _RECENT_SECONDS:
            self._recent, self._recent_since = {}, now
        recent, wanted = self._recent, list(player_ids)
        if missing := [player_id for player_id in wanted if player_id not in recent]:
            recent.update(self.names(missing))
        return {player_id: recent[player_id] for player_id in wanted}

    def with_token(self, token: str) -> Player | None:
        """The token's guest. The first use of a rotated token revokes all their others."""
        field = self.token_field(token)
        player, (state, presence) = self._read(owner_of(token) or "", field, "presence")
        if player is None or state is None:
            return None
        if state != b"used":
            if not self._run("player_keep_token", player.id, field):
                return None
            digest = field.removeprefix("token:")
            self._credentials.record(player.id, TokenReplaced(digest, self._now()))
        self._note_presence(player.id, presence)
        return player

    def with_login(
        self, player_id: PlayerId, login: str, issued_at: Instant | None
    ) -> Player | None:
        """The player, if this is their login. Raises 401 if a JWT of that age is revoked."""
        player, (stored, revoked, presence) = self._read(
            player_id, "login", "revoked_at", "presence"
        )
        if player is None or stored != self._login_value(player_id, login).encode():
            return None
        if revoked is not None:
            _refuse_if_revoked(issued_at, int(revoked))
        self._note_presence(player.id, presence)
        return player

    def watch_presence(self, player_id: PlayerId, seconds: int) -> None:
        """For so long, note when the player's token was last used. Otherwise that is not kept."""
        now = self._now()
        self._run("player_set", player_id, "presence", f"{now} {now + seconds * 1000}")

    def last_seen(self, player_id: PlayerId) -> Instant | None:
        presence = self._client.hget(player_key(player_id), "presence")
        return int(presence.split()[0]) if presence else None

    def add_token(self, player_id: PlayerId, presented: str) -> str | None:
        """A successor to the token, or None if that one has just been revoked."""
        token = _new_token(player_id, device_of(presented))
        fields = self.token_field(presented), self.token_field(token)
        return token if self._run("player_add_token", player_id, *fields, UNUSED_TOKENS) else None

    def adopt_token(self, player_id: PlayerId, digest: str) -> None:
        """Repeat the first use of a token that a restore has lost, which revokes the others."""
        self._run("player_set", player_id, f"token:{digest}", 0, "once")
        self._run("player_keep_token", player_id, f"token:{digest}")

    def revoke_tokens(self, player_id: PlayerId) -> None:
        """Revoke the guest's tokens and codes. A login's JWTs are left to `revoke_jwts`."""
        self._run("player_keep_token", player_id, "")

    def revoke_jwts(self, player_id: PlayerId, now: Instant) -> None:
        """Refuse the JWTs that were issued until now, if the player has a login."""
        login, lead = self._client.hmget(player_key(player_id), "login", "clock_lead")
        if login:
            self._run("player_raise", player_id, "revoked_at", now + int(lead or 0))

    def note_clock_lead(self, player_id: PlayerId, issued_at: Instant | None) -> None:
        """Keep the furthest that the login's clock has been seen ahead, for `revoke_jwts`."""
        if issued_at is not None and (lead := issued_at - self._now()) > 0:
            self._run("player_raise", player_id, "clock_lead", lead)

    def copy_revocation(self, source: PlayerId, target: PlayerId) -> None:
        """Keep a login's revoked JWTs revoked when it moves to another player."""
        for field in ("revoked_at", "clock_lead"):
            if value := self._client.hget(player_key(source), field):
                self._run("player_raise", target, field, int(value))

    def able_to_play(self, player_ids: Iterable[str]) -> set[PlayerId]:
        """Those who are not erased, not suspended, and not guests with no way back in."""
        wanted = list(map(PlayerId, dict.fromkeys(player_ids)))
        records = self._client.execute_many([("HKEYS", player_key(each)) for each in wanted])
        return {
            player_id
            for player_id, fields in zip(wanted, records, strict=True)
            if not (b"suspended" in fields and self._is_suspended(player_id))
            and any(field.startswith((b"login", b"token:", b"recovery")) for field in fields)
        }

    def attach_login(self, player_id: PlayerId, login: str) -> bool:
        """False if the player has another login, or is gone."""
        value = self._login_value(player_id, login)
        return self._run("player_set", player_id, "login", value, "once")

    def detach_login(self, player_id: PlayerId) -> None:
        self._run("player_detach_login", player_id)

    def rename(self, player_id: PlayerId, name: str) -> None:
        key = player_key(player_id)
        dropped = _lua.run(self._client, "player_rename", [key], name, FORMER_NAMES)
        self.index.add(entries_of(player_id, [name]))
        # The new name goes again if they were erased just now.
        kept = entries_of(player_id, self.all_names([player_id])[player_id])
        self.index.remove(entries_of(player_id, [name, *map(bytes.decode, dropped)]) - kept)
        self._recent = {}

    def set_suspended(
        self, player_id: PlayerId, suspended: bool, until: Instant | None = None
    ) -> None:
        """The field holds the suspension's end, or 1 if it has none."""
        if suspended:
            self._run("player_set", player_id, "suspended", until or 1)
        else:
            self._client.hdel(player_key(player_id), "suspended")

    def muted_until(self, player_id: PlayerId) -> Instant:
        """When the player's mute ends or ended. 0 if they have none."""
        return int(self._client.hget(player_key(player_id), "muted_until") or 0)

    def is_silenced(self, player_id: PlayerId, now: Instant) -> bool:
        """Whether the player is muted or suspended."""
        player, (muted_until,) = self._read(player_id, "muted_until")
        return player is not None and (player.suspended or now < int(muted_until or 0))

    def set_muted_until(self, player_id: PlayerId, until: Instant) -> None:
        self._run("player_set", player_id, "muted_until", until)

    def hides_history(self, player_id: PlayerId) -> bool:
        return self._client.hget(player_key(player_id), "hides_history") == b"1"

    def set_hides_history(self, player_id: PlayerId, hidden: bool) -> None:
        self._run("player_set", player_id, "hides_history", int(hidden))

    def erase(self, player_id: PlayerId) -> None:
        # Before, in case this is cut short, and after, in case of a rename in between.
        self.index.remove(entries_of(player_id, self.all_names([player_id])[player_id]))
        last = _lua.run(self._client, "player_erase", [player_key(player_id)])
        self.index.remove(entries_of(player_id, _names(*last)))
        self._recent = {}

    def _note_presence(self, player_id: PlayerId, presence: bytes | None) -> None:
        if presence is None:
            return
        seen, until = map(int, presence.split())
        # By this host's clock, which saves most requests a round trip.
        if self._now.adjust(int(time.time() * 1000)) - seen < _PRESENCE_MS:
            return
        with suppress(redis.RedisError):  # No request should fail for this.
            if (now := self._now()) < until:
                arguments = [player_key(player_id)], "presence", f"{now} {until}"
                _lua.run(self._client, "player_set", *arguments, replicated=False)
            else:
                self._client.hdel(player_key(player_id), "presence")

    def _read(self, player_id: str, *more: str) -> tuple[Player | None, list[Any]]:
        """The player, and the other fields asked for."""
        if not layout.is_id(player_id):
            return None, [None] * len(more)
        key = player_key(player_id)
        name, suspended, *values = self._client.hmget(key, "name", "suspended", *more)
        player = (
            None
            if name is None
            else Player(PlayerId(player_id), name.decode(), self._is_in_force(suspended))
        )
        return player, values

    def _is_suspended(self, player_id: PlayerId) -> bool:
        return self._is_in_force(self._client.hget(player_key(player_id), "suspended"))

    def _is_in_force(self, suspension: bytes | None) -> bool:
        return suspension is not None and (suspension == b"1" or self._now() < int(suspension))

    def _run(self, script: str, player_id: PlayerId, *arguments: str | int) -> bool:
        return bool(_lua.run(self._client, script, [player_key(player_id)], *arguments))

    def token_field(self, token: str) -> str:
        """Where the record holds a token: see `device_fields.lua`."""
        digest = self._keyring.mac("player-token", token.encode()).hex()[:40]
        return ":".join(["token", digest, *token.split("_")[2:-1][:1]])

    def _login_value(self, player_id: PlayerId, login: str) -> str:
        proof = self._keyring.mac("player-login", f"{player_id}:{login}".encode())
        return f"{login}:{proof.hex()[:40]}"


def _refuse_if_revoked(issued_at: Instant | None, revoked_at: Instant) -> None:
    """An `iat` is usually rounded down to a second, so that whole second's JWTs are refused."""
    if issued_at is None:
        raise invalid_token(
            "This player's tokens were revoked, and that JWT has no `iat` to show that it is newer."
        )
    if issued_at <= revoked_at:
        raise invalid_token("That JWT has been revoked. Sign in again.")


def _names(name: bytes | None, former: bytes | None) -> list[str]:
    lines = [name, *reversed((former or b"").splitlines())] if name else []
    return [line.decode() for line in lines]


def _new_token(player_id: PlayerId, device: str) -> str:
    return guest_token(player_id, device, secrets.token_hex(20))


def player_key(player_id: str) -> str:
    return f"zole:player:{{{player_id}}}"
