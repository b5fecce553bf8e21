"""Builds the Dockerfile with buildah, and plays on the image: alone, and as compose.yaml runs it.

It needs root, and no engine or registry. The base image is a stand-in. The containers share this
machine's network, so their addresses move to free ports on loopback.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import psutil
import redis
import yaml

from scripts.dist_check.base_image import make_root
from scripts.dist_check.deal import play_a_deal
from scripts.dist_check.processes import CHECKOUT, free_port, run, running, wait_until

_IMAGE = "zole"


class _Buildah:
    """buildah, with its images and containers in the scratch folder."""

    def __init__(self, scratch: Path) -> None:
        folders = [f"--root={scratch / 'images'}", f"--runroot={scratch / 'state'}"]
        self.argv = ["buildah", "--storage-driver=vfs", *folders]

    def __call__(self, *arguments: str | Path) -> str:
        return subprocess.check_output([*self.argv, *arguments], text=True).strip()

    def in_container(self, container: str, command: list[str], env: Mapping[str, str]) -> list[str]:
        """The command line that runs a command there, as the image's user."""
        variables = [f"--env={name}={value}" for name, value in env.items()]
        return [*self.argv, "run", "--isolation=chroot", *variables, container, "--", *command]


def check_docker(scratch: Path) -> None:
    if os.geteuid() != 0 or not (shutil.which("buildah") and shutil.which("mmdebstrap")):
        sys.exit("The docker check needs root, and Debian's buildah and mmdebstrap.")
    buildah = _Buildah(scratch)
    _build(buildah, scratch)
    config = json.loads(buildah("inspect", "--type=image", _IMAGE))["Docker"]["config"]
    _run_alone(buildah, config, scratch)
    _compose_up(buildah, scratch)


def _build(buildah: _Buildah, scratch: Path) -> None:
    (base,) = set(re.findall(r"^FROM (\S+)", (CHECKOUT / "Dockerfile").read_text(), re.MULTILINE))
    container = buildah("from", "scratch")
    buildah("add", "--quiet", container, make_root(base.rpartition("-")[2], scratch), "/")
    buildah("config", "--env=PATH=/usr/local/bin:/usr/sbin:/usr/bin", container)
    buildah("commit", "--quiet", "--rm", container, base)
    # Only Docker's format of an image has a health check.
    options = ["--isolation=chroot", "--pull-never", "--format=docker", f"--tag={_IMAGE}"]
    run([*buildah.argv, "build", *options, CHECKOUT], scratch)


def _run_alone(buildah: _Buildah, config: dict[str, Any], scratch: Path) -> None:
    container, port = buildah("from", "--pull-never", _IMAGE), free_port()
    env = {"ZOLE_PORT": str(port)}
    serve = buildah.in_container(container, _on_loopback(config["Cmd"], port), env)
    with running(serve, scratch, _terminate_inside):
        play_a_deal(port)
        run(buildah.in_container(container, config["Healthcheck"]["Test"][1:], env), scratch)
    buildah("rm", container)


def _compose_up(buildah: _Buildah, scratch: Path) -> None:
    """The services share one container, and so its volume. Redis is the one in the image."""
    services = yaml.safe_load((CHECKOUT / "compose.yaml").read_text())["services"]
    container, redis_port, port = buildah("from", "--pull-never", _IMAGE), free_port(), free_port()
    with ExitStack() as stack:

        def start(command: list[str], env: Mapping[str, str]) -> None:
            argv = buildah.in_container(container, command, env)
            stack.enter_context(running(argv, scratch, _terminate_inside))

        address = ["--bind", "127.0.0.1", "--port", str(redis_port)]
        start([*services.pop("redis")["command"], *address], {})
        wait_until(lambda: _answers(redis_port), "Redis")
        for service in services.values():
            env = {
                name: value.replace("//redis:6379", f"//127.0.0.1:{redis_port}")
                for name, value in service["environment"].items()
            }
            start(_on_loopback(service["command"], port), env)
        play_a_deal(port)


def _terminate_inside(buildah: psutil.Process) -> None:
    """Signals the container's command, as an engine does. A signal to buildah would kill it."""
    command = buildah
    while command.cmdline()[0].startswith("buildah"):
        (command,) = command.children()
    is_root = command.uids().real == 0
    command.terminate()
    if is_root:
        sys.exit("The container runs as root.")


def _on_loopback(command: list[str], port: int) -> list[str]:
    return [{"0.0.0.0": "127.0.0.1", "8000": str(port)}.get(word, word) for word in command]


def _answers(port: int) -> bool:
    try:
        with redis.Redis("127.0.0.1", port) as client:
            return bool(client.ping())
    except redis.RedisError:
        return False
