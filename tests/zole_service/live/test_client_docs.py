import os
import re
import subprocess
import sys
from pathlib import Path

PAGE = (Path(__file__).parents[3] / "docs/clients/clients.md").read_text(encoding="utf-8")


def test_the_pages_first_example_plays_a_whole_game(server):
    example = re.search(r"```python\n(.*?)```", PAGE, re.S)[1]
    environment = os.environ | {"ZOLE_URL": server.url, "NO_PROXY": "127.0.0.1"}
    printed = subprocess.check_output([sys.executable, "-c", example], env=environment, text=True)

    scores = [int(score) for score in re.findall(r"-?\d+", printed)]
    assert (len(scores), sum(scores)) == (3, 0)
