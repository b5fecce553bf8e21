"""What a store of format 1 lacks for audits."""

from contextlib import suppress

from zole_service.eventstore.key_history import KeyHistory
from zole_service.features.operators.log import DamagedLogError, OperatorLog
from zole_service.parts import Parts
from zole_service.store_format import MIGRATION


@MIGRATION
def remember_retired_keys(parts: Parts) -> None:
    """Format 1 told of a rotation only in the operator log, whose damage must not stop a start."""
    with suppress(DamagedLogError):
        for entry in parts.get(OperatorLog).entries(action="rotate_key"):
            parts.get(KeyHistory).record_retired(entry.details["retiring"])
