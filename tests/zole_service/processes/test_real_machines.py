"""Other versions of Redis, a full disk, and what Kubernetes puts into the environment."""

import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import click
import pytest
from click.testing import CliRunner
from structlog.testing import capture_logs

from tests.support.clients import QUICK, is_closed
from tests.support.server import Server
from tests.support.waiting import eventually
from tests.zole_service.features.operations.commands import run
from zole_service.app import Settings
from zole_service.cli.groups import _read_environment
from zole_service.cli.options import with_all_settings
from zole_service.processes.private_redis import private_redis
from zole_service.processes.supervisor import _Supervised


@pytest.mark.slow
def test_a_folder_that_ran_on_redis_8_opens_on_the_usual_redis(tmp_path):
    if not (newest := os.environ.get("ZOLE_TEST_REDIS_8")):
        pytest.skip("ZOLE_TEST_REDIS_8 does not name a redis-server of version 8")
    (folder := tmp_path / "bin").mkdir()
    (folder / "valkey-server").symlink_to(Path(newest))  # The name that is looked for first.
    server = Server(tmp_path / "data", api_processes=1)
    server.environment["PATH"] = f"{folder}{os.pathsep}{os.environ['PATH']}"
    with server:
        table = server.operator.create(bots=["easy"] * 3, rules=QUICK | {"deals": 1})
        eventually(lambda: is_closed(server.operator.view(table)), seconds=60, every=0.2)
    assert "version=8" in (server.data_dir / "redis.log").read_text()
    assert "1 proved" in run(Settings(data_dir=server.data_dir), "audit", "verify").stdout


def test_the_log_names_a_full_disk_when_redis_dies(tmp_path, monkeypatch):
    redis = _Supervised(private_redis(tmp_path))
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    redis.group.terminate()
    eventually(redis.ending)
    with capture_logs() as logs:
        redis.revive()
    redis.kill()
    assert f"The disk that holds {tmp_path} is full" in logs[0]["detail"]


def settings_from(*flags, **environment):
    seen = []
    command = click.command()(with_all_settings(lambda settings: seen.append(settings)))
    _read_environment(command)
    CliRunner().invoke(command, flags, env=environment)
    return seen[0] if seen else None


def test_the_variable_that_kubernetes_sets_for_a_service_named_zole_is_no_port():
    assert settings_from(ZOLE_PORT="tcp://10.0.0.11:80").port == 8000
    assert settings_from(ZOLE_PORT="9000").port == 9000
    assert settings_from(ZOLE_PORT="nine") is None


def test_a_list_may_be_given_by_repeating_its_flag():
    assert settings_from("--jwt-audience=web", "--jwt-audience=phone").jwt_audience == "web,phone"
    assert settings_from(ZOLE_JWT_AUDIENCE="my app").jwt_audience == "my app"
    assert settings_from().jwt_audience is None
