"""Whether results that were made apart can be set side by side: the same deals, and none given twice."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from .pairing import on_shared_deals, shared_deals
from .results import ArenaResult, BenchmarkResult, Identity

Scored = ArenaResult | BenchmarkResult  # a result that is about one bot
Table = tuple[ArenaResult, ...]  # for each result, its arena with the same opponent, rules and seed


class Given(NamedTuple):
    """A result, and what an error calls it."""

    result: Scored
    label: str


def shared_tables(results: Sequence[Scored]) -> list[Table]:
    """Line up the arenas of the tracks that all these results have, once they have been checked."""
    tracks = _shared_tracks(results)
    return list(zip(*(_arenas_in(result, tracks) for result in results), strict=True))


def check_runs(runs: Sequence[Given]) -> None:
    """Raise ValueError unless these could be different training runs, all scored in the same way."""
    if len(runs) < 2:
        raise ValueError(f"it takes at least two runs to tell how runs vary, not {len(runs)}")
    for one, other in combinations(runs, 2):
        _check_pair(one, other)
        if set(_tracks(one.result)) != set(_tracks(other.result)):
            tracks = f"{', '.join(_tracks(one.result))} and {', '.join(_tracks(other.result))}"
            raise ValueError(f"{one.label} and {other.label} played different tracks: {tracks}")
        # A bot that draws its moves may play otherwise in a run of another length.
        if _hashes(one) and _hashes(one) == _hashes(other):
            raise ValueError(
                f"{one.label} and {other.label} are one run given twice: its weights are the same"
            )
    _check_some_deal_is_in_all(runs)


def check_rivals(a: Sequence[Given], b: Sequence[Given]) -> None:
    """Raise ValueError unless each run of one side can be compared with each run of the other."""
    for one in a:
        for other in b:
            _check_pair(one, other)
    _check_some_deal_is_in_all([*a, *b])


def _check_pair(one: Given, other: Given) -> None:
    both = f"{one.label} and {other.label}"
    if cause := _why_no_deal_is_shared(one.result, other.result):
        raise ValueError(f"{both} share no deals: {cause}")
    _check_some_deal_is_in_all([one, other])
    tables = shared_tables([one.result, other.result])
    if _hashes(one) == _hashes(other) and all(map(_played_alike, tables)):
        raise ValueError(f"{both} are one result given twice: they scored the same in every deal")


def _why_no_deal_is_shared(one: Scored, other: Scored) -> str:
    """Return the first difference between their settings, or an empty string if there is none."""
    if _kind(one) != _kind(other):
        return f"one is {_kind(one)}, and the other {_kind(other)}"
    tracks = _shared_tracks([one, other])
    if not tracks:
        return f"they played different tracks, {', '.join(_tracks(one))} and {', '.join(_tracks(other))}"
    ours = _arenas_in(one, tracks)
    theirs = _arenas_in(other, tracks)
    if len(ours) != len(theirs):
        return f"one has {len(ours)} arenas where the other has {len(theirs)}"
    for first, second in zip(ours, theirs, strict=True):
        if first.seed != second.seed:
            return f"their seeds differ, {first.seed} and {second.seed}"
        if first.rules != second.rules:
            rules = second.rules.to_dict()
            changed = [name for name, value in first.rules.to_dict().items() if value != rules[name]]
            return f"their rules differ in {', '.join(changed)}"
        if first.opponent != second.opponent:
            return _how_opponents_differ(first.opponent, second.opponent)
    return ""


def _how_opponents_differ(one: Identity, other: Identity) -> str:
    if one.name == other.name:
        return f"their opponent {one.name} had different weights"
    return f"their opponents differ, {one.name} and {other.name}"


def _check_some_deal_is_in_all(given: Sequence[Given]) -> None:
    for table in shared_tables([each.result for each in given]):
        if not len(shared_deals(table)):
            shortest = given[int(np.argmin([arena.deals for arena in table]))]
            arena = f"against {table[0].opponent.name} under {table[0].rules_name} rules"
            raise ValueError(f"the results share no deals {arena}: {shortest.label} stopped too early")


def _hashes(given: Given) -> list[str]:
    return sorted(given.result.bot.weights.values())


def _played_alike(table: Table) -> bool:
    one, other = on_shared_deals(table, [arena.measured_points for arena in table])
    return np.array_equal(one.values, other.values)


def _kind(result: Scored) -> str:
    return f"of benchmark {result.suite}" if isinstance(result, BenchmarkResult) else "an arena"


def _tracks(result: Scored) -> list[str]:
    return list(dict.fromkeys(arena.track for arena in result.arenas))


def _shared_tracks(results: Sequence[Scored]) -> list[str]:
    first, *others = map(_tracks, results)
    return [track for track in first if all(track in tracks for tracks in others)]


def _arenas_in(result: Scored, tracks: Sequence[str]) -> list[ArenaResult]:
    return [arena for track in tracks for arena in result.arenas if arena.track == track]
