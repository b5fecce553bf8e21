"""The second promise holds when a migration is killed half way, however often."""

from contextlib import closing, suppress
from itertools import count

import pytest

from tests.compatibility.answers import assert_past_is_whole, assert_same_books
from tests.compatibility.release import CREDIT_LIMIT
from tests.compatibility.test_stored_chips import play_on
from tests.support.faults import Crash, before_each_step
from tests.support.service import Service
from zole_service.app import Settings
from zole_service.cli.stores import store_alone
from zole_service.store_format import claim_store

pytestmark = pytest.mark.slow


def migrate_with_crashes(settings):
    """Each attempt gets a little further than the last. Returns how many crashed."""
    with store_alone(settings):
        for crashes in range(30):
            with closing(Service(settings)) as service, suppress(Crash):
                steps, allowed = count(), 10 * 1.5**crashes

                def step(steps=steps, allowed=allowed):
                    if next(steps) > allowed:
                        raise Crash

                before_each_step(service.redis, step)
                claim_store(service)
                return crashes
    raise AssertionError("The migration never ends.")


def test_a_store_opens_whole(release, tmp_path):
    release.unpack_data(data := tmp_path / "data")
    assert migrate_with_crashes(Settings(data_dir=data)) > 5
    with release.server(data) as server:
        assert_past_is_whole(release, server)
        release.run(data, "audit", "verify")


def test_the_books_are_kept_and_play_goes_on(limited, tmp_path):
    limited.unpack_data(data := tmp_path / "data")
    assert migrate_with_crashes(Settings(data_dir=data, credit_limit=CREDIT_LIMIT)) > 5
    with limited.server(data) as server:
        assert_same_books(limited, server)
        play_on(limited, server)
