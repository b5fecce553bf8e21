"""What a hall's secretary sends, and the answers about its people."""

from typing import Any

from marshmallow import Schema, ValidationError, fields, validate, validates_schema

from zole.codec import Json
from zole.tournaments.terms import MOST_POINTS, MOST_SHEET_VERSIONS, RANGES
from zole_service.features.tournaments.entrant_lists import ENCODINGS
from zole_service.features.tournaments.names import MAX_ENTRANT_NAME_LENGTH, MAX_NOTE_LENGTH
from zole_service.http.describing import Components, PathParameter
from zole_service.http.fields import (
    EXAMPLE_ID,
    Answer,
    Flag,
    VisibleText,
    about,
    always,
    list_of,
    one_of,
    some_id,
    whole,
)


class EntrantChanges(Schema):
    name = VisibleText(MAX_ENTRANT_NAME_LENGTH, about("As it is printed.", "Jānis Bērziņš"))
    club = VisibleText(
        MAX_ENTRANT_NAME_LENGTH,
        about("A club, a town, or whatever tells namesakes apart.", "Cēsis"),
        allow_none=True,
    )


class NewEntrant(EntrantChanges):
    namesake = Flag(
        load_default=False,
        metadata=about("They are not the person of that name from another stage.", False),
    )
    entrant = fields.String(
        validate=validate.Length(1, 64),
        metadata=about("Instead of a name: someone who withdrew, or was in another stage."),
    )

    @validates_schema
    def _names_one_person(self, body: Json, **_: Any) -> None:
        if ("name" in body) == ("entrant" in body) or ("entrant" in body and body.get("club")):
            raise ValidationError("Send a name, or an entrant alone, or a file as text/csv.")


class ListQuery(Schema):
    encoding = one_of(ENCODINGS, "The file's. The default is its `charset`, or else UTF-8.")


class NewResult(Schema):
    points = fields.List(
        whole(-MOST_POINTS, MOST_POINTS, "A seat's final score.", 4),
        required=True,
        validate=validate.Length(max=5),
        metadata=about("By seat. They sum to zero.", [4, -2, -2]),
    )
    note = VisibleText(MAX_NOTE_LENGTH, about("Why it is corrected.", "Two scores were swapped"))
    replaces = whole(
        0, MOST_SHEET_VERSIONS, "The `version` that you saw. If there is a later one, it is 409.", 0
    )


class Swap(Schema):
    entrants = fields.List(
        some_id("An entrant."),
        required=True,
        validate=validate.Length(equal=2),
        metadata=about("The two who change places.", [EXAMPLE_ID, EXAMPLE_ID[::-1]]),
    )


class Clock(Schema):
    minutes = whole(*RANGES["round_minutes"], "From now. The default is `round_minutes`.", 50)


class Reopening(Schema):
    note = VisibleText(MAX_NOTE_LENGTH, about("Why.", "A sheet was misread"), required=True)


class Entrant(Answer):
    id = always(fields.String, "The same in every stage of a season.", EXAMPLE_ID)
    name = always(fields.String, "Null once erased.", "Jānis Bērziņš", null=True)
    club = always(fields.String, "What tells them from a namesake.", "Cēsis", null=True)
    number = always(fields.Integer, "From 1, in order of entry. Null if they left.", 7, null=True)


class EnteredList(Answer):
    entrants = list_of(Entrant, "Those whom the file entered, in its order.")
    already_entered = list_of(Entrant, "Those of the file who were in the tournament before.")


_ANSWERS = [{"$ref": f"#/components/schemas/{name}"} for name in ("Entrant", "EnteredList")]
ENTRANTS_DOC = {
    "requestBody": {
        "required": True,
        "content": {
            # Generators of clients know no text/csv.
            "application/octet-stream": {
                "schema": {
                    "type": "string",
                    "format": "binary",
                    "description": "A CSV file, which may also be sent as `text/csv`.",
                },
                "example": "Vārds;Uzvārds;Klubs\nJānis;Bērziņš;Cēsis\n",
            }
        },
    },
    "responses": {"201": {"content": {"application/json": {"schema": {"anyOf": _ANSWERS}}}}},
}


def _register(spec: Any) -> None:
    spec.components.schema("EnteredList", schema=EnteredList)


COMPONENTS = Components(_register)
TABLE = PathParameter(
    "table", "A table's number in its round, counted from 1.", 1, {"type": "integer", "minimum": 1}
)
