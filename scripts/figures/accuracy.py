"""Print the accuracy of each level of bot, as the table's review measures a person's.

The four levels play one another. At each real choice all four are asked, and one analysis judges them all.
The figures go into `level.SCALES`.
"""

from collections.abc import Iterator
from itertools import count, islice

import numpy as np
import tyro

from daifugo_env import Game, Rules, load_bot
from daifugo_env.bots import Bot
from daifugo_env.table.coach.level import YARDSTICKS, accuracies
from daifugo_env.table.coach.ranking import analysed, option_for, shown
from daifugo_env.table.scenes.choice import Plan, goes_on

from .markdown import heading, line

SAMPLED = 0.5  # the share of the choices that is judged, since neighbours are alike


def plan_of(bot: Bot, game: Game) -> Plan:
    """Return the moves of the bot's next whole choice, such as all the cards that it gives away."""
    view = game.view(game.turn or 0)
    made = len(game.moves)
    game = game.copy()
    game.play(bot.act(view))
    while goes_on(view, game):
        game.play(bot.act(game.view(view.seat)))
    return tuple(game.moves[made:])


def judged(rules: Rules, seed: int) -> Iterator[list[float]]:
    """Yield every level's accuracy at one choice after another, without end."""
    rng = np.random.default_rng(seed)
    for match in count(1000 * seed):
        game = Game(rules, match)
        levels = rng.permutation(len(YARDSTICKS))  # that each seat plays at
        bots = [[load_bot(name, match) for name in YARDSTICKS] for _ in levels]  # by seat, then level
        while (seat := game.turn) is not None:
            if len(game.legal_moves()) > 1 and rng.random() < SAMPLED:
                plans = [plan_of(bot, game) for bot in bots[seat]]
                options = analysed(game.view(seat), *plans)
                if len(shown(options)) > 1:
                    losses = [option_for(tuple(options), plan).loss for plan in plans]
                    yield accuracies(losses, rules.players)
            for move in plan_of(bots[seat][levels[seat]], game):
                game.play(move)


def main(
    presets: tuple[str, ...] = ("simple", "standard", "local"), choices: int = 600, seed: int = 1
) -> None:
    print(heading(["Rules"], YARDSTICKS))
    for preset in presets:
        rows = list(islice(judged(Rules.preset(preset, rounds=2), seed), choices))
        means = np.mean(rows, axis=0)
        margins = 1.96 * np.std(rows, axis=0) / len(rows) ** 0.5
        cells = (f"{mean:.1%} ± {margin:.1%}" for mean, margin in zip(means, margins, strict=True))
        print(line([preset, *cells]), flush=True)


if __name__ == "__main__":
    tyro.cli(main, description=__doc__)
