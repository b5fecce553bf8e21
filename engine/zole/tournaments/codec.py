"""A tournament's events as they are stored."""

from zole.codec import Codec, Json, Upcaster
from zole.tournaments import events

# The fields that version 2 of `table_finished` added, as every earlier result reads.
_UNRECORDED = {"deals": None, "took_part": None}


def _without_unrecorded(result: Json) -> Json:
    return {name: value for name, value in result.items() if name not in _UNRECORDED}


TOURNAMENT_CODEC: Codec[events.Event] = Codec(
    (
        kind
        for kind in vars(events).values()
        if isinstance(kind, type) and events.Event in kind.__bases__
    ),
    [Upcaster("table_finished", 1, lambda old: old | _UNRECORDED, _without_unrecorded)],
)
