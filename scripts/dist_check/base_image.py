"""A stand-in for the Dockerfile's base image, for a machine that reaches no image registry.

It is the same Debian release with Debian's own Python. It gets packages as this machine does: the
mirror, the package index, proxies and trusted certificates are read from apt's and pip's settings.
"""

import ast
import ssl
import subprocess
import sys
from pathlib import Path

from scripts.dist_check.processes import run

_PACKAGES = "ca-certificates,netbase,python3-venv,python-is-python3"
_APT_SETTINGS = ("http", "https", "Check-Date", "Check-Valid-Until")
_PIP_SETTINGS = ("index-url", "proxy", "trusted-host", "timeout", "default-timeout")
_CERTIFICATES = "/etc/ssl/certs/ca-certificates.crt"


def make_root(suite: str, scratch: Path) -> Path:
    """The stand-in's files, as a folder."""
    root, apt, pip = scratch / "base", scratch / "apt.conf", scratch / "pip.conf"
    apt.write_text(_printed("apt-config", "dump", *(f"Acquire::{key}" for key in _APT_SETTINGS)))
    ours = _pip_settings()
    kept = {key: ours[key] for key in _PIP_SETTINGS if key in ours} | {"cert": _CERTIFICATES}
    pip.write_text("[global]\n" + "".join(f"{key} = {value}\n" for key, value in kept.items()))
    certificates = ours.get("cert") or ssl.get_default_verify_paths().cafile or _CERTIFICATES
    options = [
        "--variant=minbase",
        f"--include={_PACKAGES}",
        f"--aptopt={apt}",
        f"--customize-hook=upload {pip} /etc/pip.conf",
        f"--customize-hook=upload {certificates} {_CERTIFICATES}",
    ]
    run(["mmdebstrap", "--quiet", *options, suite, root, _debian_mirror()], scratch)
    return root


def _debian_mirror() -> str:
    mirrors = _printed("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian")
    if not mirrors:
        sys.exit("apt knows no Debian mirror. On Debian, run `apt-get update` first.")
    return mirrors.split()[0]


def _pip_settings() -> dict[str, str]:
    """Lines of `pip config list` read `section.key='value'`. Variables override files."""
    lines = _printed(sys.executable, "-m", "pip", "config", "list").splitlines()
    settings = {}
    for line in sorted(lines, key=lambda line: line.startswith(":env:")):
        name, _, value = line.partition("=")
        settings[name.rpartition(".")[2]] = " ".join(ast.literal_eval(value).split())
    return settings


def _printed(*argv: str) -> str:
    return subprocess.check_output(argv, text=True)
