"""One duplicate deal: the same cards played three times, with A in each seat in turn."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import zole
from zole_bots.arena.entrants import BotError, Entrant, as_listed


class Outcome(NamedTuple):
    """How one playing of a deal went for A."""

    contract: str
    role: str
    points: int


@dataclass(frozen=True)
class Pairing:
    a: Entrant
    b: Entrant
    seed: int
    rules: Mapping[str, Any]

    def play(self, number: int) -> list[Outcome]:
        outcomes = []
        for seat in range(3):
            bots = [self.a if other == seat else self.b for other in range(3)]
            try:
                result = play_deal(bots, f"{self.seed}/{number}", self.rules)
            except BotError as error:
                where = f"deal {number + 1} of seed {self.seed}, with A in seat {seat}"
                raise BotError(f"{error} ({where}).") from error
            contract = result["contract"] or "passed out"
            outcomes.append(Outcome(contract, _role(result, seat), result["payments"][seat]))
        return outcomes


def play_deal(bots: Sequence[Entrant], seed: str, rules: Mapping[str, Any]) -> dict[str, Any]:
    """Play one deal on the real engine, seat 0 as forehand, and return its result."""
    game = zole.Game(seed=seed, first_dealer=2, deals=1, **rules)
    seeds = random.Random(f"bots/{seed}")
    while (seat := game.turn) is not None:
        answer = bots[seat].move(game.view(), seeds.getrandbits(63))
        # Asked for afresh, since a bot may have changed the view that it was given.
        action = as_listed(answer, game.legal_actions())
        if action is None:
            raise BotError(
                f"{bots[seat].name} returned {answer!r:.200}, "
                "which is not one of the view's legal_actions"
            )
        game.act(action)
    assert game.last_result is not None
    return game.last_result


def _role(result: Mapping[str, Any], seat: int) -> str:
    if result["declarer"] is None:
        return "alone"
    return "declarer" if result["declarer"] == seat else "defender"
