"""A guest who signs in stays the same player, so that every history and chip stays theirs."""

from zole_service.app import Service
from zole_service.features.players.erasure import erase
from zole_service.features.players.logins import point_login
from zole_service.features.players.records import Profile, owner_of
from zole_service.features.results.corrections import Corrections
from zole_service.features.tables.listings import closed_tables_of, open_tables_of
from zole_service.http.callers import while_suspended
from zole_service.problems import ProblemError


def link_guest(service: Service, signed_in: Profile, guest_token: str) -> str:
    """Give the login to the guest, and drop the blank player that it had. Returns the guest's id.

    The guest's tokens go last, so a request that is cut short anywhere can be sent again.
    """
    players, blank, login = service.players, signed_in.player, signed_in.login
    if login is None:
        raise ProblemError(403, "login_required", "Send this with your login's JWT as the bearer.")
    if owner_of(guest_token) == blank.id:
        players.revoke_tokens(blank.id)
        return blank.id
    if blank.suspended:
        raise while_suspended("move your login to another player")
    if (guest := players.with_token(guest_token)) is None:
        raise ProblemError(422, "invalid_guest_token", "guest_token is not a valid guest's token.")
    if _has_history(service, blank.id):
        raise _login_in_use()
    if not players.attach_login(guest.id, login):
        raise ProblemError(409, "guest_already_linked", "That guest has another login.")
    if not point_login(service.redis, login, blank.id, guest.id):
        players.detach_login(guest.id)
        raise _login_in_use()
    erase(service, blank.id)
    players.revoke_tokens(guest.id)
    return guest.id


def _has_history(service: Service, player: str) -> bool:
    lists = open_tables_of(player), closed_tables_of(player)
    corrected = Corrections(service.redis, service.keyring).of(player)
    return bool(corrected) or any(service.index.page(name, 1) for name in lists)


def _login_in_use() -> ProblemError:
    detail = "This login has a history of its own, and two cannot be merged. Go on with either."
    return ProblemError(409, "login_in_use", detail)
