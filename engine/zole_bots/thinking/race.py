"""Comparing options on shared samples, and dropping those that have clearly lost."""

import numpy as np

from zole_bots.kernels.compiling import Array

# The network's rating counts for this many rounds: it decides ties, and all if time is short.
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
        self._weights = np.empty(0)
        self._standing = self._ratings

    @property
    def leader(self) -> int:
        return int(self.options[self._standing.argmax()])

    def record(self, payments: Array, weight: float) -> None:
        """Add one round: the mean payment of each option that is still in."""
        self._payments = np.vstack([self._payments, payments])
        self._weights = np.append(self._weights, weight)
        shares = self._weights / self._weights.sum()
        means = shares @ self._payments
        rounds = 1 / (shares @ shares)
        self._standing = means + (self._ratings - means) * _INSTINCT_ROUNDS / (
            rounds + _INSTINCT_ROUNDS
        )
        if rounds >= _ROUNDS_BEFORE_DROPPING - 0.5:
            self._drop_losers(shares, self._payments - means, rounds)

    def _drop_losers(self, shares: Array, deviations: Array, rounds: float) -> None:
        leader = self._standing.argmax()
        errors = np.sqrt(shares @ (deviations - deviations[:, [leader]]) ** 2 / (rounds - 1))
        hopeful = self._standing + _STANDARD_ERRORS * errors > self._standing[leader] + _TRIFLE
        hopeful[leader] = True
        self.options, self._ratings = self.options[hopeful], self._ratings[hopeful]
        self._standing, self._payments = self._standing[hopeful], self._payments[:, hopeful]
