"""One caller uses a costly operation as hard as the default limits allow, while bystanders play."""

import argparse
import asyncio
import re
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import closing, suppress
from ipaddress import ip_network
from pathlib import Path

import orjson

from benchmarks.moves.connection import Connection
from benchmarks.moves.games import Game
from benchmarks.targets import conclude
from tests.contract.document import OPERATIONS, example_in
from tests.support.clients import OPERATOR_TOKEN, QUICK, ok, seat_everyone
from tests.support.in_process import InProcess
from tests.support.redis_server import DURABLE, RedisServer
from tests.support.server import Server
from zole import Actor, legal_actions, parse_move
from zole_service.features.tables.aggregate import CommandRequest

MOVE_MS, BOT_MS = 250, 1_000
EXPERTS = "190 tables of experts, left"
COSTLY = (
    *(f"GET /v1/tables/{{table_id}}/{part}" for part in ("events", "export", "verification")),
    *("GET /v1/operator/export", "POST /v1/tables"),
)
# Each round's caller comes from a loopback address of its own, and so with its limits unspent.
FLOODERS = map(str, ip_network("127.1.0.0/16").hosts())
WITH_EXPERTS = {"bots": ["expert"] * 2, "rules": QUICK | {"deals": 100, "turn_seconds": 3}}


def play_ahead(site, table, deals):
    def order(loaded):
        state, seat = loaded.table, loaded.table.turn.seat
        move = parse_move(legal_actions(state, seat)[0])
        return CommandRequest(move, Actor("player", state.seats[seat].player))

    while site.service.tables.change(table, order).table.deals_played < deals:
        pass


def request_for(route, values, token):
    method, path = route.split()
    content = OPERATIONS[route].get("requestBody", {}).get("content", {})
    body = (
        orjson.dumps(example_in(content["application/json"]))
        if "application/json" in content
        else b""
    )
    head = f"{method} {path.format_map(values)} HTTP/1.1\r\nHost: zole\r\nConnection: close\r\n"
    return (
        f"{head}Authorization: Bearer {token}\r\nContent-Length: {len(body)}\r\n\r\n".encode()
        + body
    )


async def flood(port, address, request, statuses):
    while True:
        reader, writer = await asyncio.open_connection("127.0.0.1", port, local_addr=(address, 0))
        try:
            with suppress(ConnectionError):
                writer.write(request)
                statuses[status := (await reader.readline())[9:12].decode()] += 1
                while await reader.read(1 << 20):
                    pass
                if status == "429":
                    await asyncio.sleep(1)  # The least that Retry-After asks for.
        finally:
            writer.close()


async def play_with_experts(port, waits, last_views):
    """Notes how long each bot's move takes to come."""
    http = await Connection.open(port)
    token = (await http.call("/v1/players", body={"name": "Dace"}))["token"]
    view = await http.call("/v1/tables", token, WITH_EXPERTS)
    path, turn, since = f"/v1/tables/{view['id']}", None, None
    try:
        while True:
            if view["turn"]["number"] != turn:
                if since:
                    waits.append(time.perf_counter() - since)
                turn = view["turn"]["number"]
                since = time.perf_counter() if view["turn"]["seat"] else None
            if view["turn"]["seat"] == 0:
                view = await http.call(f"{path}/actions", token, view["legal_actions"][0])
            else:
                await asyncio.sleep(0.02)
                view = await http.call(path, token)
    finally:
        last_views.append(view)
        if since:
            waits.append(time.perf_counter() - since)
        closer = await Connection.open(port)
        why = {"reason": "other", "note": "The round is over."}
        await closer.call(f"/v1/operator/tables/{view['id']}/close", OPERATOR_TOKEN, why)
        http.transport.close(), closer.transport.close()


async def one_round(port, request, connections, seconds, last_views):
    moves, bots, statuses = [], [], Counter()
    tasks = [Game(port, moves, pause=0.02).play_on() for _ in range(2)] + [
        play_with_experts(port, bots, last_views)
    ]
    address = next(FLOODERS)
    tasks += [flood(port, address, request, statuses) for _ in range(connections if request else 0)]
    tasks = [asyncio.create_task(task) for task in tasks]
    ended, running = await asyncio.wait(tasks, timeout=seconds, return_when="FIRST_EXCEPTION")
    for task in running:
        task.cancel()
    await asyncio.wait(running)
    for task in ended:
        task.result()
    moves, bots = sorted(moves or [seconds]), bots or [seconds]  # None at all took the whole round.
    return moves[int(0.99 * len(moves))] * 1000, max(bots) * 1000, statuses


def leave_tables_of_experts(guest):
    for _ in range(190):
        table = guest.create(bots=["expert"] * 2, rules=QUICK | {"deals": 100})
        ok(guest.delete(f"/v1/tables/{table}/seats/me"))


def turns_lost(server, last_views):
    """The timeouts at the bystander's tables, up to when they stopped playing."""
    return sum(
        event["type"] == "turn_timed_out" and event["seq"] <= view["version"]
        for view in last_views
        for event in server.operator.events(view["id"])
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=1_000)
    parser.add_argument("--seconds", type=float, default=6)
    parser.add_argument("--connections", type=int, default=100)
    parser.add_argument("--only", help="a pattern of operations, in place of the costly few")
    options = parser.parse_args()

    routes = [*COSTLY, EXPERTS]
    if options.only:
        routes = [route for route in (*OPERATIONS, EXPERTS) if re.search(options.only, route)]
    if not routes:
        parser.error("no operation matches --only")
    missed, last_views = [], []
    with tempfile.TemporaryDirectory() as scratch, RedisServer(scratch, *DURABLE) as redis:
        site = InProcess(redis.url, Path(scratch, "data"), credit_limit=0)
        with closing(site.service):
            players = site.players()
            table = seat_everyone(players[0], players, rules=QUICK)
            redis.client.config_set("appendfsync", "no")
            play_ahead(site, table, options.deals)
            redis.client.config_set("appendfsync", "always")
        values = defaultdict(lambda: "1", table_id=table, player_id=players[0].id)
        # The bystanders of all rounds are at one address, so two of its limits are raised.
        shared = {"address_requests_per_minute": 10**7, "guests_per_hour": 10**7}
        with Server(
            Path(scratch, "data"), redis_url=redis.url, rate_limits="on", **shared
        ) as server:
            server.settle()
            for route in routes:
                guest, request = server.player(), None
                if route == EXPERTS:
                    leave_tables_of_experts(guest)
                else:
                    # An operator may also read as hard as they like. Their acts are not floods.
                    token = (
                        server.operator.token
                        if route.startswith("GET /v1/operator")
                        else guest.token
                    )
                    request = request_for(route, values, token)
                move, bot, statuses = asyncio.run(
                    one_round(
                        server.port, request, options.connections, options.seconds, last_views
                    )
                )
                missed += [route] * (move > MOVE_MS or bot > BOT_MS)
                print(
                    f"{route:64} move p99 {move:4.0f} ms, bot {bot:4.0f} ms {dict(statuses)}",
                    flush=True,
                )
            lost = turns_lost(server, last_views)
    slow = f"over {MOVE_MS} ms a move at p99, or {BOT_MS} ms a bot: {missed or 'none'}"
    conclude({slow: not missed, f"{lost} turns lost, of none": not lost})


if __name__ == "__main__":
    main()
