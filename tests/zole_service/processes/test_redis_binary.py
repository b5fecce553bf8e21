import os
import platform
import sys

import pytest

from zole_service.problems import StartupError
from zole_service.processes.redis_binary import find_redis

CONDA = """
echo "$@" >> "$0.calls"
PATH=/usr/bin:/bin
mkdir -p "$5/bin"
printf '#!/bin/sh\\necho Valkey server v=8.1.0\\n' > "$5/bin/valkey-server"
chmod +x "$5/bin/valkey-server"
"""


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Puts a stand-in program on an otherwise empty PATH."""
    monkeypatch.setenv("PATH", f"{tmp_path / 'first'}:{tmp_path / 'second'}")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.delenv("MAMBA_EXE", raising=False)
    monkeypatch.delenv("CONDA_EXE", raising=False)

    def write(name, text, folder="first"):
        path = tmp_path / folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)
        return path

    return write


def test_valkey_is_preferred(program):
    program("redis-server", "echo Redis server v=7.0.15")
    valkey = program("valkey-server", "echo Valkey server v=8.1.0", "second")
    assert find_redis() == valkey


def test_an_old_or_broken_server_does_not_hide_a_good_one(program):
    program("valkey-server", "exit 127")
    program("redis-server", "echo Redis server v=6.2.14")
    good = program("redis-server", "echo Redis server v=10.0.1", "second")
    assert find_redis() == good


def test_a_server_that_is_too_old_is_named(program):
    program("redis-server", "echo Redis server v=6.2.14")
    with pytest.raises(StartupError, match=r"redis-server is version 6\.2"):
        find_redis()


@pytest.mark.parametrize("name", ["micromamba", "mamba", "conda"])
def test_valkey_is_installed_once_and_from_conda_forge_alone(program, tmp_path, name):
    conda = program(name, CONDA)
    server = find_redis()
    conda.unlink()
    assert find_redis() == server == tmp_path / "cache/zole/valkey/bin/valkey-server"
    (call,) = conda.with_suffix(".calls").read_text().splitlines()
    assert call.endswith("--override-channels --channel conda-forge valkey-server")


def test_a_failed_install_says_why_and_is_tried_afresh(program):
    program("conda", CONDA + "echo no space left; exit 1")
    with pytest.raises(StartupError, match="no space left"):
        find_redis()
    conda = program("conda", CONDA)
    assert find_redis().exists()
    assert len(conda.with_suffix(".calls").read_text().splitlines()) == 2


@pytest.mark.parametrize(
    ("system", "release", "cure"),
    [
        ("linux", {"ID": "debian"}, "`sudo apt-get install redis-server`"),
        ("linux", {"ID": "rocky", "ID_LIKE": "rhel centos"}, "`sudo dnf install valkey`"),
        ("linux", {"ID": "unheard-of"}, "micromamba"),
        ("darwin", {}, "`brew install valkey`"),
    ],
)
@pytest.mark.usefixtures("program")
def test_with_nothing_at_hand_the_command_is_named(monkeypatch, system, release, cure):
    monkeypatch.setattr(sys, "platform", system)
    monkeypatch.setattr(platform, "freedesktop_os_release", lambda: release)
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    with pytest.raises(StartupError, match=cure):
        find_redis()
