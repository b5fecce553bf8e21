"""The Flask application."""

from flask import Flask

from zole_service.api.auth import Authenticator
from zole_service.api.browsers import add_security_headers, allow_origins
from zole_service.api.errors import handle_errors
from zole_service.api.express import Express
from zole_service.api.parsing import MAX_BODY_BYTES
from zole_service.api.rate_limits import RateLimits
from zole_service.api.request_log import RequestLog
from zole_service.api.routes import all_routes
from zole_service.bootstrap import Service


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
    for routes in all_routes():
        app.register_blueprint(routes)
    app.wsgi_app = RequestLog(Express(app), service.settings.request_log)  # type: ignore[method-assign]
    return app
