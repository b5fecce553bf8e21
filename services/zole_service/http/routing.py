"""Declaring an operation once: who gets in, what it reads, what it answers, and its docs."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any, NamedTuple, TypeAlias

import flask
from flask import Response
from flask_smorest import Blueprint
from marshmallow import Schema

from zole.codec import Json
from zole_service.app import Service
from zole_service.eventstore.idempotency import Request
from zole_service.http.answers import json_response
from zole_service.http.authentication import Access, Caller
from zole_service.http.openapi.operations import Operation, describe_operation
from zole_service.http.parsing import idempotency_key, parse_body, parse_query


class Call(NamedTuple):
    """An admitted and parsed request. `request` is its Idempotency-Key, if it sent one."""

    service: Service
    caller: Caller
    body: Json
    query: Json
    request: Request | None


Handler: TypeAlias = Callable[..., Json | Response]


class Routes(Blueprint):  # type: ignore[misc]
    def __init__(self, module: str, tag: str) -> None:
        super().__init__(module.replace(".", "-"), module)
        self.tag = tag
        self.operations: list[Operation] = []

    def operation(
        self,
        method: str,
        path: str,
        access: Access,
        *,
        answer: type[Schema] | Json | None,
        status: int = 200,
        media_type: str = "application/json",
        body: Schema | None = None,
        query: Schema | None = None,
        idempotent: bool = False,
        errors: Mapping[int, str] | None = None,
        doc: Json | None = None,
    ) -> Callable[[Handler], Handler]:
        """Serve `handler(call, **path_parameters)`, which returns a JSON object or a Response.

        Its name is the operation's id, and its docstring the summary and description. `errors`
        lists its own codes by status, and `doc` is laid over the generated OpenAPI operation.
        """

        def register(handler: Handler) -> Handler:
            operation = Operation(
                handler.__name__, method, path, access, status, answer, media_type,
                body, query, idempotent, dict(errors or {}),
            )  # fmt: skip
            self.operations.append(operation)

            @wraps(handler)
            def serve(**parameters: Any) -> Response:
                answered = handler(admit(flask.current_app, flask.request, operation), **parameters)
                return (
                    answered if isinstance(answered, Response) else json_response(answered, status)
                )

            documented = self.doc(**(doc or {}))(self.doc(**describe_operation(operation))(serve))
            self.add_url_rule(path, view_func=documented, methods=[method], tags=[self.tag])
            return handler

        return register


def admit(app: flask.Flask, request: flask.Request, operation: Operation) -> Call:
    extensions = app.extensions
    service: Service = extensions["zole.service"]
    caller = extensions["zole.rate_limits"].admit(request, operation)
    query = parse_query(request, operation.query) if operation.query else {}
    body = parse_body(request, operation.body) if operation.body else {}
    remembered = None
    if operation.idempotent and (key := idempotency_key(request)) is not None:
        remembered = Request.of(service.keyring, caller.actor, key, [operation.name, body])
    return Call(service, caller, body, query, remembered)
