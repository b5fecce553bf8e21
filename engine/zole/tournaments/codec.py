"""A tournament's events as they are stored."""

from zole.codec import Codec, Upcaster
from zole.tournaments import events
from zole.upcasters import with_fields

# The fields that version 2 of `table_finished` added, as every earlier result reads.
_UNRECORDED = {"deals": None, "took_part": None}

TOURNAMENT_CODEC: Codec[events.Event] = Codec(
    (
        kind
        for kind in vars(events).values()
        if isinstance(kind, type) and events.Event in kind.__bases__
    ),
    [Upcaster("table_finished", 1, lambda old: with_fields(old, _UNRECORDED))],
)
