"""Verification finds the same on several cores as on one."""

import gzip
import io
from itertools import chain, repeat

import pytest

from benchmarks.verify import history
from tests.support import layout
from tests.support.histories import as_bytes, parse, run_zole
from tests.support.resaving import RESAVINGS
from zole_service.eventstore.keyring import SigningKey
from zole_service.features.audit import proving_ahead, whole_store
from zole_service.features.audit.env import AuditEnv
from zole_service.features.audit.reading import read_texts
from zole_service.features.audit.reports import Report, UnreadableError
from zole_service.features.audit.stored import store_trust
from zole_service.features.audit.trust import Trust
from zole_service.features.audit.verify import verify_tables
from zole_service.lifecycle import VERIFY, Disagreement
from zole_service.problems import ProblemError

KEY = SigningKey("11" * 32)
TRUST = Trust([KEY.public_key])


@pytest.fixture(scope="module")
def tables():
    made = {name: list(history(1, KEY)) for name in "abcd"}
    made |= {name: list(history(1, KEY, "f" * 20)) for name in ("f", "fork")}
    b = made["b"]
    return made | {
        "altered": [*b[:9], b[9].replace(b'"at":"2', b'"at":"3'), *b[10:]],
        "respelled": [*b[:9], b[9].replace(b'{"table"', b'{"v":7,"table"'), *b[10:]],
        "cut": b[:20],
        "tail": b[-2:],
        "junk": [b"junk\n"],
        "blank": [b"\n", b" \n"],
        "junk-inside": [*b[:9], b"junk\n", *b[9:]],
        "interleaved": [*b[:9], *made["d"], *b[9:]],
        "endless": [b"x" * 70_000],
    }


def file_of(tables, names):
    return b"".join(line for name in names.split() for line in tables[name])


def lines_of(file, processes):
    return proving_ahead.with_proofs(read_texts(io.BytesIO(file)), TRUST, processes)


def proofs_in(file):
    return sum(line.proof is not None for line in lines_of(file, 2))


def findings(lines, observe=None):
    found = []
    try:
        for report in verify_tables(lines, TRUST, observe):
            found.append(report)
    except UnreadableError as error:
        found.append(str(error))
    return found


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(proving_ahead, "BATCH", 1)
    monkeypatch.setattr(whole_store, "BATCH", 1)


def test_every_sound_table_after_the_first_is_verified_elsewhere(tables):
    assert proofs_in(file_of(tables, "a b altered c")) == 2


@pytest.mark.parametrize(
    "resave", [*RESAVINGS, gzip.compress, lambda f: f.decode().encode("utf-16")]
)
def test_a_file_that_was_saved_again_is_spread_too(tables, resave):
    file = file_of(tables, "a b c")
    assert proofs_in(resave(file)) == 2
    assert findings(lines_of(resave(file), 2)) == findings(lines_of(file, 1))


@pytest.mark.parametrize(
    ("names", "verdicts"),
    [
        ("a b c d", "proved proved proved proved"),
        ("a altered c", "proved unsound proved"),
        ("a respelled c", "proved unsound proved"),
        ("a cut c", "proved unproved proved"),
        ("a b tail c", "proved unsound proved"),
        ("a b b c", "proved unsound proved"),
        ("a b c b", "proved proved proved proved"),
        ("a f c fork", "proved proved proved unsound"),
        ("a b c junk d", "proved proved proved"),
        ("a blank b blank c junk", "proved proved proved"),
        ("a c junk-inside d", "proved proved"),
        ("a b c endless", "proved proved proved"),
        ("a interleaved c", "proved unproved proved unsound proved"),
    ],
)
def test_a_file_gets_the_same_findings(tables, names, verdicts):
    found = findings(lines_of(file_of(tables, names), 2))
    assert found == findings(lines_of(file_of(tables, names), 1))
    assert [each.verdict for each in found if isinstance(each, Report)] == verdicts.split()


def test_a_gzip_that_is_cut_short_gets_the_same_findings(tables):
    whole = gzip.compress(file_of(tables, "a b c d"))
    cut = whole[: len(whole) * 7 // 8]
    *reports, error = findings(lines_of(cut, 2))
    assert (len(reports), "cut short" in error) == (3, True)
    assert [*reports, error] == findings(lines_of(cut, 1))


def test_an_observer_gets_every_command_of_a_table_that_was_verified_elsewhere(tables):
    def observed(processes):
        seen = []
        lines = lines_of(file_of(tables, "a b c"), processes)
        return findings(lines, lambda _: lambda links, _: seen.extend(links)), seen

    assert observed(2) == observed(1)


def test_a_table_too_long_to_hold_is_verified_by_the_reader(tables, monkeypatch):
    monkeypatch.setattr(proving_ahead, "LONGEST_TABLE", 5_000)
    file = file_of(tables, "a b c")
    assert proofs_in(file) == 0
    assert [report.verdict for report in findings(lines_of(file, 2))] == ["proved"] * 3


def test_little_is_read_beyond_a_line_that_is_no_event(tables, monkeypatch):
    monkeypatch.setattr(proving_ahead, "LONGEST_TABLE", 100_000)
    junk = repeat((0, "x"), 100_000)
    texts = chain(read_texts(io.BytesIO(file_of(tables, "a b"))), junk)
    assert "not JSON" in findings(proving_ahead.with_proofs(texts, TRUST, 2))[-1]
    assert len(list(junk)) > 90_000


def test_tables_that_were_verified_elsewhere_are_held_against_the_register(site, play):
    players = site.players()
    *_, last = [play(players, deals=2) for _ in range(3)]
    site.run_due()
    export = run_zole("audit", "export", "--with-register", site=site).stdout_bytes
    key = site.service.keyring.public_keys[0].public_key

    def verified(file):
        flags = "--public-key", key, "--json", "--processes"
        one, two = (run_zole("audit", "verify", "-", *flags, n, stdin=file) for n in (1, 2))
        assert (one.exit_code, one.stdout) == (two.exit_code, two.stdout)
        return two.exit_code

    assert verified(export) == 0
    assert verified(as_bytes(line for line in parse(export) if line.get("table") != last)) == 1


def test_a_store_gets_the_same_findings(site):
    anna, env = site.player(), site.service.get(AuditEnv)
    *_, damaged = [anna.create(bots=["easy", "easy"]) for _ in range(5)]
    env.tables.client.xadd(layout.stream(damaged), {"h": "x", "m": "x", "b": "x"}, id="99-0")
    site.run_due()
    one, two = (set(whole_store.verify_store(env, store_trust(env), n)) for n in (1, 2))
    assert one == two
    assert {each.table for each in two if isinstance(each, Report) and each.fault} == {damaged}


def test_only_a_check_of_the_store_that_does_not_pass_elsewhere_is_run_here(site, monkeypatch):
    anna, env, ran_here = site.player(), site.service.get(AuditEnv), []
    for _ in range(2):
        anna.create()

    def check(name, *found, error=None):
        def run():
            ran_here.append(name)  # A child has its own copy of the list.
            yield from found
            if error:
                raise error

        return run

    checks = [
        check("passes"),
        check("disagrees", Disagreement("ledger", "It is wrong.")),
        check("fails", error=ProblemError(503, "store_unavailable", "It cannot be read.")),
    ]
    monkeypatch.setattr(env.hooks, "of", {VERIFY: checks}.get)
    found = whole_store.verify_store(env, store_trust(env), 2)
    assert Disagreement("ledger", "It is wrong.") in found
    with pytest.raises(ProblemError):
        next(found)
    assert ran_here == ["disagrees", "fails"]
