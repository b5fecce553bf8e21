"""`pytest --quick`: the tests that need no other process, with fakeredis in the place of Redis."""

import subprocess
from unittest import mock

import pytest

_NOT_QUICK = {"slow", "lengthy", "real_redis"}


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="on fakeredis, and start no process")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    if config.option.quick:
        config.hook.pytest_deselected(items=[item for item in items if not _is_quick(item)])
        items[:] = filter(_is_quick, items)


def _is_quick(item):
    marks = {mark.name for mark in item.iter_markers()}
    return not marks & _NOT_QUICK and "server" not in getattr(item, "fixturenames", ())


@pytest.fixture(scope="session", autouse=True)
def _start_no_process(request):
    """A test that turns out to need a process is skipped, so none has to say that it does."""

    def skip(*_, **__):
        pytest.skip("it needs another process, so it is left to `make test`")

    if not request.config.option.quick:
        yield
        return
    with (
        mock.patch.object(subprocess.Popen, "__init__", skip),
        mock.patch("zole_service.processes.redis_binary._servers_on_path", skip),
    ):
        yield
