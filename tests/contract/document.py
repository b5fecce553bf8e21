"""The OpenAPI document, and holding a real answer to it more strictly than a client would."""

import re

from jsonschema import Draft202012Validator

from zole_service.app import FEATURES
from zole_service.http.openapi.document import documented_path, openapi_document

DOCUMENT = openapi_document(FEATURES)
OPERATIONS = {
    f"{method.upper()} {path}": operation
    for path, item in DOCUMENT["paths"].items()
    for method, operation in item.items()
    if method != "parameters"
}


def routes_of(app):
    return {
        f"{method} {documented_path(rule.rule)}"
        for rule in app.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
    }


def resolved(node):
    if "$ref" not in node:
        return node
    _, _, kind, name = node["$ref"].split("/")
    return DOCUMENT["components"][kind][name] | {k: v for k, v in node.items() if k != "$ref"}


def example_in(media):
    return (
        media["example"] if "example" in media else resolved(*media["examples"].values())["value"]
    )


def _closed(node):
    """With no room for a field, a value or an event that the document does not list."""
    if isinstance(node, list):
        return [_closed(item) for item in node if item != _UNKNOWN_EVENT]
    if not isinstance(node, dict):
        return node
    closed = {key: _closed(value) for key, value in node.items()}
    if node.get("type") == "object" and node.get("properties"):
        closed["additionalProperties"] = False
    if "x-extensible-enum" in node:
        closed["enum"] = [*node["x-extensible-enum"], None]
    return closed


_UNKNOWN_EVENT = {"$ref": "#/components/schemas/UnknownEvent"}
_COMPONENTS = {"schemas": _closed(DOCUMENT["components"]["schemas"])}


def validate(value, schema):
    """`schema` is one, or the name of one."""
    schema = {"$ref": f"#/components/schemas/{schema}"} if isinstance(schema, str) else schema
    Draft202012Validator(_closed(schema) | {"components": _COMPONENTS}).validate(value)


def check_answer(route, status, media_type, read_json):
    """The status, the error's code and every field are all in the document."""
    responses = OPERATIONS[route]["responses"]
    assert str(status) in responses, f"{route} does not document {status}"
    described = resolved(responses[str(status)])
    if "content" not in described:
        return
    media = described["content"][media_type.partition(";")[0]]
    if status >= 400:
        code = read_json()["code"]
        assert code in re.findall("`(\\w+)`", described["description"]), f"{route} lacks {code}"
    if re.search("[/+]json", media_type):
        validate(read_json(), media["schema"])
