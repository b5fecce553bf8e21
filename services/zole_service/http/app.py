"""The Flask application."""

from flask import Blueprint, Flask

from zole_service.eventstore.repository import repositories
from zole_service.feature_list import Features
from zole_service.hooks import Hooks
from zole_service.http.authentication import Authenticator
from zole_service.http.browsers import add_security_headers, allow_origins
from zole_service.http.errors import handle_errors
from zole_service.http.fast_path import FastPath
from zole_service.http.parsing import MAX_BODY_BYTES
from zole_service.http.request_log import RequestLog
from zole_service.http.settings import HttpSettings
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
    for routes in features.collect("routes", Blueprint):
        app.register_blueprint(routes)
    kinds = [repository.aggregate.keys.kind for repository in repositories(features)]
    app.wsgi_app = RequestLog(FastPath(app, parts), settings.request_log, kinds)  # type: ignore[method-assign]
    return app
