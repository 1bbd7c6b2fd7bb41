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
from ...batch.step import Stepper
from ...engine.state import FIELDS
from ...runners.batch import BatchRunner
from ...runners.contract import BotFailure, first_episode
from ...runners.copies import global_generators_seeded
from .pairings import Pairing, schedule

TIMED_SECONDS = 2  # or until the bot's third answer, if that takes longer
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
    """In as many games at once as the bot will decide, with it in seat 0."""
    pairing, deals = pairings[0], next(schedule(pairings))
    rules, chosen = pairing.rules, np.arange(len(deals) if pairing.traits[0].batched else 1)
    bots = [entrant.spawn(seat, [rules]) for seat, entrant in enumerate(pairing.by_seat(0, 0))]
    stepper = Stepper([rules], history=max(bot.history for bot in bots))
    games = Games.blank([rules], len(chosen), stepper.bytes_a_game, first_episode=first_episode())
    games.start(chosen, spread(0, len(chosen)))
    runner = BatchRunner(games)
    runner.seat({game: [*bots] for game in chosen.tolist()})
    step, spent, asked = stepper.step(games, chosen, np.full(len(chosen), NO_MOVE)), list[float](), 0
    while (going := ~step.done).any() and (sum(spent) < TIMED_SECONDS or asked < 3):
        began = perf_counter()
        actions = runner.choose(step, chosen)
        spent.append(perf_counter() - began)
        asked += bool(((step.seat == 0) & (np.diff(step.offsets) > 1)).any())
        runner.show_round_ends(chosen := chosen[going], actions := actions[going])
        step = stepper.step(games, chosen, actions)
    held = games.rows[:, FIELDS["sizes"]].sum(axis=1) / len(rules.deck)
    played = np.where(
        games.rows[:, FIELDS["turn"].start] < 0,
        rules.rounds,
        games.rows[:, FIELDS["round_index"].start] + 1 - held,
    )
    slowest, next_slowest = sorted(spent)[:-3:-1]  # The slowest call may have loaded or compiled something.
    return (sum(spent) - slowest + next_slowest) / max(float(played.sum()), 0.1)


def _duration(seconds: float) -> str:
    for unit, size in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:.0f} {unit}"
    return f"{seconds:.0f} seconds"
