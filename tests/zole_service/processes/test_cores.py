import multiprocessing
import threading

import pytest

from tests.support.waiting import eventually
from zole_service.processes.cores import Children


def test_an_interrupted_parent_does_not_wait_for_what_its_children_are_running(tmp_path):
    def never_ends(started):
        started.touch()
        threading.Event().wait()

    def interrupt():
        with Children(2, never_ends) as children:
            children.submit(never_ends, tmp_path / "started")
            eventually((tmp_path / "started").exists)
            raise KeyboardInterrupt

    before = set(multiprocessing.active_children())
    with pytest.raises(KeyboardInterrupt):
        interrupt()
    assert set(multiprocessing.active_children()) <= before
