"""The operator log as an aggregate of the event store."""

from zole.instants import Instant
from zole_service.eventstore.aggregate import Aggregate
from zole_service.eventstore.repository import Current, Repository
from zole_service.features.operators.acts import ACTS, Act

# The details by which entries can be found. `of` is the entry that an outcome belongs to.
_TAGGED = ("table", "player", "request", "of")


class LogAggregate(Aggregate[int, Act]):
    """It refuses nothing, so its whole state is the number of its entries."""

    events = ACTS
    state_type = int
    has_tags = True

    def decide(self, state: int | None, command: Act, now: Instant) -> list[Act]:
        return [command]

    def evolve(self, state: int | None, event: Act, at: Instant) -> int:
        return (state or 0) + 1

    def tags(self, event: Act, at: Instant) -> list[str]:
        about = {name: event.details.get(name) for name in _TAGGED} | {"action": event.action}
        return [tag(name, value) for name, value in about.items() if value]

    def wants_snapshot(self, before: int | None, after: int) -> bool:
        """Always, so that damage to an older entry does not stop operators from acting."""
        return True


LOG = LogAggregate()


class LogRepository(Repository[Act, Current[int]]):
    aggregate = LOG


def tag(name: str, value: object) -> str:
    return f"{name}:{value}"
