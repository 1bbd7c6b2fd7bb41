"""Put together results that were made apart, whether they are in memory or in files."""

import os
from collections.abc import Iterable

from .._support.files import StrPath
from .across_runs import CombinedRuns, ComparedResults, labelled_runs
from .leaderboard.files import load_saved
from .matching import Given, Scored, check_rivals, check_runs
from .names import check_two_names, short_names
from .results import without_local_paths

Source = Scored | CombinedRuns | StrPath


def combine_runs(results: Iterable[Source], *, name: str | None = None) -> CombinedRuns:
    """Score a method by several of its training runs, with an interval over both runs and deals.

    Args:
        results: Each run's result, or its JSON file. They are benchmarks of the same tracks, or arenas with
            the same opponent, rules and seed. Combined runs and a leaderboard's entry give all their runs.
            Only the deals that all of them played count.
        name: What to call the method. By default, its bots' names.

    Returns:
        The runs, with the method's `score` and each run's own in `by_run`.

    Raises:
        ValueError: There are fewer than two, they share no deals, or one is given twice.
        BadFileError: A file does not hold results, or is damaged.

    Example:
        >>> from daifugo_env.arena import arena
        >>> stand_ins = ("easy-v1", "normal-v1", "heuristic-v0")  # for your runs' weights
        >>> runs = [arena(bot, "random-v0", matches=8) for bot in stand_ins]
        >>> method = combine_runs(runs, name="mine")
        >>> method.name, len(method.by_run), method.deals
        ('mine', 3, 2)
    """
    if isinstance(results, str | os.PathLike) or not isinstance(results, Iterable):
        raise TypeError("combine_runs takes a list, with a result or a file for each run")
    runs, inputs = runs_in(results)
    check_runs(runs)
    name = name or ", ".join(dict.fromkeys(run.result.bot.name for run in runs))
    return CombinedRuns(short_names([str(name)])[0], tuple(run.result for run in runs), inputs)


def compare_results(a: Source, b: Source, *, names: tuple[str, str] | None = None) -> ComparedResults:
    """Take one result from another, deal by deal, on the deals that both played.

    Args:
        a: The result of a benchmark or an arena, which stands for one fixed bot; or that of `combine_runs`,
            which stands for a method; or the JSON file of either, or of a leaderboard's entry.
        b: Another, which is taken from it.
        names: What to call the two. By default, their own names.

    Returns:
        The two, with their `difference`, their `scores`, and the `probability_of_improvement`.

    Raises:
        ValueError: They share no deals, or the same result is on both sides.
        BadFileError: A file does not hold results, or is damaged.

    Example:
        >>> from daifugo_env.arena import arena
        >>> longer = arena("heuristic-v0", "random-v0", matches=80)
        >>> shorter = arena("random-v0", "random-v0", matches=40)
        >>> gap = compare_results(longer, shorter)
        >>> print(gap.deals, gap.difference.low > 0)
        10 True
    """
    check_two_names(names)
    first, first_label, first_files = _open(a, "the first result")
    second, second_label, second_files = _open(b, "the second result")
    check_rivals(labelled_runs(first, first_label), labelled_runs(second, second_label))
    if names:
        one, other = short_names([str(name) for name in names])
    else:
        one = _name_of(first)
        other = _name_of(second)
    if one == other:
        other += " #2"
    return ComparedResults((one, other), first, second, first_files + second_files)


def runs_in(sources: Iterable[Source]) -> tuple[list[Given], tuple[str, ...]]:
    """Return every run that these results or files hold, and the files that were read."""
    runs: list[Given] = []
    inputs: list[str] = []
    for number, source in enumerate(sources, 1):
        result, label, files = _open(source, f"result {number}")
        runs += labelled_runs(result, label)
        inputs += files
    return runs, tuple(inputs)


def _open(source: Source, label: str) -> tuple[Scored | CombinedRuns, str, tuple[str, ...]]:
    """Return a result as a file would hold it, what an error calls it, and the files that it came from."""
    result: object = source
    files: tuple[str, ...] = ()
    if isinstance(source, str | os.PathLike):
        result = load_saved(source).result
        label = os.fspath(source)
        files = (os.path.realpath(source),)
    if isinstance(result, CombinedRuns):
        return result, label, files + result.inputs
    if isinstance(result, Scored):
        return without_local_paths(result), label, files
    raise ValueError(
        f"{label} is a {type(result).__name__}, which is not the score of one bot; "
        "give the result of a benchmark, of an arena, or of combined runs"
    )


def _name_of(result: Scored | CombinedRuns) -> str:
    return result.name if isinstance(result, CombinedRuns) else result.bot.name
