"""Install a released commit, and record its data and its public names for the tests.

The recording goes to tests/compatibility/releases/COMMIT. Later versions must go on opening it, so
add one for each release and never replace one. It needs Debian's `faketime` and `redis-server`.
"""

import argparse
import gzip
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from functools import partial
from pathlib import Path

from scripts.record_release.chips_scene import ChipsScene
from scripts.record_release.scene import make_login
from scripts.record_release.tables_scene import TablesScene
from tests.compatibility import names
from tests.compatibility.old_clock import path_with_old_redis
from tests.compatibility.release import CREDIT_LIMIT, FOLDER, Release
from tests.support.clients import ok
from tests.support.server import Server
from tests.support.waiting import eventually

# A store that is old from the start shows at once whether a test of it could fail with age.
AGE_DAYS = 1000
CENTURY_SECONDS = 100 * 365 * 86_400


def install(commit, scratch):
    """The commit's interpreter, in a virtual environment with the commit's own pins."""
    source, python = scratch / "source", scratch / "venv" / "bin" / "python"
    subprocess.run(["git", "clone", "--quiet", FOLDER.parents[2], source], check=True)
    subprocess.run(["git", "-C", source, "checkout", "--quiet", commit], check=True)
    subprocess.run([sys.executable, "-m", "venv", scratch / "venv"], check=True)
    pins = source / "requirements" / "runtime.txt"
    subprocess.run([python, "-m", "pip", "install", "--quiet", "-c", pins, source], check=True)
    return python


def record_names(python, scratch, folder):
    """It plays a table on a service of its own, and returns that export and its public key."""
    with (
        names.webhook_receiver() as (url, bodies),
        Server(scratch / "other", program=[python.with_name("zole")], webhook_url=url) as server,
    ):
        table = names.play_for_webhooks(server, bodies)
        counted = {"metric zole_webhooks_total has outcome", "metric zole_moves_total has by"}
        eventually(lambda: counted <= names.metric_names(server), every=1)
        found = names.metric_names(server) | names.webhook_names(bodies)
        found |= names.program_names(python, "--promised")
        write(folder / "names.txt.gz", "".join(f"{name}\n" for name in sorted(found)).encode())
        write(folder / "openapi.json.gz", server.nobody.get("/openapi.json").content)
        key = ok(server.nobody.get("/v1/keys"))["keys"][0]["public_key"]
        (scratch / "other.ndjson").write_bytes(
            server.nobody.get(f"/v1/tables/{table}/export").read()
        )
        return scratch / "other.ndjson", key


def record(python, scratch, folder):
    os.environ["PATH"] = path_with_old_redis(scratch, AGE_DAYS * 86_400)
    program = [python.with_name("zole")]
    foreign = record_names(python, scratch, folder)
    record_store(Release(folder, program), scratch / "data", TablesScene, *foreign)
    limited = Release(folder / "limited", program, credit_limit=CREDIT_LIMIT)
    limited.folder.mkdir()
    record_store(limited, scratch / "limited", ChipsScene)


def record_store(release, data, scene_type, *arguments):
    folder = release.folder
    (folder / "version").write_text(release.run(data, "--version").split()[-1] + "\n")
    jwt = make_login(folder / "jwks.json")
    with release.server(data, waiting_seconds=CENTURY_SECONDS) as server:
        scene = scene_type(server, partial(release.run, data), jwt)
        scene.play(*arguments)
        release.run(data, "backup", folder / "zole.backup")
        facts, exports = scene.facts(), scene.exports()
        write(folder / "exports.ndjson.gz", exports)
        (folder / "public-keys.json").write_bytes(server.nobody.get("/v1/keys").content)
        (folder / "receipts.txt").write_text("\n".join(scene.receipts.values()))
        closed = [receipt for t, receipt in scene.receipts.items() if t in scene.closed.values()]
        (folder / "closed-receipts.txt").write_text("\n".join(closed))
    facts["stopped_at"] = round((time.time() - AGE_DAYS * 86_400) * 1000)
    assert facts["stopped_at"] > scene.now_ms, "Redis ran at today's date: install faketime."
    pack(data, folder / "data.tar.gz")
    facts["rebuilt"] = json.loads(release.run(data, "rebuild", "--json"))
    write(folder / "scene.json.gz", json.dumps(facts).encode())


def pack(data, path):
    with tarfile.open(path, "w:gz") as archive:
        for file in sorted(data.rglob("*")):
            if file.is_file() and file.suffix not in (".log", ".lock"):
                archive.add(file, file.relative_to(data))


def write(path, content):
    path.write_bytes(gzip.compress(content, mtime=0))


def main():
    parser = argparse.ArgumentParser(prog="python -m scripts.record_release", description=__doc__)
    parser.add_argument("commit", help="the release's short hash")
    commit = parser.parse_args().commit
    if (FOLDER / commit).exists():
        parser.error(f"{FOLDER / commit} exists already")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        (scratch / "recording").mkdir()
        record(install(commit, scratch), scratch, scratch / "recording")
        shutil.copytree(scratch / "recording", FOLDER / commit)


if __name__ == "__main__":
    main()
