"""The second promise, for chips: a store with a credit limit keeps its books, and plays on."""

import json
import shutil
import time
from collections import Counter
from contextlib import suppress

import pytest

from tests.compatibility.answers import (
    MOVED_BY_AN_OUTAGE,
    NOT_KEPT,
    assert_history_goes_on,
    assert_past_is_whole,
    assert_same_answers,
    assert_same_books,
    differences,
)
from tests.compatibility.old_clock import path_with_old_redis
from tests.compatibility.release import Release
from tests.support.clients import is_closed, ok, play_until, refused
from tests.support.waiting import eventually

FEE = 101
# The entrants of the tournament that was still taking fees.
REFUNDED = ["Anna", "Saver"]
# Half and three tenths of three fees, rounded down.
PRIZES = [151, 90]


def players_of(release, server):
    """By id."""
    callers = (release.caller(server, name) for name in release.scene["callers"])
    return {caller.id: caller for caller in callers if caller.id}


def wallets(release, server):
    operator = release.caller(server, "operator")
    return {id: ok(operator.get(f"/v1/players/{id}/balance")) for id in players_of(release, server)}


def repeat_payments(release, server):
    """Every reference and reversal is still known, so sending it again moves nothing."""
    operator, before = release.caller(server, "operator"), wallets(release, server)
    for name, direction, body in release.scene["payments"]:
        path = f"/v1/operator/players/{release.caller(server, name).id}/{direction}"
        if name != "Erased":
            ok(operator.post(path, body), 201)
            refused(operator.post(path, body | {"chips": 1}), 409, "reference_used")
    for path, body in release.scene["reversals"]:
        operator.post(path, body).raise_for_status()
    assert list(differences(before, wallets(release, server), set())) == []


def repeat_keyed_requests(release, server):
    before = wallets(release, server)
    for caller, path, body, key, status, made in release.scene["retries"]:
        assert ok(release.caller(server, caller).post(path, body, key), status).get("id") == made
    assert list(differences(before, wallets(release, server), set())) == []


def play_to_the_close(table, players):
    view = play_until(table, players, is_closed, wait=lambda: time.sleep(0.02))
    assert (view["closed_reason"], view["deals_played"]) == ("completed", view["rules"]["deals"])
    return view


def finish_tables(release, server):
    """Returns the chips that each player has won there since the recording."""
    won, tables = Counter(), release.scene["open"]
    for name in tables["waiting"]["players"][1:]:
        release.caller(server, name).join(tables["waiting"]["id"])
    for table in tables.values():
        players = [release.caller(server, name) for name in table["players"]]
        before = players[0].view(table["id"])["seats"]
        view = play_to_the_close(table["id"], players)
        for player, then, now in zip(players, before, view["seats"], strict=True):
            won[player.id] += (now["score"] - then["score"]) * view["rules"]["stake"]
        assert_history_goes_on(release, server, table)
    return won


def finish_the_running_tournament(release, server):
    """Returns the prizes that its final standings call for."""
    path, players = release.scene["tournaments"]["running"], players_of(release, server)
    anna = release.caller(server, "Anna")

    def plays_on_until_finished():
        view = ok(anna.get(path))
        if table := view["you"]["table"]:
            seats = anna.view(table)["seats"]
            play_to_the_close(table, [players[seat["player"]] for seat in seats])
        return view["status"] == "finished" and view

    view = eventually(plays_on_until_finished, seconds=120, every=0.1)
    assert view["round"] == 3
    return dict(zip((row["player"] for row in view["standings"]), PRIZES, strict=False))


def enter_and_cancel(release, server):
    """One more player enters the tournament that was taking fees, and it is cancelled."""
    path, late = release.scene["tournaments"]["entering"], release.caller(server, "Женя")
    before = ok(late.get("/v1/players/me/balance"))["chips"]
    late.post(f"{path}/entries").raise_for_status()
    assert ok(late.get("/v1/players/me/balance"))["chips"] == before - FEE
    ok(release.caller(server, "Organiser").post(f"{path}/cancel"))


def play_on(release, server):
    """Ends all that was open. Each wallet then has exactly what it should, and nothing is held."""
    recorded = {path: body for _, path, _, body in release.scene["answers"]["past"]}
    ids = players_of(release, server)
    expected = Counter({id: recorded[f"/v1/players/{id}/balance"]["chips"] for id in ids})
    expected.update({release.caller(server, name).id: FEE for name in REFUNDED})
    expected.update(finish_tables(release, server))
    expected.update(finish_the_running_tournament(release, server))
    settled = {id: (chips, 0) for id, chips in expected.items()}

    def balances():
        return {id: (each["chips"], each["held"]) for id, each in wallets(release, server).items()}

    with suppress(TimeoutError):
        eventually(lambda: balances() == settled, seconds=60, every=0.2)
    assert balances() == settled
    assert_same_books(release, server)
    release.run(server.data_dir, "audit", "verify", "--receipt", release.folder / "receipts.txt")


def assert_chat_and_notices_are_kept(release, server):
    for caller, path, _, then in release.scene["answers"]["recent"]:
        name = path.rpartition("/")[2]
        now = ok(release.caller(server, caller).get(path))[name][: len(then[name])]
        assert then[name]
        assert list(differences(then[name], now, set())) == []


@pytest.mark.skipif(not shutil.which("faketime"), reason="It needs Debian's faketime.")
@pytest.mark.slow
def test_an_upgrade_on_the_same_day_changes_no_answer(limited, tmp_path, monkeypatch):
    an_hour_later = limited.scene["stopped_at"] // 1000 + 3600
    monkeypatch.setenv("PATH", path_with_old_redis(tmp_path, int(time.time()) - an_hour_later))
    data = tmp_path / "data"
    limited.unpack_data(data)
    with limited.server(data) as server:
        assert_past_is_whole(limited, server)
        assert_same_answers(limited, server, "present", NOT_KEPT | MOVED_BY_AN_OUTAGE)
        assert_chat_and_notices_are_kept(limited, server)
        limited.run(data, "rebuild")
        assert_past_is_whole(limited, server)
        repeat_payments(limited, server)
        repeat_keyed_requests(limited, server)
        enter_and_cancel(limited, server)
        play_on(limited, server)


@pytest.mark.parametrize("open_store", [Release.unpack_data, Release.restore_backup])
@pytest.mark.slow
def test_years_later_the_books_are_kept_and_play_goes_on(limited, tmp_path, open_store):
    """By now the tournament that never started has lapsed, which refunds its fees."""
    open_store(limited, tmp_path / "data")
    with limited.server(tmp_path / "data") as server:
        assert_same_books(limited, server)
        play_on(limited, server)


def test_the_books_are_verified_and_rebuilt_with_no_server_started(limited, tmp_path):
    data = tmp_path / "data"
    limited.unpack_data(data)
    limited.run(data, "audit", "verify")
    rebuilt = json.loads(limited.run(data, "rebuild", "--json"))
    assert limited.unannounced(list(differences(limited.scene["rebuilt"], rebuilt, set()))) == []
    limited.run(data, "audit", "verify")


def test_the_registers_proofs_are_still_accepted(limited, tmp_path):
    books, table = limited.scene["books"], limited.scene["closed"]["of a tournament"]
    exported = limited.read("exports.ndjson.gz").decode().splitlines(keepends=True)
    files = {
        "table": "".join(line for line in exported if json.loads(line)["table"] == table),
        "inclusion": json.dumps(books["inclusions"][table]),
        "period": books["proved_period"],
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    verify = ("audit", "verify", "--public-key", limited.folder / "public-keys.json")
    limited.run(tmp_path, *verify, tmp_path / "table", "--inclusion", tmp_path / "inclusion")
    limited.run(tmp_path, *verify, tmp_path / "period")


def test_a_first_limit_asks_what_becomes_of_an_earlier_releases_unpaid_chips(release, tmp_path):
    release.unpack_data(data := tmp_path / "data")
    with pytest.raises(AssertionError, match="nobody has paid for what was won"):
        release.run(data, "operator", "house", "--credit-limit", "0")
