import pytest

import zole_bots
from tests.compatibility.release import CREDIT_LIMIT, FOLDER, RECORDED, Release


@pytest.fixture(scope="session", autouse=True)
def _compiled():
    """On a new checkout, each server would start to compile the solver, and be stopped too soon."""
    zole_bots.warm_up()


@pytest.fixture(params=[folder.name for folder in RECORDED])
def release(request):
    return Release(FOLDER / request.param)


@pytest.fixture(params=sorted(folder.parent.name for folder in FOLDER.glob("*/limited")))
def limited(request):
    """A release's store that was run with `--credit-limit`, and is upgraded with it."""
    return Release(FOLDER / request.param / "limited", credit_limit=CREDIT_LIMIT)
