"""A release's public names as lines of text, and the rule by which a later one must keep them.

Most lines offer something, and must stay. A line of the form `X requires Y` makes a demand of the
caller: it may go, but an X that was released may gain none.
"""

import json
import re
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

from tests.support.clients import QUICK, is_closed, play_until, seat_everyone
from tests.support.server import zole_environment
from tests.support.waiting import eventually

_METHODS = ("get", "put", "post", "patch", "delete")


def broken_promises(released, current):
    lost = [f"lost: {name}" for name in released - current if " requires " not in name]
    demands = (name for name in current - released if " requires " in name)
    new = [f"new: {name}" for name in demands if name.partition(" requires ")[0] in released]
    return sorted(lost + new)


def program_names(python, *options):
    """The commands, flags and Python names that this interpreter has installed."""
    environment = {k: v for k, v in zole_environment().items() if k != "XDG_DATA_HOME"}
    script = Path(__file__).with_name("program_names.py")
    printed = subprocess.check_output([python, script, *options], env=environment, text=True)
    return set(printed.splitlines())


def api_names(document):
    """Every route, parameter, field, value, status and error code of an OpenAPI document."""
    return set(_Document(document).names())


class _Document:
    """References are followed, so a schema may be renamed or split."""

    def __init__(self, document):
        self._document = document

    def names(self):
        for path, item in self._document["paths"].items():
            for method in item.keys() & _METHODS:
                route, operation = f"{method.upper()} {path}", item[method]
                yield route
                yield f"{route} is called {operation['operationId']}"
                security = operation.get("security")
                if not security or {} in security:
                    yield f"{route} needs no token"
                yield from self._request(route, operation, item.get("parameters", []))
                for status, response in operation["responses"].items():
                    yield from self._response(f"{route} {status}", self._resolve(response))

    def _request(self, route, operation, shared_parameters):
        for parameter in map(self._resolve, [*shared_parameters, *operation.get("parameters", [])]):
            name = f"{parameter['in']} {parameter['name']}"
            yield from self._schema(f"{route} {name}", parameter["schema"], is_input=True)
            if parameter.get("required"):
                yield f"{route} requires {name}"
        body = self._resolve(operation.get("requestBody", {}))
        if body.get("required"):
            yield f"{route} requires a body"
        for media_type, content in body.get("content", {}).items():
            yield from self._schema(f"{route} {media_type} ", content["schema"], is_input=True)

    def _response(self, path, response):
        yield path
        if path[-3] in "45":
            yield from (
                f"{path} {code}" for code in re.findall(r"`(\w+)`", response["description"])
            )
        yield from (f"{path} header {header}" for header in response.get("headers", ()))
        for media_type, content in response.get("content", {}).items():
            yield from self._schema(f"{path} {media_type} ", content.get("schema", {}))

    def _schema(self, path, schema, is_input=False):
        schema = self._resolve(schema)
        yield path
        types = schema.get("type", [])
        for kind in [types] if isinstance(types, str) else types:
            yield f"{path} may be {kind}"
        for value in (*schema.get("enum", ()), *schema.get("x-extensible-enum", ())):
            yield f"{path} may be {json.dumps(value)}"
        if is_input and "default" in schema:
            yield f"{path} defaults to {json.dumps(schema['default'])}"
        for name in schema.get("required", ()):
            yield f"{path} {'requires' if is_input else 'always has'} {name}"
        for name, member in schema.get("properties", {}).items():
            yield from self._schema(f"{path}.{name}", member, is_input)
        for members in (schema.get("items"), schema.get("additionalProperties")):
            if isinstance(members, dict):
                yield from self._schema(f"{path}[]", members, is_input)
        for keyword in ("allOf", "anyOf", "oneOf"):
            for variant in map(self._resolve, schema.get(keyword, ())):
                tag = variant.get("properties", {}).get("type", {}).get("const")
                yield from self._schema(f"{path}<{tag}>" if tag else path, variant, is_input)

    def _resolve(self, node):
        if "$ref" not in node:
            return node
        _, section, kind, name = node["$ref"].split("/")
        own = {key: value for key, value in node.items() if key != "$ref"}
        return self._resolve(self._document[section][kind][name]) | own


@contextmanager
def webhook_receiver():
    """Gives a URL on this machine, and the list of the bodies that are posted to it."""
    bodies = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            bodies.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as receiver:
        threading.Thread(target=receiver.serve_forever, args=(0.01,)).start()
        try:
            yield f"http://127.0.0.1:{receiver.server_port}", bodies
        finally:
            receiver.shutdown()


def play_for_webhooks(server, bodies):
    """Plays a staked table that sends every type of webhook, and returns its id."""
    players = [server.player(name) for name in ("Ilze", "Kārlis", "Līga")]
    rules = QUICK | {"deals": 1, "stake": 3, "turn_seconds": 3600}
    table = seat_everyone(players[0], players, rules=rules)
    eventually(lambda: any(body["type"] == "your_turn" for body in bodies))
    play_until(table, players, is_closed)
    eventually(lambda: any(body["type"] == "table_closed" for body in bodies))
    return table


def webhook_names(bodies):
    return {f"webhook {body['type']} {field}" for body in bodies for field in _fields("", body)}


def _fields(path, value):
    if isinstance(value, dict):
        for name, member in value.items():
            yield from _fields(f"{path}.{name}", member)
    elif isinstance(value, list):
        for member in value:
            yield from _fields(f"{path}[]", member)
    else:
        yield f"{path} is {type(value).__name__}"


def metric_names(server):
    """Each metric, with its type, its labels, and the label values that alerts rely on."""
    names = set()
    for family in text_string_to_metric_families(server.operator.get("/metrics").text):
        names.add(f"metric {family.name} is a {family.type}")
        for sample in family.samples:
            for label, value in sample.labels.items():
                names.add(f"metric {sample.name} has {label}")
                if label in ("by", "le", "queue", "role") or family.type == "gauge":
                    names.add(f"metric {sample.name} has {label}={value}")
    return names
