"""A page of notices."""

from marshmallow import fields

from zole_service.http.fields import Answer, always

ANY_NOTICE = {"$ref": "#/components/schemas/AnyNotice"}


class NoticePage(Answer):
    notices = fields.List(fields.Raw(metadata={"allOf": [ANY_NOTICE]}), required=True)
    next = always(fields.Integer, "The `after` to send next.", 1799172002120)
