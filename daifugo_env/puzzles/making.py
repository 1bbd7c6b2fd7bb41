"""Making a set of puzzles: one decision from each of many matches, graded by the search."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .._support.arguments import as_count
from .._support.files import StrPath, locked_without_trace
from .._support.seeds import as_seed, derive_seed
from ..arena.play.run import Run
from ..bots import Analyst, load_bot
from ..bots.loading import bare_name, latest_name, usual_name
from ..bots.search.analysis import checked_effort
from ..core.rules import DEFAULTS, PRESETS, Rules, as_rules
from ..formats import PUZZLES, Data
from ..match.game import Game
from ..match.internal import from_this_deal
from ..runners.contract import SeatedBot
from ..runners.match import MatchRunner
from .sets import MOST_PUZZLES, PuzzleSet, read_set, write_set

# Who plays the matches that the decisions come from. Each seat is drawn evenly from these.
PLAYERS = ("random-v0", "easy-v1", "normal-v1", "heuristic-v0", "selfplay-v1")
# The presets that take turns in the set `house`.
HOUSE = tuple(name for name, rules in PRESETS.items() if rules.players == 4 and name != "standard")
SAVE_SECONDS = 30  # between saves of a set that is being made


def make_puzzles(
    path: StrPath,
    rules: Rules | str | Sequence[Rules | str] = "standard",
    count: int = 1000,
    *,
    seed: int | None = None,
    effort: float = 1,
    judge: str = "expert",
    workers: int = 1,
    progress: bool = False,
) -> PuzzleSet:
    """Add puzzles to a file until it has `count`. A run that was stopped goes on where it was.

    Args:
        path: A new file, or one that was begun with the same rules, seed, effort and judge.
        rules: A preset's name or a `Rules`, or several, which take turns.
        count: How many puzzles the file should have, up to 50,000. A larger set begins with the puzzles of a
            smaller one.
        seed: Fixes the set. With None, a file that was begun keeps its seed, and a new one gets a fresh seed.
        effort: The effort of the judge's `analyse`, from 0.1 to 100. Four times as much halves the errors.
        judge: The name of a bot that analyses. The file keeps its version, and a bare name such as `expert`
            goes on meaning the version that the file was begun with.
        workers: How many processes grade. The set is the same for any number.
        progress: Whether to show a bar on standard error.

    Returns:
        All the puzzles that the file now holds.

    Raises:
        ValueError: If an argument cannot be used, the judge does not analyse, or the file was begun with
            other arguments.
        BadFileError: If the file is damaged, or is not a set of puzzles.
        OSError: If another run is making the same file.

    Example:
        >>> import tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     path = Path(folder) / "mine.json"
        ...     puzzles = make_puzzles(path, "mini", count=2, seed=0, effort=0.1, judge="expert-v1")
        >>> puzzles
        <PuzzleSet mine.json: 2 puzzles, model-labelled by expert-v1>
    """
    listed = rules if isinstance(rules, Sequence) and not isinstance(rules, str) else [rules]
    tables = [as_rules(each) for each in listed]
    if not tables:
        raise ValueError("rules must name at least one set of rules")
    path = Path(path).expanduser()
    count = as_count(count, "count", 1, MOST_PUZZLES)
    about: Data = {
        "judge": latest_name(judge),
        "effort": checked_effort(effort),
        "seed": as_seed(seed),
        "rules": [_changes(each) for each in tables],
    }
    if not isinstance(load_bot(judge), Analyst):
        raise ValueError(f"{judge} cannot be the judge, since it does not analyse: ask expert")
    path.parent.mkdir(parents=True, exist_ok=True)
    with locked_without_trace(path.with_name(f".{path.name}.lock"), f"another run is making {path}"):
        if path.exists():
            _, begun = read_set(path)
        else:
            begun = about | {"puzzles": []}
        if seed is None:
            about["seed"] = as_seed(begun.get("seed"))
        if _is_a_version_of(begun["judge"], judge):
            about["judge"] = begun["judge"]
        for name, value in about.items():
            if begun.get(name) != value:
                was = f"{name} {begun.get(name)!r:.200}"
                raise ValueError(f"{path} was begun with the {was}; give the same, or another file")
        _extend(path, about, begun["puzzles"], count, Run(workers, None, None, progress))
    return PuzzleSet(path.name, PUZZLES.header | begun, path)


def _is_a_version_of(versioned: str, bare: str) -> bool:
    """Return whether one name is a version of the other, as `expert-v1` is of `expert`."""
    return bare_name(usual_name(versioned)) == usual_name(bare)


def _extend(path: Path, about: Data, entries: list[Data], count: int, run: Run) -> None:
    """Append puzzles to `entries` until there are `count`. Save now and then, and however the run ends."""
    saved = len(entries)
    next_save = time.monotonic()
    tasks = (_Grading(number, **about) for number in range(saved, count))
    try:
        with run.started([], lambda: None) as in_order, run.counting("Puzzles", max(count, saved)) as advance:
            advance(saved)
            for _, entry in in_order(tasks):
                entries.append(entry)
                advance(1)
                if time.monotonic() >= next_save:
                    write_set(path, about, entries)
                    saved = len(entries)
                    next_save = time.monotonic() + SAVE_SECONDS
    finally:
        if len(entries) > saved:
            write_set(path, about, entries)


@dataclass(frozen=True)
class _Grading:
    """The task of making one puzzle, which a worker can run. It gives the puzzle's entry in the file."""

    number: int
    judge: str
    effort: float
    seed: int
    rules: list[Data]

    def __call__(self) -> Data:
        rng = np.random.default_rng(derive_seed(self.seed, self.number))
        rules = Rules.from_dict(self.rules[self.number % len(self.rules)])
        game = _draw_decision(rules, rng)
        view = game.view(game.turn or 0)
        judge = load_bot(self.judge, _seed(rng))
        assert isinstance(judge, Analyst)
        # Ask for every move, since the judge would otherwise leave out the unlikeliest of very many.
        prospects = judge.analyse(view, [[move] for move in view.legal_moves()], effort=self.effort)
        moves = {str(each.moves[0]): [round(each.points, 3), round(each.error, 3)] for each in prospects}
        return {"game": game.to_dict() | {"rules": _changes(game.rules)}, "moves": moves}


def _draw_decision(rules: Rules, rng: np.random.Generator) -> Game:
    """Play a match, and draw one of its turns that offered a choice.

    The game that is returned opens at that round's deal, and stops at that turn.
    """
    names = rng.choice(PLAYERS, rules.players).tolist()
    match = Game(rules, _seed(rng))
    bots = [SeatedBot(load_bot(name, _seed(rng)), name, [rules]) for name in names]
    MatchRunner(match, bots).run()
    replay = match.at(0)
    choices = []
    for number, move in enumerate(match.moves):
        if len(replay.legal_moves()) > 1:
            choices.append(number)
        replay.play(move)
    return from_this_deal(match.at(rng.choice(choices)))


def _changes(rules: Rules) -> Data:
    """Return the fields in which the rules differ from the standard ones."""
    return {name: value for name, value in rules.to_dict().items() if value != DEFAULTS[name]}


def _seed(rng: np.random.Generator) -> int:
    return int(rng.integers(2**48))
