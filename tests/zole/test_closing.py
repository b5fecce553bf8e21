import pytest

from tests.support.deals import EVEN
from tests.support.driving import OPERATOR, SERVICE, Driver, player, refusal
from zole import Rules, legal_actions, view
from zole import commands as c
from zole.causes import command_behind
from zole.events import SeatVacated
from zole.terms import BotFill

MONTH = 30 * 24 * 3600 * 1000


def ending(driver):
    while driver.table.status != "closed":
        driver.finish_deal()
    return driver.table.closed_reason, driver.table.deals_played


def waiting(**table):
    driver = Driver()
    driver.table = None
    driver.send(c.CreateTable(Rules(), **table), player(0))
    return driver


def test_a_table_closes_when_its_deals_are_played_or_its_presets_run_out():
    assert ending(Driver(deals=2, all_pass="pule")) == ("completed", 2)
    assert ending(Driver(presets=[EVEN] * 3)) == ("completed", 3)
    assert ending(Driver(people=0, deals=2)) == ("completed", 2)


def test_a_closed_table_has_no_turn_and_takes_no_move():
    driver = Driver(deals=1)
    ending(driver)
    shown = view(driver.table, 0)
    assert (shown["turn"], shown["deal"], shown["legal_actions"]) == (None, None, [])
    assert refusal(driver.send, c.Bid("pass"), player(0)) == "table_closed"


def test_leaving_never_escapes_the_deal_in_hand():
    driver = Driver()
    driver.move(c.Bid("zole"))
    driver.send(c.Leave(), player(0))
    assert legal_actions(driver.table, 0) == []
    assert refusal(driver.send, c.Resume(), player(0)) == "seat_left"
    assert ending(driver) == ("player_left", 1)
    assert (driver.table.seats[0].player, driver.table.scores[0] != 0) == ("p0", True)


def test_a_table_of_fixed_length_plays_on_when_someone_leaves():
    driver = Driver(deals=5)
    driver.send(c.Leave(), player(0))
    assert ending(driver) == ("completed", 5)


def test_a_table_closes_when_all_its_people_are_away():
    driver = Driver(people=1, deals=9)
    while not driver.table.seats[0].away:
        driver.time_out() if driver.seat == 0 else driver.step()
    assert ending(driver) == ("all_away", 1)


def test_a_staked_table_closes_before_an_absent_player_is_drained():
    driver = Driver(4, stake=5, deals=99)
    driver.send(c.Leave(), player(0))
    assert ending(driver) == ("away_too_long", 4)


def test_an_untimed_table_closes_after_thirty_untouched_days():
    driver = Driver(turn_seconds=None)
    driver.now += MONTH - 1
    assert refusal(driver.send, c.EndWait(), SERVICE) == "not_due"
    driver.now += 1
    driver.send(c.EndWait(), SERVICE)
    assert (driver.table.closed_reason, driver.table.scores) == ("idle", (0, 0, 0))


def test_stalling_for_thirty_days_does_not_escape_a_contract():
    driver = Driver(turn_seconds=None)
    driver.move(c.Bid("zole"))
    driver.now += MONTH
    driver.send(c.EndWait(), SERVICE)
    assert ending(driver) == ("all_away", 1)
    assert driver.table.last_result.deal.contract == "zole"


def test_leaving_before_play_frees_the_seat_and_the_last_to_leave_closes_the_table():
    driver = waiting()
    driver.send(c.Join(2), player(1))
    assert refusal(driver.send, c.Join(2), player(2)) == "seat_taken"
    assert refusal(driver.send, c.Join(), player(1)) == "already_seated"
    driver.send(c.Leave(), player(0))
    assert driver.table.empty_seats == [0, 1]
    driver.send(c.Leave(), player(1))
    assert driver.table.closed_reason == "empty"


def test_a_table_that_never_fills_expires():
    driver = waiting(expires_at=2_000_000)
    driver.now = 2_000_000
    driver.send(c.EndWait(), SERVICE)
    assert driver.table.closed_reason == "expired"


def test_bots_fill_a_table_when_its_most_impatient_player_asked():
    driver = waiting(bot_fill=BotFill(3_000_000, "expert"))
    driver.send(c.Join(bot_fill=BotFill(2_000_000, "easy")), player(1))
    driver.now = 2_000_000
    driver.send(c.EndWait(), SERVICE)
    assert (driver.table.status, driver.table.seats[2].bot) == ("playing", "easy")
    assert not driver.table.counts


def test_an_operators_close_voids_the_deal_in_hand_and_is_no_players_to_order():
    driver = Driver()
    driver.move(c.Bid("zole"))
    assert refusal(driver.send, c.CloseTable("other"), player(0)) == "forbidden"
    driver.send(c.CloseTable("dispute"), OPERATOR)
    assert (driver.table.closed_reason, driver.table.scores) == ("operator", (0, 0, 0))


def test_a_restored_table_deals_from_no_seed_that_the_backup_held():
    driver = Driver()
    old = {driver.table.deal.seed, driver.table.next_seed}
    driver.send(c.RenewSecrets(), OPERATOR)
    assert old.isdisjoint({driver.table.deal.seed, driver.table.next_seed})


@pytest.mark.parametrize("version", [1, 2])
def test_a_staked_table_keeps_its_last_bot_but_earlier_histories_need_not(version):
    driver = Driver()
    driver.table = None
    table = c.CreateTable(Rules(stake=1), seats=4, bots=("easy", "easy"), rules_version=version)
    driver.send(table, player(0))
    driver.send(c.Unseat(2), player(0))
    assert refusal(driver.send, c.Unseat(3), player(0)) == "stake_would_count"
    recorded = command_behind([SeatVacated(3)], player(0), 0).action
    if version == 1:
        driver.send(recorded, player(0))
        assert driver.table.is_for_chips
    else:
        assert refusal(driver.send, recorded, player(0)) == "stake_would_count"
