import subprocess
import sys
import textwrap
import time
from contextlib import suppress

import psutil
import pytest

PRELUDE = """
import os, sys
from pathlib import Path
from zole_service.processes.supervisor import Child, supervise

def script(name, text, **options):
    return Child(name, ["/bin/sh", "-c", text], **options)

def made(name):
    return Path(name).exists

def announce():
    Path("all-ready").touch()
"""


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.01)
    return result


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class Supervisor:
    """A supervisor in a process of its own, where it can be sent signals."""

    def __init__(self, program, directory):
        self.directory = directory
        (directory / "all-ready").unlink(missing_ok=True)
        with (directory / "output").open("w") as output:
            self.process = subprocess.Popen(
                [sys.executable, "-c", PRELUDE + textwrap.dedent(program)],
                cwd=directory,
                stdout=output,
                stderr=output,
            )
        self._seen = set()

    def await_file(self, name):
        wait_until((self.directory / name).exists)
        self.descendants()

    def lines(self, name):
        path = self.directory / name
        return path.read_text().splitlines() if path.exists() else []

    def descendants(self):
        found = psutil.Process(self.process.pid).children(recursive=True)
        self._seen.update(found)
        return found

    def survivors(self):
        return [process for process in self._seen if is_alive(process)]

    def wait(self):
        return self.process.wait(30)

    def clean_up(self):
        self.process.kill()
        self.process.wait()
        for process in self.survivors():
            with suppress(psutil.NoSuchProcess):
                process.kill()


@pytest.fixture
def until():
    return wait_until


@pytest.fixture
def alive():
    return is_alive


@pytest.fixture
def run_supervisor(tmp_path):
    started = []

    def run(program):
        started.append(Supervisor(program, tmp_path))
        return started[-1]

    yield run
    for supervisor in started:
        supervisor.clean_up()
