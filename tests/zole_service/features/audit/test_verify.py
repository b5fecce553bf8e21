"""Honest histories: what is proved of them, and what is said not to be."""

import pytest
from hypothesis import given, settings

from tests.support.deals import EVEN
from tests.support.driving import OPERATOR, Driver, player
from tests.support.histories import (
    KEY,
    changed,
    export_of,
    first,
    rechained,
    report,
    reports,
    sample,
)
from tests.support.random_tables import drivers, play_at_random
from zole import Rules
from zole import commands as c
from zole.shuffle import entropy_digest
from zole.sight import is_unsealed


def caveats(found):
    return {caveat.code: caveat.detail for caveat in found.caveats}


def public_export(driver):
    return export_of(driver, is_open=lambda deal: is_unsealed(driver.table, deal))


@settings(max_examples=25)
@given(drivers())
@pytest.mark.lengthy
def test_whatever_happens_at_a_table_it_is_consistent_throughout_and_proved_at_its_close(driver):
    for step, _ in enumerate(play_at_random(driver)):
        if step % 23 == 0:
            assert report(public_export(driver)).fault is None
    assert report(public_export(driver)).verdict == "proved"


def test_in_play_the_rules_are_checked_up_to_the_live_deals_cut():
    driver = Driver(deals=3)
    driver.finish_deal()
    driver.move()
    lines = public_export(driver)
    found = report(lines)
    assert (found.verdict, found.deals) == ("unproved", 1)
    assert found.signed_through == first(lines, "deal_finished")["seq"]
    assert found.chain_only_from == first(lines, "pack_cut", 1)["seq"]
    assert f"From seq {found.chain_only_from} only the chain" in caveats(found)["chain_only"]


def test_in_play_the_payment_of_the_deal_that_has_just_ended_is_checked():
    driver = Driver(deals=3)
    driver.finish_deal()
    lines = public_export(driver)
    seq = first(lines, "deal_finished")["seq"]
    forged = changed(lines, seq, lambda line: line["data"].update(payments=[50, -25, -25]))
    assert report(rechained(forged, KEY)).fault.seq == seq


def test_a_live_preset_table_is_consistent_though_its_cards_are_sealed():
    driver = Driver(presets=[EVEN, EVEN, EVEN])
    driver.finish_deal()
    driver.move()
    lines = public_export(driver)
    found = report(lines)
    assert found.chain_only_from == first(lines, "cards_dealt", 1)["seq"]
    assert set(caveats(found)) == {"no_close", "chain_only", "preset"}


def test_with_no_key_nothing_is_said_to_be_signed(closed):
    found = report(closed, keys=())
    assert (found.verdict, found.signed_through) == ("unproved", 0)
    assert "were not checked" in caveats(found)["untrusted_key"]


def test_a_deal_without_entropy_is_named_but_still_proved(closed):
    found = report(closed)
    assert found.verdict == "proved"
    assert "in deal 1. " in caveats(found)["no_player_entropy"]


def test_entropy_counts_only_from_a_player_after_the_commitment_and_as_the_last_word():
    def is_stirred(*steps):
        driver, entropy = Driver(), entropy_digest("x")
        driver.table, driver.commits = None, []
        driver.send(c.CreateTable(Rules()), player(0), entropy=entropy)
        for action, by, sends in steps:
            driver.send(action, by, entropy=entropy if sends else None)
        found = report(export_of(driver))
        assert found.fault is None
        return "no_player_entropy" not in caveats(found)

    assert not is_stirred((c.Join(), player(1), False), (c.Join(), player(2), False))
    assert is_stirred((c.Join(), player(1), True), (c.Join(), player(2), False))
    assert not is_stirred((c.Join(), player(1), True), (c.AddBot("easy"), OPERATOR, True))
    renewal = (c.RenewSecrets(), OPERATOR, False)
    assert not is_stirred((c.Join(), player(1), True), renewal, (c.Join(), player(2), False))


def test_a_long_run_of_commands_in_one_millisecond_is_judged():
    driver = Driver(deals=1)
    for _ in range(100):
        driver.send(c.PauseTable("other"), OPERATOR)
        driver.send(c.ResumeTable("other"), OPERATOR)
    driver.finish_deal()
    assert report(export_of(driver)).verdict == "proved"


def test_each_table_of_a_file_gets_its_own_verdict(closed):
    damaged = changed(sample("four-seats"), 9, lambda line: line.update(v=2))
    found = reports([*closed[:20], *damaged, *closed, *sample("given-up")[1:]])
    assert [each.verdict for each in found] == ["unproved", "unsound", "proved", "unsound"]
    assert (found[1].fault.seq, found[3].fault.seq) == (9, 1)


def test_a_bot_added_with_entropy_in_the_millisecond_of_the_creation_is_no_fault():
    driver = Driver()
    driver.table, driver.commits = None, []
    driver.send(c.CreateTable(Rules()), player(0))
    driver.send(c.AddBot("easy", 2), player(0), entropy=entropy_digest("x"))
    assert report(export_of(driver)).fault is None
