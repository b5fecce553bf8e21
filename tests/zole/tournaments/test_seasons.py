from itertools import combinations, pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from zole.tournaments.seasons import Scoring, Stage, StageResult, season_standings


def stage(*rows):
    """From `(entrant, match points, points)`, best first."""
    return Stage({id: StageResult(n, *own) for n, (id, *own) in enumerate(rows, 1)}, len(rows))


_TOTALS = st.tuples(st.integers(-2, 8), st.integers(-5, 5))
_STAGE = st.dictionaries(st.sampled_from("abcdefgh"), _TOTALS, min_size=3).map(
    lambda rows: stage(*((id, *rows[id]) for id in sorted(rows, key=rows.get, reverse=True)))
)
_SCORING = st.builds(
    Scoring, st.none() | st.integers(1, 7), st.sampled_from(["match_points", "places"])
)


def best_possible(entrant, stages, scoring):
    """By trying every choice of stages."""
    if scoring.by == "places":
        own = [each.results.get(entrant, StageResult(each.field + 1, 0, 0)) for each in stages]
        values = [(-result.place, result.points) for result in own]
    else:
        values = [each.results[entrant][1:3] for each in stages if entrant in each.results]
    choices = combinations(values, min(len(values), scoring.counted or len(values)))
    return max(tuple(map(sum, zip(*choice, strict=True))) for choice in choices)


@settings(max_examples=100)
@given(st.lists(st.none() | _STAGE, max_size=6), _SCORING)
def test_a_season_follows_from_its_stages(stages, scoring):
    rows, played = season_standings(stages, scoring), [each for each in stages if each]
    assert sorted(row.entrant for row in rows) == sorted({e for s in played for e in s.results})
    for row in rows:
        shown = [result and result._replace(counted=False) for result in row.results]
        assert shown == [each and each.results.get(row.entrant) for each in stages]
        total = -row.places if scoring.by == "places" else row.match_points
        assert (total, row.points) == best_possible(row.entrant, played, scoring)
        counted = [result for result in row.results if result and result.counted]
        assert len(counted) <= (scoring.counted or len(played))
        assert row.match_points == sum(result.match_points for result in counted)
        assert row.points == sum(result.points for result in counted)
        assert row.stages_won == sum(next(iter(each.results)) == row.entrant for each in played)
    for above, below in pairwise(rows):
        if scoring.by == "places":
            first, second = ((-r.places, r.stages_won, r.points) for r in (above, below))
        else:
            first, second = ((r.match_points, r.points) for r in (above, below))
        assert first >= second


def test_by_places_a_missed_stage_is_one_below_its_last_and_wins_break_a_tie():
    stages = [
        stage(("a", 9, 1), ("b", 8, 50), ("c", 7, 0), ("d", 0, 0)),
        stage(("c", 9, 0), ("b", 8, 50), ("a", 7, 1)),
    ]
    rows = season_standings(stages, Scoring(by="places"))
    assert [(row.entrant, row.places) for row in rows] == [("a", 4), ("c", 4), ("b", 4), ("d", 8)]


def test_those_who_are_level_go_by_the_latest_stage():
    stages = [stage(("a", 6, 1), ("b", 4, 0)), stage(("b", 6, 1), ("a", 4, 0))]
    assert [row.entrant for row in season_standings(stages, Scoring())] == ["b", "a"]
