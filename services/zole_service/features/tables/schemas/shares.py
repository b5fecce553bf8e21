"""Share links."""

from marshmallow import Schema, fields

from zole_service.http.fields import EXAMPLE_HASH, Answer, about, always


class ShareQuery(Schema):
    share = fields.String(metadata=about("A private table's `share`, for those not at it."))


class ShareLink(Answer):
    share = always(
        fields.String,
        "Opens the table's score sheet, export, verification and reviews. Null if there is none.",
        EXAMPLE_HASH[:32],
        null=True,
    )
