"""Why an operator did something."""

import unicodedata
from dataclasses import dataclass

from zole.codec import Json
from zole.terms import Reason
from zole_service.problems import invalid_field

LONGEST_NOTE = 1_000


@dataclass(frozen=True)
class Justification:
    """A code, which players may see, and the operator's own words, which stay in the log."""

    reason: Reason
    note: str

    def __post_init__(self) -> None:
        require_words("note", self.note, LONGEST_NOTE)

    @classmethod
    def of(cls, body: Json) -> "Justification":
        """From a request's body."""
        return cls(body["reason"], body["note"])

    def details(self) -> Json:
        return {"reason": self.reason, "note": self.note}


def require_words(field: str, text: str, longest: int) -> None:
    if not text.strip() or len(text) > longest:
        fault = f"Must have 1 to {longest} characters, and not only spaces."
    elif any(unicodedata.category(character) == "Cs" for character in text):
        fault = "Must be valid UTF-8."
    else:
        return
    raise invalid_field(field, fault)
