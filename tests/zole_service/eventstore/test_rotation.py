import json
import time

import pytest

from tests.support.clients import QUICK, is_closed, ok, play_until, seat_everyone
from tests.support.histories import parse, report, run_zole
from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.receipts import parse_receipt


@pytest.fixture
def a_second_passes(monkeypatch):
    passed = []
    monkeypatch.setattr(
        "zole_service.eventstore.keyring.monotonic", lambda: time.monotonic() + len(passed)
    )
    return lambda: passed.append(True)


def test_a_running_service_takes_up_the_new_key_and_old_histories_stay_valid(site, a_second_passes):
    players = site.players()
    table = seat_everyone(players[0], players, rules=QUICK | {"deals": 2})
    before = play_until(table, players, lambda view: view["deals_played"])
    assert run_zole("keys", "rotate", site=site).exit_code == 0
    a_second_passes()
    after = play_until(table, players, is_closed)

    new, old = ok(site.nobody.get("/v1/keys"))["keys"]
    assert parse(run_zole("keys", "list", "--json", site=site).stdout) == [{"keys": [new, old]}]
    lines = parse(site.nobody.get(f"/v1/tables/{table}/export").content)
    signers = [line["signature"]["key"] for line in lines if "signature" in line]
    assert signers == [old["id"], new["id"], new["id"]]
    receipts = [parse_receipt(view["receipt"]) for view in (before, after)]
    keys = [new["public_key"], old["public_key"]]
    assert report(lines, keys=keys, receipts=receipts).verdict == "proved"
    assert report(lines, keys=keys[:1]).verdict == "unproved"
    assert run_zole("audit", "verify", site=site).exit_code == 0


def test_rotation_forgets_the_old_private_key_and_keeps_the_file_private(tmp_path):
    keyring, other = Keyring(tmp_path), Keyring(tmp_path)
    old = json.loads(keyring.path.read_text())["signing_keys"][0]["private_key"]
    newest = [keyring.rotate(), other.rotate()][::-1]
    assert keyring.public_keys[:2] == newest
    assert old not in keyring.path.read_text()
    assert keyring.path.stat().st_mode & 0o777 == 0o600
    assert Keyring(tmp_path).fingerprint == keyring.fingerprint


def test_a_damaged_missing_or_foreign_file_does_not_change_a_running_key(tmp_path, a_second_passes):
    keyring, foreign = Keyring(tmp_path / "own"), Keyring(tmp_path / "foreign")
    key, path = keyring.signing_key.id, keyring.path
    for spoil in (lambda: path.write_text("{"), path.unlink, lambda: foreign.path.rename(path)):
        spoil()
        a_second_passes()
        assert keyring.signing_key.id == key


def test_a_mistyped_data_folder_gets_no_new_keys(tmp_path):
    result = run_zole("keys", "rotate", "--data-dir", tmp_path / "typo")
    assert (result.exit_code, list(tmp_path.iterdir())) == (1, [])
