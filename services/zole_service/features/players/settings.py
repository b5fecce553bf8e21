"""Who may sign in, and how."""

from dataclasses import dataclass

from zole_service.settings.declaring import setting


@dataclass(frozen=True, kw_only=True)
class IdentitySettings:
    operator_token: str | None = setting(
        None, "An operator's token. Without it, one is made and kept in the data folder."
    )
    guests: bool = setting(True, "Whether anyone may get a token by giving a name.")
    guest_stakes: bool = setting(True, "Whether guests may sit at tables with a stake.")
    jwt_issuer: str | None = setting(None, "The `iss` of your own login's JWTs.")
    jwt_audience: str | None = setting(None, "The `aud` that those JWTs must name.")
    jwt_jwks: str | None = setting(None, "The URL or file of the keys that sign those JWTs.")
