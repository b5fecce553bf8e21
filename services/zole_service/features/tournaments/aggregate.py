"""The tournament as an aggregate of the event store: its rules, its due time and its lists."""

from collections.abc import Sequence

from zole.instants import Instant
from zole.tournaments import Command, Tournament, decide, evolve
from zole.tournaments.commands import Enter, UpgradeRules
from zole.tournaments.events import Event
from zole.tournaments.timing import next_due, upgrade_due
from zole_service.eventstore.aggregate import Aggregate
from zole_service.eventstore.schedule import Due
from zole_service.features.tournaments.event_format import TOURNAMENT_EVENTS
from zole_service.features.tournaments.listings import lists_of


class TournamentAggregate(Aggregate[Tournament, Command]):
    events = TOURNAMENT_EVENTS
    state_type = Tournament
    tasks = ("advance_tournament",)

    def decide(self, state: Tournament | None, command: Command, now: Instant) -> Sequence[Event]:
        """One that began under earlier rules takes up the latest with its next change."""
        command = command._replace(at=now)
        upgrade = decide(state, command._replace(action=UpgradeRules())) if state else []
        for event in upgrade:
            state = evolve(state, event, now)
        events = decide(state, command)
        return [*upgrade, *events] if events or command.action == UpgradeRules() else []

    def evolve(self, state: Tournament | None, event: Event, at: Instant) -> Tournament:
        return evolve(state, event, at)

    def has_secrets(self, state: Tournament) -> bool:
        return state.status == "open"  # The seed of its lot.

    def permit_of(self, command: Command) -> str | None:
        """An entry's payment is named after the permit under which its fee was reserved."""
        return command.action.payment if isinstance(command.action, Enter) else None

    def due_times(self, state: Tournament) -> dict[str, Due]:
        times = [at for at in (next_due(state), upgrade_due(state)) if at is not None]
        return {"advance_tournament": Due(min(times), len(state.rounds))} if times else {}

    def lists(self, state: Tournament) -> dict[str, Instant]:
        return lists_of(state)

    def may_change_lists(self, before: Tournament, after: Tournament) -> bool:
        return (
            before.status != after.status
            or len(before.entrants) != len(after.entrants)
            or before.assistants != after.assistants
        )

    def wants_snapshot(self, before: Tournament | None, after: Tournament) -> bool:
        return after.ended_at is not None


TOURNAMENTS = TournamentAggregate()
