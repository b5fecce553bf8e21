import json
import random
from itertools import permutations

import pytest

from tests.zole_bots.tables import played_at_random
from zole_bots import CollusionReport, review_deal

NAMES = ("ann", "bob", "cat", "dan")


def one_choice_each(errors):
    """A review in which seat 0 declares, and seats 1 and 2 each pick one of two cards."""
    options = [{"payment_lost": 0}, {"payment_lost": 3}]
    cards = [
        {
            "seat": seat,
            "payment_lost": 3 * error,
            "shift": [6 * error, -3 * error, -3 * error],
            "options": options,
        }
        for seat, error in enumerate(errors, start=1)
    ]
    return {
        "reviewed": True,
        "seats": 3,
        "players": [0, 1, 2],
        "declarer": 0,
        "cards": cards,
        "concession": None,
    }


def summary_of(chance_of_error, rounds=40):
    dice, report = random.Random(1), CollusionReport()
    for seated in list(permutations(NAMES, 3)) * rounds:
        errors = [dice.random() < chance_of_error(name, seated[0]) for name in seated[1:]]
        report.add(one_choice_each(errors), seated)
    return json.loads(json.dumps(report.summary(), allow_nan=False))


def flagged(summary):
    return [(p["giver"], p["receiver"]) for p in summary["pairs"] if p["finding"] == "stands_out"]


def throws_to_bob(defender, declarer):
    return 0.8 if (defender, declarer) == ("ann", "bob") else 0.2


def test_a_defender_who_errs_for_one_declarer_stands_out_and_comes_first():
    summary = summary_of(throws_to_bob)
    assert flagged(summary) == [("ann", "bob")]
    assert (summary["pairs"][0]["giver"], summary["pairs"][0]["deals_defending"]) == ("ann", 160)


def test_a_weak_player_gives_most_and_does_not_stand_out():
    summary = summary_of(lambda defender, _: 0.8 if defender == "ann" else 0.2)
    assert (summary["players"][0]["player"], flagged(summary)) == ("ann", [])


def test_a_declarer_who_fools_everyone_makes_nobody_stand_out():
    assert flagged(summary_of(lambda _, declarer: 0.8 if declarer == "bob" else 0.2)) == []


def test_a_few_deals_support_no_finding_at_all():
    summary = summary_of(throws_to_bob, rounds=4)
    assert {(pair["finding"], pair["z"]) for pair in summary["pairs"]} == {("too_few_deals", None)}
    assert summary["pairs_tested"] == 0


def test_gifts_go_from_the_giver_to_those_who_gained_and_unnamed_seats_are_left_out():
    report = CollusionReport()
    report.add(one_choice_each([True, True]), ["ann", "bob", None])
    summary = report.summary()
    assert [(row["player"], row["given"], row["ci95"]) for row in summary["players"]] == [
        ("bob", 3, None),
        ("ann", 0, None),
    ]
    given = {(pair["giver"], pair["receiver"]): pair["given"] for pair in summary["pairs"]}
    assert given == {("bob", "ann"): 6, ("ann", "bob"): 0}


def test_real_reviews_are_counted_and_those_of_galds_are_set_apart():
    report, lost = CollusionReport(), 0
    for seed, contract in enumerate(["lielais", "zole", "mazais", "galds"]):
        review = review_deal(played_at_random(contract, seed, seats=4))
        lost += sum(card["payment_lost"] for card in review["cards"])
        report.add(review, NAMES)
    summary = report.summary()
    assert (summary["deals"], summary["deals_not_reviewed"]) == (3, 1)
    assert sum(row["given"] for row in summary["players"]) == lost > 0


def test_an_empty_report_is_empty_and_a_wrong_seating_is_refused():
    report = CollusionReport()
    assert report.summary()["pairs"] == []
    with pytest.raises(ValueError, match="3 seats, but 4"):
        report.add(one_choice_each([True, True]), NAMES)
