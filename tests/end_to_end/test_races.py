"""Many requests at once, spread over the API's processes."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import httpx

from tests.support.clients import QUICK, Caller, seat_everyone
from tests.support.deals import EVEN

RACERS = 50
PASS = {"type": "bid", "contract": "pass"}


def race(callers, request):
    """Each racer has its own client: a crowded httpx pool can close a connection that is in use."""
    start = Barrier(RACERS)

    def run(caller):
        url = caller.http.base_url
        with httpx.Client(base_url=url, timeout=60, trust_env=False, verify=False) as http:
            start.wait()
            return request(Caller(http, caller.token))

    with ThreadPoolExecutor(RACERS) as pool:
        return list(pool.map(run, callers))


def statuses(responses):
    return Counter(response.status_code for response in responses)


def count(events, kind):
    return sum(event["type"] == kind for event in events)


def dealt(server):
    players = [server.player() for _ in range(3)]
    table = seat_everyone(
        server.operator, players, first_dealer=2, preset_deals=[EVEN], rules=QUICK
    )
    return players[0], table


def test_fifty_requests_for_one_turn_give_one_move(server):
    anna, table = dealt(server)
    answers = race([anna] * RACERS, lambda racer: racer.send(table, PASS))
    assert statuses(answers) == {200: 1, 409: 49}
    assert count(anna.events(table), "bid_made") == 1


def test_fifty_copies_of_one_request_all_succeed_and_give_one_move(server):
    anna, table = dealt(server)
    answers = race([anna] * RACERS, lambda racer: racer.send(table, PASS, key="tap"))
    assert statuses(answers) == {200: 50}
    assert count(anna.events(table), "bid_made") == 1


def test_fifty_requests_for_the_last_seat_give_one_player_and_one_deal(server):
    anna, janis, *hopefuls = (server.player() for _ in range(RACERS + 2))
    table = seat_everyone(anna, [anna, janis], rules=QUICK)
    answers = race(hopefuls, lambda racer: racer.post(f"/v1/tables/{table}/seats"))
    assert statuses(answers) == {200: 1, 409: 49}
    events = anna.events(table)
    assert (count(events, "player_seated"), count(events, "deal_started")) == (3, 1)


def test_fifty_copies_of_one_creation_make_one_table(server):
    anna = server.player()
    answers = race([anna] * RACERS, lambda racer: racer.post("/v1/tables", {}, key="new"))
    assert statuses(answers) == {201: 50}
    assert len({answer.json()["id"] for answer in answers}) == 1
