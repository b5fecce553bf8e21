import csv
import io
import json

import pytest
from click.testing import CliRunner

from tests.support.chips import STAKED, WHY, funded, pay, play_a_deal, wallet
from tests.support.clients import ok, refused, seat_everyone
from zole.instants import format_instant, parse_instant
from zole_service.cli.main import zole
from zole_service.features.ledger import balances
from zole_service.features.ledger.statements import Span

STATEMENT = "/v1/operator/statement"


def statement(site, **query):
    site.run_due()
    return ok(site.operator.get(STATEMENT, **query))


def rows(response):
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))


def turn_of_the_period(site):
    site.run_due()
    site.advance(1)
    return format_instant(site.time.now)


def test_a_period_that_has_ended_never_changes_while_its_table_plays_on(site):
    players = funded(site, 2000)
    anna, table = players[0], seat_everyone(players[0], players, rules=STAKED)
    first = play_a_deal(table, players)
    end = turn_of_the_period(site)
    last_moment = format_instant(site.time.now - 1)

    def reports():
        ledger = site.operator.get("/v1/operator/export", format="ledgers", until=last_moment)
        return statement(site, until=end), statement(site, until=end, player=anna.id), rows(ledger)

    everyone, own, ledger = before = reports()
    second = play_a_deal(table, players)
    correction = WHY | {"chips": 7, "reference": "ticket 1"}
    ok(site.operator.post(f"/v1/operator/players/{anna.id}/corrections", correction), 201)
    ok(site.operator.post(f"/v1/operator/tables/{table}/reversals", WHY | {"deal": 1}), 201)
    ok(site.operator.post(f"/v1/operator/tables/{table}/close", WHY))

    assert reports() == before
    assert (everyone["opening"], everyone["closing"], everyone["final"]) == (0, 6000, True)
    assert own["closing"] == 2000 + first[0]
    assert sorted(row["kind"] for row in ledger) == ["deal"] * 3 + ["deposit"] * 3
    later = statement(site, since=end, player=anna.id)
    assert (later["opening"], later["final"]) == (own["closing"], False)
    assert later["closing"] == wallet(anna)[0]
    assert {(line["kind"], line["chips"], line["reference"]) for line in later["lines"]} == {
        ("deal", second[0], None),
        ("correction", 7, "ticket 1"),
        ("reversal", -first[0], f"{table}/1"),
    }
    ledger = rows(site.operator.get("/v1/operator/export", format="ledgers", since=end))
    assert {row["deal"] for row in ledger if row["kind"] == "deal"} == {"2"}
    assert "ticket 1" in [row["reference"] for row in ledger]


def test_pages_csv_and_the_command_give_the_same_lines(site):
    players = funded(site)
    play_a_deal(seat_everyone(players[0], players, rules=STAKED), players)
    site.run_due()
    ok(pay(site, players[0], -5, "=SUM(A1)"), 201)
    whole, paged, after = statement(site), [], {}
    while after is not None:
        page = statement(site, limit=1, **after)
        paged += page["lines"]
        after = None if page["next"] is None else {"after": page["next"]}
    env = {"ZOLE_REDIS_URL": site.settings.redis_url, "ZOLE_DATA_DIR": str(site.settings.data_dir)}
    sheet = site.operator.get(STATEMENT, format="csv")
    opening, *lines, closing = rows(sheet)

    assert paged == whole["lines"]
    assert json.loads(CliRunner().invoke(zole, "audit statement", env=env).stdout) == whole
    printed = CliRunner().invoke(zole, "audit statement --format csv", env=env).stdout_bytes
    assert printed == sheet.content
    assert [int(row["chips"]) for row in lines] == [line["chips"] for line in paged]
    assert (opening["balance"], lines[-1]["balance"], closing["balance"]) == ("0", "2995", "2995")
    assert lines[-1]["reference"] == "'=SUM(A1)"


def test_balances_brought_forward_spare_the_entries_before_and_are_never_trusted(site, monkeypatch):
    monkeypatch.setattr(balances, "PAGE", 4)
    anna, janis = site.players(2)
    for number in range(1, 21):
        ok(pay(site, anna if number % 2 else janis, number), 201)
    since, client = turn_of_the_period(site), site.service.redis
    store, read = site.service.get(balances.BookedBalances)._register.store, []
    entries = store.entries
    monkeypatch.setattr(store, "entries", lambda a, b: read.append(b - a) or entries(a, b))

    def openings():
        return [statement(site, since=since, **who)["opening"] for who in ({}, {"player": anna.id})]

    assert openings() == [210, 100]
    assert max(read) <= 4
    (key,) = client.keys(balances.KEYS)
    forged = [note.replace(b"|100|", b"|999|") for note in client.zrange(key, 0, -1)]
    client.delete(key)
    client.zadd(key, dict.fromkeys(forged, 0))
    assert openings() == [210, 100]


@pytest.mark.parametrize(
    ("since", "until", "first", "after_last"),
    [
        ("2027-03-01", "2027-03-31", "2027-02-28T22:00Z", "2027-03-31T21:00Z"),
        (
            "2027-01-05T18:00:00.0001Z",
            "2027-01-05",
            "2027-01-05T18:00:00.001Z",
            "2027-01-05T22:00Z",
        ),
        ("2027-10-31", "2027-10-31", "2027-10-30T21:00Z", "2027-10-31T22:00Z"),
        ("2027-01-05T18:00", "2027-01-05T19:00:00 01:00", "2027-01-05T16:00Z", "2027-01-05T18:00Z"),
    ],
)
def test_days_are_whole_in_the_operators_zone(since, until, first, after_last):
    span = Span.of(since, until, "Europe/Riga")
    assert span[:2] == (parse_instant(first), parse_instant(after_last))


@pytest.mark.parametrize(
    "query",
    [
        {"zone": "Riga"},
        {"zone": "../etc"},
        {"zone": "Europe"},
        {"since": "January"},
        {"zone": "Europe/Riga", "until": "2027-10-31T03:30"},
        {"until": "9999-12-31"},
        {"since": "2027-02-01", "until": "2027-01-01"},
    ],
)
def test_a_mistaken_period_is_named(site, query):
    problem = refused(site.operator.get(STATEMENT, **query), 422, "invalid_request")
    assert problem["errors"][0]["field"] == list(query)[-1]
