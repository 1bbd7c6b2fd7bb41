"""Play a contest's deals, and keep what has finished if it stops early."""

import platform
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cache, partial
from importlib import metadata
from itertools import compress, tee
from pathlib import Path
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from .._support.arguments import as_count
from .._support.files import StrPath
from .deals import Failure, Pairing
from .entrants import Batching, Entrant
from .records import records_folder, save_failure, save_records
from .results import ArenaResult, Result
from .schedule import passes_trial, schedule
from .workers import InOrder, working

Places = list[tuple[int, ...]]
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
        self, pairings: Sequence[Pairing], deals: int, collect: Callable[[tuple[ArenaResult, ...]], R]
    ) -> R:
        """Play each pairing's deals. Whatever is raised meanwhile gets the finished ones as its `result`."""
        self._check_workers(pairings)
        folder = None if self.records is None else records_folder(Path(self.records))
        places: list[Places] = [[] for _ in pairings]

        def result() -> R:
            return collect(tuple(map(partial(_arena_result, deals), pairings, places)))

        try:
            with working(self.workers, self.executor) as in_order:
                if failure := self._play(pairings, deals, in_order, places, folder):
                    raise BotError(failure, save_failure(failure.game, folder), result())
        except KeyboardInterrupt:
            raise Interrupted(result()) from None
        except BaseException as error:
            vars(error).update(result=result())
            raise
        return result()

    def _play(
        self,
        pairings: Sequence[Pairing],
        deals: int,
        in_order: InOrder,
        places: list[Places],
        folder: Path | None,
    ) -> Failure | None:
        with self._progress_bar() as bar:
            counter = bar.add_task("", total=deals * len(pairings))
            passed = _hold_trials(pairings, in_order)
            tasks, to_play = tee(schedule(pairings, deals, passed, keep_games=folder is not None))
            for task, (finished, failure) in zip(tasks, in_order(to_play), strict=True):
                for deal, played in zip(task.deals, finished, strict=False):
                    places[deal.arena].append(tuple(played.places))
                bar.advance(counter, len(finished))
                if folder is not None:
                    for deal, played in zip(task.deals, finished, strict=False):
                        save_records(deal, played.games, folder)
                if failure:
                    return failure
        return None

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

    def _progress_bar(self) -> Progress:
        console = Console(stderr=True)
        columns = ("Deals", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
        return Progress(*columns, console=console, disable=not self.progress, redirect_stdout=False)


def _hold_trials(pairings: Sequence[Pairing], in_order: InOrder) -> set[Entrant]:
    """The entrants that have `act`, and may be batched all the same."""
    tried = {
        entrant: pairing.rules
        for pairing in pairings
        for entrant in pairing.entrants
        if entrant.batching is Batching.IF_UNCHANGED
    }
    return set(compress(tried, list(in_order(partial(passes_trial, *trial) for trial in tried.items()))))


def _arena_result(planned_deals: int, pairing: Pairing, places: Places) -> ArenaResult:
    bot, opponent = pairing.bot.identity, pairing.opponent.identity
    return ArenaResult(bot, opponent, pairing.rules, pairing.seed, planned_deals, tuple(places), _versions())


@cache
def _versions() -> dict[str, str]:
    libraries = {name: metadata.version(name) for name in ("daifugo-env", "numpy", "numba")}
    return {**libraries, "python": platform.python_version()}
