import pytest

from tests.compatibility.release import FOLDER, Release


@pytest.fixture(params=sorted(folder.name for folder in FOLDER.glob("[0-9a-f]*")))
def release(request):
    return Release(FOLDER / request.param)
