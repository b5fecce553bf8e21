"""The whole service in this process, with a clock that the test moves."""

import httpx
from werkzeug.routing import Rule

from tests.support.clients import OPERATOR_TOKEN, Caller
from tests.support.service import Service, catch_up, run_task
from zole_service.app import FEATURES, settings_of
from zole_service.http.app import create_app
from zole_service.redis import layout
from zole_service.store_format import MIGRATION, claim_store

# The only migrations that write to a new store. test_store_format.py holds this list to that.
_NEEDED_BY_A_NEW_STORE = {"add_leaderboards", "stop_rating_regulars"}
_COMPILED = ("_parts", "_trace", "_converters", "_build", "_build_unknown")
_compile, _compiled_rules = Rule.compile, {}


def _compile_once(rule):
    """Werkzeug compiles each route again for each app, which would be much of a usual test."""
    key = rule.rule, rule.merge_slashes
    if key not in _compiled_rules:
        _compile(rule)
        _compiled_rules[key] = {name: getattr(rule, name) for name in _COMPILED}
    vars(rule).update(_compiled_rules[key])


Rule.compile = _compile_once


def _skip_idle_migrations(client, features):
    """Record as done those that would search a new store and find nothing, which takes long."""
    if features == FEATURES and not client.exists(layout.STORE):
        idle = {step.__name__ for step in MIGRATION.functions(features)} - _NEEDED_BY_A_NEW_STORE
        client.hset(layout.STORE, mapping={f"migrated:{name}": 1 for name in idle})


class MovableTime:
    """Stands still at the first time it is asked for, until it is moved."""

    def __init__(self):
        self.now = None

    def __call__(self, redis_time):
        self.now = self.now or redis_time
        return self.now


class InProcess:
    def __init__(self, redis_url, data_dir, time=None, features=FEATURES, **settings):
        defaults = {"operator_token": OPERATOR_TOKEN, "rate_limits": False}
        self.settings = settings_of(features)(
            redis_url=redis_url, data_dir=data_dir, **defaults | settings
        )
        self.time = time or MovableTime()
        self.service = Service(self.settings, self.time, features=features)
        _skip_idle_migrations(self.service.redis, features)
        claim_store(self.service)
        self.service.now()
        self.app = create_app(self.service)
        self.http = httpx.Client(transport=httpx.WSGITransport(self.app), base_url="http://zole")
        self.nobody = Caller(self.http)
        self.operator = Caller(self.http, OPERATOR_TOKEN)

    def player(self, name="Anna"):
        return Caller.guest(self.http, name)

    def players(self, count=3):
        return [self.player(name) for name in ("Anna", "Jānis", "Женя", "Dace", "Edgars")[:count]]

    def advance(self, seconds):
        self.time.now += round(seconds * 1000)

    def lease_due(self):
        catch_up(self.service)
        schedule, now = self.service.schedule, self.service.now()
        due = [shard for shard, at in schedule.earliest().items() if at <= now]
        return [task for shard in due for task in schedule.lease(shard, now)[0]]

    def run_due(self):
        """Do the clock's and the workers' work until nothing is due. Returns the duties run."""
        done = []
        while schedule := self.lease_due():
            for task in schedule:
                self.run(task)
            done += schedule
        return done

    def run(self, task):
        run_task(self.service, task)
