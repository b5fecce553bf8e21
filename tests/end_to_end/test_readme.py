import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.server import ZOLE

README = Path(__file__).parents[2] / "README.md"


@pytest.mark.skipif(not all(map(shutil.which, ["curl", "jq"])), reason="needs curl and jq")
def test_the_readmes_commands_play_a_deal_and_prove_it(server):
    script = "\n".join(re.findall(r"```bash\n(.*?)```", README.read_text(), re.DOTALL))
    script = script.replace("http://127.0.0.1:8000", server.url)
    script = script.replace(".venv/bin/zole", shlex.join(ZOLE))
    script = script.replace('"deals": 1', '"deals": 1, "bot_delay_ms": 0')

    run = subprocess.run(["bash", "-eo", "pipefail", "-c", script], capture_output=True, text=True)

    assert run.returncode == 0, run.stdout + run.stderr
    (result,) = (json.loads(line) for line in run.stdout.splitlines() if '"payments"' in line)
    assert (len(result["payments"]), sum(result["payments"])) == (3, 0)
