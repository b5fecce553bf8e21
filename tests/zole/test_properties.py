"""What holds at every moment of random tables of every size and rule set."""

import json
from contextlib import suppress
from itertools import combinations

import pytest
from hypothesis import given, settings

from tests.support.driving import player
from tests.support.random_tables import drivers, play_at_random
from zole import PACK, InvalidError, Table, ZoleError, decide, evolve, legal_actions, parse_move
from zole.causes import command_behind
from zole.codec import EncodedEvent, decode_event, encode_event, from_json, to_json
from zole.events import Event

EVERY_ACTION = [
    *({"type": name} for name in ("look", "concede", "resume")),
    *({"type": "bid", "contract": b} for b in ("pass", "lielais", "zole", "melnais", "mazais")),
    *({"type": "play", "card": card} for card in PACK),
    *({"type": "cut", "position": position} for position in range(27)),
]
EVERY_BURIAL = [{"type": "bury", "cards": list(pair)} for pair in combinations(PACK, 2)]


@given(drivers())
def test_cards_are_conserved_and_scores_sum_to_zero(driver):
    for table in play_at_random(driver):
        assert sum(table.scores) == 0
        if (deal := table.deal) and deal.phase != "cutting":
            played = [p for trick in deal.tricks for p in trick.cards] + list(deal.trick)
            turned_up = sum(seat is None for seat, _ in played)
            aside = (
                deal.buried or () if deal.contract == "lielais" else deal.dealt.talon[turned_up:]
            )
            held = [card for hand in deal.hands for card in hand]
            assert sorted([*held, *aside, *(card for _, card in played)]) == sorted(PACK)


@settings(max_examples=12)
@given(drivers())
def test_exactly_the_listed_actions_are_accepted(driver):
    for table in play_at_random(driver):
        burials = EVERY_BURIAL if table.deal and table.deal.phase == "burying" else EVERY_BURIAL[:1]
        moves = [parse_move(action) for action in EVERY_ACTION + burials]
        for seat in (number for number, seat in enumerate(table.seats) if seat.player):
            accepted, command = set(), driver.command(None, player(seat))
            for move in moves:
                with suppress(ZoleError):
                    decide(table, command._replace(action=move))
                    accepted.add(move)
            assert accepted == {parse_move(action) for action in legal_actions(table, seat)}


@settings(max_examples=40)
@given(drivers())
def test_replaying_the_events_from_json_gives_the_live_state(driver):
    replayed, done = None, 0
    for live in play_at_random(driver):
        for _, at, events in driver.commits[done:]:
            for event in events:
                stored = EncodedEvent(*json.loads(json.dumps(encode_event(event))))
                replayed = evolve(replayed, decode_event(stored), at)
        done = len(driver.commits)
        assert replayed == live
        if done % 10 == 0:
            assert from_json(Table, json.loads(json.dumps(to_json(live)))) == live


@given(drivers())
def test_a_history_can_be_decided_again_from_its_events_alone(driver):
    for _ in play_at_random(driver):
        pass
    # An auditor cannot tell where two commands of one sender and time meet.
    runs = []
    for by, at, events in driver.commits:
        if runs and runs[-1][:2] == (by, at):
            runs[-1][2].extend(events)
        else:
            runs.append((by, at, list(events)))
    table = None
    for by, at, events in runs:
        while events:
            decided = decide(table, command_behind(events, by, at))
            assert decided
            assert decided == events[: len(decided)]
            for event in decided:
                table = evolve(table, event, at)
            events = events[len(decided) :]
    assert table == driver.table


@given(drivers())
@settings(max_examples=1)
def test_an_unknown_event_is_never_passed_over(driver):
    with pytest.raises(ValueError, match="cannot happen"):
        evolve(driver.table, Event())
    for name, version in [("joker_played", 1), ("card_played", 2)]:
        with pytest.raises(InvalidError, match="not an event that this release knows"):
            decode_event(EncodedEvent(name, version, {"seat": 0, "card": "QC"}, None))
