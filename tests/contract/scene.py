"""A table in its second deal, and the four kinds of caller around it."""

from tests.support.clients import QUICK, is_closed, ok, play_until, seat_everyone

ROLES = ("nobody", "stranger", "seated", "operator")


class Scene:
    """`seated` is the player on turn, and the one that a path's `player_id` names."""

    def __init__(self, site, *, private=False):
        site.service.heartbeats.report_alive("scene", ["clock", "timeouts", "bots"])  # For /readyz.
        self.players = players = site.players()
        self.table = seat_everyone(players[0], players, rules=QUICK | {"deals": 2}, private=private)
        view = play_until(self.table, players, lambda view: view["deals_played"], _give_up_a_zole)
        self.private = private
        self.nobody, self.operator = site.nobody, site.operator
        self.stranger, self.seated = site.player("Dace"), players[view["turn"]["seat"]]
        self.path_values = {
            "table_id": self.table,
            "player_id": self.seated.id,
            "device_id": self.seated.id,
            "number": 1,
            "seat": 1,
            "tile": "0/000",
            "log_id": "0" * 16,
            "report_id": "0" * 20,
        }

    def organise(self):
        """Add a tournament in its first round, which the seated player organises and plays in."""
        if "tournament_id" in self.path_values:
            return
        body = {"name": "Cup", "rounds": 2, "rules": QUICK | {"deals": 1}, "private": self.private}
        made = ok(self.seated.post("/v1/tournaments", body), 201)
        for player in self.players:
            ok(player.post(f"/v1/tournaments/{made['id']}/entries", {"invite": made["invite"]}))
        ok(self.seated.post(f"/v1/tournaments/{made['id']}/start"))
        season = ok(self.seated.post("/v1/seasons", {"name": "League"}), 201)
        self.path_values["season_id"] = season["id"]
        self.path_values |= {"tournament_id": made["id"], "round": 1, "entrant_id": self.seated.id}
        self.path_values |= {"table": 1, "ruling": 1}

    def close(self):
        if tournament := self.path_values.get("tournament_id"):
            ok(self.seated.post(f"/v1/tournaments/{tournament}/cancel"))
        play_until(self.table, self.players, is_closed, _give_up_a_zole)


def _give_up_a_zole(view):
    if view["deal"]["phase"] == "bidding":
        return {"type": "bid", "contract": "zole"}
    return {"type": "concede"}
