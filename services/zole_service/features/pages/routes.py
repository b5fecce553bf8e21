"""The table and the replay viewer: static files that use nothing but the public API."""

from functools import cache
from hashlib import sha256
from pathlib import Path

from flask import Blueprint, Response, abort, request

routes = Blueprint("pages", __name__)

_WEB = Path(__file__).parents[2] / "web"
# Listed here because a host's own table can call JavaScript plain text, which no browser will run.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    # The files' names hold no version, so a browser must ask before it mixes old and new ones.
    "Cache-Control": "no-cache",
}


@routes.get("/")
def table_page() -> Response:
    return web_file("index.html")


@routes.get("/replay")
def replay_page() -> Response:
    return web_file("replay.html")


@routes.get("/web/<path:name>")
def web_file(name: str) -> Response:
    if name not in _files():
        abort(404)
    content, etag = _files()[name]
    response = Response(content, mimetype=_TYPES[Path(name).suffix], headers=_HEADERS)
    response.set_etag(etag)
    response.make_conditional(request)
    return response


@cache
def _files() -> dict[str, tuple[bytes, str]]:
    """Every file that may be served, with its ETag. No request's path ever reaches the disk."""
    paths = (path for path in _WEB.rglob("*") if path.suffix in _TYPES)
    contents = {path.relative_to(_WEB).as_posix(): path.read_bytes() for path in paths}
    return {name: (each, sha256(each).hexdigest()[:32]) for name, each in contents.items()}
