"""Write sample histories, or a golden copy of the stored form, to a new folder.

Released files are what every later version must open, so add to them and never replace them.
The samples' private key is deleted with the service that made them.
"""

import argparse
import json
import shutil
import tempfile
from pathlib import Path

from scripts.make_seeds import tables
from scripts.make_seeds.tournament import write_club_evening
from tests.support import layout
from tests.support.in_process import InProcess
from tests.support.redis_server import RedisServer
from tests.support.service import Service
from zole_service.app import Settings
from zole_service.features.audit.env import AuditEnv
from zole_service.features.audit.exporting import as_ndjson, export_lines


def results(service, table_id):
    loaded = service.tables.load(table_id)
    lines = export_lines(service.get(AuditEnv), loaded)
    finished = [line["data"] for line in lines if line["type"] == "deal_finished"]
    return {
        "table": table_id,
        "events": loaded.head.seq,
        "head": loaded.head.hash,
        "status": loaded.table.status,
        "contracts": [deal["contract"] for deal in finished],
        "payments": [deal["payments"] for deal in finished],
        "scores": list(loaded.table.scores),
    }


def write_samples(service, clock, folder):
    expected = {}
    for play in tables.SAMPLES:
        name, table_id = play.__name__.replace("_", "-") + ".ndjson", play(service, clock)
        lines = export_lines(service.get(AuditEnv), service.tables.load(table_id))
        (folder / name).write_bytes(b"".join(as_ndjson(lines)))
        expected[name] = results(service, table_id)
    write_json(folder / "expected.json", expected)
    write_json(folder / "keys.json", {"keys": [k._asdict() for k in service.keyring.public_keys]})


def write_stored_form(service, clock, folder):
    """A closed table under a retired key, and a table in play under the key in use."""
    closed = tables.preset_deals(service, clock)
    service.keyring.rotate()
    ids, streams, snapshots = (closed, tables.in_play(service, clock)), {}, {}
    for table_id in ids:
        stream, snapshot = layout.stream(table_id), layout.snapshot(table_id)
        streams[stream] = {name.decode(): in_hex(e) for name, e in service.redis.xrange(stream)}
        snapshots[snapshot] = in_hex(service.redis.hgetall(snapshot))
    write_json(folder / "redis.json", {"streams": streams, "hashes": snapshots})
    write_json(folder / "expected.json", [results(service, table_id) for table_id in ids])
    shutil.copyfile(service.keyring.path, folder / "keys.json")


def in_hex(fields):
    return {name.decode(): value.hex() for name, value in fields.items()}


def write_json(path, value):
    path.write_text(json.dumps(value, indent=1) + "\n")


def main():
    parser = argparse.ArgumentParser(prog="python -m scripts.make_seeds", description=__doc__)
    parser.add_argument("folder", type=Path, help="it must not exist yet")
    parser.add_argument("--stored-form", action="store_true", help="stream entries and their keys")
    parser.add_argument("--tournament", action="store_true", help="a club evening and its key")
    arguments = parser.parse_args()
    if arguments.folder.exists():
        parser.error(f"{arguments.folder} exists already")
    arguments.folder.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch, RedisServer(scratch) as redis:
        if arguments.tournament:
            write_club_evening(InProcess(redis.url, Path(scratch)), arguments.folder)
            return
        clock = tables.Clock()
        service = Service(Settings(data_dir=Path(scratch), redis_url=redis.url), clock)
        write = write_stored_form if arguments.stored_form else write_samples
        write(service, clock, arguments.folder)


if __name__ == "__main__":
    main()
