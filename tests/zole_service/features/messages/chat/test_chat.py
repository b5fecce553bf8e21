from concurrent.futures import ThreadPoolExecutor

import orjson
import pytest

from tests.support.clients import QUICK, Caller, ok, refused, seat_everyone
from tests.support.streams import Stream
from tests.zole_service.features.results.club import delete, play
from zole import Actor
from zole_service.eventstore.idempotency import IdempotencyKey
from zole_service.eventstore.macs import Mac
from zole_service.features.messages.chat import KEEP_MS, KEPT, feed_of
from zole_service.features.players import blocks
from zole_service.features.tables.chat_modes import ChatModes
from zole_service.live.feeds import Feeds
from zole_service.redis import layout
from zole_service.store_format import migrate


def say(player, table, key=None, **message):
    return player.post(f"/v1/tables/{table}/messages", message, key)


def page(reader, table, **query):
    return ok(reader.get(f"/v1/tables/{table}/messages", **query))


def heard(reader, table, **query):
    return [each["text"] or each["phrase"] for each in page(reader, table, **query)["messages"]]


def block(player, other):
    return player.request("PUT", f"/v1/players/me/blocks/{other.id}")


@pytest.fixture
def players(site):
    return site.players()


@pytest.fixture
def table(players):
    return seat_everyone(players[0], players, chat="text", rules=QUICK | {"deals": 1})


def test_a_table_allows_phrases_unless_its_maker_chose_otherwise(site):
    anna = site.player()
    usual, free, silent = anna.create(), anna.create(chat="text"), anna.create(chat="off")
    sent = ok(say(anna, usual, phrase="good_luck"), 201)
    assert (sent["player"], sent["text"], sent["phrase"]) == (anna.id, None, "good_luck")
    assert page(site.nobody, usual) == {"messages": [sent], "next": sent["seq"], "chat": "phrases"}
    refused(say(anna, usual, text="Lead clubs"), 409, "phrases_only")
    refused(say(anna, silent, phrase="hello"), 409, "chat_off")
    ok(say(anna, free, text="Labvakar!"), 201)
    listed = {each["id"]: each["chat"] for each in ok(anna.get("/v1/tables"))["tables"]}
    assert listed == {usual: "phrases", free: "text", silent: "off"}


def test_no_table_is_stored_without_its_option_nor_an_option_without_a_table(site, monkeypatch):
    def die(*arguments):
        raise SystemExit

    anna = site.player()
    assert anna.post("/v1/tables", {"chat": "off", "bots": ["easy"] * 4}).status_code == 422
    assert site.service.redis.keys("*chat-mode*") == []
    monkeypatch.setattr(ChatModes, "set", die)
    with pytest.raises(SystemExit):
        anna.create(chat="off")
    assert ok(anna.get("/v1/tables"))["tables"] == []


def test_players_talk_on_after_the_close_and_a_rematch_keeps_the_option(site, players, table):
    play(site, table)
    ok(say(players[1], table, text="Again?"), 201)
    rematch = ok(players[0].post(f"/v1/tables/{table}/rematch"))["id"]
    assert page(players[0], rematch) == {"messages": [], "next": 0, "chat": "text"}


@pytest.mark.parametrize(
    "message",
    [
        *({}, {"phrase": "lead_clubs"}, {"phrase": "hello", "text": "Hello"}, {"text": " "}),
        *({"text": "x" * 301}, {"text": "one\ntwo"}, {"text": "\x1b[2J"}, {"text": "a\u202eb"}),
    ],
)
def test_a_message_is_one_phrase_or_one_visible_line(players, table, message):
    refused(say(players[0], table, **message), 422, "invalid_request")


def test_chat_leaves_the_history_as_it_was(site, players, table):
    before = site.operator.get(f"/v1/tables/{table}/export").text
    ok(say(players[0], table, text="Labvakar!"), 201)
    assert site.operator.get(f"/v1/tables/{table}/export").text == before


def test_a_retry_says_it_once(site, players, table):
    first = ok(say(players[0], table, "once", text="Hello"), 201)
    site.advance(5)
    assert ok(say(players[0], table, "once", text="Hello"), 201) == first
    refused(say(players[0], table, "once", text="Other"), 422, "idempotency_key_reused")
    assert heard(site.nobody, table) == ["Hello"]


def test_a_table_keeps_its_latest_messages_for_a_month(site, players, table):
    for number in range(KEPT + 2):
        ok(say(players[0], table, text=str(number)), 201)
    assert heard(site.nobody, table) == [str(number) for number in range(2, KEPT + 2)]
    assert 0 < site.service.redis.pttl(feed_of(table).key) <= KEEP_MS


def test_an_old_message_stays_while_the_chat_goes_on(site, players, table):
    for text in ("Old", "Later", "New"):
        ok(say(players[0], table, text=text), 201)
        site.advance(0.6 * KEEP_MS / 1000)
    assert heard(site.nobody, table) == ["Old", "Later", "New"]


def test_the_chat_of_format_2_is_kept_with_its_numbers_and_idempotency_keys(site, players, table):
    sent = ok(say(players[0], table, "once", text="Hello"), 201)
    client, seq = site.service.redis, sent["seq"]
    ((_, body),) = site.service.get(Feeds).bodies(feed_of(table))
    digest = IdempotencyKey.of(site.service.keyring, Actor("player", sent["player"]), "once", 0)[0]
    delete(site, "*:messages:*")
    sealed = Mac(site.service.keyring, "chat-1").seal(table, orjson.dumps(body["message"]))
    client.xadd(layout.key_of(table, "chat"), {"h": seq, "m": sealed}, id=f"{seq}-0")
    client.xadd(layout.key_of(table, "chat"), {"h": 0, "m": b"forged" * 9}, id=f"{seq + 1}-0")
    client.expire(layout.key_of(table, "chat"), 600)
    client.set(layout.key_of(table, "chat-seq"), seq)
    request = bytes.fromhex(body["request"]) + b"%d %d" % (seq, seq)
    client.set(f"{layout.key_of(table, 'chat-request')}:{digest.hex()}", request)
    site.advance(5)

    for _ in range(2):
        migrate(site.service, done=())
    assert 0 < client.ttl(feed_of(table).key) <= 600
    assert ok(say(players[0], table, "once", text="Hello"), 201) == sent
    assert page(site.nobody, table)["messages"] == [sent]
    assert client.keys("zole:{*}:chat:*") + client.keys("zole:{*}:chat-[rs]*") == []


def test_a_reader_s_position_outlives_the_messages(site, players, table):
    after = ok(say(players[0], table, text="Old"), 201)["seq"]
    delete(site, "*:messages:*")
    site.advance(KEEP_MS / 1000)
    ok(say(players[0], table, text="New"), 201)
    assert heard(site.nobody, table, after=after) == ["New"]


def test_one_player_s_messages_are_limited(start_site):
    anna = start_site(rate_limits=True, messages_per_minute=2).player()
    table = anna.create()
    assert [say(anna, table, phrase="hello").status_code for _ in range(3)] == [201, 201, 429]


def test_messages_are_in_their_writer_s_download_and_are_erased_with_them(site, players, table):
    anna, janis, _ = players
    ok(say(janis, table, text="Stays"), 201)
    sent = ok(say(anna, table, text="Goes"), 201)
    assert ok(anna.get("/v1/players/me/export"))["messages"] == [sent | {"table": table}]
    assert anna.delete("/v1/players/me").status_code == 204
    assert heard(janis, table) == ["Stays"]
    ok(say(janis, table, text="Later"), 201)
    assert heard(janis, table, after=sent["seq"]) == ["Later"]


def test_a_blocked_player_s_words_reach_everyone_but_the_one_who_blocked(site, players, table):
    anna, janis, _ = players
    assert block(anna, janis).status_code == 204
    ok(say(janis, table, text="Rude"), 201)
    assert [heard(reader, table) for reader in players] == [[], ["Rude"], ["Rude"]]
    (listed,) = ok(anna.get("/v1/players/me/blocks"))["blocks"]
    assert (listed["player"], listed["name"]) == (janis.id, "Jānis")
    assert ok(anna.get("/v1/players/me/export"))["blocks"] == [listed]
    assert anna.delete(f"/v1/players/me/blocks/{janis.id}").status_code == 204
    assert heard(anna, table) == ["Rude"]


def test_blocks_are_limited_and_are_erased_with_their_player(site, players, monkeypatch):
    anna, janis, zhenya = players
    monkeypatch.setattr(blocks, "MOST_BLOCKS", 1)
    assert [block(anna, janis).status_code for _ in range(2)] == [204, 204]
    refused(block(anna, zhenya), 409, "too_many_blocks")
    anna.delete("/v1/players/me")
    assert site.service.redis.keys("zole:blocks:*") == []


def test_messages_arrive_live_and_a_blocked_one_does_not_end_the_stream(server):
    anna, janis, zhenya = players = [Caller.guest(server.http, name) for name in "ABC"]
    table = seat_everyone(anna, players, chat="text", rules=QUICK)
    block(anna, janis)
    ticket = ok(anna.post(f"/v1/tables/{table}/tickets"), 201)["ticket"]
    path = f"/v1/tables/{table}/messages/stream"
    with server.http.stream("GET", path, params={"ticket": ticket}) as response:
        with ThreadPoolExecutor(1) as pool:
            waited = pool.submit(heard, zhenya, table, wait=20)
            ok(say(janis, table, text="Rude"), 201)
            assert waited.result() == ["Rude"]
        sent = ok(say(zhenya, table, text='data: "x"'), 201)
        assert next(Stream(response)) == sent
