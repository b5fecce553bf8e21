"""A store with a credit limit: every way in which chips move or are held, and what players say."""

from scripts.record_release.scene import GROUNDS, ONE_DEAL, REGULARS, Scene, is_in_play
from tests.support.clients import is_closed, ok, refused
from tests.support.waiting import eventually

# Dace has a login and Edgars is a guest. Neither has made a deposit, so both play on credit.
DEBTORS = ["Dace", "Edgars"]
# Each is two entries of the register, which is archived in files of 256.
SMALL_DEPOSITS = 128


class ChipsScene(Scene):
    def __init__(self, server, run, login_token):
        guests = (*REGULARS, "Edgars", "Saver", "Erased", "Organiser")
        super().__init__(server, run, login_token, guests)
        self._payments = self._facts["payments"] = []
        self._tournaments = self._facts["tournaments"] = {}

    def play(self):
        for name in (*REGULARS, "Erased"):
            self._pay(name, "deposits", 5000, "first payment")
        for number in range(SMALL_DEPOSITS):
            small = {"chips": 1 + number % 3, "reference": f"saving-{number}"}
            ok(self._operator.post(f"{self._about('Saver')}/deposits", small), 201)
        self.closed["archived"] = self._table(REGULARS, is_closed, rules=ONE_DEAL | {"stake": 2})
        self._end_period()
        self._run("audit", "archive", "--older-than", "0")
        assert list((self._server.data_dir / "archive" / "register").iterdir())

        self._move_chips()
        self._end_tournaments()
        self._end_period()
        self._leave_tournaments_open()
        self._leave_holds()
        self._talk()
        self._close_the_books()

    def _pay(self, name, direction, chips, reference):
        path, body = f"{self._about(name)}/{direction}", {"chips": chips, "reference": reference}
        ok(self._operator.post(path, body), 201)
        self._payments.append([name, direction, body])

    def _move_chips(self):
        self._pay("Anna", "withdrawals", 1200, "payout-1")
        self._pay("Saver", "deposits", 40, "maksājums-ž")
        self._pay("Saver", "withdrawals", 15, "payout-2")
        too_much = {"chips": 9000, "reference": "refused"}
        answer = self._operator.post(f"{self._about('Saver')}/withdrawals", too_much)
        refused(answer, 409, "insufficient_chips")

        rules = ONE_DEAL | {"stake": 3, "deals": 2}
        self.closed["on credit"] = self._table([*DEBTORS, "Erased"], is_closed, rules=rules)
        self._facts["reversals"] = []
        for name, which in (("deal reversed", {"deal": 1}), ("table reversed", {})):
            table = self.closed[name] = self._table(REGULARS, is_closed, rules=rules)
            self._settle()
            reversal = f"/v1/operator/tables/{table}/reversals", GROUNDS | which
            self._operator.post(*reversal).raise_for_status()
            self._facts["reversals"].append(reversal)
        for name, chips in (("Jānis", 70), ("Edgars", -40)):
            correction = GROUNDS | {"chips": chips, "reference": f"ticket{chips}"}
            self._keyed("operator", f"{self._about(name)}/corrections", correction)
        self._callers["Erased"].delete("/v1/players/me?forfeit_chips=true").raise_for_status()

    def _tournament(self, name, entrants, **options):
        """Its path. The fee and the prizes leave a remainder, both by design and by rounding."""
        wanted = {"name": name, "rounds": 1, "rules": ONE_DEAL, "seats": 3, "break_seconds": 0}
        wanted |= {"entry_fee": 101, "prizes": [50, 30]} | options
        made = ok(self._callers["Organiser"].post("/v1/tournaments", wanted), 201)
        path = self._tournaments[name] = f"/v1/tournaments/{made['id']}"
        for entrant in entrants:
            self._callers[entrant].post(f"{path}/entries").raise_for_status()
        return path

    def _play_round(self, path, number, done):
        def table():
            answer = self._operator.get(f"{path}/rounds/{number}")
            tables = answer.json().get("tables")
            return tables and self._operator.get(f"/v1/tables/{tables[0]['id']}").json().get("id")

        table_id = eventually(table)
        names = {caller.id: name for name, caller in self._callers.items()}
        seats = ok(self._operator.get(f"{path}/rounds/{number}"))["tables"][0]["players"]
        self._play(table_id, [names[player] for player in seats], done)
        return table_id

    def _end_tournaments(self):
        organiser = self._callers["Organiser"]
        finished = self._tournament("finished", REGULARS)
        ok(organiser.post(f"{finished}/start"))
        self.closed["of a tournament"] = self._play_round(finished, 1, is_closed)
        eventually(lambda: ok(organiser.get(finished))["status"] == "finished")
        ok(organiser.post(f"{self._tournament('cancelled', ['Anna', 'Dace'])}/cancel"))

    def _leave_tournaments_open(self):
        entering = self._tournament("entering", ["Anna", "Saver", "Jānis"])
        self._callers["Jānis"].delete(f"{entering}/entries/me").raise_for_status()
        running = self._tournament("running", REGULARS, rounds=3)
        ok(self._callers["Organiser"].post(f"{running}/start"))
        self._play_round(running, 1, is_closed)
        self._play_round(running, 2, is_in_play)

    def _leave_holds(self):
        def is_in_second_deal(view):
            return view["deals_played"] == 1 and is_in_play(view)

        players, rules = ["Anna", *DEBTORS], ONE_DEAL | {"stake": 2, "deals": 2}
        playing = self._table(players, is_in_second_deal, rules=rules, chat="text")
        self._keyed("Anna", f"/v1/tables/{playing}/top-ups", {"chips": 25})
        self._open["playing"] = playing, players

        waiting = self._keyed("Женя", "/v1/tables", {"rules": ONE_DEAL | {"stake": 4}})["id"]
        self._open["waiting"] = waiting, ["Женя", "Jānis", "Anna"]
        invitation = {"player": self._callers["Jānis"].id}
        self._callers["Женя"].post(
            f"/v1/tables/{waiting}/invitations", invitation
        ).raise_for_status()

    def _talk(self):
        table, anna, edgars = self._open["playing"][0], *map(self._callers.get, ("Anna", "Edgars"))
        for caller, message in ((anna, {"phrase": "good_luck"}), (edgars, {"text": "Čau, 🂡!"})):
            caller.post(f"/v1/tables/{table}/messages", message).raise_for_status()
        self._callers["Dace"].request(
            "PUT", f"/v1/players/me/blocks/{edgars.id}"
        ).raise_for_status()
        report = {"player": edgars.id, "table": table, "reason": "Signals"}
        anna.post("/v1/reports", report).raise_for_status()
        ok(self._operator.post(f"{self._about('Edgars')}/mute", GROUNDS))

    def _past(self):
        """What neither an outage nor a restore changes."""
        for caller in self._callers.values():
            if caller.id:
                for part in ("balance", "ledger?limit=100", "history", "statistics"):
                    yield "operator", f"/v1/players/{caller.id}/{part}"
        first_page = "/v1/players/me/ledger?limit=100"
        yield "Saver", f"{first_page}&after={ok(self._callers['Saver'].get(first_page))['next']}"
        for table in self.closed.values():
            yield from (("operator", f"/v1/tables/{table}{part}") for part in ("", "/score-sheet"))
        for name in ("finished", "cancelled"):
            for part in ("", "/events", "/results.csv"):
                yield "operator", self._tournaments[name] + part
        yield "operator", self._tournaments["entering"]
        yield "operator", f"{self._tournaments['running']}/rounds/1"
        yield "operator", "/v1/operator/log?limit=5"
        for name in (*REGULARS, "Edgars"):
            yield "operator", f"/v1/operator/log?player={self._callers[name].id}"
        yield "operator", "/v1/operator/reports"
        yield "Dace", "/v1/players/me/blocks"

    def _present(self):
        """The open tables, which a restore deals anew."""
        playing, players = self._open["playing"]
        yield from ((name, f"/v1/tables/{playing}") for name in players)
        yield "Женя", f"/v1/tables/{self._open['waiting'][0]}"
        yield "Jānis", "/v1/players/me/invitations"
        yield "Anna", self._tournaments["running"]
        yield "Anna", "/v1/players/me/tournaments"

    def _recent(self):
        """What is kept only for some days."""
        playing, players = self._open["playing"]
        yield from ((name, f"/v1/tables/{playing}/messages") for name in players)
        yield from ((name, "/v1/players/me/notices") for name in ("Jānis", "Dace"))

    def facts(self):
        facts = super().facts()
        facts["answers"]["recent"] = self._ask(self._recent())
        return facts
