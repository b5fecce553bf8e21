from concurrent.futures import ThreadPoolExecutor

from tests.support import layout
from tests.support.clients import ok, refused, seat_everyone
from tests.support.deals import STRONG_FOREHAND
from tests.support.service import disagreements
from tests.zole_service.features.results.club import STAKED, of_player, play
from zole_service.features.results.env import ResultsEnv
from zole_service.features.results.followers import RESULTS, project_table


def balances(site, players):
    return [of_player(site, player, "balance")["chips"] for player in players]


def concede_a_zole(players, table):
    seat = players[0].view(table)["turn"]["seat"]
    players[seat].act(table, {"type": "bid", "contract": "zole"})
    players[seat].act(table, {"type": "concede"})


def test_a_balance_is_points_times_stake_over_open_and_closed_tables(start_site):
    site = start_site(max_stake=10**9)
    players = site.players(4)
    rules = STAKED | {"deals": 6}
    closed = play(site, seat_everyone(players[0], players, seats=4, rules=rules))
    dear = seat_everyone(players[0], players, seats=4, rules=STAKED | {"stake": 999_999_999})
    unfinished = play(site, dear, deals=3, seed=1)
    site.run_due()
    scores = zip(closed.scores, unfinished.scores, strict=True)
    assert balances(site, players) == [a * 5 + b * 999_999_999 for a, b in scores]


def test_tables_with_bots_or_preset_deals_move_no_chips(site):
    players = site.players()
    play(site, seat_everyone(players[0], players[:2], bots=["easy"], rules=STAKED | {"deals": 3}))
    preset = seat_everyone(site.operator, players, rules=STAKED, preset_deals=[STRONG_FOREHAND])
    concede_a_zole(players, preset)
    site.run_due()
    assert balances(site, players) == [0, 0, 0]
    assert of_player(site, players[0], "ledger")["lines"] == []
    assert [of_player(site, player, "statistics")["deals"] for player in players] == [3, 3, 0]


def test_statistics_go_by_contract(site):
    players = site.players(4)
    table = seat_everyone(site.operator, players, seats=4, first_dealer=3, rules=STAKED)
    concede_a_zole(players, table)
    concede_a_zole(players, table)
    site.run_due()
    names = "played", "won", "declared", "declared_won", "points"
    found = [of_player(site, player, "statistics") for player in players]
    zoles = [next(c for c in each["contracts"] if c["contract"] == "zole") for each in found]
    assert [[zole[name] for name in names] for zole in zoles] == [
        [1, 0, 1, 0, -16],
        [2, 1, 1, 0, -16],
        [2, 2, 0, 0, 16],
        [1, 1, 0, 0, 16],
    ]
    assert (found[0]["tables"], found[0]["deals"], found[0]["points"]) == (0, 2, -16)


def test_outsiders_learn_nothing_of_private_tables_or_of_chips(site):
    *players, stranger = site.players(4)
    anna, rules = players[0], STAKED | {"deals": 2}
    public = seat_everyone(anna, players, rules=rules)
    play(site, public)
    site.run_due()
    paths = [f"/v1/players/{anna.id}/{what}" for what in ("history", "statistics", "rating")]
    before = [ok(stranger.get(path)) for path in paths]
    site.advance(1)
    private = seat_everyone(anna, players, rules=rules, private=True)
    play(site, private)
    site.run_due()

    assert [ok(stranger.get(path)) for path in paths] == before
    assert [table["id"] for table in before[0]["tables"]] == [public]
    assert [t["id"] for t in ok(anna.get("/v1/players/me/history"))["tables"]] == [private, public]
    assert (before[1]["deals"], ok(anna.get("/v1/players/me/statistics"))["deals"]) == (2, 4)
    for what in ("balance", "ledger"):
        refused(stranger.get(f"/v1/players/{anna.id}/{what}"), 403, "not_your_account")
        assert ok(anna.get(f"/v1/players/me/{what}")) == of_player(site, anna, what)


def test_an_unknown_player_is_not_found(site):
    for player in ("me", "0" * 20, "a|b"):
        refused(site.operator.get(f"/v1/players/{player}/balance"), 404, "player_not_found")
        refused(site.nobody.get(f"/v1/players/{player}/history"), 404, "player_not_found")


def test_the_ledger_with_its_corrections_sums_to_the_balance(site):
    players = site.players()
    anna = players[0]
    for chips in (7, -20):
        play(site, seat_everyone(anna, players, rules=STAKED | {"deals": 2}), seed=chips)
        site.advance(1)
        correction = {"chips": chips, "reason": "fault", "note": "A test", "reference": str(chips)}
        ok(site.operator.post(f"/v1/operator/players/{anna.id}/corrections", correction), 201)
        site.advance(1)
    site.run_due()
    page = of_player(site, anna, "ledger", limit=1)
    lines = page["lines"]
    while page["next"]:
        page = of_player(site, anna, "ledger", limit=1, after=page["next"])
        lines += page["lines"]
    assert [line["kind"] for line in lines] == ["correction", "table"] * 2
    balance = of_player(site, anna, "balance")
    assert (balance["chips"], balance["from_corrections"]) == (sum(x["chips"] for x in lines), -13)


def test_jobs_that_repeat_and_race_with_play_count_each_deal_once(site):
    players = site.players()
    tables = [seat_everyone(players[0], players, rules=STAKED | {"deals": 8}) for _ in range(2)]
    with ThreadPoolExecutor(6) as pool:
        playing = [pool.submit(play, site, table) for table in tables]
        while not all(game.done() for game in playing):
            list(
                pool.map(
                    lambda table: project_table(site.service.get(ResultsEnv), table), tables * 2
                )
            )
    site.run_due()
    scores = zip(*(game.result().scores for game in playing), strict=True)
    assert balances(site, players) == [5 * sum(own) for own in scores]
    assert list(disagreements(site.service)) == []


def test_results_follow_a_history_that_lost_its_tail_and_went_on_differently(site):
    players, redis = site.players(), site.service.redis
    table = seat_everyone(players[0], players, rules=STAKED)
    play(site, table, deals=2)
    earlier = redis.dump(layout.stream(table))
    play(site, table, deals=2, seed=1)
    site.run_due()
    redis.restore(layout.stream(table), 0, earlier, replace=True)
    scores = play(site, table, deals=5, seed=2).scores
    site.run_due()
    assert balances(site, players) == [5 * score for score in scores]
    assert list(disagreements(site.service)) == []


def test_projecting_a_deal_reads_that_deal_alone(site, monkeypatch):
    players = site.players()
    table = seat_everyone(players[0], players, rules=STAKED)
    play(site, table, deals=12)
    site.run_due()
    projected = players[0].view(table)["version"]
    play(site, table, deals=1)
    streams = site.service.streams
    read, unpack = [], streams.unpack

    def note_and_unpack(id, entry, *rest):
        if id == table:
            read.append(entry.seq)
        return unpack(id, entry, *rest)

    monkeypatch.setattr(streams, "unpack", note_and_unpack)
    site.run_due()
    assert min(read) > projected


def test_forged_statistics_are_never_shown_and_hold_up_no_chips(site):
    players = site.players()
    table = seat_everyone(site.operator, players, first_dealer=2, rules=STAKED)
    concede_a_zole(players, table)
    site.run_due()
    poor, rich = (f"zole:account:{{{player.id}}}" for player in players[:2])
    site.service.redis.hset(poor, "total", site.service.redis.hget(rich, "total"))
    refused(players[0].get("/v1/players/me/statistics"), 500, "results_damaged")
    concede_a_zole(players, table)
    site.run_due()
    assert site.service.outbox.owed(RESULTS) == {("table", table)}
    assert balances(site, players) == [-40, -40, 80]
