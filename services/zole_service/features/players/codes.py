"""The text of a recovery code, and of a link's: a player's id and 120 random bits, in base 32."""

import base64
import re
import secrets
from typing import NamedTuple

from zole_service.http.callers import PlayerId

_ID_BYTES, _SECRET_BYTES = 10, 15


class Code(NamedTuple):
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
