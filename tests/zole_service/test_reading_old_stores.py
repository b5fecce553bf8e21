"""A command that only reads leaves an earlier release's store fit for that release."""

import gzip
import json
from collections import defaultdict
from contextlib import closing

import pytest

from tests.compatibility.release import FOLDER, Release
from tests.support import layout
from tests.support.histories import run_zole
from zole_service.app import Settings
from zole_service.cli.stores import store_alone
from zole_service.redis.connection import connect_store
from zole_service.redis.copying import read_keys

LEAST_FORMATS = {
    "audit feed": 2,
    "audit statement": 3,
    "audit players A": 3,
    "operator credit-limit": 3,
    "operator refusals {table}": 3,
}


@pytest.mark.real_redis
@pytest.mark.parametrize("commit", sorted(folder.name for folder in FOLDER.glob("[0-9a-f]*")))
def test_reading_changes_nothing(commit, tmp_path):
    release, data, file = Release(FOLDER / commit), tmp_path / "data", tmp_path / "zole.backup"
    release.unpack_data(data)
    table = next(iter(release.scene["closed"].values()))
    settings, keys = Settings(data_dir=data), (data / "keys.json").read_bytes()

    with store_alone(settings), closing(connect_store(settings)) as client:

        def contents():
            rows = defaultdict(set)
            for piece in read_keys(client, client.scan_iter("*")):
                rows[piece.key].update(map(tuple, piece.rows))
            return rows

        before, old_format = contents(), int(client.hget(layout.STORE, "format"))
        for command in (
            f"backup {file} --with-archive",
            "audit verify",
            "audit export",
            "audit find",
            f"audit replay {table}",
            "token list",
            "moderate reports",
            "webhooks secret",
        ):
            done = run_zole(*command.split(), "--data-dir", data)
            assert done.exit_code == 0, (command, done.output)
            if command.startswith("backup"):
                assert "not in the operator log" in done.stderr
        # No live card is shown that cannot be logged.
        for command in ("operator log", "operator verify-log", "audit export --open-hands"):
            done = run_zole(*command.split(), "--data-dir", data)
            assert (done.exit_code, "zole rebuild" in done.output) == (1, True), command
        for command, least in LEAST_FORMATS.items():
            done = run_zole(*command.format(table=table).split(), "--data-dir", data)
            is_refused = "lacks what this command reads" in done.output
            assert (done.exit_code, is_refused) == (old_format < least,) * 2, (command, done.output)
        after = contents()

    assert {key for key in {*before, *after} if after[key] != before[key]} == set()
    assert (data / "keys.json").read_bytes() == keys
    assert json.loads(gzip.decompress(file.read_bytes()).splitlines()[0])["store"] == old_format
    assert json.loads(run_zole("restore", file, "--check", "--json").stdout)["lacking_files"] == []
