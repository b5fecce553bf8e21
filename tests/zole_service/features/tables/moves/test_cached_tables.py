"""A process tries a move on the table as it last saw it. Nothing may get by that way."""

import pytest

from tests.support.clients import Caller, ok, refused, seat_everyone
from zole_service.eventstore import repository
from zole_service.redis.batching import Batches

PASS = {"type": "bid", "contract": "pass"}


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    """However slow the test, the process tries each move on the table as it last saw it."""
    monkeypatch.setattr(repository, "_TIME_KEEPS_SECONDS", 3600)


@pytest.fixture
def anna_on_turn(site):
    players = site.players()
    table = seat_everyone(site.operator, players, first_dealer=2)
    assert players[0].view(table)["turn"]["seat"] == 0
    return players[0], table


def test_a_move_reads_the_token_and_appends_with_no_load(site, anna_on_turn, monkeypatch):
    anna, table = anna_on_turn
    sent, send = [], Batches.send
    monkeypatch.setattr(site.service.players, "recent_names", dict.fromkeys)
    monkeypatch.setattr(Batches, "send", lambda *a: sent.append(a[1]) or send(*a))
    anna.act(table, PASS)
    assert [[command[0] for command in batch] for batch in sent] == [["HMGET"], ["EVALSHA"]]


@pytest.mark.parametrize(
    ("change", "status", "code"),
    [
        (lambda players, id: players.revoke_tokens(id), 401, "invalid_token"),
        (lambda players, id: players.erase(id), 401, "invalid_token"),
        (lambda players, id: players.set_suspended(id, True), 403, "player_suspended"),
    ],
    ids=["revoked", "erased", "suspended"],
)
def test_what_another_process_does_to_the_player_stops_their_very_next_move(
    site, start_site, anna_on_turn, change, status, code
):
    anna, table = anna_on_turn
    before = site.nobody.events(table)
    change(start_site().service.players, anna.id)
    refused(anna.send(table, PASS), status, code)
    assert site.nobody.events(table) == before


@pytest.mark.parametrize(
    "action",
    [{"type": "nonsense"}, {"type": "play", "card": "QC"}, {"type": "x" * 70_000}],
    ids=["malformed", "illegal", "too large"],
)
def test_a_revoked_token_learns_nothing_else_about_its_move(start_site, anna_on_turn, action):
    anna, table = anna_on_turn
    start_site().service.players.revoke_tokens(anna.id)
    refused(anna.send(table, action), 401, "invalid_token")


def test_a_revoked_token_gets_no_view_by_repeating_an_accepted_move(start_site, anna_on_turn):
    anna, table = anna_on_turn
    ok(anna.send(table, PASS, "once"))
    start_site().service.players.revoke_tokens(anna.id)
    refused(anna.send(table, PASS, "once"), 401, "invalid_token")


def test_a_player_who_was_renamed_or_reinstated_meanwhile_moves_as_usual(start_site, anna_on_turn):
    anna, table = anna_on_turn
    elsewhere = start_site()
    elsewhere.service.players.set_suspended(anna.id, True)
    refused(anna.send(table, PASS), 403, "player_suspended")
    elsewhere.service.players.set_suspended(anna.id, False)
    elsewhere.service.players.rename(anna.id, "Anita")

    moved = ok(anna.send(table, PASS, "once"))

    repeated = ok(Caller(elsewhere.http, anna.token).send(table, PASS, "once"))
    assert repeated["version"] == moved["version"]
