"""The lists that a table is on. They follow from its seats and status alone."""

from zole.instants import Instant
from zole.rules import Rules
from zole.state import Table
from zole.terms import Status
from zole_service.eventstore.envelope import digest
from zole_service.http.callers import PlayerId


def every(status: Status) -> str:
    """All tables of a status, private ones too."""
    return f"all:{status}"


def lobby(status: Status) -> str:
    return f"lobby:{status}"


def open_tables_of(player: PlayerId) -> str:
    return f"open:{player}"


def closed_tables_of(player: PlayerId) -> str:
    return f"closed:{player}"


def public_history_of(player: PlayerId) -> str:
    """The closed tables of a player that anyone may know of."""
    return f"shown:{player}"


def quick_matches(rules: Rules, seats: int) -> str:
    """The waiting quick-match tables of one kind."""
    return f"match:{digest([seats, rules._asdict()])[:20]}"


def has_assigned_seats(table: Table) -> bool:
    """Whether the service chooses who sits here, so that nobody can join by themselves."""
    return table.created.origin in ("quick_match", "rematch")


def lists_of(table: Table) -> dict[str, Instant]:
    """Each list, with the time that orders it: of the close once closed, else of the creation."""
    closed, waiting = table.status == "closed", table.status == "waiting"
    players = [PlayerId(seat.player) for seat in table.seats if seat.player is not None]
    names = [every(table.status), *map(closed_tables_of if closed else open_tables_of, players)]
    if waiting and table.created.origin == "quick_match":
        names.append(quick_matches(table.rules, len(table.seats)))
    if not table.created.private:
        if closed and table.deals_started:
            names += [lobby("closed"), *map(public_history_of, players)]
        elif not closed and not (waiting and has_assigned_seats(table)):
            names.append(lobby(table.status))
    return dict.fromkeys(names, table.touched_at if closed else table.created_at)


def in_quarantine(name: str) -> str | None:
    """The list that a quarantined table is on in place of this one. Only operators see it."""
    kind, _, rest = name.partition(":")
    return {"all": name, "open": closed_tables_of(PlayerId(rest)), "closed": name}.get(kind)
