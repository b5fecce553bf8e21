"""Three players at a real table. Like an app, each keeps its own hand between its turns."""

import asyncio
import re
import sys
import time
from itertools import cycle

from benchmarks.moves.connection import Connection
from tests.support.clients import OPERATOR_TOKEN
from zole.cards import SUIT

_ID, _LONGEST_ID_LINE = re.compile(rb"\nid: (\d+)\n"), 24


class Game:
    """Every move carries an idempotency key and a guard, and each player adds entropy a deal.

    If `waits_for_stream`, a player moves only once their stream has told them of their turn.
    """

    def __init__(
        self,
        port,
        latencies,
        *,
        streams=False,
        deals=24,
        always_entropy=False,
        pause=0,
        own_connections=False,
        waits_for_stream=False,
    ):
        self._port, self._latencies, self._streams, self._deals = port, latencies, streams, deals
        self._always_entropy, self._pause = always_entropy, pause
        self._own_connections, self._waits_for_stream = own_connections, waits_for_stream

    async def play_on(self, tables=sys.maxsize, **rules):
        connections = [await Connection.open(self._port)]
        try:
            for _ in range(2 if self._own_connections else 0):
                await asyncio.sleep(0.02)  # So that each may reach any of the server's processes.
                connections.append(await Connection.open(self._port))
            made = [await connections[0].call("/v1/players", body={"name": n}) for n in "ABC"]
            self._tokens = [player["token"] for player in made]
            for player in made if "buy_in" in rules else ():
                deposit = {"chips": 10 * rules["buy_in"], "reference": "benchmark"}
                path = f"/v1/operator/players/{player['id']}/deposits"
                await connections[0].call(path, OPERATOR_TOKEN, deposit)
            self._connections = dict(zip(self._tokens, cycle(connections)))
            for _ in range(tables):
                await self._play_table(rules)
        finally:
            for connection in connections:
                connection.transport.close()

    def _call(self, path, token, body=None):
        return self._connections[token].call(path, token, body)

    async def _play_table(self, more_rules):
        rules = {"deals": self._deals, "stake": 1, "melnais": False} | more_rules
        view = await self._call("/v1/tables", self._tokens[0], {"rules": rules})
        self._table = f"/v1/tables/{view['id']}"
        for token in self._tokens[1:]:
            view = await self._call(f"{self._table}/seats", token, {})
        self._heard, self._news = dict.fromkeys(self._tokens, 0), asyncio.Event()
        listeners = [asyncio.create_task(self._listen(t)) for t in self._tokens if self._streams]
        try:
            while view["deal"]:
                view = await self._play_deal(view)
        finally:
            for listener in listeners:
                listener.cancel()

    async def _play_deal(self, view):
        number, hands = view["deal"]["number"], {}
        while view["deal"] and view["deal"]["number"] == number:
            seat = view["turn"]["seat"]
            while self._waits_for_stream and self._heard[self._tokens[seat]] < view["version"]:
                self._news.clear()
                await self._news.wait()
            adds_entropy = self._always_entropy or seat not in hands
            extras = {"entropy": str(time.time_ns())} if adds_entropy else {}
            if seat not in hands:
                if view["you"] != seat:
                    view = await self._call(self._table, self._tokens[seat])
                hands[seat] = view["deal"]["hand"]
            action = _choose(view["deal"], hands[seat]) | {"turn": view["turn"]["number"]} | extras
            sent = time.perf_counter()
            view = await self._call(f"{self._table}/actions", self._tokens[seat], action)
            self._latencies.append(time.perf_counter() - sent)
            hands[seat] = view["deal"] and view["deal"]["hand"]
            if self._pause:
                await asyncio.sleep(self._pause)
        return view

    async def _listen(self, token):
        reader, writer = await asyncio.open_connection("127.0.0.1", self._port)
        try:
            headers = f"Host: zole\r\nAuthorization: Bearer {token}\r\n\r\n"
            writer.write(f"GET {self._table}/stream HTTP/1.1\r\n{headers}".encode())
            if b" 200 " not in await reader.readline():
                raise SystemExit("a stream was refused")
            last = b""
            while data := await reader.read(65_536):
                if self._waits_for_stream:
                    last = last[-_LONGEST_ID_LINE:] + data  # A line may come in two reads.
                    self._heard[token] = max([self._heard[token], *map(int, _ID.findall(last))])
                    self._news.set()
        finally:
            writer.close()


def _choose(deal, hand):
    if deal["phase"] == "bidding":
        return {"type": "bid", "contract": "lielais" if deal["bids"] else "pass"}
    if deal["phase"] == "burying":
        return {"type": "bury", "cards": hand[-2:]}
    led = deal["trick"] and SUIT[deal["trick"][0]["card"]]
    return {"type": "play", "card": next((card for card in hand if SUIT[card] == led), hand[0])}
