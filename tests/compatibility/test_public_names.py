"""The first promise: every name that a release made public is still there."""

import json
import sys
from contextlib import suppress

import pytest
import yaml

from tests.compatibility import names
from tests.compatibility.names import api_names, broken_promises
from tests.compatibility.release import FOLDER, RECORDED, Release
from tests.support.server import Server
from tests.support.waiting import eventually

OPENAPI = FOLDER.parents[2] / "openapi.yaml"


def lost_names(names_of, current):
    """What any release had, that is gone with no warning in the changelog."""
    releases = map(Release, RECORDED)
    return [x for r in releases for x in r.unannounced(broken_promises(names_of(r), current))]


def test_every_route_field_value_and_error_code_is_still_there():
    document = yaml.load(OPENAPI.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    current = api_names(document)
    assert lost_names(lambda old: api_names(old.read_json("openapi.json.gz")), current) == []


def test_every_command_flag_and_python_name_is_still_there():
    assert lost_names(lambda old: old.names("zole"), names.program_names(sys.executable)) == []


@pytest.mark.slow
def test_every_metric_and_webhook_is_still_there(tmp_path):
    with (
        names.webhook_receiver() as (url, bodies),
        Server(tmp_path / "data", webhook_url=url) as server,
    ):
        names.play_for_webhooks(server, bodies)

        def broken():
            current = names.metric_names(server) | names.webhook_names(bodies)
            return lost_names(lambda old: old.names("metric", "webhook"), current)

        with suppress(TimeoutError):  # Each process reports its counts in its own time.
            eventually(lambda: not broken(), seconds=30, every=0.25)
        assert broken() == []


@pytest.mark.parametrize(
    ("before", "after", "breaks"),
    [
        ('"/v1/leaderboard"', '"/v1/ranking"', True),
        ('"name": "limit"', '"name": "size"', True),
        ('"deals_played"', '"deals_done"', True),
        ('"away_too_long", ', "", True),
        ("`table_paused`", "`paused`", True),
        ('"default": 20', '"default": 25', True),
        ('"required": ["name"]', '"required": ["name", "email"]', True),
        ('"required": ["name"]', '"required": []', False),
        ('"away_too_long", ', '"away_too_long", "rain", ', False),
        ('"properties": {"', '"properties": {"more": {"required": ["x"]}, "', False),
        ("`table_paused`", "`table_paused`, `table_frozen`", False),
    ],
)
def test_a_loss_breaks_the_promise_and_an_addition_does_not(before, after, breaks):
    released = Release(FOLDER / "9dc9dab").read_json("openapi.json.gz")
    changed = json.loads(json.dumps(released).replace(before, after))
    assert changed != released
    assert bool(broken_promises(api_names(released), api_names(changed))) is breaks
