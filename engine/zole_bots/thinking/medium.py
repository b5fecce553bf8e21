"""The medium bot: the network's first choice, with no search."""

from itertools import combinations

from zole_bots.kernels import weights
from zole_bots.kernels.deal import CONTRACTS
from zole_bots.kernels.trials import BIDDING, BURYING, consider
from zole_bots.thinking.situation import Situation
from zole_bots.thinking.workspace import workspace
from zole_bots.views import Action, View, actions


def choose(view: View) -> Action:
    situation = Situation.of(view)
    return situation.action(next(iter(rated_options(situation))))


def rated_options(situation: Situation) -> dict[int, float]:
    """Every option with the network's rating of it, best first."""
    consider(weights.trained(), workspace.thought, situation.now, situation.stage, situation.me)
    thought = workspace.thought[0]
    options = thought["options"][: thought["option_count"]].tolist()
    rated = list(zip(options, thought["ratings"].tolist(), strict=False))
    if situation.stage == BURYING:
        rated = [(1 << a | 1 << b, x + y) for (a, x), (b, y) in combinations(rated, 2)]
    elif situation.stage == BIDDING:
        legal = {action["contract"] for action in actions(situation.view, "bid")}
        rated = [(bid, rating) for bid, rating in rated if CONTRACTS[bid] in legal]
    return dict(sorted(rated, key=lambda item: -item[1]))
