"""Reading an export into events, with an error that says what is wrong with which line."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import IO, Any, NamedTuple, TypeAlias

import orjson

from zole.codec import Json
from zole.instants import format_instant, parse_instant
from zole_service.features.audit.reports import Report, UnreadableError
from zole_service.text.lines import BadLineError, numbered_lines

# Some fifty times the longest event, so that a file with no line ends cannot fill the memory.
MAX_LINE_LENGTH = 64 * 1024
_CAUSES = {
    "too long": "this is too long to be an event of an export.",
    "mostly blank": "the file is mostly blank space, so it is not an export.",
}
_BAD_GZIP = "the gzip data is cut short or damaged here."
_EVENT_FIELDS = frozenset({"table", "seq", "prev", "hash"})

NumberedText: TypeAlias = tuple[int, str]  # A line that is not parsed yet, and its number.
_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,3}0*)?(Z|[+-]\d\d:\d\d)", re.ASCII)
_FREE_TEXT = {"reference"}  # It may look like a time, and is hashed as it was typed.


class Proof(NamedTuple):
    """Another process's report on a whole, sound table, and the hashes for its `ForkCheck`."""

    report: Report
    signed: bytes
    texts: Sequence[NumberedText]

    def line(self, seq: int) -> "Line":
        return parse_line(*self.texts[seq - 1])


class Line(NamedTuple):
    """One event of an export. A `flaw` is a spelling that two readers could take differently.

    A line with a `proof` stands for the whole table that it begins. See `proving_ahead.py`.
    """

    event: Json
    flaw: str | None = None
    proof: Proof | None = None


def read_export(source: IO[bytes]) -> Iterator[Line]:
    """Raises `UnreadableError`, with the line's number, at anything that is not an event.

    The register's lines, with which the export of a period begins, are passed over.
    """
    for number, text in read_texts(source):
        line = parse_line(number, text)
        if not is_of_the_register(line.event):
            yield line


def read_texts(source: IO[bytes]) -> Iterator[NumberedText]:
    """An export's lines, unparsed. Raises `UnreadableError` where they cannot be read."""
    texts = numbered_lines(source, MAX_LINE_LENGTH)
    try:
        yield next(texts)
        yield from texts
    except StopIteration:
        raise UnreadableError("the file holds no events.", 1) from None
    except BadLineError as error:
        raise UnreadableError(_CAUSES.get(error.fault, _BAD_GZIP), error.number) from None


def is_of_the_register(line: Json) -> bool:
    return "seq" not in line and line.get("register") in ("period", "entry")


def parse_line(number: int, text: str) -> Line:
    """Raises `UnreadableError` unless the text is an event, or a line of the register."""
    try:
        event = orjson.loads(text)
        plainly_spelled = orjson.dumps(event).decode() == text
    except (orjson.JSONDecodeError, orjson.JSONEncodeError):
        raise UnreadableError(_why_not_json(text), number) from None
    if type(event) is not dict or not (_looks_like_an_event(event) or is_of_the_register(event)):
        raise UnreadableError(_why_not_an_event(event), number)
    return Line(event, None if plainly_spelled else _flaw(text))


def _looks_like_an_event(event: Json) -> bool:
    """With one field missing it is an event that was altered. With more, it is no event."""
    return event.keys() >= _EVENT_FIELDS or len(_EVENT_FIELDS - event.keys()) == 1


def _why_not_json(text: str) -> str:
    if text == "[":
        return _why_not_an_event([])
    if text == "{":
        return "an export has one event on each line. Put it through `jq -c`."
    if (
        text.startswith("{")
        and text.rstrip(",").endswith("}")
        and text.count("{") == text.count("}")
    ):
        return "this is not valid JSON. The file was edited or damaged."
    if text.startswith("{"):
        return "this is not a whole JSON object. The file is cut short or damaged."
    return "this is not JSON, so the file is not a table's export."


def _why_not_an_event(value: object) -> str:
    if isinstance(value, list):
        return "an export has one event on each line, not a list. Put it through `jq -c '.[]'`."
    if isinstance(value, dict) and {"status", "code", "detail"} <= value.keys():
        return f"this is the service's refusal, not an export: {value['detail']!r:.200}"
    return "this is JSON, but not an event of an export. Get one from /v1/tables/{id}/export."


def _flaw(text: str) -> str | None:
    try:
        _STRICT.decode(text)
    except ValueError as error:
        return str(error)
    return None


def _without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    members: Json = {}
    for name, value in pairs:
        if name in members:
            raise ValueError(f"the key {name!r:.40} appears twice in one object")
        members[name] = value
    return members


def _plain_integer(text: str) -> int:
    if text == "-0":
        raise ValueError(f"the number {text:.40} is not written as a plain integer")
    return int(text)


_STRICT = json.JSONDecoder(object_pairs_hook=_without_repeats, parse_int=_plain_integer)


def as_first_written(value: Any) -> Any:
    """The JSON value with its times and whole numbers spelled as the service spells them.

    That undoes what JSON tools do to a file that they save again: PowerShell drops a time's
    trailing zeros, and libraries that have only floats write 1 as 1.0.
    """
    match value:
        case dict():
            return {
                name: inner if name in _FREE_TEXT else as_first_written(inner)
                for name, inner in value.items()
            }
        case list():
            return [as_first_written(inner) for inner in value]
        case float() if value.is_integer() and abs(value) < 2**53:
            return int(value)
        case str() if _TIME.fullmatch(value):
            with suppress(ValueError, OverflowError):
                return format_instant(parse_instant(value))
    return value
