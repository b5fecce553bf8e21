"""The commands of the docs' worked examples print what their comments say."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.server import Server, zole_environment

DOCS = Path(__file__).parents[1] / "docs"


@pytest.mark.slow
@pytest.mark.skipif(not (shutil.which("curl") and shutil.which("jq")), reason="needs curl and jq")
@pytest.mark.parametrize("page", ["operators/payments.md", "clients/secretary.md"])
def test_the_page_runs_as_it_is_written(tmp_path, page):
    script = "".join(
        re.findall(r"```sh\n(.*?)```", (DOCS / page).read_text("utf-8"), flags=re.DOTALL)
    )
    with Server(tmp_path / "data", credit_limit=0, rake=5) as server:
        environment = zole_environment(data_dir=server.data_dir) | {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "ZOLE": server.url,
            "no_proxy": "*",
        }
        done = subprocess.run(
            ["bash", "-euo", "pipefail", "-c", script],
            cwd=tmp_path,
            env=environment,
            capture_output=True,
            text=True,
            timeout=120,
        )
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines() == re.findall(r"^# (.*)", script, flags=re.MULTILINE)
