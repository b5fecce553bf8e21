"""A tournament's events as they are stored."""

from zole.codec import Codec
from zole.tournaments import events

TOURNAMENT_CODEC: Codec[events.Event] = Codec(
    kind
    for kind in vars(events).values()
    if isinstance(kind, type) and events.Event in kind.__bases__
)
