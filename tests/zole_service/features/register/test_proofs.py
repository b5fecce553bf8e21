"""Proofs that are checked offline: a player's of one table, and an auditor's of a period."""

import json
import shutil
import subprocess
from base64 import b64decode, b64encode
from pathlib import Path

import pytest

from tests.compatibility.release import FOLDER, Release
from tests.support.clients import ok
from tests.support.driving import OPERATOR, Driver
from tests.support.histories import KEY, as_bytes, export_of, parse, reports, run_zole
from tests.support.resaving import RESAVINGS
from tests.zole_service.features.register.scenes import (
    checkpoint,
    disagreements,
    feed,
    lose_entries,
    pad,
    play_table,
)
from zole.commands import CloseTable
from zole.instants import format_instant
from zole_service.features.register.checkpoints import NoteKey

VERIFIER = Path(__file__).parents[4] / "verifier" / "verify.mjs"


def node(*arguments):
    if not shutil.which("node"):
        pytest.skip("Node.js is not installed")
    return subprocess.run(["node", VERIFIER, *arguments], capture_output=True, text=True)


@pytest.fixture(params=["python", "javascript"])
def check_inclusion(request, site, save):
    def check(export, inclusion, key=site.service.keyring.signing_key.public_key):
        file, flags = save("export", export), ("--inclusion", save("proof", inclusion))
        if request.param == "javascript":
            return node(file, key, *flags).returncode
        return run_zole("audit", "verify", file, "--public-key", key, *flags).exit_code

    return check


def test_a_player_proves_their_table_and_learns_of_no_other(site, check_inclusion):
    strangers, players = site.players(), site.players()
    other = play_table(site, strangers)
    feed(site)
    pad(site.service, 260)
    table = play_table(site, players, private=True)
    answer = players[0].get(f"/v1/tables/{table}/inclusion")
    assert not any(id in answer.text for id in (other, *(each.id for each in strangers)))
    proof, export = ok(answer), players[0].get(f"/v1/tables/{table}/export").content
    assert proof["entry"]["type"] == "table_closed"
    assert check_inclusion(export, proof) == 0
    assert check_inclusion(export, proof, KEY.public_key) == 3

    signed, entry = proof["checkpoint"], proof["entry"]
    for forged in (
        {"entry": entry | {"reason": "idle"}},
        {"entry": entry | {"index": 0}},
        {"proof": proof["proof"][1:]},
        {"proof": None},
        {"checkpoint": signed.replace("\n\n", "\nmore\n\n")},
    ):
        assert check_inclusion(export, proof | forged) == 1, forged
    assert check_inclusion(as_bytes(parse(export)[:-1]), proof) == 1
    assert check_inclusion(site.nobody.get(f"/v1/tables/{other}/export").content, proof) == 1


def test_a_tlog_proof_is_the_same_proof(site, check_inclusion):
    table = play_table(site, site.players())
    export, inclusion, spicy = (
        site.nobody.get(f"/v1/tables/{table}/{x}") for x in ("export", "inclusion", "tlog-proof")
    )
    lines, _, note = spicy.text.partition("\n\n")
    header, extra, index, *path = lines.split("\n")
    extra = extra.removeprefix("extra ")
    assert (header, index) == ("c2sp.org/tlog-proof@v1", "index 2")
    entry = json.loads(b64decode(extra))
    assert {"entry": entry, "proof": path, "checkpoint": note} == ok(inclusion)
    assert check_inclusion(export.content, spicy.text) == 0
    assert check_inclusion(export.content, spicy.text.replace("\n", "\r\n")) == 0
    forged = b64encode(b64decode(extra).replace(b"completed", b"idle")).decode()
    assert check_inclusion(export.content, spicy.text.replace(extra, forged)) == 1
    assert check_inclusion(export.content, spicy.text.replace("index 2", "index 1")) == 2


@pytest.mark.parametrize("verifier", ["python", "javascript"])
def test_the_registers_key_proves_checkpoints_and_no_history(site, save, verifier):
    def verify(*keys):
        if verifier == "javascript":
            return node(export, *keys, "--inclusion", proof).returncode
        trusted = (f"--public-key={key}" for key in keys)
        return run_zole("audit", "verify", export, *trusted, "--inclusion", proof).exit_code

    table, listed = play_table(site, site.players()), ok(site.nobody.get("/v1/keys"))
    export = save("export", site.nobody.get(f"/v1/tables/{table}/export").content)
    feed(site)
    site.service.keyring.rotate()
    lose_entries(site, 4, 6)
    proof = save("proof", site.nobody.get(f"/v1/tables/{table}/tlog-proof").content)
    signing, of_register = listed["keys"][0]["public_key"], listed["register_key"]
    assert verify(signing, of_register) == 0
    assert verify(signing) == 3
    assert verify(str(NoteKey("name", bytes.fromhex(signing)))) == 3


def test_a_proof_of_a_log_that_has_ended_still_holds(site, check_inclusion):
    table = play_table(site, site.players())
    proof, export = (site.nobody.get(f"/v1/tables/{table}/{x}") for x in ("inclusion", "export"))
    key = site.service.keyring.signing_key.public_key
    lose_entries(site, 4, 6)
    assert run_zole("keys", "replace-register-key", site=site).exit_code == 0
    assert check_inclusion(export.content, proof.content, key) == 0
    later = site.nobody.get(f"/v1/tables/{table}/inclusion").content
    assert check_inclusion(export.content, later, key) == 0


def test_a_proof_that_release_1_signed_still_holds(check_inclusion):
    release = Release(FOLDER / "2d1fdf0" / "limited")
    table = release.scene["closed"]["of a tournament"]
    export = [x for x in parse(release.read("exports.ndjson.gz")) if x["table"] == table]
    key = json.loads((release.folder / "public-keys.json").read_text())["keys"][0]["public_key"]
    assert check_inclusion(as_bytes(export), release.scene["books"]["inclusions"][table], key) == 0


@pytest.mark.parametrize("resave", RESAVINGS)
def test_a_proof_that_a_json_tool_saved_again_still_holds(site, check_inclusion, resave):
    table = play_table(site, site.players())
    feed(site)
    proof, export = (site.nobody.get(f"/v1/tables/{table}/{x}") for x in ("inclusion", "export"))
    assert check_inclusion(resave(export.content), resave(proof.content)) == 0
    assert (
        check_inclusion(export.content, resave(proof.content.replace(b"completed", b"idle"))) == 1
    )


class Days:
    """A table on the day before a period, two in it, and one on the day after."""

    def __init__(self, site, save, trusting):
        self.site, self._save, self._trusting = site, save, trusting
        site.advance(-10 * 86_400)
        players, self.tables, times = site.players(), [], []
        for _ in range(4):
            self.tables.append(play_table(site, players))
            feed(site)
            times.append(format_instant(site.time.now))
            site.advance(86_400)
        self.period = {"since": times[1], "until": times[2]}

    def export(self, **query):
        answer = self.site.operator.get("/v1/operator/export", with_register=True, **query)
        return parse(answer.content)

    def verify(self, lines, *flags):
        file = self._save("period", as_bytes(lines))
        result = run_zole("audit", "verify", file, *self._trusting, "--json", *flags)
        return result.exit_code, disagreements(result)


@pytest.fixture
def days(site, save, trusting):
    return Days(site, save, trusting)


def test_a_table_cannot_be_taken_out_of_the_export_of_a_period(days):
    lines = days.export(**days.period)
    assert {line["table"] for line in lines if "table" in line} == set(days.tables[1:3])
    assert days.verify(lines) == (0, [])
    for table in days.tables[1:3]:
        without = [line for line in lines if line.get("table") != table]
        code, (found,) = days.verify(without)
        assert (code, found["table"], "left out" in found["detail"]) == (1, table, True)
        assert days.verify([x for x in without if x.get("entry", {}).get("table") != table])[0] == 1
    for number in range(9):  # The header, six entries, and one on each side of them.
        assert days.verify(lines[:number] + lines[number + 1 :])[0] == 1
    for wider in ({"since": None}, {"until": None}, {"since": "2001-01-01T00:00:00.000Z"}):
        assert days.verify([lines[0] | wider, *lines[1:]])[0] == 1


@pytest.mark.parametrize("resave", RESAVINGS)
def test_a_period_that_a_json_tool_saved_again_is_still_proved(days, resave):
    assert days.verify(parse(resave(as_bytes(days.export(**days.period))))) == (0, [])


def test_a_reference_that_looks_like_a_time_is_hashed_as_it_was_typed(site, days):
    limit = "credit-limit", 0, "--balances", "keep", "--note", "A test."
    assert run_zole("operator", *limit, site=site).exit_code == 0
    deposit = {"chips": 5, "reference": "2031-01-05T20:14:00Z"}
    ok(site.operator.post(f"/v1/operator/players/{site.player().id}/deposits", deposit), 201)
    feed(site)
    lines = days.export()
    assert deposit["reference"].encode() in as_bytes(lines)
    assert days.verify(lines) == (0, [])


def test_any_period_can_be_proved_and_its_export_imported(site, days):
    empty = {"since": "2001-01-01", "until": "2001-01-02"}, {"since": "2999-01-01"}
    for query in ({}, {"since": days.period["since"]}, {"until": days.period["until"]}, *empty):
        assert days.verify(days.export(**query)) == (0, []), query
    export = run_zole("audit", "export", "--with-register", site=site).stdout_bytes
    assert "4 unchanged" in run_zole("audit", "import", "-", stdin=export, site=site).stdout
    assert run_zole("audit", "export", "--with-register", "--status", "closed", site=site).exit_code


def test_a_period_is_checked_against_the_auditors_own_checkpoint(site, days, save):
    held = checkpoint(site)
    against = "--checkpoint", save("held", held.note)
    lines = days.export(**days.period)
    assert days.verify(lines, *against) == (0, [])
    assert days.verify([line for line in lines if "table" in line], *against)[0] == 1
    pad(site.service, 20)
    assert days.verify(days.export(**days.period), *against) == (3, [])
    tied = days.export(**days.period, tree_size=held.size)
    assert days.verify(tied, *against) == (0, [])
    other_root = checkpoint(site).note.replace("\n20\n", f"\n{held.size}\n")
    assert days.verify(tied, "--checkpoint", save("other", other_root))[0] == 1


def test_a_checkpoint_of_an_ended_log_counts_as_far_as_it_was_kept(site, days, save):
    kept = checkpoint(site)
    lost = lose_entries(site, kept.size, kept.size + 1)
    for held, code in ((kept, 0), (lost, 1)):
        lines = days.export(**days.period, tree_size=held.size)
        assert days.verify(lines, "--checkpoint", save("held", held.note))[0] == code


def closed_table(id, seed):
    driver = Driver(seed=seed)
    driver.send(CloseTable("other"), OPERATOR)
    return export_of(driver, id)


def test_two_histories_of_one_table_are_a_fork_wherever_they_lie(save):
    one, other = (closed_table("a" * 20, seed) for seed in (1, 2))
    between = closed_table("b" * 20, 3)
    for lines in (one + between + other, one + other):
        assert "fork" in reports(lines)[-1].fault.reason
        assert node(save("forked", as_bytes(lines)), KEY.public_key).returncode == 1
    assert [each.verdict for each in reports(one + between + one)] == ["proved"] * 3
    assert node(save("copied", as_bytes(one + between + one)), KEY.public_key).returncode == 0
