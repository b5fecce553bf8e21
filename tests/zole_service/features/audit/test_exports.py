"""Exports from the service: the public one, an operator's, and CSV."""

import csv
import gzip
import io

import pytest

from tests.support.clients import ok, refused
from tests.support.histories import first, parse, report, reports, run_zole
from zole import Actor
from zole_service.eventstore.receipts import parse_receipt
from zole_service.text.printable import as_csv


def in_second_deal(view):
    return view["deal"]["number"] == 2 and view["deal"]["phase"] == "playing"


def keys_of(site):
    return [key["public_key"] for key in ok(site.nobody.get("/v1/keys"))["keys"]]


def looks(site):
    return [e.details["table"] for e in site.service.log.entries() if e.action == "look_at_hands"]


def rows(raw):
    return list(csv.DictReader(io.StringIO(raw.decode("utf-8-sig"))))


def test_a_closed_tables_public_export_is_proved_by_the_published_key(site, play):
    table = play(site.players(), deals=2)
    response = site.nobody.get(f"/v1/tables/{table}/export")
    assert response.headers["content-type"] == "application/x-ndjson"
    found = report(response.content, keys=keys_of(site))
    assert (found.verdict, found.head) == ("proved", site.nobody.view(table)["head"])
    assert ok(site.nobody.get(f"/v1/tables/{table}/verification")) == found.as_json()


def test_in_play_the_export_verifies_and_holds_no_live_card_or_seed(site, play):
    players = site.players()
    table = play(players, deals=3, until=in_second_deal)
    mover = players[players[0].view(table)["turn"]["seat"]]
    receipt = mover.act(table, mover.view(table)["legal_actions"][0])["receipt"]
    exports = {who.get(f"/v1/tables/{table}/export").content for who in (site.operator, *players)}
    (raw,) = exports
    lines = parse(raw)
    opened = {(line["data"]["deal"], "opened" in line) for line in lines if "sealed" in line}
    assert opened == {(1, True), (2, False), (3, False)}
    live = str(lines[first(lines, "deal_finished")["seq"] :])
    held = [card for who in players for card in who.view(table)["deal"]["hand"]]
    assert (len(held), [card for card in held if f"'{card}'" in live]) == (23, [])
    found = report(raw, keys=keys_of(site), receipts=[parse_receipt(receipt)])
    assert (found.verdict, found.signed_through) == ("unproved", len(lines))
    assert looks(site) == []


@pytest.mark.parametrize("route", ["export", "verification"])
def test_a_private_table_is_not_there_for_outsiders(site, play, route):
    players = site.players()
    path = f"/v1/tables/{play(players, private=True, until=bool)}/{route}"
    refused(site.player("Ilze").get(path), 404, "table_not_found")
    assert players[1].get(path).status_code == 200


def test_an_operators_export_opens_live_hands_but_no_live_seed_and_is_logged(site, play):
    players = site.players()
    over, table = play(players), play(players, deals=3, until=in_second_deal)
    refused(players[0].get(f"/v1/operator/tables/{table}/export"), 403, "operators_only")
    lines = parse(site.operator.get(f"/v1/operator/tables/{table}/export").content)
    sealed = [line["type"] for line in lines if "sealed" in line and "opened" not in line]
    assert sealed == ["seed_committed"] * 2
    assert report(lines, keys=keys_of(site)).fault is None
    assert site.operator.get(f"/v1/operator/tables/{over}/export").status_code == 200
    site.operator.get("/v1/operator/export")
    run_zole("audit", "export", site=site)
    assert looks(site) == [table]
    site.operator.get("/v1/operator/export", open_hands=True)
    run_zole("audit", "export", "--open-hands", site=site)
    assert looks(site) == [table] * 3


def test_all_tables_go_into_one_file_that_verifies(site, play, tmp_path):
    players, path = site.players(), tmp_path / "all.ndjson.gz"
    tables = {play(players): "proved", play(players, until=bool): "unproved"}
    assert (
        parse(run_zole("audit", "export", "-o", path, "--json", site=site).stdout)[0]["tables"] == 2
    )
    found = reports(path.read_bytes(), keys=keys_of(site))
    assert {each.table: each.verdict for each in found} == tables
    assert gzip.decompress(path.read_bytes()) == site.operator.get("/v1/operator/export").content
    only = site.operator.get("/v1/operator/export", status="closed").content
    assert report(only, keys=keys_of(site)).verdict == "proved"


def test_an_export_that_fails_leaves_no_file(site, tmp_path):
    result = run_zole("audit", "export", "ab" * 10, "-o", tmp_path / "out", site=site)
    assert (result.exit_code, "no such table" in result.stderr) == (1, True)
    assert not (tmp_path / "out").exists()
    assert "Cannot write" in run_zole("audit", "export", "-o", tmp_path / "a/b", site=site).stderr


def test_the_score_sheet_adds_up_to_the_tables_scores(site, play):
    table = play([site.player(name) for name in ("=1+1", 'Jānis, "J"', "007")], deals=2)
    sheet = rows(
        run_zole("audit", "export", table, "--format", "score-sheets", site=site).stdout_bytes
    )
    scores = [seat["score"] for seat in site.nobody.view(table)["seats"]]
    assert [int(row["total"]) for row in sheet[3:]] == scores
    assert [sum(int(row["points"]) for row in sheet[seat::3]) for seat in range(3)] == scores
    assert [row["name"] for row in sheet[:3]] == ["'=1+1", 'Jānis, "J"', "'007"]


def test_the_ledger_adds_up_to_each_balance_with_its_corrections(site, play):
    players = site.players()
    play(players, deals=2)
    play(players)
    anna = players[0].id
    site.service.log.record(
        Actor("operator", "x"),
        "correct_balance",
        player=anna,
        chips=-7,
        reason="fault",
    )
    site.run_due()
    everyone = rows(site.operator.get("/v1/operator/export", format="ledgers").content)
    for player in players:
        own = rows(
            site.operator.get("/v1/operator/export", format="ledgers", player=player.id).content
        )
        balance = ok(player.get(f"/v1/players/{player.id}/balance"))["chips"]
        assert sum(int(row["chips"]) for row in own) == balance
        assert len(own) == sum(row["player"] == player.id for row in everyone) >= 3


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("@SUM(A1)", "'@SUM(A1)"),
        (" -2", "' -2"),
        ("＝1", "'＝1"),
        ("1/2", "'1/2"),
        ("\t=1", "\\t=1"),
        ("a\x1b[2J\r\nb", "a\\x1b[2J\\r\\nb"),
        ("a\u202eb", "a\\u202eb"),
        ("Женя 👩‍💻", "Женя 👩‍💻"),
    ],
)
def test_a_name_stays_text_and_a_number_a_number(name, cell):
    raw = b"".join(as_csv(["name", "points"], [[name, -4]]))
    assert rows(raw) == [{"name": cell, "points": "-4"}]
