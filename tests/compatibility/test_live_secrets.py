"""A release stored seeds and cards readably. Those of live tables do not stay so."""

import json
import re
import shutil
from hashlib import sha256

from tests.support import outsider


def readable_live_seeds(release, data):
    """Of the seeds that open tables had committed to for their next deal."""
    present = json.dumps(release.scene["answers"]["present"])
    commitments = set(re.findall(r'"next_commitment": "(\w+)"', present))
    seeds = re.findall(r'"([0-9a-f]{64})"', outsider.in_files(data).decode("latin-1"))
    return {seed for seed in seeds if sha256(bytes.fromhex(seed)).hexdigest() in commitments}


def test_no_live_seed_stays_in_the_files_after_an_upgrade_or_a_restore(release, tmp_path):
    upgraded, restored = tmp_path / "upgraded", tmp_path / "restored"
    release.unpack_data(upgraded)
    shutil.copytree(upgraded / "archive", restored / "archive")
    assert readable_live_seeds(release, upgraded)

    with release.server(upgraded):
        pass
    assert readable_live_seeds(release, upgraded) == set()
    release.run(restored, "restore", release.folder / "zole.backup")
    assert readable_live_seeds(release, restored) == set()
