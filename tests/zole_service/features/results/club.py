"""Tables played quickly, past the API, and all that the API then says of their results."""

import random

from tests.support.clients import QUICK, ok
from zole import Actor, parse_move
from zole.actions import legal_actions
from zole_service.features.tables.aggregate import CommandRequest

STAKED = QUICK | {"stake": 5, "melnais": False, "all_pass": "pule"}


def play(site, table_id, deals=None, seed=0):
    """Random moves, until so many more deals are over or the table closes."""
    chance, tables = random.Random(seed), site.service.tables
    table = tables.load(table_id).table
    last = None if deals is None else table.deals_played + deals
    while table.status != "closed" and table.deals_played != last:
        seat = table.turn.seat
        if table.seats[seat].bot:
            site.run_due()
            table = tables.load(table_id).table
            continue
        actions = legal_actions(table, seat)
        passing = table.deal.phase == "bidding" and chance.random() < 0.5
        if table.created.origin == "quick_match":  # Only deals that are played out are rated.
            passing = passing and len(table.deal.bids) < 2
            shirking = {"concede", None if passing else "pass"}
            actions = [a for a in actions if a.get("contract", a["type"]) not in shirking]
        move = parse_move(actions[0] if passing else chance.choice(actions))
        order = CommandRequest(move, Actor("player", table.seats[seat].player))
        table = tables.change(table_id, lambda _, order=order: order).table
    return table


def quick_matched(players, **rules):
    wanted = {"seats": len(players), "rules": STAKED | rules}
    return [ok(player.post("/v1/quick-match", wanted))["id"] for player in players][-1]


def of_player(site, player, what, **query):
    return ok(site.operator.get(f"/v1/players/{player.id}/{what}", **query))


def everything_shown(site, players, tables):
    kinds = "balance", "ledger", "statistics", "rating", "history"
    return {
        "players": [{what: of_player(site, player, what) for what in kinds} for player in players],
        "open": [ok(player.get("/v1/players/me/tables")) for player in players],
        "sheets": [ok(site.operator.get(f"/v1/tables/{table}/score-sheet")) for table in tables],
        "lobby": [ok(site.nobody.get("/v1/tables", status=s)) for s in ("waiting", "playing")],
        "leaderboard": ok(site.nobody.get("/v1/leaderboard")),
    }


def delete(site, *patterns):
    redis = site.service.redis
    for pattern in patterns:
        keys = list(redis.scan_iter(f"zole:{pattern}"))
        assert keys, f"there is no key like {pattern}"
        redis.delete(*keys)
