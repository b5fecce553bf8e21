import os
import re
import subprocess
import sys
from pathlib import Path

from zole.codec import EVENT_TYPES
from zole_service.app import FEATURES, Settings
from zole_service.http.openapi.document import openapi_document

PAGE = (Path(__file__).parents[3] / "docs/clients/clients.md").read_text(encoding="utf-8")


def test_the_page_names_every_event_type_with_its_fields():
    rows = re.findall(r"^\| `(\w+)` \|.*\|(.*)\|$", PAGE.partition("\n## Events\n")[2], re.M)
    documented = {name: set(re.findall(r"`(\w+)`", fields)) for name, fields in rows[1:]}
    schemas = openapi_document(FEATURES)["components"]["schemas"]

    assert documented == {
        name: set(schemas[f"{kind.__name__}Event"]["properties"]["data"]["properties"])
        for name, kind in EVENT_TYPES.items()
    }


def test_the_page_gives_the_real_defaults():
    settings = Settings()
    assert f"| {settings.streams_per_player} | `--streams-per-player` |" in PAGE
    assert f"| {settings.streams_per_address} | `--streams-per-address` |" in PAGE
    assert f"every {settings.heartbeat_seconds:g} seconds (`--heartbeat-seconds`)" in PAGE


def test_the_pages_first_example_plays_a_whole_game(server):
    example = re.search(r"```python\n(.*?)```", PAGE, re.S)[1]
    environment = os.environ | {"ZOLE_URL": server.url, "NO_PROXY": "127.0.0.1"}
    printed = subprocess.check_output([sys.executable, "-c", example], env=environment, text=True)

    scores = [int(score) for score in re.findall(r"-?\d+", printed)]
    assert (len(scores), sum(scores)) == (3, 0)
