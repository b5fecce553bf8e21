"""Many requests at once, spread over the API's processes."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from tests.support.clients import QUICK, seat_everyone
from tests.support.deals import EVEN

RACERS = 50


def race(request):
    start = Barrier(RACERS)

    def run(number):
        start.wait()
        return request(number)

    with ThreadPoolExecutor(RACERS) as pool:
        return list(pool.map(run, range(RACERS)))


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
    answers = race(lambda _: anna.send(table, {"type": "bid", "contract": "pass"}))
    assert statuses(answers) == {200: 1, 409: 49}
    assert count(anna.events(table), "bid_made") == 1


def test_fifty_copies_of_one_request_all_succeed_and_give_one_move(server):
    anna, table = dealt(server)
    answers = race(lambda _: anna.send(table, {"type": "bid", "contract": "pass"}, key="tap"))
    assert statuses(answers) == {200: 50}
    assert count(anna.events(table), "bid_made") == 1


def test_fifty_requests_for_the_last_seat_give_one_player_and_one_deal(server):
    anna, janis, *hopefuls = (server.player() for _ in range(RACERS + 2))
    table = seat_everyone(anna, [anna, janis], rules=QUICK)
    answers = race(lambda number: hopefuls[number].post(f"/v1/tables/{table}/seats"))
    assert statuses(answers) == {200: 1, 409: 49}
    events = anna.events(table)
    assert (count(events, "player_seated"), count(events, "deal_started")) == (3, 1)


def test_fifty_copies_of_one_creation_make_one_table(server):
    anna = server.player()
    answers = race(lambda _: anna.post("/v1/tables", {}, key="new"))
    assert statuses(answers) == {201: 50}
    assert len({answer.json()["id"] for answer in answers}) == 1
