"""Every route as nobody, a stranger, a seated player and an operator, against access.txt."""

import re
from pathlib import Path

import pytest

from tests.contract.document import OPERATIONS, check_answer, example_in, routes_of
from tests.contract.scene import ROLES, Scene


def read_expected():
    lines = Path(__file__).with_name("access.txt").read_text().splitlines()
    rows = (re.fullmatch(r"(\w+ \S+) +(.+)", line) for line in lines)
    return {
        row[1]: [[*map(int, part.split())] for part in row[2].split("|")] for row in rows if row
    }


EXPECTED = read_expected()
_FILES = {
    "/docs/{name}": "start.js",
    "/web/{name}": "css/base.css",
    "/verifier/{name}": "history.mjs",
}


def status_of(route, scene, role):
    method, path = route.split()
    body = OPERATIONS.get(route, {}).get("requestBody", {}).get("content", {})
    sent = example_in(body["application/json"]) if "application/json" in body else None
    if path.endswith("/actions"):
        sent = {"type": "bid", "contract": "pass"}
    if "{tournament_id}" in path or "{season_id}" in path:
        scene.organise()
    caller, url = getattr(scene, role), path.format(name=_FILES.get(path), **scene.path_values)
    if path.endswith("/seats/{seat}") and role == "seated":
        caller = scene.players[0]
    headers = caller.headers | {"Idempotency-Key": f"{scene.table}-{role}"}
    # Not read to its end, which a stream has not reached.
    with caller.http.stream(method, url, json=sent, headers=headers) as response:
        if route in OPERATIONS:
            media_type = response.headers.get("Content-Type", "")
            check_answer(route, response.status_code, media_type, lambda: _json_of(response))
        return response.status_code


def _json_of(response):
    response.read()
    return response.json()


def test_every_route_has_a_line_and_each_at_a_table_says_what_a_private_one_does(site):
    assert routes_of(site.app) == set(EXPECTED)
    assert all(
        len(rows) == 1 + bool(re.search("{(table|tournament)_id}", route))
        for route, rows in EXPECTED.items()
    )


@pytest.mark.parametrize("route", EXPECTED)
def test_only_those_who_should_get_in(start_site, route):
    site = start_site(credit_limit=0)
    found = []
    for private in (False, True)[: len(EXPECTED[route])]:
        scene, statuses = None, []
        for role in ROLES:
            scene = scene or Scene(site, private=private)
            statuses.append(status_of(route, scene, role))
            if statuses[-1] < 300 and not route.startswith("GET"):
                scene = None  # It has been changed.
        found.append(statuses)
    assert found == EXPECTED[route]


def test_with_guests_off_nobody_reads_anything_about_a_table_or_a_player(site, start_site):
    scene = Scene(site)
    scene.nobody = start_site(guests=False).nobody
    routes = [route for route in EXPECTED if " /v1" in route]
    assert [r for r in routes if status_of(r, scene, "nobody") < 400] == [
        "GET /v1/house",
        "GET /v1/keys",
        "GET /v1/register/checkpoint",
        "GET /v1/register/logs",
    ]
