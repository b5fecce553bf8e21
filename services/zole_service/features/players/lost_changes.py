"""After a restore: repeating the changes of credentials that a saved feed tells of."""

from collections.abc import Sequence

from zole.codec import Json
from zole.instants import Instant, parse_instant
from zole_service.eventstore.errors import UNREADABLE
from zole_service.features.players.accounts import ERASE_ACTION, REVOKE_ACTION, erase, revoke_tokens
from zole_service.features.players.env import PlayersEnv
from zole_service.features.players.extension_points import HAS_HISTORY
from zole_service.features.players.linking import drop_blank
from zole_service.features.players.logins import admit, point_login
from zole_service.features.players.repository import (
    DeviceAdded,
    DeviceEnded,
    RecoveryCodeChanged,
    TokenReplaced,
)
from zole_service.http.callers import PlayerId
from zole_service.lifecycle import Rebuilt
from zole_service.problems import ProblemError


class LostChanges:
    """Each step is taken again in full, so a second run finishes one that was cut short."""

    def __init__(self, env: PlayersEnv, report: Rebuilt) -> None:
        self._env, self._report = env, report
        self._counted: set[tuple[str, str]] = set()
        self._linked: set[str] = set()  # Guests with a login, which may not have come back yet.

    def repeat(self, entries: Sequence[Json]) -> None:
        for entry in entries:
            try:
                self._repeat(entry)
            except (*UNREADABLE, ProblemError) as error:
                self._report.damaged[f"entry {entry['index']}"] = str(error)

    def _repeat(self, entry: Json) -> None:
        """The feeds of earlier releases have only what operators did."""
        kind = entry["action"] if entry["type"] == "operator_acted" else entry["type"]
        if (counted_as := _COUNTED_AS.get(kind)) is None:
            return
        env, player = self._env, PlayerId(entry["player"])
        before = env.credentials.of(player)
        at = parse_instant(entry.get("decided_at") or entry["at"])
        if counted_as == "erasures":
            erase(env, player)
        elif kind == "login_moved":
            self._move_login(player, PlayerId(entry["to"]))
        elif kind == "token_replaced":
            self._replace_token(player, entry["digest"], at)
        elif kind in ("device_added", "device_ended", "recovery_code_changed"):
            self._change_devices(player, entry, at)
        else:
            self._revoke(player, at, is_known=(before.revoked_at or 0) >= at)
        if env.credentials.of(player) != before and (counted_as, player) not in self._counted:
            self._counted.add((counted_as, player))
            self._report.counts[counted_as] += 1

    def _revoke(self, player: PlayerId, at: Instant, *, is_known: bool) -> None:
        is_guest = not self._has_login(player)
        if is_guest or not is_known:
            revoke_tokens(self._env, player, at, is_guest=is_guest)
        else:  # A second run must not free a seat that was taken with a later JWT.
            self._env.players.revoke_jwts(player, at)

    def _replace_token(self, player: PlayerId, digest: str, at: Instant) -> None:
        if self._has_login(player):
            return
        if self._env.credentials.record(player, TokenReplaced(digest, at)).token == digest:
            self._env.players.adopt_token(player, digest)

    def _change_devices(self, player: PlayerId, entry: Json, at: Instant) -> None:
        if self._has_login(player):
            return
        devices, device = self._env.devices, entry["device"]
        if entry["type"] == "device_added":
            devices.repeat_addition(
                player, DeviceAdded(device, entry["digest"], entry["method"], at)
            )
        elif entry["type"] == "device_ended":
            devices.repeat_ending(player, DeviceEnded(device, entry["distrusted"], at))
        else:
            devices.repeat_code(player, RecoveryCodeChanged(device, entry["digest"], at))

    def _move_login(self, blank: PlayerId, guest: PlayerId) -> None:
        """A login that has come back is moved now. Any other finds its guest when it comes."""
        env, state = self._env, self._env.credentials.of(blank)
        if (state.is_gone and state.moved_to != guest) or env.credentials.of(guest).is_gone:
            return  # Something else has been decided since.
        if (profile := env.players.profile(blank)) and profile.login:
            is_used = not state.is_gone and (
                env.players.is_silenced(blank, env.now())
                or any(has(blank) for has in env.hooks.of(HAS_HISTORY))
            )
            if is_used or not admit(env, guest, profile.login, profile.player.name):
                detail = (
                    f"The login of player {blank} had moved to player {guest}, and both are in "
                    "use now. Move the chips with corrections, and erase one of the two."
                )
                raise ProblemError(409, "login_in_use", detail)
            env.players.copy_revocation(blank, guest)
            point_login(env.redis, profile.login, blank, guest)
        self._linked.add(guest)
        drop_blank(env, blank, guest)

    def _has_login(self, player: PlayerId) -> bool:
        profile = self._env.players.profile(player)
        return player in self._linked or bool(profile and profile.login)


_COUNTED_AS = {
    "player_erased": "erasures",
    ERASE_ACTION: "erasures",
    "tokens_revoked": "revocations",
    REVOKE_ACTION: "revocations",
    "token_replaced": "revocations",
    "login_moved": "links",
    "device_added": "devices",
    "device_ended": "revocations",
    "recovery_code_changed": "recovery_codes",
}
