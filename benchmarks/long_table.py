"""What a move costs at deal 1,000 against deal 1, with the table in memory and without."""

import argparse
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import mean

from tests.support.clients import QUICK, seat_everyone
from tests.support.in_process import InProcess
from tests.support.redis_server import DURABLE, RedisServer
from zole import Actor, legal_actions, parse_move
from zole_service.features.tables.aggregate import CommandRequest

SAMPLE_DEALS = 30


def next_move(site, table):
    state = site.service.tables.load(table).table
    return state.turn.seat, legal_actions(state, state.turn.seat)[0]


def play_ahead(site, table, deals):
    def order(loaded):
        state, seat = loaded.table, loaded.table.turn.seat
        move = parse_move(legal_actions(state, seat)[0])
        return CommandRequest(move, Actor("player", state.seats[seat].player))

    while site.service.tables.change(table, order).table.deals_played < deals:
        pass


def timed_move(site, client, players, table, cold):
    seat, action = next_move(site, table)
    if cold:
        site.service.tables._cache.clear()
    started = time.perf_counter()
    answer = client.post(f"/v1/tables/{table}/actions", json=action, headers=players[seat].headers)
    elapsed = time.perf_counter() - started
    if answer.status_code != 200:
        raise RuntimeError(answer.text)
    return elapsed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=1_000)
    deals = parser.parse_args().deals
    with tempfile.TemporaryDirectory() as scratch, RedisServer(scratch, *DURABLE) as redis:
        site = InProcess(redis.url, Path(scratch, "data"))
        with closing(site.service):
            players, client = site.players(), site.app.test_client()
            old = seat_everyone(players[0], players, rules=QUICK)
            redis.client.config_set("appendfsync", "no")
            play_ahead(site, old, deals - 1)
            redis.client.config_set("appendfsync", "always")
            for cold in (False, True):
                early, late = [], []
                for _ in range(SAMPLE_DEALS):
                    new = seat_everyone(players[0], players, rules=QUICK)
                    # Move for move in turn, so that both meet the same noise.
                    while site.service.tables.load(new).table.deals_played == 0:
                        early.append(timed_move(site, client, players, new, cold))
                        late.append(timed_move(site, client, players, old, cold))
                print(
                    f"{'cold' if cold else 'warm'}: {mean(early) * 1000:.2f} ms at deal 1, "
                    f"{mean(late) * 1000:.2f} ms from deal {deals} on, "
                    f"ratio {mean(late) / mean(early):.2f} (target 1.20)"
                )


if __name__ == "__main__":
    main()
