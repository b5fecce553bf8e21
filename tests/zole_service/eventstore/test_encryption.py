"""Whoever can read Redis, its files or the log learns no hidden card and no seed."""

import json
import random
import shutil
import time
from functools import partial
from pathlib import Path

import pytest
import redis
from structlog.testing import CapturingLogger

from tests.support import layout, outsider
from tests.support.clients import QUICK, is_closed, ok, play_until, seat_everyone
from tests.support.deals import EVEN, preset
from tests.support.in_process import InProcess
from tests.support.redis_groups import Cluster, Sentinelled
from tests.support.redis_server import DURABLE, RedisServer
from tests.support.server import Server
from zole_service.eventstore.chains import read_entries
from zole_service.eventstore.ciphers import Cipher
from zole_service.eventstore.entries import is_encrypted
from zole_service.eventstore.errors import TamperedError
from zole_service.eventstore.keys import outbox_key
from zole_service.eventstore.macs import Mac
from zole_service.eventstore.snapshots import Snapshot
from zole_service.features.tables.refusal_store import Refusals
from zole_service.features.tournaments.repository import Tournaments
from zole_service.redis import disk_files
from zole_service.store_format import claim_store

pytestmark = pytest.mark.real_redis

STORE_1 = Path(__file__).parents[2] / "golden" / "store-1"
REFUSAL = {"seat": 0, "action": {"card": "refused"}, "turn": {"number": 1, "seat": 0}}
PACK = " ".join(" ".join(cards) for cards in (*EVEN["hands"], EVEN["talon"])).split()


@pytest.fixture
def durable(tmp_path):
    with RedisServer(tmp_path, *DURABLE, "--aof-use-rdb-preamble", "no") as server:
        yield server


@pytest.fixture
def site(durable, tmp_path):
    (tmp_path / "data").mkdir()
    shutil.copy(STORE_1 / "keys.json", tmp_path / "data")
    site = InProcess(durable.url, tmp_path / "data")
    yield site
    site.service.close()


def sealed_parts(repository, id):
    records = repository.streams.records(id, repository.streams.last_seq(id))
    return [record.content.opened for record in records if record.content.opened]


def salts_and_seeds(repository, id):
    parts = sealed_parts(repository, id)
    return {text for part in parts for text in (part["salt"], part["data"].get("seed")) if text}


def found(secrets, text):
    return {secret for secret in secrets if secret.encode() in text}


def bury_after_a_refusal(players, table):
    """Seat 0 declares a lielais, tries to bury another's card, and buries two of its own."""
    view = players[0].act(table, {"type": "bid", "contract": "lielais"})
    burial, foreign = view["legal_actions"][0], players[1].view(table)["deal"]["hand"][0]
    wrong = burial | {"cards": [burial["cards"][0], foreign]}
    assert players[0].send(table, wrong, "wrong").status_code == 409
    ok(players[0].send(table, burial, "right"))


def test_nothing_names_a_card_or_a_seed_before_the_first_lead(site, durable, tmp_path, capfd):
    players, tables = site.players(), []
    with durable.client.pubsub() as listener:
        listener.psubscribe("*")
        for options in ({}, {"private": True}, {"preset_deals": [EVEN, EVEN]}):
            tables.append(
                seat_everyone(site.operator, players, first_dealer=2, rules=QUICK, **options)
            )
            listener.ssubscribe(site.service.tables.streams.keys.stream(tables[-1]))
            bury_after_a_refusal(players, tables[-1])
        tables.append(players[0].create())
        cup = ok(
            players[0].post("/v1/tournaments", {"name": "Cup", "rounds": 1, "rules": {"deals": 4}}),
            201,
        )["id"]
        ok(site.operator.get(f"/v1/operator/tables/{tables[0]}/state"))
        site.run_due()
        heard = list(iter(lambda: listener.get_message(timeout=0.1), None))
        published = [m["data"] for m in heard if m["type"].endswith("message")]
    assert any(m["type"] == "smessage" for m in heard)

    secrets = salts_and_seeds(site.service.get(Tournaments), cup)
    assert len(secrets) == 2
    for table in tables:
        secrets |= salts_and_seeds(site.service.tables, table)
    logged = "".join(capfd.readouterr()).encode()
    stored = outsider.in_redis(durable.client), outsider.in_files(tmp_path)
    for text in (*stored, b"\n".join(published), logged):
        assert (outsider.CARD.findall(text), found(secrets, text)) == ([], set())


def test_a_finished_deal_does_not_give_away_the_next(site, durable, tmp_path):
    players = site.players()
    table = seat_everyone(site.operator, players, rules=QUICK)
    play_until(table, players, lambda view: view["deals_played"] == 1)
    site.advance(1)
    site.run_due()
    secrets = salts_and_seeds(site.service.tables, table)
    assert found(secrets, outsider.in_redis(durable.client) + outsider.in_files(tmp_path)) == set()


def test_lengths_do_not_depend_on_hidden_cards(site):
    players, tables, lengths = site.players(), site.service.tables, set()
    table = seat_everyone(site.operator, players, first_dealer=2, preset_deals=[EVEN], rules=QUICK)
    bury_after_a_refusal(players, table)
    loaded = tables.load(table)
    commits = list(tables.streams.commits(table, loaded.head.seq))

    for seed in range(20):
        other = dict(zip(PACK, random.Random(seed).sample(PACK, len(PACK)), strict=True))

        def swapped(value, other=other):
            text = outsider.CARD.sub(
                lambda card: b'"%b"' % other[card[1].decode()].encode(), json.dumps(value).encode()
            )
            return json.loads(text)

        entries = [
            tables.streams.pack(
                commit._replace(
                    contents=[c._replace(opened=swapped(c.opened)) for c in commit.contents]
                )
            )
            for commit in commits
        ]
        cards = [*other.values()]
        deal = preset(*(" ".join(cards[start : start + 8]) for start in range(0, 26, 8)))
        twin = seat_everyone(
            site.operator, players, first_dealer=2, preset_deals=[deal], rules=QUICK
        )
        bury_after_a_refusal(players, twin)
        snapshot = tables.streams.snapshots.pack(table, Snapshot(*tables.load(twin)[1:3]))
        ok(
            site.operator.post(
                f"/v1/operator/tables/{twin}/close", {"reason": "other", "note": "."}
            )
        )
        lengths.add((len(snapshot), *(len(entry.body) for entry in entries)))
    assert len(lengths) == 1


def test_refused_moves_are_all_of_one_length(site):
    players = site.players()
    table = seat_everyone(site.operator, players, first_dealer=2, preset_deals=[EVEN])
    bury_after_a_refusal(players, table)
    for move in ({"type": "play", "card": "QS"}, {"type": "bid", "contract": "pass"}):
        players[0].send(table, move)
    kept = site.service.redis.lrange(f"{layout.key_of(table, 'refusals')}:{players[0].id}", 0, -1)
    assert (len(kept), len(set(map(len, kept)))) == (3, 1)


def test_a_ciphertext_opens_only_whole_and_in_its_place(site):
    cipher = Cipher(site.service.keyring, "one")
    stored = cipher.encrypt("here", b"QC")
    assert cipher.decrypt("here", stored) == b"QC"
    assert cipher.encrypt("here", b"QC")[:12] != stored[:12]
    assert cipher.decrypt("there", stored) is None
    assert Cipher(site.service.keyring, "another").decrypt("here", stored) is None
    for at in range(len(stored)):
        flipped = stored[:at] + bytes([stored[at] ^ 1]) + stored[at + 1 :]
        assert cipher.decrypt("here", flipped) is cipher.decrypt("here", stored[:at]) is None


@pytest.fixture
def earlier(site):
    return store_format_1(site)


def store_format_1(site):
    """The id of a live table of format 1, with its snapshot, outbox and a refused move."""
    client, stored = site.service.redis, json.loads((STORE_1 / "redis.json").read_text())

    def from_hex(fields):
        return {name: bytes.fromhex(value) for name, value in fields.items()}

    for key, entries in stored["streams"].items():
        for name, fields in entries.items():
            client.xadd(key, from_hex(fields), id=name)
    for key, fields in stored["hashes"].items():
        client.hset(key, mapping=from_hex(fields))
    tables = site.service.tables
    table = next(id for id in tables.ids() if tables.load(id).table.status == "playing")
    for name, fields in client.xrange(layout.stream(table)):
        of = f"table {table} {name.decode().partition('-')[0]}"
        client.xadd(outbox_key(layout.shard_of(table)), fields | {"of": of})
    key = f"{layout.key_of(table, 'refusals')}:anna"
    client.rpush(
        key, Mac(site.service.keyring, "refusal-1").seal(key, json.dumps(REFUSAL).encode())
    )
    client.expire(key, 600)
    client.hset(layout.STORE, "format", 1)
    client.hdel(layout.STORE, "migrated:encrypt_secrets")
    return table


@pytest.mark.parametrize("scripts_before_a_crash", [None, 0, 1, 2, 3, 4])
def test_an_upgrade_leaves_no_live_table_readable(
    site, durable, earlier, tmp_path, monkeypatch, scripts_before_a_crash
):
    tables, client = site.service.tables, site.service.redis
    secrets = salts_and_seeds(tables, earlier) | {"refused"}
    outbox = outbox_key(layout.shard_of(earlier))

    def contents():
        return (
            list(tables.streams.commits(earlier, tables.streams.last_seq(earlier))),
            tables.streams.snapshots.unpack(earlier, tables.streams.snapshots.stored(earlier)),
            [(name, fields[b"of"]) for name, fields in client.xrange(outbox)],
        )

    before = contents()
    assert found(secrets, outsider.in_redis(durable.client)) == secrets
    assert found(secrets, outsider.in_files(tmp_path)) == secrets

    if scripts_before_a_crash is not None:
        execute, allowed = client.execute_command, iter(range(scripts_before_a_crash))

        def execute_until_the_crash(*command, **options):
            if command[0] == "EVALSHA" and next(allowed, None) is None:
                raise redis.ConnectionError
            return execute(*command, **options)

        with monkeypatch.context() as patch:
            patch.setattr(client, "execute_command", execute_until_the_crash)
            with pytest.raises(redis.ConnectionError):
                claim_store(site.service)
    claim_store(site.service)

    assert found(secrets, outsider.in_redis(durable.client) + outsider.in_files(tmp_path)) == set()
    assert contents() == before
    assert site.service.get(Refusals).of(earlier, "anna") == [
        REFUSAL | {"running_turn": REFUSAL["turn"]}
    ]
    assert client.ttl(f"{layout.key_of(earlier, 'refusals')}:anna") > 0


@pytest.mark.parametrize(
    "group", [Cluster, partial(Sentinelled, password="secret")], ids=["cluster", "replica"]
)
def test_an_upgrade_reaches_every_server(tmp_path, group):
    (tmp_path / "data").mkdir()
    shutil.copy(STORE_1 / "keys.json", tmp_path / "data")
    with group(tmp_path, *DURABLE, "--aof-use-rdb-preamble", "no") as servers:
        site = InProcess(servers.url, tmp_path / "data")
        secrets = salts_and_seeds(site.service.tables, store_format_1(site))
        assert found(secrets, outsider.in_files(tmp_path)) == secrets
        claim_store(site.service)
        site.service.close()
        assert found(secrets, outsider.in_files(tmp_path)) == set()


def test_an_upgrade_does_not_make_a_forged_entry_genuine(site, earlier):
    client, key = site.service.redis, layout.stream(earlier)
    seq = site.service.streams.last_seq(earlier) + 1
    client.xadd(key, client.xrevrange(key, count=1)[0][1], f"{seq}-0")
    claim_store(site.service)

    *genuine, forged = read_entries(client, key, 0, 256)
    assert all(map(is_encrypted, genuine))
    with pytest.raises(TamperedError):
        site.service.streams.unpack(earlier, forged)


def test_an_upgrade_says_so_if_redis_may_not_rewrite_its_files(site, durable, earlier, monkeypatch):
    durable.client.execute_command("ACL", "SETUSER", "default", "-bgrewriteaof")
    monkeypatch.setattr(disk_files, "_log", log := CapturingLogger())
    claim_store(site.service)
    assert [call.args for call in log.calls] == [("redis_files_not_rewritten",)]


def test_an_upgrade_that_is_overtaken_keeps_the_moves_made_since(site, earlier, monkeypatch):
    """Another process migrates the store and plays on, while this one is about to write."""
    tables, client = site.service.tables, site.service.redis
    execute, heads = client.execute_command, []

    def execute_late(*command, **options):
        if command[:1] + command[2:4] == ("EVALSHA", 1, layout.stream(earlier)) and not heads:
            other = InProcess(site.settings.redis_url, site.settings.data_dir)
            why = {"reason": "other", "note": "A test."}
            ok(other.operator.post(f"/v1/operator/tables/{earlier}/pause", why))
            heads.append(other.service.tables.load(earlier).head)
            other.service.close()
        return execute(*command, **options)

    monkeypatch.setattr(client, "execute_command", execute_late)
    claim_store(site.service)
    assert [tables.replay(earlier).head] == heads


@pytest.mark.slow
def test_the_jobs_and_logs_of_a_whole_server_hold_no_secret(tmp_path):
    with Server(tmp_path / "data") as server:
        anna = server.player()
        table = anna.create(rules=QUICK | {"deals": 2}, bots=["easy", "easy"])
        wait = partial(time.sleep, 0.02)
        play_until(table, [anna], lambda view: view["deals_played"] == 1, wait=wait)
        text = outsider.in_files(server.data_dir) + server.log.read_bytes()
        play_until(table, [anna], is_closed, wait=wait)
        lines = map(json.loads, anna.get(f"/v1/tables/{table}/export").text.splitlines())

    parts = [line["opened"] for line in lines if "opened" in line]
    secrets = {text for part in parts for text in (part["salt"], part["data"].get("seed")) if text}
    assert b"rq:job:" in text
    assert len(secrets) >= 6
    assert found(secrets, text) == set()
