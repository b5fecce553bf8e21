"""The expert bot: the option with the best expected payment over deals that fit what it knows."""

from collections.abc import Sized
from time import monotonic

import numpy as np

from zole_bots.kernels import weights
from zole_bots.kernels.chance import new_dice
from zole_bots.kernels.compiling import Array
from zole_bots.kernels.deal import DEAL, MAZAIS, NOBODY, ZOLE
from zole_bots.kernels.inference import imagine
from zole_bots.kernels.instinct import LUCKS
from zole_bots.kernels.trials import PLAYING, play_options_out, solve_cards
from zole_bots.thinking.medium import rated_options
from zole_bots.thinking.race import Race
from zole_bots.thinking.situation import Situation
from zole_bots.thinking.workspace import workspace
from zole_bots.views import Action, View

# Only the network's best options are tried, and none that it rates this far below the first.
_MOST_OPTIONS, _HOPELESS = 8, 4.0
_SAMPLES_A_ROUND = 64
# Near the end the cards can lie in few ways, and more samples than that only repeat them.
_ENOUGH_FOR_AN_ENDING = 192
# Few hands fit a bid of zole or mazais, so its defenders need more guesses for each one kept.
_GUESSES_A_SAMPLE, _GUESSES_AFTER_A_RARE_BID = 4, 12
# How fallible the other players are taken to be; see `instinct`.
_WHIM = 0.12

# By the cards left in hand: how many of a round's samples are solved, and their share of the say.
_SOLVED = (0, 0, 64, 64, 64, 32, 16, 4, 0)
_SOLVER_SHARE = 0.15
# The declarer of a mazais rules out a card that is never better than another on this many.
_SAMPLES_TO_RULE_OUT = 256


def choose(view: View, seed: int, samples: int, budget_ms: float | None) -> Action:
    """Sample in rounds until one option is left, the samples are used up, or time is."""
    deadline = None if budget_ms is None else monotonic() + budget_ms / 1000
    situation = Situation.of(view)
    candidates, sampler = _candidates(situation), Sampler(situation, seed)
    samples = min(samples, _ENOUGH_FOR_AN_ENDING + sampler.layouts)

    def may_sample(options: Sized) -> bool:
        return samples > 0 and len(options) > 1 and (deadline is None or monotonic() < deadline)

    # Not for a defender, whose best card depends on a partner who is no solver.
    now = situation.now[0]
    if (now["contract"], now["declarer"]) == (MAZAIS, situation.me) and may_sample(candidates):
        deals, _ = sampler.draw(min(samples, _SAMPLES_TO_RULE_OUT))
        candidates = _without_dominated(candidates, deals)
    race = Race(candidates)
    while may_sample(race.options):
        deals, weight = sampler.draw(min(samples, _SAMPLES_A_ROUND))
        race.record(*sampler.outcomes(deals, race.options), weight)
        samples -= len(deals)
    return situation.action(race.leader)


def _candidates(situation: Situation) -> dict[int, float]:
    rated = list(rated_options(situation).items())[:_MOST_OPTIONS]
    candidates: dict[int, float] = {}
    for option, rating in rated:
        repeats = any(situation.are_alike(option, other) for other in candidates)
        if rating > rated[0][1] - _HOPELESS and not repeats:
            candidates[option] = rating
    return candidates


def _without_dominated(candidates: dict[int, float], deals: Array) -> dict[int, float]:
    """Drop each card that, with open hands, is never better than some other and at times worse."""
    solved = _solve(deals, np.array(list(candidates), np.int64)).T
    return {
        card: rating
        for (card, rating), own in zip(candidates.items(), solved, strict=True)
        if not any((other >= own).all() and (other > own).any() for other in solved)
    }


def _solve(deals: Array, cards: Array) -> Array:
    payments = np.empty((len(deals), len(cards)))
    solve_cards(workspace.memory, deals, cards, payments)
    return payments


class Sampler:
    """Imagines deals from one seat, and tries options on them."""

    def __init__(self, situation: Situation, seed: int) -> None:
        self._situation = situation
        self._evidence = situation.evidence()
        self.layouts = int(self._evidence["deals_up_to"].max())
        self._dice = new_dice(seed)
        self._random = np.random.default_rng(self._dice)
        now = situation.now[0]
        rare = now["contract"] in (ZOLE, MAZAIS) and now["declarer"] != situation.me
        self._guesses = _GUESSES_AFTER_A_RARE_BID if rare else _GUESSES_A_SAMPLE

    def draw(self, how_many: int) -> tuple[Array, float]:
        """Deals drawn in proportion to their likelihood, and the weight of the whole batch."""
        guesses = np.empty(how_many * self._guesses, DEAL)
        likelihoods = np.empty(len(guesses))
        imagine(
            weights.trained(),
            workspace.thought,
            self._evidence,
            self._situation.start,
            self._dice,
            guesses,
            likelihoods,
        )
        running = likelihoods.cumsum()
        marks = (np.arange(how_many) + self._random.random()) * (running[-1] / how_many)
        return guesses.take(running.searchsorted(marks), mode="clip"), running[-1]

    def outcomes(self, deals: Array, options: Array) -> tuple[Array, Array]:
        """Each option's mean payment, as people and as the solver would play on, and its points."""
        situation = self._situation
        played, margins = np.empty((2, len(deals), len(options)))
        play_options_out(
            weights.trained(),
            workspace.thought,
            workspace.deal,
            deals,
            situation.stage,
            situation.me,
            options,
            _WHIM,
            self._random.integers(LUCKS, size=len(deals)),
            played,
            margins,
        )
        now = situation.now[0]
        to_solve = _SOLVED[8 - now["tricks_played"]]
        payments = played.mean(axis=0)
        if situation.stage == PLAYING and now["declarer"] != NOBODY and to_solve:
            solved = _solve(deals[:: _SAMPLES_A_ROUND // to_solve].copy(), options)
            payments = (1 - _SOLVER_SHARE) * payments + _SOLVER_SHARE * solved.mean(axis=0)
        return payments, margins.mean(axis=0)
