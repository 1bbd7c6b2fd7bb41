"""An entry as a small JSON file, and the reading of a file that may hold either an entry or results.

An entry leaves out all that the suite fixes. Of each deal it keeps only the bot's places, from which its
score follows. An arena's places are one string, with a digit in base 36 for each place of each deal. With
four players, "7531a222" would be two deals, and in the first the bot won 7 rounds and came last in 1.
"""

import math
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np

from ..._support.arguments import as_count
from ..._support.files import BadFileError, StrPath, write_json
from ...core.rules import Rules
from ...formats import ENTRY, RESULTS
from .. import suite
from ..across_runs import AnyResult, CombinedRuns
from ..matching import Given
from ..reports.files import (
    LARGEST_RESULTS,
    checked_places,
    checked_text,
    estimate_to_dict,
    identity_from_dict,
    naming_damage,
    result_from_dict,
    result_to_dict,
)
from ..results import ArenaResult, BenchmarkResult
from .entries import Declaration, Entry, make_entry

BASE = 36  # A deal of the suite has at most 20 rounds, so each count is one digit.
ROUNDING = 2e-6  # Files give their figures to six decimals.

Data = dict[str, Any]


class Saved(NamedTuple):
    """What a file of results or an entry's file holds."""

    result: AnyResult
    data: Data  # as it is written, with the figures that it states
    entry: Entry | None = None


def save_entry(entry: Entry, path: StrPath) -> None:
    """Save an entry as JSON that `load_entry` reads."""
    write_json(path, ENTRY.header | _entry_to_dict(entry))


def load_entry(path: StrPath) -> Saved:
    """Read an entry, whose figures are then worked out anew from its deals."""
    data = ENTRY.read(path)
    with naming_damage(path, "it is not a valid entry"):
        declared = _declaration_from_dict(data)
        runs = [
            Given(_run_from_dict(run, checked_text(data["suite"])), f"run {number}")
            for number, run in enumerate(data["runs"], 1)
        ]
        entry = make_entry(declared, runs)
    return Saved(entry.result, data, entry)


def load_saved(path: StrPath) -> Saved:
    """Read a file of results, or an entry."""
    try:
        data = RESULTS.read(path, LARGEST_RESULTS)
    except BadFileError as error:
        if error.reason == "other_format" and error.values["found"] == ENTRY.name:
            return load_entry(path)
        raise
    with naming_damage(path):
        return Saved(result_from_dict(data), data)


def misstatements(saved: Saved) -> list[str]:
    """Describe each figure that a file states, and that does not follow from its deals."""
    if saved.entry:
        return list(_differences(saved.data, _entry_to_dict(saved.entry), ""))
    # Before version 4, some intervals were worked out by another rule.
    unchecked = ("low", "high") if saved.data["version"] < 4 else ()
    return list(_differences(saved.data, result_to_dict(saved.result), "", unchecked))


def _differences(stated: Any, actual: Any, where: str, unchecked: tuple[str, ...] = ()) -> Iterator[str]:
    """Compare two trees of JSON wherever both have a field. `where` is their path, as `runs/0/score`."""
    if isinstance(stated, dict) and isinstance(actual, dict):
        for key in actual:
            if key in stated and key not in unchecked:
                yield from _differences(stated[key], actual[key], f"{where}/{key}", unchecked)
    elif isinstance(stated, list) and isinstance(actual, list | tuple) and len(stated) == len(actual):
        for index, (one, other) in enumerate(zip(stated, actual, strict=True)):
            yield from _differences(one, other, f"{where}/{index}", unchecked)
    elif not _is_same(stated, actual):
        yield f"it states {stated!r:.40} for {where.removeprefix('/')}, where its deals give {actual!r:.40}"


def _is_same(stated: object, actual: object) -> bool:
    if isinstance(stated, float) and isinstance(actual, float):
        return math.isclose(stated, actual, abs_tol=ROUNDING)
    return stated == actual


def _entry_to_dict(entry: Entry) -> Data:
    return {
        **asdict(entry.declared),
        "suite": suite.SUITE,
        **_figures(entry.result),
        "runs": [_run_to_dict(run) for run in entry.runs],
    }


def _figures(result: BenchmarkResult | CombinedRuns) -> Data:
    by_track = {track: estimate_to_dict(points) for track, points in result.by_track.items()}
    return {"score": estimate_to_dict(result.score), "by_track": by_track}


def _run_to_dict(run: BenchmarkResult) -> Data:
    tracks = {
        track: {"batch_size": arenas[0].batch_size, "places": [_as_digits(arena) for arena in arenas]}
        for track, arenas in suite.arenas_by_track(run).items()
    }
    return {
        "bot": asdict(run.bot),
        "versions": run.arenas[0].versions,
        "score": estimate_to_dict(run.score),
        "tracks": tracks,
    }


def _declaration_from_dict(data: Data) -> Declaration:
    return Declaration(
        name=data["name"],
        by=data["by"],
        budget=data["budget"],
        decisions=data["decisions"],
        search=data["search"],
        move_features=data["move_features"],
        trained_under=tuple(_checked_list(data, "trained_under")),
        trained_against=tuple(_checked_list(data, "trained_against")),
        command=data["command"],
    )


def _run_from_dict(data: Data, suite_name: str) -> BenchmarkResult:
    """Read a run. Its tracks come in the suite's order, whatever the file's is."""
    tracks = dict(data["tracks"])
    if tracks.keys() != suite.TRACKS.keys():
        raise ValueError(f"each run must have the tracks {', '.join(suite.TRACKS)}, not {list(tracks)!r:.60}")
    bot = identity_from_dict(data["bot"])
    opponents = suite.opponent_identities()
    arenas = []
    for track in suite.TRACKS:
        fixtures = suite.fixtures_of(track)
        strings = _checked_list(tracks[track], "places")
        if len(strings) != len(fixtures):
            raise ValueError(f"the {track} track has {len(fixtures)} arenas, not {len(strings)}")
        for (rules, opponent, seed), digits in zip(fixtures, strings, strict=True):
            places = _from_digits(digits, rules)
            arena = ArenaResult(
                bot=bot,
                opponent=opponents[opponent],
                rules=rules,
                seed=seed,
                planned_deals=len(places),
                places=places,
                versions=dict(data["versions"]),
                track=track,
                batch_size=as_count(tracks[track]["batch_size"], "batch_size", most=len(places)),
                mirror=bot == opponents[opponent],
            )
            arenas.append(arena)
    return BenchmarkResult(suite_name, tuple(arenas))


def _checked_list(data: Data, field: str) -> list[Any]:
    if not isinstance(data[field], list):
        raise ValueError(f"{field} must be a list, not {data[field]!r:.60}")
    return data[field]


def _as_digits(arena: ArenaResult) -> str:
    return "".join(np.base_repr(count, BASE) for counts in arena.places for count in counts).lower()


def _from_digits(digits: object, rules: Rules) -> tuple[tuple[int, ...], ...]:
    if not (isinstance(digits, str) and digits.isascii() and digits.isalnum()):
        raise ValueError(f"an arena's places must be digits and letters, not {digits!r:.60}")
    counts = [int(digit, BASE) for digit in digits]
    starts = range(0, len(counts), rules.players)
    return checked_places((counts[start : start + rules.players] for start in starts), rules)
