"""Means with 95% intervals.

A sample is always a whole deal. The seats and rounds of one deal share their cards, so they are not
independent, and counting them singly would give intervals of the wrong width.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

CONFIDENCE = 0.95

Samples = NDArray[np.float64]


@dataclass(frozen=True)
class Estimate:
    """A mean and its 95% interval. One deal leaves the margin infinite, and none leaves the mean NaN."""

    mean: float
    margin: float

    @property
    def low(self) -> float:
        return self.mean - self.margin

    @property
    def high(self) -> float:
        return self.mean + self.margin

    def __format__(self, spec: str) -> str:
        """`+0.412 ± 0.058`; a spec such as `.1%` applies to both numbers."""
        if math.isnan(self.mean):
            return "not played"
        spec = spec or "+.3f"
        margin = format(self.margin, spec.removeprefix("+")) if math.isfinite(self.margin) else "?"
        return f"{self.mean:{spec}} ± {margin}"

    def __str__(self) -> str:
        return format(self)


def estimate(samples: Samples) -> Estimate:
    """The mean of one value a deal, with Student's interval."""
    return estimate_average([samples])


def estimate_average(parts: Sequence[Samples]) -> Estimate:
    """The equal-weight average of the means of independent parts, with Welch's interval."""
    deals = np.array([len(part) for part in parts])
    if deals.min() == 0:
        return Estimate(math.nan, math.inf)
    mean = float(np.mean([part.mean() for part in parts]))
    if deals.min() == 1:
        return Estimate(mean, math.inf)
    variances = np.array([part.var(ddof=1) for part in parts]) / deals
    if not variances.any():
        return Estimate(mean, 0.0)
    freedom = variances.sum() ** 2 / (variances**2 / (deals - 1)).sum()
    return Estimate(mean, student_quantile(freedom) * math.sqrt(variances.sum()) / len(parts))


def deals_for_margin(margin: float, pilot_margin: float, pilot_deals: int) -> int:
    """How many new deals reach `margin` nine times in ten, though the pilot's spread is itself uncertain."""
    # Wilson and Hilferty's formula gives the share of the true variance that nine pilots in ten exceed.
    spread = 2 / (9 * (pilot_deals - 1))
    share = (1 - spread + NormalDist().inv_cdf(0.1) * math.sqrt(spread)) ** 3
    return max(math.ceil(pilot_deals * (pilot_margin / margin) ** 2 / share), pilot_deals)


@lru_cache
def student_quantile(freedom: float) -> float:
    """How many standard errors a 95% interval reaches to each side.

    With t = sqrt(freedom) * tan(angle), Student's density is cos(angle) ** (freedom - 1) on a bounded range.
    Summing that spares every install SciPy.
    """
    edges = np.linspace(0, math.pi / 2, 20_001)
    mass = np.cumsum(np.cos((edges[:-1] + edges[1:]) / 2) ** (freedom - 1))
    return math.sqrt(freedom) * math.tan(np.interp(CONFIDENCE * mass[-1], mass, edges[1:]))
