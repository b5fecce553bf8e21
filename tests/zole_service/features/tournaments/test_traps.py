"""The ways in which tournaments hang, lose a result, or trap a player."""

import pytest

from tests.support import layout
from tests.support.clients import ok
from tests.support.histories import run_zole
from tests.support.service import catch_up, run_task
from tests.support.tournaments import Club
from zole.instants import format_instant
from zole_service.features.tables.repository import Tables
from zole_service.store_format import migrate

WHY = {"reason": "dispute", "note": "A test."}


def seated(club, round=None):
    return [player for table in club.tables(round) for player in table["players"]]


def test_an_untimed_table_at_which_nobody_moves_ends_at_the_time_limit(site):
    club = Club(site, 6, round_minutes=50, rules={"deals": 2}).start()
    moving, stuck = club.tables()
    club.play(moving)
    club.wait(50 * 60)
    assert site.nobody.view(stuck["id"])["last_deal"]
    for _ in range(8):
        club.wait(60)
    assert site.nobody.view(stuck["id"])["deals_played"] == 1
    assert sorted(seated(club, 2)) == sorted(moving["players"])


def test_a_table_that_stays_paused_is_stopped_after_the_overtime_with_its_scores(site):
    club = Club(site, 3, round_minutes=50, rules={"deals": 2, "turn_seconds": 10}).start()
    (table,) = club.tables()
    scores = [seat["score"] for seat in club.play(table, deals=1)["seats"]]
    ok(site.operator.post(f"/v1/operator/tables/{table['id']}/pause", WHY))
    club.wait(50 * 60)
    club.wait(299)
    assert site.nobody.view(table["id"])["status"] == "paused"
    club.wait(1)
    assert (club.tables(1)[0]["finished"], club.tables(1)[0]["points"]) == (True, scores)
    assert run_zole("audit", "verify", site=site).exit_code == 0


def test_a_table_that_cannot_be_read_is_written_off_when_the_round_is_stopped(site):
    club = Club(site, 6, rounds=1).start()
    sound, damaged = club.tables()
    club.play(sound)
    site.service.redis.xadd(layout.stream(damaged["id"]), {"h": "x", "m": "x", "b": "x"}, "999-0")
    club.do("rounds/1/end", {"at_once": True})
    site.run_due()
    assert club.view()["status"] == "finished"
    assert [club.totals()[player] for player in damaged["players"]] == [(0, 0)] * 3


def test_the_last_tables_result_is_in_the_final_standings(site):
    club = Club(site, 6, rounds=1).start()
    first, last = club.tables()
    club.play(first)
    site.run_due()
    assert club.view()["status"] == "playing"
    scores = [seat["score"] for seat in club.play(last)["seats"]]
    site.run_due()
    finished = club.events()[-1]["data"]
    final = dict(zip(finished["standings"], finished["points"], strict=True))
    assert any(scores)
    assert [final[player] for player in last["players"]] == scores


def test_when_everyone_withdraws_before_the_start_it_is_cancelled(site):
    club = Club(site, 3, starts_at=format_instant(site.time.now + 60_000))
    for player in club.players:
        club.withdraw(player)
    club.wait()
    assert (club.view()["status"], club.view()["end_reason"]) == ("cancelled", "too_few_players")


def test_when_everyone_withdraws_during_a_round_it_finishes_and_the_round_counts(site):
    club = Club(site, 4, rules={"turn_seconds": 10}).start()
    for player in club.players:
        club.withdraw(player)
    for _ in range(14):
        club.wait(10)
    assert (club.view()["status"], club.view()["end_reason"]) == ("finished", "too_few_players")
    assert sum(won for won, _ in club.totals().values()) >= 8


def test_an_entry_during_seating_waits_for_the_next_round_and_is_not_lost(site):
    club = Club(site, 4, rounds=3).start()
    club.play_round()
    site.advance(60)
    for task in site.lease_due():
        run_task(site.service, task)
    assert (len(club.events("round_seated")), club.view()["round"]) == (2, 1)
    club.enter(late := site.player("Late"))
    site.run_due()
    assert late.id not in seated(club, 2)
    club.play_round()
    club.wait()
    assert sorted(seated(club, 3)) == sorted(club.players)


def test_withdrawing_and_returning_keeps_a_bad_result_and_the_same_place(site):
    club = Club(site, 8).start()
    club.play_round()
    before = club.view()["standings"]
    loser = before[-1]["player"]
    assert club.withdraw(loser)["you"]["status"] == "withdrawn"
    assert club.enter(club.players[loser])["standings"] == before
    club.wait()
    assert seated(club, 2)[-1] == loser


@pytest.mark.parametrize("moment", ["in play", "paused", "last round", "suspended", "finished"])
def test_a_player_can_always_withdraw(site, moment):
    club = Club(site, 4, rounds=1 if moment in ("last round", "finished") else 2).start()
    player = next(iter(club.players))
    if moment == "paused":
        club.do("pause")
    if moment in ("paused", "finished"):
        club.play_round()
    if moment == "suspended":
        site.service.players.set_suspended(player, True)
    for _ in range(2):
        status = club.withdraw(player)["you"]["status"]
    assert status == ("active" if moment == "finished" else "withdrawn")


@pytest.mark.parametrize("steps_done", range(4))
def test_a_restart_between_the_last_close_and_the_next_seating_loses_nothing(
    site, start_site, steps_done
):
    club = Club(site, 6, break_seconds=0).start()
    site.run_due()
    for table in club.tables():
        club.play(table)
    if steps_done:
        catch_up(site.service)
    for step in range(1, steps_done):
        for task in site.lease_due():
            if step < steps_done - 1:  # The last step's jobs die with their worker.
                run_task(site.service, task)
    club.site = start_site()
    club.wait(5)
    assert sorted(seated(club, 2)) == sorted(club.players)
    assert len(club.events("round_seated")) == len(club.events("round_started")) == 2


def test_a_crash_while_the_tables_are_being_made_makes_each_once(site, monkeypatch):
    club, create, made = (
        Club(site, 9, starts_at=format_instant(site.time.now + 1)),
        Tables.create,
        [],
    )

    def create_one_then_die(*arguments, **options):
        if made:
            raise SystemExit
        made.append(create(*arguments, **options))
        return made[0]

    monkeypatch.setattr(Tables, "create", create_one_then_die)
    with pytest.raises(SystemExit):
        club.wait(1)
    monkeypatch.undo()
    assert club.view()["round"] == 0
    club.wait(5)
    assert sorted(site.service.tables.ids()) == sorted(table["id"] for table in club.tables(1))


def test_a_round_that_format_2_had_still_to_direct_gets_its_tables(site):
    club = Club(site, 6, starts_at=format_instant(site.time.now + 1))
    site.advance(1)
    run_task(site.service, *site.lease_due())
    client, schedule = site.service.redis, site.service.schedule
    client.delete(*client.keys("zole:*:outbox"))
    for task in ("direct_round", "tournament_payouts"):
        schedule.wake(task, {club.view()["id"]: 1}, site.time.now)
    assert club.view()["round"] == 0

    migrate(site.service, done=())
    assert site.run_due() == []
    assert sorted(seated(club, 1)) == sorted(club.players)


def test_a_rebuild_collects_a_result_whose_outbox_entry_was_lost(site):
    club = Club(site, 3, rounds=1).start()
    site.run_due()
    club.play(club.tables()[0])
    site.service.redis.delete(*site.service.redis.keys("zole:*:outbox"))
    site.run_due()
    assert club.view()["status"] == "playing"
    rebuilt = run_zole("rebuild", site=site)
    # The register reads the same outbox, so it missed the table's end too.
    assert (rebuilt.exit_code, "it is unregistered" in rebuilt.output) == (1, True)
    assert club.view()["status"] == "finished"
