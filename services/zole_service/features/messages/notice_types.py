"""Every kind of notice. Its fields and docstring are also its OpenAPI schema.

A notice may be pushed through other people's servers, so none holds a card, a name or free text.
"""

from dataclasses import dataclass

from zole.instants import Instant
from zole.terms import ClosedReason


@dataclass(frozen=True)
class Notice:
    """News for one player. Its `type` in JSON is its class name in snake case."""

    table: str | None


@dataclass(frozen=True)
class YourTurn(Notice):
    """Your turn began, or play was resumed on it. `turn` is its number."""

    table: str
    seat: int
    turn: int
    deadline: Instant | None


@dataclass(frozen=True)
class TableStarted(Notice):
    """The last seat filled at a table of yours."""

    table: str
    seat: int


@dataclass(frozen=True)
class TableClosed(Notice):
    """A table of yours closed. `scores` are in points by seat."""

    table: str
    seat: int
    reason: ClosedReason
    scores: tuple[int, ...]


@dataclass(frozen=True)
class Invited(Notice):
    """The player `by` invited you. Preview or join with `invite`. `seat` is kept for you."""

    table: str
    by: str
    seat: int | None
    invite: str = ""  # Filled in when it is read, so that Redis never holds it.


@dataclass(frozen=True)
class InvitationDeclined(Notice):
    """The player `by` declined your invitation, or your offer of a rematch."""

    table: str
    by: str


@dataclass(frozen=True)
class Unseated(Notice):
    """The host removed you from a waiting table."""

    table: str


@dataclass(frozen=True)
class RematchOffered(Notice):
    """The player `by` wants a rematch of `table`. It will be played at the table `rematch`."""

    table: str
    rematch: str
    by: str


@dataclass(frozen=True)
class RoundStarted(Notice):
    """A tournament's round was seated. `table` is yours, or null if you sit the round out."""

    tournament: str
    round: int


@dataclass(frozen=True)
class TournamentCancelled(Notice):
    """A tournament that you had entered was called off. `table` is null."""

    tournament: str


@dataclass(frozen=True)
class RemovedFromTournament(Notice):
    """You were removed from a tournament. `table` is null."""

    tournament: str


@dataclass(frozen=True)
class RulingMade(Notice):
    """A referee ruled on you. The reason is in the tournament's `rulings`, and in your data."""

    tournament: str
    number: int
    kind: str


@dataclass(frozen=True)
class RulingRevoked(Notice):
    """The ruling on you with this `number` no longer counts. `table` is null."""

    tournament: str
    number: int


@dataclass(frozen=True)
class AssistantAdded(Notice):
    """The organiser `by` named you an assistant in a hall. You may step down. `table` is null."""

    tournament: str
    by: str


@dataclass(frozen=True)
class ChipsMoved(Notice):
    """Your balance changed by `chips`, for a reason of this `kind`."""

    chips: int
    kind: str


@dataclass(frozen=True)
class SanctionImposed(Notice):
    """A suspension, mute, freeze or exclusion began. With no `until`, it lasts until lifted."""

    kind: str
    reason: str | None
    until: str | None


@dataclass(frozen=True)
class SanctionLifted(Notice):
    """An operator lifted your suspension, mute or freeze."""

    kind: str


@dataclass(frozen=True)
class Missed(Notice):
    """Notices after your position may have been dropped. Fetch your tables again."""
