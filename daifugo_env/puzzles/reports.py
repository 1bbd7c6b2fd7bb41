"""Scores on puzzles as text, JSON and CSV, in the manner of the arena's."""

import json
from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

from .._support.arguments import as_count, as_switch
from .._support.files import StrPath, bad_file, write_json
from .._support.outputs import check_not_an_input
from ..arena.estimates import Estimate
from ..arena.names import short_names
from ..arena.reports.files import (
    LARGEST_RESULTS,
    checked_text,
    estimate_to_dict,
    identity_from_dict,
    replies_from_dict,
)
from ..arena.reports.showing import summary_as_html
from ..arena.reports.spreadsheets import csv_row, csv_text, replies_columns, write_csv
from ..arena.reports.text import Summary, print_summary, reply_lines
from ..formats import PUZZLE_RESULTS, Data
from .results import Answer, PuzzleComparison, PuzzleResult, PuzzleScore, Source
from .sets import KINDS


def print_result(result: PuzzleResult) -> None:
    """Print a result, in all and by kind of puzzle, beside the exact loss of `random` on those puzzles.

    Args:
        result: A `PuzzleScore` or a `PuzzleComparison`.
    """
    print_summary(_summary_of(result))


def result_as_html(result: PuzzleResult) -> str:
    """Return a score or a comparison as HTML for a notebook, with no local folder."""
    return summary_as_html(_summary_of(_without_local_paths(result)))


def _summary_of(result: PuzzleResult) -> Summary:
    first = result.scores[0]
    title = " minus ".join(each.bot.name for each in result.scores)
    answered = min(len(each.answers) for each in result.scores)
    planned = first.planned
    amount = f"{answered:,}" if answered == planned else f"stopped after {answered:,} of {planned:,}"
    subtitle = f"model-labelled by {first.puzzles.judge}, seed {first.seed}: {amount} puzzles; 95% intervals"
    if isinstance(result, PuzzleComparison):
        lines = [f"Difference in points lost a decision: {result.difference}"]
        sections = [[[kind, "", str(part.difference)] for kind, part in result.by_kind.items()]]
        sections += [[_row(each.bot.name, each), *_rows(each)] for each in result.scores]
    else:
        lines = [f"Points lost a decision: {result.loss:.3f}"]
        if result.random_loss is not None:
            lines.append(f"Random moves lose exactly {result.random_loss:.3f} on these puzzles")
        lines.append(f"Best moves: {result.best_moves:.1%}")
        sections = [_rows(result)]
    lines += reply_lines((each.bot.name, each.replies) for each in result.scores)
    header = ["Kind", "Puzzles", "Points lost", "By random", "Best moves"]
    return Summary(f"{title} on the puzzles {first.puzzles.name}", subtitle, lines, [[[header], *sections]])


def _rows(score: PuzzleScore) -> list[list[str]]:
    return [_row(kind, part) for kind, part in score.by_kind.items()]


def _row(label: str, score: PuzzleScore) -> list[str]:
    by_random = "" if score.random_loss is None else f"{score.random_loss:.3f}"
    return [label, f"{len(score.answers):,}", f"{score.loss:.3f}", by_random, f"{score.best_moves:.1%}"]


def save_json(result: PuzzleResult, path: StrPath) -> None:
    """Save a result with every answer, as JSON that `load_json` reads. It names no local folder.

    Args:
        result: A `PuzzleScore` or a `PuzzleComparison`.
        path: The file, which is replaced if it exists.

    Raises:
        ValueError: If that would replace the set of puzzles, or a file that one of the bots was read from.
    """
    result = _prepared_for(result, path)
    is_complete = all(len(each.answers) == each.planned for each in result.scores)
    data = PUZZLE_RESULTS.header | {"complete": is_complete}
    if isinstance(result, PuzzleComparison):
        data["figures"] = _figures_to_dict(result)
    write_json(path, data | {"scores": [_score_to_dict(each) for each in result.scores]})


def load_json(path: StrPath) -> PuzzleResult:
    """Read what `save_json` wrote. The figures are worked out anew from the answers.

    Args:
        path: The JSON file.

    Returns:
        A `PuzzleScore` if it holds one bot's score, and a `PuzzleComparison` if it holds two.

    Raises:
        BadFileError: If the file is damaged, or holds something else.
    """
    data = PUZZLE_RESULTS.read(path, LARGEST_RESULTS)
    try:
        return _result_of(tuple(map(_score_from_dict, data["scores"])))
    except KeyError as error:
        raise bad_file(path, "damaged", detail=f"the field {error} is missing") from None
    except (TypeError, ValueError, OverflowError) as error:
        raise bad_file(path, "damaged", detail=str(error)) from None


def save_csv(result: PuzzleResult, path: StrPath) -> None:
    """Save a result's figures as CSV, with the arena's columns and a row for each figure.

    Args:
        result: A `PuzzleScore` or a `PuzzleComparison`.
        path: The file, which is replaced if it exists.

    Raises:
        ValueError: If that would replace the set of puzzles, or a file that one of the bots was read from.
    """
    result = _prepared_for(result, path)
    rows = []
    if isinstance(result, PuzzleComparison):
        first, second = (each.bot.name for each in result.scores)
        for name, figure in _figures(result):
            rows.append(csv_row(name, first, figure) | {"opponent": csv_text(second)})
    for score in result.scores:
        conditions = {
            "puzzles": csv_text(score.puzzles.name),
            "judge": csv_text(score.puzzles.judge),
            "digest": csv_text(score.puzzles.digest),
            "seed": score.seed,
            "planned": score.planned,
            "answered": len(score.answers),
            "bot_weights": json.dumps(score.bot.weights),
            "versions": json.dumps(score.versions),
        } | replies_columns(score.replies)
        for name, figure in _figures(score):
            rows.append(csv_row(name, score.bot.name, figure) | conditions)
    write_csv(path, rows)


def _figures(result: PuzzleResult) -> Iterator[tuple[str, Estimate]]:
    """Yield each figure with its name, such as "loss" and "best moves, leading"."""
    parts = {"": result} | {f", {kind}": part for kind, part in result.by_kind.items()}
    for suffix, part in parts.items():
        if isinstance(part, PuzzleComparison):
            yield f"difference{suffix}", part.difference
            continue
        yield f"loss{suffix}", part.loss
        if part.random_loss is not None:
            yield f"random loss{suffix}", Estimate(part.random_loss, 0.0)
        yield f"best moves{suffix}", part.best_moves


def _figures_to_dict(result: PuzzleResult) -> Data:
    return {name: estimate_to_dict(each) for name, each in _figures(result)}


def _score_to_dict(score: PuzzleScore) -> Data:
    return {
        "bot": asdict(score.bot),
        "puzzles": score.puzzles._asdict(),
        "seed": score.seed,
        "versions": score.versions,
        "planned": score.planned,
        "figures": _figures_to_dict(score),
        "replies": score.replies._asdict() if score.replies else None,
        "answers": [each._asdict() for each in score.answers],
    }


def _score_from_dict(data: Data) -> PuzzleScore:
    puzzles = data["puzzles"]
    source = Source(
        name=checked_text(puzzles["name"]),
        judge=checked_text(puzzles["judge"]),
        digest=checked_text(puzzles["digest"]),
        largest_loss=float(puzzles["largest_loss"]),
    )
    answers = tuple(_answer_from_dict(each, source.largest_loss) for each in data["answers"])
    seed = as_count(data["seed"], "seed", 0)
    planned = as_count(data["planned"], "planned", len(answers))
    bot = identity_from_dict(data["bot"])
    replies = replies_from_dict(data["replies"])
    return PuzzleScore(bot, source, seed, planned, answers, dict(data["versions"]), replies)


def _answer_from_dict(data: dict[str, Any], largest_loss: float) -> Answer:
    number = as_count(data["puzzle"], "puzzle", 0)
    losses = [data["loss"]] if data["random_loss"] is None else [data["loss"], data["random_loss"]]
    if data["kind"] not in KINDS or not all(0 <= loss <= largest_loss for loss in losses):
        raise ValueError(f"the answer to puzzle {number} has an impossible kind or loss")
    move = checked_text(data["move"])
    is_best = as_switch(data["is_best"], "is_best")
    return Answer(number, data["kind"], move, data["loss"], is_best, data["random_loss"])


def _prepared_for(result: PuzzleResult, path: StrPath) -> PuzzleResult:
    """Return the result with no local folder. Raise ValueError if saving it would replace an input."""
    check_not_an_input(path, {file for each in result.scores for file in each.inputs})
    return _without_local_paths(result)


def _without_local_paths(result: PuzzleResult) -> PuzzleResult:
    names = short_names([each.bot.name for each in result.scores])
    scores = tuple(
        replace(each, bot=replace(each.bot, name=name))
        for each, name in zip(result.scores, names, strict=True)
    )
    return _result_of(scores)


def _result_of(scores: tuple[PuzzleScore, ...]) -> PuzzleResult:
    return scores[0] if len(scores) == 1 else PuzzleComparison(scores)
