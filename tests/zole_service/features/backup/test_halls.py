"""A hall's names and notes lie outside its history, and a backup has them too."""

import io
from contextlib import closing

from tests.support.clients import Caller, ok
from tests.support.halls import SHEETS, Hall
from zole_service.app import FEATURES
from zole_service.features.backup.checking import check_file
from zole_service.features.backup.env import BackupEnv
from zole_service.features.backup.file import BackupReader
from zole_service.features.backup.restoring import restore
from zole_service.features.backup.saving import back_up
from zole_service.service import Service


def test_a_hall_is_restored_with_its_names_and_notes_and_goes_on(site, target, start_restored):
    hall, file = Hall(site).start(), io.BytesIO()
    hall.enter_sheets(1)
    ok(hall.result(1, 1, SHEETS[4][::-1], note="Misread"))
    before = hall.rows(), hall.tables()
    env = site.service.get(BackupEnv)
    back_up(env, env.log.command_line_operator(), file)

    reader = BackupReader(file)
    assert check_file(reader, FEATURES).counts["tournaments"] == 1
    restore(target, reader, lambda: closing(Service(target)))

    hall.secretary = Caller(start_restored(target).nobody.http, hall.secretary.token)
    assert (hall.rows(), hall.tables()) == before
    assert hall.rows()[hall.ids[0]]["name"] == "Person 1"
    assert hall.tables()[0]["versions"][1]["note"] == "Misread"
    assert hall.do("rounds")["round"] == 2
