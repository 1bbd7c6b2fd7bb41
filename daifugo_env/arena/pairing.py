"""Figures over several arenas, taken deal by deal so that the luck which they share cancels."""

from collections import Counter
from collections.abc import Sequence
from functools import reduce
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from .estimates import Estimate, Measured, estimate, weighted_sum

if TYPE_CHECKING:
    from .results import ArenaResult


def deal_numbers(arena: "ArenaResult") -> NDArray[np.int64]:
    """Return the numbers of the deals that an arena holds."""
    return np.delete(np.arange(arena.deals + len(arena.skipped)), arena.skipped)


def shared_deals(arenas: Sequence["ArenaResult"]) -> NDArray[np.int64]:
    """Return the numbers of the deals that all these arenas have played."""
    return reduce(np.intersect1d, map(deal_numbers, arenas))


def on_shared_deals(arenas: Sequence["ArenaResult"], figures: Sequence[Measured]) -> list[Measured]:
    """Return a figure of each arena, cut down to the deals that all of them have played."""
    shared = shared_deals(arenas)
    pairs = zip(arenas, figures, strict=True)
    return [figure.only(np.isin(deal_numbers(arena), shared)) for arena, figure in pairs]


def signed_sum(arenas: Sequence["ArenaResult"], signs: Sequence[int]) -> Measured:
    """Return the arenas' points added or taken away deal by deal, as far as all have played."""
    return weighted_sum(on_shared_deals(arenas, [arena.measured_points for arena in arenas]), signs)


def average_over_tracks(arenas: Sequence["ArenaResult"]) -> Estimate:
    """Return the arenas' points, averaged over each track and then over the tracks."""
    parts = independent_parts([(arena,) for arena in arenas])  # as the tables of a single run
    return estimate(*(part[0] for part in parts))


def independent_parts(tables: Sequence[Sequence["ArenaResult"]]) -> list[list[Measured]]:
    """Cut some runs' scores into parts that share no luck. Each run's parts add up to its score.

    Args:
        tables: [table][run]: the arena that each run played with one table's opponent, rules and seed.

    Returns:
        [part][run]: points, on the deals that all the runs share.
    """
    groups: dict[tuple[str, object], list[ArenaResult]] = {}
    for index, table in enumerate(tables):
        # A batch holds deals of each of a track's arenas against one opponent, which makes those one part.
        is_batched = any(arena.batch_size > 1 for arena in table)
        luck = table[0].opponent.name if is_batched else index
        groups.setdefault((table[0].track, luck), []).extend(table)
    tables_by_track = Counter(table[0].track for table in tables)
    runs = len(tables[0])
    parts = []
    for (track, _), arenas in groups.items():
        points = on_shared_deals(arenas, [arena.measured_points for arena in arenas])
        by_run = [points[run::runs] for run in range(runs)]  # since the runs take turns in `arenas`
        weight = 1 / (len(tables_by_track) * tables_by_track[track])
        parts.append([weighted_sum(own, [1] * len(own)).times(weight) for own in by_run])
    return parts
