"""QR codes for the pages' links."""

from dataclasses import dataclass

import segno
from marshmallow import Schema, fields, validate

from zole.codec import Json
from zole_service.http.callers import Access
from zole_service.http.fields import Answer, about, list_of
from zole_service.http.routing import Call, Routes

_LONGEST_LINK = 300


@dataclass(frozen=True)
class QrEnv:
    """Making a QR code needs nothing of the service."""


class NewQrCode(Schema):
    link = fields.String(
        required=True,
        validate=[
            validate.Length(1, _LONGEST_LINK),
            validate.Regexp(r"^[!-~]*$(?!\n)", error="Must be ASCII with no spaces, as a URL is."),
        ],
        metadata=about("What the code should hold.", "http://192.168.1.20:8000/#tournaments=all"),
    )


class QrCode(Answer):
    rows = list_of(
        fields.String, "From the top, with a margin. `1` is a dark square.", ["00000", "01110"]
    )


routes = Routes(__name__, "Service", QrEnv)


@routes.operation(
    "POST", "/v1/qr-codes", Access.VIEWER, body=NewQrCode(), answer=QrCode, costly=True
)
def make_qr_code(call: Call[QrEnv]) -> Json:
    """Make a QR code

    The link may hold a secret, so it is sent in the body, and is neither stored nor logged.
    """
    code = segno.make_qr(call.body["link"])
    return {"rows": ["".join("1" if dark else "0" for dark in row) for row in code.matrix_iter()]}
