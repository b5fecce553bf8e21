"""Operators' corrections of a player's balance. They are read from the operator log itself."""

from typing import NamedTuple

from zole.instants import Instant
from zole.terms import Reason
from zole_service.features.operators.log import CORRECTION, OperatorLog, topic
from zole_service.http.callers import PlayerId


class Correction(NamedTuple):
    """What a player may be told of it: the operator's own words stay in the log."""

    seq: int  # Of its entry in the operator log.
    at: Instant
    chips: int
    reason: Reason
    table: str | None


class Corrections:
    def __init__(self, log: OperatorLog) -> None:
        self._log = log

    def of(self, player: PlayerId) -> list[Correction]:
        """Oldest first."""
        return [
            Correction(seq, at, details["chips"], details["reason"], details.get("table"))
            for seq, at, _, _, details, *_ in self._log.about(topic(CORRECTION, player))
        ]

    def total(self, player: PlayerId) -> int:
        """In chips."""
        return sum(correction.chips for correction in self.of(player))
