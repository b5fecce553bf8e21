import json
import signal
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.support import layout
from tests.support.clients import ok, seat_everyone
from tests.support.server import ZOLE, zole_environment
from tests.support.service import disagreements
from tests.zole_service.features.results.club import (
    STAKED,
    delete,
    everything_shown,
    of_player,
    play,
    quick_matched,
)
from zole_service.features.results import player_totals
from zole_service.features.results.env import ResultsEnv
from zole_service.features.results.ratings.store import RatedTable, Rating, Ratings
from zole_service.features.tables.event_format import TABLE_EVENTS
from zole_service.lifecycle import Rebuilt
from zole_service.rebuilding import rebuild

PROJECTIONS = "*:sheet:*", "account:*", "{ratings}*"
FROM_APPENDS = "*:snapshot:*", "{*}:index", "{*}:due", "{*}:marks"


class Club(NamedTuple):
    players: list
    tables: list


@pytest.fixture
def club(site):
    """Two rated tables, a private one, one in play and one that waits, all projected."""
    players = site.players(4)
    tables = [
        quick_matched(players[:3], deals=3),
        quick_matched(players, deals=2),
        seat_everyone(players[1], players[1:], private=True, rules=STAKED | {"deals": 2}),
        seat_everyone(players[0], players[:3], rules=STAKED | {"turn_seconds": 60}),
    ]
    for seed, table in enumerate(tables):
        play(site, table, deals=3, seed=seed)
        site.advance(1)
    site.run_due()
    return Club(players, [*tables, players[3].create()])


def index_and_due_times(site):
    redis = site.service.redis
    return [
        (
            redis.zrange(layout.index(shard), 0, -1),
            redis.zrange(layout.schedule(shard)[0], 0, -1, withscores=True),
            redis.hgetall(layout.schedule(shard)[1]),
        )
        for shard in range(layout.SHARDS)
    ]


def run_rebuild(site, *flags):
    settings = {"redis_url": site.settings.redis_url, "data_dir": site.settings.data_dir}
    command = [*ZOLE, "rebuild", *flags]
    return subprocess.run(command, env=zole_environment(**settings), capture_output=True, text=True)


def test_zole_rebuild_restores_all_that_was_deleted(site, club):
    shown, derived = everything_shown(site, *club), index_and_due_times(site)
    snapshots = set(site.service.redis.keys("*:snapshot:*"))
    delete(site, *PROJECTIONS, *FROM_APPENDS)
    assert everything_shown(site, *club) != shown

    done = run_rebuild(site, "--json")
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == {
        "houses": 1,
        "other_accounts": 4,
        "tables": 5,
        "accounts": 4,
        "rated_tables": 2,
        "wallets": 4,
        "tournaments": 0,
        "seasons": 0,
        "operator_logs": 0,
        "credentials": 0,
        "damaged": {},
    }
    assert "5/5" in done.stderr
    assert everything_shown(site, *club) == shown
    assert index_and_due_times(site) == derived
    assert set(site.service.redis.keys("*:snapshot:*")) == snapshots
    assert list(disagreements(site.service)) == []
    site.advance(60)
    assert [task.name for task in site.run_due()] == ["timeout"]


def test_an_empty_store_rebuilds(site):
    assert rebuild(site.service) == Rebuilt(Counter(houses=1))


@pytest.mark.lengthy
def test_archived_tables_are_rebuilt_too(site, club):
    shown = everything_shown(site, *club)
    streams = site.service.streams
    for table in reversed(club.tables[:3]):
        head = site.service.tables.load(table).head
        stub = streams.files.write(TABLE_EVENTS, table, head, streams.records(table, head.seq))
        assert streams.replace_with_stub(stub)
    delete(site, *PROJECTIONS, *FROM_APPENDS)
    assert rebuild(site.service).counts["tables"] == 5
    assert everything_shown(site, *club) == shown
    assert list(disagreements(site.service)) == []

    file = streams.files.path(stub)
    mislaid = file.rename(file.with_suffix(".mislaid"))
    assert list(rebuild(site.service).damaged) == [stub.id]
    mislaid.rename(file)
    assert everything_shown(site, *club) == shown


def test_a_rebuild_drops_list_entries_that_no_stream_bears_out(site, club):
    derived, closed = index_and_due_times(site), club.tables[0]
    stale = [f"lobby:waiting|{0:015}|{table}" for table in (closed, "0" * 20, "nonsense")]
    site.service.redis.zadd(layout.index(layout.shard_of(closed)), dict.fromkeys(stale, 0))
    rebuild(site.service)
    assert index_and_due_times(site) == derived


@pytest.mark.lengthy
def test_a_rebuild_drops_the_tasks_of_a_history_that_is_lost(site):
    lost, kept = (seat_everyone(site.operator, site.players()) for _ in range(2))
    site.service.redis.delete(*site.service.redis.keys(f"zole:*:{lost}"))
    assert set(site.service.schedule.ids_with("timeout")) == {lost, kept}
    rebuild(site.service)
    assert set(site.service.schedule.ids_with("timeout")) == {kept}


def test_a_reader_sees_each_result_whole_or_not_yet(site, club):
    def results():
        kinds = "balance", "ledger", "statistics"
        own = [[of_player(site, player, what) for what in kinds] for player in club.players]
        return [*own, ok(site.nobody.get("/v1/leaderboard"))]

    whole, seen = results(), []
    rebuild(site.service, lambda *_: seen.append(results()))
    assert seen == [whole] * len(seen)

    delete(site, *PROJECTIONS)
    empty, seen = results(), []
    rebuild(site.service, lambda *_: seen.append(results()))
    for moment in seen:
        assert all(now in ends for now, *ends in zip(moment, empty, whole, strict=True))
    assert (seen[0], seen[-1]) == (empty, whole)


@pytest.mark.lengthy
def test_rebuilds_during_play_lose_nothing(site, club):
    def keep_playing():
        for seed in range(6):
            play(site, quick_matched(club.players[:3], deals=1), seed=seed)
            play(site, club.tables[3], deals=2, seed=seed)
            site.run_due()

    with ThreadPoolExecutor(1) as pool:
        playing = pool.submit(keep_playing)
        while not playing.done():
            rebuild(site.service)
            assert list(disagreements(site.service)) == []
        playing.result()
    live, derived = everything_shown(site, *club), index_and_due_times(site)
    assert live["players"][0]["rating"]["tables"] == 4  # One line-up is rated three times at most.
    delete(site, *PROJECTIONS, *FROM_APPENDS)
    rebuild(site.service)
    assert (everything_shown(site, *club), index_and_due_times(site)) == (live, derived)


# It writes two batches of lines, three accounts, and then the ratings.
@pytest.mark.parametrize("last_write", [1, 3, 6])
def test_a_projector_killed_in_mid_batch_leaves_what_a_rebuild_gives(site, last_write):
    players = site.players()
    table = quick_matched(players, deals=6)
    play(site, table, deals=1)
    site.run_due()
    scores = play(site, table, seed=1).scores
    program = Path(__file__).with_name("dying_projector.py")
    arguments = site.settings.redis_url, site.settings.data_dir, str(last_write)
    assert subprocess.run([sys.executable, program, *arguments]).returncode == -signal.SIGKILL
    posted = [of_player(site, player, "statistics")["deals"] for player in players]
    assert posted.count(6) == min(3, max(0, last_write - 2))

    site.run_due()
    live = everything_shown(site, players, [table])
    assert [own["balance"]["chips"] for own in live["players"]] == [5 * score for score in scores]
    delete(site, *PROJECTIONS)
    rebuild(site.service)
    assert everything_shown(site, players, [table]) == live


def test_a_damaged_history_is_named_and_the_rest_is_rebuilt(site, club):
    balances = [of_player(site, player, "balance") for player in club.players]
    redis, stream = site.service.redis, layout.stream(club.tables[2])
    redis.xdel(stream, redis.xrange(stream, count=3)[-1][0])
    done = run_rebuild(site)
    assert done.returncode == 1
    assert "Tables: 4." in done.stdout
    assert f"Not rebuilt: table {club.tables[2]}, event " in done.stdout
    assert [of_player(site, player, "balance") for player in club.players] == balances


def spoil(site, club, how):
    service, redis, player, table = (
        site.service,
        site.service.redis,
        club.players[0],
        club.tables[0],
    )
    account, book = (
        f"zole:account:{{{player.id}}}",
        player_totals.totals_hash(service.get(ResultsEnv), player.id),
    )
    opened, ratings = (
        player_totals.read_one(service.get(ResultsEnv), player.id, table),
        Ratings(service.redis),
    )
    match how:
        case "a forged total":
            redis.hset(account, "total", b"0" * 12 + b"[1000,{},{}]")
        case "a wrong total":
            book.write(
                book.revision(), {"total": tuple(opened.total._replace(public={"points": 10**6}))}
            )
        case "a wrong share":
            wrong = opened.share._replace(counts={"points": 1000})
            player_totals.post(service.get(ResultsEnv), table, [(player.id, opened, wrong)])
        case "a share of no table":
            player_totals.post(
                service.get(ResultsEnv),
                "0" * 20,
                [(player.id, opened._replace(share=None), opened.share)],
            )
        case "a lost account":
            redis.delete(account)
        case "an old account":
            old = redis.dump(account)
            play(site, club.tables[3], deals=1)
            site.run_due()
            redis.restore(account, 0, old, replace=True)
        case "a lost line":
            redis.hdel(layout.key_of(table, "sheet"), "0")
        case "a wrong rating":
            ratings.write(ratings.revision(), [], {player.id: Rating(50.0, 1.0, 2)})
        case "a rated table that is none":
            ratings.write(ratings.revision(), [RatedTable(f"1|{club.tables[2]}", [], [])], {})
        case "lost ratings":
            delete(site, "{ratings}*")


@pytest.mark.parametrize(
    ("how", "projection"),
    [
        ("a forged total", "account"),
        ("a wrong total", "account"),
        ("a wrong share", "account"),
        ("a share of no table", "account"),
        ("a lost account", "account"),
        ("an old account", "account"),
        ("a lost line", "score_sheet"),
        ("a wrong rating", "rating"),
        ("a rated table that is none", "rating"),
        ("lost ratings", "rating"),
    ],
)
@pytest.mark.lengthy
def test_the_check_finds_what_is_wrong_and_a_rebuild_mends_it(site, club, how, projection):
    spoil(site, club, how)
    assert {found.subject for found in disagreements(site.service)} == {projection}
    rebuild(site.service)
    assert list(disagreements(site.service)) == []


def test_results_that_await_their_job_are_no_disagreement(site, club):
    play(site, club.tables[3], deals=2)
    play(site, quick_matched(club.players, deals=1))
    assert list(disagreements(site.service)) == []
