import re

from playwright.sync_api import expect

from tests.support.clients import QUICK, ok, seat_everyone
from tests.support.deals import EVEN
from tests.support.waiting import eventually
from tests.zole_service.web.visitor import HOLD_MS, MARKUP, bid, intervene, make_moves, preset_table


def hurry_the_bots(route):
    table = route.request.post_data_json
    table["rules"] |= {"bot_delay_ms": 0, "deal_pause_ms": 30_000}
    route.continue_(post_data=table)


def test_a_newcomer_types_a_name_and_plays_a_whole_deal_against_bots(visit, server):
    anna = visit().open()
    anna.page.route("**/v1/tables", hurry_the_bots)
    anna("summary").click()
    anna("[name=level]").select_option("easy")
    anna.sign("Anna", "Play against bots")
    table = anna.table_id()

    def has_result():
        anna.move_if_asked()
        return anna(".result").count()

    eventually(has_result, seconds=240)

    result = server.operator.view(table)["last_result"]
    shown = [text.replace("−", "-") for text in anna(".result .amount").all_inner_texts()]
    assert list(map(int, shown)) == result["payments"]
    expect(anna("#announcements")).to_contain_text("takes the trick")
    actions = anna.posts("/actions")
    assert all("turn" in action.post_data_json for action in actions)
    assert len({action.headers["idempotency-key"] for action in actions}) == len(actions)
    token = actions[0].headers["authorization"].removeprefix("Bearer ")
    assert [r.url for r in anna.requests if token in r.url or server.url not in r.url] == []


def test_three_browsers_meet_by_invite_and_play_a_deal_across_a_reload(visit, server):
    host = visit().open()
    host("summary").click()
    host("[name=clock]").select_option("none")
    host.sign(MARKUP, "Invite friends")
    link = host.page.get_by_label("Send this link").input_value()
    assert re.fullmatch(rf"{server.url}/#table=\w+&invite=\w+", link)
    everyone = [host]
    for name in ("Jānis", "Līga"):
        everyone.append(visit().open(link.removeprefix(server.url)))
        everyone[-1].sign(name, "Sit down")
        expect(everyone[-1](".felt")).to_be_visible()
    table, moves = host.table_id(), []

    def play_until(done):
        def step():
            moves.extend(each.move_if_asked() for each in everyone if not done())
            return done()

        eventually(step, seconds=240)

    play_until(lambda: moves.count("play") == 4)
    deal = server.operator.view(table)["deal"]
    on_turn = everyone[server.operator.view(table)["turn"]["seat"]]
    expect(on_turn(".prompt.yours")).to_be_visible()
    hand = on_turn.cards(".hand")
    on_turn.page.reload()
    on_turn.shows(".trick", [deal["trick"][0]["card"]])
    assert on_turn.cards(".hand") == hand
    play_until(lambda: moves.count("play") == 24)

    for each in everyone:
        expect(each(".result th bdi")).to_have_text([MARKUP, "Jānis", "Līga"])
        expect(each(".seat .name").first).to_have_text(MARKUP)
        expect(each("#announcements")).to_contain_text(f"{MARKUP}: ")
    host.button("Scores").click()
    expect(host(".score-sheet thead bdi").first).to_have_text(MARKUP)
    expect(host(".score-sheet tbody tr")).to_have_count(1)
    assert [each("img").count() for each in everyone] == [0, 0, 0]


def test_a_table_is_joined_from_the_lobby_and_filled_with_a_bot(visit, server):
    table = server.player(MARKUP).create()
    anna = visit().open()
    row = anna(f"li:has(#table-{table})")
    expect(row).to_contain_text(MARKUP)
    anna.page.get_by_label("Your name").fill("Anna")
    row.get_by_role("button").click()
    anna.button("Add a bot").click()

    expect(anna(".hand [data-card]")).to_have_count(8)
    assert [seat["name"] for seat in server.operator.view(table)["seats"]] == [MARKUP, "Anna", None]
    assert len(anna.posts("/seats")[0].post_data_json["entropy"]) == 32


def test_each_shuffle_gets_fresh_entropy_once(visit, server, players):
    table = preset_table(server, players, [EVEN] * 3, all_pass="pule", melnais=True, stake=1)
    anna = visit(players[0]).sit_at(table)

    def is_look(request):
        return request.url.endswith("/actions") and request.post_data_json["type"] == "look"

    for before, after in (((), players[1:]), (players[1:], ())):
        for player in before:
            player.act(table, {"type": "look"})
            bid(table, player, "pass")
        # The stream can bring "Pass" before the answer tells the page that its entropy arrived.
        with anna.page.expect_request_finished(is_look):
            anna.button("Look at my cards").click()
        anna.button("Pass").click()
        expect(anna.button("Pass")).to_have_count(0)
        for player in after:
            player.act(table, {"type": "look"})
            bid(table, player, "pass")

    first, second, third, fourth = (r.post_data_json.get("entropy") for r in anna.posts("/actions"))
    assert (second, fourth) == (None, None)
    assert len({first, third, None}) == 3
    anna.button("Scores").click()
    expect(anna(".score-sheet tbody td:last-child")).to_have_text(["1", "2"])


def test_the_talons_card_and_the_last_trick_stay_on_the_table_for_a_while(visit, server, players):
    table = preset_table(server, players)
    make_moves(table, players, 3 + 2)
    anna = visit(players[0]).sit_at(table)
    anna.stop_time()
    make_moves(table, players, 2)
    expect(anna("#announcements")).to_contain_text("Anna: queen of diamonds")

    anna.page.clock.run_for(HOLD_MS - 100)
    anna.shows(".trick.taken", ["QC", "QS", "QH", "TS"])
    expect(anna(".played.talon")).to_contain_text("Talon")
    anna.page.clock.run_for(100)
    anna.shows(".trick", ["QD"])

    make_moves(table, players, 20)
    expect(anna("#announcements")).to_contain_text("Deal 2")
    for trick in players[0].view(table)["last_result"]["tricks"][1:]:
        anna.shows(".trick.taken", [played["card"] for played in trick["cards"]])
        anna.page.clock.run_for(HOLD_MS)
    expect(anna(".result h2")).to_have_text("Jānis and Līga win the galds")


def test_melnais_is_bid_face_down_and_conceded_after_asking(visit, server, players):
    table = seat_everyone(server.operator, players, first_dealer=2, rules=QUICK | {"stake": 5})
    anna = visit(players[0]).sit_at(table)
    expect(anna(".hand .back")).to_have_count(8)
    expect(anna(".choices .buttons button")).to_have_text(["Look at my cards", "Melnais"])

    anna.button("Melnais").click()
    expect(anna(".prompt")).to_have_text("Your lead.")
    anna.shows(".hand", players[0].view(table)["deal"]["hand"])
    anna.button("Concede").click()
    anna("dialog").get_by_role("button", name="Concede").click()

    expect(anna(".result h2")).to_have_text("Anna loses the melnais")
    expect(anna(".result .declarer .amount")).to_have_text(["−32", "−160"])


def test_the_pack_is_cut_where_the_slider_says(visit, server, players):
    table = seat_everyone(server.operator, players, first_dealer=1, rules={"cut": "manual"})
    anna = visit(players[0]).sit_at(table)
    anna.page.get_by_role("slider").fill("7")
    anna.button("Cut here").click()

    expect(anna(".hand [data-card]")).to_have_count(8)
    cuts = [event["data"] for event in players[0].events(table) if event["type"] == "pack_cut"]
    assert cuts == [{"seat": 0, "position": 7}]


def test_only_legal_cards_are_marked_and_the_keyboard_keeps_its_place(visit, server, players):
    table = preset_table(server, players)
    bid(table, players[0], "zole")
    janis = visit(players[1]).sit_at(table)
    janis('.hand [data-card="QS"]').focus()
    janis.page.keyboard.press("End")
    players[0].act(table, {"type": "play", "card": "AC"})

    expect(janis(".prompt")).to_have_text("Your turn: play a club.")
    expect(janis(".hand [aria-disabled=false]")).to_have_accessible_name("ten of clubs")
    expect(janis(".hand .legal")).to_be_focused()
    janis.page.keyboard.press("ArrowRight")
    janis.page.keyboard.press("Enter")
    intervene(server, table, "pause")
    expect(janis(".prompt")).to_have_text("Play is paused.")
    expect(janis('.hand [data-card="AS"]')).to_be_focused()
    assert janis.posts("/actions") == []


def test_the_countdown_goes_by_the_services_clock(visit, server, players):
    table = preset_table(server, players, turn_seconds=3600)
    anna = visit(players[0])
    anna.page.clock.set_system_time("2001-01-01")
    anna.sit_at(table)
    expect(anna.page.get_by_role("timer")).to_have_text(re.compile("^(58|59|60) min$"))


def test_a_player_who_was_away_comes_back_and_then_leaves(visit, server, players):
    table = preset_table(server, players, turn_seconds=1, bot_delay_ms=5000)
    anna = visit(players[0])
    # A move that is answered before the stream has opened is not announced.
    with anna.page.expect_response(re.compile(f"{table}/stream")):
        anna.sit_at(table)
    expect(anna.button("I am back")).to_be_visible()
    expect(anna(".seat.south")).to_contain_text("Away")
    anna.button("I am back").click()
    expect(anna("#announcements")).to_contain_text("Anna is back.")

    anna.button("Leave").click()
    anna("dialog").get_by_role("button", name="Leave").click()
    expect(anna.button("Play against bots")).to_be_visible()
    assert players[0].view(table)["seats"][0]["left"]


def test_a_closed_table_offers_a_rematch_in_latvian_too(visit, server, players):
    table = seat_everyone(players[0], players, rules={"deals": 1, "all_pass": "pule"})
    anna = visit(players[0], locale="lv").sit_at(table)
    make_moves(table, players, 3)
    expect(anna(".result h2")).to_have_text("Visi garām: pieraksta puli")
    anna.button("Turpināt").click()
    expect(anna(".final")).to_contain_text("Visas partijas ir izspēlētas.")

    anna.button("EN English").click()
    expect(anna("html")).to_have_attribute("lang", "en")
    anna.button("Play again").click()
    expect(anna(".waiting h2")).to_have_text("Waiting for 2 more players")
    assert anna.table_id() == ok(players[1].post(f"/v1/tables/{table}/rematch", {}))["id"]


def test_quick_match_seats_those_who_chose_the_same_options_together(visit):
    visitors = [visit().open(), visit().open()]
    for visitor, name in zip(visitors, ("Anna", "Jānis"), strict=True):
        visitor("summary").click()
        visitor("[name=seats]").select_option("5")
        visitor("[name=deals]").select_option("6")
        visitor.sign(name, "Quick match")
        visitor.table_id()

    expect(visitors[0](".seat:not(.empty) .name").nth(1)).to_have_text("Jānis")
    assert visitors[0].table_id() == visitors[1].table_id()
