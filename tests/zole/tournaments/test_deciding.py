"""A tournament from entry to final standings."""

import pytest

from tests.support.driving import OPERATOR, SERVICE, player, refusal
from tests.support.organising import Organising
from zole import Rules, Seed
from zole.shuffle import entropy_digest
from zole.tournaments import commands as c
from zole.tournaments import events as e
from zole.tournaments.standings import standings
from zole.tournaments.terms import MOST_BOTS
from zole.tournaments.timing import next_due


def totals(club):
    return {row.entrant: row[1:] for row in standings(club.tournament)}


@pytest.mark.parametrize(
    "regulations",
    [
        {"rounds": 0},
        {"seats": 5},
        {"rules": Rules.of()},
        {"rules": Rules.of(deals=4, stake=1)},
        {"starts_at": 5},
        {"prizes": (50,)},
        {"entry_fee": 10, "prizes": (60, 50)},
        {"entry_fee": 10, "prizes": (20, 50)},
        {"entry_fee": 10, "prizes": (50, 0)},
    ],
)
def test_unsound_regulations_are_refused(regulations):
    assert refusal(Organising, **regulations) == "invalid_tournament"


def test_only_an_operators_tournament_is_rated():
    assert refusal(Organising, rated=True) == "forbidden"
    assert Organising(rated=True, by=OPERATOR).tournament.regulations.rated


@pytest.mark.parametrize(
    "action",
    [c.Start(), c.AddBot("easy"), c.Remove("p1"), c.Pause(), c.Resume(), c.EndRound(1), c.Cancel()],
)
def test_an_entrant_cannot_do_what_the_organiser_does(action):
    assert refusal(Organising().send, action, player(0)) == "not_organiser"


def test_it_starts_at_its_time_and_no_sooner():
    club = Organising(starts_at=2_000_000)
    assert refusal(club.send, c.Advance(), SERVICE) == "not_due"
    club.advance()
    assert (club.now, club.tournament.status) == (2_000_000, "playing")


def test_too_small_a_field_cannot_be_started_and_is_cancelled_at_its_time():
    club = Organising(2, starts_at=2_000_000, entry_fee=10)
    assert refusal(club.send, c.Start(), OPERATOR) == "too_few_players"
    refunds = [e.FeeRefunded(x, 10, f"fee of {x}") for x in ("p0", "p1")]
    assert club.advance() == [*refunds, e.TournamentCancelled("too_few_players")]


def test_the_lot_is_drawn_only_from_the_committed_seed():
    club = Organising()
    other = Seed(club.tournament.lot_seed.commitment, "00" * 32)
    club.tournament = club.tournament._replace(lot_seed=other)
    assert refusal(club.start) == "wrong_seed"


def test_an_entrants_entropy_changes_the_lot():
    plain, stirred = Organising(11), Organising(11)
    plain.enter("p11")
    stirred.enter("p11", entropy_digest("mine"))
    assert plain.start().seating != stirred.start().seating


def test_the_last_tables_result_counts_and_finishes_the_tournament():
    club = Organising(8, rounds=1).start()
    club.report(1, (3, 1, -1, -3))
    assert club.tournament.status == "playing"
    *_, finished = club.report(2, (-9, -9, -9, 27))
    assert (finished.standings[0], finished.match_points[0], finished.points[0]) == (
        club.seating[1][3],
        6,
        27,
    )


def test_a_result_that_comes_twice_or_a_round_late_counts_once():
    club = Organising(8).start()
    club.report(1)
    assert club.report(1) == []
    club.report(2)
    club.advance()
    assert club.send(c.RecordResult(1, 2, (3, -1, -1, -1), (), "ab"), SERVICE) == []


def test_the_running_round_counts_in_live_standings_as_it_stands():
    club = Organising(8).start()
    assert set(totals(club).values()) == {(0, 0)}
    club.send(c.RecordScores(1, 2, 2, (-2, -2, 6, -2)), SERVICE)
    assert club.send(c.RecordScores(1, 2, 1, (3, -1, -1, -1)), SERVICE) == []
    live = totals(club)
    assert [live[x] for x in club.seating[1]] == [(2, -2), (2, -2), (6, 6), (2, -2)]
    assert {live[x] for x in club.seating[0]} == {(0, 0)}


def test_the_next_round_waits_for_the_break_and_for_a_pause_to_end():
    club = Organising(break_seconds=30).start()
    club.send(c.Pause())
    club.finish_round()
    assert next_due(club.tournament) is None
    club.send(c.Resume())
    assert next_due(club.tournament) == club.now + 30_000
    assert [type(event) for event in club.advance()] == [e.RoundSeated]


def test_a_round_with_a_stuck_table_is_called_then_stopped_then_written_off():
    club = Organising(8, round_minutes=50).start()
    started = club.now
    club.report(1)
    (called,) = club.advance()
    assert (club.now, called.called_by) == (started + 50 * 60_000, "clock")
    assert refusal(club.send, c.WriteOffTable(1, 2), SERVICE) == "not_due"
    assert club.advance() == [e.RoundStopped(1, "clock")]
    assert club.now == called.stops_at
    written_off = e.TableFinished(1, 2, (0, 0, 0, 0), (0, 0, 0, 0), None, 0, ())
    assert club.send(c.WriteOffTable(1, 2), SERVICE) == [written_off, e.RoundFinished(1)]


def test_a_rounds_time_runs_from_when_its_tables_exist():
    club = Organising(round_minutes=1)
    club.send(c.Start())
    club.now += 500_000
    assert refusal(club.send, c.EndRound(1)) == "round_not_running"
    assert club.start_round() == [e.RoundStarted(1, club.now + 60_000)]
    assert club.start_round() == []


def test_ending_a_round_again_changes_nothing_and_never_ends_the_next():
    club = Organising().start()
    assert [type(event) for event in club.send(c.EndRound(1))] == [e.TimeCalled]
    assert club.send(c.EndRound(1)) == []
    assert club.send(c.EndRound(1, at_once=True)) == [e.RoundStopped(1, "organiser")]
    assert club.send(c.EndRound(1)) == club.send(c.EndRound(1, at_once=True)) == []
    club.finish_round()
    club.advance()
    assert refusal(club.send, c.EndRound(1)) == "round_not_running"


def test_when_everyone_withdraws_it_finishes_and_the_standings_stand():
    club = Organising(4, rounds=3).start()
    for number in range(3):
        club.send(c.AddBot("easy"))
        club.withdraw(f"p{number}")
    club.withdraw("p3")
    club.report(1, (3, 1, -1, -3))
    (finished,) = club.advance()
    assert (finished.reason, finished.points[0]) == ("too_few_players", 3)


def test_a_latecomer_enters_the_next_round_with_nothing():
    club = Organising(4).start()
    club.enter("late")
    assert "late" not in club.seating[0]
    club.report(1, (3, 1, -1, -3))
    club.advance()
    assert (len(club.seating[0]), totals(club)["late"]) == (5, (0, 0))
    assert refusal(club.enter, "later") == "entries_closed"


def test_withdrawing_and_returning_gains_nothing():
    steady, restless = (Organising(9, entry_fee=10) for _ in range(2))
    restless.withdraw("p0")
    restless.enter("p0")
    for club in (steady.start(), restless.start()):
        club.report(1)
    for entrant in restless.seating[0] + restless.seating[1]:
        assert restless.withdraw(entrant) == [e.PlayerWithdrew(entrant)]
        assert restless.enter(entrant) == [e.PlayerReturned(entrant)]
    for club in (steady, restless):
        club.finish_round()
        club.advance()
    assert restless.tournament == steady.tournament


def test_someone_away_for_a_whole_round_keeps_the_result_and_is_seated_only_on_returning():
    club = Organising(4, rounds=3).start()
    absent = club.seating[0][0]
    club.report(1, (3, -1, -1, -1), absent=(0,))
    club.advance()
    assert absent not in club.seating[0]
    assert totals(club)[absent] == (6, 3)
    club.enter(absent)
    club.finish_round()
    club.advance()
    assert absent in club.seating[0]


@pytest.mark.parametrize("started", [False, True])
def test_a_removed_player_cannot_return_and_is_refunded_only_before_the_start(started):
    club = Organising(entry_fee=10)
    if started:
        club.start()
    club.send(c.Remove("p1"), OPERATOR)
    assert refusal(club.enter, "p1") == "entrant_removed"
    assert club.tournament.pool == (40 if started else 30)


def test_bots_fill_the_field_up_to_a_limit():
    club = Organising(1)
    for _ in range(MOST_BOTS):
        club.send(c.AddBot("easy"))
    assert refusal(club.send, c.AddBot("easy")) == "too_many_bots"
    club.send(c.Remove("bot-1"))
    assert club.send(c.AddBot("medium")) == [e.BotEntered(f"bot-{MOST_BOTS + 1}", "medium")]


def test_nobody_enters_a_paid_tournament_without_a_payment():
    club = Organising(0, entry_fee=10)
    assert refusal(club.send, c.Enter(), player(0)) == "fee_due"
    assert club.send(c.Enter(payment="fee"), player(0)) == [e.PlayerEntered("p0", 10, "fee", None)]


def test_prizes_go_to_people_by_place_and_pass_over_a_bot():
    club = Organising(3, rounds=1, entry_fee=25, prizes=(50, 30))
    club.send(c.AddBot("easy"))
    scores = {"bot-1": 9, "p2": 1, "p0": -4, "p1": -6}
    club.start().report(1, [scores[entrant] for entrant in club.seating[0]])
    assert club.tournament.prizes == (e.PrizeAwarded("p2", 1, 37), e.PrizeAwarded("p0", 2, 22))


def test_a_latecomer_who_was_never_seated_is_refunded_and_wins_nothing():
    club = Organising(3, entry_fee=10, prizes=(25, 25, 25, 25)).start()
    club.enter("late")
    club.withdraw("p0")
    club.withdraw("p1")
    club.finish_round()
    club.advance()
    assert club.events(e.FeeRefunded) == [e.FeeRefunded("late", 10, "fee of late")]
    assert [prize.chips for prize in club.tournament.prizes] == [7, 7, 7]


def test_an_operators_act_at_a_table_is_recorded_once():
    club, act = Organising().start(), c.RecordIntervention(1, 1, 17, "paused", "dispute")
    assert club.send(act, SERVICE) == [e.OperatorIntervened(1, 1, 17, "paused", "dispute")]
    assert club.send(act, SERVICE) == []
