"""The schema of a view's `legal_actions`, each of which generated clients can post as it is."""

from typing import Any, get_args

from zole.actions import MOVE_TYPES
from zole.codec import Json
from zole.terms import BidName
from zole_service.http.openapi.typed_schemas import record, reference, register_tag

LEGAL_ACTION = reference("LegalAction")

_FIELDS: Json = {
    "contract": {"type": "string"},
    "cards": {"type": "array", "items": {"type": "string"}},
    "card": {"type": "string", "examples": ["AC"]},
    "position": {"type": "integer"},
}
_GUARDS = {
    "turn": {"type": "integer", "description": "The guard of a move that needs the turn."},
    "deal": {"type": "integer", "description": "The guard of `look` and `concede`."},
}
_WITH_A_FIELD = {
    "play": {"card": _FIELDS["card"]},
    "bid": {"contract": {"anyOf": [{"const": bid} for bid in get_args(BidName)]}},
    "bury": {"cards": _FIELDS["cards"]},
    "cut": {"position": _FIELDS["position"]},
}


def register_legal_actions(spec: Any) -> None:
    members = {
        f"Legal{name.title()}": record({"type": {"type": "string", "const": name}} | own, _GUARDS)
        for name, own in _WITH_A_FIELD.items()
    }
    any_type = {"type": {"type": "string", "x-extensible-enum": list(MOVE_TYPES)}}
    members["OtherLegalAction"] = record(any_type, _FIELDS | _GUARDS) | {
        "description": "An action with no field of its own, or anything that a later release adds."
    }
    union = {
        "description": "Post the whole object as it is.",
        "anyOf": [reference(name) for name in members],
    }
    for name, schema in (members | {"LegalAction": union}).items():
        spec.components.schema(name, schema)
    register_tag(spec, "OtherLegalAction", [t for t in MOVE_TYPES if t not in _WITH_A_FIELD])
