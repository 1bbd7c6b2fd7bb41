"""Results as files: JSON that holds every deal and can be read back, and CSV with a row for each figure."""

import csv
import io
import json
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import permutations
from typing import Any

from ..._support.arguments import as_count, as_switch
from ..._support.files import BadFileError, StrPath, write_atomically, write_json
from ...core.rules import Rules
from ...formats import RESULTS
from ...text.question import Replies
from ..estimates import Estimate
from ..meetings import Meeting
from ..results import (
    ArenaResult,
    BenchmarkResult,
    ComparisonResult,
    Identity,
    Result,
    RoundRobinResult,
    has_meetings,
    is_complete,
    prepared_for,
)

CSV_VERSION = 1
LARGEST_RESULTS = 2**30  # bytes: some five million deals
_REPLIES = ("replies", "opponent_replies")

# A spreadsheet reads other text as a formula (=1+1), a number (007, 1e5), a truth value or a date (MAR1).
_STARTS_AS_TEXT = re.compile(r"[^\W\d]|\.{0,2}/")
_READS_AS_VALUE = re.compile(
    r"true|false|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[\W_]*\d[\W\d]*", re.IGNORECASE
)


def save_json(result: Result, path: StrPath) -> None:
    """Save a result with every deal, as JSON that `load_json` reads.

    Raises:
        ValueError: `path` is a file that one of the bots was read from.
    """
    result = prepared_for(result, path)
    data = RESULTS.header | _summary(result) | {"complete": is_complete(result)}
    write_json(path, {**data, "arenas": [_arena_to_dict(arena) for arena in result.arenas]})


def load_json(path: StrPath) -> Result:
    """Read what `save_json` wrote. The figures are worked out anew from the deals."""
    data = RESULTS.read(path, LARGEST_RESULTS)
    try:
        arenas = tuple(_arena_from_dict(arena) for arena in data["arenas"])
        match data["contest"], arenas:
            case "arena", [only]:
                return only
            case "comparison", [first, second] if _setting(first) == _setting(second):
                return ComparisonResult(arenas)
            case "round robin", [_, *_] if _has_every_pair(arenas):
                return RoundRobinResult(arenas)
            case "benchmark", [_, *_]:
                return BenchmarkResult(checked_text(data["suite"]), arenas)
        raise ValueError(f"its arenas do not make a contest of the kind {data['contest']!r}")
    except KeyError as error:
        raise BadFileError(path, f"the field {error} is missing") from None
    except (TypeError, ValueError) as error:
        raise BadFileError(path, f"the results are damaged: {error}") from None


def save_csv(result: Result, path: StrPath) -> None:
    """Save a result's figures as CSV, with a row for each.

    Raises:
        ValueError: `path` is a file that one of the bots was read from.
    """
    write_csv(path, list(_rows(prepared_for(result, path))))


def write_csv(path: StrPath, rows: list[dict[str, Any]]) -> None:
    text = io.StringIO()
    writer = csv.DictWriter(text, fieldnames=list(dict.fromkeys(column for row in rows for column in row)))
    writer.writeheader()
    writer.writerows(rows)
    content = text.getvalue()
    # Excel takes a file for UTF-8 only if it has the byte-order mark, which other readers may not expect.
    write_atomically(path, content.encode("ascii" if content.isascii() else "utf-8-sig", "backslashreplace"))


def _summary(result: Result) -> dict[str, Any]:
    match result:
        case ArenaResult():
            return {"contest": "arena"}
        case ComparisonResult():
            difference = estimate_to_dict(result.difference)
            return {"contest": "comparison", "difference": difference, **_splits_to_dict(result)}
        case RoundRobinResult():
            return {"contest": "round robin", "ratings": _each_to_dict(result.ratings)}
        case BenchmarkResult():
            parts = {label: points for group in result.parts for label, points in group.items()}
            score = estimate_to_dict(result.score)
            return {
                "contest": "benchmark",
                "suite": result.suite,
                "score": score,
                "parts": _each_to_dict(parts),
            }


def _arena_to_dict(arena: ArenaResult) -> dict[str, Any]:
    won = arena.matches_won
    return {
        **({"track": arena.track} if arena.track else {}),
        "bot": asdict(arena.bot),
        "opponent": asdict(arena.opponent),
        "rules": arena.rules.to_dict(),
        "seed": arena.seed,
        "versions": arena.versions,
        "planned_deals": arena.planned_deals,
        "deals": arena.deals,
        "batch_size": arena.batch_size,
        "mirror": arena.mirror,
        "matches": arena.matches,
        "points": estimate_to_dict(arena.points),
        "titles": _each_to_dict(arena.titles),
        **_splits_to_dict(arena),
        "places": arena.places,
        **({"matches_won": estimate_to_dict(won), "wins": arena.wins} if won else {}),
        **({"skipped": arena.skipped} if arena.skipped else {}),
        **{name: each._asdict() for name in _REPLIES if (each := getattr(arena, name))},
        "opponent_names": arena.opponent_names,
        "meetings": arena.meetings and [[each._asdict() for each in deal] for deal in arena.meetings],
    }


def _splits_to_dict(result: ArenaResult | ComparisonResult) -> dict[str, Any]:
    """Return the figures by opponent and by round, if the result holds them."""
    if not has_meetings(result):
        return {}
    return {
        "by_opponent": _each_to_dict(result.by_opponent),
        "by_round": list(map(estimate_to_dict, result.by_round)),
        "by_opponent_and_round": {
            name: list(map(estimate_to_dict, rounds)) for name, rounds in result.by_opponent_and_round.items()
        },
    }


def _arena_from_dict(data: dict[str, Any]) -> ArenaResult:
    rules = Rules.from_dict(data["rules"])
    places = tuple(tuple(counts) for counts in data["places"])
    for deal, counts in enumerate(places):
        whole = all(type(count) is int and count >= 0 for count in counts)
        if not whole or len(counts) != rules.players or sum(counts) != rules.players * rules.rounds:
            raise ValueError(f"the places of deal {deal} do not fit the rules")
    wins = tuple(data["wins"]) if "wins" in data else None
    if wins is not None and (len(wins) != len(places) or not all(0 <= won <= rules.players for won in wins)):
        raise ValueError("the wins do not fit the deals")
    planned = as_count(data["planned_deals"], "planned_deals", len(places))
    last = min(planned, len(places) + len(data.get("skipped", ()))) - 1
    skipped = tuple(sorted({as_count(number, "skipped", 0, last) for number in data.get("skipped", ())}))
    if len(skipped) != len(data.get("skipped", ())):
        raise ValueError("a deal is skipped twice")
    names = tuple(map(checked_text, data["opponent_names"]))
    if len(set(names)) != len(names):
        raise ValueError("an opponent is named twice")
    return ArenaResult(
        bot=identity_from_dict(data["bot"]),
        opponent=identity_from_dict(data["opponent"]),
        rules=rules,
        seed=as_count(data["seed"], "seed", 0),
        planned_deals=planned,
        places=places,
        versions=dict(data["versions"]),
        wins=wins,
        track=checked_text(data.get("track", "")),
        batch_size=as_count(data["batch_size"], "batch_size"),
        mirror=as_switch(data["mirror"], "mirror"),
        skipped=skipped,
        replies=replies_from_dict(data.get("replies")),
        opponent_replies=replies_from_dict(data.get("opponent_replies")),
        opponent_names=names,
        meetings=_meetings_from_list(data["meetings"], places, rules, len(names)),
    )


def _meetings_from_list(
    data: list[Any] | None, places: Sequence[Sequence[int]], rules: Rules, opponents: int
) -> tuple[tuple[Meeting, ...], ...] | None:
    """Read each deal's meetings, which must tell of the same points as its places."""
    if data is None:
        return None
    if len(data) != len(places):
        raise ValueError("the meetings do not fit the deals")
    others = rules.players - 1

    def read(each: dict[str, Any]) -> Meeting:
        opponent = as_count(each["opponent"], "opponent", 0, opponents - 1)
        seats = as_count(each["seats"], "seats")
        return Meeting(opponent, seats, tuple(as_count(count, "ahead", 0, seats) for count in each["ahead"]))

    by_deal = tuple(tuple(map(read, deal)) for deal in data)
    for deal, (meetings, counts) in enumerate(zip(by_deal, places, strict=True)):
        beaten = sum(count * (others - place) for place, count in enumerate(counts))
        if (
            any(len(each.ahead) != rules.rounds for each in meetings)
            or sum(each.seats for each in meetings) != rules.players * others
            or sum(sum(each.ahead) for each in meetings) != beaten
        ):
            raise ValueError(f"the meetings of deal {deal} do not fit its places")
    return by_deal


def replies_from_dict(data: dict[str, Any] | None) -> Replies | None:
    return None if data is None else Replies(*(as_count(data[name], name, 0) for name in Replies._fields))


def replies_columns(replies: Replies | None, prefix: str = "replies") -> dict[str, int]:
    return {f"{prefix}_{name}": count for name, count in replies._asdict().items()} if replies else {}


def identity_from_dict(data: dict[str, Any]) -> Identity:
    return Identity(checked_text(data["name"]), dict(data.get("weights", {})))


def checked_text(name: object) -> str:
    if not isinstance(name, str):
        raise ValueError(f"a name must be text, not {name!r:.60}")
    return name


def _setting(arena: ArenaResult) -> object:
    return arena.opponent, arena.opponent_names, arena.rules, arena.seed


def _has_every_pair(arenas: tuple[ArenaResult, ...]) -> bool:
    pairs = sorted((arena.bot.name, arena.opponent.name) for arena in arenas)
    return pairs == list(permutations(sorted({bot for bot, _ in pairs}), 2))


def _each_to_dict(estimates: dict[str, Estimate]) -> dict[str, dict[str, float | None]]:
    return {name: estimate_to_dict(estimate) for name, estimate in estimates.items()}


def estimate_to_dict(estimate: Estimate) -> dict[str, float | None]:
    figures = {"mean": estimate.mean, "low": estimate.low, "high": estimate.high}
    return {name: round(figure, 6) if math.isfinite(figure) else None for name, figure in figures.items()}


def _rows(result: Result) -> Iterator[dict[str, Any]]:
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
            for group in result.parts:
                for label, points in group.items():
                    yield csv_row(f"score {result.suite}, {label}", result.bot.name, points)
    for arena in result.arenas:
        conditions = _conditions(arena)
        yield csv_row("points", arena.bot.name, arena.points) | conditions
        for title, share in arena.titles.items():
            yield csv_row(f"share {title}", arena.bot.name, share) | conditions
        if won := arena.matches_won:
            yield csv_row("matches won", arena.bot.name, won) | conditions
        yield from _split_rows("points", arena, conditions)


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
    figures = estimate_to_dict(estimate)
    return {
        "measure": measure,
        "bot": csv_text(bot),
        "opponent": "",
        **figures,
        "format_version": CSV_VERSION,
    }


def _conditions(arena: ArenaResult) -> dict[str, Any]:
    return {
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
        **({"track": csv_text(arena.track)} if arena.track else {}),
        **replies_columns(arena.replies),
        **replies_columns(arena.opponent_replies, "opponent_replies"),
    }


def csv_text(name: str) -> str:
    """Put an apostrophe before a name that a spreadsheet would take for anything but text."""
    return name if _STARTS_AS_TEXT.match(name) and not _READS_AS_VALUE.fullmatch(name) else f"'{name}"
