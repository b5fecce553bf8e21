"""The operator logs that formats 1 and 2 really stored, moved into the event store."""

import json
from contextlib import closing
from hashlib import sha256

import pytest
import redis

from tests.compatibility.release import FOLDER, Release
from tests.support import layout
from tests.support.service import Service, catch_up, open_service
from zole import Actor
from zole_service.app import FEATURES, Settings
from zole_service.cli.stores import store_alone
from zole_service.features.operations.env import OperationsEnv
from zole_service.features.operations.log_check import verify_log
from zole_service.features.operators import migrations
from zole_service.features.operators.log import DamagedLogError
from zole_service.features.register.checking import HistoryCheck
from zole_service.problems import StartupError
from zole_service.store_format import MIGRATION

pytestmark = pytest.mark.real_redis

EARLIER = "zole:{operators}:log"
OPERATOR = Actor("operator", "0" * 20)


@pytest.fixture(params=sorted(folder.name for folder in FOLDER.glob("[0-9a-f]*")))
def settings(request, tmp_path):
    Release(FOLDER / request.param).unpack_data(tmp_path / "data")
    settings = Settings(data_dir=tmp_path / "data")
    with store_alone(settings):
        yield settings


@pytest.fixture
def old(settings):
    """A service that has not migrated the store."""
    with closing(Service(settings)) as service:
        yield service


def stored_lines(service):
    stored = service.redis.xrange(EARLIER)
    return [json.loads(fields[b"e"]) | {"hash": fields[b"h"].decode()} for _, fields in stored]


def rewrite(service, seq, change):
    stored = service.redis.xrange(EARLIER)
    service.redis.delete(EARLIER)
    for number, (id, fields) in enumerate(stored, start=1):
        service.redis.xadd(EARLIER, change(fields, stored) if number == seq else fields, id)


def reworded(fields, _):
    text = fields[b"e"].replace(b'"action":"', b'"action":"un')
    return fields | {b"e": text, b"h": sha256(text).hexdigest()}


def move(service):
    migrations.move_operator_log.function(service)


def test_it_is_the_first_migration():
    assert MIGRATION.functions(FEATURES)[0] is migrations.move_operator_log.function


def test_entries_keep_their_hashes_and_are_in_the_register_once(old, settings):
    lines = stored_lines(old)
    with closing(open_service(settings)) as service:
        assert [entry.line() for entry in service.log.entries()][: len(lines)] == lines != []
        last = service.log.record(OPERATOR, "backup")
        assert verify_log(service.get(OperationsEnv), lines[-1]["hash"]).sound
        catch_up(service)
        entries, check = list(service.register.entries()), HistoryCheck(service)
        logged = [entry["log_seq"] for entry in entries if entry.get("source") == "operator_log"]
        assert logged == list(range(1, last.seq + 1))
        for entry in entries:
            check.note(entry)
        assert list(check.findings()) == []
        assert service.redis.keys("zole:{operators}:*") == []


def test_a_move_that_is_stopped_is_not_used_until_it_is_repeated(old, monkeypatch):
    def stop(*_):
        raise redis.ConnectionError

    lines = stored_lines(old)
    old.redis.hset(layout.STORE, "format", 3)
    for owner, step in ((migrations, "store_whole"), (old.redis, "delete")):
        with monkeypatch.context() as patch:
            patch.setattr(owner, step, stop)
            with pytest.raises(redis.ConnectionError):
                move(old)
        with pytest.raises(StartupError, match="zole rebuild"):
            old.log.record(OPERATOR, "backup")
    move(old)
    move(old)
    assert [entry.line() for entry in old.log.entries()] == lines
    assert old.log.index_differences() == (set(), set())


@pytest.mark.parametrize("change", [reworded, lambda _, stored: stored[0][1]])
def test_a_damaged_entry_stays_damaged_and_the_others_can_be_used(old, change):
    lines = stored_lines(old)
    rewrite(old, 2, change)
    old.redis.hset(layout.STORE, "format", 3)
    move(old)
    with pytest.raises(DamagedLogError, match=r"Entry 2 .* fails authentication"):
        list(old.log.entries())
    assert [entry.line() for entry in old.log.entries(2)] == lines[2:]
    assert next(old.log.entries(2, action=lines[2]["action"])).seq == 3
    assert old.log.record(OPERATOR, "backup").line()["prev"] == lines[-1]["hash"]


def test_nothing_is_added_to_a_last_entry_that_was_damaged(old):
    rewrite(old, old.redis.xlen(EARLIER), reworded)
    old.redis.hset(layout.STORE, "format", 3)
    move(old)
    with pytest.raises(DamagedLogError):
        old.log.record(OPERATOR, "backup")
