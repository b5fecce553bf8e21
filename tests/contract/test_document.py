import pytest
import schemathesis
import yaml

from tests.contract.document import DOCUMENT, OPERATIONS, example_in, resolved, routes_of, validate
from tests.support.clients import ok
from zole.actions import MOVE_TYPES
from zole.codec import EVENT_TYPES

SCHEMAS = DOCUMENT["components"]["schemas"]


def nodes_under(node, seen):
    """Every mapping that can be reached from this one, through references too."""
    if isinstance(node, dict):
        yield node
        if "$ref" in node and node["$ref"] not in seen:
            seen.add(node["$ref"])
            node = resolved(node)
            yield {key: value for key, value in node.items() if key != "$ref"}
        node = [value for key, value in node.items() if key not in ("example", "examples")]
    if isinstance(node, list):
        for inner in node:
            yield from nodes_under(inner, seen)


def test_the_document_is_valid_openapi_and_is_served_in_both_forms(site):
    schemathesis.openapi.from_dict(DOCUMENT).validate()
    assert ok(site.nobody.get("/openapi.json")) == DOCUMENT
    assert yaml.safe_load(site.nobody.get("/openapi.yaml").text) == DOCUMENT


def test_every_route_of_the_api_is_in_the_document(site):
    assert {route for route in routes_of(site.app) if " /v1" in route} <= set(OPERATIONS)


def test_every_operation_has_an_id_of_its_own_and_a_summary():
    assert len({operation["operationId"] for operation in OPERATIONS.values()}) == len(OPERATIONS)
    assert [route for route, operation in OPERATIONS.items() if not operation.get("summary")] == []


@pytest.mark.parametrize("route", OPERATIONS)
def test_an_operation_describes_its_parameters_and_errors_and_has_valid_examples(route):
    operation, path_item = OPERATIONS[route], DOCUMENT["paths"][route.split()[1]]
    for parameter in (*path_item.get("parameters", ()), *operation.get("parameters", ())):
        assert resolved(parameter).get("description"), parameter
    responses = operation["responses"]
    if " /v1" in route:
        assert "rate_limited" in responses["429"]["description"]
    for body in (operation.get("requestBody", {}), *responses.values()):
        for media in resolved(body).get("content", {}).values():
            assert example_in(media) not in (None, "…")
            validate(example_in(media), media["schema"])


def test_every_action_and_every_event_type_has_a_schema():
    assert set(SCHEMAS["Action"]["discriminator"]["mapping"]) == set(MOVE_TYPES)
    events = [resolved(reference) for reference in SCHEMAS["AnyEvent"]["anyOf"]]
    assert {event["properties"]["type"].get("const") for event in events} == {*EVENT_TYPES, None}
    assert all(event["description"] for event in events)


def test_no_answer_has_a_closed_object_or_enumeration():
    answers = [operation["responses"] for operation in OPERATIONS.values()]
    nodes = list(nodes_under(answers, set()))
    assert SCHEMAS["Seat"] in nodes
    assert [n for n in nodes if "enum" in n or n.get("additionalProperties") is False] == []
