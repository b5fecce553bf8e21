"""Running means and ratios, and how far they can be trusted."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass
from math import pi, sqrt, tan
from statistics import NormalDist


@dataclass
class Mean:
    count: int = 0
    total: float = 0.0
    squares: float = 0.0

    @classmethod
    def of(cls, values: Iterable[float]) -> "Mean":
        mean = cls()
        for value in values:
            mean.add(value)
        return mean

    def add(self, value: float) -> None:
        self.count += 1
        self.total += value
        self.squares += value * value

    def __add__(self, more: "Mean") -> "Mean":
        return Mean(self.count + more.count, self.total + more.total, self.squares + more.squares)

    def __sub__(self, part: "Mean") -> "Mean":
        return Mean(self.count - part.count, self.total - part.total, self.squares - part.squares)

    @property
    def value(self) -> float:
        return self.total / self.count if self.count else 0.0

    @property
    def variance(self) -> float:
        if self.count < 2:
            return 0.0
        return max(0.0, self.squares - self.total * self.value) / (self.count - 1)

    def margin(self) -> float | None:
        """Half the width of the 95% interval, by Student's t. One value has none."""
        if self.count < 2:
            return None
        return _student_975(self.count - 1) * sqrt(self.variance / self.count)


@dataclass
class Ratio:
    """Events seen over events expected, where each deal adds some of both."""

    count: int = 0
    seen: float = 0.0
    expected: float = 0.0
    seen_squares: float = 0.0
    expected_squares: float = 0.0
    products: float = 0.0

    def add(self, seen: float, expected: float) -> None:
        self.count += 1
        self.seen += seen
        self.expected += expected
        self.seen_squares += seen * seen
        self.expected_squares += expected * expected
        self.products += seen * expected

    def __sub__(self, part: "Ratio") -> "Ratio":
        return Ratio(*(own - its for own, its in zip(astuple(self), astuple(part), strict=True)))

    @property
    def value(self) -> float:
        return self.seen / self.expected

    @property
    def variance(self) -> float:
        """Of the ratio, with each deal as one observation."""
        ratio = self.value
        residuals = self.seen_squares - 2 * ratio * self.products + ratio**2 * self.expected_squares
        # One more event's worth of doubt, so that a clean record is not taken for certainty.
        return (max(residuals, 0.0) + 1) / self.expected**2


def _student_975(freedom: int) -> float:
    """Exact for 1 and 2 degrees of freedom; beyond, a Cornish-Fisher series good to 1%."""
    if freedom <= 2:
        return tan(pi * 0.475) if freedom == 1 else 0.95 * sqrt(2 / (1 - 0.95**2))
    z = NormalDist().inv_cdf(0.975)
    terms = (z, (z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96)
    last = (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384
    return sum(term / freedom**power for power, term in enumerate((*terms, last)))
