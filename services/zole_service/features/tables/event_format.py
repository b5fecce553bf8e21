"""How the events of a table are written into its history."""

from zole import events
from zole.codec import decode_event, encode_event
from zole_service.eventstore.envelope import EventFormat

SIGNED_EVENTS = (events.DealFinished, events.DealVoided, events.TableClosed)
TABLE_EVENTS = EventFormat("table", encode_event, decode_event, SIGNED_EVENTS)
