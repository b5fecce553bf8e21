"""Schemathesis against every operation, with real ids and tokens so that it gets past the door."""

import os
import random

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.specs.openapi import checks

from tests.contract.document import DOCUMENT, OPERATIONS, check_answer
from tests.contract.scene import Scene

# Raise it for a longer run, which is seeded all the same.
EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "10"))
SCHEMA = schemathesis.openapi.from_dict(DOCUMENT)
CHECKS = [
    schemathesis.checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]


@pytest.mark.slow
@pytest.mark.parametrize("route", OPERATIONS)
def test_no_request_gets_a_5xx_or_an_answer_outside_the_schema(site, route, monkeypatch):
    monkeypatch.setattr("zole_service.live.poll.LONGEST_WAIT_SECONDS", 0.01)  # A chat never ends.
    method, path = route.split()
    scene, chance, statuses = Scene(site, private=True), random.Random(route), set()
    if "{tournament_id}" in path or "{season_id}" in path:
        scene.organise()
    if path.endswith(("/stream", "/events")):
        # At an open table these would wait for a move.
        scene.close()
    SCHEMA.app = site.app
    operation = SCHEMA[path][method]
    modes = schemathesis.GenerationMode
    callers = [scene.operator] if "/operator/" in path else [scene.seated] * 3 + [scene.operator]

    @settings(
        max_examples=EXAMPLES,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
        database=None,
    )
    @given(operation.as_strategy(modes.POSITIVE) | operation.as_strategy(modes.NEGATIVE))
    def fuzz(case):
        for name in case.path_parameters or ():
            if chance.random() < 0.85:
                case.path_parameters[name] = scene.path_values[name]
        headers = chance.choice(callers).headers
        response = case.call(headers=headers)
        statuses.add(response.status_code)
        case.validate_response(response, checks=CHECKS)
        media_type = response.headers.get("content-type", [""])[0]
        check_answer(route, response.status_code, media_type, response.json)

    fuzz()
    assert statuses - {401}, "The fuzzer never got in."
