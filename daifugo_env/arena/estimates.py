"""Means with 95% intervals.

A sample is a whole deal, whose seats and rounds share their cards, or a whole batch of deals where one copy
of a bot, with one stream of random numbers, played them all.

Each end of an interval is Student's, as if one more match had gone as badly, or as well, as a match can.
That allows for an outcome too rare to have shown yet, and fades as the run grows. Whole deals of such an
outcome may have been missed too, so an interval always reaches as far as it would had the outcome never
shown.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

CONFIDENCE = 0.95
NEARLY_EVEN = 0.8  # an interval whose shorter side is this share of the longer is widened to an even one

Samples = NDArray[np.float64]


@dataclass(frozen=True)
class Estimate:
    """A mean and its 95% interval.

    Attributes:
        mean: The figure itself. It is NaN if no deal was played.
        margin: The distance from the mean to the farther end. One sample leaves it infinite.
        ends: The low and the high end if the interval is lopsided, as it is near the limits of what is
            possible. Otherwise None.

    Example:
        >>> points = Estimate(0.5, 0.125)
        >>> points.low, points.high
        (0.375, 0.625)
        >>> print(points)
        +0.500 ± 0.125
        >>> print(f"{Estimate(0.99, 0.05, (0.94, 1.0)):.0%}")
        99% (94% to 100%)
    """

    mean: float
    margin: float
    ends: tuple[float, float] | None = None

    @property
    def low(self) -> float:
        """The lower end of the interval."""
        return self.ends[0] if self.ends else self.mean - self.margin

    @property
    def high(self) -> float:
        """The upper end of the interval."""
        return self.ends[1] if self.ends else self.mean + self.margin

    def __format__(self, spec: str) -> str:
        """Write it as `+0.412 ± 0.058`, or `99.2% (97.6% to 99.9%)`. The spec applies to each number."""
        if math.isnan(self.mean):
            return "not played"
        spec = spec or "+.3f"
        if self.ends:
            return f"{self.mean:{spec}} ({self.low:{spec}} to {self.high:{spec}})"
        margin = format(self.margin, spec.removeprefix("+")) if math.isfinite(self.margin) else "?"
        return f"{self.mean:{spec}} ± {margin}"

    def __str__(self) -> str:
        return format(self)


class Measured(NamedTuple):
    """A figure, deal by deal."""

    values: Samples  # [deal]
    least: float  # the lowest value that is possible
    most: float  # and the highest
    matches: float  # how many make one value
    batch_size: int = 1  # deals in a row that make one sample
    weights: Samples | None = None  # how much each deal counts, if they differ. With 0, it says nothing.

    def times(self, weight: float) -> "Measured":
        """Return the figure and its limits multiplied by a positive number."""
        return self._replace(values=self.values * weight, least=self.least * weight, most=self.most * weight)

    def only(self, kept: NDArray[np.bool_]) -> "Measured":
        """Return the figure in these deals alone."""
        weights = None if self.weights is None else self.weights[kept]
        return self._replace(values=self.values[kept], weights=weights)

    @property
    def mean(self) -> float:
        """The average over the deals, by their weights."""
        return float(np.average(self.values, weights=self.weights))

    @property
    def deals(self) -> float:
        """How many deals of equal weight would say as much: Kish's effective sample size."""
        if self.weights is None:
            return len(self.values)
        if not self.weights.any():
            return 0
        return float(self.weights.sum() ** 2 / (self.weights @ self.weights))

    @property
    def samples(self) -> int:
        """The number of batches that have any weight."""
        if self.weights is None:
            return math.ceil(len(self.values) / self.batch_size)
        return len(np.unique(np.flatnonzero(self.weights) // self.batch_size))

    @property
    def variance(self) -> float:
        """The variance of the mean. Batches may differ in weight, as a short last one does."""
        weights = np.ones(len(self.values)) if self.weights is None else self.weights
        batches = np.arange(len(self.values)) // self.batch_size
        residuals = np.bincount(batches, weights * (self.values - self.mean)) / weights.sum()
        return float(residuals @ residuals) * self.samples / (self.samples - 1)

    def pull(self, extreme: float) -> float:
        """Return how far one more match at this extreme would move the mean.

        A match is only part of a deal. But the more the deals so far have been all or nothing, the larger
        the part that it counts as, up to a whole deal.
        """
        mean = self.mean
        spread = np.average((self.values - mean) ** 2, weights=self.weights)
        widest = (self.most - mean) * (mean - self.least)  # the largest variance that this mean allows
        all_or_nothing = spread / widest if widest > 1e-12 else 0
        size = max(1 / self.matches, all_or_nothing)
        return float(size * (extreme - mean) / (self.deals + size))

    @property
    def unseen(self) -> float:
        """How far the mean could lie from one extreme, though every deal so far had been at it.

        This is the exact form of the rule of three: deals at the other extreme could be this common.
        """
        share = 1 - (1 - CONFIDENCE) ** (1 / self.deals)
        return float(share * (self.most - self.least))


def weighted_sum(figures: Sequence[Measured], factors: Sequence[float]) -> Measured:
    """Add up points of the same deals, deal by deal, each times its factor, which may be negative."""
    terms = [(factor, figure) for factor, figure in zip(factors, figures, strict=True) if factor]
    reach = sum(abs(factor) * figure.most for factor, figure in terms)
    return Measured(
        values=np.sum([factor * figure.values for factor, figure in terms], axis=0),
        least=-reach,
        most=reach,
        matches=sum(figure.matches for _, figure in terms),
        batch_size=max(figure.batch_size for _, figure in terms),
        weights=figures[0].weights,
    )


def estimate(*parts: Measured) -> Estimate:
    """Estimate the sum of these independent parts' means."""
    if not all(part.samples for part in parts):
        return Estimate(math.nan, math.inf)
    mean = sum(part.mean for part in parts)
    if min(part.samples for part in parts) == 1:
        return Estimate(mean, math.inf)
    variances = np.array([part.variance for part in parts])
    freedoms = np.array([part.samples - 1 for part in parts], np.float64)
    variance = variances.sum()
    # These are Welch's degrees of freedom. Where nothing varies, his formula would divide 0 by 0.
    freedom = variance**2 / (variances**2 / freedoms).sum() if variance > 1e-24 else freedoms.sum()
    quantile = student_quantile(freedom)

    def reach(pull: float) -> float:
        return pull + quantile * math.sqrt(variance + pull**2)

    least = sum(part.least for part in parts)
    most = sum(part.most for part in parts)
    unseen = max(part.unseen for part in parts)
    pull_down = max(-part.pull(part.least) for part in parts)
    pull_up = max(part.pull(part.most) for part in parts)
    low = min(mean - reach(pull_down), most - unseen)
    high = max(mean + reach(pull_up), least + unseen)
    return _within(mean, low, high, least, most)


def estimate_over_runs(parts: Sequence[Measured], methods: Sequence[Samples]) -> Estimate:
    """Estimate as `estimate` does, for a figure that also depends on which training runs were made.

    Each source of chance reaches as far as its own Student's interval, and the reaches add as squares
    (Banerjee's rule). Welch's would be narrower, but falls short of 95% with so few runs.

    Args:
        parts: The figure, averaged over the runs.
        methods: For each method whose runs are a sample, their scores.
    """
    over_deals = estimate(*parts)
    if not math.isfinite(over_deals.margin):
        return over_deals
    reaches = [student_quantile(len(runs) - 1) * math.sqrt(runs.var(ddof=1) / len(runs)) for runs in methods]
    mean = over_deals.mean
    low = mean - math.hypot(mean - over_deals.low, *reaches)
    high = mean + math.hypot(over_deals.high - mean, *reaches)
    return _within(mean, low, high, sum(part.least for part in parts), sum(part.most for part in parts))


def chance_of_a_lead(leads: Samples, runs: int, luck: float) -> Estimate:
    """Estimate the chance that a run of one method beats a run of another, with a tie as half.

    The interval is Hoeffding's for a two-sample U-statistic, which assumes nothing of how runs vary.

    Args:
        leads: For each pair of runs, the first's score minus the second's.
        runs: The number of runs of the method that has fewer.
        luck: How far the deals, which all runs share, may have moved every lead.
    """

    def share_above(threshold: float) -> float:
        return float(np.mean(np.sign(leads.round(12) - threshold) + 1) / 2)

    def chances_that_fit(share: float) -> Samples:
        chances = np.linspace(0, 1, 10_001)
        likelihoods = (chances**share * (1 - chances) ** (1 - share)) ** runs
        return chances[likelihoods >= likelihoods.max() * (1 - CONFIDENCE) / 2]

    low = float(chances_that_fit(share_above(luck)).min())
    high = float(chances_that_fit(share_above(-luck)).max())
    return _within(share_above(0), low, high, 0, 1)


def _within(mean: float, low: float, high: float, least: float, most: float) -> Estimate:
    """Return an interval that goes no further than is possible, and is even if it is nearly so."""
    low = max(low, least)
    high = min(high, most)
    shorter, margin = sorted((mean - low, high - mean))
    is_even = shorter >= NEARLY_EVEN * margin and least <= mean - margin and mean + margin <= most
    if is_even:
        return Estimate(mean, margin)
    return Estimate(mean, margin, ends=(min(low, mean), max(high, mean)))


def deals_for_margin(margin: float, pilot_margin: float, pilot_deals: int, pilot_samples: int) -> int:
    """Return how many new deals reach `margin` nine times in ten, though the pilot's spread is uncertain."""
    # Wilson and Hilferty's formula gives the share of the true variance that nine pilots in ten exceed.
    spread = 2 / (9 * (pilot_samples - 1))
    share = (1 - spread + NormalDist().inv_cdf(0.1) * math.sqrt(spread)) ** 3
    return max(math.ceil(pilot_deals * (pilot_margin / margin) ** 2 / share), pilot_deals)


@lru_cache
def student_quantile(freedom: float) -> float:
    """Return how many standard errors a 95% interval reaches to each side.

    With t = sqrt(freedom) * tan(angle), Student's density is cos(angle) ** (freedom - 1) on a bounded range.
    Summing that spares every install SciPy.
    """
    edges = np.linspace(0, math.pi / 2, 20_001)
    mass = np.cumsum(np.cos((edges[:-1] + edges[1:]) / 2) ** (freedom - 1))
    return math.sqrt(freedom) * math.tan(np.interp(CONFIDENCE * mass[-1], mass, edges[1:]))
