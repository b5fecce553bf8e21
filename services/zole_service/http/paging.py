"""Lists in pages: the query's `after` and `limit`, and the answer's `next`."""

import re
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any, Generic, NamedTuple, TypeVar

from marshmallow import Schema, ValidationError, fields, validate

from zole_service.eventstore.index import Listing
from zole_service.http.fields import about, always

PAGE_SIZE = 20
LARGEST_PAGE = 100

_CURSOR = re.compile(r"([0-9]{1,15})-([0-9a-f]{20})")
_EXAMPLE_CURSOR = "1799172002120-7f3a9c1e5b2d4068a1c3"


_Item = TypeVar("_Item")
_Cursor = TypeVar("_Cursor")


class Page(NamedTuple, Generic[_Item, _Cursor]):
    """Part of a list. `next` is the `after` of the following page, or None on the last."""

    items: list[_Item]
    next: _Cursor | None


def page_of(
    found: Iterable[_Item], limit: int, cursor_of: Callable[[_Item], _Cursor]
) -> Page[_Item, _Cursor]:
    """The first `limit` items. It reads one more, to know whether another page follows."""
    rest = iter(found)
    items = list(islice(rest, limit))
    has_more = any(True for _ in rest)
    return Page(items, cursor_of(items[-1]) if has_more else None)


class Cursor(fields.String):
    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> Any:
        if not (found := _CURSOR.fullmatch(super()._deserialize(value, *args, **kwargs))):
            raise ValidationError("Send the `next` of the page before, as it is.")
        return Listing(int(found[1]), found[2])


def cursor_text(listing: Listing | None) -> str | None:
    return None if listing is None else f"{listing.at}-{listing.id}"


def number(least: int, most: int, description: str, **options: Any) -> Any:
    """An integer in a query."""
    return fields.Integer(
        validate=validate.Range(least, most), metadata=about(description), **options
    )


def page_size(usual: int = PAGE_SIZE, most: int = LARGEST_PAGE) -> Any:
    return number(1, most, "The most entries that the page may hold.", load_default=usual)


def skipped(description: str) -> Any:
    return number(0, 10**9, description, load_default=0)


def next_cursor() -> Any:
    return always(fields.String, _NEXT, _EXAMPLE_CURSOR, null=True)


def next_number() -> Any:
    return always(fields.Integer, _NEXT, 100, null=True)


_NEXT = "Send it as `after` for the next page. Null on the last."


class PageQuery(Schema):
    after = Cursor(metadata=about("The `next` of the page before."))
    limit = page_size()
