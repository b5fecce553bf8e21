"""Seating and match points, held to a second reading of the rules."""

from collections import Counter
from itertools import product

import pytest

from tests.support.organising import Organising
from zole.tournaments import events as e
from zole.tournaments.scoring import match_points
from zole.tournaments.seating import draw_lot

PLACES = {3: [6, 4, 2], 4: [6, 4, 2, 0], 5: [6, 4, 2, 1, 0]}


def sizes_by_the_rules(players, seats, spare_tables):
    if players == 5:
        return [5]
    if seats == 3:
        spare, count = 4, players % 3
    elif spare_tables == "five" and players not in (3, 6, 7, 11):
        spare, count = 5, players % 4
    else:
        spare, count = 3, -players % 4
    return [seats] * ((players - spare * count) // seats) + [spare] * count


def match_points_by_the_rules(points):
    if points == (0, 0, 0, 0):
        return (2, 2, 2, 2)
    shares = []
    for own in points:
        better, tied = sum(other > own for other in points), points.count(own)
        shares.append(sum(PLACES[len(points)][better : better + tied]) // tied)
    return tuple(shares)


@pytest.mark.parametrize(("seats", "spare_tables"), [(4, "three"), (4, "five"), (3, "three")])
@pytest.mark.lengthy
def test_every_field_from_3_to_200_is_seated_and_scored_by_the_rules(seats, spare_tables):
    for players in range(3, 201):
        club = Organising(players, seed=players, rounds=3, seats=seats, spare_tables=spare_tables)
        lot = order = list(club.start().events(e.TournamentStarted)[0].lot)
        assert sorted(lot) == sorted(f"p{number}" for number in range(players))
        won, scored = Counter(), Counter()
        for round in (1, 2, 3):
            seating = club.seating
            assert list(map(len, seating)) == sizes_by_the_rules(players, seats, spare_tables)
            assert [player for table in seating for player in table] == order
            club.finish_round()
            keys = {}
            for result in (x for x in club.events(e.TableFinished) if x.round == round):
                assert result.match_points == match_points_by_the_rules(result.points)
                for seat, player in enumerate(seating[result.table - 1]):
                    latest = result.match_points[seat], result.points[seat]
                    won[player] += latest[0]
                    scored[player] += latest[1]
                    keys[player] = won[player], scored[player], *latest, -lot.index(player)
            order = sorted(lot, key=keys.get, reverse=True)
            if round < 3:
                club.advance()
        (finished,) = club.events(e.TournamentFinished)
        final = zip(finished.standings, finished.match_points, finished.points, strict=True)
        assert list(final) == [(x, won[x], scored[x]) for x in order]


@pytest.mark.parametrize(
    ("points", "expected"),
    [
        ((3, 3, -2, -4), (5, 5, 2, 0)),
        ((6, -1, -1, -4), (6, 3, 3, 0)),
        ((-4, 6, 2, -4), (1, 6, 4, 1)),
        ((1, 1, -3, 1), (4, 4, 0, 4)),
        ((0, 0, 0, 0), (2, 2, 2, 2)),
        ((0, 0, 0), (4, 4, 4)),
        ((5, 4, -1, -1, -7), (6, 4, 1, 1, 0)),
    ],
)
def test_tied_players_share_their_places(points, expected):
    assert match_points(points) == expected


@pytest.mark.parametrize("seats", [3, 4, 5])
def test_every_pattern_of_ties_is_scored_by_the_rules(seats):
    for ranks in product(range(seats), repeat=seats):
        points = tuple(rank * seats - sum(ranks) for rank in ranks)
        assert match_points(points) == match_points_by_the_rules(points)


def test_the_lot_depends_on_the_seed_and_the_entropy_and_not_on_the_order_of_entry():
    field, seed, entropy = [f"p{number}" for number in range(12)], "01" * 32, "00" * 32
    lot = draw_lot(seed, entropy, field)
    assert draw_lot(seed, entropy, reversed(field)) == lot
    assert draw_lot("02" * 32, entropy, field) != lot
    assert draw_lot(seed, "03" * 32, field) != lot


def test_the_lot_gives_every_order_about_as_often():
    orders = Counter(draw_lot(f"{seed:064x}", "00" * 32, "abc") for seed in range(6000))
    assert len(orders) == 6
    assert all(900 < count < 1100 for count in orders.values())
