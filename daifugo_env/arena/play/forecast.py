"""How long the benchmark will take a bot, from a few seconds of play that count for nothing."""

import sys
from collections.abc import Sequence
from contextlib import suppress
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
FEWEST_ANSWERS = 3  # of the bot's, however long they take
SLOW_SECONDS = 300
FEWEST_DEALS = 2  # in each arena, for an interval


def warn_if_slow(pairings: Sequence[Pairing], workers: int) -> None:
    rounds = sum(each.deals * each.rules.players * each.rules.rounds for each in pairings)
    fewest = sum(FEWEST_DEALS * each.rules.players * each.rules.rounds for each in pairings)
    with suppress(BotFailure), global_generators_seeded(0):  # The run itself reports a fault, with its game.
        if (pace := _seconds_a_round(pairings) / workers) * rounds < SLOW_SECONDS:
            return
        advice = ["--track standard plays one track"] * (len({each.track for each in pairings}) > 1)
        advice += [f"--deals {FEWEST_DEALS} takes about {_duration(pace * fewest)}"] * (fewest < rounds)
        advice += ["--workers shares the work among processes"]
        print(
            f"{printable(pairings[0].bot.name)} will take about {_duration(pace * rounds)} "
            f"for these {rounds:,} rounds. For less: {'; '.join(advice)}. Ctrl-C keeps the finished deals.",
            file=sys.stderr,
        )


def _seconds_a_round(pairings: Sequence[Pairing]) -> float:
    """Time the bot in seat 0, in as many games at once as it will decide in the real run."""
    pairing = pairings[0]
    rules = pairing.rules
    everyone = np.arange(len(next(schedule(pairings))) if pairing.traits[0].batched else 1)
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
        if ((step.seat == 0) & (np.diff(step.offsets) > 1)).any():
            asked += 1
        began = perf_counter()
        _, step = next(turns)
        spent.append(perf_counter() - began)

    *_, next_slowest, slowest = sorted(spent)  # The slowest turn may have loaded or compiled something.
    return (sum(spent) - slowest + next_slowest) / max(_rounds_played(games, rules), 0.1)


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
