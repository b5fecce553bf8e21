"""A store with unlimited credit: every kind of table, account and intervention."""

import json
import time

from scripts.record_release.scene import GROUNDS, ONE_DEAL, REGULARS, Scene, is_in_play
from tests.support.clients import QUICK, Caller, is_closed, ok


class TablesScene(Scene):
    def __init__(self, server, run, login_token):
        guests = (*REGULARS, "Edgars", "Suspended", "Erased", "Revoked", "Idler")
        super().__init__(server, run, login_token, guests)
        for name in ("named operator", "revoked operator"):
            token = run("token", "create", name.replace(" ", "-")).strip()
            self._callers[name] = Caller(server.http, token)

    def play(self, foreign_export, foreign_key):
        self._close_tables()
        self._run("audit", "import", foreign_export, "--public-key", foreign_key)
        self.closed["imported"] = json.loads(foreign_export.read_text().splitlines()[0])["table"]
        self._intervene()
        self._leave_tables_open()
        self._close_the_books()

    def _close_tables(self):
        self.closed["archived"] = self._table(REGULARS, is_closed, rules=ONE_DEAL | {"stake": 2})
        self._end_period()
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
        table = self.closed["voided"] = self._table(names, is_in_play, rules=ONE_DEAL)
        ok(self._operator.get(f"/v1/operator/tables/{table}/state"))
        ok(self._operator.post(f"/v1/operator/tables/{table}/void", GROUNDS | {"deal": 1}))
        ok(self._callers["named operator"].post(f"/v1/operator/tables/{table}/close", GROUNDS))
        for name, chips in (("Anna", 700), ("Erased", -40)):
            correction = GROUNDS | {"chips": chips, "reference": f"ticket-{chips}"}
            self._keyed("operator", f"{self._about(name)}/corrections", correction)
        # Only releases before 2.0.0 take a deposit where credit is unlimited.
        self._operator.post(f"{self._about('Jānis')}/deposits", {"chips": 300, "reference": "pay"})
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

        bots = self._table(["Jānis"], is_in_play, bots=["easy", "easy"], rules=ONE_DEAL)
        self._open["bots"] = bots, ["Jānis"]

        paused = self._table(REGULARS, is_in_play, rules=ONE_DEAL)
        self._keyed("operator", f"/v1/operator/tables/{paused}/pause", GROUNDS)
        self._open["paused"] = paused, REGULARS

        rules = ONE_DEAL | {"stake": 10, "melnais": False}
        bidding = self._table(REGULARS, lambda _: True, rules=rules, first_dealer=2)
        actions, bid = f"/v1/tables/{bidding}/actions", {"type": "bid", "contract": "pass"}
        assert self._callers["Женя"].post(actions, bid).status_code == 409
        self.receipts[bidding] = self._keyed("Anna", actions, bid)["receipt"]
        self._open["bidding"] = bidding, REGULARS

    def facts(self):
        return super().facts() | {"webhook_secret": self._run("webhooks", "secret")}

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
