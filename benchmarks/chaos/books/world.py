"""A store with two processes on it, and what befalls them: crashes, stalls, backups, restores."""

import io
from collections import Counter
from contextlib import closing, contextmanager, suppress
from dataclasses import replace

import redis

from tests.support.faults import Crash, before_each_step
from tests.support.in_process import InProcess
from tests.support.service import Service
from zole_service.app import FEATURES
from zole_service.features.backup import saving
from zole_service.features.backup.checking import check_file
from zole_service.features.backup.env import BackupEnv
from zole_service.features.backup.file import BackupReader
from zole_service.features.backup.restoring import restore
from zole_service.problems import ProblemError


class Process(InProcess):
    """The job of a history that is `lost` fails, and is tried again, until a rebuild drops it."""

    def __init__(self, lost, **settings):
        super().__init__(**settings)
        self._lost = lost

    def run(self, task):
        try:
            super().run(task)
        except ProblemError as error:
            if task.id not in self._lost or error.status != 404:
                raise


class World:
    """Faults strike `site`. `other` is a second process, which carries on meanwhile."""

    def __init__(self, urls, folder, time, seen: Counter):
        self._urls, self._folder, self.time, self.seen = urls, folder, time, seen
        self._moves, self._before_step, self.lost = 0, None, set()
        self._empty_the_server()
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
                    self._expire_locks()
                    by()
            if taken >= at and not by:
                raise Crash

        self._before_step = before_step
        try:
            with suppress(Crash):
                yield
        finally:
            self._before_step = None
            if taken >= at and not by:
                self._expire_locks()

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
        self._moves += 1
        self._empty_the_server()
        settings = replace(self.site.settings, **self._place())
        check_file(reader := BackupReader(backup), FEATURES)
        restore(settings, reader, lambda: closing(Service(settings, self.time)))
        self._start()
        self.seen["restores"] += 1

    def lose(self, id):
        """Delete a table's or a tournament's history, with all that is kept beside it."""
        self.lost.add(id)
        self._delete(f"zole:*:{id}")
        self.close()  # Their caches still hold it.
        self._start()
        self.seen["lost histories"] += 1

    def load_all(self, repository):
        """Every table or every tournament, in the order of their ids. Few have changed."""
        ids, loaded = sorted(repository.streams.ids()), self._loaded
        seqs = {id: loaded[id].head.seq if id in loaded else 0 for id in ids}
        loaded |= {id: repository.load(id) for id in repository.streams.moved_on(seqs)}
        return [loaded[id] for id in ids]

    def _expire_locks(self):
        """A process that met a lock of a stalled or a dead one would only wait for this."""
        self._delete("zole:sitting:*")

    def _delete(self, pattern):
        if keys := self.other.service.redis.keys(pattern):
            self.other.service.redis.delete(*keys)

    def _empty_the_server(self):
        with redis.Redis.from_url(self._place()["redis_url"]) as server:
            server.flushall()

    def _place(self):
        folder = self._folder / str(self._moves)
        return {"redis_url": self._urls[self._moves % 2], "data_dir": folder}

    def _start(self):
        self._loaded = {}
        self.site, self.other = (
            Process(
                self.lost,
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
