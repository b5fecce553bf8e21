"""The register of a real `zole serve`, as other people's programs read it."""

import json
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.clients import is_closed, ok, play_until
from tests.support.histories import run_zole
from tests.support.in_process import InProcess
from tests.support.redis_server import RedisServer
from tests.support.server import ZOLE, Server
from tests.support.service import open_service
from tests.zole_service.features.register.scenes import bold, checkpoint, feed, pad, play_table
from zole_service.app import Settings
from zole_service.features.register.store import RegisterStore
from zole_service.whole_files import folder_locked

pytestmark = pytest.mark.slow

GO_LIBRARIES = Path("/usr/share/gocode")


@pytest.fixture
def served(tmp_path):
    with Server(tmp_path / "data") as server:
        yield server


@pytest.fixture
def tlogcheck(tmp_path):
    if not (shutil.which("go") and (GO_LIBRARIES / "src/golang.org/x/mod/sumdb").is_dir()):
        pytest.skip("Debian's golang-go and golang-golang-x-mod-dev are not installed")
    offline = {"GO111MODULE": "off", "GOPATH": str(GO_LIBRARIES), "CGO_ENABLED": "0"}
    source, program = Path(__file__).with_name("tlogcheck") / "main.go", tmp_path / "tlogcheck"
    environment = {"HOME": str(tmp_path)} | os.environ | offline
    subprocess.run(["go", "build", "-o", program, source], env=environment, check=True)
    return program


def test_a_new_entry_reaches_a_long_poll_a_stream_and_the_command(served):
    def polled():
        return ok(served.operator.get("/v1/operator/feed", wait=50))["entries"][0]

    def streamed():
        path, headers = "/v1/operator/feed/stream", served.operator.headers
        with served.http.stream("GET", path, headers=headers) as stream:
            data = (json.loads(x[6:]) for x in stream.iter_lines() if x.startswith("data: "))
            return [next(data) for _ in range(3)]

    command = [*ZOLE, "audit", "feed", "--after", "0", "--follow"]
    with ThreadPoolExecutor(2) as pool:
        poll, every = pool.submit(polled), pool.submit(streamed)
        players = [served.player() for _ in range(3)]
        table = play_table(served, players, done=bool)
        first = poll.result()  # The command refuses `--after 0` until entry 0 exists.
        with subprocess.Popen(command, env=served.environment, stdout=subprocess.PIPE) as following:
            try:
                play_until(table, players, is_closed, bold)
                printed = [json.loads(following.stdout.readline()) for _ in range(2)]
            finally:
                following.terminate()
        assert [first, *printed] == every.result()
    assert (printed[-1]["type"], printed[-1]["table"]) == ("table_closed", table)


def test_gos_sumdb_proves_inclusion_and_consistency_on_both_sides_of_each_level(
    tlogcheck, served, save
):
    earlier = []
    with closing(open_service(Settings(data_dir=served.data_dir))) as service:
        for size in (1, 255, 256, 257, 65_535, 65_536, 65_537, 65_900):
            pad(service, size)
            done = subprocess.run([tlogcheck, served.url, *earlier], capture_output=True, text=True)
            assert done.returncode == 0, done.stderr
            assert done.stdout.startswith(f"size {size}: ")
            assert done.stdout.endswith(f" {len(earlier)} consistent\n")
            earlier.append(save(str(size), served.nobody.get("/v1/register/checkpoint").content))
    forged = save("forged", earlier[1].read_bytes().replace(b"\n255\n", b"\n254\n"))
    assert subprocess.run([tlogcheck, served.url, forged], capture_output=True).returncode == 1


def test_gos_sumdb_reads_the_register_across_a_rotation_a_restore_and_a_new_key(
    tlogcheck, site, listening, save, tmp_path
):
    def read(*files):
        return subprocess.run([tlogcheck, listening.url, *files], capture_output=True, text=True)

    table = play_table(site, site.players())
    feed(site)
    pad(site.service, 300)
    proof = save("proof", site.nobody.get(f"/v1/tables/{table}/tlog-proof").content)
    kept = save("kept", checkpoint(site).note)
    assert run_zole("keys", "rotate", site=site).exit_code == 0
    assert run_zole("backup", tmp_path / "backup", site=site).exit_code == 0
    pad(site.service, 600)
    lost = save("lost", checkpoint(site).note)
    assert read(kept, lost, proof).stderr == ""
    with RedisServer(tmp_path) as redis:
        new = "--redis-url", redis.url, "--data-dir", tmp_path / "new"
        assert run_zole("restore", tmp_path / "backup", *new).exit_code == 0
        restored = InProcess(redis.url, tmp_path / "new")
        with closing(restored.service):
            listening.set_app(restored.app)
            pad(restored.service, 700)
            second = save("second", checkpoint(restored).note)
            assert read(kept, second, proof).stdout.startswith("size 700: ")
            assert "404" in read(lost).stderr
            assert run_zole("keys", "replace-register-key", *new).exit_code == 0
            assert read(kept, second, proof).stdout.startswith("size 701: ")


def test_a_crowd_asking_for_a_growing_checkpoint_is_answered_although_the_folder_is_locked(served):
    """Each new head is noted in the data folder, under a lock that must never stop a process."""

    def ask(_):
        return served.nobody.get("/v1/register/checkpoint").status_code

    settings = Settings(data_dir=served.data_dir)
    with closing(open_service(settings)) as service, ThreadPoolExecutor(20) as pool:
        store = service.get(RegisterStore)  # It notes nothing, so the API's processes must.
        for _ in range(10):
            store.append(store.load(), [{"type": "padding"}], service.now())
            assert set(pool.map(ask, range(20))) == {200}
        with folder_locked(served.data_dir):
            store.append(store.load(), [{"type": "padding"}], service.now())
            assert ask(None) == 200
