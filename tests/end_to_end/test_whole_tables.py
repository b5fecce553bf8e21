"""Tables of every size and rule set, over HTTP, with real Redis and real RQ workers."""

import random
import time

import pytest

from tests.support.clients import QUICK, is_closed, play_until, seat_everyone

RULE_SETS = {
    "standard": {},
    "federation": {"preset": "federation"},
    "online": {"preset": "online", "cut": "manual"},
    "staked": {"stake": 10},
}


def mostly_passing(seed):
    chance = random.Random(seed)

    def choose(view):
        actions = [action for action in view["legal_actions"] if action["type"] != "concede"]
        passes = [action for action in actions if action.get("contract") == "pass"]
        return chance.choice(passes if passes and chance.random() < 0.7 else actions)

    return choose


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize("seats", [3, 4, 5])
@pytest.mark.parametrize("people", [3, 1])
def test_a_table_plays_to_its_close_and_its_scores_sum_to_zero(server, people, seats, rules):
    players = [server.player() for _ in range(people)]
    table = seat_everyone(
        players[0],
        players,
        seats=seats,
        bots=["easy"] * (seats - people),
        rules=QUICK | RULE_SETS[rules] | {"deals": 3},
    )

    view = play_until(
        table, players, is_closed, mostly_passing(f"{seats}{rules}"), lambda: time.sleep(0.02)
    )

    scores = [seat["score"] for seat in view["seats"]]
    assert (view["closed_reason"], view["deals_played"], sum(scores)) == ("completed", 3, 0)
    events = players[0].events(table)
    lines = [event["data"]["payments"] for event in events if "payments" in event["data"]]
    assert [sum(column) for column in zip(*lines, strict=True)] == scores
    assert [event["seq"] for event in events] == list(range(1, view["version"] + 1))
    assert "timeout" not in {event["by"]["kind"] for event in events}
