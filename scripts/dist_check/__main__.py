"""Run as `make dist-check`, or with ARGS naming some of: wheel, git, docker."""

import sys
import tempfile
from pathlib import Path

from scripts.dist_check.docker import check_docker
from scripts.dist_check.installs import check_git, check_wheel

CHECKS = {"wheel": check_wheel, "git": check_git, "docker": check_docker}

names = sys.argv[1:] or list(CHECKS)
if unknown := set(names) - set(CHECKS):
    sys.exit(f"No check is called {min(unknown)}. Choose from: {', '.join(CHECKS)}.")
for name in names:
    print(f"== {name}", flush=True)
    with tempfile.TemporaryDirectory(prefix="zole-dist-") as scratch:
        CHECKS[name](Path(scratch))
    print(f"== {name}: played a deal and stopped cleanly", flush=True)
