"""Who may sign in, and how."""

from dataclasses import dataclass

from zole_service.http.settings import HttpSettings, rate
from zole_service.settings import setting, several


@dataclass(frozen=True, kw_only=True)
class PlayerSettings(HttpSettings):
    jwt_issuer: str | None = setting(None, "The `iss` of your own login's JWTs.")
    jwt_audience: str | None = several(
        "The `aud` that those JWTs must name, or a list with commas."
    )
    jwt_jwks: str | None = setting(None, "The URL or file of the keys that sign those JWTs.")
    guests_per_hour: int = rate(2_000, "New guests from one address.")
    sign_ins_per_hour: int = rate(300, "Recovery codes and links tried from one address.")
    device_changes_per_hour: int = rate(60, "One guest's new codes and links, and ended devices.")
    limit_changes_per_hour: int = rate(60, "One player's changes of their own limits on chips.")
