"""A backup is whole, or says that it is not."""

import gzip
import io
import json
import signal
import subprocess
import sys

import pytest

from tests.support.clients import QUICK, is_closed, ok, play_until, seat_everyone
from tests.support.in_process import InProcess
from tests.support.redis_groups import Node
from tests.support.redis_server import DURABLE
from tests.zole_service.features.operations.commands import run
from tests.zole_service.features.results.club import of_player, play, quick_matched
from zole_service.features.audit.archiving import archive_tables
from zole_service.features.audit.env import AuditEnv
from zole_service.features.audit.finding import Search, table_ids
from zole_service.features.backup import saving
from zole_service.features.backup.env import BackupEnv
from zole_service.redis.scanning import ServerChangedError


@pytest.fixture
def file(tmp_path):
    return tmp_path / "zole.backup"


@pytest.fixture
def node(tmp_path):
    with Node(tmp_path / "redis", *DURABLE) as running:
        yield running


@pytest.fixture
def own_site(node, tmp_path):
    site = InProcess(node.url, tmp_path / "own")
    site.player().create()
    return site


def test_a_backup_that_a_restart_interrupts_fails_and_no_restore_takes_it(node, own_site, file):
    env, output = own_site.service.get(BackupEnv), io.BytesIO()
    faults = iter([lambda: (node.kill(), node.start())])
    with pytest.raises(ServerChangedError):
        saving.back_up(env, env.log.command_line_operator(), output, lambda: next(faults, int)())
    file.write_bytes(output.getvalue())
    assert "cut off" in run(own_site.settings, "restore", file, "--check", status=1).output


def test_a_full_redis_is_backed_up_and_that_is_logged(node, own_site, file):
    node.client.config_set("maxmemory", 1)
    assert "Tables: 1." in run(own_site.settings, "backup", file).stdout
    assert [*own_site.service.log.entries()][-1].action == "backup"


def test_a_redis_that_takes_no_writes_is_backed_up_with_a_warning(node, own_site, file):
    node.client.config_set("min-replicas-to-write", 1)
    assert "not in the operator log" in run(own_site.settings, "backup", file).stderr
    assert "Tables: 1." in run(own_site.settings, "restore", file, "--check").stdout


def test_of_two_backups_at_once_the_later_does_not_overwrite_the_other(site, file, monkeypatch):
    secrets = saving._secrets
    monkeypatch.setattr(saving, "_secrets", lambda env: file.write_text("first") and secrets(env))
    assert "--overwrite" in run(site.settings, "backup", file, status=1).output
    assert file.read_text() == "first"


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_signal_leaves_no_draft_or_none_after_the_next_backup(site, file, number):
    program = f"""
import pathlib, signal
from zole_service.whole_files import written_whole
signal.signal(signal.SIGHUP, signal.SIG_DFL)
with written_whole(pathlib.Path({str(file)!r})) as draft:
    draft.write(bytes(100_000))
    signal.raise_signal({int(number)})
"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == -number
    if number == signal.SIGKILL:
        run(site.settings, "backup", file)
    assert list(file.parent.glob(".*.part")) == []


def test_one_command_saves_the_archive_too_and_names_a_damaged_file(
    site, target, start_restored, file
):
    play(site, table := quick_matched(site.players(), deals=1))
    site.run_due()
    [archived] = archive_tables(site.service.get(AuditEnv), site.service.now())
    saved = json.loads(run(site.settings, "backup", file, "--with-archive", "--json").stdout)
    assert (saved["tables"], saved["archived_tables"], saved["archive_files"]) == (1, 1, 1)
    run(target, "restore", file)
    path = f"/v1/tables/{table}/export"
    assert start_restored(target).operator.get(path).text == site.operator.get(path).text

    escaping = gzip.decompress(file.read_bytes()).replace(b'{"file":"', b'{"file":"../')
    assert "damaged or cut off" in run(target, "restore", "-", input=escaping, status=1).output
    (site.settings.data_dir / archived.detail).write_bytes(b"rot")
    assert table in run(site.settings, "backup", "-", "--with-archive", status=3).stderr


def test_an_export_by_search_has_each_table_once_although_they_close_meanwhile(site, monkeypatch):
    walk = site.service.index.walk
    monkeypatch.setattr(site.service.index, "walk", lambda *a, **k: walk(*a, **k, page=1))
    tables = [site.operator.create() for _ in range(4)]
    found = table_ids(site.service.get(AuditEnv), Search(since=0))
    first = next(found)
    site.advance(1)
    for table in tables:
        ok(
            site.operator.post(
                f"/v1/operator/tables/{table}/close", {"reason": "fault", "note": "-"}
            )
        )
    assert sorted([first, *found]) == sorted(tables)


def test_the_real_ending_of_a_table_that_was_open_in_the_backup_is_recovered_once(
    site, target, start_restored, file, tmp_path
):
    players = site.players()
    table = seat_everyone(players[0], players, rules=QUICK | {"deals": 3, "stake": 5})
    play_until(table, players, lambda view: view["deals_played"])
    run(site.settings, "backup", file)
    play_until(table, players, is_closed)
    site.run_due()
    (export := tmp_path / "table.ndjson").write_text(
        site.operator.get(f"/v1/tables/{table}/export").text
    )

    run(target, "restore", file)
    assert "zole audit recover" in run(target, "audit", "import", export, status=1).output
    for _ in range(2):
        run(target, "audit", "recover", export, "--note", "Restored.")
    new = start_restored(target)
    new.run_due()
    for player in players:
        recovered, real = (of_player(each, player, "balance") for each in (new, site))
        assert recovered["chips"] == real["chips"]
    assert [entry.action for entry in new.service.log.entries()].count("recover_table") == 1
    run(target, "audit", "verify")

    export.write_text("".join(export.read_text().splitlines(keepends=True)[:-1]))
    assert "refused" in run(target, "audit", "recover", export, "--note", "-", status=1).output
