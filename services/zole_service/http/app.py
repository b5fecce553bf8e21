"""The Flask application."""

from flask import Blueprint, Flask

from zole_service.app import Service
from zole_service.http.authentication import Authenticator
from zole_service.http.browsers import add_security_headers, allow_origins
from zole_service.http.errors import handle_errors
from zole_service.http.fast_path import Express
from zole_service.http.parsing import MAX_BODY_BYTES
from zole_service.http.rate_limits import RateLimits
from zole_service.http.request_log import RequestLog
from zole_service.listed import FEATURES


def create_app(service: Service) -> Flask:
    app = Flask("zole_service", static_folder=None)
    # One more than is allowed, so that a chunked body that is too long shows itself.
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY_BYTES + 1
    app.url_map.merge_slashes = False
    if not service.redis.is_cluster:
        service.redis.batch_commands()
    app.extensions["zole.service"] = service
    app.extensions["zole.authenticator"] = authenticator = Authenticator(service)
    app.extensions["zole.rate_limits"] = RateLimits(service, authenticator)
    add_security_headers(app)
    allow_origins(app, service.settings.cors_origins)
    handle_errors(app)
    for routes in FEATURES.collect("routes", Blueprint):
        app.register_blueprint(routes)
    app.wsgi_app = RequestLog(Express(app), service.settings.request_log)  # type: ignore[method-assign]
    return app
