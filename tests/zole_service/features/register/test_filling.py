"""Each event is entered once and in order, and the entries can be found again."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import layout
from tests.support.clients import is_closed, ok, play_until, refused
from tests.support.service import catch_up, run_task
from tests.zole_service.features.register.scenes import (
    WHY,
    bold,
    feed,
    forget_register,
    pad,
    play_table,
)
from zole_service.features.register import filling, keys
from zole_service.features.register.entries import chips_moved
from zole_service.features.register.register import Register


def types_of(entries, table):
    return [e["type"] for e in entries if e["source"] == "table" and e["table"] == table]


def test_a_table_is_entered_with_each_deals_points_and_chips(site):
    players = site.players()
    catch_up(site.service)
    table = play_table(site, players, deals=2)
    opened, *deals, closed = entries = feed(site)
    assert [entry["index"] for entry in entries] == [0, 1, 2, 3]
    assert types_of(entries, table) == ["table_opened", *["deal_settled"] * 2, "table_closed"]
    view, events = players[0].view(table), players[0].events(table)
    assert (opened["stake"], closed["seq"], closed["head"]) == (10, view["version"], view["head"])
    for deal in deals:
        event = events[deal["seq"] - 1]
        assert (event["type"], event["hash"]) == ("deal_finished", deal["head"])
        assert [share["player"] for share in deal["players"]] == [each.id for each in players]
    site.run_due()
    for player in players:
        booked = sum(dict(chips_moved(entry)).get(player.id, 0) for entry in entries)
        assert booked == ok(player.get("/v1/players/me/balance"))["chips"]
    assert any(share["chips"] == 10 * share["points"] != 0 for share in deals[0]["players"])


def test_an_operators_act_is_entered_without_their_words(site):
    anna = site.player()
    ok(
        site.operator.post(
            f"/v1/operator/players/{anna.id}/corrections", WHY | {"chips": 7, "reference": "r"}
        ),
        201,
    )
    (entry,) = [each for each in feed(site) if each["type"] == "operator_acted"]
    assert (entry["action"], entry["player"], entry["chips"]) == ("correct_balance", anna.id, 7)
    assert WHY["note"] not in str(entry)


@pytest.mark.lengthy
def test_several_followers_at_once_enter_each_event_once(site, start_site):
    players = site.players()
    catch_up(site.service)
    tables = [play_table(site, players) for _ in range(3)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(catch_up, [start_site().service for _ in range(4)]))
    entries = feed(site)
    assert len(entries) == 9
    for table in tables:
        assert types_of(entries, table) == ["table_opened", "deal_settled", "table_closed"]


def test_what_a_store_already_had_is_entered_before_what_follows_it(site):
    players = site.players()
    closed = play_table(site, players)
    playing = play_table(site, players, deals=2, done=lambda view: view["deals_played"] == 1)
    forget_register(site)
    play_until(playing, players, is_closed, bold)
    entries = feed(site)
    assert types_of(entries, closed) == ["table_opened", "deal_settled", "table_closed"]
    assert types_of(entries, playing) == ["table_opened", *["deal_settled"] * 2, "table_closed"]


def test_a_break_is_filled_in_by_a_job_while_nothing_else_happens(site, monkeypatch):
    monkeypatch.setattr(filling, "_HISTORIES_A_STEP", 2)
    players = site.players()
    tables = [play_table(site, players, stake=0) for _ in range(3)]
    size = len(feed(site))
    site.service.redis.delete(*site.service.redis.scan_iter(f"{keys.PREFIX}*"))
    assert len(site.service.register.head().breaks) == 1

    schedule, jobs = site.service.schedule, 0
    while leased := schedule.lease(0, site.service.now())[0]:
        run_task(site.service, *leased)
        jobs += 1
    assert jobs > 1
    entries = list(site.service.register.entries(1))
    assert (len(entries), len(types_of(entries, tables[0]))) == (size, 3)
    assert site.service.schedule.earliest() == {}


def test_a_damaged_history_holds_up_no_other(site):
    players = site.players()
    damaged, sound = play_table(site, players), play_table(site, players)
    site.service.redis.xtrim(layout.stream(damaged), maxlen=5, approximate=False)
    assert types_of(feed(site), sound) == ["table_opened", "deal_settled", "table_closed"]


def test_entries_are_found_by_player_among_any_others(site):
    register, (anna, janis) = site.service.get(Register), site.players(2)
    for _ in range(3):
        register.book(
            lambda _: [{"type": "t", "player": p.id, "chips": 1} for p in (anna, janis)] * 100
        )
    assert [entry["index"] for entry in register.entries_of(janis.id)] == list(range(1, 600, 2))
    assert [entry["index"] for entry in register.entries_of(anna.id, 301, 306)] == [302, 304]


def test_a_period_that_has_ended_never_changes_even_if_the_clock_goes_back(site):
    register, start = site.service.get(Register), site.time.now
    for size in (2, 5):
        pad(site.service, size)
        site.advance(10)
    assert register.period(start, start + 10_000) == (0, 2, True)
    assert register.period(start + 10_000, start + 21_000) == (2, 5, False)
    assert register.period(start + 10_000, start + 20_000) == (2, 5, True)
    site.advance(-15)
    pad(site.service, 6)
    assert register.period(start + 10_000, start + 20_000) == (2, 5, True)
    assert register.period(start + 20_000) == (5, 6, False)


def test_the_feed_is_paged_and_refuses_a_cursor_that_nobody_can_have(site):
    assert ok(site.operator.get("/v1/operator/feed")) == {"entries": [], "next": -1}
    pad(site.service, 1_001)
    first = ok(site.operator.get("/v1/operator/feed"))
    assert (len(first["entries"]), first["next"]) == (1_000, 999)
    assert [entry["index"] for entry in feed(site, 999)] == [1_000]
    refused(site.operator.get("/v1/operator/feed", after=1_001), 409, "cursor_beyond_end")
    assert site.operator.get("/v1/operator/feed/stream", after=999).text.count("id: 1000\n") == 1
