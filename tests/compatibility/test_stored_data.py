"""The second promise: whatever a release stored still opens, whole.

The stores were recorded 1,000 days in the past, so all that can lapse in them has lapsed already.
Their open tables survive that as any would: the time since then is an outage, and is given back.
"""

import json
import shutil
import time

from tests.support.clients import is_closed, ok, play_until, refused
from tests.support.waiting import eventually

# The clock, and cursors, which need only go on being accepted.
NOT_KEPT = {"now", "next"}
# An outage adds an event to a timed table, and moves its deadline.
MOVED_BY_AN_OUTAGE = {"version", "head", "deadline"}


def differences(then, now, ignored, path=""):
    """Where an answer is not the one that was recorded. It may have gained fields."""
    if isinstance(then, dict) and isinstance(now, dict):
        for name in then.keys() - ignored:
            yield from differences(then[name], now.get(name, "missing"), ignored, f"{path}.{name}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for index, pair in enumerate(zip(then, now, strict=True)):
            yield from differences(*pair, ignored, f"{path}[{index}]")
    elif then != now:
        yield f"{path}: was {then!r}, is {now!r}"


def assert_same_answers(release, server, kind, ignored=NOT_KEPT):
    found = []
    for caller, path, status, body in release.scene["answers"][kind]:
        answer = release.caller(server, caller).get(path)
        now = [answer.status_code, answer.json()]
        found += differences([status, body], now, ignored, f"{caller} GET {path} ")
    assert release.unannounced(found) == []


def assert_past_is_whole(release, server):
    assert_same_answers(release, server, "past")
    operator, tables = release.caller(server, "operator"), release.scene["closed"].values()
    exports = [operator.get(f"/v1/tables/{table}/export").content for table in tables]
    assert b"".join(exports) == release.read("exports.ndjson.gz")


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
        export = operator.get(f"/v1/tables/{table['id']}/export").text
        hashes = [json.loads(line)["hash"] for line in export.splitlines()]
        assert hashes[table["version"] - 1] == table["head"]


def balance(release, server, name):
    return ok(release.caller(server, name).get("/v1/players/me/balance"))["chips"]


def test_a_data_folder_opens_whole_and_its_tables_play_on(release, tmp_path):
    data, scene = tmp_path / "data", release.scene
    release.unpack_data(data)
    with release.server(data) as server:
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


def test_a_backup_restores_whole_and_its_tables_play_on(release, tmp_path):
    data = tmp_path / "data"
    release.unpack_data(tmp_path / "old")
    shutil.copytree(tmp_path / "old" / "archive", data / "archive")
    release.run(data, "restore", release.folder / "zole.backup")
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
