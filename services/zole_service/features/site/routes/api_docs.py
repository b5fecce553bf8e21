"""The API's own reference. Swagger UI's files come from a package, so the page needs no CDN."""

from importlib.resources import files
from pathlib import Path

from flask import Blueprint, Response, abort, send_file

from zole_service.feature_list import Features
from zole_service.http.answers import json_response
from zole_service.http.openapi.document import openapi_document, openapi_yaml
from zole_service.http.routing import current_parts

routes = Blueprint("docs", __name__)

_PAGE = Path(__file__).parents[1] / "page"
_SWAGGER_UI = files("flask_swagger_ui") / "dist"
_ASSETS = {
    "start.js": _PAGE,
    "swagger-ui-bundle.js": _SWAGGER_UI,
    "swagger-ui.css": _SWAGGER_UI,
    "favicon-32x32.png": _SWAGGER_UI,
}
_POLICY = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'"


@routes.get("/docs")
def page() -> Response:
    response = send_file(str(_PAGE / "index.html"))
    response.headers["Content-Security-Policy"] = _POLICY
    return response


@routes.get("/docs/")
def page_with_a_slash() -> Response:
    # Relative, like the page's own links, so that it works under a proxy's prefix.
    return Response(status=308, headers={"Location": "../docs"})


@routes.get("/docs/<name>")
def asset(name: str) -> Response:
    if name not in _ASSETS:
        abort(404)
    return send_file(str(_ASSETS[name] / name))


@routes.get("/openapi.json")
def as_json() -> Response:
    return json_response(openapi_document(current_parts().get(Features)))


@routes.get("/openapi.yaml")
def as_yaml() -> Response:
    return Response(
        openapi_yaml(current_parts().get(Features)), content_type="application/yaml; charset=utf-8"
    )
