"""Play a contest's deals, and keep what has finished if it stops early."""

import platform
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib import metadata
from itertools import compress, tee
from pathlib import Path
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from .._support.arguments import as_count
from .._support.files import StrPath
from .copies import derive_seed
from .deals import Failure, Pairing, PlayedDeal
from .entrants import Batching, Entrant
from .estimates import deals_for_margin
from .records import records_folder, save_failure, save_records
from .results import ArenaResult, ComparisonResult, Result
from .schedule import Task, passes_trial, schedule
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
            f"{failure.name} {failure.cause} in seat {game.turn}, at move {len(game.moves) + 1}. "
            f"The game up to that turn is saved as {path}"
        )
        self.add_note(failure.traceback)
        self.name = failure.name
        self.game = game
        self.path = path
        self.result = result  # the deals that had finished


@dataclass(frozen=True)
class Runner:
    """How a contest is played. None of this changes its result."""

    workers: int
    executor: Executor | None
    records: StrPath | None
    progress: bool

    def run(
        self,
        pairings: Sequence[Pairing],
        collect: Callable[[tuple[ArenaResult, ...]], R],
        margin: float | None = None,
    ) -> R:
        """Play each pairing's deals. Whatever is raised meanwhile gets the finished ones as its `result`.

        With a `margin`, so many other deals are first played as a pilot, which sets the number that count.
        A run that stopped once its own interval was narrow enough would favour intervals that are too narrow.
        """
        self._check_workers(pairings)
        folder = None if self.records is None else records_folder(Path(self.records))
        played: list[list[PlayedDeal]] = [[] for _ in pairings]

        def result(played: list[list[PlayedDeal]] = played) -> R:
            return collect(tuple(map(_arena_result, pairings, played)))

        def play(
            label: str, tasks: Iterator[Task], into: list[list[PlayedDeal]], records: Path | None
        ) -> None:
            with self._progress_bar(label) as bar:
                counter = bar.add_task("", total=sum(pairing.deals for pairing in pairings))
                failure = _play(tasks, in_order, into, records, partial(bar.advance, counter))
            if failure:
                raise BotError(failure, save_failure(failure.game, folder), result())

        try:
            with working(self.workers, self.executor) as in_order:
                passed = _hold_trials(pairings, in_order)
                if margin is not None:
                    others = [replace(pairing, seed=derive_seed(pairing.seed)) for pairing in pairings]
                    pilot: list[list[PlayedDeal]] = [[] for _ in pairings]
                    play("Pilot", schedule(others, passed, keep_games=False), pilot, None)
                    deals = deals_for_margin(margin, _margin_of(result(pilot)), pairings[0].deals)
                    pairings = [replace(pairing, deals=deals) for pairing in pairings]
                play("Deals", schedule(pairings, passed, keep_games=folder is not None), played, folder)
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
                    f"{entrant.identity.name} cannot be pickled, so it cannot be sent to workers; "
                    'use one worker, or name it as "module:factory"'
                )

    def _progress_bar(self, label: str) -> Progress:
        console = Console(stderr=True)
        columns = (label, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
        return Progress(*columns, console=console, disable=not self.progress, redirect_stdout=False)


def _play(
    tasks: Iterator[Task],
    in_order: InOrder,
    played: list[list[PlayedDeal]],
    folder: Path | None,
    count: Callable[[int], None],
) -> Failure | None:
    tasks, to_play = tee(tasks)
    for task, (finished, failure) in zip(tasks, in_order(to_play), strict=True):
        for deal, outcome in zip(task.deals, finished, strict=False):
            played[deal.arena].append(PlayedDeal(outcome.places, outcome.wins))
        count(len(finished))
        if folder is not None:
            for deal, outcome in zip(task.deals, finished, strict=False):
                save_records(deal, outcome.games, folder)
        if failure:
            return failure
    return None


def _margin_of(result: Result) -> float:
    if isinstance(result, ComparisonResult):
        return result.difference.margin
    return max(arena.points.margin for arena in result.arenas)


def _hold_trials(pairings: Sequence[Pairing], in_order: InOrder) -> set[Entrant]:
    """The entrants that have `act`, and may be batched all the same."""
    tried = {
        entrant: pairing.rules
        for pairing in pairings
        for entrant in pairing.entrants
        if entrant.batching is Batching.IF_UNCHANGED
    }
    return set(compress(tried, list(in_order(partial(passes_trial, *trial) for trial in tried.items()))))


def _arena_result(pairing: Pairing, played: list[PlayedDeal]) -> ArenaResult:
    places, wins = tuple(tuple(deal.places) for deal in played), tuple(deal.wins for deal in played)
    plan = pairing.bot.identity, pairing.opponent, pairing.rules, pairing.seed, pairing.deals
    return ArenaResult(*plan, places, _versions(), wins, pairing.track)


@cache
def _versions() -> dict[str, str]:
    libraries = {name: metadata.version(name) for name in ("daifugo-env", "numpy", "numba")}
    return {**libraries, "python": platform.python_version()}
