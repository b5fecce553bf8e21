import pytest

from zole_bots import play_match


def test_a_bot_against_itself_scores_exactly_nothing():
    figures = play_match("easy", "easy", deals=20)
    assert (figures["points_per_deal"], figures["ci95"]) == (0, 0)


def test_the_split_accounts_for_every_playing_and_every_point():
    figures = play_match("medium", "easy", deals=40, seed=3)
    assert sum(row["played"] for row in figures["split"]) == 120
    shares = sum(row["points_per_deal"] for row in figures["split"])
    assert shares == pytest.approx(figures["points_per_deal"], abs=0.001)


def test_medium_beats_easy():
    figures = play_match("medium", "easy", deals=150, seed=1)
    assert figures["points_per_deal"] > figures["ci95"] > 0


def test_the_figures_follow_the_seed_and_not_the_number_of_processes():
    def figures(seed, processes):
        return play_match("expert", "easy", deals=4, seed=seed, samples=8, processes=processes)

    assert figures(1, 1) == figures(1, 2)
    assert figures(1, 1)["split"] != figures(2, 1)["split"]
