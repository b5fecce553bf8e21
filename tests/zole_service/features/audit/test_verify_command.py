"""`zole audit verify FILE`: exit codes, and files as people save them."""

import gzip
import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.support.histories import (
    KEY,
    OTHER_KEY,
    TABLE,
    as_bytes,
    changed,
    first,
    parse,
    rechained,
    run_zole,
)
from zole_service.eventstore.envelope import Head
from zole_service.eventstore.receipts import issue_receipt


def verify(raw, *flags, key=KEY.public_key):
    return run_zole(
        "audit", "verify", "-", *(["--public-key", key] if key else []), *flags, stdin=raw
    )


def jq(*flags):
    def through(raw):
        if not shutil.which("jq"):
            pytest.skip("jq is not installed")
        return subprocess.run(
            ["jq", *flags, "."], input=raw, capture_output=True, check=True
        ).stdout

    return through


SAVED = {
    "crlf": lambda raw: raw.replace(b"\n", b"\r\n"),
    "cr": lambda raw: raw.replace(b"\n", b"\r"),
    "bom": lambda raw: b"\xef\xbb\xbf" + raw,
    "blank lines": lambda raw: b"\n" + raw.replace(b"\n", b"\n \t\n\n"),
    "no last newline": bytes.rstrip,
    "gzip": gzip.compress,
    "gzip in two parts": lambda raw: gzip.compress(raw[:999]) + gzip.compress(raw[999:]),
    "gzip, bom and crlf": lambda raw: gzip.compress(b"\xef\xbb\xbf" + raw.replace(b"\n", b"\r\n")),
    "utf-16": lambda raw: raw.decode().encode("utf-16"),
    "spaces": lambda raw: "\n".join(map(json.dumps, parse(raw))).encode(),
    "jq -c": jq("-c"),
    "jq -S -c": jq("-S", "-c"),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_however_it_was_saved_an_export_verifies_the_same(closed, save):
    plain, saved = verify(as_bytes(closed), "--json"), verify(save(as_bytes(closed)), "--json")
    assert (saved.exit_code, saved.stdout) == (0, plain.stdout)
    assert parse(saved.stdout)[0]["verdict"] == "proved"


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda raw: b"\n".join(raw.split(b"\n")[:7])[:-30], "line 7: this is not a whole JSON"),
        (lambda raw: gzip.compress(raw)[:-200], "the gzip data is cut short"),
        (lambda raw: raw.decode().encode("utf-16")[:-3], "The file is cut short"),
        (lambda raw: b"", "line 1: the file holds no events"),
        (lambda raw: b"\n\nname,score\nAnna,4\n", "line 3: this is not JSON"),
        (lambda raw: b"\x89PNG\r\n\x1a\n\0\0", "line 1: this is not JSON"),
        (lambda raw: b'{"hello": 1}\n', "line 1: this is JSON, but not an event"),
        (lambda raw: b'{"status":404,"code":"x","detail":"No such table."}', "No such table."),
        (
            lambda raw: json.dumps(parse(raw)[:3]).encode(),
            "line 1: an export has one event on each",
        ),
        (lambda raw: json.dumps(parse(raw)[0], indent=2).encode(), "`jq -c`"),
        (lambda raw: b"[" * 5000, "line 1: "),
        (lambda raw: b"x" * 100_000, "line 1: this is too long"),
    ],
)
def test_a_truncated_or_foreign_file_exits_with_2_and_names_the_line(closed, spoil, message):
    result = verify(spoil(as_bytes(closed)))
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert "line " in result.stderr


def test_an_altered_history_exits_with_1_and_names_the_seq(closed):
    result = verify(as_bytes(changed(closed, 17, lambda line: line.update(v=2))))
    assert result.exit_code == 1
    assert "NOT SOUND at seq 17: " in result.stdout


def test_no_key_a_wrong_key_or_no_close_exits_with_3(closed):
    raw = as_bytes(closed)
    assert "--public-key" in verify(raw, key=None).stdout
    results = (
        verify(raw, key=None),
        verify(raw, key=OTHER_KEY.public_key),
        verify(as_bytes(closed[:-1])),
    )
    assert [result.exit_code for result in results] == [3, 3, 3]


def test_what_a_file_says_cannot_steer_the_terminal(closed):
    result = verify(as_bytes([closed[0] | {"table": "\x1b[2J\nTable is proved"}]))
    assert (result.exit_code, "\x1b" in result.stdout, result.stdout.count("\n")) == (1, False, 1)


def test_keys_and_receipts_may_be_repeated_or_come_in_files(closed, tmp_path):
    keys, view = tmp_path / "keys.json", tmp_path / "view.json"
    answer = {"keys": [{"id": k.id, "public_key": k.public_key} for k in (OTHER_KEY, KEY)]}
    keys.write_text(json.dumps(answer), encoding="utf-16")
    receipt = issue_receipt(TABLE, Head(30, closed[29]["hash"]), KEY)
    view.write_text(json.dumps({"version": 30, "receipt": receipt}, indent=2))
    raw, short = as_bytes(closed), as_bytes(closed[:29])
    assert verify(raw, "--receipt", view, "--receipt", receipt, key=keys).exit_code == 0
    assert (
        verify(raw, "--public-key", KEY.public_key.upper(), key=OTHER_KEY.public_key).exit_code == 0
    )
    assert verify(short, "--receipt", view).exit_code == 1
    assert verify(short, "--receipt", receipt, key=None).exit_code == 1


def test_a_bad_key_or_a_forged_receipt_is_refused_and_accuses_nobody(closed):
    raw = as_bytes(closed)
    forged = issue_receipt(TABLE, Head(30, "ab" * 32), KEY).replace(".30.", ".31.")
    for result, message in (
        (verify(raw, key=KEY.id), "64 hex digits"),
        (verify(raw, key=__file__), "something other than public keys"),
        (verify(raw, "--receipt", "x" * 5000), "a view's `receipt`"),
        (verify(raw, "--receipt", forged), "not genuine"),
    ):
        assert (result.exit_code, message in result.stderr) == (2, True), result.stderr


def test_a_file_is_verified_with_no_redis_and_nothing_is_created(closed, tmp_path):
    (tmp_path / "export").write_bytes(as_bytes(closed))
    home = {
        "HOME": str(tmp_path),
        "XDG_DATA_HOME": str(tmp_path),
        "ZOLE_PUBLIC_KEY": KEY.public_key,
    }
    command = [sys.executable, "-X", "importtime", "-m", "zole_service", "audit", "verify"]
    options = {"env": os.environ | home, "cwd": tmp_path, "capture_output": True, "text": True}
    result = subprocess.run([*command, "export"], **options)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert (result.returncode, "orjson" in imported) == (0, True)
    assert imported.isdisjoint({"redis", "flask", "numpy"})
    assert subprocess.run(command, **options).returncode == 2
    assert [path.name for path in tmp_path.iterdir()] == ["export"]


@pytest.mark.parametrize(
    ("honest", "respelled", "cause"),
    [
        (b'"seq":1,', b'"seq":1.5,', "not written as a plain integer"),
        (b'"seq":1,', b'"seq":NaN,', "line 1: this is not valid JSON"),
        (b'.000Z"', b'.0001Z"', "is not written as 2027-01-05T18:00:02.120Z is"),
    ],
)
def test_a_file_that_a_program_respelled_is_refused_for_that(closed, honest, respelled, cause):
    result = verify(as_bytes(closed).replace(honest, respelled))
    assert (result.exit_code in (1, 2), cause in result.output) == (True, True), result.output


def test_a_fault_before_an_unreadable_line_is_still_named(closed):
    seq = first(closed, "trick_taken")["seq"]
    forged = rechained(changed(closed, seq, lambda line: line["data"].update(points=99)))
    result = verify(as_bytes(forged[: seq + 5]) + b"{cut")
    assert (result.exit_code, f"at seq {seq}: " in result.stdout) == (1, True)
    assert f"line {seq + 6}: " in result.stderr
