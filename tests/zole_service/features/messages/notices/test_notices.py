import json
import re
from contextlib import ExitStack

from tests.contract.document import validate
from tests.support.clients import QUICK, is_closed, ok, play_until, refused, seat_everyone
from tests.support.notices import NOTICES, notices_of
from tests.support.service import catch_up
from zole_service.eventstore.outbox import Outbox
from zole_service.features.messages.notice_types import RoundStarted, YourTurn
from zole_service.features.messages.notices import KEEP_MS, KEPT, Notices, feed_of
from zole_service.features.tables.aggregate import TABLES


def send_rounds(site, player, rounds):
    for number in rounds:
        site.service.get(Notices).send(player.id, RoundStarted(None, "cup", number), str(number))


def test_a_player_hears_of_the_start_each_of_their_turns_and_the_close_and_of_no_card(site):
    players = site.players()
    table = seat_everyone(players[0], players, rules=QUICK | {"deals": 1, "turn_seconds": 60})
    for player in players:
        ok(player.get(NOTICES))
    view = play_until(table, players, is_closed)
    turns = [e["data"] for e in site.nobody.events(table) if e["type"] == "turn_started"]
    for seat, player in enumerate(players):
        first, *between, last = notices = notices_of(site, player)
        assert (first["type"], first["table"], first["seat"]) == ("table_started", table, seat)
        assert [(n["type"], n["turn"], n["deadline"]) for n in between] == [
            ("your_turn", turn["number"], turn["deadline"])
            for turn in turns
            if turn["seat"] == seat
        ]
        assert last["scores"] == [each["score"] for each in view["seats"]]
        assert not re.search('"[AKQJT789][CSHD]"', json.dumps(notices))
        validate(ok(player.get(NOTICES)), "NoticePage")
    assert notices_of(site, site.player()) == []
    assert not site.service.redis.exists(TABLES.keys.subscribers(table))


def pass_once(table, players):
    players[players[0].view(table)["turn"]["seat"]].act(table, {"type": "bid", "contract": "pass"})
    return players[0].view(table)["turn"]


def test_a_turn_wakes_no_follower_and_is_worked_out_once_for_a_player_who_comes_back(site):
    players, outbox = site.players(), site.service.get(Outbox)
    table = seat_everyone(players[0], players, rules=QUICK)
    first = players[players[0].view(table)["turn"]["seat"]]
    catch_up(site.service)
    assert notices_of(site, first, "your_turn")  # This subscribes one player, and not the others.
    turn = pass_once(table, players)
    assert outbox.oldest_unread() is None
    for _ in range(2):
        notices = notices_of(site, players[turn["seat"]], "your_turn")
        assert [notice["turn"] for notice in notices] == [turn["number"]]


def test_a_stream_hears_of_the_turns_at_a_table_that_starts_while_it_is_open(server):
    players = [server.player() for _ in range(3)]
    streams = [
        player.http.stream("GET", f"{NOTICES}/stream", headers=player.headers) for player in players
    ]
    with ExitStack() as stack:
        lines = [stack.enter_context(stream).iter_lines() for stream in streams]
        table = seat_everyone(players[0], players, rules=QUICK)
        turn = players[0].view(table)["turn"]
        for is_last in (False, False, True):
            heard = (json.loads(x[6:]) for x in lines[turn["seat"]] if x.startswith("data: "))
            assert next(heard)["type"] == "table_started"
            assert next(heard)["turn"] == turn["number"]
            turn = turn if is_last else pass_once(table, players)


def test_a_turn_with_no_deadline_reads_the_same_packed_and_stored_as_json(site):
    anna, notices, table = site.player(), site.service.get(Notices), "ab" * 10
    shown = {"type": "your_turn", "table": table, "seat": 4, "turn": 100_000, "deadline": None}
    notices.send(anna.id, YourTurn(table, 4, 100_000, None), "packed")
    notices.feeds.add(feed_of(anna.id), "as JSON", shown, site.service.now())
    assert [body for _, body in notices.feeds.bodies(feed_of(anna.id))] == [shown, shown]


def test_a_turn_is_announced_again_when_play_is_resumed(site):
    players = site.players()
    table = seat_everyone(players[0], players, rules=QUICK | {"turn_seconds": 60})
    for player in players:
        ok(player.get(NOTICES))
    for act in ("pause", "resume"):
        site.advance(5)
        ok(
            site.operator.post(
                f"/v1/operator/tables/{table}/{act}", {"reason": "dispute", "note": "x"}
            )
        )
    turn = players[0].view(table)["turn"]
    before, after = notices_of(site, players[turn["seat"]], "your_turn")
    assert before["deadline"] < after["deadline"] == turn["deadline"]


def test_a_notice_that_is_sent_again_arrives_once(site):
    anna = site.player()
    send_rounds(site, anna, [1, 2, 1, 2, 3])
    assert [notice["round"] for notice in notices_of(site, anna)] == [1, 2, 3]


def test_a_page_goes_on_from_next(site):
    anna = site.player()
    send_rounds(site, anna, [1])
    position = ok(anna.get(NOTICES))["next"]
    assert ok(anna.get(NOTICES, after=position)) == {"notices": [], "next": position}
    send_rounds(site, anna, [2])
    assert [notice["round"] for notice in notices_of(site, anna, after=position)] == [2]
    refused(anna.get(NOTICES, after=-1), 422, "invalid_request")


def test_only_the_last_are_kept_and_a_reader_who_fell_behind_is_told(site):
    anna = site.player()
    send_rounds(site, anna, [0])
    position = ok(anna.get(NOTICES))["next"]
    send_rounds(site, anna, range(1, KEPT + 2))
    missed, *kept = notices_of(site, anna, after=position)
    assert missed["type"] == "missed"
    assert [notice["round"] for notice in kept] == list(range(2, KEPT + 2))
    assert notices_of(site, anna, after=missed["seq"]) == kept == notices_of(site, anna)


def test_old_notices_go_and_positions_still_rise(site):
    anna = site.player()
    send_rounds(site, anna, [1, 2])
    first, second = notices_of(site, anna)
    keys = feed_of(anna.id).keys
    assert all(0 < site.service.redis.pttl(key) <= KEEP_MS for key in keys)
    site.advance(KEEP_MS / 1000 + 1)
    assert notices_of(site, anna) == []
    assert [n["type"] for n in notices_of(site, anna, after=first["seq"])] == ["missed"]
    site.service.redis.delete(*keys)  # As their expiry does.
    send_rounds(site, anna, [3])
    assert notices_of(site, anna, after=second["seq"])[-1]["round"] == 3


def test_a_notice_that_was_copied_from_another_player_is_left_out(site):
    anna, janis = site.players(2)
    send_rounds(site, anna, [1])
    site.service.redis.copy(feed_of(anna.id).key, feed_of(janis.id).key)
    assert notices_of(site, janis) == []


def test_notices_are_in_the_download_and_are_erased_for_good(site):
    anna = site.player()
    anna.create(bots=["easy", "easy"])
    assert notices_of(site, anna) == ok(anna.get("/v1/players/me/export"))["notices"] != []
    assert anna.delete("/v1/players/me").status_code == 204
    send_rounds(site, anna, [1])
    assert not site.service.redis.exists(*feed_of(anna.id).keys)


def test_a_ticket_opens_the_notices_and_no_other_stream(site):
    anna = site.player()
    table = anna.create(private=True)
    send_rounds(site, anna, [1])
    ticket = ok(anna.post(f"{NOTICES}/tickets"), 201)["ticket"]
    assert "round_started" in site.nobody.get(f"{NOTICES}/stream", ticket=ticket).text
    refused(site.nobody.get(f"/v1/tables/{table}/stream", ticket=ticket), 401, "invalid_ticket")
    other = ok(anna.post(f"/v1/tables/{table}/tickets"), 201)["ticket"]
    refused(site.nobody.get(f"{NOTICES}/stream", ticket=other), 401, "invalid_ticket")
