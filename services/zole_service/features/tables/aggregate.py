"""The table as an aggregate of the event store: the engine's rules, its due times and its lists."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from zole import evolve, timing
from zole.commands import SEEDS_PER_COMMAND, Action, Command
from zole.deciding import carry_out
from zole.events import Event
from zole.instants import Instant
from zole.shuffle import Seed, entropy_digest
from zole.state import Table
from zole.terms import Actor
from zole_service.eventstore.aggregate import Aggregate
from zole_service.eventstore.keys import AggregateKeys
from zole_service.eventstore.schedule import Due
from zole_service.features.tables.event_format import TABLE_EVENTS
from zole_service.features.tables.listings import lists_of
from zole_service.features.tables.rows import ROW_VERSION, row_values


class CommandRequest(NamedTuple):
    """A command before it is given a time and seeds. `entropy` is the sender's own text."""

    action: Action
    by: Actor
    entropy: str | None = None
    turn: int | None = None
    deal: int | None = None
    permit: str | None = None  # For one that brings chips: see `funding.py`.
    chain: str | None = None


class TableAggregate(Aggregate[Table, CommandRequest]):
    events = TABLE_EVENTS
    state_type = Table
    tasks = ("bot", "search", "unattended", "timeout", "wait")
    routine_types = frozenset({"turn_started"})
    row_version = ROW_VERSION
    keys = AggregateKeys("table", prefix="")

    def decide(self, state: Table | None, command: CommandRequest, now: Instant) -> Sequence[Event]:
        return self.carry_out(state, command, now)[0]

    def evolve(self, state: Table | None, event: Event, at: Instant) -> Table:
        return evolve(state, event, at)

    def carry_out(
        self, state: Table | None, command: CommandRequest, now: Instant
    ) -> tuple[Sequence[Event], Table]:
        action, by, text, turn, deal, _, chain = command
        seeds = tuple(Seed.of(os.urandom(32)) for _ in range(SEEDS_PER_COMMAND))
        entropy = None if text is None else entropy_digest(text)
        draft = carry_out(state, Command(action, by, now, seeds, entropy, turn, deal, chain))
        return draft.events, draft.table

    def has_secrets(self, state: Table) -> bool:
        return state.status != "closed"

    def permit_of(self, command: CommandRequest) -> str | None:
        return command.permit

    def awaited_player(self, state: Table) -> str | None:
        if state.status != "playing" or state.turn is None:
            return None
        seat = state.seats[state.turn.seat]
        return None if seat.is_automatic or seat.left else seat.player

    def due_times(self, state: Table) -> dict[str, Due]:
        due, turn = {}, state.turns_started
        if (at := timing.automatic_move_due(state)) is not None:
            # Quick moves must not queue behind a bot that thinks.
            quick = state.seats[state.current_turn.seat].bot in (None, "easy")
            is_awaited = not all(seat.is_automatic for seat in state.seats)
            due["bot" if quick else "search" if is_awaited else "unattended"] = Due(at, turn)
        if (at := timing.timeout_due(state)) is not None:
            due["timeout"] = Due(at, turn)
        if (at := timing.wait_ends(state)) is not None:
            due["wait"] = Due(at, turn)
        return due

    def lists(self, state: Table) -> dict[str, Instant]:
        return lists_of(state)

    def row(self, state: Table, seq: int) -> object:
        return row_values(state, seq)

    def may_change_lists(self, before: Table, after: Table) -> bool:
        return before.status != after.status or after.status == "waiting"

    def wants_snapshot(self, before: Table | None, after: Table) -> bool:
        return (
            before.deals_started if before else 0
        ) != after.deals_started or after.status == "closed"


TABLES = TableAggregate()
