"""The arena, and the comparison and the round robin that are made of arenas."""

import math
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from itertools import permutations
from numbers import Real

from .._support.arguments import as_count
from .._support.files import StrPath
from .._support.seeds import as_seed
from ..core.rules import Rules, as_rules
from ..runners.seating import Player, Weighted
from .names import check_two_names
from .play.pairings import Pairing
from .play.run import Run
from .play.sides import Side, told_apart
from .results import ArenaResult, ComparisonResult, RoundRobinResult

DEFAULT_ROUNDS = 1600  # for a margin of about 0.05 points
FEWEST_DEFAULT_DEALS = 6  # however long a match is, an interval needs some samples
PILOT_ROUNDS, FEWEST_PILOT_DEALS = 1024, 16
LEAST_MARGIN = 0.001  # takes about ten million rounds


def arena(
    bot: Player | Weighted,
    opponent: Player | Weighted | Sequence[Player | Weighted],
    rules: Rules | str = "standard",
    *,
    matches: int | None = None,
    margin: float | None = None,
    seed: int = 0,
    name: str | None = None,
    workers: int = 1,
    executor: Executor | None = None,
    records: StrPath | None = None,
    progress: bool = False,
) -> ArenaResult:
    """Play `bot` against a table of `opponent`, each deal from every seat.

    Args:
        bot: A bot's name, a weights file, "module:factory", an object with `act(view)` or
            `act_batch(decisions)`, or a function from observation and action mask to action id.
            Copies of it play, unless it is stateless. A mapping of such to weights is a pool, from which
            each seat is drawn for each match.
        opponent: Any of the same, for all the other seats. Or a list, with one for each seat after the bot's.
        rules: A preset's name, or a `Rules`.
        matches: Rounded up to whole deals, which take a match for each seat. By default, about 1,600 rounds.
        margin: In place of `matches`, how far the interval of the points should reach to each side.
            A pilot, whose deals are not counted, sizes the run.
        seed: Fixes the deals and the bots' random choices.
        name: What the result calls `bot`.
        workers: How many processes play.
        executor: Plays the deals in place of `workers`, and is left open.
        records: A folder in which to save every game.
        progress: Whether to show a bar on standard error.

    Raises:
        BotError: A bot raised or moved illegally.
        Interrupted: The `KeyboardInterrupt` of Ctrl-C, with what had finished.

    Any other error that ends the run has the finished deals as its `result`, as these two have.
    """
    rules, seed = as_rules(rules), as_seed(seed)
    deals = _count_deals(rules, matches, margin)
    side = Side(bot, name)
    table = _enter_table(opponent, rules)
    told_apart([side], table)
    pairing = Pairing(side, table, rules, seed, deals)
    return Run(workers, executor, records, progress).play([pairing], lambda arenas: arenas[0], margin)


def compare(
    a: Player,
    b: Player,
    opponent: Player | Weighted | Sequence[Player | Weighted],
    rules: Rules | str = "standard",
    *,
    matches: int | None = None,
    margin: float | None = None,
    seed: int = 0,
    names: tuple[str, str] | None = None,
    workers: int = 1,
    executor: Executor | None = None,
    records: StrPath | None = None,
    progress: bool = False,
) -> ComparisonResult:
    """Play `a` and then `b` against a table of `opponent`, on the same deals, for the difference.

    `matches` is for each of the two, and `margin` for the difference; the rest is as in `arena`.
    """
    rules, seed = as_rules(rules), as_seed(seed)
    deals = _count_deals(rules, matches, margin)
    check_two_names(names)
    bots = _enter_all([a, b] if names is None else dict(zip(names, (a, b), strict=True)))
    table = _enter_table(opponent, rules)
    pairings = [Pairing(bot, table, rules, seed, deals) for bot in told_apart(bots, table)]
    return Run(workers, executor, records, progress).play(pairings, ComparisonResult, margin)


def round_robin(
    bots: Iterable[Player] | Mapping[str, Player],
    rules: Rules | str = "standard",
    *,
    matches: int | None = None,
    margin: float | None = None,
    seed: int = 0,
    workers: int = 1,
    executor: Executor | None = None,
    records: StrPath | None = None,
    progress: bool = False,
) -> RoundRobinResult:
    """Play each bot against a table of each other bot, on the same deals.

    A mapping gives the bots their names. `matches` or `margin` is for each arena; the rest is as in `arena`.
    """
    rules, seed = as_rules(rules), as_seed(seed)
    deals = _count_deals(rules, matches, margin)
    sides = told_apart(_enter_all(bots))
    pairings = [Pairing(bot, (other,), rules, seed, deals) for bot, other in permutations(sides, 2)]
    if not pairings:
        raise ValueError("a round robin needs at least two bots")
    return Run(workers, executor, records, progress).play(pairings, RoundRobinResult, margin)


def _count_deals(rules: Rules, matches: int | None, margin: float | None) -> int:
    """Of the run, or with a margin, of its pilot."""
    if margin is not None:
        if matches is not None:
            raise ValueError("give matches or a margin, not both")
        if (
            isinstance(margin, bool)
            or not isinstance(margin, Real)
            or not LEAST_MARGIN <= float(margin) < math.inf
        ):
            raise ValueError(f"margin must be a number of points from {LEAST_MARGIN} up, not {margin!r:.60}")
        return max(math.ceil(PILOT_ROUNDS / (rules.rounds * rules.players)), FEWEST_PILOT_DEALS)
    if matches is None:
        return max(math.ceil(DEFAULT_ROUNDS / (rules.rounds * rules.players)), FEWEST_DEFAULT_DEALS)
    return (as_count(matches, "matches") + rules.players - 1) // rules.players


def _enter_table(opponent: Player | Weighted | Sequence[Player | Weighted], rules: Rules) -> tuple[Side, ...]:
    if isinstance(opponent, str) or not isinstance(opponent, Sequence):
        return (Side(opponent),)
    if len(opponent) not in (1, rules.players - 1):
        seats = f"{rules.players - 1} with {rules.players} players"
        raise ValueError(f"give one opponent, or one for each other seat ({seats}), not {len(opponent)}")
    return tuple(map(Side, opponent))


def _enter_all(bots: Iterable[Player] | Mapping[str, Player]) -> list[Side]:
    if isinstance(bots, str):
        raise TypeError(f"a round robin needs a list of bots, not the one name {bots!r}")
    if isinstance(bots, Mapping):
        return [Side(bot, str(name)) for name, bot in bots.items()]
    return [Side(bot) for bot in bots]
