import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import layout
from tests.support.clients import ok, seat_everyone
from tests.support.deals import STRONG_FOREHAND
from tests.zole_service.features.results.club import STAKED, delete, play
from zole import Actor, Game
from zole.commands import VoidDeal
from zole_service.features.results.score_sheet import Tally, debts
from zole_service.features.tables.aggregate import CommandRequest


def sheet_of(caller, table, **query):
    return ok(caller.get(f"/v1/tables/{table}/score-sheet", **query))


def test_a_sheet_has_a_line_a_deal_and_one_for_the_pules_at_the_close():
    game = Game(seed=1, first_dealer=2, all_pass="pule", deals=2)
    for _ in range(3):
        game.bid("pass")
    game.bid("zole")
    game.concede()
    tally = Tally()
    lines = filter(None, (tally.apply(event, seq, 0) for seq, event in enumerate(game.events, 1)))
    assert [(x.kind, x.dealer, x.contract, x.payments, x.totals, x.pules) for x in lines] == [
        ("deal", 2, None, (0, 0, 0), (0, 0, 0), (1, (0, 0, 0))),
        ("deal", 0, "zole", (8, -16, 8), (8, -16, 8), (1, (0, 1, 0))),
        ("pules", None, None, (1, -2, 1), (9, -18, 9), (0, (0, 0, 0))),
    ]


@given(st.lists(st.integers(-500, 500), min_size=2, max_size=4))
def test_debts_settle_every_score_and_nobody_both_pays_and_is_paid(some):
    scores = [*some, -sum(some)]
    owed = debts(scores)
    for debt in owed:
        assert debt.points > 0
        scores[debt.debtor] += debt.points
        scores[debt.creditor] -= debt.points
    assert not any(scores)
    assert len(owed) < len(scores)
    assert not {debt.debtor for debt in owed} & {debt.creditor for debt in owed}


def test_what_was_reversed_is_not_owed(site):
    players = site.players()
    table = seat_everyone(site.operator, players, first_dealer=2, rules=STAKED | {"deals": 2})
    site.service.tables.change(
        table, lambda _: CommandRequest(VoidDeal("fault"), Actor("operator", "1"))
    )
    for declarer in players[:2]:
        declarer.act(table, {"type": "bid", "contract": "zole"})
        declarer.act(table, {"type": "concede"})

    for deal, payable in [({"deal": 2}, [8, -16, 8]), ({}, [0, 0, 0])]:
        body = {"reason": "dispute", "note": "A test.", "overdraw": True} | deal
        assert site.operator.post(f"/v1/operator/tables/{table}/reversals", body).is_success
        sheet = sheet_of(site.nobody, table, limit=1)
        assert {"deal": deal.get("deal"), "reason": "dispute"} in sheet["reversals"]
        assert (sheet["totals"], sheet["payable"]) == ([-8, -8, 16], payable)
        assert sum(debt["points"] for debt in sheet["debts"]) == -payable[1]


def test_a_voided_deal_has_its_line_and_debts_come_with_the_close(site):
    players = site.players()
    table = seat_everyone(players[0], players, rules=STAKED | {"deals": 1})
    site.service.tables.change(
        table, lambda _: CommandRequest(VoidDeal("fault"), Actor("operator", "1"))
    )
    sheet = sheet_of(site.nobody, table)
    assert [(x["kind"], x["deal"], x["void_reason"]) for x in sheet["lines"]] == [
        ("voided", 1, "operator")
    ]
    assert sheet["debts"] is None

    declarer = players[0].view(table)["turn"]["seat"]
    players[declarer].act(table, {"type": "bid", "contract": "zole"})
    players[declarer].act(table, {"type": "concede"})
    assert sheet_of(site.nobody, table)["debts"] == [
        {"debtor": declarer, "creditor": seat, "points": 8, "chips": 40}
        for seat in range(3)
        if seat != declarer
    ]


def test_no_chips_are_owed_at_a_table_that_does_not_count(site):
    players = site.players()
    table = seat_everyone(
        site.operator, players, rules=STAKED, first_dealer=2, preset_deals=[STRONG_FOREHAND]
    )
    players[0].act(table, {"type": "bid", "contract": "zole"})
    players[0].act(table, {"type": "concede"})
    sheet = sheet_of(site.nobody, table)
    assert not sheet["counts"]
    assert [(debt["points"], debt["chips"]) for debt in sheet["debts"]] == [(8, 0), (8, 0)]


@pytest.mark.parametrize("limit", [1, 3, 100])
def test_pages_are_the_same_whether_lines_are_stored_late_lost_or_forged(site, limit):
    players = site.players(4)
    table = seat_everyone(players[0], players, seats=4, rules=STAKED)
    play(site, table, deals=4)
    site.run_due()
    scores = play(site, table, deals=3, seed=1).scores

    def every_line():
        lines, after = [], 0
        while after is not None:
            page = sheet_of(site.nobody, table, after=after, limit=limit)
            lines, after = lines + page["lines"], page["next"]
        return lines

    partly_stored = every_line()
    assert [(x["line"], x["deal"]) for x in partly_stored] == [(n, n) for n in range(1, 8)]
    assert partly_stored[-1]["totals"] == list(scores)
    site.run_due()
    assert every_line() == partly_stored
    key = layout.key_of(table, "sheet")
    site.service.redis.hset(key, "1", site.service.redis.hget(key, "2"))
    assert every_line() == partly_stored
    site.service.redis.hdel(key, "1")
    assert every_line() == partly_stored
    delete(site, "*:sheet:*")
    assert every_line() == partly_stored
    assert sheet_of(site.nobody, table, after=10**9)["lines"] == []
