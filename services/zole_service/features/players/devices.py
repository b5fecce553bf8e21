"""A guest's devices, and the recovery code and the link that sign another one in.

All are fields of the player's record (`device_fields.lua`), so one script checks and changes them,
and whatever revokes or erases the guest takes them too. Codes are stored as MACs.
"""

import base64
import re
import secrets
from typing import Any, NamedTuple

import orjson

from zole.instants import Instant
from zole_service.eventstore.keyring import Keyring
from zole_service.features.players.records import (
    Player,
    Players,
    device_of,
    guest_token,
    player_key,
)
from zole_service.features.players.repository import (
    Credentials,
    DeviceAdded,
    DeviceEnded,
    RecoveryCodeChanged,
)
from zole_service.http.callers import PlayerId, invalid_token
from zole_service.problems import ProblemError
from zole_service.redis.now import Now
from zole_service.redis.protocol import Client
from zole_service.redis.scripts import Scripts

_lua = Scripts(__file__)

LINK_MS = 10 * 60_000
MOST_DEVICES = 20
_ID_BYTES, _SECRET_BYTES = 10, 15


class Code(NamedTuple):
    """A recovery code, or a link's. Its text is a player's id and 120 random bits, in base 32."""

    player: PlayerId
    secret: bytes

    @property
    def text(self) -> str:
        letters = base64.b32encode(bytes.fromhex(self.player) + self.secret).decode()
        return "-".join(re.findall(".{5}", letters))


def new_code(player: PlayerId) -> Code:
    return Code(player, secrets.token_bytes(_SECRET_BYTES))


def parse_code(text: str) -> Code | None:
    """As people copy one from paper: in any case and grouping, with 0 for O and 1 for I."""
    try:
        raw = base64.b32decode(re.sub(r"[\W_]", "", text), casefold=True, map01="I")
    except ValueError:
        return None
    if len(raw) != _ID_BYTES + _SECRET_BYTES:
        return None
    return Code(PlayerId(raw[:_ID_BYTES].hex()), raw[_ID_BYTES:])


class Device(NamedTuple):
    id: str
    signed_in_at: Instant
    method: str = "sign_up"
    name: str | None = None
    let_in_by: str | None = None  # The device that made its link or code.
    code_made_at: Instant | None = None  # Of the recovery code that it used.


class SignedIn(NamedTuple):
    """A guest's devices, oldest first, and when their recovery code was made, if they have one."""

    devices: list[Device]
    code_made_at: Instant | None


class Devices:
    """Signs guests' devices in and ends them. A `token` is the one that the request came with."""

    def __init__(
        self, client: Client, keyring: Keyring, players: Players, history: Credentials, now: Now
    ) -> None:
        self._client, self._keyring, self._now = client, keyring, now
        self._players, self._history = players, history

    def of(self, player: PlayerId) -> SignedIn:
        stored = self._client.hgetall(player_key(player))
        record = {field.decode(): value for field, value in stored.items()}
        tokens = (field.split(":") for field in record if field.startswith("token:"))
        ids = {parts[2] if len(parts) > 2 else player for parts in tokens}
        devices = [
            Device(id, **orjson.loads(about))
            if (about := record.get(f"device:{id}"))
            else Device(id, int(record["created_at"]))
            for id in ids
        ]
        code = record.get("recovery")
        return SignedIn(
            sorted(devices, key=lambda each: (each.signed_in_at, each.id != player, each.id)),
            int(code.split()[1]) if code else None,
        )

    def make_recovery_code(self, player: PlayerId, token: str) -> str:
        code, now = new_code(player), self._now()
        digest = self._digest("recovery", code)
        self._set_code(player, token, "recovery", f"{digest} {now} {device_of(token)}")
        self._history.record(player, RecoveryCodeChanged(device_of(token), digest, now))
        return code.text

    def delete_recovery_code(self, player: PlayerId, token: str) -> None:
        self._set_code(player, token, "recovery", "")
        self._history.record(player, RecoveryCodeChanged(device_of(token), None, self._now()))

    def make_link(self, player: PlayerId, token: str) -> tuple[str, Instant]:
        """The link's code, and when it expires."""
        code, expires_at = new_code(player), self._now() + LINK_MS
        value = f"{self._digest('link', code)} {expires_at} {device_of(token)}"
        self._set_code(player, token, "link", value)
        return code.text, expires_at

    def delete_link(self, player: PlayerId, token: str) -> None:
        self._set_code(player, token, "link", "")

    def sign_in(self, text: str, name: str | None, seed: bytes | None) -> tuple[Player, str]:
        """The code's guest and a new device's token. The same code and `seed` give them again."""
        if (code := parse_code(text)) is None:
            raise _invalid_code()
        player_id, now = code.player, self._now()
        drawn = self._keyring.mac("device", code.text.encode() + (seed or secrets.token_bytes()))
        device = drawn[:10].hex()
        token = guest_token(player_id, device, drawn[10:30].hex())
        field = self._players.token_field(token)
        digests = self._digest("link", code), self._digest("recovery", code)
        stored = self._run("device_add", player_id, field, _about(name, now), now, *digests, "")
        if not stored or (player := self._players.get(player_id)) is None:
            raise _invalid_code()
        added = Device(device, **orjson.loads(stored))
        digest = field.removeprefix("token:")
        self._history.record(
            player_id, DeviceAdded(device, digest, added.method, added.signed_in_at)
        )
        # Refusing one too many would lock out someone whose old browsers have all been cleared.
        others = [each for each in self.of(player_id).devices if each.id != device]
        for oldest in others[: 1 - MOST_DEVICES]:
            self.revoke(player_id, DeviceEnded(oldest.id, False, now))
        return player, token

    def end(self, player: PlayerId, token: str, device: str) -> None:
        devices, code_made_at = self.of(player)
        if all(each.id != device for each in devices):
            return
        if len(devices) == 1 and code_made_at is None:
            detail = "Nothing else could sign you in again. Make a recovery code first."
            raise ProblemError(409, "last_device", detail)
        ending = DeviceEnded(device, device != device_of(token), self._now())
        self.revoke(player, ending, self._players.token_field(token))

    def revoke(self, player: PlayerId, ending: DeviceEnded, presented: str = "") -> None:
        """The history is written first, so that no device is ended without the feed knowing."""
        self._history.record(player, ending)
        outcome = self._run("device_end", player, ending.device, presented, int(ending.distrusted))
        if outcome == b"refused":
            raise invalid_token()
        if outcome == b"code_revoked":
            since = max(ending.decided_at, self._history.of(player).code_since)
            self._history.record(player, RecoveryCodeChanged(ending.device, None, since))

    def repeat_addition(self, player: PlayerId, added: DeviceAdded) -> None:
        """Bring back a device that a restore has lost, unless something has ended it since."""
        state = self._history.record(player, added)
        if added.device in state.devices and not state.has_revoked_since(added.decided_at):
            about = _about(None, added.decided_at)
            self._run("device_add", player, f"token:{added.digest}", about, 0, "", "", added.method)

    def repeat_ending(self, player: PlayerId, ending: DeviceEnded) -> None:
        """End a device that a restore has brought back, and any that it has let in since."""
        self.revoke(player, ending)
        for each in self.of(player).devices if ending.distrusted else ():
            if each.let_in_by == ending.device and each.signed_in_at > ending.decided_at:
                self.repeat_ending(player, DeviceEnded(each.id, True, ending.decided_at))

    def repeat_code(self, player: PlayerId, change: RecoveryCodeChanged) -> None:
        """Repeat a change that a restore has lost, unless a later one has overtaken it.

        A device that has come in with the old code, which the restore brought back, is ended.
        """
        for each in self.of(player).devices:
            if each.code_made_at and each.code_made_at < change.decided_at < each.signed_in_at:
                self.repeat_ending(player, DeviceEnded(each.id, True, change.decided_at))
        state = self._history.record(player, change)
        if state.has_revoked_since(change.decided_at) or state.code != change.digest:
            return
        value = f"{change.digest} {change.decided_at} {change.device}"
        if self._client.hget(player_key(player), "recovery") != value.encode():
            # The old code goes even if the new one cannot come, because its device has been ended.
            for stored in ("", value) if change.digest else ("",):
                self._run("device_set_code", player, "recovery", stored, change.device, "")

    def _set_code(self, player: PlayerId, token: str, field: str, value: str) -> None:
        presented = self._players.token_field(token)
        if not self._run("device_set_code", player, field, value, device_of(token), presented):
            raise invalid_token()

    def _digest(self, kind: str, code: Code) -> str:
        return self._keyring.mac(f"{kind}-code", code.text.encode()).hex()[:40]

    def _run(self, script: str, player: PlayerId, *arguments: str | int) -> Any:
        return _lua.run(self._client, script, [player_key(player)], *arguments)


def _about(name: str | None, at: Instant) -> str:
    return orjson.dumps({"name": name, "signed_in_at": at}).decode()


def _invalid_code() -> ProblemError:
    detail = "That code is mistyped, used, expired or revoked. Check it, or make a new one."
    return ProblemError(422, "invalid_code", detail)
