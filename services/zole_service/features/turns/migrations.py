"""What the turn clock needs of an earlier release's store."""

from contextlib import suppress

from zole_service.eventstore.derived import rederive
from zole_service.eventstore.errors import UNREADABLE
from zole_service.eventstore.schedule import Schedule
from zole_service.features.tables.listings import every
from zole_service.features.tables.repository import Tables
from zole_service.store_format import MIGRATION


@MIGRATION
def schedule_unattended_bots(tables: Tables) -> None:
    """Format 1 has the `search` task also at tables where no person is waiting."""
    for table_id in set(Schedule(tables.client).ids_with("search")):
        with suppress(*UNREADABLE):
            rederive(tables, table_id, ())


@MIGRATION
def schedule_short_clocks(tables: Tables) -> None:
    """Earlier formats set no time for a staked table that is paused, or that someone has left."""
    ids = [id for name in (every("playing"), every("paused")) for _, id in tables.index.walk(name)]
    for loaded in tables.load_readable(ids):
        if loaded.table.is_for_chips:
            rederive(tables, loaded.id, ())
