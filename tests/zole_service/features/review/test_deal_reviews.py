import subprocess
import sys

import pytest

from tests.support.clients import QUICK, is_closed, ok, play_until, refused, seat_everyone
from tests.support.deals import STRONG_FOREHAND
from zole_bots import review_deal, warm_up
from zole_service.features.review import report
from zole_service.features.tables.finished_deals import finished_deal
from zole_service.jobs.queues import Queues
from zole_service.jobs.worker import make_worker

pytestmark = pytest.mark.lengthy  # They load the solver.

GROUNDS = {"reason": "fault", "note": "A test."}


def declare(view):
    lielais = [a for a in view["legal_actions"] if a.get("contract") == "lielais"]
    return (lielais or view["legal_actions"])[0]


def played(site, players, deals=1, **table):
    table = seat_everyone(players[0], players, rules=QUICK | {"deals": deals}, **table)
    play_until(table, players, is_closed, declare)
    return table


def work(site):
    warm_up()  # As `zole worker` does: compiling the solver can outlast a job's time limit.
    make_worker(site.service, ("reviews",)).work(burst=True, logging_level="WARNING")


def queue(site):
    return site.service.get(Queues).named["reviews"]


def test_a_review_is_202_until_a_worker_has_made_it_and_asking_twice_makes_one_job(site):
    players = site.players()
    table = seat_everyone(
        site.operator, players, rules=QUICK, first_dealer=2, preset_deals=[STRONG_FOREHAND]
    )
    path = f"/v1/tables/{table}/deals/1/review"
    refused(players[0].get(path), 409, "deal_not_finished")
    play_until(table, players, is_closed, declare)

    for _ in range(2):
        assert ok(players[0].get(path), 202) == {"status": "pending"}
    assert queue(site).count == 1
    work(site)

    review = ok(site.nobody.get(path))
    assert review == {"table": table, **review_deal(players[0].view(table)["last_result"])}
    assert len(review["cards"]) == 24
    assert queue(site).count == 0


def test_a_lost_job_is_replaced_and_a_forged_review_is_not_served(site):
    players, redis = site.players(), site.service.queue_redis
    path = f"/v1/tables/{played(site, players)}/deals/1/review"
    ok(players[0].get(path), 202)
    queue(site).empty()
    [claim] = redis.keys("zole:review:*:claim")
    assert 0 < redis.ttl(claim) <= 15
    redis.delete(claim)
    redis.set(claim.replace(b":claim", b":made"), b"x" * 40)

    ok(players[0].get(path), 202)
    work(site)
    assert ok(players[0].get(path))["deal"] == 1


def test_private_voided_and_unknown_deals_have_no_review(site):
    players = site.players()
    table = seat_everyone(players[0], players, rules=QUICK, private=True)
    ok(site.operator.post(f"/v1/operator/tables/{table}/void", GROUNDS | {"deal": 1}))
    play_until(table, players, lambda view: view["deals_played"] == 1, declare)
    path = f"/v1/tables/{table}/deals/%d/review"

    refused(site.player("Stranger").get(path % 2), 404, "table_not_found")
    refused(players[0].get(path % 1), 409, "deal_voided")
    ok(players[0].get(path % 2), 202)
    refused(players[0].get(path % 3), 409, "deal_not_finished")
    for number in (0, 4, 10**30):
        refused(players[0].get(path % number), 404, "deal_not_found")


def test_every_deal_of_a_long_table_is_found_as_the_players_saw_it(site):
    players = site.players(4)
    table = seat_everyone(players[0], players, seats=4, rules=QUICK | {"deals": 10})
    results = [
        play_until(table, players, lambda view, n=n: view["deals_played"] == n)["last_result"]
        for n in range(1, 11)
    ]
    loaded = site.service.tables.load(table)
    assert loaded.head.seq > 512
    tables = site.service.tables
    found = [finished_deal(tables, loaded, n).result for n in range(1, 11)]
    assert found == [{k: v for k, v in each.items() if k != "parts"} for each in results]


def test_the_api_asks_for_reviews_without_importing_numba(site):
    table = played(site, site.players())
    script = """
import pathlib, sys
from tests.support.in_process import InProcess
site = InProcess(sys.argv[1], pathlib.Path(sys.argv[2]))
assert site.nobody.get(f"/v1/tables/{sys.argv[3]}/deals/1/review").status_code == 202
assert site.operator.get("/v1/operator/giveaways").status_code == 202
assert "numba" not in sys.modules
"""
    arguments = site.settings.redis_url, site.settings.data_dir, table
    subprocess.run([sys.executable, "-c", script, *arguments], check=True)


@pytest.mark.parametrize("slice_seconds", [0, 60])
def test_the_report_is_the_same_in_one_job_or_many(site, monkeypatch, slice_seconds):
    monkeypatch.setattr(report, "SLICE_SECONDS", slice_seconds)
    players = site.players()
    closed = played(site, players, deals=2)
    live = seat_everyone(players[0], players, rules=QUICK)
    play_until(live, players, lambda view: view["deals_played"] == 1, declare)
    uncounted = seat_everyone(site.operator, players, rules=QUICK, preset_deals=[STRONG_FOREHAND])
    play_until(uncounted, players, is_closed, declare)
    paths = [f"/v1/tables/{t}/deals/{n}/review" for t, n in ((closed, 1), (closed, 2), (live, 1))]
    refused(players[0].get("/v1/operator/giveaways"), 403, "operators_only")
    later = {"since": "2200-01-01T00:00", "zone": "Europe/Riga"}
    queries = {}, {"deals": 2}, later, {"player": "0" * 20}
    for query in queries:
        ok(site.operator.get("/v1/operator/giveaways", **query), 202)
    for path in paths:
        ok(site.operator.get(path), 202)
    work(site)

    whole, *parts = (ok(site.operator.get("/v1/operator/giveaways", **q)) for q in queries)
    cards = [card for path in paths for card in ok(site.operator.get(path))["cards"]]
    assert (whole["deals"], whole["limit_reached"]) == (3, False)
    assert {row["name"]: row["given"] for row in whole["players"]} == {
        name: sum(card["payment_lost"] for card in cards if card["seat"] == seat)
        for seat, name in enumerate(("Anna", "Jānis", "Женя"))
    }
    assert {pair["finding"] for pair in whole["pairs"]} == {"too_few_deals"}
    assert [(part["deals"], part["limit_reached"]) for part in parts] == [
        (2, True),
        (0, False),
        (0, False),
    ]
