"""The service with its usual parts as attributes. A feature is given its own: `get(ItsEnv)`."""

import sys
from contextlib import suppress

from zole_service import service as real
from zole_service.eventstore.errors import UNREADABLE
from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.outbox import Outbox
from zole_service.eventstore.schedule import Schedule, ScheduledTask
from zole_service.features.audit.imported_keys import ImportedKeys
from zole_service.features.ledger.bookkeeper import Bookkeeper
from zole_service.features.ledger.cashier import Cashier
from zole_service.features.ledger.repository import Accounts
from zole_service.features.operators.log import OperatorLog
from zole_service.features.players.lookup import PlayerLookup
from zole_service.features.players.records import Players
from zole_service.features.register.proofs import Proofs
from zole_service.features.register.register import Register
from zole_service.features.results import checking as results
from zole_service.features.results.env import ResultsEnv
from zole_service.features.results.ratings import checking as ratings
from zole_service.features.results.ratings.env import RatingsEnv
from zole_service.features.results.ratings.store import Ratings
from zole_service.features.tables.repository import Tables
from zole_service.features.tournaments.repository import Tournaments
from zole_service.hooks import Hooks
from zole_service.jobs.following import Dispatcher
from zole_service.jobs.tasks import Tasks
from zole_service.monitoring.heartbeats import Heartbeats
from zole_service.monitoring.totals import Totals
from zole_service.parts import Parts
from zole_service.problems import ProblemError
from zole_service.redis.now import Now
from zole_service.redis.protocol import Client, QueueClient
from zole_service.settings import StoreSettings

_PARTS = {
    "settings": StoreSettings,
    "redis": Client,
    "queue_redis": QueueClient,
    "keyring": Keyring,
    "now": Now,
    "hooks": Hooks,
    "parts": Parts,
    "schedule": Schedule,
    "outbox": Outbox,
    "heartbeats": Heartbeats,
    "totals": Totals,
    "log": OperatorLog,
    "players": Players,
    "lookup": PlayerLookup,
    "tables": Tables,
    "tournaments": Tournaments,
    "accounts": Accounts,
    "bookkeeper": Bookkeeper,
    "cashier": Cashier,
    "ratings": Ratings,
    "register": Register,
    "proofs": Proofs,
    "imported_keys": ImportedKeys,
}


class Service(real.Service):
    def __getattr__(self, name):
        if name in ("streams", "index"):
            return getattr(self.tables, name)
        if name not in _PARTS:
            raise AttributeError(name)
        return self.get(_PARTS[name])


def open_service(*arguments, **options):
    service = real.open_service(*arguments, **options)
    service.__class__ = Service
    return service


def run_task(service, task):
    service.get(Tasks).run(task)


class StrictDispatcher(Dispatcher):
    """Where a worker would log a follower's bug and set the history aside, a test fails."""

    def report_failure(self, follower, history, error):
        if not isinstance(error, (*UNREADABLE, ProblemError)):
            raise error
        super().report_failure(follower, history, error)


def catch_up(service):
    """Run the followers, and any backfill of the register, until none has anything to do now."""
    dispatcher, register = service.get(StrictDispatcher), service.get(Register)
    while dispatcher.dispatch() or dispatcher.retry():
        pass
    with suppress(ProblemError):  # As a job's would, a damaged register's error goes no further.
        while register.is_backfilling():
            run_task(service, ScheduledTask("0" * 20, "backfill_register", sys.maxsize))


def disagreements(service):
    yield from results.disagreements(service.get(ResultsEnv))
    yield from ratings.disagreements(service.get(RatingsEnv))
