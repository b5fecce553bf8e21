"""Organising and playing a tournament over the API."""

import random

from tests.support.clients import QUICK, ok


class Club:
    """A tournament, with its organiser and the players who have entered it, by id."""

    def __init__(self, site, players=4, *, organiser=None, rules=None, **options):
        self.site, self.chance = site, random.Random(players)
        self.organiser = organiser or site.player("Organiser")
        rules = QUICK | {"deals": 1} | (rules or {})
        body = {"name": "Club evening", "rounds": 2, "rules": rules, "break_seconds": 60} | options
        made = ok(self.organiser.post("/v1/tournaments", body), 201)
        self.id, self.invite = made["id"], made["invite"]
        self.path, self.players = f"/v1/tournaments/{self.id}", {}
        for number in range(1, players + 1):
            self.enter(site.player(f"Player {number}"))

    def enter(self, player, **body):
        self.players[player.id] = player
        return ok(player.post(f"{self.path}/entries", {"invite": self.invite} | body))

    def withdraw(self, player_id):
        return ok(self.players[player_id].delete(f"{self.path}/entries/me"))

    def do(self, act, body=None):
        return ok(self.organiser.post(f"{self.path}/{act}", body))

    def start(self):
        self.do("start")
        return self

    def view(self):
        return ok(self.organiser.get(self.path))

    def totals(self):
        return {x["player"]: (x["match_points"], x["points"]) for x in self.view()["standings"]}

    def tables(self, round=None):
        round = round or self.view()["round"]
        return ok(self.organiser.get(f"{self.path}/rounds/{round}"))["tables"]

    def events(self, kind=None):
        events = ok(self.organiser.get(f"{self.path}/events"))["events"]
        return [event for event in events if kind in (None, event["type"])]

    def export(self):
        response = self.organiser.get(f"{self.path}/export")
        assert response.status_code == 200, response.text
        return response.content

    def play(self, table, deals=None, choose=None):
        """To the table's close, or for so many deals. Returns its last view."""
        view = self.site.operator.view(table["id"])
        until = deals and view["deals_played"] + deals
        while view["status"] != "closed" and view["deals_played"] != until:
            player = self.players.get(table["players"][view["turn"]["seat"]])
            if player is None:
                self.site.run_due()
                view = self.site.operator.view(table["id"])
            else:
                own = view if view["you"] == view["turn"]["seat"] else player.view(table["id"])
                view = player.act(table["id"], (choose or self.quick_move)(own))
        return view

    def play_round(self):
        for table in self.tables():
            self.play(table)
        self.site.run_due()

    def wait(self, seconds=60):
        self.site.run_due()
        self.site.advance(seconds)
        self.site.run_due()

    def quick_move(self, view):
        """Someone declares and gives up, which scores a deal in a few moves."""
        if view["deal"]["phase"] == "bidding":
            may_pass = ["pass"] * (len(view["deal"]["bids"]) < 2)
            return {"type": "bid", "contract": self.chance.choice(["zole", "mazais", *may_pass])}
        return next(
            (action for action in view["legal_actions"] if action["type"] == "concede"),
            view["legal_actions"][0],
        )
