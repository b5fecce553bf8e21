"""The worked example of changing an event and a rule, carried out on a copy of the engine."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.histories import KEY

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "docs" / "contributors" / "changing-an-event-or-a-rule.md"
PLAY_GALDS = """
import sys
from tests.support.driving import Driver
from tests.support.histories import as_bytes, export_of
driver = Driver(deals=1)
driver.finish_deal()
sys.stdout.buffer.write(as_bytes(export_of(driver)))
"""


def side(diff, sign):
    return "".join(line[1:] for line in diff.splitlines(keepends=True) if line[0] in f" {sign}")


@pytest.fixture(scope="module")
def changed_python(tmp_path_factory):
    """Runs Python with the page's diffs applied to the engine."""
    copy = tmp_path_factory.mktemp("changed")
    shutil.copytree(ROOT / "engine" / "zole", copy / "engine" / "zole")
    for path, diff in re.findall(r"^--- (\S+)\n(.*?)^(?=--- |```)", PAGE.read_text(), re.M | re.S):
        source = (copy / path).read_text()
        assert source.count(side(diff, "-")) == 1, f"the page's diff no longer fits {path}"
        (copy / path).write_text(source.replace(side(diff, "-"), side(diff, "+")))
    environment = os.environ | {"PYTHONPATH": str(copy / "engine")}
    return lambda *arguments: subprocess.run(
        [sys.executable, *map(str, arguments)], cwd=ROOT, env=environment, capture_output=True
    )


def test_the_seeds_are_still_proved(changed_python, tmp_path):
    seeds = tmp_path / "seeds.ndjson"
    seeds.write_bytes(b"".join(path.read_bytes() for path in ROOT.glob("seeds/*.ndjson")))
    keys = "--public-key", ROOT / "seeds" / "keys.json"
    verified = changed_python("-m", "zole_service", "audit", "verify", seeds, *keys)
    assert verified.returncode == 0, verified.stdout + verified.stderr
    assert b'"contract":"galds"' in seeds.read_bytes()


def test_a_new_table_has_both_changes_and_only_the_changed_engine_reads_it(
    changed_python, tmp_path
):
    export = tmp_path / "new.ndjson"
    export.write_bytes(changed_python("-c", PLAY_GALDS).stdout)
    last = {line["type"]: line for line in map(json.loads, export.read_text().splitlines())}
    assert last["table_created"]["data"]["rules_version"] == 3
    assert (last["card_played"]["v"], "trump" in last["card_played"]["data"]) == (2, True)
    assert sorted(last["deal_finished"]["data"]["payments"]) == [-3, -3, 6]

    verify = "-m", "zole_service", "audit", "verify", export, "--public-key", KEY.public_key
    assert changed_python(*verify).returncode == 0
    unchanged = subprocess.run([sys.executable, *verify], capture_output=True, text=True)
    assert unchanged.returncode != 0
    assert "written by a newer release or damaged" in unchanged.stdout + unchanged.stderr
