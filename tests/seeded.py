"""Hypothesis's settings: the same examples in each run, and no verdict that rests on the machine's speed."""

from hypothesis import HealthCheck, settings

quickly = settings(
    max_examples=120,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
