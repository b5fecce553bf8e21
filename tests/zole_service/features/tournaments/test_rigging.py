"""Neither an organiser nor a player can bend a tournament, or keep the others' fees waiting."""

import pytest

from tests.support.clients import ok, refused
from tests.support.histories import parse, run_zole
from tests.support.tournaments import Club
from tests.zole_service.features.tournaments.test_fees import chips, funded, is_sound, paid_club
from zole.instants import format_instant
from zole.tournaments import commands as c
from zole.tournaments import decide
from zole.tournaments.terms import MOST_ENTRANTS, RANGES
from zole_service.features.tournaments.aggregate import TournamentAggregate
from zole_service.features.tournaments.migrations import schedule_tournament_upgrades

DAY = 24 * 3600
WHY = {"reason": "misconduct", "note": "A test."}


@pytest.fixture
def site(start_site):
    return start_site(credit_limit=0)


@pytest.fixture
def earlier_release(monkeypatch):
    """Tournaments are made and run under version 1 of the rules, with no due time to leave it."""

    def under_version_1(_, state, command, now):
        if isinstance(action := command.action, c.CreateTournament):
            action = c.CreateTournament(action.regulations, action.lot_seed, 1)
        return decide(state, command._replace(action=action, at=now))

    monkeypatch.setattr(TournamentAggregate, "decide", under_version_1)
    monkeypatch.setattr(f"{TournamentAggregate.__module__}.upgrade_due", lambda _: None)
    return monkeypatch


def upgrade(site, earlier_release):
    earlier_release.undo()
    site.service.bind(schedule_tournament_upgrades.function)()


def interferences(caller, club):
    victim = next(iter(club.players))
    yield caller.delete(f"{club.path}/entries/{victim}")
    yield caller.post(f"{club.path}/bots", {"level": "easy"})
    yield caller.post(f"{club.path}/pause")
    yield caller.post(f"{club.path}/rounds/1/end", {})
    yield caller.post(f"{club.path}/rounds/1/end", {"at_once": True})
    yield caller.post(f"{club.path}/cancel")


def listed_acts(club):
    report = parse(run_zole("audit", "verify", "-", "--json", stdin=club.export()).stdout)
    (verdict,) = (line for line in report if "tournament" in line)
    assert verdict["fault"] is None
    return [x["detail"] for x in verdict["caveats"] if x["code"] == "intervention"]


def lose(view):
    is_bidding = view["deal"]["phase"] == "bidding"
    return {"type": "bid", "contract": "zole"} if is_bidding else {"type": "concede"}


def balances(club):
    return sorted(map(chips, club.players.values()))


def wait_for_the_end(club, step, most):
    for _ in range(most):
        if club.view()["status"] in ("finished", "cancelled"):
            return
        club.wait(step)
    pytest.fail("the tournament has not ended")


def test_with_a_fee_only_an_operator_interferes_after_the_start_and_the_verdict_lists_it(site):
    club = paid_club(site, organiser=funded(site))
    club.enter(club.organiser)
    club.do("bots", {"level": "easy"})
    version = club.start().view()["version"]
    for answer in interferences(club.organiser, club):
        refused(answer, 403, "operator_needed")
    assert club.view()["version"] == version
    for answer in interferences(site.operator, club):
        ok(answer)
    assert is_sound(site)
    assert balances(club) == [100] * 4
    acts = "removed", "added bot-2", "paused", "called time", "stopped round 1", "cancelled"
    for act, told in zip(acts, listed_acts(club), strict=True):
        assert act in told
        assert ", operator " in told


def test_without_a_fee_the_organiser_may_and_the_verdict_lists_that_too(site):
    club = Club(site, 4).start()
    for answer in interferences(club.organiser, club):
        ok(answer)
    site.run_due()
    assert [f"organiser {club.organiser.id}" in told for told in listed_acts(club)] == [True] * 6


def test_an_organiser_cannot_start_before_the_time_that_entrants_paid_for(site):
    club = paid_club(site, starts_at=format_instant(site.time.now + 60_000))
    refused(club.organiser.post(f"{club.path}/start"), 403, "operator_needed")
    club.wait()
    assert club.view()["status"] == "playing"


def test_an_organiser_cannot_end_an_operators_pause_even_by_being_erased(site):
    club = paid_club(site).start()
    ok(site.operator.post(f"{club.path}/pause"))
    refused(club.organiser.post(f"{club.path}/resume"), 403, "operator_needed")
    assert club.organiser.delete("/v1/players/me").status_code == 204
    assert ok(site.operator.get(club.path))["paused"]


def test_a_round_that_is_stopped_in_its_first_deal_gives_nothing_and_the_fees_go_back(site):
    club = paid_club(site, 7, rounds=1).start()
    ok(site.operator.post(f"{club.path}/rounds/1/end", {"at_once": True}))
    assert is_sound(site)
    assert [table["match_points"] for table in club.tables(1)] == [[0] * 4, [0] * 3]
    assert set(club.totals().values()) == {(0, 0)}
    assert (club.view()["status"], balances(club)) == ("finished", [100] * 7)


def test_a_leader_who_is_suspended_and_removed_wins_no_prize(site):
    club = paid_club(site, 4).start()
    club.play_round()
    leader = club.view()["standings"][0]["player"]
    ok(site.operator.post(f"/v1/operator/players/{leader}/suspend", WHY))
    ok(site.operator.delete(f"{club.path}/entries/{leader}"))
    club.withdraw(club.view()["standings"][-1]["player"])
    club.wait()
    assert is_sound(site)
    assert [row["prize"] for row in club.view()["standings"]] == [0, 100, 0, 0]


@pytest.mark.parametrize("withdraws", [False, True])
def test_an_entrant_who_never_moved_wins_no_prize_from_the_top_of_the_standings(site, withdraws):
    club = paid_club(site, rounds=1, rules={"deals": 3}, prizes=[34, 33, 33]).start()
    (table,) = club.tables()
    idle = club.players.pop(table["players"][0])
    assert idle.delete(f"/v1/tables/{table['id']}/seats/me").is_success
    if withdraws:
        ok(idle.delete(f"{club.path}/entries/me"))
    club.play(table, choose=lose)
    assert is_sound(site)
    standings = club.view()["standings"]
    assert (standings[0]["player"], [row["prize"] for row in standings]) == (idle.id, [0, 25, 24])


@pytest.mark.parametrize("announced", [False, True])
def test_someone_who_is_away_loses_their_fee_only_if_the_start_was_announced(site, announced):
    starts_at = format_instant(site.time.now + 3_600_000) if announced else None
    club = paid_club(site, rounds=1, rules={"deals": 3}, starts_at=starts_at)
    club.wait(3600)
    if not announced:
        club.start()
    (table,) = club.tables()
    away = club.players.pop(table["players"][0])
    assert away.delete(f"/v1/tables/{table['id']}/seats/me").is_success
    club.play(table, choose=lose)
    assert is_sound(site)
    assert (chips(away), balances(club)) == ((75, [75, 150]) if announced else (100, [75, 125]))


def test_conceding_before_the_others_have_a_turn_does_not_win_the_pool(site):
    club = paid_club(site, rounds=1).start()
    club.play(club.tables()[0], choose=lose)
    assert is_sound(site)
    assert [row["prize"] for row in club.view()["standings"]] == [75, 0, 0]


def test_a_fee_needs_prizes_unless_the_maker_says_that_there_are_none(site):
    body = {"name": "Cup", "rounds": 1, "rules": {"deals": 1}, "entry_fee": 25}
    refused(site.player().post("/v1/tournaments", body), 422, "invalid_tournament")
    ok(site.player().post("/v1/tournaments", body | {"prizes": []}), 201)


def test_the_largest_pool_is_a_number_that_javascript_reads_exactly():
    assert MOST_ENTRANTS * RANGES["entry_fee"][1] < 2**53


def test_fees_come_back_when_a_suspended_organiser_never_starts(site):
    club = paid_club(site)
    ok(site.operator.post(f"/v1/operator/players/{club.organiser.id}/suspend", WHY))
    club.wait(30 * DAY - 1)
    assert balances(club) == [75] * 3
    club.wait(1)
    assert (club.view()["end_reason"], balances(club)) == ("not_started", [100] * 3)
    assert is_sound(site)


def test_a_pause_ends_by_itself(site):
    club = paid_club(site).start()
    ok(site.operator.post(f"{club.path}/pause"))
    club.play_round()
    club.wait(7 * DAY)
    assert club.view()["round"] == 1
    club.wait(60)
    assert (club.view()["round"], club.view()["paused"]) == (2, False)
    assert is_sound(site)


def test_stalling_at_an_untimed_table_neither_holds_the_fees_nor_cuts_the_round_short(site):
    club = paid_club(site, rounds=1, rules={"deals": 3}).start()
    (table,) = club.tables()
    club.play(table, deals=1)
    wait_for_the_end(club, DAY, 10)
    assert site.nobody.view(table["id"])["closed_reason"] == "completed"
    assert is_sound(site)
    assert sum(balances(club)) == 300


def test_a_table_that_stays_paused_does_not_hold_the_fees(site):
    club = paid_club(site, rounds=1, rules={"turn_seconds": 60}).start()
    ok(site.operator.post(f"/v1/operator/tables/{club.tables()[0]['id']}/pause", WHY))
    wait_for_the_end(club, 15 * DAY, 5)
    assert balances(club) == [100] * 3
    assert "an operator intervened at table 1 of round 1: paused" in listed_acts(club)[0]


def test_a_tournament_that_is_running_at_the_upgrade_is_guarded_and_still_proved(
    site, earlier_release
):
    club = paid_club(site, 4).start()
    club.do("pause")
    club.play_round()
    upgrade(site, earlier_release)
    for answer in interferences(club.organiser, club):
        refused(answer, 403, "operator_needed")
    club.do("resume")
    club.wait()
    ok(site.operator.post(f"{club.path}/rounds/2/end", {"at_once": True}))
    assert is_sound(site)
    assert [event["data"] for event in club.events("rules_upgraded")] == [{"rules_version": 2}]
    assert club.tables(2)[0]["match_points"] == [0] * 4
    assert balances(club) == [75, 75, 75, 175]


@pytest.mark.parametrize("left", ["open", "paused", "stalled"])
def test_one_that_nobody_touches_after_the_upgrade_ends_all_the_same(site, earlier_release, left):
    club = paid_club(site)
    if left != "open":
        club.start()
    if left == "paused":
        club.do("pause")
        club.play_round()
    upgrade(site, earlier_release)
    assert is_sound(site)
    wait_for_the_end(club, 15 * DAY, 12)
    assert is_sound(site)
    assert sum(balances(club)) == 300
