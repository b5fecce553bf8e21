"""A store with two processes on it, and what befalls them: crashes, stalls, backups, restores."""

import io
from collections import Counter
from contextlib import closing, contextmanager, suppress
from dataclasses import replace

from tests.support.faults import Crash, before_each_step
from tests.support.in_process import InProcess, MovableTime
from tests.support.service import Service
from zole_service.app import FEATURES
from zole_service.features.backup import saving
from zole_service.features.backup.checking import check_file
from zole_service.features.backup.env import BackupEnv
from zole_service.features.backup.file import BackupReader
from zole_service.features.backup.restoring import restore


class World:
    """Faults strike `site`. `other` is a second process, which carries on meanwhile."""

    def __init__(self, servers, folder, seen: Counter):
        self._servers, self._folder, self.seen = list(servers), folder, seen
        self.time, self._moves, self._before_step = MovableTime(), 0, None
        self._servers[0].client.flushall()
        self._start()

    def close(self):
        self.site.service.close()
        self.other.service.close()

    @property
    def operator(self):
        return self.other.service.log.command_line_operator()

    @contextmanager
    def interrupted(self, at, by=None):
        """Before that step of `site`, it stalls while `by` is called, or else it crashes."""
        taken = 0

        def before_step():
            nonlocal taken
            taken += 1
            if taken == at:
                self.seen["stalls" if by else "crashes"] += 1
                if by:
                    by()
            if taken >= at and not by:
                raise Crash

        self._before_step = before_step
        try:
            with suppress(Crash):
                yield
        finally:
            self._before_step = None
            for lock in self._servers[0].client.keys("zole:sitting:*"):  # It would have expired.
                self._servers[0].client.delete(lock)

    def back_up(self, meanwhile):
        """`meanwhile` is called between any two keys that are read."""
        file = io.BytesIO()
        saving.back_up(self.other.service.get(BackupEnv), self.operator, file, meanwhile)
        file.seek(0)
        self.seen["backups"] += 1
        return file

    def restore(self, backup):
        """Lose the store and the data folder, and go on from the backup on another machine."""
        self.close()
        self._servers.reverse()
        self._servers[0].client.flushall()
        self._moves += 1
        settings = replace(self.site.settings, **self._place())
        check_file(reader := BackupReader(backup), FEATURES)
        restore(settings, reader, lambda: closing(Service(settings, self.time)))
        self._start()
        self.seen["restores"] += 1

    def lose(self, id):
        """Delete a table's or a tournament's history, with all that is kept beside it."""
        self._servers[0].client.delete(*self._servers[0].client.keys(f"zole:*:{id}"))
        self.close()  # Their caches still hold it.
        self._start()
        self.seen["lost histories"] += 1

    def _place(self):
        return {"redis_url": self._servers[0].url, "data_dir": self._folder / str(self._moves)}

    def _start(self):
        self.site, self.other = (
            InProcess(
                **self._place(),
                time=self.time,
                credit_limit=0,
                rake=7.5,
                rake_cap=9,
                request_log=False,
            )
            for _ in range(2)
        )
        before_each_step(self.site.service.redis, self._step)

    def _step(self):
        """A step is a round trip to the store, and a fault can strike before any one."""
        if self._before_step:
            self._before_step()
        self.seen["steps"] += 1
