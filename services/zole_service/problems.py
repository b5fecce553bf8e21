"""The service's own refusals. The engine's are `zole.ZoleError`."""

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


def no_such_table() -> ProblemError:
    """Also the answer for a private table, so that outsiders cannot tell the two apart."""
    return ProblemError(404, "table_not_found", "There is no such table. Check its id.")


def no_such_player() -> ProblemError:
    return ProblemError(404, "player_not_found", "There is no such player. Check their id.")


def history_diverged() -> ProblemError:
    return ProblemError(
        409,
        "history_diverged",
        "Your position is not in this table's history. Fetch the view and go on from its version.",
    )
