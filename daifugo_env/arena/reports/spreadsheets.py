"""Results as CSV, with a row for each figure."""

import csv
import io
import json
import re
from collections.abc import Iterator
from typing import Any

from ..._support.files import StrPath, write_atomically
from ...text.question import Replies
from ..across_runs import AnyResult, CombinedRuns, ComparedResults, runs_of
from ..estimates import Estimate
from ..results import ArenaResult, BenchmarkResult, ComparisonResult, RoundRobinResult, has_meetings
from .files import estimate_to_dict, flat_parts, prepared_for

CSV_VERSION = 1

# A spreadsheet reads other text as a formula (=1+1), a number (007, 1e5), a truth value or a date (MAR1).
_STARTS_AS_TEXT = re.compile(r"[^\W\d]|\.{0,2}/")
_READS_AS_VALUE = re.compile(
    r"true|false|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[\W_]*\d[\W\d]*", re.IGNORECASE
)


def save_csv(result: AnyResult, path: StrPath) -> None:
    """Save a result's figures as CSV, with a row for each.

    Args:
        result: Any kind of result.
        path: The file to write. It is replaced whole, or not at all.

    Raises:
        ValueError: `path` is a file that one of the bots was read from.
    """
    write_csv(path, list(_rows(prepared_for(result, path))))


def write_csv(path: StrPath, rows: list[dict[str, Any]]) -> None:
    """Write rows as CSV, with every column that any of them has."""
    columns = dict.fromkeys(column for row in rows for column in row)
    text = io.StringIO()
    writer = csv.DictWriter(text, fieldnames=list(columns))
    writer.writeheader()
    writer.writerows(rows)
    content = text.getvalue()
    # Excel takes a file for UTF-8 only if it has the byte-order mark, which other readers may not expect.
    encoding = "ascii" if content.isascii() else "utf-8-sig"
    write_atomically(path, content.encode(encoding, "backslashreplace"))


def _rows(result: AnyResult) -> Iterator[dict[str, Any]]:
    match result:
        case ComparisonResult():
            first, second = result.arenas
            subtracted = {"opponent": csv_text(second.bot.name)}
            yield csv_row("difference", first.bot.name, result.difference) | subtracted
            yield from _split_rows("difference", result, subtracted)
        case RoundRobinResult():
            for name, rating in result.ratings.items():
                yield csv_row("rating", name, rating)
        case BenchmarkResult():
            yield csv_row(f"score {result.suite}", result.bot.name, result.score)
            for label, points in flat_parts(result).items():
                yield csv_row(f"score {result.suite}, {label}", result.bot.name, points)
        case CombinedRuns():
            yield from _combined_rows(result)
            return
        case ComparedResults():
            yield from _compared_rows(result)
            return
    for arena in result.arenas:
        conditions = _conditions(arena)
        yield csv_row("points", arena.bot.name, arena.points) | conditions
        for title, share in arena.titles.items():
            yield csv_row(f"share {title}", arena.bot.name, share) | conditions
        if won := arena.matches_won:
            yield csv_row("matches won", arena.bot.name, won) | conditions
        yield from _split_rows("points", arena, conditions)


def _measure_of(result: CombinedRuns | ComparedResults) -> str:
    return f"score {result.suite}" if result.suite else "points"


def _combined_rows(result: CombinedRuns) -> Iterator[dict[str, Any]]:
    measure = _measure_of(result)
    sizes = {"runs": len(result.runs), "deals": result.deals}
    yield csv_row(measure, result.name, result.score) | sizes
    for label, points in flat_parts(result).items():
        yield csv_row(f"{measure}, {label}", result.name, points)
    for number, (run, score) in enumerate(zip(result.runs, result.by_run, strict=True), 1):
        weights = {"bot_weights": json.dumps(run.bot.weights)}
        yield csv_row(f"{measure}, run {number}", run.bot.name, score) | weights


def _compared_rows(result: ComparedResults) -> Iterator[dict[str, Any]]:
    first, second = result.names
    subtracted = {"opponent": csv_text(second)}
    yield csv_row("difference", first, result.difference) | subtracted | {"deals": result.deals}
    if chance := result.probability_of_improvement:
        yield csv_row("probability of improvement", first, chance) | subtracted
    for label, points in flat_parts(result).items():
        yield csv_row(f"difference, {label}", first, points) | subtracted
    measure = _measure_of(result)
    for name, side, score in zip(result.names, (result.a, result.b), result.scores, strict=True):
        yield csv_row(measure, name, score) | {"runs": len(runs_of(side))}


def _split_rows(
    measure: str, result: ArenaResult | ComparisonResult, columns: dict[str, Any]
) -> Iterator[dict[str, Any]]:
    """Yield the rows by opponent and by round, but for those that would only repeat the whole."""
    if not has_meetings(result):
        return
    first = result.arenas[0]
    has_several_opponents = len(first.opponent_names) > 1
    has_several_rounds = first.rules.rounds > 1

    def row(split: str, figure: Estimate, **where: Any) -> dict[str, Any]:
        return csv_row(f"{measure} by {split}", first.bot.name, figure) | columns | where

    if has_several_rounds:
        for number, figure in enumerate(result.by_round, 1):
            yield row("round", figure, round=number)
    if has_several_opponents:
        for name, figure in result.by_opponent.items():
            yield row("opponent", figure, against=csv_text(name))
    if has_several_opponents and has_several_rounds:
        for name, figures in result.by_opponent_and_round.items():
            for number, figure in enumerate(figures, 1):
                yield row("opponent and round", figure, round=number, against=csv_text(name))


def csv_row(measure: str, bot: str, estimate: Estimate) -> dict[str, Any]:
    """Return the columns that every row has."""
    figures = estimate_to_dict(estimate)
    return {
        "measure": measure,
        "bot": csv_text(bot),
        "opponent": "",
        **figures,
        "format_version": CSV_VERSION,
    }


def _conditions(arena: ArenaResult) -> dict[str, Any]:
    columns = {
        "opponent": csv_text(arena.opponent.name),
        "preset": arena.rules_name,
        "players": arena.rules.players,
        "seed": arena.seed,
        "planned_deals": arena.planned_deals,
        "deals": arena.deals,
        "matches": arena.matches,
        "rules": json.dumps(arena.rules.to_dict()),
        "bot_weights": json.dumps(arena.bot.weights),
        "opponent_weights": json.dumps(arena.opponent.weights),
        "versions": json.dumps(arena.versions),
    }
    if arena.track:
        columns["track"] = csv_text(arena.track)
    columns |= replies_columns(arena.replies)
    columns |= replies_columns(arena.opponent_replies, "opponent_replies")
    return columns


def replies_columns(replies: Replies | None, prefix: str = "replies") -> dict[str, int]:
    """Return a column for each count of a language model's replies, if there are any."""
    if not replies:
        return {}
    return {f"{prefix}_{name}": count for name, count in replies._asdict().items()}


def csv_text(name: str) -> str:
    """Put an apostrophe before a name that a spreadsheet would take for anything but text."""
    reads_as_text = _STARTS_AS_TEXT.match(name) and not _READS_AS_VALUE.fullmatch(name)
    return name if reads_as_text else f"'{name}"
