"""Prints the tiers' habits as a Markdown table: `python -m scripts.figures.habits`."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import tyro

from daifugo_env import Bot, Game, Rules, load_bot
from daifugo_env._support.arrays import Flags
from daifugo_env.bots import TIERS
from daifugo_env.bots.traits import MoveTraits

EIGHT_CUT, REVOLUTION = 1, 0  # among the "effects" of the move features


@dataclass(frozen=True)
class Settings:
    bots: tuple[str, ...] = TIERS
    """Each has one seat, with `heuristic` in the others."""
    matches: int = 60
    """For each bot, under each of standard and tournament."""
    seed: int = 5000


def occasions(facts: MoveTraits) -> dict[str, tuple[Flags, Flags]]:
    """For each habit: the moves that make a position an occasion for it, and the moves that show it."""
    cuts, revolts = facts.move("effects", EIGHT_CUT) > 0, facts.move("effects", REVOLUTION) > 0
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


def measure(bot: Bot, matches: int, seed: int) -> dict[str, list[bool]]:
    """For each habit, whether the bot showed it on each occasion."""
    others = load_bot("heuristic")
    shown: dict[str, list[bool]] = defaultdict(list)
    for game in (
        Game(Rules.preset(name), seed + n) for name in ("standard", "tournament") for n in range(matches)
    ):
        while game.turn is not None:
            view = game.view(game.turn)
            move = (others if view.seat else bot).act(view)
            if view.seat == 0:
                decision = view.decision()
                for habit, (occasion, shows) in occasions(MoveTraits(decision)).items():
                    shown[habit] += [shows[decision.legal == move.action].item()] * int(occasion.any())
            game.play(move)
    return shown


def main(settings: Settings) -> None:
    columns = [
        measure(load_bot(name, settings.seed), settings.matches, settings.seed) for name in settings.bots
    ]
    print("| Habit | " + " | ".join(f"`{name}`" for name in settings.bots) + " |")
    print("|---|" + "--:|" * len(columns))
    for habit in columns[0]:
        cells = [
            f"{np.mean(each[habit]):.0%} of {len(each[habit]):,}" if each[habit] else "–" for each in columns
        ]
        print(f"| {habit} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main(tyro.cli(Settings))
