"""One store's life: random acts and faults, with the sums checked whenever it settles."""

from collections import Counter
from contextlib import suppress
from unittest.mock import patch

from benchmarks.chaos.books.acts import People
from benchmarks.chaos.books.bank import Bank
from zole_service import rebuilding
from zole_service.features.backup.reconciling import reconcile
from zole_service.features.ledger.checking import BooksCheck
from zole_service.features.ledger.transfers import PAYMENTS, RAKE, pool_of
from zole_service.features.operations.env import OperationsEnv
from zole_service.features.operations.justification import Justification
from zole_service.features.operations.quarantining import free_chips
from zole_service.problems import ProblemError
from zole_service.redis import copying

ACTS_A_LIFE = 150


class Life:
    def __init__(self, world, chance):
        self.world, self.chance, self.seen = world, chance, world.seen
        self.bank, self.backup = Bank(), None
        self.people = People(world, self.bank, chance)

    def run(self):
        mishaps = {self.back_up: 3, self.restore: 4, self.rebuild: 1, self.lose_a_history: 1}
        for _ in range(ACTS_A_LIFE):
            self.suffer_an_act()
            if self.chance.random() < 0.05:
                self._one_of(mishaps | {self.settle: 1})()
        self.settle()
        self.seen["prizes"] += len(self._prizes())
        self.seen["chips of rake"] += self._balances().get(RAKE, 0)

    def act(self, site):
        self.seen["acts"] += 1
        self._one_of(self.people.acts())(site)

    def suffer_an_act(self):
        def other_process_acts():
            for _ in range(3):
                self.act(self.world.other)

        by = self._one_of({None: 12, other_process_acts: 3, self.back_up_at_once: 1})
        with self.world.interrupted(round(self.chance.expovariate(1 / 40)), by):
            self.act(self.world.site)

    def back_up_at_once(self):
        self.backup = self.world.back_up(lambda: None)

    def back_up(self):
        def meanwhile():
            if self.chance.random() < 0.4:
                self.act(self.world.site)

        with patch.object(copying, "_KEYS", 2):  # So it takes many reads, as of a large store.
            self.backup = self.world.back_up(meanwhile)

    def restore(self):
        if not self.backup:
            return
        self.settle()  # So that the saved feed has all that the bank was told.
        feed, paid = list(self.world.other.service.register.entries()), self._prizes()
        self.world.restore(self.backup)
        self.backup, other = None, self.world.other
        assert (made := sum(self._balances().values())) == 0, f"the restore made {made} chips"
        refusal = self.bank.pay(other, self.people.players[0].id, -1)
        assert not refusal.is_success, "a withdrawal was paid before the store was reconciled"
        report = reconcile(other.service, self.world.operator, iter(feed), "A simulation.")
        assert not report.damaged, report.damaged
        self.settle()
        assert paid.items() <= self._prizes().items(), "a prize that was paid has changed"

    def rebuild(self):
        self.settle()
        before = self._balances()
        rebuilding.rebuild(self.world.other.service)
        self.world.other.run_due()  # At the same time, since the clock may finish a deal.
        moved = set(self._balances().items()) ^ set(before.items())
        assert not moved, f"a rebuild has moved chips: {sorted(moved)}"
        self.settle()

    def lose_a_history(self):
        staked = [each for each in self.people.tables() if each.table.rules.stake]
        if not (kind := self.chance.choice([staked, self.people.tournaments()])):
            return
        self.world.lose(id := self.chance.choice(kind).id)
        self.rebuild()
        env, why = self.world.other.service.get(OperationsEnv), Justification("fault", "Lost.")
        with suppress(ProblemError):  # It had no chips.
            free_chips(env, self.world.operator, id, why)
        self.settle()
        assert not env.bookkeeper.accounts.named(pool_of(id)).chips, "a lost pool keeps chips"

    def settle(self):
        """Let all that is on its way arrive, and check the books."""
        other = self.world.other
        self.bank.repeat_unanswered(other)
        for _ in range(2):
            other.advance(61)  # Reservations, and the leases of crashed workers, run out.
            other.run_due()
        balances = self._balances()
        paid_in, kept = -balances.pop(PAYMENTS), sum(balances.values())
        assert kept == paid_in == self.bank.net, (
            f"wallets, pools and the house have {kept} chips, the ledger has taken {paid_in}, "
            f"and the bank has paid {self.bank.net}"
        )
        for cup in self.people.tournaments():
            assert cup.state.ended_at is None or not balances.get(pool_of(cup.id)), cup.id
        found = map(str, other.service.get(BooksCheck).disagreements())
        # The register may have heard of a deal whose table was lost before it was paid.
        wrong = [x for x in found if not any(id in x for id in self.world.lost)]
        assert not wrong, wrong
        self.people.promises.check(other.service.accounts)
        self.seen["checks"] += 1

    def _balances(self):
        return {name: each.chips for name, each in self.world.other.service.accounts.all()}

    def _prizes(self):
        accounts = self.world.other.service.accounts
        prizes = Counter()
        for name, _ in accounts.all():
            for posted in accounts.posted(name):
                if posted.transfer.kind == "prize" and posted.transfer.chips > 0:
                    prizes[posted.transfer.account, name] += posted.transfer.chips
        return prizes

    def _one_of(self, weighted):
        return self.chance.choices(list(weighted), list(weighted.values()))[0]
