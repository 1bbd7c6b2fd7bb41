"""Results as text for a terminal."""

from collections.abc import Iterator

from rich import box
from rich.console import Console
from rich.table import Table

from ..core.rules import PRESETS, Rules
from .results import ArenaResult, BenchmarkResult, Result, RoundRobinResult, is_complete


def print_result(result: Result) -> None:
    console = Console(markup=False, emoji=False, highlight=False)  # A bot's name may hold [brackets].
    if not console.is_terminal:
        console.width = 10_000  # A file or a pipe has no edge to fold at.
    console.print(heading(result), style="bold")
    console.print(conditions(result), end="\n\n")
    match result:
        case ArenaResult():
            blocks = _arena(result)
        case RoundRobinResult():
            blocks = _round_robin(result)
        case BenchmarkResult():
            blocks = _benchmark(result)
    for block in blocks:
        console.print(block)


def heading(result: Result) -> str:
    match result:
        case ArenaResult():
            return f"{result.bot.name} against a table of {result.opponent.name}"
        case RoundRobinResult():
            return f"Round robin of {len(result.ratings)} bots"
        case BenchmarkResult():
            return f"{result.bot.name} on benchmark {result.suite}"


def conditions(result: Result) -> str:
    """What was played, and how much of it."""
    arenas, first = result.arenas, result.arenas[0]
    played, planned = sum(arena.deals for arena in arenas), sum(arena.planned_deals for arena in arenas)
    if is_complete(result):
        deals = f"{played:,} {'deal' if played == 1 else 'deals'}"
    else:
        deals = f"stopped after {played:,} of {planned:,} deals"
    matches, rounds = sum(arena.matches for arena in arenas), sum(arena.rounds for arena in arenas)
    amount = f"{deals}, {matches:,} matches, {rounds:,} rounds"
    if len(arenas) > 1:
        amount += f" in {len(arenas)} arenas"
    if isinstance(result, BenchmarkResult):
        return amount
    return f"{_describe(first.rules)}, seed {first.seed}: {amount}"


def _describe(rules: Rules) -> str:
    """The nearest preset, and how these rules differ from it."""

    def changes(preset: str) -> list[str]:
        usual = PRESETS[preset].to_dict() | {"players": rules.players, "rounds": rules.rounds}
        return [_change(field, value) for field, value in rules.to_dict().items() if value != usual[field]]

    nearest = min(PRESETS, key=lambda preset: len(changes(preset)))
    return f"{nearest} rules {', '.join(changes(nearest))}".rstrip() + f", {rules.players} players"


def _change(field: str, value: int) -> str:
    if isinstance(value, bool):
        return f"with {field}" if value else f"without {field}"
    return f"with {field}={value}"


def _arena(result: ArenaResult) -> Iterator[str | Table]:
    points = result.points
    interval = f"{points.low:+.3f} to {points.high:+.3f}" if result.deals > 1 else "unknown below two deals"
    yield f"Points a round above level: {points} (95% interval {interval})"
    table = _table("Title", "Share of rounds")
    for title, share in result.titles.items():
        table.add_row(title, f"{share:.1%}")
    yield table


def _round_robin(result: RoundRobinResult) -> Iterator[str | Table]:
    ratings, cross_table = result.ratings, result.cross_table
    yield "Points a round above level of each row's bot against a table of each column's, with 95% intervals"
    table = _table("Bot", "Rating", *ratings)
    for bot, rating in ratings.items():
        cells = ("" if bot == opponent else f"{cross_table[bot, opponent]:+.2f}" for opponent in ratings)
        table.add_row(bot, f"{rating:+.2f}", *cells)
    yield table


def _benchmark(result: BenchmarkResult) -> Iterator[str | Table]:
    yield f"Score: {result.score} points a round above level (95% interval)"
    table = _table("Part", "Points")
    for group in result.parts:
        for label, points in group.items():
            table.add_row(label, str(points))
        table.add_section()
    yield table


def _table(label: str, *figures: str) -> Table:
    table = Table(box=box.SIMPLE)
    table.add_column(label, overflow="fold")
    for figure in figures:
        table.add_column(figure, justify="right", overflow="fold")
    return table
