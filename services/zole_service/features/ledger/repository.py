"""The wallet as an aggregate of the event store. Its append alone decides what is available."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, get_args

from zole.codec import Codec
from zole.instants import Instant
from zole.terms import Actor
from zole_service.eventstore.aggregate import Aggregate
from zole_service.eventstore.envelope import EventFormat
from zole_service.eventstore.idempotency import IdempotencyKey
from zole_service.eventstore.repository import Current, Repository
from zole_service.eventstore.schedule import Due
from zole_service.features.ledger.deciding import Step, decide
from zole_service.features.ledger.events import WalletEvent
from zole_service.features.ledger.state import EMPTY, Wallet, evolve
from zole_service.http.callers import PlayerId

SERVICE = Actor("service")
# A request ends its own reservation. One that is still there after this long was cut short.
RESERVATION_MS = 30_000

_CODEC: Codec[WalletEvent] = Codec(get_args(WalletEvent))


class WalletCommand(NamedTuple):
    """Steps that are taken in order, and stored together or not at all."""

    by: Actor
    steps: tuple[Step, ...]


class WalletAggregate(Aggregate[Wallet, WalletCommand]):
    """A player's wallet, for the event store."""

    events = EventFormat("wallet", _CODEC.encode, _CODEC.decode)
    state_type = Wallet
    tasks = ("end_reservations",)

    def decide(
        self, state: Wallet | None, command: WalletCommand, now: Instant
    ) -> list[WalletEvent]:
        wallet, events = state or EMPTY, []
        for step in command.steps:
            for event in decide(wallet, step):
                wallet = evolve(wallet, event, now)
                events.append(event)
        return events

    def evolve(self, state: Wallet | None, event: WalletEvent, at: Instant) -> Wallet:
        return evolve(state or EMPTY, event, at)

    def due_times(self, state: Wallet) -> dict[str, Due]:
        if not state.reservations:
            return {}
        oldest = min(each.at for each in state.reservations.values())
        return {"end_reservations": Due(oldest + RESERVATION_MS, oldest)}


WALLETS = WalletAggregate()


class Wallets(Repository[WalletCommand, Current[Wallet]]):
    """Loads and changes wallets. A player who has never had a chip has an empty one."""

    aggregate = WALLETS

    def players(self) -> Iterator[PlayerId]:
        return map(PlayerId, self.streams.ids())

    def of(self, player: PlayerId) -> Wallet:
        loaded = self.load_if_any(player)
        return loaded.state if loaded else EMPTY

    def update(
        self,
        player: PlayerId,
        steps: Callable[[Wallet], Iterable[Step]],
        by: Actor = SERVICE,
        key: IdempotencyKey | None = None,
    ) -> Wallet:
        """Take the steps that are given for the latest state, and return the state after.

        `steps` is asked again whenever someone else got in first. So what it reads elsewhere is
        never older than what the wallet was last told.
        """

        def command(loaded: Current[Wallet]) -> WalletCommand:
            return WalletCommand(by, tuple(steps(loaded.state or EMPTY)))

        return self.change(player, command, key, may_be_new=True).state or EMPTY
