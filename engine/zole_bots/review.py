"""The review of a finished deal: what each card cost against best play with open hands."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from zole_bots.levels import warm_up

if TYPE_CHECKING:
    from zole_bots.thinking.open_hands import OpenHands, Value

Json = dict[str, Any]

FORMAT = 1


def review_deal(result: Mapping[str, Any]) -> Json:
    """Review a view's `last_result`. Payments are in points, and leave pules out.

    Galds, galdins and rondo get `reviewed: false` and no cards: with three sides, a card's worth
    depends on whom the other two choose to hurt, so it has no one value.
    """
    review: Json = {
        "format": FORMAT,
        "deal": result["deal"],
        "contract": result["contract"],
        "declarer": result["declarer"],
        "players": list(result["players"]),
        "seats": len(result["payments"]),
        "reviewed": result["declarer"] is not None,
        "par": None,
        "cards": [],
        "concession": None,
    }
    if not review["reviewed"]:
        return review

    deal = _face_up(result)
    par = _par(deal, result)
    review["par"] = {"points": par.points, "payments": _payments(result, par.rate)}
    tricks = [trick["cards"] for trick in result["tricks"]] + [result["trick"]]
    for number, trick in enumerate(tricks, start=1):
        for play in trick:
            values = deal.values()
            deal.play(play["card"])
            review["cards"].append({"trick": number} | _judge(result, play, values))
    if result["conceded"]:
        review["concession"] = _judge_concession(result, _par(deal, result), deal.conceded_rate())
    return review


def _face_up(result: Mapping[str, Any]) -> "OpenHands":
    warm_up()
    from zole_bots.thinking.open_hands import OpenHands

    hands = [result["hands"][seat] for seat in result["players"]]
    declarer, buried = result["players"].index(result["declarer"]), result["buried"] or ()
    if buried:
        holding = [*hands[declarer], *result["talon"]]
        hands[declarer] = [card for card in holding if card not in buried]
    return OpenHands(hands, result["contract"], declarer, buried, result["mazais_loss"])


def _par(deal: "OpenHands", result: Mapping[str, Any]) -> "Value":
    """The position's value. Points and payment are each the best that can be had by itself."""
    values = list(deal.values().values())
    best = max if result["players"][deal.turn] == result["declarer"] else min
    points = [value.points for value in values if value.points is not None]
    rate = best(value.rate for value in values)
    return values[0]._replace(points=best(points, default=None), rate=rate)


def _judge(
    result: Mapping[str, Any], play: Mapping[str, Any], values: Mapping[str, "Value"]
) -> Json:
    seat, card = play["seat"], play["card"]
    side = 1 if seat == result["declarer"] else -1
    rates = {option: side * value.rate for option, value in values.items()}
    points = {option: side * (value.points or 0) for option, value in values.items()}
    top = max((rates[option], points[option]) for option in values)
    counted = values[card].points is not None

    def shift(option: str) -> list[int]:
        return _payments(result, side * (rates[option] - top[0]))

    def cost(option: str) -> Json:
        points_lost = max(points.values()) - points[option] if counted else None
        return {"card": option, "points_lost": points_lost, "payment_lost": -shift(option)[seat]}

    return {
        "seat": seat,
        **cost(card),
        "shift": shift(card),
        "best": [option for option in values if (rates[option], points[option]) == top],
        "options": [cost(option) for option in values],
    }


def _judge_concession(result: Mapping[str, Any], par: "Value", conceded_rate: int) -> Json:
    seat = result["declarer"]
    shift = _payments(result, conceded_rate - par.rate)
    points_lost = None if par.points is None else par.points - result["points"][seat]
    return {"seat": seat, "points_lost": points_lost, "payment_lost": -shift[seat], "shift": shift}


def _payments(result: Mapping[str, Any], rate: int) -> list[int]:
    seats = len(result["payments"])
    return [rate * (seats - 1) if seat == result["declarer"] else -rate for seat in range(seats)]
