"""A feature is backed up and restored with no word of it in the backup's code."""

import io
from contextlib import closing

from tests.support.clients import ok
from tests.support.jars import WITH_JARS
from tests.support.jars.migrations import MARKS
from zole_service.features.backup.checking import check_file
from zole_service.features.backup.env import BackupEnv
from zole_service.features.backup.file import BackupReader
from zole_service.features.backup.restoring import restore
from zole_service.features.backup.saving import back_up
from zole_service.service import Service


def test_a_second_aggregate_is_backed_up_and_plays_on(start_site, target, start_restored):
    site, file = start_site(features=WITH_JARS), io.BytesIO()
    jar = ok(site.player().post("/v1/jars", {"points": 7}))["id"]
    site.service.redis.delete(MARKS)
    env = site.service.get(BackupEnv)
    back_up(env, env.log.command_line_operator(), file)

    reader = BackupReader(file)
    assert check_file(reader, WITH_JARS).counts["jars"] == 1
    restore(target, reader, lambda: closing(Service(target, features=WITH_JARS)))

    restored = start_restored(target, features=WITH_JARS)
    assert not restored.service.redis.exists(MARKS), "a finished migration ran again"
    assert ok(restored.player().post(f"/v1/jars/{jar}", {"points": 1}))["total"] == 8
