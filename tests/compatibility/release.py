"""What `python -m scripts.record_release` recorded of each release, in `releases/COMMIT`."""

import gzip
import json
import os
import re
import shutil
import subprocess
import tarfile
import time
from functools import cached_property
from pathlib import Path
from unittest import mock

from tests.compatibility.breaks import CHANGELOG, listed_breaks, unannounced
from tests.support.clients import Caller, ok
from tests.support.histories import run_zole
from tests.support.server import ZOLE, Server, zole_environment

FOLDER = Path(__file__).with_name("releases")
RECORDED = sorted(FOLDER.glob("[0-9a-f]*"))
LOGIN = {"jwt_issuer": "https://login.example", "jwt_audience": "zole"}
CREDIT_LIMIT = 1000  # Of the store in a release's `limited` folder.
_EXPIRY = re.compile(rb"(PEXPIREAT\r\n\$\d+\r\n[^\r]*|PXAT)(\r\n\$13\r\n)(\d{13})")
_HOUR_MS = 3_600_000


def body_of(response):
    """JSON as it is parsed, and CSV as its lines."""
    is_json = "json" in response.headers["content-type"]
    return response.json() if is_json else response.text.splitlines()


def read_feed(operator):
    entries, cursor = [], {}
    while (page := ok(operator.get("/v1/operator/feed", **cursor)))["entries"]:
        entries += page["entries"]
        cursor = {"after": page["next"]}
    return entries


class Release:
    """One recorded store. Its commands and its server all get the `settings`."""

    def __init__(self, folder, program=ZOLE, **settings):
        self.folder, self._program, self._settings = folder, program, settings

    @cached_property
    def scene(self):
        """The ids and tokens in the release's store, and what it answered about them."""
        return self.read_json("scene.json.gz")

    def unannounced(self, failures):
        """Those of which the changelog does not warn this release's users."""
        version = (self.folder / "version").read_text().strip()
        return unannounced(failures, version, listed_breaks(), CHANGELOG.read_text())

    def read(self, name):
        return gzip.decompress((self.folder / name).read_bytes())

    def read_json(self, name):
        return json.loads(self.read(name))

    def names(self, *prefixes):
        lines = self.read("names.txt.gz").decode().splitlines()
        return {line for line in lines if line.startswith(prefixes)}

    def unpack_data(self, data_dir):
        """The data folder, in which keys that had hours left to live have those hours again.

        Redis would drop idempotency keys as it loaded them. Nothing else is changed.
        """
        data_dir.mkdir(mode=0o700)
        with tarfile.open(self.folder / "data.tar.gz") as archive:
            for member in archive:
                path = data_dir / member.name
                path.parent.mkdir(parents=True, exist_ok=True)
                path.touch(member.mode)
                content = archive.extractfile(member).read()
                is_redis = path.suffix == ".aof"
                path.write_bytes(_EXPIRY.sub(self._renewed, content) if is_redis else content)

    def restore_backup(self, data_dir):
        old = data_dir.with_name("old")
        self.unpack_data(old)
        shutil.copytree(old / "archive", data_dir / "archive")
        self.run(data_dir, "restore", self.folder / "zole.backup")

    def _renewed(self, found):
        left = int(found[3]) - self.scene["stopped_at"]
        later = round(time.time() * 1000) + left
        return found[1] + found[2] + b"%d" % later if left > _HOUR_MS else found[0]

    def server(self, data_dir, **settings):
        """`zole serve`, with the operator token that is in the data folder."""
        login = LOGIN | {"jwt_jwks": self.folder / "jwks.json"}
        return Server(
            data_dir,
            program=self._program,
            operator_token=None,
            **login | self._settings | settings,
        )

    def caller(self, server, name):
        return Caller(server.http, *self.scene["callers"][name])

    def run(self, data_dir, *arguments):
        """What a `zole` command prints. It must succeed. Today's runs in this process."""
        environment = zole_environment(data_dir=data_dir, **self._settings)
        if self._program is ZOLE:
            with mock.patch.dict(os.environ, environment, clear=True):
                result = run_zole(*arguments)
            assert result.exit_code == 0, (arguments, result.output)
            return result.stdout
        done = subprocess.run([*self._program, *arguments], env=environment, capture_output=True)
        assert done.returncode == 0, (arguments, done.stdout, done.stderr)
        return done.stdout.decode()
