"""No chip can be withdrawn that nobody paid for."""

import json

import pytest
from click.testing import CliRunner

from tests.support.chips import STAKED, WHY, funded, pay, play_a_deal, wallet
from tests.support.clients import Caller, ok, refused, seat_everyone
from tests.zole_service.features.players.login import Login
from zole.rules import MOST_CHIPS
from zole_service.cli.main import zole
from zole_service.features.operations.credit import set_credit_limit
from zole_service.features.operations.env import OperationsEnv
from zole_service.features.operations.justification import Justification
from zole_service.problems import ProblemError
from zole_service.redis import layout

DAY = 86_400


def command(site, *arguments):
    store = "--data-dir", str(site.settings.data_dir), "--redis-url", site.settings.redis_url
    return CliRunner().invoke(zole, [*arguments, *store])


def set_limit(site, *arguments):
    result = command(site, "operator", "credit-limit", *arguments)
    assert result.exit_code == 0, result.output
    return result.output


def assert_sound(site):
    site.run_due()
    result = command(site, "audit", "verify")
    assert result.exit_code == 0, result.output


@pytest.fixture
def friendly(start_site):
    return start_site()


def play_on_credit(site, **rules):
    """Three guests, their table, and what each won in its first deal."""
    players = site.players()
    table = seat_everyone(players[0], players, rules=STAKED | rules)
    won = play_a_deal(table, players)
    site.run_due()
    return players, table, won


def test_with_no_limit_balances_are_a_tally_and_no_money_moves(friendly):
    players, _, won = play_on_credit(friendly, deals=1)
    assert [wallet(player)[0] for player in players] == won
    winner = players[won.index(max(won))]
    for chips in (5, -5):
        problem = refused(pay(friendly, winner, chips), 409, "credit_unlimited")
        assert "--credit-limit 0" in problem["detail"]


def test_a_first_limit_makes_the_operator_choose(friendly, start_site):
    players, _, won = play_on_credit(friendly, deals=1)
    with pytest.raises(ProblemError, match="credit-limit 0 --balances keep"):
        start_site(credit_limit=0)
    assert "--balances" in command(friendly, "operator", "credit-limit", "0").output
    refused(pay(friendly, players[0], 5), 409, "credit_unlimited")

    set_limit(friendly, "0", "--balances", "keep", "--note", "We settled in cash.")
    *_, logged = ok(friendly.operator.get("/v1/operator/log"))["entries"]
    assert (logged["action"], logged["details"]["balances"]) == ("set_credit_limit", "keep")
    ok(pay(friendly, players[won.index(max(won))], -max(won)), 201)


def test_an_upgrade_asks_about_unpaid_chips_though_later_tables_had_a_buy_in(friendly, start_site):
    play_on_credit(friendly, deals=1)
    friendly.advance(5)
    play_on_credit(friendly, deals=1, buy_in=800)
    client = friendly.service.redis
    client.delete(*client.keys("zole:*house*"))  # Earlier formats stored no policy.
    client.hdel(layout.STORE, "migrated:note_earlier_credit")
    with pytest.raises(ProblemError, match="credit-limit 0 --balances keep"):
        start_site(credit_limit=0)


def test_a_write_off_takes_back_all_that_was_won_and_closes_the_tables(friendly):
    players, table, _ = play_on_credit(friendly)
    for _ in range(2):
        set_limit(friendly, "0", "--balances", "write-off")
    assert players[0].view(table)["status"] == "closed"
    assert [wallet(player) for player in players] == [(0, 0, 0)] * 3
    ok(pay(friendly, players[0], 5), 201)
    ok(pay(friendly, players[0], -5), 201)
    assert_sound(friendly)


def test_a_write_off_leaves_what_was_paid_for_before_the_limit_was_lifted(site, start_site):
    players = funded(site)
    won = play_a_deal(seat_everyone(players[0], players, rules=STAKED | {"deals": 1}), players)
    site.run_due()
    site.advance(5)
    friendly = start_site(credit_limit="unlimited")
    refused(pay(friendly, players[0], -1), 409, "credit_unlimited")
    play_a_deal(seat_everyone(players[0], players, rules=STAKED | {"deals": 1}), players)

    env = site.service.get(OperationsEnv)
    set_credit_limit(env, env.log.command_line_operator(), 0, Justification(**WHY), "write-off")
    assert [wallet(player)[0] for player in players] == [1000 + chips for chips in won]


@pytest.mark.parametrize("buy_in", [None, 800])
def test_a_table_from_before_the_limit_ends_with_the_deal_in_hand(friendly, start_site, buy_in):
    players = friendly.players()
    table = seat_everyone(players[0], players, rules=STAKED | {"buy_in": buy_in})
    waiting = players[0].create(rules=STAKED | {"buy_in": buy_in})
    site = start_site(credit_limit=0)
    assert players[0].view(waiting)["closed_reason"] == "out_of_chips"
    assert players[0].view(table)["last_deal"]

    won = play_a_deal(table, players)
    assert players[0].view(table)["closed_reason"] == "out_of_chips"
    winner = players[won.index(max(won))]
    assert "--balances" in refused(pay(site, winner, -1), 409, "withdrawals_closed")["detail"]
    assert_sound(site)


def test_the_limit_is_the_stores_whatever_a_process_is_given(site, start_site):
    without_flag = start_site()
    anna = without_flag.player()
    refused(anna.post("/v1/tables", {"rules": STAKED}), 409, "insufficient_chips")
    why = "--reason", "other", "--note", "A test.", "--reference", "r"
    refusal = command(site, "operator", "correct", anna.id, "--chips", "-1", *why)
    assert "needs 1 chips" in refusal.output
    assert json.loads(set_limit(site, "--json")) == {"credit_limit": 0}

    start_site(credit_limit="unlimited")
    ok(site.player().post("/v1/tables", {"rules": STAKED}), 201)


def test_credit_is_for_logins_and_buys_a_seat_but_never_a_withdrawal(start_site, request):
    login = Login()
    request.addfinalizer(login.stop)
    site = start_site(credit_limit=1000, **login.settings)
    anonymous = Caller(site.http, login.token(sub="passer-by", is_anonymous=True))
    for guest in (site.player(), anonymous):
        refused(guest.post("/v1/tables", {"rules": STAKED}), 409, "insufficient_chips")
        assert ok(guest.get("/v1/players/me/balance"))["credit_limit"] == 0
    member = Caller(site.http, login.token())
    member.id = ok(member.get("/v1/players/me"))["id"]
    ok(pay(site, member, 100), 201)
    refused(pay(site, member, -101), 409, "insufficient_chips")
    member.create(rules=STAKED)
    assert wallet(member) == (100, 800, -700)
    refused(member.post("/v1/tables", {"rules": STAKED}), 409, "insufficient_chips")


def test_a_chargeback_takes_the_players_seated_chips_out_of_play(site):
    anna, *friends = players = funded(site, 2000)
    table = seat_everyone(anna, players, rules=STAKED)
    waiting = friends[0].create(rules=STAKED)
    anna.join(waiting)
    chargeback = WHY | {"chips": -2000, "reference": "chargeback", "overdraw": True}
    ok(site.operator.post(f"/v1/operator/players/{anna.id}/corrections", chargeback), 201)

    assert anna.view(table)["closed_reason"] == "operator"
    assert (anna.view(waiting)["status"], anna.view(waiting)["you"]) == ("waiting", None)
    assert wallet(anna) == (0, 0, 0)
    assert_sound(site)


@pytest.mark.parametrize("turn_seconds", [None, 604_800])
def test_whoever_leaves_gets_their_chips_back_though_another_stalls(site, turn_seconds):
    players = funded(site, 10_000)
    rules = STAKED | {"deals": 100, "turn_seconds": turn_seconds}
    table = seat_everyone(players[0], players, rules=rules)
    staller = players[players[0].view(table)["turn"]["seat"]]
    leaver = next(player for player in players if player is not staller)
    ok(leaver.delete(f"/v1/tables/{table}/seats/me"))
    site.run_due()
    for _ in range(3 * 30):  # The turns of three deals, after which a seat is away too long.
        staller.post(f"/v1/tables/{table}/top-ups", {"chips": 1})
        site.advance(3600 if turn_seconds else 60)
        site.run_due()
    assert wallet(leaver)[1] == 0
    assert_sound(site)


def test_a_pause_does_not_keep_chips_for_ever(site):
    players = funded(site)
    table = seat_everyone(players[0], players, rules=STAKED)
    ok(site.operator.post(f"/v1/operator/tables/{table}/pause", WHY))
    site.advance(30 * DAY - 1)
    site.run_due()
    assert wallet(players[0]) == (1000, 800, 200)
    site.advance(1)
    site.run_due()
    assert wallet(players[0]) == (1000, 0, 1000)
    assert_sound(site)


def test_no_amount_passes_what_javascript_reads_exactly(friendly):
    anna = friendly.player()
    table = {"rules": STAKED | {"buy_in": MOST_CHIPS}}
    ok(anna.post("/v1/tables", table), 201)
    problem = refused(anna.post("/v1/tables", table), 409, "insufficient_chips")
    assert max(*map(abs, wallet(anna)), problem["missing"]) < 2**53
