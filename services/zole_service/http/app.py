"""The Flask application."""

from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Blueprint, Flask, request

from zole_service.eventstore.repository import repositories
from zole_service.feature_list import Features
from zole_service.hooks import Hooks
from zole_service.http.authentication import Authenticator
from zole_service.http.browsers import add_security_headers, allow_origins
from zole_service.http.errors import handle_errors
from zole_service.http.parsing import MAX_BODY_BYTES, check_head
from zole_service.http.request_log import RequestLog
from zole_service.http.settings import HttpSettings
from zole_service.http.sockets import SOCKET_KEY
from zole_service.lifecycle import CHECK_SETTINGS
from zole_service.parts import Parts
from zole_service.redis.batching import Gather
from zole_service.redis.protocol import Client


def create_app(parts: Parts, gather: Gather = None) -> Flask:
    """`gather` lets concurrent requests join a batch of Redis commands: see `Batches`."""
    settings, features, client = parts.get(HttpSettings), parts.get(Features), parts.get(Client)
    app = Flask("zole_service", static_folder=None)
    # One more than is allowed, so that a chunked body that is too long shows itself.
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY_BYTES + 1
    app.url_map.merge_slashes = False
    client.batch_commands(gather)
    app.extensions["zole.parts"] = parts
    parts.get(Authenticator)  # Now, so that a mistake in its settings stops the start.
    for check in parts.get(Hooks).of(CHECK_SETTINGS):
        check()
    add_security_headers(app)
    allow_origins(app, settings.cors_origins)
    handle_errors(app)

    @app.before_request
    def apply_limits() -> None:
        environ = request.environ
        if client := environ.get(SOCKET_KEY):
            client.settimeout(settings.client_timeout_seconds)  # For each read and each write.
        check_head(environ)

    for routes in features.collect("routes", Blueprint):
        app.register_blueprint(routes)
    kinds = [repository.aggregate.keys.kind for repository in repositories(features)]
    app.wsgi_app = RequestLog(_forgiving_slashes(app.wsgi_app), settings.request_log, kinds)  # type: ignore[method-assign]
    return app


def _forgiving_slashes(app: WSGIApplication) -> WSGIApplication:
    """Joining a base URL and a path often leaves a slash too many, at either end."""

    def serve(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if (path := environ["PATH_INFO"].strip("/")).startswith("v1/"):
            environ["PATH_INFO"] = f"/{path}"
        return app(environ, start_response)

    return serve
