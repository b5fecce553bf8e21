"""The steps of the Dockerfile and compose.yaml, read from those files and run with no engine.

The image's paths move into a scratch directory and its addresses to loopback. The base images, the
final stage's apt-get and useradd, and the volumes are not exercised.
"""

import json
import os
import shutil
import sys
from contextlib import ExitStack
from pathlib import Path

import redis
import yaml

from scripts.dist_check.deal import play_a_deal
from scripts.dist_check.processes import CHECKOUT, free_port, run, running, wait_until
from zole_service.processes.redis_binary import find_redis


def check_docker(scratch: Path) -> None:
    build_stage, final_stage = _stages()
    venv = scratch / "opt"
    _build(build_stage, _context(scratch / "context"), scratch / "src", venv)
    final = dict(final_stage)
    health_check = json.loads(final["HEALTHCHECK"].partition(" CMD ")[2])
    image_env = {"PATH": f"{venv / 'bin'}{os.pathsep}{os.environ['PATH']}"}

    port = free_port()
    alone = image_env | {"ZOLE_PORT": str(port), "ZOLE_DATA_DIR": str(scratch / "alone")}
    with running(_on_loopback(json.loads(final["CMD"]), port), scratch, alone):
        play_a_deal(port)
        run(health_check, scratch, alone)
    _compose_up(scratch, image_env)


def _stages() -> list[list[tuple[str, str]]]:
    stages: list[list[tuple[str, str]]] = []
    for line in (CHECKOUT / "Dockerfile").read_text().replace("\\\n", " ").splitlines():
        instruction, _, rest = line.partition(" ")
        if instruction == "FROM":
            stages.append([])
        elif instruction.isupper():
            stages[-1].append((instruction, rest))
    return stages


def _context(context: Path) -> Path:
    """What .dockerignore lets through."""
    for line in (CHECKOUT / ".dockerignore").read_text().splitlines():
        if line.startswith("!") and (CHECKOUT / line[1:]).exists():
            _copy(CHECKOUT / line[1:], context / line[1:])
    return context


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir():
        caches = shutil.ignore_patterns("__pycache__")
        shutil.copytree(source, target, dirs_exist_ok=True, ignore=caches)
    else:
        shutil.copy(source, target)


def _build(stage: list[tuple[str, str]], context: Path, workdir: Path, venv: Path) -> None:
    env = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for instruction, rest in stage:
        match instruction, rest.split():
            case "WORKDIR", _:
                workdir.mkdir()
            case "COPY", [source, target]:
                name = Path(source).name if target.endswith("/") else ""
                _copy(context / source, workdir / target / name)
            case "RUN", _:
                command = rest.replace("/opt/zole", str(venv))
                run(["/bin/sh", "-c", command], workdir, env | {"PIP_QUIET": "1"})
            case _:
                sys.exit(f"This check cannot follow `{instruction} {rest}` in the build stage.")
    shutil.rmtree(workdir)  # The final stage takes the environment and leaves the source.


def _compose_up(scratch: Path, image_env: dict[str, str]) -> None:
    services = yaml.safe_load((CHECKOUT / "compose.yaml").read_text())["services"]
    redis_port, port = free_port(), free_port()
    moved = {
        "redis://redis:6379/0": f"redis://127.0.0.1:{redis_port}/0",
        "/data": str(scratch / "volume"),
    }
    (scratch / "volume").mkdir(mode=0o700)
    with ExitStack() as stack:
        flags = services.pop("redis")["command"][1:]
        address = ["--bind", "127.0.0.1", "--port", str(redis_port)]
        stack.enter_context(running([find_redis(), *flags, *address], scratch))
        wait_until(lambda: _answers(redis_port), "Redis")
        for service in services.values():
            env = {name: moved.get(value, value) for name, value in service["environment"].items()}
            command = _on_loopback(service["command"], port)
            stack.enter_context(running(command, scratch, image_env | env))
        play_a_deal(port)


def _on_loopback(command: list[str], port: int) -> list[str]:
    return [{"0.0.0.0": "127.0.0.1", "8000": str(port)}.get(word, word) for word in command]


def _answers(port: int) -> bool:
    try:
        with redis.Redis("127.0.0.1", port) as client:
            return bool(client.ping())
    except redis.RedisError:
        return False
