"""A move is first tried on what its process last saw, which another process may have outdated."""

import pytest

from tests.support.clients import QUICK, Caller, ok, refused, seat_everyone
from tests.support.deals import EVEN
from zole_service.eventstore import repository as tables

PASS = {"type": "bid", "contract": "pass"}


@pytest.fixture
def table(site, start_site, monkeypatch):
    """Its id, and its players at two processes, both of which have seen the first turn."""
    monkeypatch.setattr(tables, "_TIME_KEEPS_SECONDS", 600)
    here, other = site.players(), start_site()
    there = [Caller(other.http, player.token) for player in here]
    table_id = seat_everyone(site.operator, here, rules=QUICK, first_dealer=2, preset_deals=[EVEN])
    there[0].view(table_id)
    return table_id, here, there


def count_loads(site, monkeypatch):
    loads, tail = [], site.service.streams.tail
    monkeypatch.setattr(site.service.streams, "tail", lambda *a: loads.append(a) or tail(*a))
    return loads


def test_a_move_on_the_latest_state_needs_no_load_until_the_time_must_be_read_again(
    site, table, monkeypatch
):
    (table_id, here, _), loads = table, count_loads(site, monkeypatch)
    here[0].act(table_id, PASS)
    assert len(loads) == 0
    monkeypatch.setattr(tables, "_TIME_KEEPS_SECONDS", 0)
    here[1].act(table_id, PASS)
    assert len(loads) == 1


def test_a_move_that_only_the_outdated_state_forbids_is_made(table):
    table_id, here, there = table
    there[0].act(table_id, PASS)
    assert len(here[1].act(table_id, PASS)["deal"]["bids"]) == 2


def test_a_move_that_only_the_outdated_state_allows_is_refused(table):
    table_id, here, there = table
    version = there[0].act(table_id, PASS)["version"]
    refused(here[0].send(table_id, {"type": "bid", "contract": "zole"}), 409, "not_your_turn")
    assert here[0].view(table_id)["version"] == version


def test_a_repeat_is_recognised_whichever_state_it_meets(table):
    table_id, here, there = table
    version = ok(there[0].send(table_id, PASS, "key"))["version"]
    for player in (here[0], there[0]):
        assert ok(player.send(table_id, PASS, "key"))["version"] == version
