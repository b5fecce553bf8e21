from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.deals import EVEN
from tests.support.driving import OPERATOR, SERVICE, Driver, player, refusal
from tests.support.random_tables import drivers, play_at_random, rule_options
from zole import Actor, Game, Rules, Seed, legal_actions, view
from zole import commands as c
from zole import events as e
from zole.buy_in import chips_left, default_buy_in, least_buy_in, shortfalls, worst_case
from zole.deciding.dealing import players_for
from zole.payments import total
from zole.payments.contracts import Tally, settle
from zole.scoring import closing_payments, grade_of
from zole.sight import is_unsealed
from zole.state import Deal
from zole.terms import Pules
from zole.timing import IDLE_LIMIT_MS, automatic_move_due, timeout_due, wait_ends

TIMEOUT = Actor("timeout")
# Tricks and points, with every tier and every tie among them.
TAKINGS = [(0, 0), (1, 0), (2, 30), (2, 40), (4, 61), (6, 91), (8, 120)]


def lose_a_zole(driver):
    driver.move(c.Bid("zole"))
    return driver.send(c.Concede(), player(driver.table.deal.declarer))


def short_table(**rules):
    """Seat 0 has lost 160 of its 200 chips, and the next deal could cost it 160."""
    driver = Driver(**{"stake": 10, "melnais": False, "buy_in": 200} | rules)
    lose_a_zole(driver)
    return driver


def endings(table, dealer):
    """Every way in which a deal can end, and some in which it cannot."""
    rules, seats = table.rules, len(table.seats)
    deal = Deal(1, dealer, players_for(dealer, seats, rules.sitting_out), Seed("", ""), "")
    bids = ["lielais", "zole", *["mazais"] * rules.mazais, *["melnais"] * rules.melnais]
    for contract, declarer, (tricks, points) in product(bids, deal.players, TAKINGS):
        grade = None if contract == "mazais" else grade_of(points, tricks)
        tally = Tally((points,) * seats, (tricks,) * seats, grade)
        yield deal._replace(contract=contract, declarer=declarer), tally
    deal = deal._replace(contract=None if rules.all_pass == "pule" else rules.all_pass)
    for taken in product(TAKINGS[:4], repeat=4):
        by_seat = dict(zip((dealer, *deal.players), taken, strict=True))
        tricks, points = zip(*(by_seat.get(seat, (0, 0)) for seat in range(seats)), strict=True)
        yield deal, Tally(points, tricks, None)


@given(st.integers(3, 5), rule_options(), st.integers(0, 3), st.data())
@pytest.mark.lengthy
def test_the_worst_case_is_the_greatest_loss_of_any_deal_and_close(seats, options, common, data):
    table = Driver(seats, **options | {"stake": 5}).table
    if table.rules.has_pules:
        personal = data.draw(st.tuples(*[st.integers(0, 3)] * seats))
        table = table._replace(pules=Pules(common, personal))
    results = [closing_payments(table.pules)]
    for dealer in range(seats):
        for deal, tally in endings(table, dealer):
            _, parts, pules = settle(deal, tally, table.pules, table.rules, table.rulebook)
            paid = total(parts, seats)
            results += [paid, tuple(map(sum, zip(paid, closing_payments(pules), strict=True)))]
    greatest = [-5 * min(payments) for payments in zip(*results, strict=True)]
    assert [worst_case(table, seat) for seat in range(seats)] == greatest


@settings(max_examples=60)
@given(drivers(buy_in=True))
def test_no_seat_is_dealt_a_hand_it_cannot_pay_for_or_falls_below_zero(driver):
    for table in play_at_random(driver):
        assert not (table.deal and shortfalls(table))
        assert bool(shortfalls(table)) or not table.awaits_top_up
        assert min(chips_left(table, seat) for seat in range(len(table.seats))) >= 0


@pytest.mark.parametrize("seats", [3, 4, 5])
@pytest.mark.parametrize("name", ["standard", "federation", "rondo"])
def test_the_default_covers_five_of_the_worst_deals_in_a_row(seats, name):
    rules = Rules.of(name, stake=3, melnais=False)
    buy_in = default_buy_in(rules, seats)
    table = Driver(seats, preset=name, stake=3, melnais=False, buy_in=buy_in).table
    lost = table.seats[0]._replace(score=-4 * 8 * (seats - 1))
    pules = Pules(0, (3 * rules.has_pules,) + (0,) * (seats - 1))
    assert not shortfalls(table._replace(seats=(lost, *table.seats[1:]), pules=pules))


def test_the_default_is_null_with_no_stake_and_no_more_than_a_short_table_can_cost():
    assert default_buy_in(Rules.of(), 3) is None
    one_deal = Rules.of(stake=2, deals=1)
    assert default_buy_in(one_deal, 4) == least_buy_in(one_deal, 4) == 2 * 16 * 3


def test_a_buy_in_that_does_not_cover_the_first_deal_is_refused_with_the_least():
    with pytest.raises(ValueError, match="buy_in must be at least 320"):
        Game(stake=10, buy_in=319)


def test_a_short_seat_gets_a_turn_to_top_up_and_the_view_says_how_much():
    driver = short_table()
    table, shown = driver.table, view(driver.table)
    assert driver.commits[-1][2][-2] == e.TopUpRequested(0, 120)
    assert (shown["status"], shown["deal"], shown["turn"]["seat"]) == ("playing", None, 0)
    assert shown["top_up"] == [{"seat": 0, "chips": 120}]
    assert [seat["chips"] for seat in shown["seats"]] == [40, 280, 280]
    assert timeout_due(table) == driver.now + 63_000
    assert (is_unsealed(table, 1), is_unsealed(table, 2)) == (True, False)
    assert legal_actions(table, 0) == []
    assert refusal(driver.move, c.Bid("pass")) == "awaiting_top_up"
    assert refusal(driver.send, c.VoidDeal("fault"), OPERATOR) == "awaiting_top_up"


def test_the_next_deal_starts_once_enough_is_brought_and_less_buys_no_time():
    driver = short_table()
    deadline, driver.now = driver.table.turn.deadline, driver.now + 5_000
    assert driver.send(c.TopUp(119), player(0)) == [e.SeatToppedUp(0, 119)]
    assert driver.table.turn.deadline == deadline
    driver.send(c.TopUp(1), player(0))
    assert (driver.table.deal.number, view(driver.table)["top_up"]) == (2, None)
    assert chips_left(driver.table, 0) == 160


def test_the_table_closes_when_the_turn_runs_out_and_not_before():
    driver = short_table()
    driver.now = driver.table.turn.deadline - 1
    assert refusal(driver.send, c.EndWait(), TIMEOUT) == "not_due"
    assert refusal(driver.send, c.EndWait(), SERVICE) == "not_due"
    driver.time_out()
    assert (driver.table.closed_reason, driver.table.turn) == ("out_of_chips", None)


def test_a_timeout_cannot_close_a_table_with_a_deal_in_hand():
    driver = Driver(stake=1, buy_in=100)
    driver.now = driver.table.turn.deadline
    assert refusal(driver.send, c.EndWait(), TIMEOUT) == "not_due"


def test_an_untimed_table_waits_as_long_as_for_any_turn():
    driver = short_table(turn_seconds=None)
    assert wait_ends(driver.table) == driver.now + IDLE_LIMIT_MS
    driver.now += IDLE_LIMIT_MS
    driver.send(c.EndWait(), SERVICE)
    assert driver.table.closed_reason == "out_of_chips"


def test_a_short_seat_that_leaves_closes_the_table_at_once():
    driver = short_table(deals=10)
    driver.send(c.Leave(), player(1))
    assert driver.table.awaits_top_up
    driver.send(c.Leave(), player(0))
    assert driver.table.closed_reason == "out_of_chips"


def test_a_pause_and_an_outage_cost_the_short_seat_no_time():
    driver = short_table()
    deadline = driver.table.turn.deadline
    driver.send(c.PauseTable("dispute"), OPERATOR)
    driver.now += 100_000
    driver.send(c.ResumeTable("dispute"), OPERATOR)
    driver.now += 9_000
    driver.send(c.GiveTimeBack(driver.now - 7_000, driver.now), SERVICE)
    assert driver.table.turn.deadline == deadline + 107_000


def test_an_away_seat_is_waited_for_and_comes_back_by_topping_up():
    driver = short_table()
    driver.table = driver.table._replace(
        seats=(driver.table.seats[0]._replace(away=True), *driver.table.seats[1:])
    )
    assert automatic_move_due(driver.table) is None
    assert driver.send(c.TopUp(500), player(0))[:2] == [e.SeatReturned(0), e.SeatToppedUp(0, 500)]


def test_each_of_two_short_seats_gets_a_turn_of_its_own():
    game = Game(first_dealer=2, seed=7, stake=1, melnais=False, buy_in=16)
    game.bid("lielais")
    game.bury(*game.hand()[-2:])
    while game.last_result is None:
        game.act(game.legal_actions()[0])
    short = [each["seat"] for each in game.view()["top_up"]]
    assert len(short) == 2
    for seat in short:
        assert repr(game).startswith(f"<Game: seat {seat} to top up")
        game.top_up(50)
    assert game.table.deal.number == 2


@pytest.mark.parametrize("chips", [0, -5, True, 1.5, 10**15])
def test_a_top_up_is_a_whole_number_of_chips_within_the_limit(chips):
    assert refusal(short_table().send, c.TopUp(chips), player(0)) == "invalid_top_up"


@pytest.mark.parametrize(
    ("table", "counts"),
    [({"buy_in": None}, True), ({"people": 2}, False), ({"presets": [EVEN] * 2}, False)],
)
def test_a_table_with_no_buy_in_or_that_does_not_count_holds_nothing(table, counts):
    driver = short_table(**table)
    shown = view(driver.table)
    assert (shown["counts"], shown["deal"]["number"]) == (counts, 2)
    assert [seat["chips"] for seat in shown["seats"]] == [None] * 3
    assert refusal(driver.send, c.TopUp(5), player(0)) == "no_buy_in"
