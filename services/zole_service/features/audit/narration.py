"""Events and states in plain words. It tells only what is in the JSON that it is given."""

from collections.abc import Iterator, Sequence
from typing import Any

from zole.codec import Json

_SENTENCES = {
    "fixture_set": "It is table {fixture[table]} in round {fixture[round]} of tournament "
    "{fixture[tournament]}.",
    "last_deal_called": "The round is over, and this deal is the last.",
    "clock_shortened": "Someone waits for their chips, so turns are short from now on.",
    "credit_ended": "The table's credit is withdrawn, and no deal follows.",
    "deal_preset": "An operator chose the cards of deal {deal}.",
    "seed_committed": "The service commits to the seed of deal {deal}: {commitment}.",
    "chain_committed": "{who} gives the tip of an entropy chain: {tip}.",
    "reveals_opened": "The chains that count for deal {deal} are fixed.",
    "value_revealed": "{who} reveals for deal {deal}: {value}.",
    "reveal_missed": "{who} has not revealed in time, and deal {deal} goes on without that value.",
    "chains_ended": "Every entropy chain ends, since the table was restored from a backup.",
    "player_seated": "{who} sits down, as player {player}.",
    "bot_seated": "{who} sits down.",
    "seat_vacated": "Seat {seat} is free again.",
    "table_started": "Every seat is filled, and play begins.",
    "pack_cut": "{who} cuts at {position}.",
    "contract_set": "The contract is {contract}.",
    "card_played": "{who} plays {card}.",
    "deal_conceded": "{who} concedes.",
    "turn_timed_out": "The clock runs out for {who}.",
    "turn_extended": "The service was down from {since} to {until}. The deadline is {deadline}.",
    "seat_went_away": "{who} is away ({reason}), and the service moves for the seat.",
    "seat_returned": "{who} is back.",
    "player_left": "{who} leaves, and the service moves for the seat.",
    "top_up_requested": "{who} needs {chips} more chips for the next deal.",
    "seat_topped_up": "{who} tops up with {chips} chips.",
    "table_paused": "An operator pauses the table ({reason}).",
    "table_resumed": "An operator resumes the table ({reason}).",
}
_WITH_CARDS = {
    "player_looked": "looks at the hand",
    "hand_shown": "is shown the hand",
    "talon_taken": "takes the talon",
    "cards_buried": "buries",
}
_MOVES = ("bid_made", "card_played", "cards_buried", "pack_cut", "player_looked")
_MADE_FOR = {"timeout": " [timeout]", "away": " [away]"}


def tell_event(kind: str, data: Json, by: str, seats: Sequence[str]) -> str:
    """`seats` are what each seat is called, and `by` is the kind of actor who caused it."""
    if kind == "entropy_added":
        return f"The {by} who acts next adds entropy: {data['digest']}."
    return _sentence(kind, data, seats) + (_MADE_FOR.get(by, "") if kind in _MOVES else "")


def tell_state(state: Json, seats: Sequence[str]) -> Iterator[str]:
    yield f"After event {state['version']}, at {state['now']}, the table is {state['status']}."
    yield f"Scores: {_by_seat([seat['score'] for seat in state['seats']], seats)}."
    if (pules := state["pules"])["common"] or any(pules["personal"]):
        yield f"Pules: {pules['common']} common; personal {pules['personal']}, by seat."
    if (deal := state["deal"]) is not None:
        yield from _tell_deal(deal, state["you"], seats)
    if (turn := state["turn"]) is not None:
        yield _tell_turn(turn, seats)


def _tell_deal(deal: Json, you: int | None, seats: Sequence[str]) -> Iterator[str]:
    by = "" if deal["declarer"] is None else f" by {seats[deal['declarer']]}"
    contract = f", {deal['contract']}{by}" if deal["contract"] else ""
    yield f"Deal {deal['number']}{contract}: {deal['phase']}. Tricks so far: {len(deal['tricks'])}."
    hands = enumerate(deal["hands"]) if you is None else [(you, deal["hand"])]
    for seat, hand in hands:
        if hand is not None:
            yield f"  {seats[seat]} holds {_cards(hand) or 'nothing'}"
    for name in ("talon", "buried"):
        if deal[name]:
            yield f"  {name.capitalize()}: {_cards(deal[name])}"
    if deal["trick"]:
        yield f"  On the table: {_played(deal['trick'], seats)}"


def _sentence(kind: str, data: Json, seats: Sequence[str]) -> str:
    who = _who(data.get("seat"), seats)
    match kind:
        case "table_created":
            rules = ", ".join(f"{name} {_plain(value)}" for name, value in data["rules"].items())
            return f"A table of {data['seats']} is created ({data['origin']}): {rules}."
        case "rake_set":
            share, cap = data["rake"]["basis_points"] / 100, data["rake"]["cap"]
            most = f", and at most {cap} chips" if cap else ""
            return f"At the close, the house takes {share:g}% of each seat's net win{most}."
        case "dealer_drawn":
            rounds = "; then ".join(_played(drawn, seats) for drawn in data["rounds"])
            return f"The draw for dealer: {rounds}."
        case "deal_started":
            players = ", ".join(seats[seat] for seat in data["players"])
            return f"{seats[data['dealer']]} deals to {players}."
        case "cards_dealt":
            return _tell_dealing(data, seats)
        case "bid_made":
            return (
                f"{who} passes."
                if data["contract"] == "pass"
                else f"{who} bids {data['contract']}."
            )
        case "trick_taken":
            return f"  {_who(data['winner'], seats)} takes the trick: {data['points']} points."
        case "turn_started":
            return _tell_turn(data, seats)
        case "deal_finished":
            return _tell_result(data, seats)
        case "deal_voided":
            return f"Deal {data['deal']} is voided ({_reasons(data)}). Nothing is paid."
        case "pules_settled":
            return f"The open pules are settled: {_by_seat(data['payments'], seats)}."
        case "table_closed":
            return f"The table closes ({_reasons(data)}): {_by_seat(data['scores'], seats)}."
    if kind in _WITH_CARDS:
        cards = data.get("hand") or data.get("cards")
        return f"{who} {_WITH_CARDS[kind]}" + (f": {_cards(cards)}." if cards else ".")
    return _SENTENCES[kind].format(who=who, **data)


def _tell_turn(turn: Json, seats: Sequence[str]) -> str:
    until = f", until {turn['deadline']}" if turn["deadline"] else ""
    return f"Turn {turn['number']}: {seats[turn['seat']]}{until}."


def _tell_dealing(data: Json, seats: Sequence[str]) -> str:
    lines = ["The cards go out" + (", face down." if data["face_down"] else ".")]
    if data.get("hand"):
        lines.append(f"  Own hand: {_cards(data['hand'])}")
    if data.get("hands"):
        held = zip(data["players"], data["hands"], strict=True)
        lines += [f"  {_cards(hand)}  {seats[seat]}" for seat, hand in held]
        lines.append(f"  {_cards(data['talon']):23}  the talon")
    return "\n".join(lines)


def _tell_result(data: Json, seats: Sequence[str]) -> str:
    if (declarer := data["declarer"]) is not None:
        taken = f"{data['points'][declarer]} points and {data['tricks_won'][declarer]} of 8 tricks"
        result = f"{seats[declarer]} {data['outcome']} the {data['contract']} with {taken}"
    elif data["contract"] == "rondo":
        result = f"rondo is over, with points {data['points']} by seat, and a pule is written"
    elif data["contract"]:
        result = f"{data['contract']} is over, with tricks {data['tricks_won']} by seat"
    else:
        result = "all passed, and a pule is written"
    return f"Deal {data['deal']}: {result}.\nPayments: {_by_seat(data['payments'], seats)}."


def _who(seat: int | None, seats: Sequence[str]) -> str:
    return "The talon" if seat is None else seats[seat]


def _played(cards: list[Json], seats: Sequence[str]) -> str:
    return ", ".join(f"{_who(each['seat'], seats)} {each['card']}" for each in cards)


def _by_seat(points: list[int], seats: Sequence[str]) -> str:
    return ", ".join(
        f"{name} {n:+}" if n else f"{name} 0" for name, n in zip(seats, points, strict=True)
    )


def _cards(cards: list[str]) -> str:
    return " ".join(cards)


def _reasons(data: Json) -> str:
    return ": ".join(filter(None, (data["reason"], data["operator_reason"])))


def _plain(value: Any) -> str:
    return {"True": "on", "False": "off", "None": "unlimited"}.get(str(value), str(value))
