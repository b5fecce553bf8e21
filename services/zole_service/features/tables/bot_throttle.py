"""Sharing a worker's time fairly among the people whose tables it moves bots at.

While the worker keeps up, every move is made at once. When it falls behind, each person's tables
take turns for at most a third of its time. The tables where nobody is waiting share one such turn.
"""

from zole.instants import Instant
from zole_service.features.tables.repository import Loaded

LATE_MS = 150
_TURN_FACTOR = 3
_REMEMBERED = 100_000


class BotThrottle:
    """One worker's bookings. Nothing is lost with them: a move then only comes sooner."""

    def __init__(self) -> None:
        self._move_ms = 10.0  # A running mean.
        self._booked_until: dict[str, Instant] = {}  # By person.
        self._resting_until: dict[str, Instant] = {}
        self._booked: dict[str, int] = {}  # The turn of each table that has been postponed.

    def postpone(self, loaded: Loaded, due: Instant) -> Instant | None:
        """When to make this table's move, or None to make it now."""
        people, now = _waiting(loaded), loaded.now
        if self._booked.get(loaded.id) == loaded.table.turns_started:
            # Bookings go by the mean, and the last move may have taken longer.
            if min(self._resting_until.get(each, now) for each in people) <= now:
                return None
        elif now - due < LATE_MS:
            return None
        if len(self._booked_until) + len(self._booked) > _REMEMBERED:
            self._booked_until, self._resting_until, self._booked = {}, {}, {}
        # One person's many tables must not slow down those who sit with them.
        start = max(now, min(self._booked_until.get(each, now) for each in people))
        for each in people:
            earlier = max(start, self._booked_until.get(each, now))
            self._booked_until[each] = earlier + round(_TURN_FACTOR * self._move_ms)
        if start == now:
            return None
        self._booked[loaded.id] = loaded.table.turns_started
        return start

    def note_move(self, loaded: Loaded, milliseconds: float) -> None:
        self._move_ms += (milliseconds - self._move_ms) / 8
        if self._booked.pop(loaded.id, None) is not None:
            until = loaded.now + round(_TURN_FACTOR * milliseconds)
            self._resting_until.update(dict.fromkeys(_waiting(loaded), until))


def _waiting(loaded: Loaded) -> list[str]:
    seats = loaded.table.seats
    return [seat.player for seat in seats if seat.player and not seat.is_automatic] or ["nobody"]
