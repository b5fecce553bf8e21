"""What holds at every moment of tournaments in which anything may happen."""

import json
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.driving import OPERATOR, SERVICE
from tests.support.organising import Organising
from zole import IllegalError
from zole.codec import EncodedEvent, from_json, to_json
from zole.tournaments import Tournament, decide, evolve
from zole.tournaments import commands as c
from zole.tournaments import events as e
from zole.tournaments.causes import command_behind
from zole.tournaments.codec import TOURNAMENT_CODEC
from zole.tournaments.timing import next_due

clubs = st.builds(
    Organising,
    st.integers(0, 14),
    seed=st.integers(0, 2**32),
    rounds=st.integers(1, 4),
    version=st.sampled_from([1, 2]),
    seats=st.sampled_from([3, 4]),
    spare_tables=st.sampled_from(["three", "five"]),
    starts_at=st.just(2_000_000),
    round_minutes=st.sampled_from([None, 50]),
    break_seconds=st.sampled_from([0, 60]),
    entry_fee=st.just(33),
    prizes=st.sampled_from([(), (100,), (50, 30), (34, 33, 33)]),
)


def run_at_random(club):
    """Yields the tournament before each command, and once more when it has ended."""
    while club.tournament.ended_at is None:
        yield club.tournament
        club.now += club.chance.choice([0, 0, 900])
        with suppress(IllegalError):
            _anything(club, club.chance)
    yield club.tournament


def _anything(club, chance):
    someone, roll = f"p{chance.randrange(16)}", chance.random()
    round = club.tournament.running_round
    if roll < 0.01:
        club.send(c.UpgradeRules(), SERVICE)
    elif roll < 0.02:
        club.send(c.RecallFee(someone), SERVICE)
    elif roll < 0.04:
        club.request_fee(someone)
    elif roll < 0.08:
        club.send(c.AbandonEntry(f"fee of {someone}"), SERVICE)
    elif roll < 0.2:
        club.enter(someone, chance.choice([None, "ab" * 32]))
    elif roll < 0.35:
        club.withdraw(someone)
    elif roll < 0.36:
        club.send(c.Cancel(), OPERATOR)
    elif roll < 0.55:
        end = c.EndRound(len(club.tournament.rounds), at_once=roll < 0.45)
        acts = [c.Start(), c.Pause(), c.Resume(), c.Resume(), c.AddBot("easy"), c.Remove(someone)]
        club.send(chance.choice([*acts, end]), OPERATOR)
    elif round and roll < 0.9:
        table = chance.randint(1, len(round.tables))
        act = c.RecordIntervention(round.number, table, chance.randint(1, 9), "paused", "other")
        if roll < 0.65:
            points = (0,) * len(round.tables[table - 1].entrants)
            scores = c.RecordScores(round.number, table, chance.randint(1, 4), points)
            reports = [
                act,
                scores,
                c.WriteOffTable(round.number, table),
                c.StartRound(round.number),
            ]
            club.send(chance.choice(reports), SERVICE)
        else:
            club.report(table, absent=chance.choice([(), (), (0, 2)]))
    elif next_due(club.tournament) is not None:
        club.advance()


@given(clubs)
def test_each_round_seats_every_active_entrant_once_and_nobody_else(club):
    seated = 0
    for tournament in run_at_random(club):
        if len(tournament.rounds) > seated:
            seated += 1
            at_tables = [entrant for table in club.seating for entrant in table]
            assert sorted(at_tables) == sorted(entrant.id for entrant in tournament.active)


@given(clubs)
def test_an_entrant_can_withdraw_at_every_moment(club):
    for tournament in run_at_random(club):
        for entrant in (x for x in tournament.entrants if x.bot is None):
            events, commits = club.withdraw(entrant.id), club.commits
            assert entrant not in club.tournament.active or tournament.ended_at
            club.tournament, club.commits = tournament, commits[:-1] if events else commits


@given(clubs)
def test_it_always_waits_for_a_time_a_table_or_the_organiser(club):
    for tournament in run_at_random(club):
        round = tournament.running_round
        # Fees wait for no person. The service itself seats a round, and stops its tables.
        if tournament.guards_fees and not tournament.ended_at:
            assert next_due(tournament) or round.phase in ("seating", "stopped")
        awaited = next_due(tournament) or (round and round.unfinished) or tournament.paused
        assert bool(awaited) == (tournament.ended_at is None)


@given(clubs)
def test_no_more_is_paid_out_than_was_paid_in_and_cancelling_refunds_everyone(club):
    *_, tournament = run_at_random(club)
    paid = dict.fromkeys((event.player for event in club.events(e.PlayerEntered)), 0)
    for event in club.events(e.PlayerEntered):
        paid[event.player] += event.fee
    for event in club.events(e.FeeRefunded):
        paid[event.player] -= event.chips
    assert set(paid.values()) <= ({0} if tournament.status == "cancelled" else {0, 33})
    assert sum(prize.chips for prize in tournament.prizes) <= sum(paid.values()) == tournament.pool
    settled = club.events(e.PlayerEntered) + club.events(e.EntryAbandoned)
    assert sorted(x.payment for x in club.events(e.FeeRequested)) == sorted(
        x.payment for x in settled
    )
    assert all(paid[prize.player] for prize in tournament.prizes)


@settings(max_examples=30)
@given(clubs)
def test_a_snapshot_gives_the_live_state(club):
    for live in run_at_random(club):
        assert from_json(Tournament, json.loads(json.dumps(to_json(live)))) == live


@given(clubs)
def test_a_history_can_be_decided_again_from_its_events_alone(club):
    *_, live = run_at_random(club)
    # An auditor cannot tell where two commands of one sender and time meet.
    runs = []
    for by, at, decided in club.commits:
        stored = json.loads(json.dumps([TOURNAMENT_CODEC.encode(event) for event in decided]))
        events = [TOURNAMENT_CODEC.decode(EncodedEvent(*event)) for event in stored]
        if runs and runs[-1][:2] == (by, at):
            runs[-1][2].extend(events)
        else:
            runs.append((by, at, list(events)))
    tournament = None
    for by, at, events in runs:
        while events:
            decided = decide(tournament, command_behind(tournament, events, by, at))
            assert decided
            assert decided == events[: len(decided)]
            for event in decided:
                tournament = evolve(tournament, event, at)
            events = events[len(decided) :]
    assert tournament == live
