"""Declaring an operation once: who gets in, what it reads, what it answers, and its docs."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial, wraps
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

import flask
from flask import Blueprint, Response

from zole.codec import Json
from zole_service.eventstore.idempotency import IdempotencyKey
from zole_service.eventstore.keyring import Keyring
from zole_service.feature_list import Features
from zole_service.http.answers import json_response
from zole_service.http.callers import Access, Caller
from zole_service.http.operation import Operation
from zole_service.http.pacing import Pacer
from zole_service.http.parsing import idempotency_key, parse_body, parse_query, read_body
from zole_service.http.rate_limits import RateLimits
from zole_service.http.sockets import SOCKET_KEY, has_left
from zole_service.parts import Parts

E = TypeVar("E")
# Callers with no token share one scope of keys, so a key shorter than this is tied to its address.
_UNGUESSABLE = 16


class Call(NamedTuple, Generic[E]):
    """An admitted and parsed request, with the `Env` of the feature that serves it."""

    env: E
    caller: Caller
    body: Json
    query: Json
    key: IdempotencyKey | None
    request: flask.Request
    file: bytes | None = None  # The body, if it has one of the operation's `file_types`.


Answer: TypeAlias = Mapping[str, object] | Response
Handler: TypeAlias = Callable[..., Answer]


class Routes(Blueprint):
    """A module's operations. `tag` groups them in the docs, and their calls carry an `env`."""

    def __init__(self, module: str, tag: str, env: type) -> None:
        super().__init__(module.replace(".", "-"), module)
        self.tag, self.env = tag, env
        self.operations: dict[str, tuple[Operation, Handler]] = {}

    def operation(
        self, method: str, path: str, access: Access, **options: Any
    ) -> Callable[[Handler], Handler]:
        """Serve `handler(call, **path_parameters)`, which returns a JSON object or a Response.

        Its name is the operation's id, and its docstring the summary and description. `options` are
        the other fields of `Operation`.
        """

        def register(handler: Handler) -> Handler:
            operation = Operation(handler.__name__, method, path, access, self.env, **options)
            self.operations[operation.name] = operation, handler

            @wraps(handler)
            def serve(**parameters: Any) -> Response:
                request = flask.request._get_current_object()  # type: ignore[attr-defined]
                answer = _run(current_parts(), request, operation, partial(handler, **parameters))
                return (
                    answer
                    if isinstance(answer, Response)
                    else json_response(answer, operation.status)
                )

            self.add_url_rule(path, view_func=serve, methods=[method])
            return handler

        return register


def all_operations(features: Features) -> list[Operation]:
    return [
        op for routes in features.collect("routes", Routes) for op, _ in routes.operations.values()
    ]


def current_parts() -> Parts:
    parts: Parts = flask.current_app.extensions["zole.parts"]
    return parts


def _run(
    parts: Parts,
    request: flask.Request,
    operation: Operation,
    handler: Callable[[Call[Any]], Answer],
) -> Answer:
    """Admit the request, read it, and give it to its handler."""
    call = _read_call(parts, request, operation, parts.get(RateLimits).admit(request, operation))
    if operation.is_move:
        return handler(call)
    with _paced(parts, operation, call):
        return handler(call)


def _read_call(
    parts: Parts, request: flask.Request, operation: Operation, caller: Caller
) -> Call[Any]:
    # An operator who misspells a filter must not take everybody's rows for one player's.
    strict = operation.access is Access.OPERATOR
    query = parse_query(request, operation.query, strict=strict) if operation.query else {}
    if operation.file_types and request.mimetype in operation.file_types:
        file = read_body(request)
        key = _key(parts, request, operation, caller, {"file": file.hex()})
        return Call(parts.get(operation.env), caller, {}, query, key, request, file)
    body = parse_body(request, operation.body) if operation.body else {}
    key = _key(parts, request, operation, caller, body)
    return Call(parts.get(operation.env), caller, body, query, key, request)


def _key(
    parts: Parts, request: flask.Request, operation: Operation, caller: Caller, body: Json
) -> IdempotencyKey | None:
    if not operation.idempotent or (text := idempotency_key(request)) is None:
        return None
    if caller.id is None and len(text) < _UNGUESSABLE:
        text = f"{parts.get(RateLimits).address_of(request)} {text}"
    # Keys are kept apart by what a path names first. The rest, such as a round, is in the request.
    within = list((request.view_args or {}).values())[1:]
    return IdempotencyKey.of(
        parts.get(Keyring), caller.actor, text, [operation.name, body, *within]
    )


@contextmanager
def _paced(parts: Parts, operation: Operation, call: Call[Any]) -> Iterator[None]:
    caller, request = call.caller, call.request
    pacer, subject = parts.get(Pacer), caller.id or parts.get(RateLimits).address_of(request)
    client = request.environ.get(SOCKET_KEY)
    limited = operation.costly and caller.role != "operator"
    with (
        pacer.starting(subject),
        pacer.pacing(subject, limited, partial(has_left, client) if client else bool),
    ):
        yield
