"""Play a contest's deals, and keep what has finished if it stops early."""

import numbers
import os
import platform
import re
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass
from functools import cache, partial
from importlib import metadata
from pathlib import Path
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from .._support.files import StrPath
from .deals import Failure, Pairing, play_deal
from .results import ArenaResult, Result
from .workers import results_in_order

R = TypeVar("R", bound=Result)


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a contest. `result` holds the deals that had finished."""

    def __init__(self, result: Result) -> None:
        super().__init__()
        self.result = result


class BotError(ValueError):
    """A bot raised or moved illegally. `game`, saved at `path`, stops at its turn."""

    def __init__(self, failure: Failure, path: Path, result: Result) -> None:
        game = failure.game
        super().__init__(
            f"{failure.name} {failure.cause} in seat {game.turn}, at move {len(game.moves) + 1}. "
            f"The game up to that turn is saved as {path}"
        )
        self.add_note(failure.traceback)
        self.name = failure.name
        self.game = game
        self.path = path
        self.result = result  # the deals that had finished


def check_count(name: str, value: object, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}")
    return int(value)


@dataclass(frozen=True)
class Runner:
    """How a contest is played. None of this changes its result."""

    workers: int
    executor: Executor | None
    records: StrPath | None
    progress: bool

    def run(
        self, pairings: Sequence[Pairing], deals: int, collect: Callable[[tuple[ArenaResult, ...]], R]
    ) -> R:
        """Play each pairing's deals. The pairings take turns, so a run cut short has some of each."""
        self._check_workers(pairings)
        folder = None if self.records is None else _records_folder(Path(self.records))
        schedule = [(index, deal) for deal in range(deals) for index in range(len(pairings))]
        tasks = [partial(play_deal, pairings[index], deal, folder is not None) for index, deal in schedule]
        places: list[list[tuple[int, ...]]] = [[] for _ in pairings]

        def result() -> R:
            return collect(tuple(map(partial(_arena_result, deals), pairings, places)))

        try:
            with (
                closing(results_in_order(tasks, self.workers, self.executor)) as outcomes,
                self._progress_bar() as bar,
            ):
                for (index, deal), outcome in zip(bar.track(schedule), outcomes, strict=True):
                    if isinstance(outcome, Failure):
                        raise BotError(outcome, _save_failure(outcome, folder), result())
                    places[index].append(tuple(outcome.places))
                    if folder is not None:
                        for seat, game in enumerate(outcome.games):
                            game.save(folder / _record_name(index, pairings[index], deal, seat))
        except KeyboardInterrupt:
            raise Interrupted(result()) from None
        return result()

    def _check_workers(self, pairings: Sequence[Pairing]) -> None:
        if check_count("workers", self.workers, least=1) == 1 and self.executor is None:
            return
        if self.workers > 1 and self.executor is not None:
            raise ValueError("give workers or an executor, not both")
        for entrant in (entrant for pairing in pairings for entrant in (pairing.bot, pairing.opponent)):
            if not entrant.portable:
                raise ValueError(
                    f"{entrant.identity.name} cannot be pickled, so it cannot be sent to workers; "
                    'use one worker, or name it as "module:factory"'
                )

    def _progress_bar(self) -> Progress:
        console = Console(stderr=True)
        columns = ("Deals", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
        return Progress(*columns, console=console, disable=not self.progress, redirect_stdout=False)


def _arena_result(planned_deals: int, pairing: Pairing, places: list[tuple[int, ...]]) -> ArenaResult:
    bot, opponent = pairing.bot.identity, pairing.opponent.identity
    return ArenaResult(bot, opponent, pairing.rules, pairing.seed, planned_deals, tuple(places), _versions())


@cache
def _versions() -> dict[str, str]:
    libraries = {name: metadata.version(name) for name in ("daifugo-env", "numpy", "numba")}
    return {**libraries, "python": platform.python_version()}


def _records_folder(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.glob("*-deal*-seat?.json")):
        raise ValueError(f"{folder} already holds the records of a run; choose another folder")
    return folder


def _record_name(index: int, pairing: Pairing, deal: int, seat: int) -> str:
    """Such as `00-hard-vs-easy-deal0007-seat2.json`. The index keeps apart names that shorten alike."""
    bot, opponent = (
        re.sub(r"[^\w-]+", "_", entrant.identity.name)[-24:] for entrant in (pairing.bot, pairing.opponent)
    )
    return f"{index:02}-{bot}-vs-{opponent}-deal{deal:04}-seat{seat}.json"


def _save_failure(failure: Failure, folder: Path | None) -> Path:
    handle, name = tempfile.mkstemp(prefix="daifugo-failure-", suffix=".json", dir=folder)
    os.close(handle)
    failure.game.save(name)
    return Path(name)
