"""Prints how well `expert` foresees opponents that it was never trained on, before and as it adapts."""

import numpy as np
import tyro

from daifugo_env import Game, Move, Rules, load_bot
from daifugo_env._support.intrinsics.lanes import WIDTH
from daifugo_env.bots import weights_files
from daifugo_env.bots.search.deals.metropolis import EPSILON, UNLIMITED, Doubles
from daifugo_env.bots.search.opponents import OpponentModels, choices_of
from daifugo_env.bots.search.reflex.network import Reflexes, plain_reflexes, read_reflex
from daifugo_env.match.internal import state_row
from scripts.figures.intervals import student

STRANGERS = {
    "`Plain`": "scripts.figures.plain:Plain",
    "`hard-v1`'s network": str(weights_files("hard-v1")[0]),
    "UECda's network": str(weights_files("selfplay-v1")[1]),
    "`random`": "random",
}
RULES, SHOWN = Rules(rounds=10), (2, 4, 10)
LONG_MATCH, LONG_MATCHES = Rules.preset("uecda", rounds=400), 8


def surprise(stranger: str, seed: int, rules: Rules = RULES, imitates: bool = False) -> Doubles:
    """[round, (plain, adapted, decisions)]: seat 1's log-loss in bits, by what seat 0 had learned of it."""
    embeddings = read_reflex(weights_files("expert-v1")[-2 if rules.uecda else -1]).embeddings
    game, opponents, rng = Game(rules, seed), OpponentModels(), np.random.default_rng(seed)
    bots, plain = [load_bot("selfplay-v1"), load_bot(stranger, seed)], plain_reflexes(embeddings, rules)
    totals = np.zeros((rules.rounds, 3))
    while game.turn is not None:
        view = game.view(game.turn)
        move = bots[view.seat > 0].act(view)
        if view.seat == 0:
            opponents.watch(view, embeddings, rng, UNLIMITED, imitates)
        elif view.seat == 1 and len(view.legal_moves()) > 1:
            models = plain, opponents.reflexes(game.view(0), embeddings)
            totals[view.round] += *(bits(game, move, model) for model in models), 1
        game.play(move)
    return totals


def bits(game: Game, move: Move, model: Reflexes) -> float:
    choice = choices_of(1, state_row(game)[None], np.array([move.action]), model)
    assert choice
    chance = choice.chances(np.append(model.sharpness[1], np.zeros(WIDTH)))[choice.made[0]]
    return float(-np.log2((1 - EPSILON) * chance + EPSILON / len(choice.inputs)))


def interval(samples: Doubles) -> str:
    return f"{student(samples):.2f}"


def main(matches: int = 100, seed: int = 6000) -> None:
    """Bits of surprise for each decision, with 95% intervals over matches.

    Args:
        matches: Of ten rounds under standard, against each stranger.
        seed: Of the first.
    """
    print("| Opponent | Not adapted | " + " | ".join(f"Saved in round {number}" for number in SHOWN) + " |")
    print("|---|--:|" + "--:|" * len(SHOWN))
    for label, stranger in STRANGERS.items():
        plain, adapted, counts = np.array([surprise(stranger, seed + match) for match in range(matches)]).T
        saved = ((plain - adapted) / counts.mean(axis=1, keepdims=True))[np.array(SHOWN) - 1]
        cells = " | ".join(map(interval, saved))
        print(f"| {label} | {plain.sum() / counts.sum():.2f} | {cells} |", flush=True)
    print("\n| Opponent | Not adapted | Saved by styles | Saved with the copy |\n|---|--:|--:|--:|")
    for label, stranger in list(STRANGERS.items())[:2]:
        runs = [
            [surprise(stranger, seed + match, LONG_MATCH, imitates)[-100:] for match in range(LONG_MATCHES)]
            for imitates in (False, True)
        ]
        plain, adapted, counts = np.moveaxis(np.sum(runs, axis=2), -1, 0)
        cells = " | ".join(map(interval, (plain - adapted) / counts))
        print(f"| {label} | {plain.sum() / counts.sum():.2f} | {cells} |", flush=True)


if __name__ == "__main__":
    tyro.cli(main)
