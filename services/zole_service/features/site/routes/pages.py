"""The table and the replay viewer: static files that use nothing but the public API."""

from pathlib import Path

from flask import Blueprint, Response, abort, send_from_directory

routes = Blueprint("pages", __name__)

_WEB = Path(__file__).parents[3] / "web"
_PACKAGED = _WEB.with_name("verifier")
_VERIFIER = _PACKAGED if _PACKAGED.is_dir() else _WEB.parents[2] / "verifier"
# Listed here because a host's own table can call JavaScript plain text, which no browser will run.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".mjs": "text/javascript",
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
    return _send(_WEB, name)


@routes.get("/verifier/<name>")
def verifier_module(name: str) -> Response:
    return _send(_VERIFIER, name)


def _send(folder: Path, name: str) -> Response:
    mimetype = _TYPES.get(Path(name).suffix) or abort(404)
    response = send_from_directory(folder, name, mimetype=mimetype)
    response.headers.update(_HEADERS)
    return response
