"""What a route declares about itself."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from marshmallow import Schema

from zole.codec import Json
from zole_service.http.callers import Access
from zole_service.http.scopes import Scope


class Quota(NamedTuple):
    """A rate limit of some operations' own. `setting` names the setting that holds its size."""

    what: str
    setting: str
    seconds: int


EXPORTS = Quota("exports", "exports_per_minute", 60)


class Operation(NamedTuple):
    """One method of one path. Its options are those of `Routes.operation`."""

    name: str
    method: str
    path: str
    access: Access
    env: type
    answer: type[Schema] | Json | None
    status: int = 200
    media_type: str = "application/json"
    body: Schema | None = None
    file_types: tuple[str, ...] = ()  # A body of one of these media types is a file, not JSON.
    query: Schema | None = None
    idempotent: bool = False  # Whether it takes an Idempotency-Key.
    errors: Mapping[int, str] = MappingProxyType({})  # Its own codes, separated by spaces.
    quota: Quota | None = None
    costly: bool = False  # Whether its work counts against --work-per-minute: see `pacing.py`.
    is_limited: bool = True  # Probes are not, or a flood through the proxy would fail them.
    doc: Json | None = None  # Laid over the generated OpenAPI operation.
    is_move: bool = False  # A move is never paced.
    scope: Scope | tuple[Scope, ...] = ()  # What an operator's token needs: any one of these.

    @property
    def scopes(self) -> tuple[Scope, ...]:
        """Those declared. Failing that, `read` for what others may read too, and otherwise none.

        None means that only a token with every scope gets in.
        """
        if self.scope:
            return (self.scope,) if isinstance(self.scope, str) else self.scope
        return ("read",) if self.method == "GET" and self.access is not Access.OPERATOR else ()
