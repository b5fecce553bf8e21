"""The house's policy as an aggregate of the event store. A store has one."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias, assert_never, get_args

from zole.codec import Codec
from zole.instants import Instant
from zole.terms import Actor
from zole_service.eventstore.aggregate import Aggregate
from zole_service.eventstore.envelope import EventFormat
from zole_service.eventstore.repository import Current, Repository
from zole_service.eventstore.schedule import Due
from zole_service.features.operators.terms import HouseTerms
from zole_service.problems import ProblemError

HOUSE_ID = "0" * 20
# What becomes of the chips that were won and lost on unlimited credit.
TallyChoice: TypeAlias = Literal["keep", "write-off"]


@dataclass(frozen=True, slots=True)
class CreditLimitSet:
    """From now on players may go this far below zero, or with None any distance."""

    chips: int | None


@dataclass(frozen=True, slots=True)
class CreditLimitEnforced:
    """Every open table whose seats the limit does not cover has been told to end."""


@dataclass(frozen=True, slots=True)
class TallySettled:
    """The chips of unlimited credit were kept or written off, or with None there were none."""

    choice: TallyChoice | None


@dataclass(frozen=True, slots=True)
class StoreRestored:
    """The store is a backup's, and lacks whatever came after that."""


@dataclass(frozen=True, slots=True)
class StoreReconciled:
    """What the restored store lacked has been booked, if it lacked anything."""


@dataclass(frozen=True, slots=True)
class TermsSet:
    """These are the rake of new tables, and the house's limits."""

    terms: HouseTerms


HouseEvent: TypeAlias = (
    CreditLimitSet | CreditLimitEnforced | TallySettled | StoreRestored | StoreReconciled | TermsSet
)


class Policy(NamedTuple):
    """While credit is unlimited, balances are only a tally of debts, and no money comes or goes.

    `tally_since` is when that began, and `tally_until` when a limit ended it. Both are None once
    the operator has said what becomes of the tally.
    """

    is_set: bool = False
    credit_limit: int | None = None
    is_enforced: bool = True
    tally_since: Instant | None = None
    tally_until: Instant | None = None
    awaits_reconciling: bool = False  # Since a restore.
    terms: HouseTerms = HouseTerms()

    def credit_of(self, *, is_guest: bool) -> int | None:
        """How far below zero a player may go. A guest could walk away from a debt, so gets none."""
        return 0 if is_guest and self.credit_limit else self.credit_limit

    def describe(self) -> str:
        if self.credit_limit is None:
            return "Credit is unlimited: balances are a tally. Deposits need a --credit-limit"
        return f"The credit limit is {self.credit_limit:,} chips. {self._why_closed()}".strip()

    def refusal_of(self, kind: Literal["deposit", "withdrawal"]) -> ProblemError | None:
        """Why no such payment is taken just now, if so."""
        again = "Then send it with a new reference."
        if self.credit_limit is None:
            detail = (
                f"Credit is unlimited, so balances are only a tally and no {kind} is taken. Set a "
                "limit first, with `zole operator credit-limit 0` or `zole serve --credit-limit 0`."
            )
            return ProblemError(409, "credit_unlimited", f"{detail} {again}")
        if kind == "withdrawal" and (detail := self._why_closed()):
            return ProblemError(409, "withdrawals_closed", f"{detail} {again}")
        return None

    def _why_closed(self) -> str:
        if self.awaits_reconciling:
            return (
                "The store was restored, and may lack later withdrawals. Run `zole operator "
                "reconcile FEED`, or with --nothing-lost say that there were none."
            )
        return "" if self.tally_since is None else choose_first(self.credit_limit or 0)


def choose_first(limit: int) -> str:
    return (
        "Chips were staked here on unlimited credit, and nobody has paid for what was won. Say "
        f"what becomes of it: `zole operator credit-limit {limit} --balances keep` (or write-off)."
    )


class HouseCommand(NamedTuple):
    by: Actor
    event: HouseEvent


_CODEC: Codec[HouseEvent] = Codec(get_args(HouseEvent))


class HouseAggregate(Aggregate[Policy, HouseCommand]):
    events = EventFormat("house", _CODEC.encode, _CODEC.decode)
    state_type = Policy
    tasks = ("enforce_credit_limit",)

    def decide(self, state: Policy | None, command: HouseCommand, now: Instant) -> list[HouseEvent]:
        return [command.event] if self.evolve(state, command.event, now) != state else []

    def evolve(self, state: Policy | None, event: HouseEvent, at: Instant) -> Policy:
        policy = state or Policy()
        match event:
            case CreditLimitSet(chips) if policy.is_set and chips == policy.credit_limit:
                return policy
            case CreditLimitSet(None):
                # A store's first policy also speaks for all that an earlier release stored.
                since = policy.tally_since if policy.is_set else 0
                lifted = Policy(is_set=True, tally_since=at if since is None else since)
                return lifted._replace(
                    awaits_reconciling=policy.awaits_reconciling, terms=policy.terms
                )
            case CreditLimitSet(chips):
                until = None if policy.tally_since is None else policy.tally_until or at
                return policy._replace(
                    is_set=True, credit_limit=chips, is_enforced=False, tally_until=until
                )
            case CreditLimitEnforced():
                return policy._replace(is_enforced=True)
            case TallySettled() if policy.credit_limit is None:
                return policy
            case TallySettled():
                return policy._replace(tally_since=None, tally_until=None)
            case StoreRestored() | StoreReconciled():
                return policy._replace(awaits_reconciling=isinstance(event, StoreRestored))
            case TermsSet(terms):
                return policy._replace(terms=terms)
            case _:
                assert_never(event)

    def due_times(self, state: Policy) -> dict[str, Due]:
        return {} if state.is_enforced else {"enforce_credit_limit": Due(0, 0)}


class House(Repository[HouseCommand, Current[Policy]]):
    """Reads and changes the policy."""

    aggregate = HouseAggregate()

    def policy(self) -> Policy:
        loaded = self.load_if_any(HOUSE_ID)
        return loaded.state if loaded else Policy()

    def record(self, by: Actor, event: HouseEvent) -> Policy:
        command = HouseCommand(by, event)
        return self.change(HOUSE_ID, lambda _: command, may_be_new=True).state
