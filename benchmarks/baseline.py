"""Release 1.0.0, installed from this clone's history with the dependencies that it pinned."""

import subprocess
import sys
from pathlib import Path

COMMIT = "2d1fdf0"
ROOT = Path(__file__).parent.parent
# What the benchmarks install is kept here, for the next run.
INSTALLED = Path(sys.prefix, "benchmarks")


def install_baseline():
    """Returns its `zole` program."""
    folder = INSTALLED / COMMIT
    program = folder / ".venv/bin/zole"
    if not program.exists():
        archive = subprocess.run(["git", "archive", COMMIT], cwd=ROOT, stdout=subprocess.PIPE)
        if archive.returncode:
            sys.exit(f"The baseline is commit {COMMIT}, so this needs a clone with its history.")
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run(["tar", "x"], input=archive.stdout, cwd=folder, check=True)
        # On this same interpreter, which would otherwise be a part of the difference.
        make = ["make", "--silent", ".venv/.runtime", f"PYTHON={Path(sys.executable).resolve()}"]
        subprocess.run(make, cwd=folder, check=True)
    return program
