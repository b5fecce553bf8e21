import json
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256

import pytest

from tests.support import layout
from tests.support.clients import ok, refused
from tests.support.histories import run_zole
from zole import Actor
from zole.instants import format_instant
from zole_service.eventstore.envelope import GENESIS, digest
from zole_service.features.operations.corrections import correct_balance
from zole_service.features.operations.env import OperationsEnv
from zole_service.features.operations.justification import Justification
from zole_service.features.operations.log_check import rebuild_from_log, verify_log
from zole_service.features.operations.sanctions import impose
from zole_service.rebuilding import rebuild

OPERATOR = Actor("operator", "0" * 20)
LOG, INDEX = layout.operator_log, layout.operator_log_tags
WHY = Justification("fault", "A test.")


@pytest.fixture
def anna(site):
    """She has three corrections, of 1, 2 and 3 chips."""
    player = site.player().id
    for chips in (1, 2, 3):
        correct_balance(site.service.get(OperationsEnv), OPERATOR, player, chips, f"#{chips}", WHY)
    return player


def total(site, player):
    return site.service.accounts.wallet(player).chips


def rewrite(site, change):
    redis = site.service.redis
    stored = change([fields for _, fields in redis.xrange(LOG)])
    redis.delete(LOG)
    for seq, fields in enumerate(stored, start=1):
        redis.xadd(LOG, fields, f"{seq}-0")


def forged(fields):
    return fields | {b"b": fields[b"b"][::-1], b"h": sha256(fields[b"b"]).digest()}


def test_entries_written_at_once_form_one_chain_that_a_reader_can_check(site):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: site.service.log.record(OPERATOR, "look_at_hands"), range(20)))
    first = ok(site.operator.get("/v1/operator/log", limit=15))
    rest = ok(site.operator.get("/v1/operator/log", after=first["next"]))
    prev = GENESIS
    for entry in first["entries"] + rest["entries"]:
        claimed = entry.pop("hash")
        assert (entry["prev"], digest(entry)) == (prev, claimed)
        prev = claimed
    assert verify_log(site.service.get(OperationsEnv)) == (20, prev, [], None)


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda s: [s[0], forged(s[1]), s[2]], "Entry 2 of the operator log cannot be read"),
        (lambda s: [s[0], s[2]], "Entry 2 of the operator log cannot be read"),
        (lambda s: [s[1], s[0], s[2]], "Entry 1 of the operator log cannot be read"),
        (lambda s: s[:2], "The index names entries that the log does not hold"),
    ],
)
def test_a_changed_log_fails_and_changes_no_balance(site, anna, change, fault):
    rewrite(site, change)
    assert verify_log(site.service.get(OperationsEnv)).fault.startswith(fault)
    refused(site.operator.get("/v1/operator/log", player=anna), 500, "operator_log_damaged")
    assert total(site, anna) == 6


def test_damage_to_an_older_entry_is_named_once_and_stops_no_act(site, anna):
    site.service.redis.xdel(LOG, "2-0")
    assert list(rebuild(site.service).damaged) == ["operator log"]
    why = "--reason", "fault", "--note", "A test."
    done = run_zole("operator", "suspend", site.player("Janis").id, *why, site=site)
    assert done.exit_code == 0, done.output


def test_the_log_is_filtered_by_date_and_action(site):
    start = site.service.log.record(OPERATOR, "backup").at
    for action in ("look_at_hands", "backup", "look_at_hands"):
        site.advance(24 * 3600)
        site.service.log.record(OPERATOR, action, table="a" * 20)
    times = [entry["at"] for entry in ok(site.operator.get("/v1/operator/log"))["entries"]]
    assert times[0] == format_instant(start)
    for query, expected in (
        ({"action": "backup"}, [1, 3]),
        ({"action": "look"}, []),
        ({"action": "backup", "table": "a" * 20}, [3]),
        ({"since": times[1], "until": times[2]}, [2, 3]),
        ({"since": times[2][:10], "until": times[2][:10]}, [3]),
        ({"since": times[1], "action": "backup"}, [3]),
        ({"until": times[2], "action": "look_at_hands"}, [2]),
        ({"since": times[1], "after": 3}, [4]),
        ({"since": "2200-01-01"}, []),
    ):
        page = ok(site.operator.get("/v1/operator/log", **query))
        assert [entry["seq"] for entry in page["entries"]] == expected, query
        flags = [f"--{name}={value}" for name, value in query.items()]
        printed = run_zole("operator", "log", "--json", *flags, site=site).stdout
        assert [*map(json.loads, printed.splitlines())] == page["entries"]
    for name, bad in (("since", "soon"), ("action", "a|b"), ("zone", "Nowhere")):
        refused(site.operator.get("/v1/operator/log", **{name: bad}), 422, "invalid_request")
        assert run_zole("operator", "log", f"--{name}={bad}", site=site).exit_code == 2


def test_a_kept_head_catches_a_log_that_was_cut_with_its_index(site, anna):
    head = verify_log(site.service.get(OperationsEnv)).head
    assert verify_log(site.service.get(OperationsEnv), head).sound
    rewrite(site, lambda stored: stored[:2])
    rebuild_from_log(site.service.get(OperationsEnv))
    answer = ok(site.operator.get("/v1/operator/log/verification", head=head))
    assert not answer["sound"]
    assert "cut short" in answer["fault"]


def test_nothing_is_added_to_a_forged_tail(site, anna):
    rewrite(site, lambda stored: [stored[0], forged(stored[1])])
    path, body = f"/v1/operator/players/{anna}/suspend", {"reason": "fault", "note": "A test."}
    refused(site.operator.post(path, body), 500, "operator_log_damaged")


def test_an_entry_cannot_be_moved_to_another_player_through_the_index(site, anna):
    other = site.player("Janis").id
    site.service.redis.zadd(INDEX, {f"player:{other}|{3:015}": 0})
    refused(site.operator.get("/v1/operator/log", player=other), 500, "operator_log_damaged")
    rebuild(site.service)
    assert ok(site.operator.get("/v1/operator/log", player=other))["entries"] == []


def test_the_index_and_suspensions_are_checked_against_the_log_and_rebuilt_from_it(site, anna):
    impose(site.service.get(OperationsEnv), OPERATOR, anna, "suspension", WHY)
    site.service.redis.hdel(layout.player(anna), "suspended")
    assert "contradicted" in verify_log(site.service.get(OperationsEnv)).fault
    site.service.redis.delete(INDEX)
    assert "missing from the index" in verify_log(site.service.get(OperationsEnv)).fault

    rebuild_from_log(site.service.get(OperationsEnv))
    assert verify_log(site.service.get(OperationsEnv)).sound
    assert site.service.players.get(anna).suspended
    assert total(site, anna) == 6
