"""Ratings and the leaderboard."""

from marshmallow import Schema, fields

from zole_service.http.fields import EXAMPLE_ID, Answer, always, list_of
from zole_service.http.paging import next_number, page_size, skipped


class PlayerRating(Answer):
    player = always(fields.String, "The player's id.", EXAMPLE_ID)
    name = always(fields.String, "Null once the player is erased.", "Anna", null=True)
    rank = always(fields.Integer, "On the leaderboard, from 1. Null if unrated.", 1, null=True)
    rating = always(fields.Float, "`mu` less three times `sigma`. It starts at 0.", 3.25)
    mu = always(fields.Float, "The estimate of skill.", 27.87)
    sigma = always(fields.Float, "Its uncertainty.", 8.21)
    tables = always(fields.Integer, "Rated tables played.", 1)


class LeaderboardQuery(Schema):
    after = skipped("The last rank that you have.")
    limit = page_size()


class Leaderboard(Answer):
    players = list_of(PlayerRating, "Best first.")
    next = next_number()
