"""The wheel and `pip install git+file://…`, each in a virtual environment of its own."""

import sys
from pathlib import Path

from scripts.dist_check.deal import play_a_deal
from scripts.dist_check.processes import CHECKOUT, free_port, run, running


def check_wheel(scratch: Path) -> None:
    # `build` makes the wheel from the source archive, so this checks both.
    run([sys.executable, "-m", "build", "--outdir", scratch / "dist", CHECKOUT], scratch)
    (wheel,) = scratch.glob("dist/*.whl")
    _install_and_play(str(wheel), scratch)


def check_git(scratch: Path) -> None:
    """Installs the last commit, not the working tree."""
    _install_and_play(f"git+{CHECKOUT.as_uri()}", scratch)


def _install_and_play(requirement: str, scratch: Path) -> None:
    programs = scratch / "venv" / "bin"
    pins = CHECKOUT / "requirements" / "runtime.txt"
    run([sys.executable, "-m", "venv", programs.parent], scratch)
    run([programs / "pip", "install", "--quiet", "--constraint", pins, requirement], scratch)
    port = free_port()
    with running([programs / "zole", "serve", "--port", str(port), "--data-dir", "data"], scratch):
        play_a_deal(port)
