"""A tournament's tables: made already seated, ended with their round, and reporting back."""

import pytest

from tests.support.driving import OPERATOR, SERVICE, Driver, player, refusal
from zole import Rules, decide, evolve
from zole import commands as c
from zole import events as e
from zole.causes import command_behind
from zole.terms import Fixture, Occupant
from zole.timing import timeout_due
from zole.tournaments.tables import intervention_in, result_of
from zole.tournaments.timing import overtime_ms

FIXTURE = Fixture("cup", 2, 7, rated=False)
PEOPLE = tuple(Occupant(f"p{seat}") for seat in range(3))


def seated(occupants=PEOPLE, fixture=FIXTURE, by=SERVICE, version=2, **rules):
    driver = Driver()
    driver.table, driver.commits = None, []
    rules = Rules.of(**{"deals": 4} | rules)
    driver.send(
        c.CreateTable(
            rules, origin="tournament", fixture=fixture, occupants=occupants, rules_version=version
        ),
        by,
    )
    return driver


def test_one_command_seats_everyone_and_deals():
    table = seated((Occupant("p0"), Occupant(bot="easy"), Occupant("p2"))).table
    assert [seat.player or seat.bot for seat in table.seats] == ["p0", "easy", "p2"]
    assert (table.fixture, table.deal.phase) == (FIXTURE, "bidding")


def test_only_the_service_seats_others_and_only_a_whole_table_of_them():
    assert refusal(seated, by=player(0)) == refusal(seated, by=OPERATOR) == "forbidden"
    for occupants in (PEOPLE[:2], PEOPLE[:2] + PEOPLE[:1]):
        assert refusal(seated, occupants) == "invalid_table"
    assert refusal(seated, fixture=None) == "invalid_table"


def test_it_counts_only_in_a_rated_tournament():
    assert not seated().table.counts
    assert seated(fixture=FIXTURE._replace(rated=True)).table.counts


def test_at_the_rounds_end_the_deal_in_hand_is_finished_and_no_other_begins():
    driver = seated()
    deadline = driver.table.turn.deadline
    assert driver.send(c.EndRound(), SERVICE) == [e.LastDealCalled(deadline)]
    assert driver.send(c.EndRound(), SERVICE) == []
    driver.finish_deal()
    assert (driver.table.closed_reason, driver.table.deals_played) == ("round_ended", 1)
    assert driver.send(c.EndRound(at_once=True), SERVICE) == []


@pytest.mark.parametrize("turn_seconds", [None, 20])
def test_stalling_through_the_last_deal_cannot_outlast_the_overtime(turn_seconds):
    driver = seated(turn_seconds=turn_seconds, cut="manual")
    called = driver.now
    driver.send(c.EndRound(), SERVICE)
    while driver.table.status != "closed":
        driver.now = timeout_due(driver.table)
        driver.move()
    assert driver.now < called + overtime_ms(driver.table.rules)


def test_a_pause_stops_the_clock_of_an_untimed_tables_last_deal():
    driver = seated(turn_seconds=None, bot_delay_ms=0)
    driver.send(c.PauseTable("dispute"), OPERATOR)
    for action, by in ((c.EndRound(), SERVICE), (c.ResumeTable("dispute"), OPERATOR)):
        driver.now += 500_000
        driver.send(action, by)
    assert timeout_due(driver.table) == driver.now + 60_000


def test_stopping_closes_even_a_paused_table_with_the_scores_that_it_had():
    driver = seated()
    driver.finish_deal()
    scores = driver.table.scores
    driver.send(c.PauseTable("dispute"), OPERATOR)
    assert driver.send(c.EndRound(at_once=True), SERVICE) == [
        e.DealVoided(2, "round_ended", None),
        e.TableClosed("round_ended", None, scores),
    ]


@pytest.mark.parametrize(("version", "ending"), [(1, ("all_away", 1)), (2, ("completed", 4))])
def test_it_plays_all_its_deals_when_its_only_person_leaves(version, ending):
    driver = seated((PEOPLE[0], Occupant(bot="easy"), Occupant(bot="easy")), version=version)
    driver.send(c.Leave(), player(0))
    while driver.table.status != "closed":
        driver.step()
    assert (driver.table.closed_reason, driver.table.deals_played) == ending


def test_no_other_table_has_a_round_to_end():
    assert refusal(Driver().send, c.EndRound(), SERVICE) == "no_round"
    assert refusal(seated().send, c.EndRound(), player(0)) == "forbidden"


def test_only_a_seat_that_never_moved_is_reported_absent():
    driver = seated(deals=2)
    while driver.table.status != "closed":
        seat = driver.table.seats[driver.seat]
        gone = driver.seat == 0 or (driver.seat == 1 and driver.table.deals_played)
        driver.time_out() if gone and not seat.away else driver.step()
    assert [seat.away for seat in driver.table.seats] == [True, True, False]
    assert result_of(FIXTURE, driver.table, "head").absent == (0,)
    assert result_of(FIXTURE, driver.table, "head").took_part == (1, 2)


@pytest.mark.parametrize("at_once", [False, True])
def test_its_history_can_be_decided_again_and_shows_the_operators_acts(at_once):
    driver = seated((Occupant(bot="easy"), *PEOPLE[1:]))
    for act in (c.PauseTable, c.VoidDeal, c.ResumeTable):
        driver.send(act("fault"), OPERATOR)
    driver.send(c.EndRound(at_once), SERVICE)
    if not at_once:
        driver.finish_deal()
    table, acts = None, []
    for by, at, events in driver.commits:
        assert decide(table, command_behind(events, by, at)) == events
        for event in events:
            table = evolve(table, event, at)
            acts += filter(None, [intervention_in(FIXTURE, event, 1)])
    assert [report.act for report in acts] == ["paused", "deal_voided", "resumed"]
