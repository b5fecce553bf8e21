"""Setting the credit limit, and dealing with what was staked before it."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from zole.codec import Json
from zole.commands import EndCredit
from zole.terms import SERVICE, Actor
from zole_service.features.ledger.extension_points import CANCEL_POOL
from zole_service.features.ledger.transfers import history_id, id_in, player_of, table_account
from zole_service.features.operations.corrections import correct_balance
from zole_service.features.operations.env import OperationsEnv
from zole_service.features.operations.justification import Justification
from zole_service.features.operations.table_interventions import close_if_open
from zole_service.features.operators.house import (
    CreditLimitEnforced,
    CreditLimitSet,
    Policy,
    TallyChoice,
    TallySettled,
    choose_first,
)
from zole_service.features.operators.log import PUBLISHED
from zole_service.features.tables.aggregate import CommandRequest
from zole_service.features.tables.listings import every
from zole_service.features.tables.repository import Loaded
from zole_service.http.callers import PlayerId
from zole_service.problems import ProblemError


class Tally(NamedTuple):
    """What was staked on unlimited credit: the open tables, the pools, and each player's gain."""

    open_tables: list[Loaded]
    pools: set[str]
    won: dict[PlayerId, int]


def set_credit_limit(
    env: OperationsEnv,
    operator: Actor,
    chips: int | None,
    why: Justification,
    balances: TallyChoice | None = None,
) -> Policy:
    """Set the limit, or with None lift it. It is safe to repeat.

    Where chips have been won on unlimited credit, `balances` must say what becomes of them. Where
    they are only being played for, withdrawals stay closed until it does.
    """
    house, before = env.bookkeeper.house, env.bookkeeper.house.policy()
    is_first_limit = chips is not None and before.credit_limit is None
    if chips is not None and is_first_limit and not balances and _tally(env, before).won:
        raise ProblemError(409, "balances_undecided", choose_first(chips))
    if chips != before.credit_limit or (balances and before.tally_since is not None):
        limit = "unlimited" if chips is None else chips
        told: Json = {"credit_limit": limit, "balances": balances}
        env.log.record(
            operator, "set_credit_limit", **told, **why.details(), **{PUBLISHED: [*told]}
        )
    policy = house.record(operator, CreditLimitSet(chips))
    if policy.tally_until is not None:
        tally = _tally(env, policy)
        if balances == "write-off":
            _write_off(env, operator, policy, tally, why)
        if balances or not (tally.won or tally.open_tables):
            house.record(operator, TallySettled(balances))
    return enforce_limit(env)


def enforce_limit(env: OperationsEnv) -> Policy:
    """End each open table that holds no chips for its seats, or more than a player may stake."""
    house = env.bookkeeper.house
    if house.policy().is_enforced:
        return house.policy()
    for loaded in _open_tables(env):
        if loaded.table.rules.buy_in is None or any(
            map(env.bookkeeper.is_overdrawn, loaded.players)
        ):
            env.tables.change(loaded.id, lambda _: CommandRequest(EndCredit(), SERVICE))
    return house.record(SERVICE, CreditLimitEnforced())


def _write_off(
    env: OperationsEnv, operator: Actor, policy: Policy, tally: Tally, why: Justification
) -> None:
    for loaded in tally.open_tables:
        close_if_open(env, operator, loaded.id, why)
    for cancel in env.hooks.of(CANCEL_POOL):
        for pool in tally.pools:
            cancel(pool, operator)
    reference = f"write-off {policy.tally_until}"
    for player, chips in _tally(env, policy).won.items():
        correct_balance(env, operator, player, -chips, reference, why, overdraw=True)


def _tally(env: OperationsEnv, policy: Policy) -> Tally:
    since, until = policy.tally_since, policy.tally_until or env.tables.now()
    if since is None:
        return Tally([], set(), {})
    tables = [
        loaded
        for loaded in env.tables.load_readable(env.tables.ids())
        if loaded.table.is_for_chips
        and loaded.table.created_at <= until
        and (loaded.table.status != "closed" or loaded.table.touched_at >= since)
    ]
    accounts = env.bookkeeper.accounts
    for loaded in tables:
        env.table_results.post(loaded)
    pools = {
        name
        for name, _ in accounts.all()
        if id_in(name, "tournament")
        and any(
            since <= each.commit.head.at <= until and each.event.transfer.kind == "fee"
            for each in accounts.tags.find(history_id(name), "id")
        )
    }
    won: Counter[PlayerId] = Counter()
    for account in pools | {table_account(loaded.id) for loaded in tables}:
        env.bookkeeper.deliver_all(account)
        for posted in accounts.posted(account):
            if player := player_of(posted.transfer.account):
                won[player] -= posted.transfer.chips
    for loaded in tables:
        for player in loaded.players if loaded.table.rake else ():
            env.bookkeeper.settle(player, table_account(loaded.id))
            won[player] += sum(each.chips for each in accounts.rake_paid(player, loaded.id))
    in_play = [loaded for loaded in tables if loaded.table.status in ("playing", "paused")]
    return Tally(in_play, pools, {player: chips for player, chips in won.items() if chips})


def _open_tables(env: OperationsEnv) -> Iterator[Loaded]:
    """Waiting ones first, so that none is missed by starting meanwhile."""
    for status in ("waiting", "playing", "paused"):
        listed = [id for _, id in env.tables.index.walk(every(status))]
        yield from (each for each in env.tables.load_readable(listed) if each.table.is_for_chips)
