"""A table in its second deal, and the four kinds of caller around it."""

from tests.support.clients import QUICK, is_closed, play_until, seat_everyone

ROLES = ("nobody", "stranger", "seated", "operator")


class Scene:
    """`seated` is the player on turn, and the one that a path's `player_id` names."""

    def __init__(self, site, *, private=False):
        site.service.heartbeats.report_alive("scene", ["clock", "timeouts", "bots"])  # For /readyz.
        self.players = players = site.players()
        self.table = seat_everyone(players[0], players, rules=QUICK | {"deals": 2}, private=private)
        view = play_until(self.table, players, lambda view: view["deals_played"], _give_up_a_zole)
        self.nobody, self.operator = site.nobody, site.operator
        self.stranger, self.seated = site.player("Dace"), players[view["turn"]["seat"]]
        self.path_values = {"table_id": self.table, "player_id": self.seated.id, "number": 1}

    def close(self):
        play_until(self.table, self.players, is_closed, _give_up_a_zole)


def _give_up_a_zole(view):
    if view["deal"]["phase"] == "bidding":
        return {"type": "bid", "contract": "zole"}
    return {"type": "concede"}
