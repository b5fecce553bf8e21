"""Comparing options on shared samples, and dropping those that have clearly lost."""

from collections import defaultdict

import numpy as np

from zole_bots.kernels.compiling import Array

# The network's rating counts for this many rounds: it decides near ties, and all if time is short.
_INSTINCT_ROUNDS = 3
_ROUNDS_BEFORE_DROPPING = 4
_STANDARD_ERRORS = 2.0
# A gain in points that is not worth more samples.
_TRIFLE = 0.01


class Race:
    def __init__(self, ratings: dict[int, float]) -> None:
        self.options = np.array(list(ratings), np.int64)
        self._ratings = np.array(list(ratings.values()))
        self._payments = np.empty((0, len(ratings)))
        self._margins = np.zeros(len(ratings))
        self._weights = np.empty(0)
        self._standing = self._ratings

    @property
    def leader(self) -> int:
        return int(self.options[self._standing.argmax()])

    def record(self, payments: Array, margins: Array, weight: float) -> None:
        """Add one round: the mean payment and card points of each option that is still in."""
        self._payments = np.vstack([self._payments, payments])
        self._weights = np.append(self._weights, weight)
        self._margins += weight * margins
        ratings = self._ratings_with_ties_broken()
        shares = self._weights / self._weights.sum()
        means = shares @ self._payments
        rounds = 1 / (shares @ shares)
        self._standing = means + (ratings - means) * _INSTINCT_ROUNDS / (rounds + _INSTINCT_ROUNDS)
        if rounds >= _ROUNDS_BEFORE_DROPPING - 0.5:
            self._ratings = ratings
            self._drop_losers(shares, self._payments - means, rounds)

    def _ratings_with_ties_broken(self) -> Array:
        """Options that have paid the same in every round swap ratings, by their card points."""
        tied: dict[bytes, list[int]] = defaultdict(list)
        for place in (-self._ratings).argsort(kind="stable"):
            tied[self._payments[:, place].tobytes()].append(place)
        ratings = self._ratings.copy()
        for places in tied.values():
            by_points = sorted(places, key=lambda place: -self._margins[place])
            ratings[by_points] = self._ratings[places]
        return ratings

    def _drop_losers(self, shares: Array, deviations: Array, rounds: float) -> None:
        leader = self._standing.argmax()
        errors = np.sqrt(shares @ (deviations - deviations[:, [leader]]) ** 2 / (rounds - 1))
        hopeful = self._standing + _STANDARD_ERRORS * errors > self._standing[leader] + _TRIFLE
        hopeful[leader] = True
        self.options, self._ratings = self.options[hopeful], self._ratings[hopeful]
        self._standing, self._payments = self._standing[hopeful], self._payments[:, hopeful]
        self._margins = self._margins[hopeful]
