"""Ratings and the leaderboard."""

from typing import get_args

from marshmallow import Schema, fields, validate

from zole_service.features.results.ratings.periods import Length
from zole_service.http.fields import EXAMPLE_ID, Answer, about, always, list_of, one_of
from zole_service.http.paging import next_number, page_size, skipped


class PlayerRating(Answer):
    player = always(fields.String, "The player's id.", EXAMPLE_ID)
    name = always(fields.String, "Null once the player is erased.", "Anna", null=True)
    rank = always(fields.Integer, "On the leaderboard, from 1. Null if not on it.", 1, null=True)
    rating = always(fields.Float, "`mu` less three times `sigma`. It starts at 0.", 3.25)
    mu = always(fields.Float, "The estimate of skill.", 27.87)
    sigma = always(fields.Float, "Its uncertainty.", 8.21)
    tables = always(fields.Integer, "Rated tables played.", 1)


class LeaderboardQuery(Schema):
    after = skipped("The last rank that you have.")
    limit = page_size()
    period = one_of(
        ("all", *get_args(Length)),
        "All time, or this week's or month's tables alone, by the calendar in UTC.",
        load_default="all",
    )
    previous = fields.Boolean(
        load_default=False, metadata=about("Last week or last month, in place of this one.", False)
    )
    around = fields.String(
        validate=validate.Regexp(r"^(me|[0-9a-f]{20})$", error="Must be `me` or a player's id."),
        metadata=about("In place of `after`: the page with this player in its middle.", "me"),
    )


class Leaderboard(Answer):
    players = list_of(PlayerRating, "Best first.")
    next = next_number()
