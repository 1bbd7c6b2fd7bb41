"""How long the benchmark will take a bot, from a few seconds of play that count for nothing."""

import sys
from collections.abc import Sequence
from time import perf_counter

import numpy as np

from ..._support.seeds import spread
from ..._support.terminal import printable
from ...batch.games import Games
from ...batch.loop import NO_MOVE
from ...core.rules import Rules
from ...engine.state import FIELDS
from ...runners.batch import BatchRunner
from ...runners.contract import BotFailure, first_episode
from ...runners.copies import global_generators_seeded
from .pairings import Pairing, schedule

TIMED_SECONDS = 2
FEWEST_ANSWERS = 3  # The bot is asked this often, however long it takes.
SLOW_SECONDS = 300
FEWEST_DEALS = 2  # in each arena, for an interval


def warn_if_slow(pairings: Sequence[Pairing], workers: int) -> None:
    """Say on standard error how long these pairings will take, if that is long, and how to take less."""
    try:
        with global_generators_seeded(0):
            pace = _seconds_a_round(pairings) / workers
    except BotFailure:  # The run itself reports a fault, with its game.
        return
    rounds = sum(each.deals * each.rules.players * each.rules.rounds for each in pairings)
    if pace * rounds < SLOW_SECONDS:
        return

    advice = []
    if len({each.track for each in pairings}) > 1:
        advice.append("--track standard plays one track")
    fewest_rounds = sum(FEWEST_DEALS * each.rules.players * each.rules.rounds for each in pairings)
    if fewest_rounds < rounds:
        advice.append(f"--deals {FEWEST_DEALS} takes about {_duration(pace * fewest_rounds)}")
    advice.append("--workers shares the work among processes")
    print(
        f"{printable(pairings[0].bot.name)} will take about {_duration(pace * rounds)} "
        f"for these {rounds:,} rounds. For less: {'; '.join(advice)}. Ctrl-C keeps the finished deals.",
        file=sys.stderr,
    )


def _seconds_a_round(pairings: Sequence[Pairing]) -> float:
    """Time the bot in seat 0, in as many games at once as it will decide in the real run."""
    pairing = pairings[0]
    rules = pairing.rules
    first_task = next(schedule(pairings))
    everyone = np.arange(len(first_task) if pairing.traits[0].batched else 1)
    bots = [entrant.spawn(seat, [rules]) for seat, entrant in enumerate(pairing.by_seat(0, 0))]
    games = Games.blank([rules], len(everyone), 0, first_episode=first_episode())
    games.start(everyone, spread(0, len(everyone)))
    runner = BatchRunner(games)
    runner.seat({game: [*bots] for game in everyone.tolist()})

    turns = runner.play(runner.stepping(), everyone, np.full(len(everyone), NO_MOVE))
    _, step = next(turns)  # the deals
    spent: list[float] = []
    asked = 0
    while not step.done.all() and (sum(spent) < TIMED_SECONDS or asked < FEWEST_ANSWERS):
        has_a_choice = np.diff(step.offsets) > 1
        if (has_a_choice & (step.seat == 0)).any():
            asked += 1
        began = perf_counter()
        _, step = next(turns)
        spent.append(perf_counter() - began)

    # The slowest turn may have loaded or compiled something, so it counts as the next slowest.
    *_, next_slowest, slowest = sorted(spent)
    seconds = sum(spent) - slowest + next_slowest
    return seconds / max(_rounds_played(games, rules), 0.1)


def _rounds_played(games: Games, rules: Rules) -> float:
    """Count the rounds of all these games, each unfinished one by the share of its cards that has gone."""
    held = games.rows[:, FIELDS["sizes"]].sum(axis=1) / len(rules.deck)
    is_over = games.rows[:, FIELDS["turn"].start] < 0
    begun = games.rows[:, FIELDS["round_index"].start] + 1
    return float(np.where(is_over, rules.rounds, begun - held).sum())


def _duration(seconds: float) -> str:
    for unit, size in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:.0f} {unit}"
    return f"{seconds:.0f} seconds"
