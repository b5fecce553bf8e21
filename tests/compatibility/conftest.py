import pytest

from tests.compatibility.release import CREDIT_LIMIT, FOLDER, Release


@pytest.fixture(params=sorted(folder.name for folder in FOLDER.glob("[0-9a-f]*")))
def release(request):
    return Release(FOLDER / request.param)


@pytest.fixture(params=sorted(folder.parent.name for folder in FOLDER.glob("*/limited")))
def limited(request):
    """A release's store that was run with `--credit-limit`, and is upgraded with it."""
    return Release(FOLDER / request.param / "limited", credit_limit=CREDIT_LIMIT)
