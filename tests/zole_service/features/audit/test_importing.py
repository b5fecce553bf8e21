import gzip

import pytest

from tests.support.clients import ok, refused
from tests.support.driving import Driver
from tests.support.histories import (
    KEY,
    OTHER_KEY,
    as_bytes,
    changed,
    export_of,
    first,
    parse,
    rechained,
    run_zole,
)
from zole.instants import format_instant
from zole_service.features.audit import importing
from zole_service.features.audit.imported_keys import IMPORTED_KEYS
from zole_service.features.audit.samples import sample_files, sample_keys


def send(site, raw, *keys):
    params = {"public_keys": ",".join(keys)} if keys else None
    return site.operator.request("POST", "/v1/operator/import", content=raw, params=params)


def outcomes(answer):
    return [table["outcome"] for table in answer["tables"]]


def table_keys(site):
    return sorted(key for key in site.service.redis.keys("zole:{[0-9]*") if b":house-" not in key)


@pytest.fixture
def exported(site, play):
    """A closed, staked table: its id, its export, and the key that signed it."""
    table = play(site.players(), deals=3)
    raw = site.nobody.get(f"/v1/tables/{table}/export").content
    return table, raw, site.service.keyring.signing_key.public_key


def test_an_imported_table_is_the_same_table_listed_and_paid_once(site, elsewhere, exported):
    table, raw, key = exported
    assert len(raw) > 64 * 1024
    assert outcomes(ok(send(elsewhere, raw, key))) == ["imported"]
    elsewhere.run_due()
    assert outcomes(ok(send(elsewhere, gzip.compress(raw), key))) == ["unchanged"]
    elsewhere.run_due()

    assert elsewhere.nobody.get(f"/v1/tables/{table}/export").content == raw
    for seat in site.nobody.view(table)["seats"]:
        found = ok(elsewhere.operator.get("/v1/operator/tables", player=seat["player"]))
        assert [each["id"] for each in found["tables"]] == [table]
        assert elsewhere.service.accounts.wallet(seat["player"]).chips == seat["score"] * 5
    assert [entry.action for entry in elsewhere.service.log.entries()] == ["import_table"]
    assert all(elsewhere.service.redis.ttl(name) == -1 for name in table_keys(elsewhere))
    assert run_zole("audit", "verify", site=elsewhere).exit_code == 0
    assert ok(elsewhere.nobody.get("/v1/keys"))["imported_keys"][0]["public_key"] == key


def test_a_services_own_export_needs_no_key(site, exported):
    assert outcomes(ok(send(site, exported[1]))) == ["unchanged"]
    site.service.redis.flushall()
    assert run_zole("audit", "import", "-", site=site, stdin=exported[1]).exit_code == 0
    assert site.nobody.get(f"/v1/tables/{exported[0]}/export").content == exported[1]


def test_nothing_is_stored_of_a_table_that_is_not_proved(elsewhere, exported):
    _, raw, key = exported
    lines = parse(raw)
    late_fault = changed(lines, len(lines), lambda line: line["data"].update(scores=[9, -9, 0]))
    for body, keys, why in (
        (raw, (), "not trusted"),
        (as_bytes(lines[:-1]), (key,), "no close"),
        (as_bytes(rechained(late_fault, KEY)), (KEY.public_key,), f"at seq {len(lines)}"),
    ):
        assert why in refused(send(elsewhere, body, *keys), 409, "import_refused")["detail"]
    cut = refused(send(elsewhere, raw[:-50], key), 400, "unreadable_export")
    assert f"line {len(lines)}" in cut["detail"]
    assert table_keys(elsewhere) == []
    assert ok(elsewhere.nobody.get("/v1/keys"))["imported_keys"] == []


def test_a_history_that_differs_from_the_stored_one_is_refused(site, exported):
    table, raw, _ = exported
    lines = parse(raw)
    seq = first(lines, "cards_buried")["seq"]
    other = rechained(changed(lines, seq, lambda line: line["opened"].update(salt="0" * 32)), KEY)
    problem = refused(send(site, as_bytes(other), KEY.public_key), 409, "import_refused")
    assert "differs from the stored history" in problem["detail"]
    assert site.nobody.get(f"/v1/tables/{table}/export").content == raw
    assert ok(site.nobody.get("/v1/keys"))["imported_keys"] == []


def test_each_table_of_a_file_stands_or_falls_alone(elsewhere, exported, closed):
    _, raw, key = exported
    body = as_bytes(closed[:40]) + raw + b"not json\n"
    result = run_zole(
        "audit", "import", "-", "--public-key", key, "--json", site=elsewhere, stdin=body
    )
    *tables, summary = parse(result.stdout)
    assert [table["outcome"] for table in tables] == ["refused", "imported"]
    assert summary == {"summary": {"imported": 1, "unchanged": 0, "refused": 1}}
    assert (result.exit_code, "not JSON" in result.stderr) == (1, True)


def test_two_imports_of_one_table_at_once_store_it_once(elsewhere, exported, monkeypatch):
    _, raw, key = exported
    store = importing.store_whole

    def overtaken(*arguments):
        monkeypatch.setattr(importing, "store_whole", store)
        assert outcomes(ok(send(elsewhere, raw, key))) == ["imported"]
        return store(*arguments)

    monkeypatch.setattr(importing, "store_whole", overtaken)
    assert outcomes(ok(send(elsewhere, raw, key))) == ["unchanged"]
    assert not [name for name in table_keys(elsewhere) if b"import" in name]


def test_players_ids_that_could_pass_for_other_keys_are_refused(site):
    driver = Driver(deals=1)
    driver.finish_deal()
    problem = refused(
        send(site, as_bytes(export_of(driver)), KEY.public_key), 409, "import_refused"
    )
    assert "players' ids" in problem["detail"]


def test_a_key_that_is_put_straight_into_redis_is_not_trusted(elsewhere, exported):
    _, raw, key = exported
    ok(send(elsewhere, raw, key))
    redis = elsewhere.service.redis
    redis.hset(IMPORTED_KEYS, OTHER_KEY.public_key, redis.hget(IMPORTED_KEYS, key))
    redis.hset(IMPORTED_KEYS, key, "forged")
    assert ok(elsewhere.nobody.get("/v1/keys"))["imported_keys"] == []
    assert run_zole("audit", "verify", site=elsewhere).exit_code == 3
    ok(send(elsewhere, raw, key))
    assert run_zole("audit", "verify", site=elsewhere).exit_code == 0


def test_only_an_operator_imports_and_only_so_much(site, monkeypatch):
    refused(site.player().post("/v1/operator/import"), 403, "operators_only")
    refused(send(site, b"", "nonsense"), 422, "invalid_request")
    monkeypatch.setattr("zole_service.features.audit.routes.operators.MAX_IMPORT_BYTES", 100)
    assert "Gzip it" in refused(send(site, b"\n" * 200), 413, "body_too_large")["detail"]


def test_a_real_server_takes_a_large_import_in_chunks(server):
    paths, params = sample_files(), {"public_keys": ",".join(sample_keys())}
    chunks = (path.read_bytes() for path in paths)
    response = server.operator.request("POST", "/v1/operator/import", content=chunks, params=params)
    for table, path in zip(ok(response)["tables"], paths, strict=True):
        exported = server.nobody.get(f"/v1/tables/{table['table']}/export")
        assert exported.content == path.read_bytes()


def test_a_late_import_changes_no_past_period_of_the_ledgers(site, elsewhere, exported):
    _, raw, key = exported
    elsewhere.time.now = site.time.now + 60_000
    until = format_instant(elsewhere.time.now - 1)

    def lines(**period):
        csv = elsewhere.operator.get("/v1/operator/export", format="ledgers", **period)
        return len(csv.text.splitlines()) - 1

    ok(send(elsewhere, raw, key))
    elsewhere.run_due()
    assert lines(until=until) == 0
    assert lines(since=until) == lines() > 0
