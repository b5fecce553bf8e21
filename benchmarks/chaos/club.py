"""Three people who play one table after another, whatever happens to the service."""

import asyncio
import uuid

from benchmarks.chaos.caller import Caller
from tests.support.clients import OPERATOR_TOKEN

_QUICK = {"bot_delay_ms": 0, "deal_pause_ms": 0, "melnais": False, "deals": 1}
TABLES = {
    # The least buy-in, so that whoever loses the first deal must top up.
    "staked": {"rules": _QUICK | {"turn_seconds": None, "stake": 5, "deals": 2, "buy_in": 80}},
    "bots": {"rules": _QUICK | {"turn_seconds": None}, "bots": ["easy", "easy"]},
    "timed": {"rules": _QUICK | {"turn_seconds": 2}},
    # Nobody moves or even looks, so only the clock and the workers can finish it.
    "deserted": {"rules": _QUICK | {"turn_seconds": 1}},
}
_MOVES = ("bid", "bury", "play")
_CHIPS = 2_000
_POLL_SECONDS = 0.1


class _SurpriseError(Exception):
    pass


class Club:
    def __init__(self, kind, ports, random, testimony):
        self._kind, self._random, self._testimony = kind, random, testimony
        self._caller = Caller(ports, random, testimony.answers)

    async def play(self, closing):
        """Until `closing` is set and the table in hand has ended."""
        try:
            count = 1 if self._kind == "bots" else 3
            people = [await self._expect("/v1/players", "", {"name": "Anna"}) for _ in range(count)]
            while not closing.is_set():
                if self._kind == "staked":
                    await self._even_out(people)
                view = await self._sit_down(people)
                if self._kind == "deserted":
                    await asyncio.sleep(5)
                else:
                    await self._play_out(view, people)
        except _SurpriseError as surprise:
            self._testimony.surprises.append(str(surprise))
        finally:
            self._caller.hang_up()

    async def _even_out(self, people):
        """Winners withdraw and losers deposit, by a balance that may lack the last table."""
        for person in people:
            balance = await self._expect("/v1/players/me/balance", person["token"])
            if chips := _CHIPS - balance["chips"]:
                path = f"/v1/operator/players/{person['id']}/"
                path += "deposits" if chips > 0 else "withdrawals"
                await self._expect(path, OPERATOR_TOKEN, {"chips": abs(chips), "reference": _key()})
                self._testimony.paid[person["id"]] += chips

    async def _sit_down(self, people):
        view = await self._view("/v1/tables", people[0]["token"], TABLES[self._kind], _key())
        for person in people[1:]:
            view = await self._view(f"/v1/tables/{view['id']}/seats", person["token"], {}, _key())
        return view

    async def _play_out(self, view, people):
        path, sent = f"/v1/tables/{view['id']}", []
        while view["status"] != "closed":
            seat = view["turn"]["seat"]
            if view["top_up"]:
                chips = {"chips": view["top_up"][0]["chips"]}
                token = people[view["top_up"][0]["seat"]]["token"]
                view = await self._view(f"{path}/top-ups", token, chips, _key())
                continue
            person = people[seat if seat < len(people) else 0]
            moves = [action for action in view["legal_actions"] if action["type"] in _MOVES]
            if not moves:
                if seat >= len(people) or seat == view["you"]:
                    await asyncio.sleep(_POLL_SECONDS)
                view = await self._view(path, person["token"])
                continue
            action = dict(self._random.choice(moves))
            if self._kind != "timed":
                del action["turn"]  # So that only the key stands between a repeat and a double.
            elif self._random.random() < 0.03:
                await asyncio.sleep(self._random.uniform(1.9, 2.1))  # Race the timeout.
            request = f"{path}/actions", person["token"], action, _key()
            status, answer = await self._caller.call(*request)
            if status == 200:
                self._testimony.moved(view := answer, person["id"], action)
                sent.append(request)
            elif self._kind == "timed" and answer["code"] in ("stale_turn", "table_closed"):
                view = await self._view(path, person["token"])
            else:
                raise _SurpriseError(f"{path} refused a legal move: {status} {answer['code']}")
            if sent and self._random.random() < 0.03:
                view = await self._view(*self._random.choice(sent))  # A very late duplicate.

    async def _view(self, *request):
        self._testimony.saw(view := await self._expect(*request))
        return view

    async def _expect(self, *request):
        status, answer = await self._caller.call(*request)
        if status >= 300:
            raise _SurpriseError(f"{request[0]} answered {status} {answer['code']}")
        return answer


def _key():
    return uuid.uuid4().hex
