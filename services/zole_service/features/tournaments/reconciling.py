"""Comparing wallets with tournaments: an audit reports differences, and a rebuild mends them.

They can differ after a restore, since a backup that is taken during play copies them one by one.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from zole_service.eventstore.errors import UNREADABLE
from zole_service.eventstore.schedule import Schedule
from zole_service.features.ledger.events import ChipsMoved
from zole_service.features.ledger.repository import Wallets
from zole_service.features.operators.log import DamagedLogError, OperatorLog
from zole_service.features.tournaments.repository import LoadedTournament, Tournaments
from zole_service.features.tournaments.treasury import ACCOUNT_PREFIX, PAYOUTS, Treasury
from zole_service.lifecycle import Disagreement, Rebuilt
from zole_service.problems import ProblemError


@dataclass(frozen=True)
class Books:
    tournaments: Tournaments
    wallets: Wallets
    treasury: Treasury
    schedule: Schedule
    log: OperatorLog


def disagreements(books: Books) -> Iterator[Disagreement]:
    """A tournament whose chips are moving just now is passed over."""
    before = {loaded.id: loaded.head for loaded in _with_fees(books) if _is_at_rest(books, loaded)}
    transfers = _transfers(books)
    for loaded in books.tournaments.load_readable(before):
        if loaded.head != before[loaded.id]:
            continue
        owed = Counter({entrant.id: -entrant.paid for entrant in loaded.state.entrants})
        owed.update({prize.player: prize.chips for prize in loaded.state.prizes})
        moved: Counter[str] = Counter()
        for player, transfer in transfers[loaded.id]:
            moved[player] += transfer.chips
        for player in sorted(owed.keys() | moved.keys()):
            if owed[player] != moved[player]:
                detail = (
                    f"its fees and prizes come to {owed[player]}, the wallet's to {moved[player]}"
                )
                yield Disagreement(f"tournament {loaded.id}", detail, player=player)


def mend(books: Books, report: Rebuilt) -> None:
    """Refund each fee that has no entry, charge each entry that has no fee, and pay out."""
    for id, transfers in _transfers(books).items():
        try:
            loaded = books.tournaments.load_if_any(id)
            held = set() if loaded is None else loaded.state.payments
            for player, transfer in transfers:
                if transfer.kind == "fee" and transfer.reference not in held:
                    books.treasury.refund(id, player, str(transfer.reference))
        except UNREADABLE as error:
            report.damaged.setdefault(id, str(error))
    for loaded in _with_fees(books):
        books.treasury.pay_out(loaded, reread=True)
        for entrant in loaded.state.entrants:
            try:
                if entrant.payment:
                    books.treasury.charge(loaded, entrant.id, entrant.payment)
            except (*UNREADABLE, ProblemError) as error:
                report.damaged.setdefault(loaded.id, f"the fee of {entrant.id} is unpaid: {error}")


def _with_fees(books: Books) -> Iterator[LoadedTournament]:
    """All but imported ones, whose chips moved in another service's wallets."""
    loaded = books.tournaments.load_readable(books.tournaments.streams.ids())
    found = [each.id for each in loaded if each.state.regulations.entry_fee]
    try:
        entries = books.log.entries() if found else ()
        imported = {x.details["tournament"] for x in entries if x.action == "import_tournament"}
    except DamagedLogError:
        return  # The log's own rebuild and check report it.
    yield from books.tournaments.load_readable(id for id in found if id not in imported)


def _is_at_rest(books: Books, loaded: LoadedTournament) -> bool:
    return not (loaded.state.paying or books.schedule.is_pending(loaded.id, PAYOUTS))


def _transfers(books: Books) -> dict[str, list[tuple[str, ChipsMoved]]]:
    """By tournament: each wallet's transfers with its account."""
    found = defaultdict(list)
    for wallet in books.wallets.load_readable(books.wallets.players()):
        for _, moved in wallet.state.made_transfers():
            if moved.account.startswith(ACCOUNT_PREFIX):
                found[moved.account.removeprefix(ACCOUNT_PREFIX)].append((wallet.id, moved))
    return found
