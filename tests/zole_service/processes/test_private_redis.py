import os
import shutil
import subprocess
from pathlib import Path

import psutil
import pytest
import redis

from zole_service.problems import StartupError
from zole_service.processes import redis_socket
from zole_service.processes.private_redis import private_redis, private_redis_url
from zole_service.processes.redis_binary import find_redis

SERVE = """
from zole_service.processes.data_dir import hold
from zole_service.processes.private_redis import private_redis
os.environ["PATH"] = {path!r}
with hold(Path({name!r})):
    supervise([private_redis(Path({name!r}))], on_ready=announce)
"""


@pytest.fixture(scope="module")
def installed():
    try:
        return find_redis()
    except StartupError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="module")
def valkey():
    if "ZOLE_TEST_VALKEY" not in os.environ:
        pytest.skip("ZOLE_TEST_VALKEY does not name a valkey-server")
    return Path(os.environ["ZOLE_TEST_VALKEY"])


@pytest.fixture
def serve(run_supervisor, installed, tmp_path):
    def start(name="data", server=installed):
        supervisor = run_supervisor(SERVE.format(name=name, path=str(server.parent)))
        supervisor.await_file("all-ready")
        return supervisor, redis.Redis.from_url(private_redis_url(tmp_path / name))

    return start


def stop(supervisor):
    supervisor.process.terminate()
    assert supervisor.wait() == 0
    assert supervisor.survivors() == []


def append_to_file(directory, tail):
    (increment,) = directory.glob("appendonlydir/*.incr.aof")
    with increment.open("ab") as file:
        file.write(tail)
    return increment


def test_the_server_is_durable_and_private(serve, tmp_path):
    _, client = serve()
    wanted = {
        "port": "0",
        "appendonly": "yes",
        "appendfsync": "always",
        "maxmemory-policy": "noeviction",
        "save": "",
    }
    assert client.config_get(*wanted) == wanted
    assert redis_socket.socket_path(tmp_path / "data").stat().st_mode & 0o777 == 0o700
    assert [path for path in (tmp_path / "data").rglob("*") if path.stat().st_mode & 0o077] == []
    assert "ready to accept" in (tmp_path / "data" / "redis.log").read_text().lower()


@pytest.mark.parametrize("name", ["my data", 'ā "?#%41', "long" * 40, "--dash", "two\nlines"])
def test_any_directory_name_will_do(serve, tmp_path, name):
    supervisor, client = serve(name)
    client.set("move", "QC")
    stop(supervisor)
    assert b"QC" in next((tmp_path / name).glob("appendonlydir/*.incr.aof")).read_bytes()


def test_every_spelling_of_a_directory_gives_one_url(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("data").mkdir()
    Path("link").symlink_to("data")
    spellings = [Path("data"), Path("link"), Path("data/../data"), tmp_path / "data"]
    assert len({private_redis_url(spelling) for spelling in spellings}) == 1


def test_a_socket_directory_that_others_can_write_to_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(redis_socket, "_SHORT_ROOT", tmp_path)
    shared = tmp_path / f"zole-{os.geteuid()}"
    shared.mkdir()
    shared.chmod(0o777)
    with pytest.raises(StartupError, match="not private"):
        private_redis_url(tmp_path / ("long" * 40))


def test_a_restart_straight_after_the_supervisor_is_killed_has_every_write(serve):
    first, client = serve()
    client.set("move", "QC")
    first.process.kill()
    first.wait()
    _, client = serve()
    assert client.get("move") == b"QC"
    assert first.survivors() == []


def test_an_orphan_is_stopped_before_its_successor_opens_the_files(serve, tmp_path, until):
    (tmp_path / "data").mkdir()
    child = private_redis(tmp_path / "data")
    orphan = subprocess.Popen(child.argv, env={**os.environ, **child.env})
    try:
        until(child.ready)
        redis.Redis.from_url(private_redis_url(tmp_path / "data")).set("move", "QC")
        supervisor, client = serve()
        assert psutil.Process(client.info()["process_id"]).ppid() == supervisor.process.pid
        assert orphan.wait(30) == 0
        assert client.get("move") == b"QC"
    finally:
        orphan.kill()
        orphan.wait()


@pytest.mark.parametrize(
    "tail",
    [
        b"*3\r\n$3\r\nSET\r\n$4\r\nmo",
        b"*1\r\n$5\r\nMULTI\r\n*3\r\n$3\r\nSET\r\n$4\r\nmove\r\n$2\r\n7D\r\n",
        bytes(100_000),
        b"*3\r\n$3\r\nSET\r\n$4\r\nmo" + bytes(4096),
    ],
    ids=["half a command", "half a transaction", "zeros", "half a command and zeros"],
)
def test_a_torn_last_write_costs_nothing_that_was_acknowledged(serve, tmp_path, tail):
    supervisor, client = serve()
    client.set("move", b"QC\0\0")
    stop(supervisor)
    append_to_file(tmp_path / "data", tail)
    _, client = serve()
    assert client.get("move") == b"QC\0\0"


def test_a_damaged_file_is_reported_and_left_as_it_is(serve, run_supervisor, installed, tmp_path):
    supervisor, client = serve()
    client.set("move", "QC")
    stop(supervisor)
    increment = append_to_file(tmp_path / "data", b"damage\r\n*1\r\n$4\r\nPING\r\n")
    before = increment.read_bytes()
    supervisor = run_supervisor(SERVE.format(name="data", path=str(installed.parent)))
    assert supervisor.wait() == 1
    assert "check-aof" in supervisor.lines("output")[-1]
    assert increment.read_bytes() == before


def test_a_directory_written_by_valkey_opens_in_redis(serve, valkey, until):
    if not (other := shutil.which("redis-server")):
        pytest.skip("redis-server is not on PATH")
    supervisor, client = serve(server=valkey)
    assert client.info()["server_name"] == "valkey"
    client.xadd("table", {"card": "QC"}, id="1-0")
    client.bgrewriteaof()
    until(lambda: not client.info()["aof_rewrite_in_progress"])
    stop(supervisor)
    _, client = serve(server=Path(other))
    assert client.xrange("table") == [(b"1-0", {b"card": b"QC"})]
