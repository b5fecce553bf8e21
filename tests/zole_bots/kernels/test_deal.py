"""The simulations have rules of their own, for speed. These must be the engine's."""

import random

import numpy as np
import pytest

from tests.zole_bots.tables import CONTRACTS, at_first_card, random_card
from zole_bots.kernels import weights
from zole_bots.kernels.trials import PLAYING, play_options_out
from zole_bots.pack import PLACE
from zole_bots.thinking.expert import Sampler
from zole_bots.thinking.situation import Situation
from zole_bots.thinking.workspace import workspace


@pytest.mark.parametrize("seats", [3, 4, 5])
@pytest.mark.parametrize("contract", [each for each in CONTRACTS if each != "mazais"])
def test_a_simulated_deal_follows_the_engines_turns_and_pays_what_it_pays(contract, seats):
    for seed in range(12):
        game, dice = at_first_card(contract, seed, seats), random.Random(seed)
        while game.turn is not None:
            view, card = game.view(), random_card(game, dice)
            situation = Situation.of(view)
            assert situation.now[0]["turn"] == situation.me
            game.play(card)

        # By the last card, only the points of a burial can be unknown.
        deals, _ = Sampler(situation, seed).draw(1)
        paid, last = np.empty((1, 1)), np.array([PLACE[card]])
        records = weights.trained(), workspace.thought, workspace.deal, deals
        play_options_out(*records, PLAYING, situation.me, last, 0.0, last, paid, paid.copy())
        assert paid[0, 0] == game.last_result["payments"][view["you"]]
