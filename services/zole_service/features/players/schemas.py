"""Players, their names, their tokens and their blocks."""

from marshmallow import Schema, fields, validate

from zole.codec import Json
from zole.instants import format_instant
from zole.terms import Reason
from zole_service.features.players.devices import SignedIn
from zole_service.features.players.env import BlocksEnv
from zole_service.http.callers import PlayerId
from zole_service.http.describing import PathParameter
from zole_service.http.fields import (
    EXAMPLE_ID,
    Answer,
    VisibleText,
    about,
    always,
    list_of,
    open_enum,
    time,
)
from zole_service.text.names import MAX_NAME_LENGTH
from zole_service.work import count_work

_EXAMPLE_TOKEN = f"zp_{EXAMPLE_ID}_{'0' * 40}"
_EXAMPLE_CODE = "P45JY-HS3FV-AGRIO-DAAAA-AAAAA-AAAAA-AAAAA-AAAAA"


class PlayerName(Schema):
    name = VisibleText(
        MAX_NAME_LENGTH,
        required=True,
        metadata=about("In any script. It must be visible, with no control characters.", "Anna"),
    )


class ErasureQuery(Schema):
    forfeit_chips = fields.Boolean(
        load_default=False,
        metadata=about("Give up your chips. Needed if you have any and credit is limited.", False),
    )


class GuestLink(Schema):
    guest_token = fields.String(
        required=True,
        validate=validate.Length(1, 200),
        metadata=about("The token that you played with as a guest.", _EXAMPLE_TOKEN),
    )


class _Named(Answer):
    id = always(fields.String, "The player's id.", EXAMPLE_ID)
    name = always(fields.String, "The name that others see. Show it as text.", "Anna")


class PlayerWithToken(_Named):
    token = always(fields.String, "A bearer token. It is shown only now.", _EXAMPLE_TOKEN)


class Sanction(Answer):
    kind = open_enum(["suspension", "mute", "freeze", "exclusion"], "What it is.")
    reason = open_enum(Reason, "The operator's. Null for the player's own exclusion.", null=True)
    until = time("Null if it lasts until it is lifted.", null=True)


class OwnProfile(_Named):
    guest = always(fields.Boolean, "False once the player has a login.", True)
    suspended = always(fields.Boolean, "An operator has barred the player from play.", False)
    sanctions = list_of(Sanction, "All that are in force.")
    created_at = time("When the player was made.")


class DeviceSignIn(Schema):
    code = fields.String(
        required=True,
        validate=validate.Length(1, 200),
        metadata=about(
            "A recovery code, or a link's. Letter case, spaces and dashes make no difference.",
            _EXAMPLE_CODE,
        ),
    )
    device_name = VisibleText(
        MAX_NAME_LENGTH, metadata=about("What the list of your devices calls it.", "Anna's phone")
    )


class RecoveryCode(Answer):
    code = always(fields.String, "It is shown only now. Keep it secret.", _EXAMPLE_CODE)


class DeviceLink(RecoveryCode):
    expires_at = time("When it stops working, if it has not been used.")


class Device(Answer):
    id = always(fields.String, "The device's id.", EXAMPLE_ID)
    name = always(fields.String, "As it called itself. Show it as text.", "Phone", null=True)
    method = open_enum(["sign_up", "link", "recovery_code"], "How it signed in.")
    signed_in_at = time("When it did.")
    current = always(fields.Boolean, "Whether this request came from it.", True)


class DeviceList(Answer):
    devices = list_of(Device, "All that are signed in as this guest, the oldest first.")
    recovery_code_made_at = time("Null if you have no recovery code.", null=True)


def present_devices(signed_in: SignedIn, current: str | None) -> Json:
    made_at = signed_in.code_made_at
    return {
        "devices": [
            {
                "id": device.id,
                "name": device.name,
                "method": device.method,
                "signed_in_at": format_instant(device.signed_in_at),
                "current": device.id == current,
            }
            for device in signed_in.devices
        ],
        "recovery_code_made_at": None if made_at is None else format_instant(made_at),
    }


class Block(Answer):
    player = always(fields.String, "The blocked player's id.", EXAMPLE_ID)
    name = always(fields.String, "Null once the player is erased.", "Anna", null=True)
    at = time("When you blocked them.")


class BlockList(Answer):
    blocks = list_of(Block, "All of them, the latest first.")


def present_blocks(env: BlocksEnv, player: PlayerId) -> Json:
    blocks = env.blocks.of(player)
    count_work(len(blocks))
    names = env.players.names(other for _, other in blocks)
    listed = [{"player": id, "name": names[id], "at": format_instant(at)} for at, id in blocks]
    return {"blocks": listed}


PLAYER_ID = PathParameter("player_id", "A player's `id`.")
DEVICE_ID = PathParameter("device_id", "The `id` of one of your devices.")
