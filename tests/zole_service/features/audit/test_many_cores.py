"""Verification finds the same on several cores as on one."""

import io

import pytest

from benchmarks.verify import history
from tests.support import layout
from zole_service.eventstore.keyring import SigningKey
from zole_service.features.audit import proving_ahead, whole_store
from zole_service.features.audit.env import AuditEnv
from zole_service.features.audit.reading import read_export
from zole_service.features.audit.reports import Report, UnreadableError
from zole_service.features.audit.stored import store_trust
from zole_service.features.audit.trust import Trust
from zole_service.features.audit.verify import verify_tables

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
    }


def lines_of(tables, names, processes):
    file = io.BytesIO(b"".join(line for name in names.split() for line in tables[name]))
    return proving_ahead.with_proofs(read_export(file), TRUST, processes)


def findings(lines):
    found = []
    try:
        for report in verify_tables(lines, TRUST):
            found.append(report)
    except UnreadableError as error:
        found.append(str(error))
    return found


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(proving_ahead, "BATCH", 1)
    monkeypatch.setattr(whole_store, "BATCH", 1)


def test_every_sound_table_after_the_first_is_verified_elsewhere(tables):
    assert sum(line.proof is not None for line in lines_of(tables, "a b altered c", 2)) == 2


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
    ],
)
def test_a_file_gets_the_same_findings(tables, names, verdicts):
    found = findings(lines_of(tables, names, 2))
    assert found == findings(lines_of(tables, names, 1))
    assert [each.verdict for each in found if isinstance(each, Report)] == verdicts.split()


def test_a_store_gets_the_same_findings(site):
    anna, env = site.player(), site.service.get(AuditEnv)
    *_, damaged = [anna.create(bots=["easy", "easy"]) for _ in range(5)]
    env.tables.client.xadd(layout.stream(damaged), {"h": "x", "m": "x", "b": "x"}, id="99-0")
    site.run_due()
    one, two = (set(whole_store.verify_store(env, store_trust(env), n)) for n in (1, 2))
    assert one == two
    assert {each.table for each in two if isinstance(each, Report) and each.fault} == {damaged}
