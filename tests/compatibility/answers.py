"""Compares what a running service answers with what a release answered about the same store."""

import json
import re

from tests.compatibility.release import body_of, read_feed
from tests.support.clients import ok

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
    elif isinstance(then, list) and isinstance(now, list) and then and now[: len(then)] == then:
        yield f"{path}: has gained {now[len(then) :]!r}"
    elif then != now:
        yield f"{path}: was {then!r}, is {now!r}"


def _unguarded(lines):
    """As the changelog tells readers of CSV: one leading `'` is taken off any text that has it."""
    return [re.sub(r"""([,;]"?)'""", r"\1", line) for line in lines]


def assert_same_answers(release, server, kind, ignored=NOT_KEPT):
    found = []
    for caller, path, status, body in release.scene["answers"][kind]:
        answer = release.caller(server, caller).get(path)
        now = [answer.status_code, body_of(answer)]
        if "csv" in answer.headers["content-type"]:
            body, now[1] = _unguarded(body), _unguarded(now[1])
        found += differences([status, body], now, ignored, f"{caller} GET {path} ")
    found = release.unannounced(found)
    assert not found, "\n".join(found)


def assert_same_books(release, server):
    """Ended statements and the feed are as they were, and the register has only grown."""
    books, operator = release.scene["books"], release.caller(server, "operator")
    assert_same_answers(release, server, "statements")
    assert read_feed(operator)[: len(books["feed"])] == books["feed"]
    for table, inclusion in books["inclusions"].items():
        assert ok(operator.get(f"/v1/tables/{table}/inclusion"))["entry"] == inclusion["entry"]
    checkpoint = server.data_dir.with_name("last.checkpoint")
    checkpoint.write_text(books["checkpoint"])
    watch = "audit", "watch", server.url, "--state", checkpoint, "--once", "--accept-breaks"
    seen = json.loads(release.run(server.data_dir, *watch, "--json"))
    assert "only grown" in seen["detail"]
    assert not release.unannounced([f"audit watch alarms: {b['reason']}" for b in seen["breaks"]])


def assert_past_is_whole(release, server):
    assert_same_answers(release, server, "past")
    operator, tables = release.caller(server, "operator"), release.scene["closed"].values()
    exports = [operator.get(f"/v1/tables/{table}/export").content for table in tables]
    assert b"".join(exports) == release.read("exports.ndjson.gz")
    if "books" in release.scene:  # 9dc9dab had no register.
        assert_same_books(release, server)


def assert_history_goes_on(release, server, table):
    """What had happened at a table that was open is still its beginning."""
    export = release.caller(server, "operator").get(f"/v1/tables/{table['id']}/export").text
    hashes = [json.loads(line)["hash"] for line in export.splitlines()]
    assert hashes[table["version"] - 1] == table["head"]
