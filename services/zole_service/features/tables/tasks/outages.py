"""The clock's thread that extends running turns after an outage."""

import threading

from zole_service.features.tables.env import TurnsEnv
from zole_service.features.tables.outages import settle_outages
from zole_service.jobs.tasks import CLOCK_THREAD
from zole_service.logs import RedisTrouble

_LOOK_SECONDS = 1


@CLOCK_THREAD
def keep_settling(env: TurnsEnv, stop: threading.Event) -> None:
    trouble = RedisTrouble()
    while not stop.wait(_LOOK_SECONDS):
        with trouble:
            settle_outages(env, stop)
