"""The client in typescript/, on types that openapi-typescript makes with its defaults."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.contract.document import DOCUMENT

SOURCE = Path(__file__).with_name("typescript")
PACKAGES = Path(__file__).parents[2] / ".venv/typescript/node_modules"


@pytest.mark.slow
@pytest.mark.skipif(not PACKAGES.exists(), reason="`make test-slow` gets TypeScript by npm")
def test_a_strict_client_plays_two_tables_and_a_rematch_from_its_notices(server, tmp_path):
    def run(*command):
        done = subprocess.run(
            command, cwd=tmp_path, capture_output=True, text=True, timeout=300, check=False
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    shutil.copytree(SOURCE, tmp_path, dirs_exist_ok=True)
    (tmp_path / "node_modules").symlink_to(PACKAGES)
    (tmp_path / "openapi.yaml").write_bytes(server.nobody.get("/openapi.yaml").content)
    run(PACKAGES / ".bin/openapi-typescript", "openapi.yaml", "--output", "schema.d.ts")
    run(PACKAGES / ".bin/tsc")
    script = "import('./app.js').then(m => m.evening(process.argv[1])).then(JSON.stringify)"
    evening = json.loads(run("node", "--eval", f"{script}.then(console.log)", server.url))

    first, second = evening["tables"]
    for heard in evening["heard"][1:]:
        assert heard[:2] == [f"invited {first}", f"invited {second}"]
        assert heard.index(f"your_turn {second}") < heard.index(f"table_closed {first}")
        assert f"rematch_offered {first}" in heard
        assert len({line for line in heard if line.startswith("table_closed")}) == 3
    assert evening["phrases"] == ["good_luck"] * 3


def test_the_client_has_no_cast():
    code = re.sub("//.*", "", (SOURCE / "app.ts").read_text(encoding="utf-8"))
    assert re.findall(r"\bas\b|\bany\b|\w![.,;)]|@ts-", code) == []


def test_every_stream_names_the_schema_of_its_messages():
    answers = (
        item.get("get", {}).get("responses", {}).get("200", {})
        for item in DOCUMENT["paths"].values()
    )
    streams = [
        a["content"]["text/event-stream"]
        for a in answers
        if "text/event-stream" in a.get("content", {})
    ]
    names = {stream["schema"]["anyOf"][0]["$ref"].rpartition("/")[2] for stream in streams}
    assert (
        {"AnyEvent", "AnyNotice", "LobbyChange"} <= names <= set(DOCUMENT["components"]["schemas"])
    )
