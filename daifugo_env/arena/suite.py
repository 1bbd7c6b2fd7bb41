"""The benchmark. Published scores rest on everything here, so any change needs a new `SUITE` name."""

from concurrent.futures import Executor
from functools import partial
from itertools import product

from .._support.arguments import as_count
from .._support.files import StrPath
from ..bots.seating import Player
from ..core.rules import Rules
from .deals import Pairing
from .entrants import enter
from .results import BenchmarkResult
from .runner import Runner

SUITE = "v0"
OPPONENTS = ("heuristic-v0", "normal-v0", "selfplay-v0")
TABLES = (
    *(
        Rules.preset(preset, players=players, rounds=4)
        for preset in ("simple", "standard", "tournament", "all-in")
        for players in (3, 4, 5)
    ),
    Rules.preset("uecda", rounds=4),
)
FIRST_SEED = 7_000_000  # Each arena takes the next seed, which makes the parts of the score independent.
DEALS = 3


def benchmark(
    bot: Player,
    *,
    deals: int = DEALS,
    name: str | None = None,
    workers: int = 1,
    executor: Executor | None = None,
    records: StrPath | None = None,
    progress: bool = False,
) -> BenchmarkResult:
    """Play `bot` against each frozen opponent at each table of the suite.

    More `deals` for each arena measure the same score with a narrower interval. The rest is as in `arena`.
    """
    deals = as_count(deals, "deals", least=2)
    entrant = enter(bot, name)
    pairings = [
        Pairing(entrant, opponent, rules, seed)
        for seed, (rules, opponent) in enumerate(product(TABLES, map(enter, OPPONENTS)), FIRST_SEED)
    ]
    return Runner(workers, executor, records, progress).run(pairings, deals, partial(BenchmarkResult, SUITE))
