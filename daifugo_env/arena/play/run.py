"""Play a contest's deals, and keep what has finished if it stops early."""

import os
import platform
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from ..._support.arguments import as_count
from ..._support.files import StrPath, locked_without_trace, write_json
from ..._support.seeds import derive_seed
from ...formats import GAME, TRANSCRIPT
from ...match.game import Game
from ...match.records import Seating
from ...runners.seating import Entrant
from ...text.bot import Transcript
from ...text.question import NO_REPLIES, Replies
from ..estimates import deals_for_margin
from ..results import ArenaResult, ComparisonResult, Result
from .deals import Failure, PlayedDeal, Task
from .pairings import Deal, Pairing, schedule
from .sides import Contestant, Side
from .workers import InOrder, W, working

R = TypeVar("R", bound=Result)
Played = list[dict[int, PlayedDeal]]  # for each pairing, by the deal's number


class Interrupted(KeyboardInterrupt):
    """The `KeyboardInterrupt` that Ctrl-C raises during a contest.

    Attributes:
        result: The contest's result, with the deals that had finished.
    """

    def __init__(self, result: Any) -> None:
        super().__init__()
        self.result = result


class BotError(ValueError):
    """The error for a bot that raised or moved illegally during a contest.

    Attributes:
        name: The bot's name.
        game: The game as it stood at the bot's turn.
        path: The file in which that game is saved.
        result: The contest's result, with the deals that had finished.
    """

    def __init__(self, failure: Failure, path: Path, result: Any) -> None:
        game = failure.game
        super().__init__(
            f"{failure.name} {failure.cause} in seat {failure.seat}, at move {len(game.moves) + 1}. "
            f"The game up to that turn is saved as {path}"
        )
        self.add_note(failure.traceback)
        self.name = failure.name
        self.game = game
        self.path = path
        self.result = result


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

        With a `margin`, each pairing first plays its number of deals as a pilot, from another seed. The
        pilot sets how many deals count. A run that stopped once its own interval was narrow enough would
        favour intervals that are too narrow.
        """
        played: Played = [{} for _ in pairings]

        def result(played: Played = played) -> R:
            return collect(tuple(map(_arena_result, pairings, played)))

        def play_all(label: str, stage: Sequence[Pairing], into: Played, keep_games: bool) -> None:
            def keep(task: Task, finished: list[PlayedDeal]) -> None:
                for deal, outcome in zip(task.deals, finished, strict=True):
                    into[deal.arena][deal.number] = replace(outcome, games=[], transcripts=[])
                count(len(finished))
                if keep_games:
                    for deal, outcome in zip(task.deals, finished, strict=True):
                        self._save_records(deal, outcome)

            with self.counting(label, sum(pairing.deals for pairing in stage)) as count:
                self.finish(in_order, tasks_of(stage, keep_games), keep, result)

        entrants = [each for pairing in pairings for each in pairing.entrants]
        with self.started(entrants, result) as in_order:
            if margin is not None:
                others = [replace(pairing, seed=derive_seed(pairing.seed)) for pairing in pairings]
                pilot: Played = [{} for _ in pairings]
                play_all("Pilot", others, pilot, keep_games=False)
                pairings = _sized_for(margin, pairings, _margin_of(result(pilot)))
            play_all("Deals", pairings, played, keep_games=self.folder is not None)
        return result()

    @property
    def folder(self) -> Path | None:
        """The folder for the records, if they are kept."""
        return None if self.records is None else Path(self.records)

    @contextmanager
    def started(self, entrants: Iterable[Entrant], result: Callable[[], object]) -> Iterator[InOrder]:
        """Claim the folder and start the workers. Whatever is raised meanwhile gets the `result` so far."""
        self._check_workers(entrants)
        claim = ExitStack()
        if self.folder:
            claim.enter_context(_claimed(self.folder))
        try:
            with claim, working(self.workers, self.executor) as in_order:
                yield in_order
        except KeyboardInterrupt:
            raise Interrupted(result()) from None
        except BaseException as error:
            vars(error).update(result=result())
            raise

    def finish(
        self,
        in_order: InOrder,
        tasks: Iterable[W],
        keep: Callable[[W, Any], None],
        result: Callable[[], object],
    ) -> None:
        """Keep what each task gives, up to the first failure, after which no task is begun.

        A language model's work is too dear to lose, so its tasks that are under way finish, and are kept.
        Only Ctrl-C does not wait for them.
        """
        failure = None
        try:
            for task, finished in in_order(tasks):
                if isinstance(finished, Failure):
                    failure = finished
                    in_order.wind_down()
                    break
                keep(task, finished)
        except Exception:
            in_order.wind_down()
            raise
        finally:
            for task, finished in in_order.models_finished():
                keep(task, finished)
        if failure:
            raise BotError(failure, _save_failure(failure, self.folder), result())

    @contextmanager
    def counting(self, label: str, total: int) -> Iterator[Callable[[int], None]]:
        """Show a progress bar, and give the function that moves it on."""
        console = Console(stderr=True)
        columns = (label, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
        with Progress(*columns, console=console, disable=not self.progress, redirect_stdout=False) as bar:
            yield partial(bar.advance, bar.add_task("", total=total))
            bar.refresh()  # In Jupyter, Rich would leave the bar where it last drew it.

    def save_transcript(self, stem: str, transcript: Transcript) -> None:
        """Save a language model's turns beside the records, if there are any and records are kept."""
        if self.folder and transcript:
            write_json(self.folder / f"{stem}.transcript.json", TRANSCRIPT.header | {"turns": transcript})

    def _save_records(self, deal: Deal, outcome: PlayedDeal) -> None:
        """Save a deal's games, under names such as `00-hard-vs-easy-deal0007-seat2.json`."""
        assert self.folder
        pairing = deal.pairing
        players = f"{file_name(pairing.bot.public_name)}-vs-{file_name(pairing.public_opponent)}"
        # The arena's index keeps apart two players whose names shorten alike.
        stem = f"{deal.arena:02}-{players}-deal{deal.number:04}"
        for seat, game in enumerate(outcome.games):
            _save_game(self.folder / f"{stem}-seat{seat}.json", game, pairing.seating(seat, deal.seed))
        for seat, transcript in enumerate(outcome.transcripts):
            self.save_transcript(f"{stem}-seat{seat}", transcript)

    def _check_workers(self, entrants: Iterable[Entrant]) -> None:
        if as_count(self.workers, "workers") == 1 and self.executor is None:
            return
        if self.workers > 1 and self.executor is not None:
            raise ValueError("give workers or an executor, not both")
        on_threads = isinstance(self.executor, ThreadPoolExecutor)
        for entrant in entrants:
            can_be_sent = entrant.traits.copyable if on_threads else entrant.portable
            if not can_be_sent:
                raise ValueError(
                    f"{entrant.name} cannot be pickled, so it cannot be sent to workers; "
                    'use one worker, or name it as "module:factory"'
                )


def tasks_of(pairings: Sequence[Pairing], keep_games: bool) -> Iterator[Task]:
    """Return the tasks that play these pairings' deals. Each gives the same result wherever it is run."""
    widest: dict[object, int] = {}  # by entrants: the most actions of any rules that they play under
    for pairing in pairings:
        widest[pairing.entrants] = max(widest.get(pairing.entrants, 0), pairing.rules.num_actions)
    return (Task(deals, widest[deals[0].pairing.entrants], keep_games) for deals in schedule(pairings))


def _sized_for(margin: float, pairings: Sequence[Pairing], pilot_margin: float) -> list[Pairing]:
    """Return the pairings with enough deals for `margin`, given what their present number reached."""
    pilot_deals = pairings[0].deals
    batch_size = max(pairing.batch_size for pairing in pairings)
    deals = deals_for_margin(margin, pilot_margin, pilot_deals, pilot_deals // batch_size)
    # Batches keep the pilot's size: larger ones would be fewer samples than it reckoned with.
    return [replace(pairing, deals=deals, largest_batch=batch_size) for pairing in pairings]


def _margin_of(result: Result) -> float:
    if isinstance(result, ComparisonResult):
        return result.difference.margin
    return max(arena.points.margin for arena in result.arenas)


def _arena_result(pairing: Pairing, played: dict[int, PlayedDeal]) -> ArenaResult:
    deals = played.values()
    named: list[Side | Contestant] = [pairing.bot, *pairing.opponents, *pairing.entrants]
    return ArenaResult(
        bot=pairing.bot.identity,
        opponent=pairing.opponent,
        rules=pairing.rules,
        seed=pairing.seed,
        planned_deals=pairing.deals,
        places=tuple(tuple(deal.places) for deal in deals),
        versions=versions(),
        wins=tuple(deal.wins for deal in deals),
        track=pairing.track,
        batch_size=pairing.batch_size,
        mirror=pairing.mirror,
        skipped=tuple(number for number in range(max(played, default=0)) if number not in played),
        replies=total_replies(deal.replies for deal in deals),
        opponent_replies=total_replies(deal.opponent_replies for deal in deals),
        opponent_names=tuple(pairing.opponent_numbers),
        meetings=tuple(tuple(sorted(deal.meetings.values())) for deal in deals),
        public_names={each.name: each.public_name for each in named},
        inputs=tuple(file for each in pairing.entrants for file in each.files),
    )


def total_replies(parts: Iterable[Replies]) -> Replies | None:
    """Add up counts of replies. Return None if no `TextBot` had a turn."""
    total = NO_REPLIES.plus(*filter(any, parts))
    return total if any(total) else None


@cache
def versions() -> dict[str, str]:
    """Return the versions of the code that is running, which need not have been installed."""
    modules = {"daifugo-env": "daifugo_env", "numpy": "numpy", "numba": "numba"}
    libraries = {name: import_module(module).__version__ for name, module in modules.items()}
    return {**libraries, "python": platform.python_version()}


@contextmanager
def _claimed(folder: Path) -> Iterator[None]:
    """Hold a folder for one run's records. Refuse it if it has another run's."""
    folder.mkdir(parents=True, exist_ok=True)
    refusal = f"another run is keeping its records in {folder}; choose another"
    with locked_without_trace(folder / ".lock", refusal):
        if any(folder.glob("*-deal*-seat?.json")) or any(folder.glob("*.transcript.json")):
            raise ValueError(f"{folder} already holds the records of a run; choose another folder")
        yield


def file_name(name: str) -> str:
    """Return the end of a player's name, with only such characters as any file's name may have."""
    return re.sub(r"[^\w-]+", "_", name)[-24:]


def _save_game(path: StrPath, game: Game, seating: Seating | None) -> None:
    named = seating.to_dict() if seating else {}
    write_json(path, GAME.header | named | game.to_dict())


def _save_failure(failure: Failure, folder: Path | None) -> Path:
    """Save the game of a failure: in the temporary folder, if there is no other or it cannot be written."""
    try:
        handle, name = tempfile.mkstemp(prefix="daifugo-failure-", suffix=".json", dir=folder)
        os.close(handle)
        _save_game(name, failure.game, failure.seating)
    except OSError:
        if folder is None:
            raise
        return _save_failure(failure, None)
    return Path(name)
