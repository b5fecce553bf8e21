"""A tournament's events as they are stored."""

from zole.codec import Codec, Json, Upcaster
from zole.tournaments import events
from zole.upcasters import with_fields

# The fields that version 2 of `table_finished` added, as every earlier result reads.
_UNRECORDED = {"deals": None, "took_part": None}
# The regulations that version 2 of `tournament_created` added, as every earlier one plays them.
_ADDED_REGULATIONS = {"venue": "online", "season": None, "match_points": None, "max_entrants": 1500}


def _with_added_regulations(created: Json) -> Json:
    return created | {"regulations": with_fields(created["regulations"], _ADDED_REGULATIONS)}


TOURNAMENT_CODEC: Codec[events.Event] = Codec(
    (
        kind
        for kind in vars(events).values()
        if isinstance(kind, type) and events.Event in kind.__bases__
    ),
    [
        Upcaster("table_finished", 1, lambda old: with_fields(old, _UNRECORDED)),
        Upcaster("tournament_created", 1, _with_added_regulations),
    ],
)
