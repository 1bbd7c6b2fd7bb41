"""Play a contest's deals, and keep what has finished if it stops early."""

import os
import platform
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib import metadata
from itertools import tee
from pathlib import Path
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from ..._support.arguments import as_count
from ..._support.files import StrPath, locked
from ..._support.seeds import derive_seed
from ...match.game import Game
from ..estimates import deals_for_margin
from ..results import ArenaResult, ComparisonResult, Result
from .deals import Failure, PlayedDeal, Task
from .pairings import Deal, Pairing, schedule
from .workers import InOrder, working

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
            f"{failure.name} {failure.cause} in seat {failure.seat}, at move {len(game.moves) + 1}. "
            f"The game up to that turn is saved as {path}"
        )
        self.add_note(failure.traceback)
        self.name = failure.name
        self.game = game
        self.path = path
        self.result = result  # the deals that had finished


@dataclass(frozen=True)
class Run:
    """How a contest is played. None of this changes its result."""

    workers: int
    executor: Executor | None
    records: StrPath | None
    progress: bool

    def play(
        self,
        pairings: Sequence[Pairing],
        collect: Callable[[tuple[ArenaResult, ...]], R],
        margin: float | None = None,
    ) -> R:
        """Play each pairing's deals. Whatever is raised meanwhile gets the finished ones as its `result`.

        With a `margin`, that many other deals are first played as a pilot, which sets the number that count.
        A run that stopped once its own interval was narrow enough would favour intervals that are too narrow.
        """
        self._check_workers(pairings)
        folder = None if self.records is None else Path(self.records)
        played: list[list[PlayedDeal]] = [[] for _ in pairings]

        def result(played: list[list[PlayedDeal]] = played) -> R:
            return collect(tuple(map(_arena_result, pairings, played)))

        def play_all(
            label: str, plan: Sequence[Pairing], into: list[list[PlayedDeal]], records: Path | None
        ) -> None:
            with self._progress_bar(label) as bar:
                counter = bar.add_task("", total=sum(pairing.deals for pairing in pairings))
                failure = _play(plan, in_order, into, records, partial(bar.advance, counter))
            if failure:
                raise BotError(failure, _save_failure(failure.game, folder), result())

        claim = ExitStack()
        if folder:
            claim.enter_context(_claimed(folder))
        try:
            with claim, working(self.workers, self.executor) as in_order:
                if margin is not None:
                    others = [replace(pairing, seed=derive_seed(pairing.seed)) for pairing in pairings]
                    pilot: list[list[PlayedDeal]] = [[] for _ in pairings]
                    play_all("Pilot", others, pilot, None)
                    # Batches keep the pilot's size: larger ones would be fewer samples than it reckoned with.
                    size, deals = max(pairing.batch_size for pairing in pairings), pairings[0].deals
                    deals = deals_for_margin(margin, _margin_of(result(pilot)), deals, deals // size)
                    pairings = [replace(pairing, deals=deals, largest_batch=size) for pairing in pairings]
                play_all("Deals", pairings, played, folder)
        except KeyboardInterrupt:
            raise Interrupted(result()) from None
        except BaseException as error:
            vars(error).update(result=result())
            raise
        return result()

    def _check_workers(self, pairings: Sequence[Pairing]) -> None:
        if as_count(self.workers, "workers") == 1 and self.executor is None:
            return
        if self.workers > 1 and self.executor is not None:
            raise ValueError("give workers or an executor, not both")
        for entrant in (entrant for pairing in pairings for entrant in pairing.entrants):
            if not entrant.portable:
                raise ValueError(
                    f"{entrant.name} cannot be pickled, so it cannot be sent to workers; "
                    'use one worker, or name it as "module:factory"'
                )

    def _progress_bar(self, label: str) -> Progress:
        console = Console(stderr=True)
        columns = (label, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
        return Progress(*columns, console=console, disable=not self.progress, redirect_stdout=False)


def _play(
    pairings: Sequence[Pairing],
    in_order: InOrder,
    played: list[list[PlayedDeal]],
    folder: Path | None,
    count: Callable[[int], None],
) -> Failure | None:
    widest: dict[object, int] = {}  # of the rules that the same entrants play under
    for pairing in pairings:
        widest[pairing.entrants] = max(widest.get(pairing.entrants, 0), pairing.rules.num_actions)
    tasks, to_play = tee(
        Task(deals, widest[deals[0].pairing.entrants], folder is not None) for deals in schedule(pairings)
    )
    for task, finished in zip(tasks, in_order(to_play), strict=True):
        if isinstance(finished, Failure):
            return finished
        for deal, outcome in zip(task.deals, finished, strict=True):
            played[deal.arena].append(PlayedDeal(outcome.places, outcome.wins))
        count(len(finished))
        if folder is not None:
            for deal, outcome in zip(task.deals, finished, strict=True):
                _save_records(deal, outcome.games, folder)
    return None


def _margin_of(result: Result) -> float:
    if isinstance(result, ComparisonResult):
        return result.difference.margin
    return max(arena.points.margin for arena in result.arenas)


def _arena_result(pairing: Pairing, played: list[PlayedDeal]) -> ArenaResult:
    places, wins = tuple(tuple(deal.places) for deal in played), tuple(deal.wins for deal in played)
    plan = pairing.bot.identity, pairing.opponent, pairing.rules, pairing.seed, pairing.deals
    return ArenaResult(*plan, places, _versions(), wins, pairing.track, pairing.batch_size, pairing.mirror)


@cache
def _versions() -> dict[str, str]:
    libraries = {name: metadata.version(name) for name in ("daifugo-env", "numpy", "numba")}
    return {**libraries, "python": platform.python_version()}


@contextmanager
def _claimed(folder: Path) -> Iterator[None]:
    """For one run's records."""
    folder.mkdir(parents=True, exist_ok=True)
    with locked(lock := folder / ".lock", f"another run is keeping its records in {folder}; choose another"):
        try:
            if any(folder.glob("*-deal*-seat?.json")):
                raise ValueError(f"{folder} already holds the records of a run; choose another folder")
            yield
        finally:
            with suppress(OSError):
                lock.unlink()


def _save_records(deal: Deal, games: Sequence[Game], folder: Path) -> None:
    """Such as `00-hard-vs-easy-deal0007-seat2.json`. The index keeps apart names that shorten alike."""
    names = deal.pairing.bot.name, deal.pairing.opponent.name
    bot, opponent = (re.sub(r"[^\w-]+", "_", name)[-24:] for name in names)
    for seat, game in enumerate(games):
        game.save(folder / f"{deal.arena:02}-{bot}-vs-{opponent}-deal{deal.number:04}-seat{seat}.json")


def _save_failure(game: Game, folder: Path | None) -> Path:
    """In the temporary folder, if there is no other or it cannot be written."""
    try:
        handle, name = tempfile.mkstemp(prefix="daifugo-failure-", suffix=".json", dir=folder)
        os.close(handle)
        game.save(name)
    except OSError:
        if folder is None:
            raise
        return _save_failure(game, None)
    return Path(name)
