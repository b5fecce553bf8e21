"""The second promise: whatever a release stored still opens, whole.

The stores were recorded 1,000 days in the past, so all that can lapse in them has lapsed already.
Their open tables survive that as any would: the time since then is an outage, and is given back.
"""

import json
import re
import time
from hashlib import sha256

import pytest

from tests.compatibility.answers import (
    MOVED_BY_AN_OUTAGE,
    NOT_KEPT,
    assert_history_goes_on,
    assert_past_is_whole,
    assert_same_answers,
    differences,
)
from tests.support import outsider
from tests.support.clients import is_closed, ok, play_until, refused
from tests.support.waiting import eventually


def play_on(release, server):
    """Plays each open table to its close. What had happened there stays its beginning."""
    operator, scene = release.caller(server, "operator"), release.scene
    tables = scene["open"]
    justification = {"reason": "other", "note": "Upgraded"}
    ok(operator.post(f"/v1/operator/tables/{tables['paused']['id']}/resume", justification))
    for name in ("Dace", "Edgars"):
        release.caller(server, name).join(tables["waiting"]["id"], invite=scene["invite"])
    for table in tables.values():
        players = [release.caller(server, name) for name in table["players"]]
        view = play_until(table["id"], players, is_closed, wait=lambda: time.sleep(0.02))
        assert (view["closed_reason"], view["deals_played"]) == ("completed", 1)
        assert_history_goes_on(release, server, table)


def balance(release, server, name):
    return ok(release.caller(server, name).get("/v1/players/me/balance"))["chips"]


def readable_live_seeds(release, data):
    """A release stored them readably: the seeds that open tables had committed to deal next."""
    present = json.dumps(release.scene["answers"]["present"])
    commitments = set(re.findall(r'"next_commitment": "(\w+)"', present))
    seeds = re.findall(r'"([0-9a-f]{64})"', outsider.in_files(data).decode("latin-1"))
    return {seed for seed in seeds if sha256(bytes.fromhex(seed)).hexdigest() in commitments}


@pytest.mark.slow
def test_a_data_folder_opens_whole_and_its_tables_play_on(release, tmp_path):
    data, scene = tmp_path / "data", release.scene
    release.unpack_data(data)
    assert readable_live_seeds(release, data)
    with release.server(data) as server:
        assert readable_live_seeds(release, data) == set()
        assert_past_is_whole(release, server)
        assert_same_answers(release, server, "present", NOT_KEPT | MOVED_BY_AN_OUTAGE)
        assert release.run(data, "webhooks", "secret") == scene["webhook_secret"]

        for caller, path, body, key, status, table in scene["retries"]:
            answer = ok(release.caller(server, caller).post(path, body, key), status)
            assert answer.get("id") == table
        caller, path, _, key, *_ = scene["retries"][-1]
        other_request = release.caller(server, caller).post(path, {"type": "concede"}, key)
        refused(other_request, 422, "idempotency_key_reused")
        refused(release.caller(server, "Suspended").post("/v1/tables", {}), 403, "player_suspended")
        assert_same_answers(release, server, "present", NOT_KEPT | MOVED_BY_AN_OUTAGE)

        idler = release.caller(server, "Idler")
        assert eventually(lambda: idler.view(scene["idle"])["closed_reason"]) == "idle"

        release.run(data, "rebuild")
        assert_past_is_whole(release, server)

        before = balance(release, server, "Anna")
        play_on(release, server)
        sheet = ok(server.nobody.get(f"/v1/tables/{scene['open']['bidding']['id']}/score-sheet"))
        won = sheet["lines"][-1]["totals"][0] * sheet["stake"]
        eventually(lambda: balance(release, server, "Anna") == before + won)
        release.run(data, "audit", "verify", "--receipt", release.folder / "receipts.txt")


@pytest.mark.slow
def test_a_backup_restores_whole_and_its_tables_play_on(release, tmp_path):
    data = tmp_path / "data"
    release.restore_backup(data)
    assert readable_live_seeds(release, data) == set()
    with release.server(data) as server:
        assert_past_is_whole(release, server)
        play_on(release, server)
        release.run(data, "audit", "verify", "--receipt", release.folder / "receipts.txt")


def test_a_data_folder_is_verified_and_rebuilt_with_no_server_started(release, tmp_path):
    data = tmp_path / "data"
    release.unpack_data(data)
    release.run(data, "audit", "verify")
    rebuilt = json.loads(release.run(data, "rebuild", "--json"))
    assert list(differences(release.scene["rebuilt"], rebuilt, set())) == []
    release.run(data, "audit", "verify")


def test_exports_and_their_receipts_are_still_proved(release, tmp_path):
    verdicts = release.run(
        tmp_path,
        *("audit", "verify", release.folder / "exports.ndjson.gz", "--json"),
        *("--public-key", release.folder / "public-keys.json"),
        *("--receipt", release.folder / "closed-receipts.txt"),
    )
    lines = [json.loads(line) for line in verdicts.splitlines()]
    proved = {line["table"] for line in lines if line.get("verdict") == "proved"}
    assert proved == set(release.scene["closed"].values())
