import pytest

from tests.support.clients import QUICK, seat_everyone
from tests.support.deals import EVEN


@pytest.fixture
def players(site):
    return site.players()


@pytest.fixture
def table(site, players):
    """Seat 0 is on turn, with 60 seconds."""
    rules = QUICK | {"turn_seconds": 60}
    return seat_everyone(
        site.operator, players, rules=rules, first_dealer=2, preset_deals=[EVEN] * 3
    )
