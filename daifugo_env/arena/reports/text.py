"""Results as text for a terminal."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

from rich import box
from rich.console import Console
from rich.table import Table

from ..._support.terminal import printable
from ...match.summary import in_brief
from ...text.question import NO_REPLIES, Replies
from ..across_runs import AcrossRuns, AnyResult, CombinedRuns, ComparedResults, runs_of
from ..estimates import Estimate
from ..meetings import EVERY_ROUND
from ..results import (
    NO_MEETINGS,
    ArenaResult,
    BenchmarkResult,
    ComparisonResult,
    RoundRobinResult,
    has_meetings,
    is_complete,
)

Sections = list[list[list[str]]]  # a table as [section][row][cell], whose first section is its header

MOST_ROWS_OF_ROUNDS = 10  # A longer match is shown in stretches.
MOST_COLUMNS = 4  # of figures, which fit in 80 characters


class Summary(NamedTuple):
    """All that is told of a result, in a terminal or a notebook."""

    title: str
    subtitle: str
    lines: list[str]
    tables: list[Sections]


def print_result(result: AnyResult) -> None:
    """Print a result as the commands do: in tables, with its 95% intervals.

    Args:
        result: Any kind of result.
    """
    print_summary(summary_of(result))


def summary_of(result: AnyResult) -> Summary:
    """Return any kind of result as lines and tables of text."""
    match result:
        case ArenaResult():
            summary, sections = _arena(result)
        case ComparisonResult():
            summary, sections = _comparison(result)
        case RoundRobinResult():
            summary, sections = _round_robin(result)
        case BenchmarkResult():
            summary, sections = _benchmark(result)
        case CombinedRuns():
            summary, sections = _combined(result)
        case ComparedResults():
            summary, sections = _compared(result)
    models = [(each.bot.name, each.replies) for each in result.arenas]
    models += [(each.opponent.name, each.opponent_replies) for each in result.arenas]
    lines = [*summary.splitlines(), *reply_lines(models)]
    has_rows = len(sections) > 1
    tables = [sections] if has_rows else []
    if isinstance(result, ArenaResult | ComparisonResult):
        if has_meetings(result):
            tables += _by_opponent_and_round(result)
        else:
            lines.append(f"This is from an older file: {NO_MEETINGS}.")
    return Summary(heading(result), conditions(result), lines, tables)


def print_summary(summary: Summary) -> None:
    """Print a heading, some lines and some tables, in whatever characters the terminal has."""
    console = Console(markup=False, emoji=False, highlight=False)  # A bot's name may hold [brackets].
    if not console.is_terminal:
        console.width = 10_000  # A file or a pipe has no edge to fold at.

    def shown(text: str) -> str:
        """Return the text as this terminal can show it, which must be known before a column is measured."""
        text = printable(text)
        if console.encoding == "ascii":
            text = text.replace("±", "+/-")
        return text.encode(console.encoding, "backslashreplace").decode(console.encoding)

    console.print(shown(summary.title), style="bold")
    console.print(shown(summary.subtitle), end="\n\n")
    for line in summary.lines:
        console.print(shown(line))
    for sections in summary.tables:
        console.print(_table(sections, shown))


def reply_lines(models: Iterable[tuple[str, Replies | None]]) -> list[str]:
    """Return a line for each language model, with its replies added up by its name."""
    totals: dict[str, Replies] = {}
    for name, replies in models:
        if replies:
            totals[name] = replies.plus(totals.get(name, NO_REPLIES))
    return [
        f"{name}: moves asked {each.asked:,}, forced {each.forced:,}, made at random {each.random:,}; "
        f"illegal replies {each.illegal:,} of {each.calls:,}"
        for name, each in totals.items()
    ]


def heading(result: AnyResult) -> str:
    """Return who played whom."""
    match result:
        case ArenaResult():
            return f"{result.bot.name} against a table of {result.opponent.name}"
        case ComparisonResult():
            first, second = result.arenas
            return f"{first.bot.name} minus {second.bot.name}, against a table of {first.opponent.name}"
        case RoundRobinResult():
            return f"Round robin of {len(result.ratings)} bots"
        case BenchmarkResult():
            return f"{result.bot.name} {_where(result)}"
        case CombinedRuns():
            return f"Runs of {result.name} {_where(result)}"
        case ComparedResults():
            return f"{' minus '.join(result.names)}, {_where(result)}"


def _where(result: BenchmarkResult | AcrossRuns) -> str:
    if result.suite is None:
        return f"against a table of {result.arenas[0].opponent.name}"
    track = result.arenas[0].track
    if track and all(arena.track == track for arena in result.arenas):
        return f"on benchmark {result.suite}, {track} track"
    return f"on benchmark {result.suite}"


def conditions(result: AnyResult) -> str:
    """Return what was played, and how much of it."""
    if isinstance(result, AcrossRuns):
        return _shared_conditions(result)
    arenas = result.arenas
    first = arenas[0]
    played = sum(arena.deals for arena in arenas)
    planned = sum(arena.planned_deals for arena in arenas)
    if is_complete(arenas):
        deals = f"{played:,} {'deal' if played == 1 else 'deals'}"
    else:
        deals = f"stopped after {played:,} of {planned:,} deals"
    matches = sum(arena.matches for arena in arenas)
    rounds = sum(arena.rounds for arena in arenas)
    amount = f"{deals}, {matches:,} matches, {rounds:,} rounds"
    if len(arenas) > 1:
        amount += f" in {len(arenas)} arenas"
    if isinstance(result, BenchmarkResult):
        return amount
    return f"{in_brief(first.rules)}, seed {first.seed}: {amount}"


def _shared_conditions(result: CombinedRuns | ComparedResults) -> str:
    sides = [result] if isinstance(result, CombinedRuns) else [result.a, result.b]
    counts = [len(runs_of(side)) for side in sides]
    who = " against ".join(f"{count} runs" if count > 1 else "one bot" for count in counts)
    deals = f"{result.deals:,} shared {'deal' if result.deals == 1 else 'deals'}"
    runs = [run for side in sides for run in runs_of(side)]
    longest = max(sum(arena.deals for arena in run.arenas) for run in runs)
    if longest > result.deals:
        deals += f" of up to {longest:,}"
    first = result.arenas[0]
    setting = "" if result.suite else f"{in_brief(first.rules)}, seed {first.seed}: "
    return f"{setting}{who}, on {deals}"


def _arena(result: ArenaResult) -> tuple[str, Sections]:
    rows = [[title, f"{share:.1%}"] for title, share in result.titles.items()]
    summary = f"Points a round above level: {_with_interval(result.points)}"
    if won := result.matches_won:
        summary += f"\nMatches won: {won:.1%}"
    return summary, [[["Title", "Share of rounds"]], rows]


def _comparison(result: ComparisonResult) -> tuple[str, Sections]:
    rows = [
        [arena.bot.name, str(arena.points), f"{arena.matches_won:.1%}" if arena.matches_won else "?"]
        for arena in result.arenas
    ]
    summary = f"Difference in points a round: {_with_interval(result.difference)}"
    return summary, [[["Bot", "Points a round above level", "Matches won"]], rows]


def _by_opponent_and_round(result: ArenaResult | ComparisonResult) -> list[Sections]:
    """Return tables with a row for each round and a column for each opponent, if there are several."""
    first = result.arenas[0]
    columns: list[str | None] = [None]  # None stands for all the opponents together.
    if len(first.opponent_names) > 1:
        columns += first.opponent_names
    stretches = _stretches(first.rules.rounds) if first.rules.rounds > 1 else {}
    if len(columns) > 1:
        stretches["All"] = EVERY_ROUND
    if not stretches:
        return []
    whole = "Points" if isinstance(result, ArenaResult) else "Difference"
    tables = []
    for start in range(0, len(columns), MOST_COLUMNS):
        opponents = columns[start : start + MOST_COLUMNS]
        header = ["Round", *(whole if name is None else f"against {name}" for name in opponents)]
        rows = [
            [label, *(str(result.part(name, rounds)) for name in opponents)]
            for label, rounds in stretches.items()
        ]
        tables.append([[header], rows])
    return tables


def _stretches(rounds: int) -> dict[str, slice]:
    """Cut a match into few enough stretches for a table, each under a label that counts from 1."""
    length = math.ceil(rounds / MOST_ROWS_OF_ROUNDS)
    stretches = {}
    for start in range(0, rounds, length):
        stop = min(start + length, rounds)
        label = f"{start + 1}-{stop}" if stop > start + 1 else str(stop)
        stretches[label] = slice(start, stop)
    return stretches


def _with_interval(points: Estimate) -> str:
    known = math.isfinite(points.margin)
    interval = f"{points.low:+.3f} to {points.high:+.3f}" if known else "unknown below two deals"
    figure = f"{points.mean:+.3f}" if points.ends else points
    return f"{figure} (95% interval {interval})"


def _round_robin(result: RoundRobinResult) -> tuple[str, Sections]:
    ratings = result.ratings
    cross_table = result.cross_table
    rows = []
    for bot, rating in ratings.items():
        cells = ("" if bot == opponent else f"{cross_table[bot, opponent]:+.2f}" for opponent in ratings)
        rows.append([bot, f"{rating:+.2f}", *cells])
    summary = "Points a round above level of each row's bot against a table of each column's"
    return f"{summary}, with 95% intervals", [[["Bot", "Rating", *ratings]], rows]


def _benchmark(result: BenchmarkResult) -> tuple[str, Sections]:
    summary = f"Score: {result.score} points a round above level (95% interval)"
    return summary, [[["Part", "Points"]], *_rows_of(result.parts)]


def _combined(result: CombinedRuns) -> tuple[str, Sections]:
    summary = f"Score: {result.score} points a round above level (95% interval over runs and deals)"
    return summary, [[["Part", "Points"]], *_rows_of([runs_by_label(result), *result.parts])]


def _compared(result: ComparedResults) -> tuple[str, Sections]:
    lines = [f"Difference in points a round: {_with_interval(result.difference)}"]
    if chance := result.probability_of_improvement:
        lines.append(f"Chance that a run of the first beats a run of the second: {chance:.0%}")
    else:
        lines.append("The interval covers deals, and not training runs.")
    lines += [f"Score of {name}: {score}" for name, score in zip(result.names, result.scores, strict=True)]
    return "\n".join(lines), [[["Part", "Difference"]], *_rows_of(result.parts)]


def runs_by_label(result: CombinedRuns) -> dict[str, Estimate]:
    """Return each run's own score, labelled for a reader."""
    runs = enumerate(zip(result.runs, result.by_run, strict=True), 1)
    return {f"run {number}: {run.bot.name}": score for number, (run, score) in runs}


def _rows_of(groups: Iterable[dict[str, Estimate]]) -> Sections:
    return [[[label, str(points)] for label, points in group.items()] for group in groups]


def _table(sections: Sections, shown: Callable[[str], str]) -> Table:
    table = Table(box=box.SIMPLE)
    label, *figures = map(shown, sections[0][0])
    table.add_column(label, overflow="fold")
    for figure in figures:
        table.add_column(figure, justify="right", overflow="fold")
    for rows in sections[1:]:
        for row in rows:
            table.add_row(*map(shown, row))
        table.add_section()
    return table
