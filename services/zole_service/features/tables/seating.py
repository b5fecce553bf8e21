"""Sitting down at a table, and leaving one that has not begun."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from zole.buy_in import default_buy_in
from zole.codec import Json
from zole.commands import CreateTable, Join, Leave, TopUp
from zole.instants import Instant
from zole.rake import Rake
from zole.rules import Rules
from zole.terms import Actor
from zole_service.eventstore.idempotency import IdempotencyKey
from zole_service.features.tables.aggregate import CommandRequest
from zole_service.features.tables.env import TablesEnv
from zole_service.features.tables.funding import HAS_LOSS_LIMIT, funding_for
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.listings import open_tables_of
from zole_service.features.tables.repository import Loaded, Tables
from zole_service.http.callers import Caller, PlayerId, while_suspended
from zole_service.problems import ProblemError, busy
from zole_service.redis.locks import locked

_LOCK_SECONDS = 5


class Seating:
    """Seats a caller, after checking stake limits and suspension, and holding their buy-in.

    A retry of an accepted request is not checked again.
    """

    def __init__(self, env: TablesEnv, caller: Caller, body: Json) -> None:
        self.env = env
        self.caller = caller
        self._entropy, self._chain = body.get("entropy"), body.get("entropy_chain")
        self._chat = body.get("chat")

    def create(
        self,
        table: Callable[[Instant], CreateTable],
        key: IdempotencyKey | None = None,
        table_id: TableId | None = None,
    ) -> Loaded:
        table_id = table_id or TableId(self.env.tables.new_id(key))

        def request(now: Instant) -> CommandRequest:
            action = table(now)
            self.check(action.rules)
            if not (action.bots or action.preset_deals):
                rules = self.with_buy_in(action.rules, action.seats)
                action = replace(action, rules=rules, rake=self.rake_for(rules))
            given = CommandRequest(action, self.caller.actor, self._entropy, chain=self._chain)
            if action.rules.stake:
                given = funding.fund(None, given, now)
            if self._chat:  # Before anyone can see the table, and only if the rules allow it.
                self.env.tables.aggregate.decide(None, given, now)
                self.env.chat_modes.set(table_id, self._chat)
            return given

        with funding_for(self.env.hooks, self.caller, table_id) as funding:
            return self.env.tables.create(request, key, table_id)

    def join(
        self,
        table_id: TableId,
        seat: Callable[[Loaded], Join | None],
        key: IdempotencyKey | None = None,
        *,
        bots_follow: bool = False,
    ) -> Loaded:
        """`seat` may refuse, or return None to change nothing.

        `bots_follow` promises that the table cannot start without a bot, so nothing is held.
        """

        def request(loaded: Loaded) -> CommandRequest | None:
            if (action := seat(loaded)) is None:
                return None
            # Anyone seated already gets the engine's plainer answer.
            if loaded.table.seat_of(self.caller.player) is None:
                self.check(loaded.table.rules)
            table, given = (
                loaded.table,
                CommandRequest(action, self.caller.actor, self._entropy, chain=self._chain),
            )
            if bots_follow or not table.is_for_chips:
                return given
            given = funding.fund(table, given, loaded.now)
            if table.rules.buy_in is None and self._is_credit_limited():
                detail = "This table was made before credit was limited. Choose another."
                raise ProblemError(409, "no_buy_in", detail)
            return given

        with funding_for(self.env.hooks, self.caller, table_id) as funding:
            return self.env.tables.change(table_id, request, key)

    def top_up(self, table_id: TableId, chips: int, key: IdempotencyKey | None) -> Loaded:
        def request(loaded: Loaded) -> CommandRequest:
            loaded.require_visible(self.caller)
            if self.caller.suspended:
                raise while_suspended("top up")
            given = CommandRequest(TopUp(chips), self.caller.actor)
            return funding.fund(loaded.table, given, loaded.now)

        with funding_for(self.env.hooks, self.caller, table_id) as funding:
            return self.env.tables.change(table_id, request, key)

    def with_buy_in(self, rules: Rules, seats: int) -> Rules:
        """Where credit or the caller's losses are limited, a staked table needs a buy-in."""
        if not rules.stake or rules.buy_in:
            return rules
        (has_loss_limit,), player = self.env.hooks.of(HAS_LOSS_LIMIT), self.caller.player
        if not (self._is_credit_limited() or (player and has_loss_limit(player))):
            return rules
        return rules._replace(buy_in=default_buy_in(rules, seats))

    def rake_for(self, rules: Rules) -> Rake | None:
        """The rake of a table that is made now."""
        return self.env.house.policy().terms.rake if rules.stake else None

    def require_chips(self, table_id: TableId, chips: int) -> None:
        """Refuse now what sitting down would, before a table is made that would stay empty."""
        with funding_for(self.env.hooks, self.caller, table_id) as funding:
            funding.reserve(chips)

    def check(self, rules: Rules) -> None:
        settings, caller = self.env.settings, self.caller
        refuse_if_suspended(caller)
        if rules.stake > settings.max_stake:
            detail = f"rules.stake must be at most {settings.max_stake} on this service."
            raise ProblemError(422, "stake_too_high", detail)
        if rules.stake:
            self.env.house.policy().terms.check_table(rules)
        if caller.player is None:
            return
        if rules.stake and caller.guest and not settings.guest_stakes:
            detail = "Guests cannot play for a stake on this service. Sign in first."
            raise ProblemError(403, "guests_cannot_stake", detail)
        most = settings.max_open_tables
        if (
            settings.rate_limits
            and self.env.tables.index.count(open_tables_of(caller.player)) >= most
        ):
            detail = (
                f"You may sit at {most} open tables at most. Finish one, or leave one that waits."
            )
            raise ProblemError(409, "too_many_open_tables", detail)

    def expiry(self, now: Instant) -> Instant:
        return now + self.env.settings.waiting_seconds * 1000

    def _is_credit_limited(self) -> bool:
        return self.env.house.policy().credit_limit is not None


@contextmanager
def seating_for(
    env: TablesEnv, caller: Caller, body: Json | None = None, *, alone: bool = False
) -> Iterator[Seating]:
    """A player's requests take turns while their tables or chips are limited, or if `alone`.

    `body` is the request's, for its `entropy` and `entropy_chain`.
    """
    is_limited = env.settings.rate_limits or env.house.policy().credit_limit is not None
    if caller.player is None or not (alone or is_limited):
        yield Seating(env, caller, body or {})
        return
    # It waits longer than the lock lasts, in case its holder has died.
    with locked(
        env.redis, f"zole:sitting:{caller.player}", _LOCK_SECONDS, _LOCK_SECONDS + 1
    ) as is_held:
        if not is_held:
            raise busy("player_busy", "You are sitting down at several tables at once.")
        yield Seating(env, caller, body or {})


def refuse_if_suspended(caller: Caller) -> None:
    if caller.suspended:
        raise while_suspended("fill a seat")


def waiting_tables(tables: Tables, player: PlayerId) -> Iterator[Loaded]:
    listed = [id for _, id in tables.index.walk(open_tables_of(player))]
    return (each for each in tables.load_readable(listed) if each.table.status == "waiting")


def leave_if_waiting(tables: Tables, table_id: TableId, player: PlayerId) -> Loaded:
    def leave(loaded: Loaded) -> CommandRequest | None:
        if loaded.table.status != "waiting" or loaded.table.seat_of(player) is None:
            return None
        return CommandRequest(Leave(), Actor("player", player))

    return tables.change(table_id, leave)
