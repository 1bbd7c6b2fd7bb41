"""The arena, and the round robin that is made of arenas."""

import math
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import replace
from itertools import permutations

from .._support.arguments import as_count
from .._support.files import StrPath
from .._support.seeds import as_seed
from ..bots.seating import Player
from ..core.rules import Rules, as_rules
from .deals import Pairing
from .entrants import Entrant, enter
from .results import ArenaResult, RoundRobinResult
from .runner import Runner

DEFAULT_ROUNDS = 1600  # for a margin of about 0.05 points
FEWEST_DEFAULT_DEALS = 6  # however long a match is, an interval needs some samples


def arena(
    bot: Player,
    opponent: Player,
    rules: Rules | str = "standard",
    *,
    matches: int | None = None,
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
            Copies of it play.
        opponent: Any of the same, for all the other seats.
        rules: A preset's name, or a `Rules`.
        matches: Rounded up to whole deals, which take a match for each seat. By default, about 1,600 rounds.
        seed: Fixes the deals and the bots' luck.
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
    deals = _count_deals(rules, matches)
    pairing = Pairing(enter(bot, name), enter(opponent), rules, seed)
    return Runner(workers, executor, records, progress).run([pairing], deals, lambda arenas: arenas[0])


def round_robin(
    bots: Iterable[Player] | Mapping[str, Player],
    rules: Rules | str = "standard",
    *,
    matches: int | None = None,
    seed: int = 0,
    workers: int = 1,
    executor: Executor | None = None,
    records: StrPath | None = None,
    progress: bool = False,
) -> RoundRobinResult:
    """Play each bot against a table of each other bot, on the same deals.

    A mapping gives the bots their names. `matches` is for each of those arenas; the rest is as in `arena`.
    """
    rules, seed = as_rules(rules), as_seed(seed)
    deals = _count_deals(rules, matches)
    pairings = [Pairing(bot, opponent, rules, seed) for bot, opponent in permutations(_enter_all(bots), 2)]
    if not pairings:
        raise ValueError("a round robin needs at least two bots")
    return Runner(workers, executor, records, progress).run(pairings, deals, RoundRobinResult)


def _count_deals(rules: Rules, matches: int | None) -> int:
    if matches is None:
        return max(math.ceil(DEFAULT_ROUNDS / (rules.rounds * rules.players)), FEWEST_DEFAULT_DEALS)
    return (as_count(matches, "matches") + rules.players - 1) // rules.players


def _enter_all(bots: Iterable[Player] | Mapping[str, Player]) -> list[Entrant]:
    """Give each a name of its own: a second `easy` becomes `easy #2`."""
    if isinstance(bots, str):
        raise TypeError(f"a round robin needs a list of bots, not the one name {bots!r}")
    if isinstance(bots, Mapping):
        return [enter(bot, str(name)) for name, bot in bots.items()]
    entrants: dict[str, Entrant] = {}
    for entrant in map(enter, bots):
        name, number = entrant.identity.name, 1
        while name in entrants:
            number += 1
            name = f"{entrant.identity.name} #{number}"
        entrants[name] = replace(entrant, identity=replace(entrant.identity, name=name))
    return list(entrants.values())
