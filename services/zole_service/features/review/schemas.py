"""A deal's review, and the operators' report on payments given away."""

from marshmallow import fields

from zole import terms
from zole_service.features.review.sample import DEFAULT_DEALS
from zole_service.http.fields import (
    EXAMPLE_ID,
    Answer,
    about,
    always,
    list_of,
    open_enum,
    some_id,
    time,
)
from zole_service.http.paging import number
from zole_service.http.periods import PeriodQuery

_SHIFT = "How it moved each seat's payment, in points."


class BeingMade(Answer):
    status = open_enum(["pending"], "Ask again after `Retry-After` seconds.")
    deals = fields.Integer(metadata=about("For a report: the deals that are done so far.", 120))


class _Cost(Answer):
    points_lost = always(fields.Integer, "Card points, for its side. Null in mazais.", 4, null=True)
    payment_lost = always(fields.Integer, "Points of payment, for its player.", 0)


class CardOption(_Cost):
    card = always(fields.String, "The card.", "AC")


class ReviewedCard(CardOption):
    trick = always(fields.Integer, "Counted from 1.", 1)
    seat = always(fields.Integer, "Who played it.", 0)
    shift = list_of(fields.Integer, _SHIFT, [0, 0, 0])
    best = list_of(fields.String, "The best cards, with every hand open.", ["QC", "QS"])
    options = list_of(CardOption, "Every legal card, and what it would have cost.")


class ReviewedConcession(_Cost):
    seat = always(fields.Integer, "The declarer.", 0)
    shift = list_of(fields.Integer, _SHIFT, [-2, 1, 1])


class Par(Answer):
    points = always(fields.Integer, "The declarer's card points. Null in mazais.", 73, null=True)
    payments = list_of(fields.Integer, "Points by seat, without pules.", [2, -1, -1])


class DealReview(Answer):
    format = always(fields.Integer, "The version of this object.", 1)
    table = always(fields.String, "The table's id.", EXAMPLE_ID)
    deal = always(fields.Integer, "The deal's number.", 1)
    contract = open_enum(terms.Contract, "Null if the deal was passed out.", null=True)
    declarer = always(fields.Integer, "The declarer's seat.", 0, null=True)
    players = list_of(fields.Integer, "The three seats that played, forehand first.", [0, 1, 2])
    seats = always(fields.Integer, "How many seats the table has.", 3)
    reviewed = always(fields.Boolean, "False, with no cards, where nobody declared.", True)
    par = always(Par, "The result of best play by all, from the first lead.", null=True)
    cards = list_of(ReviewedCard, "In the order of play.")
    concession = always(ReviewedConcession, "Null unless the declarer conceded.", null=True)


class GiveawayQuery(PeriodQuery):
    player = some_id("Only this player's tables.")
    deals = number(
        1, 10_000, "The most deals to review, from the newest tables.", load_default=DEFAULT_DEALS
    )
    limit = number(1, 1000, "The most players, and the most pairs, to list.", load_default=100)


class ErrorRate(Answer):
    deals_with_a_choice = always(fields.Integer, "Defended deals in which a card mattered.", 31)
    error_ratio = always(
        fields.Float, "Costly cards, over the number that random play makes.", 0.4, null=True
    )


class _Given(ErrorRate):
    deals = always(fields.Integer, "The sample: reviewed deals.", 120)
    given = always(fields.Integer, "Points of payment given away.", 96)
    given_per_deal = always(fields.Float, "Their mean.", 0.8)
    ci95 = always(fields.Float, "Half the width of the mean's 95% interval.", 0.2, null=True)
    deals_defending = always(fields.Integer, "Of the deals, those as a defender.", 80)
    given_defending = always(fields.Integer, "Of the points, those given as a defender.", 40)


class PlayerGiveaways(_Given):
    player = always(fields.String, "The player's id.", EXAMPLE_ID)
    name = always(fields.String, "Null once the player is erased.", "Anna", null=True)


class PairGiveaways(_Given):
    giver = always(fields.String, "Who gave the points away.", EXAMPLE_ID)
    giver_name = always(fields.String, "Null once the player is erased.", "Anna", null=True)
    receiver = always(fields.String, "Who got them.", EXAMPLE_ID)
    receiver_name = always(fields.String, "Null once the player is erased.", "Dace", null=True)
    giver_elsewhere = always(ErrorRate, "The giver against other declarers.")
    others_against_receiver = always(ErrorRate, "Other defenders against the receiver.")
    z = always(fields.Float, "Standard errors above the nearer of those two.", 1.2, null=True)
    finding = open_enum(["nothing_found", "stands_out", "too_few_deals"], "Never a proof.")


class GiveawayReport(Answer):
    format = always(fields.Integer, "The version of this object.", 1)
    made_at = time("A report is kept for ten minutes.")
    deals = always(fields.Integer, "The sample: reviewed deals.", 1840)
    deals_not_reviewed = always(fields.Integer, "Deals in which nobody declared.", 160)
    limit_reached = always(fields.Boolean, "The sample stopped at the query's `deals`.", True)
    unreadable_tables = always(fields.Integer, "Left out as damaged or missing.", 0)
    pairs_tested = always(fields.Integer, "The pairs with enough deals for a finding.", 12)
    z_threshold = always(fields.Float, "A pair stands out above this `z`.", 3.1)
    player_count = always(fields.Integer, "The players in the sample, listed or not.", 40)
    pair_count = always(fields.Integer, "The pairs in the sample, listed or not.", 310)
    players = list_of(PlayerGiveaways, "Those who gave the most a deal come first.")
    pairs = list_of(PairGiveaways, "The most suspect come first.")
    caveat = always(fields.String, "What the report does not show.")
