"""Noticing that a file holds two signed histories of one table, however far apart they lie."""

from zole_service.eventstore.envelope import Head
from zole_service.features.audit.reports import UnsoundError

_KEPT_BYTES = 16


class ForkCheck:
    """Compares one history's signed events with those that its table has had in this file.

    `known` has a short hash of each, and grows. A copy, or an earlier export, is no fork.
    """

    def __init__(self, known: bytearray) -> None:
        self._known, self._read = known, 0

    def check(self, signed: Head) -> None:
        hash = bytes.fromhex(signed.hash)[:_KEPT_BYTES]
        if self._read == len(self._known):
            self._known += hash
        elif self._known[self._read : self._read + _KEPT_BYTES] != hash:
            reason = "it is a fork: another signed history of this table comes earlier in the file"
            raise UnsoundError(signed.seq, reason)
        self._read += _KEPT_BYTES
