import pytest

import zole_bots


@pytest.fixture(scope="session", autouse=True)
def _compiled():
    zole_bots.warm_up()
