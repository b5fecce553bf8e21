"""The service's own refusals and failures. The engine's are `zole.ZoleError`."""

from collections.abc import Mapping
from typing import Any


class ProblemError(Exception):
    """A request that cannot be met: its HTTP status, a stable code, and what to do about it."""

    def __init__(
        self,
        status: int,
        code: str,
        detail: str,
        *,
        headers: Mapping[str, str] | None = None,
        **members: Any,
    ) -> None:
        super().__init__(detail)
        self.status = status
        self.code = code
        self.detail = detail
        self.headers = dict(headers or {})
        self.members = members


class StartupError(Exception):
    """A process or command cannot start. The message names the cause and the cure."""


def not_found(kind: str) -> ProblemError:
    """Also the answer for something private, so that outsiders cannot tell the two apart."""
    return ProblemError(404, f"{kind}_not_found", f"There is no such {kind}. Check the id.")


def invalid_field(field: str, fault: str) -> ProblemError:
    """The 422 that a schema would give, for a value that is checked later or comes from a flag."""
    errors = [{"field": field, "detail": fault}]
    return ProblemError(422, "invalid_request", f"{field}: {fault}", errors=errors)


def busy(code: str, detail: str) -> ProblemError:
    return ProblemError(503, code, f"{detail} Try again.", headers={"Retry-After": "1"})
