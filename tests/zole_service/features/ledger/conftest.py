import pytest


@pytest.fixture
def site(start_site):
    return start_site(credit_limit=0)
