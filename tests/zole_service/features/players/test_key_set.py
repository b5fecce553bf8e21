from types import SimpleNamespace

import pytest

from zole_service.features.players.key_set import (
    FRESH_SECONDS,
    PAUSE_SECONDS,
    USABLE_SECONDS,
    KeySet,
)
from zole_service.problems import ProblemError


@pytest.fixture
def clock():
    return SimpleNamespace(now=0)


@pytest.fixture
def keys(login, clock):
    key_set = KeySet(login.url, lambda: clock.now)
    assert key_set.keys_for("first")
    return key_set


def test_a_withdrawn_key_is_dropped_when_the_set_is_next_read(keys, login, clock):
    login.add_key("second")
    del login.keys["first"]
    clock.now = FRESH_SECONDS - 1
    assert keys.keys_for("first")
    clock.now = FRESH_SECONDS
    assert not keys.keys_for("first")


def test_made_up_key_ids_cause_one_read_in_each_pause(keys, login, clock):
    assert not keys.keys_for("made-up")
    for n in range(50):
        with pytest.raises(ProblemError, match="try again"):
            keys.keys_for(f"perhaps-new-{n}")
    assert login.reads == 2
    login.add_key("second")
    clock.now = PAUSE_SECONDS
    assert keys.keys_for("second")


def test_known_keys_outlast_an_outage_for_an_hour(keys, login, clock):
    login.status, clock.now = 500, USABLE_SECONDS - 1
    assert all(keys.keys_for("first") for _ in range(10))
    assert login.reads == 2
    with pytest.raises(ProblemError, match="cannot be read"):
        keys.keys_for("perhaps-new")
    clock.now = USABLE_SECONDS
    with pytest.raises(ProblemError, match="cannot be read"):
        keys.keys_for("first")
    login.status, clock.now = 200, USABLE_SECONDS + PAUSE_SECONDS
    assert keys.keys_for("first")


def test_an_empty_set_withdraws_every_key(keys, login, clock):
    login.keys.clear()
    clock.now = FRESH_SECONDS
    assert not any(keys.keys_for("first") for _ in range(3))
