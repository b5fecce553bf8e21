"""After a restore: booking the transfers, results and limits that only a saved feed has."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from zole.codec import Json, from_json
from zole.terms import Actor
from zole_service.eventstore.errors import UNREADABLE
from zole_service.features.ledger.deciding import AdoptLimits, Make
from zole_service.features.ledger.events import TransferPosted
from zole_service.features.ledger.extension_points import CANCEL_POOL
from zole_service.features.ledger.limits import Limits
from zole_service.features.ledger.table_results import recovered_reference, takings_first
from zole_service.features.ledger.transfers import (
    CORRECTIONS,
    PAYMENTS,
    RAKE,
    Transfer,
    id_in,
    pool_of,
    table_account,
    wallet_of,
)
from zole_service.features.operations.corrections import make_correction, recall_chips
from zole_service.features.operations.env import OperationsEnv
from zole_service.features.operations.justification import Justification
from zole_service.features.operations.table_interventions import close_if_open
from zole_service.features.operators.log import CORRECTION, LogEntry
from zole_service.features.register.entries import chips_moved
from zole_service.http.callers import PlayerId
from zole_service.lifecycle import Rebuilt
from zole_service.problems import ProblemError

RECOVERY = "recover_table"  # The log's action for a table whose real ending has been paid.


class LostChips:
    """Every transfer has the id that it had, so a second run books nothing twice."""

    def __init__(self, env: OperationsEnv, operator: Actor, note: str, report: Rebuilt) -> None:
        self._env, self._operator, self._report = env, operator, report
        self._books, self._accounts = env.bookkeeper, env.bookkeeper.accounts
        self._why = Justification("fault", note)

    def book(self, entries: Sequence[Json]) -> None:
        ended = {pool_of(x["tournament"]) for x in entries if x["type"] == "tournament_closed"}
        ended |= {x["account"] for x in entries if x.get("kind") == "prize"}
        together: dict[tuple[str, str], dict[str, Transfer]] = defaultdict(dict)
        for entry in entries:
            try:
                for account, transfer in self._book_or_gather(entry):
                    group = transfer.reference if id_in(account, "table") else ""
                    together[account, group][transfer.id] = transfer
            except (*UNREADABLE, ProblemError) as error:
                self._report.damaged[f"entry {entry['index']}"] = str(error)
        for (account, _), transfers in together.items():
            try:
                if id_in(account, "table"):
                    self._book_at_table(account, [*transfers.values()])
                elif account in ended:  # In any other, the entries go by the restored history.
                    self._book_at_pool(account, [*transfers.values()])
            except (*UNREADABLE, ProblemError) as error:
                self._report.damaged[account] = str(error)
        self._end_what_had_ended(entries, ended)
        self._settle_rakes(entries)
        for player in {PlayerId(who) for entry in entries for who, _ in chips_moved(entry)}:
            with suppress(*UNREADABLE):
                recall_chips(self._env, self._operator, player, self._why)

    def _book_or_gather(self, entry: Json) -> list[tuple[str, Transfer]]:
        """Book what a wallet decides. What a table or a pool decides is returned, as it sees it."""
        about = entry.get("reference", ""), entry.get("table"), entry.get("deal")
        match entry:
            case {"type": "chips_moved", "account": account, "player": player, "chips": chips}:
                transfer = Transfer(entry["kind"], chips, account, *about)
                if account == RAKE:
                    self._book_rake(player, transfer)
                elif account == PAYMENTS:
                    self._book_payment(player, Make(transfer, force=True))
                else:
                    return [(account, transfer.other_side(wallet_of(player)))]
            case {"type": "limits_set", "player": player, "limits": limits}:
                self._adopt_limits(player, from_json(Limits, limits))
            case {"type": "transfer_refused", "player": player, "account": account}:
                detail = "This reference was refused before the store was restored. Use a new one."
                refused = Transfer(entry["kind"], entry["amount"], account, *about)
                step = Make(refused, refusal=ProblemError(409, entry["code"], detail))
                self._accounts.take(wallet_of(player), lambda _: [step], self._operator)
            case {"type": "operator_acted", "action": action, "chips": _} if action == CORRECTION:
                self._book_correction(entry)
            case {"type": "deal_settled" | "pules_settled"} if self._is_lost(entry):
                lost = Transfer("recovered", 0, "", recovered_reference(entry["head"]), *about[1:])
                return [
                    (
                        table_account(entry["table"]),
                        lost._replace(chips=-won, account=wallet_of(who)),
                    )
                    for who, won in chips_moved(entry)
                ]
        return []

    def _book_payment(self, player: PlayerId, step: Make) -> None:
        kind, chips, _, reference, *_ = step.transfer
        is_new = not self._has(wallet_of(player), step.transfer)
        asked = {"player": player, "chips": abs(chips), "reference": reference}

        def log() -> LogEntry:
            return self._env.log.record(self._operator, kind, **asked)

        self._env.cashier.make(self._operator, player, step, log)
        self._report.counts[f"{kind}s"] += is_new

    def _book_rake(self, player: PlayerId, rake: Transfer) -> None:
        if not self._has(wallet_of(player), rake):
            self._accounts.take(
                wallet_of(player), lambda _: [Make(rake, force=True)], self._operator
            )
            self._books.deliver_all(wallet_of(player))
            self._report.counts["rakes"] += 1

    def _settle_rakes(self, entries: Sequence[Json]) -> None:
        """A restored table may have closed meanwhile, and been raked without its lost deals."""
        tables = {entry["table"] for entry in entries if entry.get("table")}
        for loaded in self._env.tables.load_readable(sorted(tables)):
            for player in loaded.players if loaded.table.rake else ():
                with suppress(*UNREADABLE):
                    self._books.settle(player, table_account(loaded.id))

    def _adopt_limits(self, player: PlayerId, limits: Limits) -> None:
        before = self._accounts.wallet(player).limits
        after = self._accounts.take(
            wallet_of(player), lambda _: [AdoptLimits(limits)], self._operator
        )
        if after.limits != before:
            self._report.counts["limits"] += 1

    def _book_correction(self, entry: Json) -> None:
        """A feed of an earlier format has no references, and the log is the truth of its own."""
        player, logged = entry["player"], self._env.log.entry(entry["log_seq"])
        if "reference" not in entry and logged and logged.hash == entry["log_head"]:
            return
        reference = entry.get("reference") or recovered_reference(entry["log_head"])
        correction = Transfer("correction", entry["chips"], CORRECTIONS, reference)
        if not self._has(wallet_of(player), correction):
            make_correction(
                self._env,
                self._operator,
                player,
                correction._replace(table=entry.get("table")),
                self._why,
                overdraw=True,
            )
            self._report.counts["corrections"] += 1

    def _is_lost(self, entry: Json) -> bool:
        """Whether the store lacks this result, and has not been given its table's real ending."""
        table_id, seq, streams = entry["table"], int(entry["seq"]), self._env.tables.streams
        if not any(chips_moved(entry)):
            return False
        if any(each.action == RECOVERY for each in self._env.log.entries(table=table_id)):
            return False
        if streams.last_seq(table_id) < seq:
            # What the ledger posted stands, also where the table's history has been lost since.
            return self._accounts.named(table_account(table_id)).cause < seq
        return next(streams.records(table_id, seq, seq - 1)).hash != str(entry["head"])

    def _book_at_table(self, account: str, transfers: list[Transfer]) -> None:
        if all(self._has(account, transfer) for transfer in transfers):
            return
        if sum(transfer.chips for transfer in transfers):
            detail = (
                f"The feed has only a part of the {transfers[0].kind} {transfers[0].reference}."
            )
            raise ProblemError(409, "feed_incomplete", detail)
        self._books.make_in_order(account, [takings_first(transfers)])
        self._books.deliver_all(account)
        self._report.counts["results" if transfers[0].kind == "recovered" else "reversals"] += 1

    def _book_at_pool(self, pool: str, transfers: list[Transfer]) -> None:
        new = [transfer for transfer in transfers if not self._has(pool, transfer)]
        self._books.make_in_order(pool, [takings_first(new)])
        self._books.deliver_all(pool)
        self._report.counts["fees_and_prizes"] += sum(self._has(pool, each) for each in new)

    def _end_what_had_ended(self, entries: Sequence[Json], pools: set[str]) -> None:
        """What is open only in the backup must not be played, or paid, a second time."""
        closed = {entry["table"] for entry in entries if entry["type"] == "table_closed"}
        for loaded in self._env.tables.load_readable(sorted(closed)):
            if loaded.table.is_for_chips and loaded.table.status != "closed":
                close_if_open(self._env, self._operator, loaded.id, self._why)
        for pool in sorted(pools):
            if self._accounts.named(pool).answers:
                if any(each.transfer.kind == "prize" for each in self._accounts.posted(pool)):
                    self._books.pay_remainder(pool)
                for cancel in self._env.hooks.of(CANCEL_POOL):
                    cancel(pool, self._operator)
                self._books.free(pool)

    def _has(self, account: str, transfer: Transfer) -> bool:
        answer = self._accounts.answer_to(account, transfer)
        return answer is not None and isinstance(answer.event, TransferPosted)
