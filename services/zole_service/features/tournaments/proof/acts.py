"""The acts by which people interfered with a tournament, as its verdict lists them."""

from zole.tournaments import events as e
from zole_service.features.audit.chain import Link
from zole_service.features.audit.reports import Caveat


def interference_in(link: Link) -> Caveat | None:
    """For an event of a tournament that has started: what an organiser or an operator did."""
    if isinstance(event := link.event, e.OperatorIntervened):
        act = f"{event.act.replace('_', ' ')} ({event.reason})"
        told = f"an operator intervened at table {event.table} of round {event.round}: {act}"
    elif link.by.kind != "service" and (done := _describe(event)):
        who = "operator" if link.by.kind == "operator" else "organiser"
        told = f"{who} {link.by.id} {done}"
    elif isinstance(event, e.EntrantRemoved):
        told = f"the service removed {event.entrant}, whose fee was charged back"
    else:
        return None
    return Caveat("intervention", f"At seq {link.head.seq}, {told}.")


def _describe(event: e.Event) -> str | None:
    match event:
        case e.EntrantRemoved():
            return f"removed {event.entrant}"
        case e.BotEntered():
            return f"added {event.entrant} ({event.level})"
        case e.TournamentPaused():
            return "paused the tournament"
        case e.TournamentResumed():
            return "resumed the tournament"
        case e.TimeCalled():
            return f"called time in round {event.round}"
        case e.RoundStopped():
            return f"stopped round {event.round}"
        case e.TournamentCancelled():
            return "cancelled the tournament"
    return None
