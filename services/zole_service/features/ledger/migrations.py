"""Opening the ledger's accounts from what formats 1 and 2 kept.

Format 2 had wallets, whose events stay as they are. It had no accounts for tables, pools or the
house, and its operator log was the truth of corrections and reversals. Format 1 had no wallets.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

import orjson

from zole_service.eventstore.derived import rebuild_derived
from zole_service.eventstore.errors import UNREADABLE
from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.macs import Mac
from zole_service.features.ledger.account import reserved_for
from zole_service.features.ledger.deciding import Make, Receive, Step
from zole_service.features.ledger.env import LedgerEnv
from zole_service.features.ledger.events import ReservationEnded, TableTotalled
from zole_service.features.ledger.transfers import (
    CORRECTIONS,
    TableTerms,
    Transfer,
    player_of,
    table_account,
    wallet_of,
)
from zole_service.features.operators.log import CORRECTION, REVERSAL, DamagedLogError
from zole_service.http.callers import PlayerId
from zole_service.lifecycle import Rebuilt
from zole_service.redis import layout
from zole_service.store_format import MIGRATION


@dataclass(frozen=True)
class _Env(LedgerEnv):
    keyring: Keyring


@dataclass
class _Table:
    """What a table had paid each player, up to its event `seq`."""

    won: Counter[PlayerId] = field(default_factory=Counter)
    seq: int = 0
    terms: TableTerms | None = None
    is_closed: bool = True


@MIGRATION
def open_accounts(env: _Env) -> None:
    rebuild_derived(env.accounts, Rebuilt(), lambda *_: None)
    in_wallets = _results_in_wallets(env)
    for table_id, table in _true_results(env, in_wallets):
        with suppress(*UNREADABLE):
            _carry_over(env, table_id, table, in_wallets[table_id].won)
    with suppress(DamagedLogError):  # The log's own check names it.
        _post_logged_acts(env)
    for name, account in env.accounts.all():
        with suppress(*UNREADABLE):
            env.bookkeeper.deliver_all(name)
        if player := player_of(name):
            for purpose in (p for p in account.reservations if ":" not in reserved_for(p)):
                with suppress(*UNREADABLE):
                    if layout.is_id(purpose):
                        env.bookkeeper.settle(player, table_account(purpose))
                    _take(env, name, [ReservationEnded(purpose)])
            env.bookkeeper.settle_wallet(player)


def _results_in_wallets(env: _Env) -> defaultdict[str, _Table]:
    tables: defaultdict[str, _Table] = defaultdict(_Table)
    for name, _ in env.accounts.all():
        if (player := player_of(name)) is None:
            continue
        with suppress(*UNREADABLE):
            for posted in env.accounts.posted(name):
                kind, chips, _other, reference, table_id, *_rest = posted.transfer
                if table_id and kind == "carried_over" and reference.startswith("earlier "):
                    table = tables[table_id]
                    table.won[player] += chips
                    table.seq = max(table.seq, int(reference.removeprefix("earlier ")))
    return tables


def _true_results(env: _Env, in_wallets: dict[str, _Table]) -> Iterator[tuple[str, _Table]]:
    """From each table's history. If that cannot be read, what has been paid for it stands."""
    others = _stored_results(env)
    for table_id, paid in in_wallets.items():
        # A backup that was not one cut can hold only some of a lost table's payments.
        won = paid.won if paid.won.total() == 0 else Counter(dict.fromkeys(paid.won, 0))
        stored = others.get(table_id, _Table())
        others[table_id] = _Table(won, paid.seq, stored.terms, stored.is_closed)
    for loaded in env.tables.load_readable(env.tables.ids()):
        table, stake = loaded.table, loaded.table.rules.stake
        if table.is_for_chips and (table.deals_played or loaded.id in in_wallets):
            others.pop(loaded.id, None)
            won = Counter({PlayerId(s.player): s.score * stake for s in table.seats if s.player})
            terms, is_closed = TableTerms(table.created_at, stake), table.status == "closed"
            yield loaded.id, _Table(won, loaded.head.seq, terms, is_closed)
    yield from ((id, table) for id, table in others.items() if table.won.total() == 0)


def _stored_results(env: _Env) -> dict[str, _Table]:
    """Each staked table's share of each player's statistics, which had chips in those formats."""
    tables: defaultdict[str, _Table] = defaultdict(_Table)
    client, mac = env.tables.client, Mac(env.keyring, "results-1", size=12)
    for key in map(bytes.decode, client.scan_iter(match="zole:account:{*}", count=2_000)):
        for name, sealed in client.hgetall(key).items():
            share = orjson.loads(mac.open(f"{key} {name.decode()} ", sealed) or b"[]")
            if len(share) == 5 and share[2]:
                seq, made_at, stake, _, counts = share
                table = tables[name.decode()]
                table.won[PlayerId(key[-21:-1])] = counts.get("points", 0) * stake
                table.seq, table.terms = seq, TableTerms(made_at, stake)
                table.is_closed = "tables" in counts
    return dict(tables)


def _carry_over(env: _Env, table_id: str, table: _Table, posted: Counter[PlayerId]) -> None:
    """The table's account is opened last, so a table that has one is done."""
    account = table_account(table_id)
    if env.accounts.named(account).cause:
        return
    carried = Transfer("carried_over", 0, account, "total", table_id, terms=table.terms)
    players = sorted({*table.won, *posted})
    for player in players:
        rest = carried._replace(chips=table.won[player] - posted[player])
        if env.accounts.answer_to(wallet_of(player), rest) is None:
            total = TableTotalled(table_id, table.terms, table.won[player], table.is_closed)
            _take(env, wallet_of(player), [Receive(rest), total])
    totals = (carried._replace(chips=-table.won[p], account=wallet_of(p)) for p in players)
    _take(env, account, [Receive(total, cause=max(table.seq, 1)) for total in totals])


def _post_logged_acts(env: _Env) -> None:
    """An entry that names its `account` only asked for a transfer."""
    for entry in env.log.entries():
        details = entry.details
        if entry.action not in (CORRECTION, REVERSAL) or "account" in details:
            continue
        about = details.get("reference", ""), details.get("table"), details.get("deal")
        if entry.action == CORRECTION:
            moved = {details["player"]: details["chips"]}
            act = Transfer("correction", 0, CORRECTIONS, *about, details["reason"])
        else:
            moved, account = details["chips_by_player"], table_account(details["table"])
            act = Transfer("reversal", 0, account, *about, details["reason"])
        for player, chips in moved.items():
            with suppress(*UNREADABLE):
                step = Make(act._replace(chips=chips), force=True, made_at=entry.at)
                _take(env, wallet_of(player), [step])


def _take(env: _Env, account: str, steps: list[Step]) -> None:
    env.accounts.take(account, lambda _: steps)
