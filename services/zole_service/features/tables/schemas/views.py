"""The view, which is all that a client needs to draw a table, and a table in a list."""

from typing import Any

from marshmallow import fields

from zole import terms
from zole.payments import Basis, PartKind
from zole_bots import LEVELS
from zole_service.features.tables.chat_modes import ChatMode
from zole_service.features.tables.schemas.legal_actions import LEGAL_ACTION
from zole_service.features.tables.schemas.rules import Rake, Rules
from zole_service.http.fields import (
    EXAMPLE_HASH,
    EXAMPLE_ID,
    Answer,
    always,
    list_of,
    open_enum,
    time,
)
from zole_service.http.paging import next_cursor


def _cards(description: str, example: list[str], *, null: bool = True) -> Any:
    return list_of(fields.String, description, example, null=null)


def _hands(description: str) -> Any:
    return list_of(fields.List(fields.String, allow_none=True), description)


def _by_seat(description: str, example: list[int]) -> Any:
    return list_of(fields.Integer, description, example)


class Seat(Answer):
    seat = always(fields.Integer, "Numbered clockwise from 0.", 0)
    player = always(fields.String, "Null for an empty seat or a bot's.", EXAMPLE_ID, null=True)
    name = always(fields.String, "Null too once the player is erased.", "Anna", null=True)
    bot = open_enum(LEVELS, "The level of the bot that sits here.", null=True)
    away = always(fields.Boolean, "The service moves for this seat.", False)
    left = always(fields.Boolean, "Its player has left, and is away for good.", False)
    score = always(fields.Integer, "In points. Chips are points times the stake.", 4)
    chips = always(
        fields.Integer, "What is left of its buy-in and top-ups, if one applies.", 840, null=True
    )


class Shortfall(Answer):
    seat = always(fields.Integer, "A seat that could not pay for the next deal.", 0)
    chips = always(fields.Integer, "The least that it must top up.", 120)


class Reveal(Answer):
    deal = always(fields.Integer, "The deal that your value is for.", 2)
    deadline = time("Null until that deal waits for it, and in a pause.", null=True)
    commitment = always(fields.String, "The SHA-256 of that deal's seed.", EXAMPLE_HASH)
    tips = list_of(
        fields.String(allow_none=True),
        "By seat, what each value must hash to. No other chain can count for that deal.",
        [EXAMPLE_HASH, None, None],
    )


class Turn(Answer):
    number = always(fields.Integer, "It runs on across deals.", 8)
    seat = always(fields.Integer, "Who is to move.", 0)
    deadline = time("Null with no clock running. Count down from the view's `now`.", null=True)


class Bid(Answer):
    seat = always(fields.Integer, "The bidder.", 0)
    contract = open_enum(terms.BidName, "The bid.")


class PlayedCard(Answer):
    seat = always(fields.Integer, "Null for a card of the talon, in galds and rondo.", 1, null=True)
    card = always(fields.String, "Rank, then suit.", "QH")


class Trick(Answer):
    cards = list_of(PlayedCard, "In the order of play.")
    winner = always(fields.Integer, "Null if the talon took it.", 1, null=True)


class Pules(Answer):
    common = always(fields.Integer, "The open common pules.", 0)
    personal = _by_seat("The open personal pules, by seat.", [0, 0, 0])


class PaymentPart(Answer):
    kind = open_enum(PartKind, "What happened. The rules' page says what each kind holds.")
    payments = _by_seat("Points by seat. All zero if it only tells what happened.", [2, -1, -1])
    seats = list_of(fields.Integer, "Whom it is about, such as the declarer or the winners.", [0])
    rate = always(fields.Integer, "Its price, such as what each seat pays.", 1, null=True)
    basis = open_enum(Basis, "What decided the price or the winner.", null=True)
    pules = always(fields.Integer, "How many pules it concerns.", null=True)


class _AnyDeal(Answer):
    dealer = always(fields.Integer, "The dealer's seat.", 2)
    players = list_of(fields.Integer, "The three seats that play, forehand first.", [0, 1, 2])
    bids = list_of(Bid, "Passes too.")
    contract = open_enum(terms.Contract, "Null in the bidding, or if passed out.", null=True)
    declarer = always(fields.Integer, "Null too in galds, galdins and rondo.", 0, null=True)
    tricks = list_of(Trick, "The finished tricks.")
    trick = list_of(PlayedCard, "The unfinished trick.")


class Deal(_AnyDeal):
    number = always(fields.Integer, "Counted from 1.", 1)
    phase = open_enum(terms.Phase, "What the seat on turn must do.")
    looked = list_of(fields.Integer, "The seats that have picked up a face-down hand.", [])
    hand = _cards("Yours, high to low in trumps, clubs, spades and hearts.", ["QC", "9D", "AC"])
    talon = _cards("Null except for the declarer who took it.", ["TS", "9D"])
    buried = _cards("Null except for the declarer who buried.", ["TS", "TH"])


class DealResult(_AnyDeal):
    deal = always(fields.Integer, "The deal's number.", 1)
    outcome = open_enum(terms.Outcome, "For the declarer. A deal without one is `played`.")
    grade = open_enum(terms.Grade, "The row of the payment table, where one applies.", null=True)
    conceded = always(fields.Boolean, "Whether the declarer gave up.", False)
    mazais_loss = always(fields.Integer, "The table's `rules.mazais_loss`.", 7)
    points = _by_seat("Card points by seat: of its tricks, and of its burial.", [73, 30, 17])
    tricks_won = _by_seat("By seat.", [5, 2, 1])
    payments = _by_seat("Points by seat, pules included. They sum to zero.", [2, -1, -1])
    parts = list_of(PaymentPart, "Why, in the order to tell it. They add up to `payments`.")
    hands = _hands("As dealt, by seat. Null for a seat that sat out.")
    talon = _cards("In order.", ["TS", "9D"], null=False)
    buried = _cards("Null unless the contract was lielais.", ["TS", "TH"])


class Fixture(Answer):
    tournament = always(fields.String, "The tournament's id.", EXAMPLE_ID)
    round = always(fields.Integer, "The round, from 1.", 1)
    table = always(fields.Integer, "The table's number in that round, from 1.", 1)
    rated = always(fields.Boolean, "Whether the tournament counts toward ratings.", False)


class _AnyTable(Answer):
    id = always(fields.String, "The table's id.", EXAMPLE_ID)
    closed_reason = open_enum(terms.ClosedReason, "Null until it closes.", null=True)
    origin = open_enum(terms.Origin, "What made the table.")
    private = always(fields.Boolean, "Hidden from all but the invited.", False)
    preset = always(fields.Boolean, "An operator chose the cards.", False)
    counts = always(
        fields.Boolean, "False with a bot or preset deals: no chips are held or booked.", True
    )
    rake = always(Rake, "The house's share, if the table counts. It never changes.", null=True)
    rematch_of = always(fields.String, "The table that this one follows.", null=True)
    created_at = time("When it was made.")
    rules = always(Rules, "Every option, resolved.")
    seats = list_of(Seat, "Every seat, empty ones too.")
    deals_played = always(fields.Integer, "Voided deals do not count.", 0)


class _AnyView(_AnyTable):
    version = always(fields.Integer, "The last event's `seq`.", 14)
    head = always(fields.String, "The last event's hash.", EXAMPLE_HASH)
    now = time("The service's time.")
    status = open_enum(terms.Status, "Moves are taken while it is `playing`.")
    fixture = always(Fixture, "Its place in a tournament, if it has one.", null=True)
    last_deal = always(fields.Boolean, "Its round or credit is over: this deal is the last.", False)
    next_commitment = always(
        fields.String, "The SHA-256 of the next deal's secret seed.", EXAMPLE_HASH, null=True
    )
    you = always(fields.Integer, "Your seat, or null for a spectator.", 0, null=True)
    turn = always(Turn, "Null while waiting and once closed.", null=True)
    top_up = list_of(Shortfall, "Null unless the next deal waits for chips.", null=True)
    reveal = always(Reveal, "Null unless you owe the next value of your chain.", null=True)
    has_chain = always(
        fields.Boolean,
        "Whether your seat has an entropy chain. Null if it cannot.",
        True,
        null=True,
    )
    pules = always(Pules, "The open pules.")
    last_result = always(DealResult, "The latest finished deal, face up.", null=True)
    closing_parts = list_of(PaymentPart, "What became of the pules that were open at the close.")
    legal_actions = list_of(
        fields.Raw(metadata={"allOf": [LEGAL_ACTION]}), "Every action that you may send now."
    )


class View(_AnyView):
    deal = always(
        Deal, "Null unless a deal is in hand: it may await reveals or a `top_up`.", null=True
    )
    invite = always(fields.String, "Lets others join a waiting private table.", null=True)


class ViewWithReceipt(View):
    receipt = always(
        fields.String,
        "The service's signature on the table, `version` and `head`. Keep it: with it, "
        "`zole audit verify` catches a history that was cut short or rewritten.",
    )


class OpenDeal(Deal):
    hands = _hands("The cards that each seat still holds. Null for a seat that sits out.")
    talon = _cards("In order. Null before the cut.", ["TS", "9D"])
    buried = _cards("Null unless the declarer has buried.", ["TS", "TH"])


class OpenState(_AnyView):
    deal = always(
        OpenDeal, "Null unless a deal is in hand: it may await reveals or a `top_up`.", null=True
    )


class ListedTable(_AnyTable):
    version = always(fields.Integer, "The last event's `seq`.", 3)
    status = open_enum(terms.Status, "Seats can be taken while it is `waiting`.")
    waits_until = time("When a waiting table gets its bots or expires.", null=True)
    closed_at = time("Null until it closes.", null=True)
    chat = open_enum(ChatMode, "What its players may say.")
    turn = always(Turn, "Whose turn it is. Null while waiting and once closed.", null=True)
    you = always(fields.Integer, "Your seat, if you have one.", 0, null=True)
    your_turn = always(fields.Boolean, "Whether the table is waiting for your move.", False)


class TableList(Answer):
    tables = list_of(ListedTable, "Newest first.")
    next = next_cursor()
