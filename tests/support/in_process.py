"""The whole service in this process, with a clock that the test moves."""

import httpx
from werkzeug.routing import Rule

from tests.support.clients import OPERATOR_TOKEN, Caller
from tests.support.service import Service, catch_up, run_task
from zole_service.app import FEATURES, settings_of
from zole_service.http.app import create_app
from zole_service.store_format import claim_store

_compile_builder, _builders = Rule._compile_builder, {}


def _compile_builder_once(rule, append_unknown):
    """Werkzeug compiles each route's `url_for` for each app, which was a third of a usual test."""
    key = rule.rule, append_unknown
    if key not in _builders:
        _builders[key] = _compile_builder(rule, append_unknown)
    return _builders[key]


Rule._compile_builder = _compile_builder_once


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
                run_task(self.service, task)
            done += schedule
        return done
