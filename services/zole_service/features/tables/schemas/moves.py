"""The moves that a player posts, and the record of those that were refused."""

from typing import Any, get_args

from marshmallow import Schema, ValidationError, fields, validate

from zole.terms import BidName
from zole_service.features.tables.schemas.legal_actions import LEGAL_ACTION
from zole_service.features.tables.schemas.views import Turn
from zole_service.http.fields import (
    EXAMPLE_ID,
    Answer,
    TypedCard,
    about,
    always,
    entropy,
    entropy_chain,
    list_of,
    one_of,
    time,
    whole,
)
from zole_service.http.normalising import normalised_body


def _type(name: str, description: str) -> Any:
    return one_of([name], description, required=True)


class _Move(Schema):
    turn = whole(0, None, "A guard: refused with `stale_turn` unless this is `turn.number`.", 8)
    deal = whole(0, None, "A guard: refused with `stale_turn` unless this is `deal.number`.", 1)
    entropy = entropy()
    entropy_chain = entropy_chain()


class BidAction(_Move):
    type = _type("bid", "Bid, or pass.")
    contract = one_of(get_args(BidName), "The bid.", required=True)


class BuryAction(_Move):
    type = _type("bury", "Put two cards away after taking the talon.")
    cards = fields.List(
        TypedCard(),
        required=True,
        validate=validate.Length(equal=2, error="Bury exactly two cards."),
        metadata=about("Two of your ten cards.", ["TS", "TH"]),
    )


class PlayAction(_Move):
    type = _type("play", "Play a card.")
    card = TypedCard(required=True, metadata=about("`qc`, `10d` and `Q♣` are read too.", "QC"))


class CutAction(_Move):
    type = _type("cut", "Cut the pack, where `rules.cut` is `manual`.")
    position = whole(1, 25, "How many cards go from the top to the bottom.", 12, required=True)


class LookAction(_Move):
    type = _type("look", "Pick up a face-down hand, in turn or not. It gives up melnais.")


class ConcedeAction(_Move):
    type = _type("concede", "As the declarer, give up the remaining tricks, in turn or not.")


class ResumeAction(_Move):
    type = _type("resume", "Take an away seat back from the service.")


_BY_TYPE: dict[str, Schema] = {
    "bid": BidAction(),
    "bury": BuryAction(),
    "play": PlayAction(),
    "cut": CutAction(),
    "look": LookAction(),
    "concede": ConcedeAction(),
    "resume": ResumeAction(),
}


class AnyAction(Schema):
    """Reads an action with the schema of its `type`."""

    component = "Action"
    type = fields.String(required=True)

    def load(self, data: Any, **options: Any) -> Any:
        name = data.get("type")
        if not isinstance(name, str) or name not in _BY_TYPE:
            raise ValidationError({"type": [f"Must be one of: {', '.join(_BY_TYPE)}."]})
        # A client with one record for every kind of move sends the other kinds' fields as null.
        schema, given = _BY_TYPE[name], {k: v for k, v in data.items() if v is not None}
        return schema.load(normalised_body(schema, given), **options)


def register_actions(spec: Any) -> None:
    references = {}
    for name, schema in _BY_TYPE.items():
        spec.components.schema(type(schema).__name__, schema=type(schema))
        references[name] = f"#/components/schemas/{type(schema).__name__}"
    action = {
        "oneOf": [{"$ref": reference} for reference in references.values()],
        "discriminator": {"propertyName": "type", "mapping": references},
        "examples": [{"type": "play", "card": "QC", "turn": 8}],
    }
    spec.components.schema(AnyAction.component, action)


class RefusedMove(Answer):
    arrived_at = time("By the clock that deadlines are judged by.")
    player = always(fields.String, "Who sent it.", EXAMPLE_ID)
    seat = always(fields.Integer, "Their seat.", 0)
    action = fields.Raw(
        required=True, metadata=about("What they sent.") | {"allOf": [LEGAL_ACTION]}
    )
    code = always(fields.String, "The code that it was refused with.", "stale_turn")
    version = always(fields.Integer, "The table's last event at that moment.", 14)
    deal = always(fields.Integer, "The deal that was in hand.", 1, null=True)
    turn = always(
        Turn,
        "The turn that the move was meant for: the one in its guard, or else its seat's latest if "
        "that timed out, or else the running one. Null if it is more than about two deals back.",
        null=True,
    )
    running_turn = always(Turn, "The turn that was running when it arrived.", null=True)


class RefusedMoves(Answer):
    refusals = list_of(RefusedMove, "Oldest first: each player's last 100, for a week.")
