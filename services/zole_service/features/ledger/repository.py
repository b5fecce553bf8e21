"""Accounts as aggregates of the event store. Only an account's own append decides if it can pay."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, get_args

from zole.codec import Codec, EncodedEvent
from zole.instants import Instant
from zole.terms import SERVICE, Actor
from zole_service.eventstore.aggregate import Aggregate
from zole_service.eventstore.envelope import EventFormat
from zole_service.eventstore.errors import TamperedError
from zole_service.eventstore.idempotency import IdempotencyKey
from zole_service.eventstore.index import Listing
from zole_service.eventstore.repository import Current, Repository
from zole_service.eventstore.schedule import Due
from zole_service.eventstore.tags import Tagged
from zole_service.features.ledger import events as e
from zole_service.features.ledger.account import EMPTY, Account, evolve
from zole_service.features.ledger.deciding import Make, Receive, Step, decide
from zole_service.features.ledger.earlier_events import read_earlier
from zole_service.features.ledger.transfers import Transfer, history_id, player_of, wallet_of
from zole_service.http.callers import PlayerId

# A request ends its own reservation. One that is still there after this long was cut short.
RESERVATION_MS = 30_000
LINE = "line"  # The tag of the lines of a player's ledger.
POSTED = frozenset({"transfer_posted", "chips_moved"})  # The types that can be a first side.
_SNAPSHOT_EVERY = 32  # Transfers.
_CODEC: Codec[e.AccountEvent] = Codec(get_args(e.AccountEvent))


class AccountCommand(NamedTuple):
    """Steps that are taken in order, and stored together or not at all."""

    by: Actor
    owner: str | None
    steps: Sequence[Step]
    answers: dict[str, e.Answer]  # To the steps' transfers so far, by id.
    permit: str | None = None


def _decode(stored: EncodedEvent) -> e.AccountEvent:
    return read_earlier(stored) or _CODEC.decode(stored)


class AccountAggregate(Aggregate[Account, AccountCommand]):
    """Every account is stored as a `wallet`, which is the name that the register has for them."""

    events = EventFormat("wallet", _CODEC.encode, _decode)
    state_type = Account
    snapshot_version = 2
    tasks = ("end_reservations",)
    has_tags = True

    def decide(
        self, state: Account | None, command: AccountCommand, now: Instant
    ) -> list[e.AccountEvent]:
        account, answers, events = state or EMPTY, dict(command.answers), []
        for step in command.steps:
            earlier = answers.get(step.transfer.id) if isinstance(step, Make | Receive) else None
            if event := decide(account, command.owner, step, earlier, now):
                account = evolve(account, event, now)
                events.append(event)
                if isinstance(event, e.Answer):
                    answers[event.transfer.id] = event
        return events

    def evolve(self, state: Account | None, event: e.AccountEvent, at: Instant) -> Account:
        return evolve(state or EMPTY, event, at)

    def permit_of(self, command: AccountCommand) -> str | None:
        return command.permit

    def due_times(self, state: Account) -> dict[str, Due]:
        if not state.reservations:
            return {}
        oldest = min(each.at for each in state.reservations.values())
        return {"end_reservations": Due(oldest + RESERVATION_MS, oldest)}

    def lists(self, state: Account) -> dict[str, Instant]:
        return dict.fromkeys(map(_wallets_open_with, state.open_with), 0)

    def tags(self, event: e.AccountEvent, at: Instant) -> Iterator[str]:
        if isinstance(event, e.Answer):
            yield _tag_of(event.transfer)
        if isinstance(event, e.TransferPosted) and not event.transfer.is_result:
            if event.owner is None:
                yield Listing(event.made_at or at, event.transfer.id).member(LINE)
            elif event.transfer.table:
                yield f"kind|{event.transfer.kind}"
            if event.transfer.kind == "rake" and event.owner is None:
                yield f"rake|{event.transfer.table}"
        if isinstance(event, e.TableTotalled) and event.is_final and event.terms:
            yield Listing(event.terms.made_at, event.table).member(LINE)

    def counted_as(self, state: Account) -> str:
        return "other_accounts" if state.name else "wallets"

    def wants_snapshot(self, before: Account | None, after: Account) -> bool:
        return (before or EMPTY).answers // _SNAPSHOT_EVERY != after.answers // _SNAPSHOT_EVERY


ACCOUNTS = AccountAggregate()


class Accounts(Repository[AccountCommand, Current[Account]]):
    """Loads and changes accounts by name. One that has never had a chip is empty."""

    aggregate = ACCOUNTS

    def named(self, account: str) -> Account:
        return self.load_or_new(history_id(account)).state or EMPTY

    def wallet(self, player: str) -> Account:
        return self.named(wallet_of(player))

    def all(self) -> Iterator[tuple[str, Account]]:
        """Every account that can be read, with its name."""
        for loaded in self.load_readable(sorted(self.streams.ids())):
            yield loaded.state.name or wallet_of(loaded.id), loaded.state

    def open_with(self, account: str) -> list[PlayerId]:
        """The players who have a seat or a reservation for this table's or pool's account."""
        return [PlayerId(id) for _, id in self.index.walk(_wallets_open_with(account))]

    def take(
        self,
        account: str,
        steps: Callable[[Account], Iterable[Step]],
        by: Actor = SERVICE,
        key: IdempotencyKey | None = None,
        permit: Callable[[], str | None] = lambda: None,
    ) -> Account:
        """Take the steps that are given for the latest state, and return the state after.

        `steps` is asked again whenever someone else got in first. So what it reads elsewhere is
        never older than what the account was last told.
        """

        def command(loaded: Current[Account]) -> AccountCommand:
            state = loaded.state or EMPTY
            given, owner = list(steps(state)), None if player_of(account) else account
            transfers = [step.transfer for step in given if isinstance(step, Make | Receive)]
            answers = self._answers(loaded.id, state, transfers)
            by_id = {each.event.transfer.id: each.event for each in answers}
            return AccountCommand(by, owner, given, by_id, permit())

        return self.change(history_id(account), command, key, may_be_new=True).state or EMPTY

    def answer_to(self, account: str, transfer: Transfer) -> Tagged | None:
        """The account's latest answer to a transfer of that id."""
        found = self._answers(history_id(account), self.named(account), [transfer])
        return found[-1] if found else None

    def posted(self, account: str, other: str | None = None) -> Iterator[e.TransferPosted]:
        """The transfers that the account has posted, all or with one other account, in no order."""
        return self._posted(account, f"id|{other}" if other else "id")

    def of_kind(self, table: str, kind: str) -> list[Transfer]:
        """The reversals or recovered results in a table's account."""
        return [event.transfer for event in self._posted(table, f"kind|{kind}")]

    def rake_paid(self, player: str, table_id: str) -> list[Transfer]:
        """The rake that the wallet has paid for a table, and what it has been given back."""
        return [event.transfer for event in self._posted(wallet_of(player), f"rake|{table_id}")]

    def _posted(self, account: str, tag: str) -> Iterator[e.TransferPosted]:
        events: Iterator[Any] = (each.event for each in self.tags.find(history_id(account), tag))
        return (event for event in events if isinstance(event, e.TransferPosted))

    def _answers(self, id: str, state: Account, transfers: Sequence[Transfer]) -> list[Tagged]:
        if not (transfers and state.answers):
            return []
        found, indexed = self.tags.find_each(id, map(_tag_of, transfers), counted="id")
        # Without its id in the index, a transfer would be made a second time.
        if indexed < state.answers:
            finding = "its index of transfers is incomplete: run `zole rebuild`"
            raise TamperedError(self.kind, id, 1, finding)
        return found


def _tag_of(transfer: Transfer) -> str:
    return f"id|{transfer.account}|{transfer.id}"


def _wallets_open_with(account: str) -> str:
    return f"open-with:{account}"
