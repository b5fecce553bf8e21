"""Players with chips, and staked tables whose results are known beforehand."""

from uuid import uuid4

from tests.support.clients import QUICK, ok, play_until
from zole import Actor, parse_move
from zole_service.features.tables.aggregate import CommandRequest

# A deal can cost 160 chips at most.
STAKED = QUICK | {"stake": 10, "melnais": False}
WHY = {"reason": "dispute", "note": "A test."}


def pay(site, player, chips, reference=None, key=None):
    """A deposit, or a withdrawal if `chips` is negative. Returns the response."""
    path = f"/v1/operator/players/{player.id}/{'deposits' if chips > 0 else 'withdrawals'}"
    body = {"chips": abs(chips), "reference": reference or uuid4().hex}
    return site.operator.post(path, body, key)


def funded(site, chips=1000, count=3):
    players = site.players(count)
    for player in players:
        ok(pay(site, player, chips), 201)
    return players


def wallet(player):
    """Chips, held and available."""
    balance = ok(player.get("/v1/players/me/balance"))
    return balance["chips"], balance["held"], balance["available"]


def bid_zole(view):
    """With no look at the cards, it nearly always loses."""
    actions = view["legal_actions"]
    return next((each for each in actions if each.get("contract") == "zole"), actions[0])


def play_a_deal(table, players):
    """Returns what each seat won, in chips."""
    before = players[0].view(table)
    view = play_until(
        table, players, lambda view: view["deals_played"] > before["deals_played"], bid_zole
    )
    return [points * view["rules"]["stake"] for points in view["last_result"]["payments"]]


def concede_zoles(site, table_id, loser, deals=None):
    """The loser bids zole and concedes, and the others pass: so many deals, or to the close."""
    tables = site.service.tables
    table = tables.load(table_id).table
    last = deals and table.deals_played + deals
    while table.status != "closed" and table.deals_played != last:
        player, move = loser.id, {"type": "concede"}
        if table.deal.phase == "bidding":
            player = table.seats[table.turn.seat].player
            move = {"type": "bid", "contract": "zole" if player == loser.id else "pass"}
        order = CommandRequest(parse_move(move), Actor("player", player))
        table = tables.change(table_id, lambda _, order=order: order).table


def balances(site, **query):
    """Every account's balance, as the register has it."""
    listed, page = {}, {"next": None}
    while not listed or page["next"]:
        after = {"after": page["next"]} if page["next"] else {}
        page = ok(site.operator.get("/v1/operator/balances", limit=2, **query, **after))
        listed |= {each["account"]: each["chips"] for each in page["balances"]}
        if not listed:
            break
    return listed
