"""Writing to the operator log, and reading it. An entry is written before what it tells of."""

import getpass
import os
import random
import time
from collections.abc import Callable, Iterator
from typing import Any

from zole.codec import Json
from zole.terms import Actor
from zole_service.app import Service
from zole_service.features.operators.log import LogEntry, OperatorLog, topic
from zole_service.problems import ProblemError

_ATTEMPTS = 50


def log_of(service: Service) -> OperatorLog:
    return OperatorLog(service.redis, service.keyring)


def record(service: Service, actor: Actor, action: str, **details: Any) -> LogEntry:
    """Log it durably, or raise. It can be found by the details `table` and `player`."""
    return record_once(service, actor, action, details, lambda: None)


def record_once(
    service: Service,
    actor: Actor,
    action: str,
    details: Json,
    earlier: Callable[[], LogEntry | None],
) -> LogEntry:
    """As `record`, unless `earlier` finds the entry. No other entry can come between the two."""
    log = log_of(service)
    given = {name: value for name, value in details.items() if value is not None}
    for attempt in range(_ATTEMPTS):
        last = log.last()
        if entry := earlier() or log.append(last, service.now(), actor, action, given):
            return entry
        time.sleep(random.uniform(0, 0.002 * attempt))
    detail = "The operator log is very busy. Try again."
    raise ProblemError(503, "operator_log_busy", detail, headers={"Retry-After": "1"})


def entries(
    service: Service, after: int = 0, table: str | None = None, player: str | None = None
) -> Iterator[LogEntry]:
    log = log_of(service)
    if table is not None:
        found = log.about(topic("table", table), after)
        return (entry for entry in found if player in (None, entry.details.get("player")))
    return log.entries(after) if player is None else log.about(topic("player", player), after)


def command_line_operator(service: Service) -> Actor:
    """Whoever runs a command holds the keys, and is told apart by their account on the machine."""
    try:
        account = getpass.getuser()
    except (KeyError, OSError):
        account = str(os.getuid())
    return Actor("operator", service.keyring.mac("command-line", os.fsencode(account)).hex()[:20])
