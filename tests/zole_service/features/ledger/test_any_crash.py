"""Random seats, deals, top-ups and payments, with a crash or a stall at any Redis command."""

import os
from contextlib import contextmanager, suppress
from itertools import count

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from tests.support.chips import STAKED, WHY, pay
from tests.support.clients import ok, seat_everyone
from tests.support.in_process import InProcess, MovableTime
from zole.buy_in import chips_brought
from zole_service.features.ledger.cashier import payment_key
from zole_service.features.ledger.checking import BooksCheck

RULES = STAKED | {"buy_in": 200, "deals": 3, "turn_seconds": 600}
FUNDS = 450

PLAYERS = st.integers(0, 2)
PICKS = st.integers(0, 5)
FAULTS = st.none() | st.tuples(st.sampled_from(["crash", "stall"]), st.integers(0, 16))


class Crash(BaseException):
    """No handler catches it, and no later command of that process reaches Redis."""


class Club(RuleBasedStateMachine):
    def __init__(self, site, other, seen):
        super().__init__()
        self.site, self.other, self.seen, self.service = site, other, seen, other.service
        self.players, self.tables, self.numbers = site.players(), [], count()
        self.sent, self.acknowledged = {}, set()
        for player in self.players:
            self.pay_in_or_out(site, player, FUNDS)
        seat_everyone(self.players[0], self.players, rules=RULES)

    @contextmanager
    def suffering(self, fault):
        kind, at = fault or (None, 0)
        client, commands = self.site.service.redis, count()
        execute = client.execute_command

        def faulty(*command, **options):
            number = next(commands)
            if kind == "crash" and number >= at:
                self.seen["crashes"] += number == at
                raise Crash
            if kind == "stall" and number == at:
                self.seen["stalls"] += 1
                self.meanwhile()
            return execute(*command, **options)

        client.execute_command = faulty
        try:
            with suppress(Crash):
                yield
        finally:
            del client.execute_command
            for lock in client.keys("zole:sitting:*"):  # It would have expired.
                client.delete(lock)

    def meanwhile(self):
        """Reservations expire, and each player withdraws all that they can."""
        self.other.advance(31)
        self.other.run_due()
        for player in self.players:
            if available := self.service.wallets.of(player.id).available:
                self.pay_in_or_out(self.other, player, -available)
        self.drained = True

    def pay_in_or_out(self, site, player, chips, reference=None):
        reference = reference or f"payment {next(self.numbers)}"
        self.sent[player.id, reference] = chips
        if self.expected(pay(site, player, chips, reference)):
            self.acknowledged.add((player.id, reference))

    def expected(self, response):
        assert response.status_code < 500, response.text
        return response.is_success

    def send(self, fault, retry, request):
        """`request(key)` is sent with the fault, and perhaps again without."""
        key, self.drained = f"key {next(self.numbers)}", False
        with self.suffering(fault):
            request(key)
        if retry:
            request(key)
        for player in self.players if self.drained else ():
            self.no_overdraft_and_every_seat_is_covered()
            self.pay_in_or_out(self.other, player, FUNDS)

    def post(self, fault, retry, caller, path, body=None):
        self.send(fault, retry, lambda key: self.expected(caller.post(path, body, key)))

    def loaded(self):
        """Oldest first, so that a pick means the same when a failure is replayed."""
        self.tables += sorted(set(self.service.tables.ids()) - set(self.tables))
        return [self.service.tables.load(table) for table in self.tables]

    def pick(self, pick, *statuses):
        found = [each for each in self.loaded() if each.table.status in statuses]
        return found[pick % len(found)] if found else None

    @rule(who=PLAYERS, chips=st.sampled_from([300, -60, -250]), fault=FAULTS, retry=st.booleans())
    def deposit_or_withdraw(self, who, chips, fault, retry):
        self.send(
            fault, retry, lambda k: self.pay_in_or_out(self.site, self.players[who], chips, k)
        )

    @rule(who=PLAYERS, quick=st.booleans(), fault=FAULTS, retry=st.booleans())
    def open_a_table(self, who, quick, fault, retry):
        path = "/v1/quick-match" if quick else "/v1/tables"
        self.post(fault, retry, self.players[who], path, {"rules": RULES})

    @rule(pick=PICKS, faults=st.tuples(FAULTS, FAULTS, FAULTS), retry=st.booleans())
    def everyone_sits_down(self, pick, faults, retry):
        waiting = self.pick(pick, "waiting")
        table = waiting.id if waiting else self.site.operator.create(rules=RULES)
        for player, fault in zip(self.players, faults, strict=True):
            self.post(fault, retry, player, f"/v1/tables/{table}/seats")

    @rule(who=PLAYERS, pick=PICKS, fault=FAULTS, retry=st.booleans())
    def ask_for_a_rematch(self, who, pick, fault, retry):
        if closed := self.pick(pick, "closed"):
            self.post(fault, retry, self.players[who], f"/v1/tables/{closed.id}/rematch")

    @rule(who=PLAYERS, pick=PICKS, bot=st.booleans())
    def leave_or_add_a_bot(self, who, pick, bot):
        if waiting := self.pick(pick, "waiting"):
            player, path = self.players[who], f"/v1/tables/{waiting.id}"
            if bot and len(waiting.table.empty_seats) > 1:
                self.expected(player.post(f"{path}/bots", {"level": "easy"}))
            else:
                self.expected(player.delete(f"{path}/seats/me"))

    @rule(pick=PICKS, chips=st.sampled_from([10, 200]), fault=FAULTS, retry=st.booleans())
    def lose_a_deal_and_top_up(self, pick, chips, fault, retry):
        if not (playing := self.pick(pick, "playing")) or not playing.table.counts:
            return
        seat, table = playing.table.current_turn.seat, playing.id
        player = next(p for p in self.players if p.id == playing.table.seats[seat].player)
        if playing.table.deal:
            player.act(table, {"type": "bid", "contract": "zole"})
            player.act(table, {"type": "concede"})
            self.seen["deals"] += 1
        self.post(fault, retry, player, f"/v1/tables/{table}/top-ups", {"chips": chips})

    @rule(pick=PICKS, fault=FAULTS, retry=st.booleans())
    def close_and_reverse(self, pick, fault, retry):
        if found := self.pick(pick, "playing", "closed"):
            path = f"/v1/operator/tables/{found.id}"
            self.expected(self.site.operator.post(f"{path}/close", WHY))
            self.post(fault, retry, self.site.operator, f"{path}/reversals", WHY)

    @rule(seconds=st.sampled_from([0, 31]), crash_at=st.none() | st.integers(0, 60))
    def work(self, seconds, crash_at):
        self.site.advance(seconds)
        with self.suffering(crash_at and ("crash", crash_at)):
            self.site.run_due()

    @invariant()
    def no_overdraft_and_every_seat_is_covered(self):
        tables = self.loaded()
        for player in self.players:
            wallet = self.service.wallets.of(player.id)
            assert wallet.available >= 0
            for each in tables:
                if each.table.status != "closed" and player.id in each.players:
                    stake, reserved = wallet.stake_at(each.id), wallet.reservations.get(each.id)
                    cover = stake.held - stake.posted + (reserved.chips if reserved else 0)
                    assert cover >= (chips_brought(each.table, each.table.seat_of(player.id)) or 0)

    def teardown(self):
        for each in self.loaded():
            if each.table.status != "closed":
                ok(self.other.operator.post(f"/v1/operator/tables/{each.id}/close", WHY))
        self.other.advance(120)
        self.other.run_due()
        wallets = {player.id: self.service.wallets.of(player.id) for player in self.players}
        made = {(p, ref) for p, ref in self.sent if payment_key(ref) in wallets[p].transfers}
        found = list(self.service.get(BooksCheck).disagreements())
        self.site.service.close()
        self.other.service.close()

        assert made >= self.acknowledged
        assert sum(each.chips for each in wallets.values()) == sum(map(self.sent.get, made))
        assert [(each.held, each.reservations) for each in wallets.values()] == [(0, {})] * 3
        assert all(each.chips >= 0 for each in wallets.values())
        assert found == []


def test_no_overdraft_no_chip_made_or_lost_and_no_hold_left_behind(redis_server, tmp_path):
    """Set WALLET_EXAMPLES for a longer run."""
    seen, runs = dict.fromkeys(["crashes", "stalls", "deals"], 0), count()

    def club():
        redis_server.client.flushall()
        folder, time = tmp_path / str(next(runs)), MovableTime()
        sites = (InProcess(redis_server.url, folder, time, credit_limit=0) for _ in range(2))
        return Club(*sites, seen)

    examples = int(os.environ.get("WALLET_EXAMPLES", 8))
    quick = settings(max_examples=examples, stateful_step_count=30, phases=[Phase.generate])
    run_state_machine_as_test(club, settings=quick)
    print(seen)
    assert min(seen.values()) > 0, seen
