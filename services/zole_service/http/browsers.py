"""What browsers are told: which origins may call, and what not to do with an answer."""

import re

from flask import Flask, Response
from flask_cors import CORS

from zole_service.problems import StartupError

_ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://([a-z0-9._-]+|\[[0-9a-f:]+\])(:\d{1,5})?")
_DEFAULT_PORT = re.compile(r"^(http://.*):80$|^(https://.*):443$")
SECURITY_HEADERS = (
    ("X-Content-Type-Options", "nosniff"),
    ("Referrer-Policy", "no-referrer"),
    ("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'"),
)


def add_security_headers(app: Flask) -> None:
    """On every answer, unless its route has set its own."""

    @app.after_request
    def add(response: Response) -> Response:
        present = set(response.headers.keys())
        for name, value in SECURITY_HEADERS:
            if name not in present:
                response.headers.add(name, value)
        return response


def allow_origins(app: Flask, configured: str | None) -> None:
    origins = (configured or "").replace(",", " ").split()
    if not origins:
        return
    CORS(
        app,
        origins="*" if "*" in origins else [_exactly(origin) for origin in origins],
        send_wildcard="*" in origins,
        always_send=False,
        allow_headers=[
            *("Authorization", "Content-Type", "Idempotency-Key", "Last-Event-ID"),
            *("If-None-Match", "Cache-Control", "X-Request-Id"),
        ],
        expose_headers=["ETag", "Retry-After", "Location", "X-Request-Id", "Content-Disposition"],
        max_age=7200,
    )


def _as_sent(origin: str) -> str:
    return _DEFAULT_PORT.sub(r"\1\2", origin.lower().removesuffix("/"))


def _exactly(origin: str) -> re.Pattern[str]:
    """The library guesses whether a string is a pattern, so it is given no string."""
    as_sent = _as_sent(origin)
    if not _ORIGIN.fullmatch(as_sent):
        raise StartupError(
            f"--cors-origins: {origin!r} is not an origin. Give a scheme and a host, with no path "
            "and no wildcard, such as https://play.example.com."
        )
    return re.compile(re.escape(as_sent) + r"\Z")
