"""The lists that a table is on. They follow from its seats and status alone."""

from zole.instants import Instant
from zole.state import Table
from zole.terms import Status


def every(status: Status) -> str:
    """All tables of a status, private ones too."""
    return f"all:{status}"


def lobby(status: Status) -> str:
    return f"lobby:{status}"


def open_tables_of(player: str) -> str:
    return f"open:{player}"


def closed_tables_of(player: str) -> str:
    return f"closed:{player}"


def lists_of(table: Table) -> dict[str, Instant]:
    """Each list, with the time that orders it: of the close once closed, else of the creation."""
    closed = table.status == "closed"
    names = [every(table.status)]
    if not table.created.private:
        names.append(lobby(table.status))
    of_player = closed_tables_of if closed else open_tables_of
    names += [of_player(seat.player) for seat in table.seats if seat.player is not None]
    return dict.fromkeys(names, table.touched_at if closed else table.created_at)
