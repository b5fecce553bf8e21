"""What has ended or moved a player's credentials, as a history under their id.

A player's record is overwritten in place. This history tells the feed of each such change, so that
it can be repeated after a restore. It holds no name and no login, and most players have none.
"""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias, assert_never, get_args

from zole.codec import Codec
from zole.instants import Instant
from zole.terms import Actor
from zole_service.eventstore.aggregate import Aggregate
from zole_service.eventstore.envelope import EventFormat
from zole_service.eventstore.repository import Current, Repository


@dataclass(frozen=True, slots=True)
class TokenReplaced:
    """A guest has begun to use a new token, which revoked the others. `digest` is a MAC of it."""

    digest: str
    decided_at: Instant


@dataclass(frozen=True, slots=True)
class TokensRevoked:
    """A guest's tokens are revoked, and a login's JWTs that were issued until then."""

    decided_at: Instant


@dataclass(frozen=True, slots=True)
class LoginMoved:
    """This player was blank, and is dropped. Their login now stands for that guest."""

    to: str


@dataclass(frozen=True, slots=True)
class PlayerErased:
    """Nobody can be this player again."""


CredentialEvent: TypeAlias = TokenReplaced | TokensRevoked | LoginMoved | PlayerErased


class CredentialState(NamedTuple):
    """`token` is the digest of a guest's latest token, if they have replaced their first."""

    token: str | None = None
    token_since: Instant = 0
    revoked_at: Instant | None = None
    moved_to: str | None = None
    is_gone: bool = False  # Erased, or dropped for a guest.


class CredentialCommand(NamedTuple):
    event: CredentialEvent
    by: Actor = Actor("service")


_CODEC: Codec[CredentialEvent] = Codec(get_args(CredentialEvent))


class CredentialAggregate(Aggregate[CredentialState, CredentialCommand]):
    """A change that is known already, or that a later one has overtaken, causes no event."""

    events = EventFormat("credential", _CODEC.encode, _CODEC.decode)
    state_type = CredentialState

    def decide(
        self, state: CredentialState | None, command: CredentialCommand, now: Instant
    ) -> list[CredentialEvent]:
        before = state or CredentialState()
        return [command.event] if self.evolve(before, command.event, now) != before else []

    def evolve(
        self, state: CredentialState | None, event: CredentialEvent, at: Instant
    ) -> CredentialState:
        state = state or CredentialState()
        if state.is_gone:
            return state
        match event:
            case TokenReplaced(digest, decided_at):
                is_overtaken = state.revoked_at is not None or decided_at < state.token_since
                if is_overtaken or digest == state.token:
                    return state
                return state._replace(token=digest, token_since=decided_at)
            case TokensRevoked(decided_at):
                return state._replace(token=None, revoked_at=max(decided_at, state.revoked_at or 0))
            case LoginMoved(to):
                return state._replace(token=None, moved_to=to, is_gone=True)
            case PlayerErased():
                return state._replace(token=None, is_gone=True)
            case _:
                assert_never(event)


CREDENTIALS = CredentialAggregate()


class Credentials(Repository[CredentialCommand, Current[CredentialState]]):
    aggregate = CREDENTIALS

    def of(self, player: str) -> CredentialState:
        return self.load_or_new(player).state or CredentialState()

    def record(self, player: str, event: CredentialEvent) -> CredentialState:
        return self.change(player, lambda _: CredentialCommand(event), may_be_new=True).state
