import json
from collections import Counter

from tests.support.chips import STAKED, concede_zoles
from tests.support.clients import ok, refused, seat_everyone
from tests.zole_service.features.operations.commands import run
from tests.zole_service.features.results.club import delete, of_player, play
from zole.instants import format_instant


def flows(site, **query):
    site.run_due()
    return ok(site.operator.get("/v1/operator/flows", **query))


def table_of(players, **rules):
    return seat_everyone(players[0], players, seats=len(players), rules=STAKED | rules)


def test_forty_conceded_zoles_are_named_before_larger_flows(site):
    anna, janis, zhenya = cheats = site.players()
    table = table_of(cheats, stake=50, deals=40)
    concede_zoles(site, table, anna)
    rich = site.players()
    concede_zoles(site, table_of(rich, stake=1000, deals=3), rich[0])
    listed = flows(site)["flows"]
    assert [(flow["chips"], flow["suspicious"]) for flow in listed] == [
        *[(16_000, True)] * 2,
        *[(24_000, False)] * 2,
    ]
    assert {(flow["from"], flow["to"]) for flow in listed[:2]} == {
        (anna.id, janis.id),
        (anna.id, zhenya.id),
    }
    counts = {"tables": [table], "deals": 40, "conceded": 40, "left": 0, "timed_out": 0}
    assert listed[0].items() >= counts.items()
    assert listed[0]["reason"].startswith("The payer conceded 40 of their 40 deals together")

    assert flows(site, player=janis.id)["flows"] == [f for f in listed if f["to"] == janis.id]
    assert flows(site, after=flows(site, limit=3)["next"]) == flows(site) | {"flows": listed[3:]}
    assert json.loads(run(site.settings, "flows", "--json").output) == flows(site)
    told = run(site.settings, "flows", "--player", janis.id).output
    assert f"16,000 chips from {anna.id} (Anna) to {janis.id} (Jānis)" in told
    assert "Looks like dumping" in told
    assert "not proof" in told


def test_two_who_take_turns_to_concede_are_named_although_they_are_even(site):
    players = site.players()
    table = table_of(players, deals=40)
    for loser in players[:2]:
        concede_zoles(site, table, loser, 20)
    (between,) = (f for f in flows(site)["flows"] if players[2].id not in (f["from"], f["to"]))
    assert (between["chips"], between["suspicious"], between["conceded"]) == (0, True, 40)


def test_each_player_s_flows_add_up_to_their_balance(site):
    players = site.players(5)
    for seed, all_pass in enumerate(["pule", "galds", "rondo"]):
        play(site, table_of(players[seed:], deals=4, all_pass=all_pass, stake=7), seed=seed)
    play(site, table_of(players, deals=1, stake=0))
    net = Counter()
    for flow in flows(site)["flows"]:
        net.update({flow["to"]: flow["chips"], flow["from"]: -flow["chips"]})
        assert flow["table_count"] <= 3
    assert net
    assert net == Counter({p.id: of_player(site, p, "balance")["chips"] for p in players})


def test_a_period_takes_only_its_own_deals_of_a_table(site):
    players = site.players()
    table, times = table_of(players, deals=6), []
    for deals in (1, 2, 3):
        concede_zoles(site, table, players[0], deals)
        site.run_due()
        times.append(format_instant(site.time.now))
        site.advance(60)
    flow, _ = flows(site, since=times[1], until=times[1])["flows"]
    assert (flow["chips"], flow["deals"], flow["conceded"]) == (160, 2, 2)
    refused(site.operator.get("/v1/operator/flows", since="soon"), 422, "invalid_request")
    refused(site.operator.get("/v1/operator/flows", player="0" * 20), 404, "player_not_found")


def test_deals_that_were_left_or_timed_out_are_counted(site):
    leavers, sleepers = site.players(), site.players()
    table = table_of(leavers)
    concede_zoles(site, table, leavers[0], 3)
    leavers[0].delete(f"/v1/tables/{table}/seats/me")
    slept = table_of(sleepers, turn_seconds=10, deals=4)
    concede_zoles(site, slept, sleepers[0], 3)
    while site.service.tables.load(slept).table.status != "closed":
        site.advance(10)
        site.run_due()
    while (state := site.service.tables.load(table).table).status != "closed":
        if (seat := state.turn.seat) == 0:
            site.advance(10)
            site.run_due()
        else:
            leavers[seat].act(table, leavers[seat].view(table)["legal_actions"][0])
    for player, counts in ((leavers[0], (4, 3, 1, 0)), (sleepers[0], (4, 3, 0, 1))):
        flow, _ = flows(site, player=player.id)["flows"]
        assert (flow["deals"], flow["conceded"], flow["left"], flow["timed_out"]) == counts


def test_an_erased_player_and_a_lost_table_keep_their_flows(site):
    players = site.players()
    table = table_of(players, deals=1)
    concede_zoles(site, table, players[0])
    site.run_due()
    site.operator.delete(f"/v1/operator/players/{players[0].id}")
    delete(site, f"*:events:{table}")
    page = flows(site, player=players[0].id)
    assert [(flow["from_name"], flow["chips"]) for flow in page["flows"]] == [(None, 80)] * 2
    assert page["unreadable_tables"] == [table]


def test_archived_tables_give_the_same_flows(site):
    players = site.players()
    table = table_of(players, deals=12)
    concede_zoles(site, table, players[0])
    before = flows(site)
    run(site.settings, "audit", "archive", "--older-than", 0)
    assert site.service.streams.is_archived(table)
    assert before["flows"][0]["suspicious"]
    assert flows(site) == before
