"""Carrying a tournament's decisions to its tables, and their results back.

Every step is safe to repeat, in any number of processes, so a crash between two loses nothing.
"""

from collections.abc import Iterator
from functools import partial

import structlog

from zole.commands import CreateTable, EndRound
from zole.events import DealFinished, TableClosed
from zole.terms import SERVICE, Fixture
from zole.tournaments import commands as c
from zole.tournaments.tables import (
    creations,
    ending,
    intervention_in,
    result_of,
    scores_of,
    table_id,
    tables_with_chains,
    with_chains,
)
from zole_service.eventstore.envelope import Commit
from zole_service.eventstore.errors import UNREADABLE
from zole_service.features.tables.aggregate import CommandRequest
from zole_service.features.tables.repository import Loaded, Tables
from zole_service.features.tournaments.repository import LoadedTournament, Tournaments

REPORTED_EVENTS = frozenset(
    {"deal_finished", "deal_voided", "table_paused", "table_resumed", "table_closed"}
)

_log = structlog.get_logger()


class Director:
    """Runs the latest round of a tournament, as a tournament director does in a hall."""

    def __init__(self, tournaments: Tournaments, tables: Tables) -> None:
        self._tournaments, self._tables = tournaments, tables

    def direct(self, loaded: LoadedTournament, *, reread: bool = False) -> LoadedTournament:
        """Make the round's missing tables, end them if time is up, and collect any results.

        With `reread`, tables in play report their whole history again, as closed ones always do.
        """
        if loaded.state.is_hall or not loaded.state.rounds:
            return loaded
        round = loaded.state.rounds[-1]
        to_make, end = creations(loaded.id, loaded.state, round), ending(loaded.state, round)
        for number in round.unfinished:
            id = table_id(loaded.id, round.number, number)
            try:
                table = self._tables.load_if_any(id) or self._make(
                    id, loaded, number, to_make[number]
                )
                if end is not None:
                    table = self._tables.change(id, partial(_sent, end))
                # The follower reports these too, but it can miss some in a restore or a quarantine.
                if reread or table.table.status == "closed":
                    for commit in self._tables.streams.commits(id, table.head.seq):
                        if not REPORTED_EVENTS.isdisjoint(commit.types):
                            self.report(commit)
            except UNREADABLE as error:
                _log.error("history_skipped", table=id, finding=str(error))
                if round.phase == "stopped":
                    self._tournaments.tell(loaded.id, c.WriteOffTable(round.number, number))
        return self._tournaments.tell(loaded.id, c.StartRound(round.number))

    def report(self, commit: Commit) -> None:
        """Tell a table's tournament what this commit of the table means for it."""
        loaded = self._tables.load(commit.id)
        fixture = loaded.table.fixture
        # An imported table can claim any fixture, but only one table has the id that goes with it.
        if fixture and commit.id == table_id(fixture.tournament, fixture.round, fixture.table):
            for report in _reports(fixture, commit, loaded):
                self._tournaments.tell(fixture.tournament, report)

    def _make(
        self, id: str, loaded: LoadedTournament, number: int, creation: CreateTable
    ) -> Loaded:
        earlier = self._tables.load_readable(tables_with_chains(loaded.id, loaded.state, number))
        creation = with_chains(creation, loaded.state, (each.table for each in earlier))
        return self._tables.create(partial(_sent, creation), id=id)


def _sent(action: CreateTable | EndRound, _: object) -> CommandRequest:
    return CommandRequest(action, SERVICE)


def _reports(fixture: Fixture, commit: Commit, loaded: Loaded) -> Iterator[c.Report]:
    for seq, event in commit.events(REPORTED_EVENTS):
        if intervention := intervention_in(fixture, event, seq):
            yield intervention
        if isinstance(event, DealFinished) and loaded.table.status != "closed":
            yield scores_of(fixture, loaded.table)
        elif isinstance(event, TableClosed) and commit.head == loaded.head:
            yield result_of(fixture, loaded.table, loaded.head.hash)
