"""Scopes: which operations an operator's token may use. No scope includes another."""

from typing import Literal, TypeAlias, get_args

from zole_service.problems import ProblemError

Scope: TypeAlias = Literal["read", "chips", "intervene", "hands", "moderate", "admin"]
ALL_SCOPES: frozenset[Scope] = frozenset(get_args(Scope))
# Those of a token that was made with none named. Live cards are shown only on purpose.
DEFAULT_SCOPES: frozenset[Scope] = ALL_SCOPES - {"hands"}


def out_of_scope(needed: str) -> ProblemError:
    detail = f"This needs an operator's token with {needed}. See `zole token create --help`."
    return ProblemError(403, "insufficient_scope", detail)


def describe_scopes(any_of: tuple[Scope, ...]) -> str:
    """With none given, it takes all the default ones."""
    names = " or ".join(f"`{name}`" for name in any_of)
    return f"the scope {names}" if any_of else "every scope but `hands`"
