"""Halls of 3 to 200 in which anything may happen, beside the rules worked out a second way."""

import json
from collections import Counter
from contextlib import suppress

from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.support.organising import Organising
from zole import IllegalError
from zole.codec import EncodedEvent, from_json, to_json
from zole.tournaments import Tournament, decide, evolve
from zole.tournaments import commands as c
from zole.tournaments.causes import command_behind
from zole.tournaments.codec import TOURNAMENT_CODEC
from zole.tournaments.standings import standings

FEDERATION = {3: (6, 4, 2), 4: (6, 4, 2, 0), 5: (6, 4, 2, 1, 0)}
OWN = {"3": (7, 4, 1), "4": (8, 5, 3, 1), "5": (9, 6, 4, 2, 0)}


class Day:
    """A secretary who keeps the day on paper too, and checks each seating against the paper."""

    def __init__(self, people, seed, rounds, spare_tables, scale):
        self.club = Organising(
            0, seed=seed, rounds=rounds, venue="hall", spare_tables=spare_tables, match_points=scale
        )
        self.chance, self.scale, self.send = self.club.chance, scale, self.club.send
        self.seatings, self.sheets, self.rulings, self.out, self.versions = [], {}, {}, set(), 0
        self.send(c.AddEntrants(tuple(f"p{number}" for number in range(people))))
        self.lot = list(self.send(c.Start())[0].lot)
        while True:
            self.play_round()
            if len(self.seatings) == rounds or len(self.lot) - len(self.out) < 3:
                break
            self.send(c.SeatRound())
        self.final = self.send(c.Finish())[-1]

    def play_round(self):
        seating = self.club.seating
        waiting = [entrant for entrant, *_ in self.standings() if entrant not in self.out]
        assert [entrant for table in seating for entrant in table] == waiting
        assert {len(table) for table in seating} <= {3, 4, 5}
        self.seatings.append(seating)
        if self.chance.random() < 0.5:
            first, second = self.chance.sample(waiting, 2)
            self.send(c.SwapSeats(len(self.seatings), first, second))
            for table in seating:
                table[:] = [{first: second, second: first}.get(x, x) for x in table]
        for table in self.chance.sample(range(1, len(seating) + 1), len(seating)):
            self.enter_sheet(len(self.seatings), table)
        for _ in range(self.chance.randrange(12)):
            with suppress(IllegalError):
                self.anything(self.chance.choice(self.lot), self.chance.random())
        assert standings(self.club.tournament) == self.standings()

    def enter_sheet(self, round, table, note=None):
        points = [self.chance.randint(-2, 2) for _ in self.seatings[round - 1][table - 1][1:]]
        points = (*points, -sum(points))
        self.send(c.EnterSheet(round, table, points, note))
        self.versions += self.sheets.get((round, table)) != points
        self.sheets[round, table] = points

    def anything(self, someone, roll):
        round = self.chance.randint(1, len(self.seatings))
        if roll < 0.25:
            self.enter_sheet(round, self.chance.randint(1, len(self.seatings[round - 1])), "note")
        elif roll < 0.35:
            self.send(c.WithdrawEntrant(someone))
            self.out.add(someone)
        elif roll < 0.45:
            returning = self.chance.choice([someone, *sorted(self.out)])
            self.send(c.AddEntrants((returning,)))
            self.out.remove(returning)
        elif roll < 0.55:
            self.send(c.AddEntrants((late := f"late{len(self.lot)}",)))
            self.lot.append(late)
        elif roll < 0.65 and self.rulings:
            self.send(c.RevokeRuling(number := self.chance.choice(list(self.rulings))))
            del self.rulings[number]
        else:
            kinds = ["warning", "penalty", "round_disqualification", "disqualification"]
            kind = self.chance.choice(kinds)
            taken = self.chance.choice([(3, 0), (0, 2), (1, 1)]) if kind == "penalty" else (0, 0)
            ruling = c.MakeRuling(kind, someone, "note", round, *taken)
            self.rulings[self.send(ruling)[0].number] = ruling
            self.out |= {someone} if kind == "disqualification" else set()

    def worth(self, points, own):
        if not self.scale and points == (0, 0, 0, 0):
            return 2
        by_place = self.scale[str(len(points))] if self.scale else FEDERATION[len(points)]
        above, tied = sum(other > own for other in points), points.count(own)
        return sum(by_place[above : above + tied]) // tied

    def standings(self):
        won, scored, latest = Counter(), Counter(), {}
        for ruling in self.rulings.values():
            won[ruling.entrant] -= ruling.match_points
            scored[ruling.entrant] -= ruling.points
        struck = {(x.entrant, x.round, x.kind) for x in self.rulings.values()}
        barred = {entrant for entrant, _, kind in struck if kind == "disqualification"}
        for (round, table), points in self.sheets.items():
            for entrant, own in zip(self.seatings[round - 1][table - 1], points, strict=True):
                is_struck = (entrant, round, "round_disqualification") in struck
                worth = 0 if is_struck or entrant in barred else self.worth(points, own)
                won[entrant] += worth
                scored[entrant] += own
                if round == len(self.seatings):
                    latest[entrant] = -worth, -own
        order = sorted(self.lot, key=lambda x: (-won[x], -scored[x], latest.get(x, (0, 0))))
        return [(entrant, won[entrant], scored[entrant]) for entrant in order]


days = st.tuples(
    st.integers(3, 12) | st.integers(3, 200),
    st.integers(0, 2**32),
    st.integers(1, 7),
    st.sampled_from(["three", "five"]),
    st.sampled_from([None, OWN]),
)


@settings(max_examples=40)
@given(days)
@example((3, 1, 7, "three", None))
@example((200, 1, 7, "five", OWN))
def test_the_seatings_and_the_final_standings_follow_the_rules_and_no_version_is_lost(options):
    day = Day(*options)
    final, tournament = day.final, day.club.tournament
    rows = zip(final.standings, final.match_points, final.points, strict=True)
    assert list(rows) == day.standings()
    assert [[list(x.entrants) for x in round.tables] for round in tournament.rounds] == day.seatings
    assert len(tournament.sheets) == day.versions


@settings(max_examples=15)
@given(days)
def test_a_day_is_decided_again_from_its_stored_events_and_a_snapshot_gives_its_state(options):
    club, tournament = Day(*options).club, None
    for by, at, events in club.commits:
        stored = json.loads(json.dumps([TOURNAMENT_CODEC.encode(event) for event in events]))
        read = [TOURNAMENT_CODEC.decode(EncodedEvent(*event)) for event in stored]
        assert decide(tournament, command_behind(tournament, read, by, at)) == events
        for event in read:
            tournament = evolve(tournament, event, at)
    assert tournament == club.tournament
    assert from_json(Tournament, json.loads(json.dumps(to_json(tournament)))) == tournament
