"""Histories that were written by an earlier release. Every later one must read them the same."""

import json
import shutil
from pathlib import Path
from typing import get_args

import pytest

from tests.support.clients import ok
from tests.support.histories import KEY, parse, report, run_zole, sample
from zole.codec import EVENT_TYPES
from zole.terms import Contract
from zole_service.features.audit.samples import SEEDS, sample_files, sample_keys

EXPECTED = json.loads((SEEDS / "expected.json").read_text())
STORED_FORMS = sorted((Path(__file__).parents[3] / "golden").glob("store-*"))
# What the samples lack, since they were made before it. These are signed with the tests' key.
LATER_HISTORIES = sorted((Path(__file__).parents[3] / "golden" / "histories").iterdir())


def results(site, table):
    view = site.nobody.view(table)
    lines = ok(site.nobody.get(f"/v1/tables/{table}/score-sheet"))["lines"]
    deals = [line for line in lines if line["kind"] == "deal"]
    return {
        "table": table,
        "events": view["version"],
        "head": view["head"],
        "status": view["status"],
        "contracts": [deal["contract"] for deal in deals],
        "payments": [deal["payments"] for deal in deals],
        "scores": [seat["score"] for seat in view["seats"]],
    }


def test_the_samples_cover_every_contract_table_size_and_type_of_event():
    assert [path.name for path in sample_files()] == sorted(EXPECTED)
    contracts = {name for table in EXPECTED.values() for name in table["contracts"]}
    later = [line for path in LATER_HISTORIES for line in parse(path.read_bytes())]
    later += [line for line in sample("tournaments/club-evening") if "table" in line]
    contracts |= {line["data"]["contract"] for line in later if line["type"] == "deal_finished"}
    assert contracts == {*get_args(Contract), None}
    assert {len(table["scores"]) for table in EXPECTED.values()} == {3, 4, 5}
    types = {line["type"] for path in sample_files() for line in sample(path.stem)}
    assert types | {line["type"] for line in later} == set(EVENT_TYPES)


@pytest.mark.parametrize("path", LATER_HISTORIES, ids=lambda path: path.stem)
def test_a_history_with_later_rules_is_proved(path):
    assert run_zole("audit", "verify", path, "--public-key", KEY.public_key).exit_code == 0


@pytest.mark.parametrize("name", EXPECTED)
def test_a_sample_is_proved_and_said_to_be_a_sample(name):
    result = run_zole(
        "audit", "verify", SEEDS / name, "--public-key", SEEDS / "keys.json", "--json"
    )
    found = parse(result.stdout)[0]
    assert (result.exit_code, found["head"]) == (0, EXPECTED[name]["head"])
    assert "sample" in [caveat["code"] for caveat in found["caveats"]]


def test_seeding_gives_the_expected_results_once_and_moves_no_balance(site):
    assert run_zole("seed", site=site).stdout.endswith("5 imported, 0 unchanged, 0 refused.\n")
    assert run_zole("seed", site=site).stdout.endswith("0 imported, 5 unchanged, 0 refused.\n")
    site.advance(3600)
    site.run_due()
    for name, expected in EXPECTED.items():
        table = expected["table"]
        assert results(site, table) == expected
        assert site.nobody.get(f"/v1/tables/{table}/export").content == (SEEDS / name).read_bytes()
    staked = site.nobody.view(EXPECTED["three-seats.ndjson"]["table"])
    assert (staked["origin"], staked["rules"]["stake"]) == ("sample", 5)
    assert [site.service.accounts.wallet(seat["player"]).chips for seat in staked["seats"]] == [
        0
    ] * 3
    assert run_zole("audit", "verify", site=site).exit_code == 0


def test_the_samples_key_vouches_for_nothing_but_samples(closed, monkeypatch):
    monkeypatch.setattr("zole_service.features.audit.trust.sample_keys", lambda: (KEY.public_key,))
    assert report(closed).doubts[0].code == "untrusted_key"
    assert "private" not in (SEEDS / "keys.json").read_text()
    assert sample_keys()


def test_the_first_stored_form_is_kept():
    assert STORED_FORMS[0].name == "store-1"


@pytest.mark.parametrize("folder", STORED_FORMS, ids=lambda folder: folder.name)
@pytest.mark.parametrize("with_snapshots", [True, False])
def test_stored_entries_still_open_verify_and_play_on(folder, with_snapshots, start_site, tmp_path):
    (tmp_path / "data").mkdir()
    shutil.copy(folder / "keys.json", tmp_path / "data")
    site, stored = start_site(), json.loads((folder / "redis.json").read_text())
    for key, entries in stored["streams"].items():
        for name, fields in entries.items():
            site.service.redis.xadd(key, from_hex(fields), id=name)
    for key, fields in stored["hashes"].items() if with_snapshots else ():
        site.service.redis.hset(key, mapping=from_hex(fields))

    closed, live = json.loads((folder / "expected.json").read_text())
    assert [results(site, each["table"]) for each in (closed, live)] == [closed, live]
    assert run_zole("rebuild", site=site).exit_code == 0
    assert run_zole("audit", "verify", site=site).exit_code == 0
    site.time.now = site.service.tables.load(live["table"]).table.turn.deadline
    site.run_due()
    assert site.nobody.events(live["table"])[live["events"]]["type"] == "turn_timed_out"


def from_hex(fields):
    return {name: bytes.fromhex(value) for name, value in fields.items()}


def test_a_new_data_folder_is_seeded_and_audited_with_no_service_running(tmp_path):
    store = "--data-dir", tmp_path / "new"
    assert run_zole("audit", "find", *store).exit_code == 1
    assert not (tmp_path / "new").exists()
    assert run_zole("seed", *store).exit_code == 0
    assert "5 proved" in run_zole("audit", "verify", *store).stdout
