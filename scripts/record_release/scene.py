"""Fills a running service with one of everything that it stores, through its API and commands."""

import json
import time
from datetime import datetime

import jwt
from cryptography.hazmat.primitives.asymmetric import ec

from tests.compatibility.release import LOGIN
from tests.support.clients import QUICK, Caller, first_move, is_closed, ok, seat_everyone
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


class Scene:
    def __init__(self, server, run, login_token):
        self._server, self._run = server, run
        guests = (*REGULARS, "Edgars", "Suspended", "Erased", "Revoked", "Idler")
        self._callers = {name: server.player(name) for name in guests}
        login_id = ok(Caller(server.http, login_token).get("/v1/players/me"))["id"]
        self._callers["Dace"] = Caller(server.http, login_token, login_id)
        self._operator = Caller(
            server.http, (server.data_dir / "operator-token").read_text().strip()
        )
        self._callers["operator"] = self._operator
        for name in ("named operator", "revoked operator"):
            token = run("token", "create", name.replace(" ", "-")).strip()
            self._callers[name] = Caller(server.http, token)
        self.closed, self.receipts, self.now_ms = {}, {}, None
        self._open, self._retries, self._facts = {}, [], {}

    def play(self, foreign_export, foreign_key):
        self._close_tables()
        self._run("audit", "import", foreign_export, "--public-key", foreign_key)
        self.closed["imported"] = json.loads(foreign_export.read_text().splitlines()[0])["table"]
        self._intervene()
        self._leave_tables_open()
        self._settle()

    def _close_tables(self):
        self.closed["archived"] = self._table(REGULARS, is_closed, rules=ONE_DEAL | {"stake": 2})
        self._settle()
        self._run("audit", "archive", "--older-than", "0")
        self._run("keys", "rotate")
        time.sleep(1.5)  # Running processes notice a new key within a second.
        rules = ONE_DEAL | {"stake": 5, "deals": 2, "all_pass": "pule", "cut": "manual"}
        four = ["Anna", "Jānis", "Dace", "Erased"]
        self.closed["staked"] = self._table(four, is_closed, seats=4, rules=rules, private=True)
        for name in REGULARS:
            rated = ok(self._callers[name].post("/v1/quick-match", {"rules": ONE_DEAL}))["id"]
        self._play(rated, REGULARS, is_closed)
        self.closed["rated"] = rated
        ok(self._callers["Anna"].post(f"/v1/tables/{rated}/rematch"))

    def _intervene(self):
        names = ["Suspended", "Revoked", "Edgars"]
        table = self.closed["voided"] = self._table(names, _is_in_play, rules=ONE_DEAL)
        ok(self._operator.get(f"/v1/operator/tables/{table}/state"))
        ok(self._operator.post(f"/v1/operator/tables/{table}/void", GROUNDS | {"deal": 1}))
        ok(self._callers["named operator"].post(f"/v1/operator/tables/{table}/close", GROUNDS))
        for name, chips in (("Anna", 700), ("Erased", -40)):
            correction = GROUNDS | {"chips": chips, "reference": f"ticket-{chips}"}
            self._keyed("operator", f"{self._about(name)}/corrections", correction)
        ok(self._operator.post(f"{self._about('Suspended')}/suspend", GROUNDS))
        self._operator.delete(self._about("Erased")).raise_for_status()
        self._operator.delete(f"{self._about('Revoked')}/tokens").raise_for_status()
        self._run("token", "revoke", "revoked-operator")

    def _leave_tables_open(self):
        idle = {"bots": ["easy", "easy"], "first_dealer": 2, "private": True, "rules": QUICK}
        self._facts["idle"] = self._table(["Idler"], lambda _: True, **idle)

        waiting = self._keyed("Женя", "/v1/tables", {"private": True, "rules": ONE_DEAL})
        self._facts["invite"] = waiting["invite"]
        self._open["waiting"] = waiting["id"], ["Женя", "Dace", "Edgars"]

        bots = self._table(["Jānis"], _is_in_play, bots=["easy", "easy"], rules=ONE_DEAL)
        self._open["bots"] = bots, ["Jānis"]

        paused = self._table(REGULARS, _is_in_play, rules=ONE_DEAL)
        self._keyed("operator", f"/v1/operator/tables/{paused}/pause", GROUNDS)
        self._open["paused"] = paused, REGULARS

        rules = ONE_DEAL | {"stake": 10, "melnais": False}
        bidding = self._table(REGULARS, lambda _: True, rules=rules, first_dealer=2)
        actions, bid = f"/v1/tables/{bidding}/actions", {"type": "bid", "contract": "pass"}
        assert self._callers["Женя"].post(actions, bid).status_code == 409
        self.receipts[bidding] = self._keyed("Anna", actions, bid)["receipt"]
        self._open["bidding"] = bidding, REGULARS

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
        done = "zole_projection_lag_seconds 0.0"
        eventually(lambda: done in self._operator.get("/metrics").text, every=0.5)
        time.sleep(3)  # A job that has been issued is no longer counted as lag.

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
            "webhook_secret": self._run("webhooks", "secret"),
            "answers": {"past": self._ask(self._past()), "present": self._ask(self._present())},
        }

    def _ask(self, questions):
        answers = []
        for caller, path in questions:
            response = self._callers[caller].get(path)
            body = response.json()
            if not response.is_success:
                assert response.status_code == 401, (caller, path, body)
                body = {"code": body["code"]}
            answers.append([caller, path, response.status_code, body])
        return answers

    def _past(self):
        """What neither an outage nor a restore changes."""
        yield from (("operator", path) for path in ("/v1/keys", "/v1/leaderboard"))
        for name, caller in self._callers.items():
            yield name, "/v1/players/me" if caller.id else "/v1/operator/log?limit=1"
            if caller.id and name != "Idler":
                for part in ("balance", "history", "statistics", "rating"):
                    yield "operator", f"/v1/players/{caller.id}/{part}"
                yield "operator", f"/v1/players/{caller.id}/ledger"
        for table in self.closed.values():
            for part in ("", "/events", "/score-sheet"):
                yield "operator", f"/v1/tables/{table}{part}"
        yield "Anna", f"/v1/tables/{self.closed['staked']}"
        for first_page in ("/v1/tables?status=closed&limit=2", "/v1/players/me/history?limit=1"):
            yield "Anna", first_page
            yield "Anna", f"{first_page}&after={ok(self._callers['Anna'].get(first_page))['next']}"
        entries = ok(self._operator.get("/v1/operator/log", limit=100))["entries"]
        yield "operator", f"/v1/operator/log?limit={len(entries)}"
        yield "operator", f"/v1/operator/log?limit=1&player={self._callers['Suspended'].id}"

    def _present(self):
        """The open tables, which a restore deals anew."""
        for table, players in self._open.values():
            seated = players[:1] if table == self._open["waiting"][0] else players
            yield from ((name, f"/v1/tables/{table}") for name in seated)
        yield from ((name, "/v1/players/me/tables") for name in REGULARS)
        yield from (("Anna", f"/v1/tables?status={s}") for s in ("waiting", "playing", "paused"))
        yield "Jānis", f"/v1/tables/{self.closed['rated']}/rematch"
        yield "Женя", f"/v1/tables/{self._open['bidding'][0]}/refusals"


def _is_in_play(view):
    return bool(view["deal"] and view["deal"]["tricks"])
