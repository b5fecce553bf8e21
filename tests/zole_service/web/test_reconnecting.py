import json
import re

from playwright.sync_api import expect

from tests.zole_service.web.visitor import bid, make_moves, preset_table


def test_a_dropped_connection_is_shown_and_caught_up_with(visit, server, players):
    table = preset_table(server, players)
    bid(table, players[0], "zole")
    liga = visit(players[2]).sit_at(table)
    liga.expect_errors("ERR_INTERNET_DISCONNECTED")

    liga.context.set_offline(True)
    expect(liga(".link-state")).to_contain_text("Reconnecting")
    make_moves(table, players, 2)
    liga.context.set_offline(False)

    liga.shows(".trick", ["QC", "QS"])
    expect(liga(".link-state")).to_be_empty()
    assert liga("#announcements p").all_inner_texts().count("Anna: queen of clubs") == 1


def test_a_move_whose_answer_is_lost_is_sent_again_and_made_once(visit, server, players):
    table = preset_table(server, players)
    anna = visit(players[0]).sit_at(table)
    anna.expect_errors("ERR_CONNECTION_RESET")

    def lose_the_answer(route):
        route.fetch()
        route.abort("connectionreset")

    anna.page.route("**/actions", lose_the_answer, times=1)
    with anna.page.expect_response("**/actions") as answer:
        anna.button("Pass").click()

    first, second = anna.posts("/actions")
    assert first.headers["idempotency-key"] == second.headers["idempotency-key"]
    assert answer.value.status == 200
    assert players[0].view(table)["deal"]["bids"] == [{"seat": 0, "contract": "pass"}]


def test_a_refused_ticket_is_replaced(visit, server, players):
    table = preset_table(server, players)
    anna = visit(players[0])
    anna.expect_errors("401")
    tickets = f"/{table}/tickets"
    anna.page.route(f"**{tickets}", lambda r: r.fulfill(json={"ticket": "zt_expired"}), times=1)
    # The chat is held up, or it would take one of the table's tickets too.
    anna.page.route("**/messages", lambda route: None)

    with anna.page.expect_response(lambda answer: f"{table}/stream" in answer.url and answer.ok):
        anna.sit_at(table)
    bid(table, players[0], "zole")

    expect(anna(".prompt")).to_have_text("Your lead.")
    assert len(anna.posts(tickets)) == 2


def test_a_view_from_a_lost_tail_gives_way_to_the_real_one(visit, server, players):
    table = preset_table(server, players)
    lost = players[0].view(table) | {"version": 99, "head": "f" * 64, "legal_actions": []}
    anna = visit(players[0])
    anna.expect_errors("409")
    anna.page.route(f"**/v1/tables/{table}", lambda route: route.fulfill(json=lost), times=1)
    anna.sit_at(table)

    expect(anna("#notices")).to_contain_text("lost the latest moves")
    anna.button("Zole").click()
    expect(anna(".prompt")).to_have_text("Your lead.")


def test_a_revoked_token_leaves_a_spectator_who_can_start_afresh(visit, server, players):
    table = preset_table(server, players)
    anna = visit(players[0]).sit_at(table)
    anna.expect_errors("401")
    assert players[0].delete("/v1/players/me/tokens").status_code == 204
    anna.page.evaluate("dispatchEvent(new Event('online'))")

    expect(anna(".facts")).to_contain_text("Watching")
    assert anna.cards(".hand") == []
    anna(".brand").click()
    anna.sign("Anna", "Invite friends")
    expect(anna(".waiting")).to_be_visible()


def test_an_unknown_event_is_ignored_and_its_view_is_taken(visit, server, players):
    table = preset_table(server, players)
    before = players[0].view(table)
    after = bid(table, players[0], "zole") | {"weather": "fair"}
    event = {"seq": after["version"], "type": "toast_raised", "data": {"seat": 9}, "view": after}
    anna = visit(players[0])
    anna.page.route(f"**/v1/tables/{table}", lambda route: route.fulfill(json=before), times=1)
    anna.page.route(re.compile(r"/events\?"), lambda route: None)
    anna.page.route(
        re.compile(r"/stream\?"),
        lambda r: r.fulfill(
            content_type="text/event-stream", body=f"data: {json.dumps(event)}\n\n"
        ),
    )
    anna.sit_at(table)

    expect(anna("#announcements p")).to_have_text(["Your bid.", "Your lead."])


def test_a_table_that_is_not_there_says_so(visit):
    anna = visit()
    anna.expect_errors("404")
    anna.open("/#table=nothing")
    expect(anna("h1")).to_contain_text("There is no such table, or it is private.")
