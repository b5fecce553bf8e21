"""How chips cross from one history to another, whatever crashes in between.

No two histories can be written together. A transfer is made by the account that can refuse it, and
a follower posts its other side. Where a table, a tournament or a reversal takes a wallet's chips,
there are three writes:

1. The wallet reserves the chips, and names a permit that is kept on the other history's shard.
2. The other history's append, which is refused if that permit is gone.
3. Anyone revokes the permit, then reads that history, and posts, holds or frees the chips.

Once the permit is revoked, the second write has happened or never will. So the third cannot free
chips that were taken, however slow a process is, and it may be done at any time.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress

import redis
from prometheus_client import Counter

from zole.terms import SERVICE, Actor
from zole_service.eventstore.envelope import Commit
from zole_service.eventstore.errors import UNREADABLE
from zole_service.eventstore.permits import Permits
from zole_service.features.ledger import events as e
from zole_service.features.ledger.account import Account, reserved_for
from zole_service.features.ledger.deciding import (
    Hold,
    InsufficientChipsError,
    Make,
    Receive,
    Reserve,
    Step,
)
from zole_service.features.ledger.extension_points import ENDED, POST_HISTORY, PlayState
from zole_service.features.ledger.rake import rake_owed
from zole_service.features.ledger.repository import POSTED, Accounts
from zole_service.features.ledger.restrictions import past_loss_limit
from zole_service.features.ledger.transfers import (
    REMAINDERS,
    Transfer,
    history_id,
    id_in,
    player_of,
    wallet_of,
)
from zole_service.features.operators.house import House
from zole_service.features.players.records import Players
from zole_service.hooks import Hooks
from zole_service.http.callers import NOBODY, Caller, PlayerId
from zole_service.metrics import REGISTRY
from zole_service.problems import ProblemError

REFUSALS = Counter(
    "zole_insufficient_chips", "Requests refused for lack of chips.", registry=REGISTRY
)
_STEPS_AN_APPEND = 100


class Bookkeeper:
    """Reserves, posts, holds and frees chips. Everything here is safe to repeat."""

    def __init__(
        self, accounts: Accounts, house: House, players: Players, permits: Permits, hooks: Hooks
    ) -> None:
        self.accounts, self.house = accounts, house
        self._players, self._permits, self._hooks = players, permits, hooks

    def credit_of(self, player: PlayerId, caller: Caller = NOBODY) -> int | None:
        """How far below zero the player may go. Only their own token tells an anonymous login."""
        if caller.player == player:
            return self.house.policy().credit_of(is_guest=caller.guest)
        profile = self._players.profile(player)
        return self.house.policy().credit_of(is_guest=not (profile and profile.login))

    def is_overdrawn(self, player: PlayerId) -> bool:
        """Whether the player's chips and credit no longer cover what is held for their seats."""
        wallet, credit = self.settle_wallet(player), self.credit_of(player)
        return credit is not None and wallet.available < -credit

    def reserve(
        self, account: str, chips: dict[PlayerId, int], by: Caller, *, overdraw: bool = False
    ) -> str:
        """Set these players' chips aside for an account. Returns the permit for its append.

        Call it inside `settling`. Players who set their own chips aside are staking them.
        """
        for player, needed in chips.items():
            wallet = self.accounts.wallet(player)
            is_past = wallet.limits.loss.cap and past_loss_limit(
                wallet, needed, self.accounts.now()
            )
            if wallet.available < needed or is_past:
                self.settle_wallet(player)  # A table that has only just closed may still hold them.
        # It exists before any wallet names it, or revoking it could come too early.
        permit = self._permits.issue(history_id(account))
        for player, needed in chips.items():
            credit = None if overdraw else self.credit_of(player, by)
            reserved = e.ChipsReserved(f"{account} {permit}", needed, permit)
            step = Reserve(reserved, credit, is_stake=by.player == player)
            try:
                self._take_all(wallet_of(player), [step], by.actor)
            except InsufficientChipsError:
                REFUSALS.inc()
                raise
        return permit

    @contextmanager
    def settling(self, account: str, players: Iterable[PlayerId]) -> Iterator[None]:
        """Afterwards, settle these wallets with the account. A task does it if this fails."""
        try:
            yield
        finally:
            for player in players:
                with suppress(redis.RedisError, ProblemError, *UNREADABLE):
                    self.settle(player, account)

    def settle(self, player: PlayerId, account: str, play: PlayState | None = None) -> Account:
        """Make the wallet agree with a table or a tournament: the third write.

        A `play` takes the place of a history that cannot be read.
        """
        own = wallet_of(player)

        def steps(wallet: Account) -> Iterator[Step]:
            purposes = [each for each in wallet.reservations if reserved_for(each) == account]
            for permit in filter(None, (wallet.reservations[each].permit for each in purposes)):
                self._permits.revoke(history_id(account), permit)
            brought, is_over, rake = play or self.post_history(account)
            posted = list(self.accounts.posted(account, own))
            yield from (Receive(x.transfer.other_side(account)) for x in posted if x.is_first)
            if table := id_in(account, "table"):
                if rake:  # In the append that frees the win, so that it cannot be withdrawn first.
                    paid = (each.transfer for each in posted)
                    yield from rake_owed(self.accounts, player, table, rake, paid)
                yield Hold(table, brought.get(player, 0), is_over)
            yield from map(e.ReservationEnded, purposes)

        return self.accounts.take(own, steps)

    def settle_wallet(self, player: PlayerId) -> Account:
        """Settle it with every table and pool. One that cannot be read keeps its chips."""
        wallet = self.accounts.wallet(player)
        for account in sorted(wallet.open_with):
            with suppress(*UNREADABLE):
                wallet = self.settle(player, account)
        return wallet

    def post_history(self, account: str) -> PlayState:
        """Make the transfers that the account's table or tournament has ordered."""
        return next(filter(None, (post(account) for post in self._hooks.of(POST_HISTORY))), ENDED)

    def make_in_order(self, account: str, batches: Iterable[Iterable[Step]]) -> Account | None:
        """Post transfers in the account, and return it if there were any.

        Those of one batch are stored together.
        """
        steps: list[Step] = []
        after = None
        for batch in batches:
            steps += batch
            if len(steps) >= _STEPS_AN_APPEND:
                after, steps = self._take_all(account, steps), []
        return self._take_all(account, steps) or after

    def deliver(self, commits: Iterable[Commit]) -> None:
        """Post the other side of each transfer that these commits of accounts have made."""
        owed: dict[str, list[Receive]] = defaultdict(list)
        for commit in commits:
            for _, posted in commit.events(POSTED):
                if posted.is_first:
                    transfer = posted.transfer.other_side(posted.owner or wallet_of(commit.id))
                    owed[posted.transfer.account].append(Receive(transfer, made_at=posted.made_at))
        damage = None
        for account, steps in owed.items():
            try:
                self.make_in_order(account, ([step] for step in steps))
            except UNREADABLE as error:
                damage = error  # The others need not wait for this account.
        if damage:
            raise damage

    def deliver_all(self, account: str) -> None:
        """Post the other side of every transfer that the account has ever made."""
        id, streams = history_id(account), self.accounts.streams
        self.deliver(streams.commits(id, streams.last_seq(id)))

    def free(self, account: str) -> list[PlayerId]:
        """Give back the chips that a table or a tournament keeps, whose history cannot be read.

        A pool that has paid no prize refunds its fees, and any other goes to the house. Returns the
        players whose chips were held or refunded.
        """
        players = set(self.accounts.open_with(account))
        if id_in(account, "tournament"):
            posted = [each.transfer for each in self.accounts.posted(account)]
            fees = [] if any(x.kind == "prize" for x in posted) else posted
            refunds = [x._replace(kind="refund", chips=-x.chips) for x in fees if x.kind == "fee"]
            self.make_in_order(account, ([Make(refund)] for refund in refunds))
            self.pay_remainder(account)
            players.update(filter(None, (player_of(refund.account) for refund in refunds)))
        for player in players:
            self.settle(player, account, ENDED)
        return sorted(players)

    def pay_remainder(self, pool: str) -> None:
        """What a pool that has ended did not pay out is the house's."""

        def steps(account: Account) -> Iterator[Make]:
            if account.chips > 0:
                reference = str(account.answers)  # A reconciled fee can come after the end.
                yield Make(Transfer("remainder", -account.chips, REMAINDERS, reference))

        self.accounts.take(pool, steps)

    def _take_all(self, account: str, steps: Sequence[Step], by: Actor = SERVICE) -> Account | None:
        return self.accounts.take(account, lambda _: steps, by) if steps else None
