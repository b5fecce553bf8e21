"""Two tables that differ only in cards that a caller cannot see look the same to that caller."""

import re

import pytest

from tests.support.clients import seat_everyone
from tests.support.deals import EVEN
from zole import PACK

LOOK = {"type": "look"}
PROBES = [
    *({"type": "play", "card": card} for card in PACK),
    {"type": "bury", "cards": ["QH", "JS"]},
    {"type": "bury", "cards": ["TS", "TH"]},
    {"type": "bid", "contract": "mazais"},
    {"type": "cut", "position": 3},
]


def bid(contract):
    return {"type": "bid", "contract": contract}


def play(card):
    return {"type": "play", "card": card}


def swapped(value, one, other):
    if isinstance(value, dict):
        return {name: swapped(inner, one, other) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return [swapped(inner, one, other) for inner in value]
    return {one: other, other: one}.get(value, value)


def sight_of(caller, table):
    """All that the caller can learn without changing anything, with digests and ids blanked."""
    view = caller.view(table)
    legal = [{k: v for k, v in action.items() if k != "turn"} for action in view["legal_actions"]]
    errors = [caller.send(table, probe) for probe in PROBES if probe not in legal]
    assert all(400 <= error.status_code < 500 for error in errors)
    seen = [view, caller.events(table), [error.json() for error in errors]]
    return re.sub(r"[0-9a-f]{20,}", "…", repr(seen))


LIELAIS = [
    (0, bid("lielais")),
    (0, {"type": "bury", "cards": ["KS", "TH"]}),
    (0, play("AC")),
    (1, play("TC")),
]
BLIND = [(1, LOOK), (2, LOOK)]
GALDS = [(0, bid("pass")), (1, bid("pass")), (2, bid("pass")), (0, play("AC")), (1, play("TC"))]


@pytest.mark.parametrize(
    ("rules", "moves", "swap", "who_can_tell"),
    [
        ({}, LIELAIS, ("QS", "QH"), {1, 2}),
        ({}, LIELAIS, ("TH", "AH"), {0, 2}),
        ({}, [(0, bid("zole")), (0, play("AC"))], ("TS", "9S"), {2}),
        ({}, [(0, bid("mazais"))], ("TH", "KH"), {1}),
        ({}, GALDS, ("TS", "TH"), set()),
        ({"stake": 1}, BLIND, ("QC", "TS"), set()),
        ({"stake": 1}, BLIND, ("QC", "QS"), {1}),
        ({"stake": 1}, [(0, bid("melnais"))], ("QC", "TS"), {0}),
    ],
    ids=["hands", "burial", "zole", "mazais", "galds", "blind", "looked", "melnais"],
)
@pytest.mark.lengthy
def test_swapping_hidden_cards_changes_nothing_for_those_who_cannot_see_them(
    site, rules, moves, swap, who_can_tell
):
    players = site.players(4)
    callers = [*players, site.player("Spectator"), site.nobody, site.operator]
    sights = []
    for deal, script in (EVEN, moves), swapped([EVEN, moves], *swap):
        table = seat_everyone(
            site.operator, players, seats=4, first_dealer=3, preset_deals=[deal] * 2, rules=rules
        )
        for seat, action in script:
            players[seat].act(table, action)
        sights.append([sight_of(caller, table) for caller in callers])

    differing = {n for n, (one, other) in enumerate(zip(*sights, strict=True)) if one != other}
    assert differing == who_can_tell


def test_what_an_event_shows_never_changes_and_a_hand_turned_up_arrives_in_a_later_one(site):
    players = site.players()
    table = seat_everyone(
        site.operator, players, first_dealer=2, preset_deals=[EVEN], rules={"stake": 1}
    )
    before = players[1].events(table)
    players[0].act(table, bid("melnais"))
    players[0].act(table, {"type": "concede"})

    after = players[1].events(table)
    assert after[: len(before)] == before
    hands = [(e["type"], e["data"]["hand"]) for e in after if e["data"].get("hand")]
    assert hands == [("hand_shown", EVEN["hands"][1])]
