"""What has ended or moved a player's credentials, as a history under their id.

A player's record is overwritten in place. This history tells the feed of each such change, so that
it can be repeated after a restore. It holds no name and no login, and most players have none.
"""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias, assert_never, get_args

from zole.codec import Codec
from zole.instants import Instant
from zole.terms import SERVICE, Actor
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
class DeviceAdded:
    """A guest signed another device in, by this `method`. `digest` is a MAC of its token."""

    device: str
    digest: str
    method: str
    decided_at: Instant


@dataclass(frozen=True, slots=True)
class DeviceEnded:
    """A device's tokens are revoked. It is `distrusted` if another of the guest's ended it."""

    device: str
    distrusted: bool
    decided_at: Instant


@dataclass(frozen=True, slots=True)
class RecoveryCodeChanged:
    """`device` made the recovery code that `digest` is a MAC of. With None, there is no code."""

    device: str
    digest: str | None
    decided_at: Instant


@dataclass(frozen=True, slots=True)
class ShareRevoked:
    """The player revoked this table's share link. `digest` tells it from its other links."""

    table: str
    digest: str


@dataclass(frozen=True, slots=True)
class LoginMoved:
    """This player was blank, and is dropped. Their login now stands for that guest."""

    to: str


@dataclass(frozen=True, slots=True)
class PlayerErased:
    """Nobody can be this player again."""


CredentialEvent: TypeAlias = (
    TokenReplaced
    | TokensRevoked
    | DeviceAdded
    | DeviceEnded
    | RecoveryCodeChanged
    | ShareRevoked
    | LoginMoved
    | PlayerErased
)
_ENDINGS_KEPT = 100


class CredentialState(NamedTuple):
    """`token` is the digest of a guest's latest token, if they have replaced their first."""

    token: str | None = None
    token_since: Instant = 0
    revoked_at: Instant | None = None
    moved_to: str | None = None
    is_gone: bool = False  # Erased, or dropped for a guest.
    devices: tuple[str, ...] = ()  # Added since the latest token, and not ended.
    ended: tuple[str, ...] = ()  # The devices that were ended last.
    ended_at: Instant = 0
    code: str | None = None  # The digest of the recovery code.
    code_since: Instant = 0
    revoked_share: str | None = None  # The digest of the share link that was revoked last.

    def has_revoked_since(self, at: Instant) -> bool:
        """Whether a revocation or a new token has ended all that the guest had at that time."""
        return self.revoked_at is not None or at < self.token_since


class CredentialCommand(NamedTuple):
    event: CredentialEvent
    by: Actor = SERVICE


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
                if state.has_revoked_since(decided_at) or digest == state.token:
                    return state
                return state._replace(token=digest, token_since=decided_at, devices=(), code=None)
            case DeviceAdded(device, _, _, decided_at):
                is_overtaken = state.has_revoked_since(decided_at) or decided_at < state.ended_at
                if is_overtaken or device in state.devices:
                    return state
                ended = tuple(each for each in state.ended if each != device)
                return state._replace(devices=(*state.devices, device), ended=ended)
            case DeviceEnded(device, _, decided_at):
                if device in state.ended:
                    return state
                return state._replace(
                    devices=tuple(each for each in state.devices if each != device),
                    ended=(*state.ended, device)[-_ENDINGS_KEPT:],
                    ended_at=max(decided_at, state.ended_at),
                )
            case RecoveryCodeChanged(_, code, decided_at):
                if state.has_revoked_since(decided_at) or decided_at < state.code_since:
                    return state
                return state._replace(code=code, code_since=decided_at)
            case TokensRevoked(decided_at):
                return state._replace(token=None, revoked_at=max(decided_at, state.revoked_at or 0))
            case ShareRevoked(_, digest):
                return state._replace(revoked_share=digest)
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
