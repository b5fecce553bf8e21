"""Asking for the part of a list that lies between two days or times."""

from typing import Any

from marshmallow import Schema, ValidationError, fields, post_load

from zole.codec import Json
from zole_service.http.fields import ParsedText, about
from zole_service.text.times import first_instant, last_instant, time_zone

_DAY_OR_TIME = "A day, in UTC unless `zone` is given, or a time."


class PeriodQuery(Schema):
    """Loads `since` and `until` as instants. The period includes both."""

    since = fields.String(metadata=about(f"Not before this. {_DAY_OR_TIME}", "2027-01-05"))
    until = fields.String(metadata=about(f"Not after this. {_DAY_OR_TIME}", "2027-01-05"))
    zone = ParsedText(
        time_zone, "The zone of those days, and of times with no offset.", "Europe/Riga"
    )

    @post_load
    def _read_times(self, query: Json, **_: Any) -> Json:
        for name, read in (("since", first_instant), ("until", last_instant)):
            if name in query:
                try:
                    query[name] = read(query[name], query.get("zone"))
                except ValueError as error:
                    raise ValidationError(str(error), name) from None
        return query
