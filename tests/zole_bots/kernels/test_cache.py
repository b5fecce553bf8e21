import os
import subprocess
import sys
from pathlib import Path

import pytest

import zole_bots
from zole_bots.kernels import cache


@pytest.fixture
def homeless(monkeypatch, tmp_path):
    """No cache variable, a home that cannot be written to, and an empty temporary directory."""
    (tmp_path / "file").touch()
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path / "file"))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    return cache.directory.__wrapped__


def test_without_a_home_the_cache_goes_to_a_private_temporary_directory(homeless, tmp_path):
    directory = homeless()
    assert directory.parent.parent == tmp_path
    assert directory.parent.stat().st_mode & 0o777 == 0o700


def test_a_directory_that_others_can_write_to_is_not_trusted_with_code(homeless, tmp_path):
    planted = tmp_path / f"zole-{os.getuid()}"
    planted.mkdir()
    planted.chmod(0o777)
    assert homeless() is None


def test_a_torn_cache_file_is_written_afresh(tmp_path):
    (tmp_path / "small.py").write_text("""
import numba
from zole_bots.kernels.compiling import compile_entry_points, entry_point

@entry_point(numba.int64)
def double(number):
    return 2 * number

compile_entry_points()
assert double(2) == 4
""")
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    subprocess.run([sys.executable, tmp_path / "small.py"], env=environment, check=True)
    (compiled,) = tmp_path.rglob("*.nbc")
    compiled.write_bytes(compiled.read_bytes()[:100])
    subprocess.run([sys.executable, tmp_path / "small.py"], env=environment, check=True)
    assert compiled.stat().st_size > 100


def test_a_second_process_loads_everything_from_a_cache_outside_the_install():
    script = """
import zole_bots
from zole_bots.kernels.compiling import _entry_points
zole_bots.warm_up()
assert _entry_points
assert all(each.stats.cache_hits and not each.stats.cache_misses for each, _ in _entry_points)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
    assert not list(Path(zole_bots.__file__).parent.rglob("*.nbi"))
