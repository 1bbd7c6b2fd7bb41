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
PILOT_ROUNDS = 1024
FEWEST_PILOT_DEALS = 16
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
            Copies of it play, unless it is stateless. A mapping from such players to weights is a pool,
            from which each seat is drawn for each match.
        opponent: Any of the same, for all the other seats. Or a list, with one for each seat after the bot's.
        rules: A preset's name, or a `Rules`.
        matches: How many to play. It is rounded up to whole deals, each of which takes a match for each
            seat. By default, enough for about 1,600 rounds.
        margin: In place of `matches`, how far the interval of the points should reach to each side.
            A pilot, whose deals are not counted, sizes the run.
        seed: Fixes the deals and the bots' random choices.
        name: What the result calls `bot`.
        workers: How many processes play.
        executor: Plays the deals in place of `workers`, and is left open.
        records: A folder in which to save every game.
        progress: Whether to show a bar on standard error.

    Returns:
        The bot's places in each deal, and the figures that follow from them, such as `points`.

    Raises:
        ValueError: An argument is wrong, or a bot cannot be loaded.
        BotError: A bot raised or moved illegally.
        Interrupted: Ctrl-C was pressed. Like any other error that ends a run, it has the finished deals
            as its `result`.

    Example:
        >>> result = arena("heuristic-v0", "random-v0", matches=40)
        >>> result.deals, result.matches, result.rounds
        (10, 40, 160)
        >>> print(result.points.low > 0)
        True
    """
    rules = as_rules(rules)
    seed = as_seed(seed)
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
    """Play two bots against the same table on the same deals, to measure the difference between them.

    The difference is taken deal by deal, so the luck that both had cancels.

    Args:
        a: The first bot, in any form that `arena` takes but a pool.
        b: The bot whose points are taken from the first's.
        opponent: Who has the other seats, as in `arena`.
        rules: A preset's name, or a `Rules`.
        matches: How many each of the two plays, as in `arena`.
        margin: In place of `matches`, how far the interval of the difference should reach to each side.
        seed: Fixes the deals and the bots' random choices.
        names: What the result calls the two.
        workers: How many processes play.
        executor: Plays the deals in place of `workers`, and is left open.
        records: A folder in which to save every game.
        progress: Whether to show a bar on standard error.

    Returns:
        Each bot's result in `arenas`, and their `difference`.

    Raises:
        ValueError: An argument is wrong, or a bot cannot be loaded.
        BotError: A bot raised or moved illegally.
        Interrupted: Ctrl-C was pressed. Its `result` holds the finished deals.

    Example:
        >>> duel = compare("heuristic-v0", "random-v0", "random-v0", matches=40, names=("new", "old"))
        >>> [each.bot.name for each in duel.arenas]
        ['new', 'old']
        >>> print(duel.difference.low > 0)
        True
    """
    rules = as_rules(rules)
    seed = as_seed(seed)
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

    Args:
        bots: Two or more, in any form that `arena` takes. A mapping from names to bots names them.
        rules: A preset's name, or a `Rules`.
        matches: How many each ordered pair plays, as in `arena`.
        margin: In place of `matches`, how far the cross-table's widest interval should reach to each side.
        seed: Fixes the deals and the bots' random choices.
        workers: How many processes play.
        executor: Plays the deals in place of `workers`, and is left open.
        records: A folder in which to save every game.
        progress: Whether to show a bar on standard error.

    Returns:
        An arena for each ordered pair, with the `cross_table` and the `ratings`.

    Raises:
        ValueError: There are fewer than two bots, an argument is wrong, or a bot cannot be loaded.
        BotError: A bot raised or moved illegally.
        Interrupted: Ctrl-C was pressed. Its `result` holds the finished deals.

    Example:
        >>> league = round_robin({"chance": "random-v0", "script": "heuristic-v0"}, matches=8)
        >>> list(league.ratings)
        ['script', 'chance']
    """
    rules = as_rules(rules)
    seed = as_seed(seed)
    deals = _count_deals(rules, matches, margin)
    sides = told_apart(_enter_all(bots))
    pairings = [Pairing(bot, (other,), rules, seed, deals) for bot, other in permutations(sides, 2)]
    if not pairings:
        raise ValueError("a round robin needs at least two bots")
    return Run(workers, executor, records, progress).play(pairings, RoundRobinResult, margin)


def _count_deals(rules: Rules, matches: int | None, margin: float | None) -> int:
    """Return how many deals the run plays or, with a margin, how many its pilot does."""
    rounds_in_a_deal = rules.rounds * rules.players
    if margin is not None:
        if matches is not None:
            raise ValueError("give matches or a margin, not both")
        is_number = isinstance(margin, Real) and not isinstance(margin, bool)
        if not is_number or not LEAST_MARGIN <= float(margin) < math.inf:
            raise ValueError(f"margin must be a number of points from {LEAST_MARGIN} up, not {margin!r:.60}")
        return max(math.ceil(PILOT_ROUNDS / rounds_in_a_deal), FEWEST_PILOT_DEALS)
    if matches is None:
        return max(math.ceil(DEFAULT_ROUNDS / rounds_in_a_deal), FEWEST_DEFAULT_DEALS)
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
