"""Entropy chains at a table."""

from hashlib import sha256

import pytest

from tests.support.chains import Chain, ChainedDriver
from tests.support.deals import EVEN
from tests.support.driving import OPERATOR, SERVICE, Driver, player, refusal
from tests.support.histories import export_of, report
from zole import Actor, Rules
from zole import commands as c
from zole import events as e
from zole.shuffle import NO_ENTROPY, entropy_digest
from zole.sight import view
from zole.terms import Fixture, Occupant
from zole.timing import REVEAL_MS


def kinds(events):
    return [type(event) for event in events]


def test_the_pool_is_the_values_in_seat_order_whatever_order_they_came_in():
    driver, pool = ChainedDriver(5, chained=(0, 2, 3)), bytes(32)
    driver.reveal(3, 0, 2)
    for seat in (0, 2, 3):
        pool = sha256(pool + bytes.fromhex(Chain(seat).values[-2])).digest()
    assert driver.table.deal.entropy == pool.hex()


def test_only_deal_1_waits_for_those_who_reveal_ahead_even_if_they_sit_out():
    driver = ChainedDriver(4, chained=range(4))
    assert (driver.table.deal, view(driver.table, 3)["reveal"]["deal"]) == (None, 1)
    assert refusal(driver.send, c.Bid("pass"), player(0)) == "awaiting_reveals"
    driver.reveal()
    for deal in (2, 3):
        owed = view(driver.table, driver.table.deal.dealer)["reveal"]
        assert (owed["deal"], owed["deadline"]) == (deal, None)
        driver.reveal()
        driver.concede()
        assert driver.table.deal.number == deal


def test_a_missed_reveal_costs_one_wait_and_is_no_step_toward_being_away():
    driver = ChainedDriver()
    deadline = driver.now + REVEAL_MS
    driver.now += 1000
    driver.reveal(0)
    assert (driver.seat, driver.table.turn.deadline) == (1, deadline)
    assert refusal(driver.send, c.EndWait(), Actor("timeout")) == "not_due"
    assert driver.time_out()[:2] == [e.RevealMissed(1, 1), e.RevealMissed(1, 2)]
    assert [view(driver.table, seat)["has_chain"] for seat in range(3)] == [True, False, False]
    assert not any(seat.timeouts for seat in driver.table.seats)
    assert refusal(driver.send, c.Reveal(Chain(1).values[-2]), player(1)) == "no_reveal_due"
    driver.reveal(0)
    driver.concede()
    assert driver.table.deal.number == 2


def test_a_wait_for_reveals_leaves_the_pause_for_reading_the_result():
    driver = ChainedDriver(deal_pause_ms=3000, turn_seconds=10)
    driver.reveal()
    driver.concede()
    driver.reveal()
    assert driver.table.turn.deadline == driver.now + 13_000


def test_a_tip_that_comes_after_the_tips_are_fixed_counts_from_the_deal_after():
    driver = ChainedDriver(chained=(0,))
    driver.give_chain(1, "late")
    assert driver.table.owing == (0,)
    driver.reveal()
    assert (driver.table.deal.number, driver.table.owing) == (1, (0, 1))


def test_a_tip_with_a_move_counts_for_the_next_deal_if_that_has_no_chains_yet():
    driver = Driver()
    driver.send(c.Bid("pass"), player(0), chain=Chain(0).tip)
    assert view(driver.table, 0)["reveal"]["deal"] == 2
    assert report(export_of(driver)).fault is None


def test_loose_entropy_stays_out_even_if_every_reveal_is_missed():
    driver = ChainedDriver()
    driver.reveal()
    driver.send(c.Bid("zole"), player(driver.seat), entropy=entropy_digest("steer"))
    driver.move(c.Concede())
    driver.time_out()
    assert driver.table.deal.entropy == NO_ENTROPY


@pytest.mark.parametrize("value", [Chain(0).tip, Chain(0).values[-3], Chain(1).values[-2], "zz"])
def test_only_the_next_value_of_ones_own_chain_is_taken(value):
    assert refusal(ChainedDriver().send, c.Reveal(value), player(0)) == "wrong_reveal"


def test_no_value_is_taken_before_the_seats_are_filled_and_a_freed_seat_loses_its_tip():
    driver = Driver()
    driver.table = None
    driver.send(c.CreateTable(Rules()), player(0), chain=Chain(0).tip)
    driver.send(c.Join(), player(1), chain=Chain(1).tip)
    assert refusal(driver.send, c.Reveal(Chain(0).values[-2]), player(0)) == "table_waiting"
    driver.send(c.Leave(), player(1))
    for _ in range(2):
        driver.send(c.AddBot("easy"), player(0))
    assert driver.table.owing == (0,)


def test_a_restore_ends_every_chain_since_its_next_values_may_be_known():
    driver = ChainedDriver()
    driver.reveal()
    driver.reveal(0)
    assert e.ChainsEnded in kinds(driver.send(c.RenewSecrets(), OPERATOR))
    assert (driver.table.deal.entropy, driver.table.reveals) == (NO_ENTROPY, None)
    assert refusal(driver.send, c.Reveal(Chain(1).values[-3]), player(1)) == "no_reveal_due"
    driver.give_chain(1, "new")
    driver.reveal()
    driver.concede()
    assert [run.rests_on for run in report(export_of(driver)).shuffles] == [
        ("p0", "p1", "p2"),
        (),
        ("p1",),
    ]


def test_a_table_of_version_1_or_with_preset_cards_takes_no_chain():
    old, preset = ChainedDriver(table={"rules_version": 1}), Driver(presets=[EVEN])
    for driver in (old, preset):
        assert driver.send(c.GiveChain(Chain(0).tip), player(0)) == []
        assert driver.table.deal.number == 1
        assert view(driver.table, 0)["has_chain"] is None


@pytest.mark.parametrize("at_once", [True, False])
def test_a_round_can_end_while_its_table_waits_for_reveals(at_once):
    driver = Driver()
    driver.table, driver.commits = None, []
    creation = c.CreateTable(
        Rules.of(deals=4),
        origin="tournament",
        fixture=Fixture("0" * 20, 1, 1, False),
        occupants=(Occupant("p0"), Occupant(bot="easy"), Occupant("p2")),
        tips=(None, None, Chain(2).tip),
    )
    driver.send(creation, SERVICE)
    driver.send(c.EndRound(at_once), SERVICE)
    if not at_once:
        driver.time_out()
    assert driver.table.closed_reason == "round_ended"
    assert report(export_of(driver)).verdict == "proved"
