"""Logs: one JSON object a line, on standard error, with no secret and no card in them."""

import logging
import re
import sys
import traceback
from contextlib import suppress
from datetime import UTC, datetime
from types import TracebackType
from typing import Any

import orjson
import redis
import structlog
from structlog.typing import EventDict, ExcInfo

# A safety net for libraries' messages, which may quote a URL, a header or a command.
_SECRETS = re.compile(
    r"(?<=://)[^/\s]*(?=@)|(?<=\?)[\w.%-]+=\S*|(?<=Bearer )\S+|\bz[a-z]_\w{20,}|\beyJ[\w.-]{20,}"
    r"|(?<=Command # )\d+ \(.*?\)(?= of pipeline)"
)
_log = structlog.get_logger()


def configure_logs() -> None:
    shared: list[structlog.typing.Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso", key="at"),
        structlog.processors.ExceptionRenderer(_describe_exception),
    ]
    structlog.configure(
        processors=[*shared, _render],
        wrapper_class=structlog.make_filtering_bound_logger(logging.INFO),
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
        cache_logger_on_first_use=True,
    )
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(foreign_pre_chain=shared, processor=_render)
    )
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)


def log_to_stderr() -> None:
    """For a command, whose standard output holds its results."""
    if not structlog.is_configured():
        structlog.configure(logger_factory=lambda *_: structlog.PrintLogger(sys.stderr))


def log_plainly(event: str, **fields: str | float) -> None:
    """An info line without structlog's processors, for the one that every request writes."""
    line = {**fields, "event": event, "level": "info", "at": datetime.now(UTC)}
    with suppress(OSError):  # A full or closed log must not fail a move that is stored.
        sys.stderr.write(orjson.dumps(line, option=orjson.OPT_UTC_Z).decode() + "\n")


class RedisTrouble:
    """For a loop that outlives Redis: swallows its errors, and logs the first of each run."""

    def __init__(self) -> None:
        self.failing = False

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, __: TracebackType | None) -> bool:
        was_failing, self.failing = self.failing, isinstance(error, redis.RedisError)
        if self.failing and not was_failing:
            _log.warning("redis_unavailable", error=f"{type(error).__name__}: {error}")
        return self.failing


def _describe_exception(exc_info: ExcInfo) -> str:
    """Where it was raised, and its type. Its own words could name a hidden card."""
    parts: list[str] = []
    error: BaseException | None = exc_info[1]
    while error is not None and len(parts) < 5:
        parts.append("".join(traceback.format_tb(error.__traceback__)) + type(error).__qualname__)
        error = error.__cause__ or error.__context__
    return "\nwhile handling\n".join(parts)


def _render(_: Any, __: str, event: EventDict) -> str:
    if event["level"] != "info":
        event = {
            name: _scrubbed(value) if isinstance(value, str) else value
            for name, value in event.items()
        }
    return orjson.dumps(event, default=lambda value: type(value).__name__).decode()


def _scrubbed(text: str) -> str:
    return _SECRETS.sub("***", text).encode(errors="replace").decode()
