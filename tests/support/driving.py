"""Driving the pure engine with a clock, as the service does."""

import random

import pytest

from zole import Actor, Command, Rules, Seed, ZoleError, decide, evolve, legal_actions, parse_move
from zole import commands as c
from zole.game import parse_layouts
from zole.sight import stand_in_view

OPERATOR, SERVICE = Actor("operator", "op"), Actor("service")


def player(seat):
    return Actor("player", f"p{seat}")


def refusal(act, *arguments, **options):
    """The code with which a call is refused."""
    with pytest.raises(ZoleError) as raised:
        act(*arguments, **options)
    return raised.value.code


class Driver:
    """An operator's table. Seat 0 is the first forehand, unless `first_dealer` says otherwise."""

    def __init__(self, seats=3, *, people=None, presets=(), seed=0, table=None, **rules):
        self.now, self.table, self.commits = 1_000_000, None, []
        self.chance = random.Random(seed)
        people = seats if people is None else people
        options = {"first_dealer": seats - 1, "bots": ("easy",) * (seats - people)} | (table or {})
        presets = parse_layouts(presets)
        create = c.CreateTable(Rules.of(**rules), seats, preset_deals=presets, **options)
        self.send(create, OPERATOR)
        for seat in range(people):
            self.send(c.Join(), player(seat))

    def command(self, action, by, **extras):
        seeds = tuple(Seed.of(self.chance.randbytes(32)) for _ in range(c.SEEDS_PER_COMMAND))
        return Command(action, by, self.now, seeds, **extras)

    def send(self, action, by, **extras):
        events = decide(self.table, self.command(action, by, **extras))
        for event in events:
            self.table = evolve(self.table, event, self.now)
        if events:
            self.commits.append((by, self.now, events))
        return events

    @property
    def seat(self):
        return self.table.turn.seat

    def move(self, move=None):
        """The seat on turn makes this move, or its first legal one."""
        move = move or parse_move(legal_actions(self.table, self.seat)[0])
        return self.send(move, player(self.seat))

    def move_for_seat(self, kind):
        if self.table.deal is None:
            return self.send(c.EndWait(), Actor(kind))
        if self.table.deal.phase == "bidding" and kind != "bot":
            return self.send(c.Bid("pass"), Actor(kind))
        return self.send(parse_move(stand_in_view(self.table)["legal_actions"][0]), Actor(kind))

    def time_out(self):
        self.now = max(self.now, self.table.turn.deadline)
        return self.move_for_seat("timeout")

    def step(self):
        """Whoever is on turn moves, in good time."""
        seat = self.table.seats[self.seat]
        if not seat.is_automatic:
            return self.move()
        self.now = max(self.now, self.table.turn.ready)
        return self.move_for_seat("bot" if seat.bot else "away")

    def finish_deal(self):
        number = self.table.deal.number
        while self.table.deal and self.table.deal.number == number:
            self.step()
