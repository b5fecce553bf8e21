"""Invitations, share links, chips, chat, notices and profiles, each also in every window."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.clients import QUICK, ok, seat_everyone
from tests.support.server import Server
from tests.support.waiting import eventually
from tests.zole_service.web.visitor import (
    HOLD_MS,
    MARKUP,
    bid,
    concede_a_zole,
    deposit,
    finish_deal,
    on_turn,
)

LONG_NAME = "Maksimiliāns Bērziņš-Kalniņš"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """With no credit, and with a lobby and a leaderboard that no other test has filled."""
    with Server(tmp_path_factory.mktemp("social") / "data", credit_limit=0) as running:
        yield running


def test_an_invitation_shows_its_terms_before_anyone_sits_down(visit, server, inspect):
    host = server.player("Anna")
    deposit(server, host, 500)
    anna = visit(host).open()
    anna.expect_errors("422|409")
    anna("summary").click()
    anna("[name=preset]").select_option("rondo")
    anna("[name=stake]").fill("5")
    anna("[name=buy_in]").fill("10")
    anna.button("Invite friends").click()
    expect(anna(".fault")).to_contain_text("at least")
    anna("[name=buy_in]").fill("400")
    anna.button("Invite friends").click()
    link = anna.page.get_by_label("Send this link").input_value()
    rules = host.view(anna.table_id())["rules"]
    assert (rules["all_pass"], rules["mazais_loss"], rules["deals"]) == ("rondo", 6, 24)

    friend = visit().open(link.removeprefix(server.url))
    friend.expect_errors("409")
    terms = ["Anna", "Anna (1/3)", "5 chips a point", "400 chips", re.compile("24 deals.*rondo")]
    expect(friend(".table-terms dd")).to_have_text(terms)
    friend.sign("Jānis", "Sit down")
    expect(friend("dialog")).to_contain_text("Missing: 400")
    friend.button("Go back").click()
    inspect(friend, "staked-invitation")


def test_a_private_replay_is_shared_until_its_link_is_revoked(visit, server, players):
    table = seat_everyone(players[0], players, private=True, rules=QUICK | {"deals": 1})
    concede_a_zole(table, players)
    result = next(e["seq"] for e in players[0].events(table) if e["type"] == "deal_finished")
    anna = visit(players[0], permissions=["clipboard-read", "clipboard-write"])
    anna.open(f"/replay#table={table}&at={result}").button("Copy link").click()
    expect(anna("#notices")).to_contain_text("copied")
    link = anna.page.evaluate("navigator.clipboard.readText()")

    friend = visit().open(link.removeprefix(server.url))
    expect(friend(".result .reasons")).to_contain_text("conceded")
    expect(friend(".result")).to_contain_text("Jānis")
    anna.button("Stop sharing").click()
    anna("dialog .primary").click()
    expect(anna("#notices")).to_contain_text("no longer works")
    friend.expect_errors("404")
    friend.page.reload()
    expect(friend("h1").first).to_contain_text("no such table")
    share = link.split("share=")[1]
    for part in ("preview", "deals/1"):
        assert server.nobody.get(f"/v1/tables/{table}/{part}", share=share).status_code == 404


def test_a_short_seat_tops_up_and_the_wallet_shows_it(visit, server, players, inspect):
    for player in players:
        deposit(server, player, 320)
    rules = QUICK | {"stake": 10, "buy_in": 160, "melnais": False, "turn_seconds": 3600}
    table = seat_everyone(players[0], players, rules=rules)
    loser = players[players[0].view(table)["turn"]["seat"]]
    short = visit(loser).sit_at(table)
    short.expect_errors("409")
    expect(short.button("Chips: 160")).to_be_visible()
    concede_a_zole(table, players)
    short.page.clock.fast_forward(HOLD_MS)
    short.button("Continue").click()
    expect(short(".top-up")).to_contain_text("needs 160 more chips")
    inspect(short, "top-up")

    short.button("Top up").click()
    short.page.get_by_label("Chips to bring").fill("161")
    short.button("Bring them").click()
    expect(short("dialog [role=alert]")).to_contain_text("not enough chips")
    inspect(short, "chips")
    short.page.get_by_label("Chips to bring").fill("160")
    short.button("Bring them").click()
    expect(short(".hand [data-card]")).to_have_count(8)
    expect(short.button("Chips: 160")).to_be_visible()

    short.open("/#wallet=me")
    expect(short(".figures dd")).to_have_text(["160", "160", "0"])
    expect(short(".rows .amount")).to_have_text(["−160", "+320"])
    inspect(short, "wallet")


def test_chat_is_text_and_a_player_can_be_blocked_and_reported(visit, server, inspect):
    players = [server.player(name) for name in ("Anna", LONG_NAME, "Līga")]
    table = seat_everyone(players[0], players, chat="text", rules={"turn_seconds": None})
    messages = f"/v1/tables/{table}/messages"
    anna = visit(players[0]).sit_at(table)
    anna.button("Chat").click()
    anna.button("Good luck!").click()
    expect(anna(".messages p")).to_have_text(["Anna: Good luck!"])
    anna.page.get_by_label("Message").fill("Labdien")
    anna.button("Send").click()
    expect(anna(".messages p")).to_have_text(["Anna: Good luck!", "Anna: Labdien"])
    ok(players[1].post(messages, {"text": MARKUP}), 201)
    expect(anna(".messages p").last).to_have_text(f"{LONG_NAME}: {MARKUP}")
    inspect(anna, "chat")

    anna.button("Block").first.click()
    expect(anna(".messages p")).to_have_count(2)
    anna.button("Report").first.click()
    anna.page.get_by_label("What happened?").fill("Rude")
    inspect(anna, "report")
    anna.button("Send the report").click()
    expect(anna("#notices")).to_contain_text("have your report")
    [report] = ok(server.operator.get("/v1/operator/reports"))["reports"]
    assert (report["table"], report["reason"]) == (table, "Rude")

    ok(players[2].post(messages, {"phrase": "thanks"}), 201)
    expect(anna("#notices")).to_contain_text("Līga: Thanks!")
    anna.open(f"/#player={players[0].id}").button("Unblock").click()
    expect(anna.button("Unblock")).to_have_count(0)
    assert ok(players[0].get("/v1/players/me/blocks"))["blocks"] == []


def test_the_lobby_is_live_and_an_invitation_arrives(visit, server, players, inspect):
    watched = players[2].create(bots=["easy", "easy"], rules={"turn_seconds": None})
    anna = visit(players[0])
    with anna.page.expect_response(re.compile("notices/stream")):
        anna.open()
    expect(anna(f"li:has(#table-{watched}) a")).to_have_text("Watch")
    private = players[1].create(private=True)
    ok(players[1].post(f"/v1/tables/{private}/invitations", {"player": players[0].id}), 201)
    expect(anna("#notices")).to_contain_text("Jānis invites you")
    expect(anna.button("Decline")).to_be_visible()
    inspect(anna, "lobby")

    # With its timers stopped, the page can learn of a table only from the stream.
    anna.stop_time()
    opened = players[1].create()
    expect(anna(f"#table-{opened}")).to_be_visible()
    anna.page.clock.resume()
    anna(f"li:has(#table-{private}) a").click()
    expect(anna(".table-terms")).to_contain_text("Jānis")
    anna.button("Sit down").click()
    expect(anna(".waiting")).to_contain_text("Waiting for 1 more")


def test_a_rated_game_brings_a_rematch_offer_a_rank_and_a_profile(visit, server, inspect):
    players = [server.player(name) for name in ("Anna", LONG_NAME, MARKUP)]
    for player in players:
        table = ok(player.post("/v1/quick-match", {"rules": QUICK | {"deals": 1}}))["id"]
    players.sort(key=lambda player: player.view(table)["you"])
    bid(table, on_turn(table, players), "zole")
    finish_deal(table, players)
    reader = visit(players[0])
    with reader.page.expect_response(re.compile("notices/stream")):
        reader.sit_at(table)
    ok(players[1].post(f"/v1/tables/{table}/rematch"))
    expect(reader(".offer")).to_contain_text("wants to play again")
    inspect(reader, "rematch-offer")

    eventually(lambda: len(ok(server.nobody.get("/v1/leaderboard", period="week"))["players"]) == 3)
    reader.open("/#leaderboard=week")
    expect(reader(".rows li")).to_have_count(3)
    inspect(reader, "leaderboard")
    reader.page.get_by_role("link", name=MARKUP).click()
    expect(reader("h1")).to_have_text(MARKUP)
    expect(reader(".sheet tbody th")).to_have_text(["Zole"])
    expect(reader(".rows .amount")).to_have_text([reader(".figures .amount").inner_text()])
    inspect(reader, "profile")
