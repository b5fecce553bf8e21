"""An operator's act: the one kind of event in the operator log."""

from typing import NamedTuple

from zole.codec import EncodedEvent, Json
from zole.terms import Actor
from zole_service.eventstore.envelope import EventFormat

LOG_ID = "01" * 10  # There is one log.
ACTED = "operator_acted"
ACTION_PATTERN = "[a-z_]{1,50}"
_VERSION = 1


class Act(NamedTuple):
    """What an operator asked for. It is both the command and the event."""

    by: Actor
    action: str
    details: Json


def _encode(act: Act) -> EncodedEvent:
    return EncodedEvent(ACTED, _VERSION, act._asdict() | {"by": act.by._asdict()}, None)


def _decode(event: EncodedEvent) -> Act:
    name, version, data, _ = event
    if (name, version) != (ACTED, _VERSION):
        raise ValueError(f"unknown event {name}, version {version}")
    return Act(Actor(**data["by"]), data["action"], data["details"])


def _as_entry(envelope: Json) -> Json:
    """An entry of the log is `{v, seq, at, by, action, details, prev}`."""
    own: Json = envelope["data"]
    return {name: envelope[name] for name in ("v", "seq", "at")} | own | {"prev": envelope["prev"]}


ACTS = EventFormat("operator_log", _encode, _decode, reshape=_as_entry)
