"""A guest's devices, their recovery code, and the link that signs another device in."""

from flask import Response

from zole.codec import Json
from zole.instants import format_instant
from zole_service.features.players.accounts import guests_only
from zole_service.features.players.devices import Devices
from zole_service.features.players.records import device_of, owner_of
from zole_service.features.players.schemas import (
    DeviceLink,
    DeviceList,
    DeviceSignIn,
    PlayerWithToken,
    RecoveryCode,
    present_devices,
)
from zole_service.http.answers import no_content
from zole_service.http.authentication import bearer_token
from zole_service.http.callers import Access
from zole_service.http.operation import Quota
from zole_service.http.routing import Call, Routes

routes = Routes(__name__, "Players", Devices)

_CODE, _LINK = "/v1/players/me/recovery-code", "/v1/players/me/device-link"
_GUESTS_ONLY = {403: "guests_only"}
_CHANGES = Quota("changes of devices and codes", "device_changes_per_hour", 3600)


@routes.operation(
    "POST",
    "/v1/devices",
    Access.PUBLIC,
    body=DeviceSignIn(),
    answer=PlayerWithToken,
    status=201,
    idempotent=True,
    errors={422: "invalid_code"},
    quota=Quota("sign-ins from one address", "sign_ins_per_hour", 3600),
)
def sign_device_in(call: Call[Devices]) -> Json:
    """Sign in with a recovery code or a link

    This device gets a token of its own, and the guest's others stay signed in, up to the latest 20.
    A retry with the same `Idempotency-Key` gets the token again, so keep that key as secret.
    """
    seed = call.key.digest if call.key else None
    player, token = call.env.sign_in(call.body["code"], call.body.get("device_name"), seed)
    return {"id": player.id, "name": player.name, "token": token}


@routes.operation(
    "GET", "/v1/players/me/devices", Access.PLAYER, answer=DeviceList, errors=_GUESTS_ONLY
)
def list_my_devices(call: Call[Devices]) -> Json:
    """List your devices"""
    return present_devices(call.env.of(call.caller.player_id), device_of(_token(call)))


@routes.operation(
    "DELETE",
    "/v1/players/me/devices/<device_id>",
    Access.PLAYER,
    answer=None,
    status=204,
    errors=_GUESTS_ONLY | {409: "last_device"},
    quota=_CHANGES,
)
def end_my_device(call: Call[Devices], device_id: str) -> Response:
    """End a device

    Its token, its streams and its link stop at once. Ending another device than this one also
    revokes the recovery code, if that device made it or signed in with it. It is safe to repeat.
    """
    call.env.end(call.caller.player_id, _token(call), device_id)
    return no_content()


@routes.operation(
    "POST",
    _CODE,
    Access.PLAYER,
    answer=RecoveryCode,
    status=201,
    errors=_GUESTS_ONLY,
    quota=_CHANGES,
)
def make_recovery_code(call: Call[Devices]) -> Json:
    """Make a recovery code

    It signs in any number of devices, does not expire, and replaces the code that you had.
    """
    return {"code": call.env.make_recovery_code(call.caller.player_id, _token(call))}


@routes.operation(
    "DELETE", _CODE, Access.PLAYER, answer=None, status=204, errors=_GUESTS_ONLY, quota=_CHANGES
)
def revoke_recovery_code(call: Call[Devices]) -> Response:
    """Revoke your recovery code

    Devices that signed in with it stay. It is safe to repeat.
    """
    call.env.delete_recovery_code(call.caller.player_id, _token(call))
    return no_content()


@routes.operation(
    "POST", _LINK, Access.PLAYER, answer=DeviceLink, status=201, errors=_GUESTS_ONLY, quota=_CHANGES
)
def make_device_link(call: Call[Devices]) -> Json:
    """Make a link for another device

    Its code signs in one device within 10 minutes, and replaces the link that you had. The
    service's own page takes it as `/#sign_in=CODE`. Never put it in a URL's path or query.
    """
    code, expires_at = call.env.make_link(call.caller.player_id, _token(call))
    return {"code": code, "expires_at": format_instant(expires_at)}


@routes.operation("DELETE", _LINK, Access.PLAYER, answer=None, status=204, errors=_GUESTS_ONLY)
def revoke_device_link(call: Call[Devices]) -> Response:
    """Revoke your link

    It is safe to repeat.
    """
    call.env.delete_link(call.caller.player_id, _token(call))
    return no_content()


def _token(call: Call[Devices]) -> str:
    token = bearer_token(call.request.headers["Authorization"])
    if owner_of(token) is None:
        raise guests_only()
    return token
