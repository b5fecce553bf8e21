"""Real use: three players at a staked table, who behave as apps do, and the server's settings."""

import asyncio
import sys
import time
from contextlib import ExitStack, aclosing
from itertools import repeat

from benchmarks.moves.connection import Connection, EventStream
from tests.support.clients import OPERATOR_TOKEN
from zole.cards import SUIT

GAMES_AT_ONCE, DEALS_A_TABLE, BUY_IN = 20, 24, 10_000
# Chips are held, and limits are counted. They are raised, since all the players are at one address
# and none of them stops to think.
REAL_USE = {
    "credit_limit": 0,
    "rate_limits": "on",
    "address_requests_per_minute": 10_000_000,
    "requests_per_minute": 10_000_000,
    "guests_per_hour": 10_000_000,
}


class Game:
    """Each player has a connection and a stream, and moves once the stream has shown their turn.

    They keep their own hand between turns, and add entropy once a deal. Every move carries an
    idempotency key and a guard, and the seconds that it took are added to `latencies`. The server
    needs a credit limit, since the players are funded by deposits.
    """

    def __init__(self, port, latencies, *, deals=DEALS_A_TABLE, pause=0):
        self._port, self._latencies, self._deals, self._pause = port, latencies, deals, pause

    async def play_on(self, tables=sys.maxsize):
        async with aclosing(self.deal_by_deal(repeat(self._deals, tables))) as deals:
            async for _ in deals:
                pass

    async def deal_by_deal(self, lengths):
        """Plays a table of each of these numbers of deals, and yields after every deal."""
        with ExitStack() as connections:
            self._players = [await self._sign_up(name, connections) for name in "ABC"]
            for deals in lengths:
                with ExitStack() as streams:
                    view = await self._sit_down(deals, streams)
                    while view["deal"]:
                        view = await self._play_deal(view)
                        yield

    async def _open(self, client, stack):
        opened = await client.open(self._port)
        stack.callback(opened.transport.close)
        return opened

    async def _sign_up(self, name, connections):
        await asyncio.sleep(0.02)  # So that each may reach any of the server's processes.
        connection = await self._open(Connection, connections)
        player = await connection.call("/v1/players", body={"name": name})
        deposit = {"chips": 10 * BUY_IN, "reference": "benchmark"}
        path = f"/v1/operator/players/{player['id']}/deposits"
        await connection.call(path, OPERATOR_TOKEN, deposit)
        return connection, player["token"]

    def _call(self, seat, path, body=None):
        connection, token = self._players[seat]
        return connection.call(path, token, body)

    async def _sit_down(self, deals, streams):
        rules = {"deals": deals, "stake": 1, "melnais": False, "buy_in": BUY_IN}
        view = await self._call(0, "/v1/tables", {"rules": rules})
        self._table, self._streams = f"/v1/tables/{view['id']}", []
        for seat in (1, 2):
            view = await self._call(seat, f"{self._table}/seats", {})
        for _, token in self._players:
            self._streams.append(await self._open(EventStream, streams))
            await self._streams[-1].follow(f"{self._table}/stream", token)
        return view

    async def _play_deal(self, view):
        number, hands = view["deal"]["number"], {}
        while view["deal"] and view["deal"]["number"] == number:
            seat, extras = view["turn"]["seat"], {}
            await self._streams[seat].reach(view["version"])
            if seat not in hands:
                if view["you"] != seat:
                    view = await self._call(seat, self._table)
                hands[seat], extras = view["deal"]["hand"], {"entropy": str(time.time_ns())}
            action = _choose(view["deal"], hands[seat]) | {"turn": view["turn"]["number"]} | extras
            sent = time.perf_counter()
            view = await self._call(seat, f"{self._table}/actions", action)
            self._latencies.append(time.perf_counter() - sent)
            hands[seat] = view["deal"] and view["deal"]["hand"]
            if self._pause:
                await asyncio.sleep(self._pause)
        return view


def _choose(deal, hand):
    if deal["phase"] == "bidding":
        return {"type": "bid", "contract": "lielais" if deal["bids"] else "pass"}
    if deal["phase"] == "burying":
        return {"type": "bury", "cards": hand[-2:]}
    led = deal["trick"] and SUIT[deal["trick"][0]["card"]]
    return {"type": "play", "card": next((card for card in hand if SUIT[card] == led), hand[0])}
