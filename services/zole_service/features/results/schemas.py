"""Score sheets, statistics, privacy, ratings and the leaderboard."""

from typing import get_args

from marshmallow import Schema, fields, validate

from zole import terms
from zole_service.features.results.ratings.periods import Length
from zole_service.features.results.score_sheet import LineKind
from zole_service.features.tables.schemas.rules import Rake
from zole_service.features.tables.schemas.shares import ShareQuery
from zole_service.features.tables.schemas.views import PaymentPart, Pules, Seat
from zole_service.http.fields import (
    EXAMPLE_ID,
    Answer,
    Flag,
    about,
    always,
    list_of,
    one_of,
    open_enum,
    time,
)
from zole_service.http.paging import next_number, page_size, skipped


class SheetQuery(ShareQuery):
    after = skipped("The number of the last line that you have.")
    limit = page_size(100, 500)


class SheetLine(Answer):
    line = always(fields.Integer, "Counted from 1.", 1)
    kind = open_enum(LineKind, "A finished deal, a voided one, or the pules paid at the close.")
    seq = always(fields.Integer, "The event that wrote it.", 71)
    at = time("When it was written.")
    deal = always(fields.Integer, "Null on the line of the pules.", 1, null=True)
    dealer = always(fields.Integer, "The dealer's seat.", 2, null=True)
    contract = open_enum(terms.Contract, "Null unless one was played.", null=True)
    declarer = always(fields.Integer, "Null too in galds, galdins and rondo.", 0, null=True)
    outcome = open_enum(terms.Outcome, "For the declarer. Null unless finished.", null=True)
    grade = open_enum(terms.Grade, "The row of the payment table, where one applies.", null=True)
    void_reason = open_enum(terms.VoidReason, "Null unless voided.", null=True)
    payments = list_of(fields.Integer, "Points by seat. They sum to zero.", [2, -1, -1])
    totals = list_of(fields.Integer, "The running totals, by seat.", [2, -1, -1])
    pules = always(Pules, "Those open after this line.")


class Debt(Answer):
    debtor = always(fields.Integer, "The seat that pays.", 1)
    creditor = always(fields.Integer, "The seat that is paid.", 0)
    points = always(fields.Integer, "Always more than 0.", 7)
    chips = always(fields.Integer, "Points times the stake, or 0 unless the table `counts`.", 35)


class SheetReversal(Answer):
    deal = always(fields.Integer, "Null for the whole table.", 2, null=True)
    reason = open_enum(terms.Reason, "The operator's.", null=True)


class ScoreSheet(Answer):
    table = always(fields.String, "The table's id.", EXAMPLE_ID)
    version = always(fields.Integer, "The sheet is exact up to this event.", 75)
    status = open_enum(terms.Status, "The table's.")
    stake = always(fields.Integer, "Chips a point.", 5)
    counts = always(fields.Boolean, "False with bots or preset deals: no chips are owed.", True)
    seats = list_of(Seat, "The sheet's columns.")
    lines = list_of(SheetLine, "Oldest first.")
    totals = list_of(fields.Integer, "The whole table's so far, in points by seat.", [2, -1, -1])
    pules = always(Pules, "Those open now.")
    closing_parts = list_of(PaymentPart, "They add up to the line of the pules, at the close.")
    reversals = list_of(SheetReversal, "Payments that an operator gave back. Their lines stay.")
    payable = list_of(fields.Integer, "`totals`, less what was reversed.", [2, -1, -1])
    rake = always(Rake, "The house's share of each net win.", null=True)
    rake_chips = list_of(fields.Integer, "What it takes of each seat, after reversals.", [1, 0, 0])
    debts = list_of(Debt, "Who owes whom, by `payable`. Null until the table closes.", null=True)
    next = next_number()


class ContractStatistics(Answer):
    contract = open_enum(terms.Contract, "The contract.")
    played = always(fields.Integer, "Deals in which the player held cards.", 40)
    won = always(fields.Integer, "Of those, won by their side; with no declarer, paid.", 22)
    declared = always(fields.Integer, "Of those played, as the declarer.", 14)
    declared_won = always(fields.Integer, "Of those declared, won.", 11)
    points = always(fields.Integer, "Won less lost, also while sitting out.", 9)


class Statistics(Answer):
    player = always(fields.String, "The player's id.", EXAMPLE_ID)
    tables = always(fields.Integer, "Closed tables with a finished deal.", 3)
    deals = always(fields.Integer, "Finished deals, passed out or sat out too.", 72)
    points = always(fields.Integer, "Won less lost, the closing pules included.", 18)
    contracts = list_of(ContractStatistics, "One for every contract.")


class NewPrivacy(Schema):
    hide_history = Flag(required=True, metadata=about("Hide it from strangers.", True))


class PrivacySettings(Answer):
    hide_history = always(fields.Boolean, "Your own choice.", True)
    hidden_by_operator = always(fields.Boolean, "Everyone's is hidden, whatever they chose.", False)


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
