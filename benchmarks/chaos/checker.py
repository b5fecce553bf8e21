"""Comparing what the clients were told with what the streams hold."""

from collections import Counter
from dataclasses import dataclass, field

from zole import events
from zole_service.eventstore.errors import TamperedError
from zole_service.eventstore.followers import Followers
from zole_service.eventstore.outbox import Outbox
from zole_service.features.audit.env import AuditEnv
from zole_service.features.audit.reports import Report
from zole_service.features.audit.stored import store_trust
from zole_service.features.audit.whole_store import verify_store
from zole_service.features.ledger.transfers import player_of


@dataclass
class Verdict:
    """Each finding is a kind (lost, twice, stuck, unsound or surprise) and what was found."""

    findings: list = field(default_factory=list)
    events: Counter = field(default_factory=Counter)
    tables: int = 0
    deals_fed: int = 0
    watched: Counter = field(default_factory=Counter)

    def add(self, kind, detail):
        self.findings.append((kind, detail))


def check(service, testimony):
    """For use once play is over: each request has had its answer, and each table time to end."""
    verdict = Verdict()
    stored = set(service.streams.ids())
    verdict.tables = len(stored)
    for table in testimony.tables.keys() - stored:
        verdict.add("lost", f"table {table} is gone")
    for table in stored - testimony.tables.keys():
        verdict.add("twice", f"table {table} was made, but no client was told of it")
    for table in stored & testimony.tables.keys():
        try:
            _compare(service, table, testimony.tables[table], verdict)
        except TamperedError as damage:
            verdict.add("unsound", str(damage))

    for name, follower in service.get(Followers).named.items():
        for kind, id in service.get(Outbox).owed(follower):
            verdict.add("stuck", f"the follower {name} never handled {kind} {id}")
    for found in verify_store(service.get(AuditEnv), store_trust(service.get(AuditEnv))):
        if not isinstance(found, Report) or found.fault or (found.closed and found.doubts):
            verdict.add("unsound", str(found))

    _check_books(service, testimony, verdict)
    for surprise in testimony.surprises:
        verdict.add("surprise", surprise)
    if failures := testimony.answers[500]:
        verdict.add("surprise", f"{failures} requests were answered with 500")
    return verdict


def _check_books(service, testimony, verdict):
    """Verifying has compared the wallets with the tables. This compares them with the answers."""
    wallets = {
        player: account for name, account in service.accounts.all() if (player := player_of(name))
    }
    for player in wallets.keys() | testimony.paid.keys():
        wallet, paid = service.accounts.wallet(player), testimony.paid[player]
        if wallet.from_transfers != paid:
            verdict.add("unsound", f"{player} paid in {paid}, and has {wallet.from_transfers}")
        if wallet.held or (paid and wallet.chips < 0):
            verdict.add("unsound", f"{player} has {wallet.chips} chips, {wallet.held} of them held")
    if made := sum(wallet.chips for wallet in wallets.values()) - testimony.paid.total():
        verdict.add("unsound", f"the wallets have {made} chips more than were paid in")


def _compare(service, table, told, verdict):
    loaded = service.tables.load(table)
    heads, moves = set(), []
    for commit in service.streams.commits(table, loaded.head.seq):
        heads.add((commit.head.seq, commit.head.hash))
        verdict.events.update(content.type for content in commit.contents)
        if commit.by.kind == "player" and (move := _move_in(commit)):
            moves.append((commit.by.id, move))

    if missing := told.heads - heads:
        verdict.add("lost", f"table {table} lacks version {min(missing)[0]} as it was shown")
    for _, move in (Counter(told.moves) - Counter(moves)).elements():
        verdict.add("lost", f"table {table} lacks the acknowledged move {move}")
    for _, move in (Counter(moves) - Counter(told.moves)).elements():
        verdict.add("twice", f"table {table} has {move} more often than it was acknowledged")
    if moves != told.moves and Counter(moves) == Counter(told.moves):
        verdict.add("lost", f"table {table} has its moves in another order")
    if loaded.table.status != "closed":
        verdict.add("stuck", f"table {table} is still {loaded.table.status}")


def _move_in(commit):
    """The sender's own move comes first: the talon's card may follow it."""
    for _, event in commit.events():
        match event:
            case events.BidMade():
                return event.contract
            case events.CardsBuried():
                return " ".join(sorted(map(str, event.cards)))
            case events.CardPlayed():
                return str(event.card)
    return None
