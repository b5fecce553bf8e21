"""A backup holds every history as it stood at one moment, whatever is written meanwhile."""

import io
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import pytest

from tests.support.in_process import InProcess
from tests.support.jars import WITH_JARS
from tests.support.jars.repository import JARS, Add, Jars
from tests.support.redis_groups import Cluster
from tests.zole_service.features.operations.commands import run
from tests.zole_service.features.results.club import play, quick_matched
from zole.terms import Actor
from zole_service import retries
from zole_service.eventstore import cuts
from zole_service.features.audit.archiving import archive_tables
from zole_service.features.audit.env import AuditEnv
from zole_service.features.backup import saving
from zole_service.features.backup.env import BackupEnv
from zole_service.features.backup.file import BackupReader
from zole_service.problems import ProblemError, StartupError
from zole_service.redis import layout

JAR_IDS = [layout.new_id_in(shard) for shard in range(layout.SHARDS)]


@pytest.fixture
def jar_site(start_site):
    return start_site(features=WITH_JARS)


def add(site, jar):
    one = Add(Actor("service"), 1)
    site.service.get(Jars).change(jar, lambda _: one, may_be_new=True)


def backed_up(site):
    """The number of entries of each stream in a new backup."""
    env, file, lengths = site.service.get(BackupEnv), io.BytesIO(), {}
    saving.back_up(env, env.log.command_line_operator(), file)
    for piece in BackupReader(file).pieces():
        lengths[piece.key.decode()] = len(piece.rows) + (
            0 if piece.first else lengths[piece.key.decode()]
        )
    return lengths


def jars_in(lengths):
    return [lengths.get(JARS.keys.stream(jar), 0) for jar in JAR_IDS]


def after_step(monkeypatch, step, action):
    """Do this once, when that step of a cut has been taken on every shard."""
    take, waiting = cuts._on_every_shard, [action]

    def take_and_act(client, taken, *more):
        replies = take(client, taken, *more)
        if taken == step and waiting:
            waiting.pop()()
        return replies

    monkeypatch.setattr(cuts, "_on_every_shard", take_and_act)


@pytest.mark.parametrize("kind", ["server", "cluster"])
def test_no_backup_has_a_later_write_without_an_earlier_one(kind, redis_url, tmp_path):
    with Cluster(tmp_path / "cluster") if kind == "cluster" else nullcontext() as cluster:
        site = InProcess(
            cluster.url if cluster else redis_url, tmp_path / "own", features=WITH_JARS
        )
        begun, done = threading.Event(), threading.Event()

        def go_round():
            while not done.is_set():
                for jar in JAR_IDS:
                    add(site, jar)
                begun.set()

        with ThreadPoolExecutor() as pool:
            writer = pool.submit(go_round)
            try:
                assert begun.wait(60)
                backups = list(pool.map(lambda _: jars_in(backed_up(site)), range(2)))
            finally:
                done.set()
            writer.result()
        site.service.close()
    for jars in backups:
        assert jars == sorted(jars, reverse=True)
        assert jars[0] - 1 <= jars[-1] > 0


@pytest.mark.parametrize("step", ["recording", "read"])
def test_what_is_written_after_the_cut_is_left_out_but_a_second_backup_has_it(
    jar_site, monkeypatch, step
):
    add(jar_site, JAR_IDS[0])
    second = []

    def write_and_back_up():
        add(jar_site, JAR_IDS[0]), add(jar_site, JAR_IDS[1])
        second.append(backed_up(jar_site))
        add(jar_site, JAR_IDS[0])

    after_step(monkeypatch, step, write_and_back_up)
    assert jars_in(backed_up(jar_site))[:2] == [1, 0]
    assert jars_in(second[0])[:2] == [2, 1]
    assert not any(":cuts" in key for key in second[0])
    assert not list(jar_site.service.redis.scan_iter("zole:*:cuts*", 1000))


def test_a_history_that_is_imported_after_the_cut_is_left_out(site, tmp_path, monkeypatch):
    play(site, table := quick_matched(site.players(), deals=1))
    export = site.operator.get(f"/v1/tables/{table}/export").text
    site.service.redis.delete(stream := site.service.tables.streams.keys.stream(table))
    after_step(
        monkeypatch, "recording", lambda: run(site.settings, "audit", "import", "-", input=export)
    )
    assert stream not in backed_up(site)
    assert stream in backed_up(site)


def test_a_frozen_shard_takes_no_write(jar_site, monkeypatch):
    def try_to_write():
        with pytest.raises(ProblemError, match="busy"):
            add(jar_site, JAR_IDS[0])

    monkeypatch.setattr(retries, "_ATTEMPTS", 2)
    monkeypatch.setattr(cuts, "_FREEZE_MS", [600_000])
    after_step(monkeypatch, "frozen", try_to_write)
    assert not any(jars_in(backed_up(jar_site)))


@pytest.mark.parametrize(
    ("step", "life", "lapsed"), [("frozen", "_FREEZE_MS", [0]), ("recording", "_RECORD_MS", 0)]
)
def test_a_mark_that_has_lapsed_stops_no_write_and_fails_its_backup(
    jar_site, monkeypatch, step, life, lapsed
):
    monkeypatch.setattr(cuts, life, lapsed)
    after_step(monkeypatch, step, lambda: add(jar_site, JAR_IDS[0]))
    with pytest.raises(cuts.CutLapsedError):
        backed_up(jar_site)


def test_a_table_that_ends_and_is_archived_after_the_cut_fails_the_backup(site, monkeypatch):
    table = quick_matched(site.players(), deals=1)

    def finish_and_archive():
        play(site, table)
        site.run_due()
        list(archive_tables(site.service.get(AuditEnv), site.service.now()))

    after_step(monkeypatch, "recording", finish_and_archive)
    with pytest.raises(StartupError, match="archived during the backup"):
        backed_up(site)


def test_a_store_of_an_earlier_release_is_cut_only_if_it_stands_still(site, monkeypatch):
    site.service.redis.hset(layout.STORE, "format", 2)
    assert "one moment" not in run(site.settings, "backup", "-").stderr
    read, player = cuts._present_ends, site.player()
    monkeypatch.setattr(cuts, "_present_ends", lambda *a: player.create() and read(*a))
    assert "not of one moment" in run(site.settings, "backup", "-").stderr
