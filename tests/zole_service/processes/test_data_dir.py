import os

import pytest

from zole_service.problems import StartupError
from zole_service.processes.data_dir import hold


def test_a_new_data_directory_is_private(tmp_path):
    with hold(tmp_path / "share" / "zole"):
        assert (tmp_path / "share" / "zole").stat().st_mode & 0o777 == 0o700


def test_a_second_server_is_told_who_has_the_directory_until_it_is_free(tmp_path):
    refusal = pytest.raises(StartupError, match=rf"process {os.getpid()}\b.*--data-dir")
    with hold(tmp_path), refusal, hold(tmp_path):
        pass
    with hold(tmp_path):
        pass


@pytest.mark.parametrize("name", ["file", "file/below"])
def test_a_file_is_refused_as_a_data_directory_and_left_alone(tmp_path, name):
    (tmp_path / "file").write_text("mine")
    with pytest.raises(StartupError, match=r"(?i)not a directory"), hold(tmp_path / name):
        pass
    assert (tmp_path / "file").read_text() == "mine"
