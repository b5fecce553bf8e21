"""The shape of every error."""

from marshmallow import fields

from zole_service.http.fields import Answer, about, always


class FieldFault(Answer):
    field = always(fields.String, "The path of the field.", "rules.deals")
    detail = always(fields.String, "What is wrong with it.", "Not a valid integer.")
    least = fields.Integer(
        metadata=about("Its smallest value, where other fields decide that.", 160)
    )


class Problem(Answer):
    type = always(fields.String, "Always `about:blank`: go by `code`.", "about:blank")
    title = always(fields.String, "The name of the HTTP status.", "Conflict")
    status = always(fields.Integer, "The HTTP status.", 409)
    code = always(fields.String, "The cause. It never changes its meaning.", "not_your_turn")
    detail = always(fields.String, "What to do, in English.", "It is seat 1's turn, not yours.")
    errors = fields.List(
        fields.Nested(FieldFault), metadata=about("With a 422: each field that is at fault.")
    )
