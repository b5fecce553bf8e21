"""Support finds a player."""

from typing import Any

from marshmallow import Schema, ValidationError, fields, validate, validates_schema

from zole.codec import Json
from zole_service.features.players.name_index import NameEntry
from zole_service.features.players.schemas import OwnProfile
from zole_service.features.players.searching import PlayerSearch
from zole_service.http.callers import Access
from zole_service.http.fields import Answer, about, always, list_of, some_id
from zole_service.http.paging import page_of, page_size
from zole_service.http.routing import Call, Routes

routes = Routes(__name__, "Operator", PlayerSearch)


class PlayerQuery(Schema):
    name = fields.String(
        validate=validate.Length(max=200),
        metadata=about("Words of a present or former name, or their beginnings.", "janis"),
    )
    subject = fields.String(
        validate=validate.Length(1, 1000),
        metadata=about("In place of `name`: the whole `sub` of the player's login."),
    )
    id = some_id("In place of `name`: the player's id.")
    after = fields.String(
        validate=validate.Regexp(r"^([0-9a-f]{2})+$", error="Send the `next` of the page before."),
        metadata=about("The `next` of the page before."),
    )
    limit = page_size()

    @validates_schema
    def _has_not_both(self, query: Json, **_: Any) -> None:
        if "name" in query and "subject" in query:
            raise ValidationError("Give `name` or `subject`, not both.")
        if "id" in query and ("name" in query or "subject" in query):
            raise ValidationError("Give `id` without `name` or `subject`.")


class FoundPlayer(OwnProfile):
    former_names = list_of(fields.String, "Up to 50, the latest first.", ["Anniņa"])


class FoundPlayers(Answer):
    players = list_of(FoundPlayer, "In the order of the names that match.")
    next = always(fields.String, "The `after` of the next page. Null on the last.", null=True)


@routes.operation(
    "GET",
    "/v1/operator/players",
    Access.OPERATOR,
    scope=("read", "moderate"),
    query=PlayerQuery(),
    answer=FoundPlayers,
    errors={409: "no_login"},
)
def find_players(call: Call[PlayerSearch]) -> Json:
    """Find players by name, login or id

    Letter case, diacritics and punctuation make no difference. With none of the three, it lists
    everyone.
    """
    search, query, limit = call.env, call.query, call.query["limit"]
    if "id" in query:
        return {"players": search.describe([query["id"]]), "next": None}
    if "subject" in query:
        return {"players": search.describe(search.by_subject(query["subject"])), "next": None}
    after = NameEntry.from_member(bytes.fromhex(query["after"])) if "after" in query else None
    found = search.by_name(query.get("name", ""), after, limit + 1)
    page = page_of(found, limit, lambda entry: entry.member.hex())
    return {"players": search.describe([entry.player for entry in page.items]), "next": page.next}
