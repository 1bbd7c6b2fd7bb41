"""The interval of figures that are not the arena's, and lie nowhere near a limit."""

import math

from daifugo_env.arena.estimates import Estimate, Samples, student_quantile


def student(samples: Samples) -> Estimate:
    """Return the mean with Student's 95% interval, which has no ends if there is only one sample."""
    if len(samples) < 2:
        return Estimate(float(samples[0]), math.inf)
    error = float(samples.std(ddof=1)) / math.sqrt(len(samples))
    return Estimate(float(samples.mean()), student_quantile(len(samples) - 1) * error)
