"""What an entry of the register is, and what can be read from any entry.

An entry is a JSON object with `index`, `booked_at`, `type` and `salt`. One that was made from an
event also has `source`, which is the kind of aggregate, the aggregate's id under that name, and the
event's `seq`, `head` and `at`. One from the operator log has no id, and `log_seq` and `log_head`.
"""

from collections.abc import Iterator
from hashlib import sha256
from typing import NamedTuple, TypeAlias

from zole.codec import Json
from zole.instants import Instant, parse_instant
from zole_service.eventstore.envelope import History, canonical
from zole_service.features.operators.acts import ACTS, LOG_ID
from zole_service.problems import ProblemError

Entry: TypeAlias = Json

BREAK = "break_declared"  # Entries were lost. It starts a new log too.
LOG_STARTED = "log_started"  # A new log starts, and nothing was lost.


OPERATOR_LOG = History(ACTS.kind, LOG_ID)


class Origin(NamedTuple):
    """The event that an entry was made from. `head` is the event's hash."""

    history: History
    seq: int
    head: str

    def as_fields(self) -> Json:
        """As an entry holds it. `origin_of` reads it back."""
        (kind, id), seq, head = self
        if self.history == OPERATOR_LOG:
            return {"source": kind, "log_seq": seq, "log_head": head}
        return {"source": kind, kind: id, "seq": seq, "head": head}


def leaf_of(entry: Entry) -> bytes:
    """The entry's public form. The salt keeps anyone from guessing the entry from it."""
    return sha256(canonical(entry)).digest()


def booked_at(entry: Entry) -> Instant:
    return parse_instant(entry["booked_at"])


def origin_of(entry: Entry) -> Origin | None:
    """None for what the register says of itself."""
    if (kind := entry.get("source")) is None:
        return None
    if kind == OPERATOR_LOG.kind:
        return Origin(OPERATOR_LOG, entry["log_seq"], entry["log_head"])
    return Origin(History(kind, entry[kind]), entry["seq"], entry["head"])


def chips_moved(entry: Entry) -> Iterator[tuple[str, int]]:
    """Each player whose chips the entry changes, and by how many.

    An entry says so with `player` and `chips`, or with a list of such objects in `players`.
    """
    for part in (entry, *entry.get("players", ())):
        if isinstance(part, dict) and part.get("player") and part.get("chips"):
            yield part["player"], part["chips"]


class DamagedRegisterError(ProblemError):
    def __init__(self, finding: str) -> None:
        detail = f"The register is damaged: {finding}. The operator must run `zole rebuild`."
        super().__init__(503, "register_damaged", detail)
        self.finding = finding
