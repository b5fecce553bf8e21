"""Backups that a fault strikes halfway, and afterwards a restore and a comparison of each."""

import subprocess
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from tests.support.redis_groups import Node
from tests.support.server import ZOLE, zole_environment
from tests.support.service import open_service
from zole_service.app import Settings


class Backup(NamedTuple):
    """`shown` has, by table, each (version, head) that clients had seen before it began."""

    file: Path
    succeeded: bool
    shown: dict


def take(stage, midway=lambda: None):
    """Its reader pauses after the first bytes, which holds the backup still during `midway`."""
    file = stage.folder / f"{len(stage.backups)}.backup"
    shown = {id: told.heads.copy() for id, told in list(stage.testimony.tables.items())}
    with (
        stage.log.open("ab") as log,
        subprocess.Popen(
            [*ZOLE, "backup", "-"],
            env=stage.environment,
            stdout=subprocess.PIPE,
            stderr=log,
            pipesize=4096,
        ) as process,
    ):
        start = process.stdout.read(1)
        midway()
        file.write_bytes(start + process.stdout.read())
    stage.backups.append(Backup(file, process.returncode == 0, shown))
    return stage.backups[-1]


def compare(backup, verdict):
    """One that said it failed must be refused. Any other must hold all that had been shown."""
    folder = backup.file.with_suffix("")
    with Node(folder) as node:
        store = {"data_dir": folder / "data", "redis_url": node.url}

        def zole(*arguments):
            environment = zole_environment(**store)
            return subprocess.run([*ZOLE, *arguments], env=environment, capture_output=True)

        restored = zole("restore", backup.file)
        if (restored.returncode == 0) != backup.succeeded:
            said = "succeeded" if backup.succeeded else "failed"
            verdict.add("unsound", f"{backup.file} {said}, but its restore: {restored.stderr}")
        if restored.returncode:
            return
        with closing(open_service(Settings(**store))) as service:
            for table, shown in backup.shown.items():
                loaded = service.tables.load_if_any(table)
                commits = service.streams.commits(table, loaded.head.seq) if loaded else ()
                if missing := shown - {(commit.head.seq, commit.head.hash) for commit in commits}:
                    verdict.add("lost", f"{backup.file} lacks version {min(missing)[0]} of {table}")
        if (verified := zole("audit", "verify")).returncode:
            verdict.add("unsound", f"{backup.file}, restored: {verified.stdout[-500:]}")
