"""What players do with their own accounts."""

from zole.codec import Json
from zole.instants import format_instant
from zole_service.app import Service
from zole_service.features.players.records import Player, Profile, owner_of
from zole_service.http.callers import invalid_token, while_suspended
from zole_service.problems import ProblemError


def create_guest(service: Service, name: str) -> tuple[Player, str]:
    if not service.settings.guests:
        raise ProblemError(403, "guests_off", "Guests are turned off. Sign in with your login.")
    return service.players.create(name, service.now())


def own_profile(service: Service, player: str | None) -> Profile:
    """The profile of a caller who was just let in, unless they have been erased since."""
    if (profile := service.players.profile(player or "")) is None:
        raise invalid_token()
    return profile


def present_profile(profile: Profile) -> Json:
    return {
        "id": profile.player.id,
        "name": profile.player.name,
        "guest": profile.login is None,
        "suspended": profile.player.suspended,
        "created_at": format_instant(profile.created_at),
    }


def rename(service: Service, profile: Profile, name: str) -> Profile:
    if profile.player.suspended:
        raise while_suspended("change your name")
    service.players.rename(profile.player.id, name)
    return own_profile(service, profile.player.id)


def rotate_token(service: Service, presented: str) -> str:
    if (guest := owner_of(presented)) is None:
        raise _guests_only()
    if (token := service.players.add_token(guest, presented)) is None:
        raise invalid_token()
    return token


def revoke_tokens(service: Service, profile: Profile) -> None:
    if profile.login is not None:
        raise _guests_only()
    service.players.revoke_tokens(profile.player.id)


def _guests_only() -> ProblemError:
    detail = "Only guests have tokens from this service. A JWT is renewed and revoked by its login."
    return ProblemError(403, "guests_only", detail)
