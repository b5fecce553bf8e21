"""A keys.json that is lost or outdated stops the start."""

import pytest

from tests.support import layout
from tests.support.service import open_service
from tests.zole_service.features.operations.commands import run
from zole_service.problems import StartupError


def test_no_new_keys_are_written_beside_a_store_that_has_lost_its_own(site):
    (path := site.service.keyring.path).unlink()
    with pytest.raises(StartupError, match=r"keys\.json is missing.*Copy"):
        open_service(site.settings)
    run(site.settings, "seed", status=1)
    assert not path.exists()


def test_keys_from_before_a_rotation_are_refused_until_they_are_rotated_again(site):
    keyring = site.service.keyring
    old = keyring.path.read_text()
    run(site.settings, "keys", "rotate")
    both = keyring.public_keys
    keyring.path.write_text(old)
    with pytest.raises(StartupError, match=r"before a rotation.*zole keys rotate"):
        open_service(site.settings)

    run(site.settings, "keys", "rotate")
    assert open_service(site.settings).keyring.public_keys[1:] == both


def test_a_rotation_by_the_earlier_release_is_known_from_the_operator_log(site):
    log, key = site.service.log, site.service.keyring.signing_key
    log.record(log.command_line_operator(), "rotate_key", retiring=key.id)
    site.service.redis.hdel(layout.STORE, "migrated:remember_retired_keys")
    with pytest.raises(StartupError, match="before a rotation"):
        open_service(site.settings)
