"""Correcting a balance, and suspending and reinstating a player. The log is the truth of both."""

from collections.abc import Iterator

from zole.codec import Json
from zole.terms import Actor
from zole_service.app import Service
from zole_service.eventstore.idempotency import Request
from zole_service.features.interventions.intents import first_try, record_outcome, request_mark
from zole_service.features.interventions.log_check import SUSPENDS
from zole_service.features.interventions.reasons import Grounds, require_words
from zole_service.features.operators.log import CORRECTION, LogEntry, topic
from zole_service.features.operators.recording import entries, log_of, record_once
from zole_service.features.results.ledger import is_on_the_books
from zole_service.features.tables.listings import open_tables_of
from zole_service.problems import ProblemError, no_such_player

MOST_CHIPS = 10**12
LONGEST_REFERENCE = 100


def correct_balance(
    service: Service,
    actor: Actor,
    player: str,
    chips: int,
    reference: str,
    grounds: Grounds,
    *,
    table: str | None = None,
    request: Request | None = None,
) -> LogEntry:
    """The entry is the correction. A player's `reference` is used once, so a retry adds nothing."""
    require_words("reference", reference, LONGEST_REFERENCE)
    if not 0 < abs(chips) <= MOST_CHIPS:
        detail = f"chips: Must be from -{MOST_CHIPS} to {MOST_CHIPS}, and not 0."
        raise ProblemError(422, "invalid_request", detail)
    require_player(service, player)
    details: Json = {"player": player, "chips": chips, "reference": reference.strip()}
    if table is not None:
        details["table"] = service.tables.load(table).id
    details |= grounds.details() | request_mark(service, player, request)

    def earlier() -> LogEntry | None:
        return first_try(service, CORRECTION, details) or _same_reference(service, details)

    return record_once(service, actor, CORRECTION, details, earlier)


def set_suspension(
    service: Service,
    actor: Actor,
    player: str,
    suspended: bool,
    grounds: Grounds,
    request: Request | None = None,
) -> Json:
    """Returns the player's standing, with the tables that they still sit at."""
    if service.players.get(player) is None:
        raise no_such_player()
    action = "suspend_player" if suspended else "reinstate_player"
    details = {"player": player, **grounds.details(), **request_mark(service, player, request)}
    intent = record_once(
        service, actor, action, details, lambda: first_try(service, action, details)
    )
    # The latest entry decides, so neither a late retry nor a race can undo a later decision.
    applied = None
    while (latest := _suspended_in_log(service, player)) != applied:
        service.players.set_suspended(player, latest)
        applied = latest
    record_outcome(service, actor, intent, "done")
    return {"player": player, "suspended": applied, "open_tables": [*_open_tables(service, player)]}


def _same_reference(service: Service, details: Json) -> LogEntry | None:
    for entry in log_of(service).about(topic(CORRECTION, details["player"])):
        if entry.details["reference"] == details["reference"]:
            if any(entry.details.get(name) != details.get(name) for name in ("chips", "table")):
                raise ProblemError(
                    409,
                    "reference_used",
                    f"That reference belongs to another correction, of {entry.details['chips']} "
                    f"chips, in entry {entry.seq} of the operator log. Use a new one.",
                )
            return entry
    return None


def _suspended_in_log(service: Service, player: str) -> bool:
    actions = [e.action for e in entries(service, player=player) if e.action in SUSPENDS]
    return bool(actions) and SUSPENDS[actions[-1]]


def _open_tables(service: Service, player: str) -> Iterator[str]:
    cursor = None
    while page := service.index.page(open_tables_of(player), 100, cursor):
        yield from (listing.table for listing in page)
        cursor = page[-1]


def require_player(service: Service, player: str) -> None:
    """Erased and imported players count."""
    if not is_on_the_books(service, player):
        raise no_such_player()
