"""docs/contributors/events.md: the service computes its test vectors, and its verifier agrees."""

import json
import re
import shutil
import subprocess
from hashlib import sha256
from itertools import islice
from pathlib import Path

import pytest

from tests.support.chains import ChainedDriver, eventful_table
from tests.support.driving import OPERATOR, Driver, player
from tests.support.histories import (
    KEY,
    OTHER_KEY,
    TABLE,
    as_bytes,
    changed,
    export_of,
    first,
    rechained,
    report,
    sample,
)
from zole import Actor, shuffle
from zole.codec import EVENT_TYPES, field_types
from zole.commands import CloseTable, Cut, RenewSecrets
from zole.events import SeedCommitted
from zole.sight import is_unsealed
from zole_service.eventstore.envelope import Head, canonical, make_commit, signed_message
from zole_service.eventstore.receipts import issue_receipt
from zole_service.features.audit.samples import sample_files, sample_keys
from zole_service.features.tables.event_format import TABLE_EVENTS

ROOT = Path(__file__).parents[3]
PAGE = ROOT / "docs" / "contributors" / "events.md"


def chain_vectors(seed):
    def hashed(value):
        return sha256(bytes.fromhex(value)).hexdigest()

    found, values = {}, []
    for seat, secret in ((0, "aa" * 32), (2, "bb" * 32)):
        values.append(hashed(secret))
        found |= {f"secret, seat {seat}": secret, f"value, seat {seat}": values[-1]}
        found[f"tip, seat {seat}"] = hashed(values[-1])
    pool = shuffle.pool_of(values)
    cut = shuffle.auto_cut(seed.secret, pool)
    layout = shuffle.cut_and_deal(shuffle.shuffled_pack(seed.secret, pool), cut)
    return found | {
        "chained pool": pool,
        "its cut": str(cut),
        "its forehand": " ".join(layout.hands[0]),
        "its talon": " ".join(layout.talon),
        "if 2 misses": shuffle.pool_of(values[:1]),
    }


def vectors(monkeypatch):
    seed = shuffle.Seed.of(bytes(range(32)))
    digests = [shuffle.entropy_digest(text) for text in ("Anna", "Jānis")]
    pool = shuffle.mix_entropy(shuffle.mix_entropy(shuffle.NO_ENTROPY, digests[0]), digests[1])
    pack, cut = shuffle.shuffled_pack(seed.secret, pool), shuffle.auto_cut(seed.secret, pool)
    layout = shuffle.cut_and_deal(pack, cut)
    dealer, rounds = shuffle.draw_for_dealer(seed.secret, pool, 4)

    monkeypatch.setattr("secrets.token_hex", lambda size: "5a" * size)
    event = SeedCommitted(1, *seed)
    commit = make_commit(
        TABLE_EVENTS, TABLE, Head(1, "ab" * 32), 1_799_172_002_120, Actor("service"), [event], KEY
    )
    (record,) = commit.records()
    return {
        "seed": seed.secret,
        "commitment": seed.commitment,
        "digest of Anna": digests[0],
        "digest of Jānis": digests[1],
        "pool": pool,
        "first block": bytes(
            islice(shuffle._random_bytes(seed.secret, pool, b"shuffle"), 32)
        ).hex(),
        "pack": " ".join(pack),
        "auto cut": str(cut),
        **{
            name: " ".join(hand)
            for name, hand in zip(("forehand", "second", "third"), layout.hands, strict=True)
        },
        "talon": " ".join(layout.talon),
        "draw of 4 seats": "; ".join(" ".join(card for _, card in drawn) for drawn in rounds),
        "dealer": str(dealer),
        **chain_vectors(seed),
        "opened": canonical(record.content.opened).decode(),
        "sealed": record.chained["sealed"],
        "chained": canonical(record.chained).decode(),
        "hash": record.hash,
        "private key": "11" * 32,
        "public key": KEY.public_key,
        "key id": KEY.id,
        "signature": KEY.sign(signed_message(TABLE, 2, record.hash)),
        "receipt": issue_receipt(TABLE, commit.head, KEY),
    }


def test_the_pages_vectors_are_what_the_service_computes(monkeypatch):
    section = PAGE.read_text(encoding="utf-8").partition("## Test vectors")[2]
    assert dict(re.findall(r"^(\S.*?) += (.*)$", section, re.MULTILINE)) == vectors(monkeypatch)


def test_the_page_lists_every_event_with_its_public_and_sealed_fields():
    rows = re.findall(
        r"^\| `(\w+)` \|([^|]*)\|([^|]*)\|",
        PAGE.read_text(encoding="utf-8").partition("## Types")[2],
        re.MULTILINE,
    )
    listed = {name: [re.findall(r"`(\w+)`", cell) for cell in cells] for name, *cells in rows}
    for name, kind in EVENT_TYPES.items():
        public = [field for field in field_types(kind) if field not in kind.sealed]
        assert listed[name] == [public, list(kind.sealed)], name


@pytest.fixture
def node(tmp_path):
    if not shutil.which("node"):
        pytest.skip("Node.js is not installed")

    def verify(lines, *keys):
        (path := tmp_path / "export.ndjson").write_bytes(as_bytes(lines))
        command = ["node", ROOT / "verifier" / "verify.mjs", path, *keys]
        result = subprocess.run(command, capture_output=True, text=True)
        return result.returncode, result.stdout + result.stderr

    return verify


def test_the_javascript_verifier_proves_the_samples(node):
    code, said = node(
        [line for path in sample_files() for line in sample(path.stem)], *sample_keys()
    )
    assert (code, said.count(": proved")) == (0, len(sample_files())), said
    assert "5 shuffles" in said


def test_the_javascript_verifier_proves_a_rondo_table_with_a_buy_in(node):
    history = ROOT / "tests" / "golden" / "histories" / "rondo-with-a-buy-in.ndjson"
    code, said = node(list(map(json.loads, history.read_text().splitlines())), KEY.public_key)
    assert (code, "3 shuffles" in said) == (0, True), said


def test_the_javascript_verifier_follows_tied_draws_and_renewed_seeds(node):
    lines = []
    for seed in range(200):
        driver = Driver(3, seed=seed, table={"first_dealer": None})
        driver.send(RenewSecrets(), OPERATOR)
        driver.send(CloseTable("other"), OPERATOR)
        lines += export_of(driver, f"{seed:020x}")
    assert any(len(line["data"].get("rounds", ())) > 1 for line in lines)
    code, said = node(lines, KEY.public_key)
    assert (code, said.count("2 shuffles")) == (0, 200), said


def test_both_verifiers_say_whose_word_each_deal_rests_on(node):
    lines = export_of(eventful_table())
    assert list(map(str, report(lines).shuffles)) == [
        "Deal 1 rests on the word of p0, p1, p2.",
        "Deal 2 rests on the word of p0, p2. Missed reveals: p1.",
        "Deal 3 rests on the word of p0, p2.",
        "Deal 4 rests on no player's word.",
        "Deal 5 rests on the word of p1.",
    ]
    code, said = node(lines, KEY.public_key)
    assert (code, said.splitlines()[1:]) == (
        0,
        [
            "  deal 1 rests on the word of p0, p1, p2",
            "  deal 2 rests on the word of p0, p2; p1 missed a reveal, a choice between two deals",
            "  deal 3 rests on the word of p0, p2",
            "  deal 4 rests on no player's word",
            "  deal 5 rests on the word of p1",
        ],
    )


def test_both_verifiers_name_each_cut_by_hand_and_loose_entropy(node):
    driver = ChainedDriver(chained=(), table={"first_dealer": 2}, cut="manual", deals=2)
    driver.send(Cut(3), player(1), entropy=shuffle.entropy_digest("mine"))
    driver.concede()
    driver.concede()
    found = report(lines := export_of(driver))
    assert [(x.cut_by_seat, x.loose_entropy) for x in found.shuffles] == [(1, False), (2, True)]
    assert [x.code for x in found.caveats] == ["no_player_entropy", "loose_entropy", "cut_by_hand"]
    first_deal, second = node(lines, KEY.public_key)[1].splitlines()[1:]
    assert ("loose" in first_deal, "seat 1 cut by hand" in first_deal) == (False, True)
    assert ("loose" in second, "seat 2 cut by hand" in second) == (True, True)


def _with_data(lines, kind, **data):
    return changed(lines, first(lines, kind)["seq"], lambda line: line["data"].update(data))


def _without(lines, kind):
    return [line for line in lines if line is not first(lines, kind)]


def _fixed_twice(lines):
    seq = first(lines, "reveals_opened")["seq"]
    return [*lines[:seq], *lines[seq - 1 :]]


@pytest.mark.parametrize(
    "forge",
    [
        lambda lines: _with_data(lines, "value_revealed", value="ab" * 32),
        lambda lines: _with_data(lines, "chain_committed", tip="ab" * 32),
        lambda lines: _without(lines, "reveal_missed"),
        lambda lines: _without(lines, "reveals_opened"),
        lambda lines: _without(lines, "chains_ended"),
        _fixed_twice,
    ],
)
def test_both_verifiers_catch_a_forged_chain_even_if_it_is_signed(node, forge):
    lines = rechained(forge(export_of(eventful_table())), KEY)
    assert (report(lines).verdict, node(lines, KEY.public_key)[0]) == ("unsound", 1)


def test_the_javascript_verifier_leaves_a_live_or_untrusted_table_unproved(node):
    driver = Driver(deals=2)
    driver.finish_deal()
    live = export_of(driver, is_open=lambda deal: is_unsealed(driver.table, deal))
    assert node(live, KEY.public_key)[0] == 3
    assert node(sample("given-up"), OTHER_KEY.public_key)[0] == 3


@pytest.mark.parametrize(
    ("kind", "change", "forge", "reason"),
    [
        ("card_played", lambda x: x["data"].update(card="XX"), list, "hash"),
        ("cards_dealt", lambda x: x["opened"].update(salt="0" * 32), list, "sealed"),
        ("cards_dealt", lambda x: x.pop("opened"), list, "withheld"),
        ("deal_finished", lambda x: x.pop("signature"), list, "signature"),
        ("deal_finished", lambda x: x["data"].update(deal=9), rechained, "signature"),
        ("seed_committed", lambda x: x["opened"]["data"].update(seed="0" * 64), None, "commitment"),
        ("cards_dealt", lambda x: x["opened"]["data"]["talon"].reverse(), None, "shuffle"),
        ("pack_cut", lambda x: x["data"].update(position=26), None, "cut"),
        ("dealer_drawn", lambda x: x["data"].update(dealer=7), None, "draw"),
    ],
)
def test_the_javascript_verifier_names_a_forged_event(node, kind, change, forge, reason):
    lines = rechained(sample("three-seats"), KEY)
    seq = first(lines, kind)["seq"]
    forged = changed(lines, seq, change)
    code, said = node(forge(forged) if forge else rechained(forged, KEY), KEY.public_key)
    assert (code, f"seq {seq}:" in said, reason in said) == (1, True, True), said


def test_the_javascript_verifier_names_a_line_that_is_no_event(node):
    assert node([*sample("given-up")[:2], []]) == (2, "line 3: not an event\n")
