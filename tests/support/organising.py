"""Driving the pure tournament with a clock, as the service does."""

import random

from tests.support.driving import SERVICE
from zole import Actor, Rules, Seed
from zole.tournaments import Command, Regulations, decide, evolve
from zole.tournaments import commands as c
from zole.tournaments.timing import next_due

ORGANISER = Actor("player", "organiser")


class Organising:
    """A tournament whose entrants are `p0`, `p1` and so on, and whose results are made up."""

    def __init__(
        self, players=4, *, seed=0, rounds=2, rules=None, by=ORGANISER, version=2, **regulations
    ):
        self.now, self.tournament, self.commits = 1_000_000, None, []
        self.chance = random.Random(seed)
        regulations = Regulations(rounds, rules or Rules.of(deals=4), **regulations)
        self.send(c.CreateTournament(regulations, Seed.of(self.chance.randbytes(32)), version), by)
        for number in range(players):
            self.enter(f"p{number}")

    def send(self, action, by=ORGANISER):
        events = decide(self.tournament, Command(action, by, self.now))
        for event in events:
            self.tournament = evolve(self.tournament, event, self.now)
        if events:
            self.commits.append((by, self.now, events))
        return events

    def enter(self, player, entropy=None):
        self.request_fee(player)
        pending = self.tournament.pending_entry(player)
        return self.send(c.Enter(entropy, pending and pending.payment), Actor("player", player))

    def request_fee(self, player):
        return self.send(c.RequestFee(f"fee of {player}"), Actor("player", player))

    def withdraw(self, player):
        return self.send(c.Withdraw(), Actor("player", player))

    def start(self):
        self.send(c.Start())
        self.start_round()
        return self

    def advance(self):
        self.now = max(self.now, next_due(self.tournament))
        events = self.send(c.Advance(), SERVICE)
        self.start_round()
        return events

    def start_round(self):
        return self.send(c.StartRound(len(self.tournament.rounds)), SERVICE)

    @property
    def seating(self):
        return [list(table.entrants) for table in self.tournament.rounds[-1].tables]

    def events(self, kind):
        return [event for _, _, events in self.commits for event in events if type(event) is kind]

    def report(self, table, points=None, absent=()):
        if points is None:
            points = [self.chance.randint(-2, 2) for _ in self.seating[table - 1][1:]]
            points.append(-sum(points))
        took_part = tuple(seat for seat in range(len(points)) if seat not in absent)
        round = len(self.tournament.rounds)
        result = c.RecordResult(round, table, tuple(points), absent, "ab" * 32, 4, took_part)
        return self.send(result, SERVICE)

    def finish_round(self):
        tables = self.tournament.running_round.unfinished
        for table in self.chance.sample(tables, len(tables)):
            self.report(table)
