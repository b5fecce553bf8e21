"""What the scenes share: callers, ways to play, and the recording of answers."""

import json
import re
import time
from datetime import datetime
from itertools import pairwise

import jwt
from cryptography.hazmat.primitives.asymmetric import ec

from tests.compatibility.release import LOGIN, body_of, read_feed
from tests.support.clients import QUICK, Caller, first_move, ok, seat_everyone
from tests.support.waiting import eventually

# Timed, since a turn gets back the time for which the service was down.
ONE_DEAL = QUICK | {"deals": 1, "turn_seconds": 86_400}
GROUNDS = {"reason": "dispute", "note": "Ticket 4711"}
REGULARS = ["Anna", "Jānis", "Женя"]


def make_login(jwks_path):
    """Writes a login's public key, and returns a JWT of it that lasts for centuries."""
    key = ec.generate_private_key(ec.SECP256R1())
    public = jwt.get_algorithm_by_name("ES256").to_jwk(key.public_key(), as_dict=True)
    jwks_path.write_text(json.dumps({"keys": [public | {"kid": "login"}]}) + "\n")
    claims = {"iss": LOGIN["jwt_issuer"], "aud": LOGIN["jwt_audience"], "exp": 10**10}
    return jwt.encode(claims | {"sub": "user-1", "name": "Dace"}, key, "ES256", {"kid": "login"})


def declare(view):
    """Bid where that is possible, so that every deal pays."""
    bid = {"type": "bid", "contract": "lielais"}
    return next((a for a in view["legal_actions"] if bid.items() <= a.items()), first_move(view))


def is_in_play(view):
    return bool(view["deal"] and view["deal"]["tricks"])


class Scene:
    """Fills a running service through its API and commands, and notes what it then answers.

    A subclass has `play`, and lists its questions as (caller, path) in `_past` and `_present`.
    """

    def __init__(self, server, run, login_token, guests):
        self._server, self._run = server, run
        self._callers = {name: server.player(name) for name in guests}
        login_id = ok(Caller(server.http, login_token).get("/v1/players/me"))["id"]
        self._callers["Dace"] = Caller(server.http, login_token, login_id)
        self._operator = Caller(
            server.http, (server.data_dir / "operator-token").read_text().strip()
        )
        self._callers["operator"] = self._operator
        self.closed, self.receipts, self.now_ms = {}, {}, None
        self._open, self._retries, self._facts = {}, [], {}
        self._period_ends = []

    def _table(self, names, done, **table):
        players = [self._callers[name] for name in names]
        creator = self._operator if "first_dealer" in table else players[0]
        table_id = seat_everyone(creator, players, **table)
        self._play(table_id, names, done)
        return table_id

    def _play(self, table, names, done):
        """Until `done(view)`, and it is no bot's turn."""
        players = [self._callers[name] for name in names]
        while True:
            view = players[0].view(table)
            if view["turn"] and view["turn"]["seat"] >= len(players):
                time.sleep(0.02)
            elif done(view):
                return
            else:
                mover = players[view["turn"]["seat"]]
                self.receipts[table] = mover.act(table, declare(mover.view(table)))["receipt"]

    def _keyed(self, caller, path, body):
        """A request with an idempotency key, which the tests send again."""
        key = f"key-{len(self._retries)}"
        response = self._callers[caller].post(path, body, key).raise_for_status()
        answer = response.json()
        self._retries.append([caller, path, body, key, response.status_code, answer.get("id")])
        return answer

    def _about(self, name):
        return f"/v1/operator/players/{self._callers[name].id}"

    def _settle(self):
        time.sleep(1)
        # Releases differ in whether results are a task or a follower.
        lagging = re.compile(r'^zole_\w+_lag_seconds{\w+="results"} (?!0\.0$)', re.MULTILINE)
        eventually(lambda: not lagging.search(self._operator.get("/metrics").text), every=0.5)
        time.sleep(3)  # A job that has been issued is no longer counted as lag.

    def _end_period(self):
        """Ends a statement's period, once all that has happened is booked."""
        self._settle()
        now = self._operator.view(self.closed["archived"])["now"]
        self._period_ends.append(now)
        eventually(lambda: ok(self._operator.get("/v1/operator/statement", until=now))["final"])

    def _close_the_books(self):
        """Notes the register and the ended statements. A backup that is taken later has them."""
        self._end_period()
        get, first_period = self._operator.get, {"until": self._period_ends[0]}
        proof = get("/v1/operator/export", with_register="true", **first_period)
        inclusions = {t: ok(get(f"/v1/tables/{t}/inclusion")) for t in self.closed.values()}
        self._settle()
        self._facts["books"] = {
            "feed": read_feed(self._operator),
            "checkpoint": get("/v1/register/checkpoint").raise_for_status().text,
            "inclusions": inclusions,
            "proved_period": proof.raise_for_status().text,
        }

    def _statements(self):
        statement, ends = "/v1/operator/statement?limit=1000", self._period_ends
        yield "operator", f"{statement}&until={ends[0]}"
        for since, until in pairwise(ends):
            yield "operator", f"{statement}&since={since}&until={until}&zone=Europe/Riga"
        for caller in self._callers.values():
            if caller.id:
                yield "operator", f"{statement}&since={ends[0]}&until={ends[-1]}&player={caller.id}"
        yield "operator", f"/v1/operator/statement?format=csv&since={ends[0]}&until={ends[-1]}"

    def exports(self):
        paths = (f"/v1/tables/{table}/export" for table in self.closed.values())
        return b"".join(self._operator.get(path).raise_for_status().content for path in paths)

    def facts(self):
        """All that the tests need to know, and what the service answers about it."""
        tables = {}
        for name, (table, players) in self._open.items():
            view = self._operator.view(table)
            known = {"version": view["version"], "head": view["head"]}
            tables[name] = {"id": table, "players": players, **known}
        self.now_ms = datetime.fromisoformat(view["now"]).timestamp() * 1000
        return self._facts | {
            "callers": {name: [caller.token, caller.id] for name, caller in self._callers.items()},
            "closed": self.closed,
            "open": tables,
            "retries": self._retries,
            "answers": {
                "past": self._ask(self._past()),
                "present": self._ask(self._present()),
                "statements": self._ask(self._statements()),
            },
        }

    def _ask(self, questions):
        answers = []
        for caller, path in questions:
            response = self._callers[caller].get(path)
            body = body_of(response)
            if not response.is_success:
                assert response.status_code == 401, (caller, path, body)
                body = {"code": body["code"]}
            answers.append([caller, path, response.status_code, body])
        return answers
