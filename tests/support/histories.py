"""Exports to verify, and a forger's tools."""

import copy
import io
import json

from click.testing import CliRunner

from zole_service.cli.main import zole
from zole_service.eventstore.envelope import GENESIS, Head, digest, make_commit, signed_message
from zole_service.eventstore.keyring import SigningKey
from zole_service.features.audit.reading import read_export
from zole_service.features.audit.samples import SEEDS
from zole_service.features.audit.trust import Trust
from zole_service.features.audit.verify import verify_tables
from zole_service.features.tables.event_format import TABLE_EVENTS

KEY, OTHER_KEY = SigningKey("11" * 32), SigningKey("22" * 32)
TABLE = "7f3a9c1e5b2d4068a1c3"


def export_of(driver, table=TABLE, is_open=lambda deal: True):
    """A `Driver`'s table as the service would export it, signed by KEY."""
    lines, head = [], Head()
    for by, at, events in driver.commits:
        commit = make_commit(TABLE_EVENTS, table, head, at, by, events, KEY)
        lines += [r.line(unseal=is_open(r.content.data.get("deal", 0))) for r in commit.records()]
        head = commit.head
    return json.loads(json.dumps(lines))


def sample(name):
    return parse((SEEDS / f"{name}.ndjson").read_bytes())


def parse(ndjson):
    return [json.loads(line) for line in ndjson.splitlines()]


def as_bytes(lines):
    return "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines).encode()


def rechained(lines, key=None):
    """With every number, seal and hash made to fit, and signed again if the forger has a key."""
    forged, prev = [], GENESIS
    for seq, line in enumerate(lines, start=1):
        line = line | {"seq": seq, "prev": prev}
        if "opened" in line:
            line["sealed"] = digest(line["opened"])
        covered = {k: v for k, v in line.items() if k not in ("hash", "opened", "signature")}
        prev = line["hash"] = digest(covered)
        if key and "signature" in line:
            value = key.sign(signed_message(line["table"], seq, prev))
            line["signature"] = {"key": key.id, "value": value}
        forged.append(line)
    return forged


def first(lines, kind, skip=0):
    return [line for line in lines if line["type"] == kind][skip]


def changed(lines, seq, change):
    """A copy in which `change` has been applied to one line."""
    line = copy.deepcopy(lines[seq - 1])
    change(line)
    return [*lines[: seq - 1], line, *lines[seq:]]


def reports(export, keys=(KEY.public_key,), receipts=()):
    raw = export if isinstance(export, bytes) else as_bytes(export)
    return list(verify_tables(read_export(io.BytesIO(raw)), Trust(keys, receipts)))


def report(export, **trust):
    (only,) = reports(export, **trust)
    return only


def run_zole(*arguments, site=None, stdin=None):
    """The command line in this process, on a site's store if one is given."""
    env = site and {
        "ZOLE_DATA_DIR": str(site.settings.data_dir),
        "ZOLE_REDIS_URL": site.settings.redis_url,
    }
    arguments = list(map(str, arguments))
    return CliRunner().invoke(zole, arguments, input=stdin, env=env, catch_exceptions=False)
