"""Print the tiers' habits as a Markdown table: `python -m scripts.figures.habits`."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
import tyro

from daifugo_env import Bot, Decisions, Game, Move, Rules, load_bot
from daifugo_env._support.arrays import Flags
from daifugo_env.bots import TIERS, MoveTraits

from .markdown import heading, line

# Columns of the "effects" in the move features.
REVOLUTION = 0
EIGHT_CUT = 1


@dataclass(frozen=True)
class Settings:
    bots: tuple[str, ...] = TIERS
    """The bots to measure. Each has one seat, with `heuristic` in the others."""
    matches: int = 60
    """How many each bot plays under standard, and again under tournament."""
    seed: int = 5000
    """For the first match and the bots."""


def occasions(facts: MoveTraits) -> dict[str, tuple[Flags, Flags]]:
    """Return, for each habit, the moves that make a position an occasion for it, and those that show it."""
    cuts = facts.move("effects", EIGHT_CUT) > 0
    revolts = facts.move("effects", REVOLUTION) > 0
    wins = facts.move("wins") > 0
    natural = revolts & (facts.move("jokers_spent") == 0)
    return {
        "Answers with a top card where a cheaper one would do": (
            facts.answers & facts.tops & facts.could_answer_cheaply,
            facts.tops,
        ),
        "Splits a pair or more, where it could": (facts.splits, facts.splits),
        "Passes although it has a play that is no foul": (facts.answers & ~facts.fouls, facts.passes),
        "Misses an 8-cut after which its hand runs out": (facts.answers & cuts & wins, ~wins),
        "Leaves a revolution unused when leading": (facts.leading & natural, ~revolts),
        "Fouls although it has another move": (facts.fouls & facts.anywhere(~facts.fouls), facts.fouls),
    }


def decisions_of(bot: Bot, game: Game, others: Bot) -> Iterator[tuple[Decisions, Move]]:
    """Play a match with the bot in seat 0, and yield each of its decisions with its move."""
    while game.turn is not None:
        view = game.view(game.turn)
        if view.seat == 0:
            move = bot.act(view)
            yield view.decision(), move
        else:
            move = others.act(view)
        game.play(move)


def measure(bot: Bot, matches: int, seed: int) -> dict[str, list[bool]]:
    """Return, for each habit, whether the bot showed it on each occasion."""
    others = load_bot("heuristic")
    shown: dict[str, list[bool]] = {}
    for preset, number in product(("standard", "tournament"), range(matches)):
        game = Game(Rules.preset(preset), seed + number)
        for decision, move in decisions_of(bot, game, others):
            made = decision.legal == move.action
            for habit, (occasion, shows) in occasions(MoveTraits(decision)).items():
                shown.setdefault(habit, [])
                if occasion.any():
                    shown[habit].append(shows[made].item())
    return shown


def cell(shown: list[bool]) -> str:
    if not shown:
        return "–"
    return f"{np.mean(shown):.0%} of {len(shown):,}"


def main(settings: Settings) -> None:
    columns = [
        measure(load_bot(name, settings.seed), settings.matches, settings.seed) for name in settings.bots
    ]
    print(heading(["Habit"], [f"`{name}`" for name in settings.bots]))
    for habit in columns[0]:
        cells = [cell(column[habit]) for column in columns]
        print(line([habit, *cells]))


if __name__ == "__main__":
    main(tyro.cli(Settings))
