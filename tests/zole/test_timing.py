from tests.support.deals import EVEN
from tests.support.driving import OPERATOR, SERVICE, Driver, player, refusal
from zole import Actor, legal_actions, view
from zole import commands as c
from zole import events as e
from zole.timing import automatic_move_due, timeout_due

TIMEOUT = Actor("timeout")


def kinds(events):
    return [type(event) for event in events]


def send_away(driver, seat):
    while not driver.table.seats[seat].away:
        driver.time_out() if driver.seat == seat else driver.step()


def test_a_timeout_is_refused_until_the_very_deadline():
    driver = Driver()
    driver.now += 59_999
    assert refusal(driver.send, c.Bid("pass"), TIMEOUT) == "not_due"
    driver.now += 1
    assert kinds(driver.send(c.Bid("pass"), TIMEOUT)) == [e.TurnTimedOut, e.BidMade, e.TurnStarted]


def test_a_move_a_little_past_the_deadline_counts_if_it_comes_first():
    driver = Driver()
    driver.now += 61_000
    assert kinds(driver.move()) == [e.BidMade, e.TurnStarted]


def test_a_timeout_looks_before_it_passes_and_a_look_does_not_restart_the_clock():
    driver = Driver(stake=1)
    assert kinds(driver.time_out())[:3] == [e.TurnTimedOut, e.PlayerLooked, e.BidMade]
    deadline = driver.table.turn.deadline
    driver.now += 30_000
    driver.move(c.Look())
    assert driver.table.turn.deadline == deadline


def test_the_service_never_bids_or_concedes_for_a_player():
    driver = Driver()
    driver.now += 60_000
    assert refusal(driver.send, c.Bid("zole"), TIMEOUT) == "forbidden"
    driver.move(c.Bid("zole"))
    driver.now += 60_000
    assert refusal(driver.send, c.Concede(), TIMEOUT) == "forbidden"
    assert refusal(driver.send, c.Concede(), Actor("bot")) == "not_due"


def test_two_timeouts_in_a_row_make_a_seat_away_but_not_two_with_a_move_between():
    driver = Driver()
    for times_out, away in [(True, False), (False, False), (True, False), (True, True)]:
        while driver.seat != 0:
            driver.step()
        driver.time_out() if times_out else driver.move()
        assert driver.table.seats[0].away == away


def test_an_away_seat_moves_at_a_bots_pace_until_its_player_resumes():
    driver = Driver()
    assert refusal(driver.send, c.Resume(), player(0)) == "not_away"
    send_away(driver, 0)
    while driver.seat != 0:
        driver.step()
    assert automatic_move_due(driver.table) == driver.now + 600
    assert refusal(driver.move_for_seat, "away") == "not_due"
    assert legal_actions(driver.table, 0)[-1] == {"type": "resume"}
    driver.send(c.Resume(), player(0))
    assert (driver.table.seats[0].away, automatic_move_due(driver.table)) == (False, None)


def test_an_away_player_returns_by_moving():
    driver = Driver()
    send_away(driver, 0)
    while driver.seat != 0:
        driver.step()
    assert kinds(driver.move())[:2] == [e.SeatReturned, e.CardPlayed]


def test_the_pause_after_a_result_is_added_to_the_next_clock_and_bot_delay_once():
    driver = Driver(people=1)
    driver.move(c.Bid("zole"))
    driver.send(c.Concede(), player(0))
    assert automatic_move_due(driver.table) == driver.now + 3_600
    driver.step()
    assert automatic_move_due(driver.table) == driver.now + 600

    driver = Driver()
    driver.move(c.Bid("zole"))
    driver.send(c.Concede(), player(0))
    assert timeout_due(driver.table) == driver.now + 63_000


def test_a_slow_bot_is_not_timed_out_before_it_may_move():
    driver = Driver(people=1, turn_seconds=1, bot_delay_ms=5_000)
    driver.move()
    assert timeout_due(driver.table) == automatic_move_due(driver.table) + 1_000


def test_an_untimed_table_shows_no_deadline_but_still_times_out_a_stuck_bot():
    driver = Driver(people=1, turn_seconds=None)
    assert timeout_due(driver.table) is None
    driver.move()
    assert view(driver.table)["turn"]["deadline"] is None
    assert timeout_due(driver.table) == driver.now + 60_600


def test_a_pause_stops_the_clock_and_the_turn_keeps_the_time_it_had():
    driver = Driver()
    driver.now += 20_000
    driver.send(c.PauseTable("dispute"), OPERATOR)
    assert (timeout_due(driver.table), legal_actions(driver.table, 0)) == (None, [])
    assert refusal(driver.move, c.Bid("pass")) == "table_paused"
    driver.now += 500_000
    driver.send(c.ResumeTable("dispute"), OPERATOR)
    assert timeout_due(driver.table) == driver.now + 40_000


def test_a_deal_voided_during_a_pause_starts_with_a_whole_clock_and_the_same_dealer():
    driver = Driver(presets=[EVEN] * 2)
    driver.send(c.PauseTable("dispute"), OPERATOR)
    driver.now += 100_000
    driver.send(c.VoidDeal("dispute"), OPERATOR)
    driver.now += 100_000
    driver.send(c.ResumeTable("dispute"), OPERATOR)
    table = driver.table
    assert (table.deal.number, table.deal.dealer, table.deals_played) == (2, 2, 0)
    assert timeout_due(table) == driver.now + 60_000


def test_an_outage_is_given_back_once():
    driver = Driver()
    start = driver.now
    driver.now += 300_000
    outage = c.GiveTimeBack(start + 45_000, driver.now)
    driver.send(outage, SERVICE)
    assert timeout_due(driver.table) == driver.now + 15_000
    assert driver.send(outage, SERVICE) == []


def test_a_turn_that_ran_out_before_an_outage_gets_nothing_back():
    driver = Driver()
    driver.now += 300_000
    assert driver.send(c.GiveTimeBack(driver.now - 200_000, driver.now), SERVICE) == []
