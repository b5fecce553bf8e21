"""The sample tables. Between them they hold every contract, table size and type of event."""

import secrets

import zole_bots
from tests.support import layout
from tests.support.deals import EVEN, STRONG_FOREHAND
from tests.support.service import run_task
from zole import Actor, Rules, parse_move, view
from zole import commands as c
from zole.game import parse_layouts
from zole.instants import parse_instant
from zole_service.eventstore.schedule import ScheduledTask
from zole_service.features.tables.aggregate import TABLES, CommandRequest

OPERATOR = Actor("operator", layout.new_id())


class Clock:
    now = parse_instant("2026-01-10T18:00:00Z")

    def __call__(self, redis_time):
        return self.now


class Sample:
    """A table whose people bid as they are told, and otherwise play as the easy bot would."""

    def __init__(self, service, clock, rules, **table):
        self.service, self.clock = service, clock
        clock.now += 600_000
        create = c.CreateTable(rules, origin="sample", **table)
        self.id = service.tables.create(lambda now: CommandRequest(create, OPERATOR)).id

    @property
    def table(self):
        return self.service.tables.load(self.id).table

    def send(self, action, by, entropy=None):
        self.clock.now += 800 + secrets.randbelow(3000)
        self.service.tables.change(self.id, lambda _: CommandRequest(action, by, entropy))

    def act(self, move, seat=None, entropy=None):
        seat = self.table.turn.seat if seat is None else seat
        self.send(move, Actor("player", self.table.seats[seat].player), entropy)

    def fill(self):
        for _ in self.table.empty_seats:
            self.send(c.Join(), Actor("player", layout.new_id()), secrets.token_hex(8))

    def wait_for(self, task):
        due = TABLES.due_times(self.table)[task]
        self.clock.now = max(self.clock.now, due.at) + secrets.randbelow(40)
        run_task(self.service, ScheduledTask(self.id, task, due.seq))

    def step(self, bid=None):
        table = self.table
        seat, deal = table.turn.seat, table.deal
        if table.seats[seat].is_automatic:
            self.wait_for("bot")
        elif seat in deal.face_down and bid != "melnais":
            self.act(c.Look())
        elif deal.phase == "bidding" and bid:
            self.act(c.Bid(bid), entropy=secrets.token_hex(8))
        else:
            self.act(parse_move(zole_bots.choose(view(table, seat), seed=table.turn.number)))

    def deal(self, bid=None):
        number = self.table.deal.number
        while (deal := self.table.deal) and deal.number == number:
            self.step(bid)


def three_seats(service, clock):
    """For a stake: each contract that can be bid, and galds."""
    sample = Sample(service, clock, Rules.of(stake=5, deals=5))
    sample.fill()
    for bid in ("lielais", "zole", "melnais", "mazais", "pass"):
        sample.deal(bid)
    return sample.id


def four_seats(service, clock):
    """Cut by hand: galdins, timeouts until a seat is away, an outage and a concession."""
    sample = Sample(service, clock, Rules.of("online", deals=3, cut="manual"), seats=4)
    sample.fill()
    sample.deal("pass")
    while not any(seat.away for seat in sample.table.seats):
        sample.wait_for("timeout")
    sample.deal("lielais")
    sample.act(c.Resume(), [seat.away for seat in sample.table.seats].index(True))
    down = clock.now
    clock.now += 20_000
    sample.send(c.GiveTimeBack(down, clock.now), Actor("service"))
    while not sample.table.deal.tricks:
        sample.step("zole")
    sample.act(c.Concede(), sample.table.deal.declarer)
    return sample.id


def five_seats(service, clock):
    """The federation's rules: pules, and an operator who pauses the table and voids a deal."""
    sample = Sample(service, clock, Rules.of("federation", deals=4), seats=5)
    sample.fill()
    sample.deal("pass")
    sample.step("lielais")
    for action in (c.PauseTable("dispute"), c.VoidDeal("dispute"), c.ResumeTable("dispute")):
        sample.send(action, OPERATOR)
    for bid in ("lielais", "zole", "pass"):
        sample.deal(bid)
    return sample.id


def preset_deals(service, clock):
    """An operator's cards, a bot, and a player who leaves."""
    deals = parse_layouts([STRONG_FOREHAND, EVEN])
    sample = Sample(service, clock, Rules.of(), bots=("easy",), first_dealer=2, preset_deals=deals)
    sample.send(c.Join(), Actor("player", layout.new_id()))
    sample.send(c.Join(), Actor("player", layout.new_id()))
    sample.deal("zole")
    sample.act(c.Leave(), 0)
    sample.deal("lielais")
    return sample.id


def given_up(service, clock):
    """A table that never starts."""
    sample = Sample(service, clock, Rules.of())
    sample.send(c.Join(), Actor("player", layout.new_id()))
    sample.act(c.Leave(), 0)
    return sample.id


def in_play(service, clock):
    sample = Sample(service, clock, Rules.of(stake=2, deals=2))
    sample.fill()
    sample.deal("zole")
    while not sample.table.deal.tricks:
        sample.step("lielais")
    return sample.id


SAMPLES = (three_seats, four_seats, five_seats, preset_deals, given_up)
