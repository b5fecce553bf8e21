import subprocess

from tests.support.server import ZOLE, zole_environment
from tests.support.waiting import eventually


def test_a_worker_that_is_stopped_while_it_compiles_exits_cleanly(redis_url, tmp_path):
    cache = tmp_path / "cache"
    environment = zole_environment(redis_url=redis_url, data_dir=tmp_path / "data")
    environment["NUMBA_CACHE_DIR"] = str(cache)
    with subprocess.Popen([*ZOLE, "worker", "--queue=search"], env=environment) as worker:
        try:
            eventually(lambda: any(cache.rglob("lock")))
        finally:
            worker.terminate()
    assert worker.returncode == 0
