"""A backup or a restore that lacks a file of the register says so."""

import gzip

import pytest

from tests.support.clients import ok, refused
from tests.support.histories import run_zole
from tests.zole_service.features.register.scenes import pad
from zole_service.features.register.archiving import BundleArchiver

FAULTS = {
    "missing": lambda path, other: path.unlink(),
    "empty": lambda path, other: path.write_bytes(b""),
    "garbled": lambda path, other: path.write_bytes(path.read_bytes()[:-40]),
    "short": lambda path, other: path.write_bytes(
        gzip.compress(gzip.decompress(path.read_bytes()).splitlines()[0])
    ),
    "another's": lambda path, other: path.write_bytes(other.read_bytes()),
}


@pytest.fixture
def bundles(site):
    pad(site.service, 600)
    assert list(site.service.get(BundleArchiver).archive(site.service.now())) == [0, 1]
    return sorted(site.settings.data_dir.glob("archive/register/0/*"))


def restore(file, target, *flags):
    store = "--data-dir", target.data_dir, "--redis-url", target.redis_url
    return run_zole("restore", file, *store, *flags)


def put(target, bundle, content):
    path = target.data_dir / "archive/register/0" / bundle.name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_bad_file_fails_the_backup_and_stops_the_restore_until_it_is_supplied(
    site, bundles, target, start_restored, tmp_path, fault
):
    file, sound = tmp_path / "zole.backup", bundles[0].read_bytes()
    FAULTS[fault](*bundles)
    backup = run_zole("backup", file, "--with-archive", site=site)
    assert (backup.exit_code, bundles[0].name in backup.stderr) == (3, True)
    assert "that it lacks: 1" in run_zole("restore", file, "--check").output
    stopped = restore(file, target)
    assert (stopped.exit_code, bundles[0].name in stopped.stderr) == (1, True)

    put(target, bundles[0], sound)
    assert restore(file, target).exit_code == 0
    assert ok(start_restored(target).operator.get("/v1/operator/feed"))["entries"][0]["index"] == 0


def test_a_service_that_was_restored_without_them_is_not_ready_until_they_are_back(
    site, bundles, target, start_restored, tmp_path
):
    file = tmp_path / "zole.backup"
    assert "--with-archive" in run_zole("backup", file, site=site).output
    assert restore(file, target).exit_code == 1
    assert restore(file, target, "--without-archive").exit_code == 3
    restored = start_restored(target)

    def readiness():
        restored.service.heartbeats.report_alive("all", ["clock", "timeouts", "bots"])
        return restored.nobody.get("/readyz")

    refused(readiness(), 503, "not_ready")
    for bundle in bundles:
        put(target, bundle, bundle.read_bytes())
    assert run_zole("rebuild", site=restored).exit_code == 0
    ok(readiness())


def test_files_behind_a_linked_folder_are_saved(site, bundles, target, tmp_path):
    folder, file = bundles[0].parent, tmp_path / "zole.backup"
    folder.symlink_to(folder.rename(tmp_path / "elsewhere"))
    assert run_zole("backup", file, "--with-archive", site=site).exit_code == 0
    assert restore(file, target).exit_code == 0
