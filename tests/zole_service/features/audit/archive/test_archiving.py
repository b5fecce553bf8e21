import gzip
import json

import pytest

from tests.support import layout
from tests.support.clients import refused
from tests.zole_service.features.operations.commands import run
from tests.zole_service.features.results.club import delete, everything_shown, play, quick_matched
from zole import Actor, Rules
from zole.commands import CreateTable
from zole_service.eventstore import archive_files, streams
from zole_service.eventstore.archived_streams import ArchivedStreams
from zole_service.eventstore.errors import TamperedError
from zole_service.features.audit.archiving import archive_tables
from zole_service.features.audit.env import AuditEnv
from zole_service.features.tables.aggregate import CommandRequest
from zole_service.rebuilding import rebuild

DAY = 24 * 3600


@pytest.fixture
def closed(site, players):
    table = quick_matched(players, deals=3, all_pass="galds")
    play(site, table)
    site.run_due()
    return table


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(archive_files, "_BLOCK_EVENTS", 16)


def archive(site):
    return list(archive_tables(site.service.get(AuditEnv), site.service.now()))


def file_of(site, table):
    [path] = (site.settings.data_dir / "archive").glob(f"*/{table}-*.ndjson.gz")
    return path


def told(site, table):
    paths = [f"/v1/tables/{table}{part}" for part in ("", "/export", "/verification")]
    paths += [f"/v1/operator/tables/{table}/state?at={seq}" for seq in (1, 16, 17, 40)]
    paths += [f"/v1/tables/{table}/events?after={seq}" for seq in (0, 15, 16, 17, 60)]
    answers = [site.operator.get(path) for path in paths]
    assert {answer.status_code for answer in answers} == {200}
    return [answer.text for answer in answers]


@pytest.mark.usefixtures("small_blocks")
def test_an_archived_table_reads_as_before_even_with_no_snapshot(site, start_site, closed):
    before = told(site, closed)
    assert [done.outcome for done in archive(site)] == ["archived"]
    assert site.service.redis.strlen(layout.stream(closed)) < 1000
    assert told(site, closed) == told(start_site(), closed) == before
    delete(site, "*:snapshot:*")
    assert told(start_site(), closed) == before
    assert gzip.decompress(file_of(site, closed).read_bytes()).count(b"\n") == before[1].count("\n")


def test_replay_verify_import_and_rebuild_still_cover_it(site, players, closed):
    shown = everything_shown(site, players, [closed])
    replay = run(site.settings, "audit", "replay", closed).stdout
    assert ": 1." in run(site.settings, "audit", "archive", "--older-than", 0).stdout
    path, key = file_of(site, closed), site.service.keyring.signing_key.public_key

    assert run(site.settings, "audit", "replay", closed).stdout == replay
    assert "1 proved" in run(site.settings, "audit", "verify").stdout
    run(site.settings, "audit", "verify", path, "--public-key", key)
    run(site.settings, "audit", "import", path)
    assert site.service.streams.is_archived(closed)
    delete(site, "*:sheet:*", "account:*", "{ratings}*", "*:snapshot:*", "{*}:index")
    assert rebuild(site.service).counts["tables"] == 1
    assert everything_shown(site, players, [closed]) == shown


def test_only_old_closed_tables_move_and_a_repeat_moves_nothing(site, players, closed):
    site.advance(10 * DAY)
    newer = quick_matched(players, deals=1)
    play(site, newer)
    live = quick_matched(players)
    cutoff = site.service.now() - 5 * DAY * 1000
    assert [done.table for done in archive_tables(site.service.get(AuditEnv), cutoff)] == [closed]
    assert list(archive_tables(site.service.get(AuditEnv), cutoff)) == []
    assert set(site.service.streams.ids()) == {closed, newer, live}


def test_it_stays_closed_and_its_id_is_never_used_again(site, players, closed):
    head = site.service.tables.load(closed).head
    archive(site)
    refused(players[0].send(closed, {"type": "concede"}), 409, "table_closed")
    creation = CommandRequest(CreateTable(Rules.of(), origin="operator"), Actor("operator"))
    assert site.service.tables.create(lambda _: creation, id=closed).head == head


def test_a_read_that_is_under_way_goes_on_from_the_file(site, closed, monkeypatch):
    monkeypatch.setattr(streams, "_BATCH", 4)
    last = site.service.tables.load(closed).head.seq
    whole = list(site.service.streams.records(closed, last))
    reading = site.service.streams.records(closed, last)
    first = next(reading)
    archive(site)
    assert [first, *reading] == whole


def test_a_run_that_dies_before_it_deletes_loses_nothing(site, closed, monkeypatch):
    def die(*_):
        raise KeyboardInterrupt

    before = told(site, closed)
    with monkeypatch.context() as patch:
        patch.setattr(ArchivedStreams, "replace_with_stub", die)
        with pytest.raises(KeyboardInterrupt):
            archive(site)
    assert not site.service.streams.is_archived(closed)
    assert [done.outcome for done in archive(site)] == ["archived"]
    assert told(site, closed) == before


def test_a_file_that_was_written_wrong_keeps_its_table_in_redis(site, closed, monkeypatch):
    compress = gzip.compress

    def miswrite(text, **options):
        return compress(text.replace(b'"stake":5', b'"stake":6'), **options)

    monkeypatch.setattr(gzip, "compress", miswrite)
    said = run(site.settings, "audit", "archive", "--older-than", 0, "--json", status=1).stdout
    assert "not sound at seq 1" in json.loads(said.splitlines()[0])["detail"]
    assert not site.service.streams.is_archived(closed)


def test_a_damaged_history_is_kept_and_the_others_move(site, players, closed):
    other = quick_matched(players, deals=1)
    play(site, other)
    redis, stream = site.service.redis, layout.stream(closed)
    redis.xdel(stream, redis.xrange(stream, count=5)[-1][0])
    outcomes = {done.table: done.outcome for done in archive(site)}
    assert outcomes == {closed: "kept", other: "archived"}


def test_a_missing_file_is_named_and_is_not_a_404(site, closed):
    archive(site)
    path = file_of(site, closed)
    path.unlink()
    for part in ("events", "export", "verification", "deals/1/review"):
        answer = site.nobody.get(f"/v1/tables/{closed}/{part}")
        assert path.name in refused(answer, 503, "archive_unavailable")["detail"]
    assert path.name in run(site.settings, "audit", "verify", status=1).output


def test_a_changed_file_or_stub_is_not_believed(site, start_site, closed):
    archive(site)
    path = file_of(site, closed)
    text = gzip.decompress(path.read_bytes())
    path.write_bytes(gzip.compress(text.replace(b'"stake":5', b'"stake":6'), mtime=0))
    refused(site.nobody.get(f"/v1/tables/{closed}/events"), 500, "history_damaged")
    site.service.redis.append(layout.stream(closed), " ")
    with pytest.raises(TamperedError, match="fails authentication"):
        start_site().service.tables.load(closed)


def test_archiving_works_when_redis_is_full(site, redis_server, closed):
    redis_server.client.config_set("maxmemory", 1)
    try:
        run(site.settings, "audit", "archive", "--older-than", 0)
    finally:
        redis_server.client.config_set("maxmemory", 0)
    assert site.service.streams.is_archived(closed)


def test_a_missing_file_stops_neither_an_export_nor_an_import_of_the_rest(
    site, players, closed, tmp_path
):
    archive(site)
    other = quick_matched(players, deals=1)
    play(site, other)
    lost, kept = (site.nobody.get(f"/v1/tables/{t}/export").content for t in (closed, other))
    file_of(site, closed).unlink()

    output = tmp_path / "all.ndjson"
    assert closed in run(site.settings, "audit", "export", "-o", output, status=1).stderr
    assert output.read_bytes() == kept
    answer = site.operator.request("POST", "/v1/operator/import", content=lost + kept)
    tables = refused(answer, 409, "import_refused")["tables"]
    assert [table["outcome"] for table in tables] == ["refused", "unchanged"]


def test_a_download_that_fails_before_its_first_byte_is_a_problem(site, closed):
    archive(site)
    file_of(site, closed).unlink()
    problem = refused(site.operator.get("/v1/operator/export"), 503, "archive_unavailable")
    assert closed in problem["detail"]
