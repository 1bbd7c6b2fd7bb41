"""Prints how well `expert` foresees opponents that it was never trained on, before and as it adapts."""

import numpy as np
import tyro

from daifugo_env import Game, Rules, load_bot
from daifugo_env.bots import weights_files
from daifugo_env.bots.search.choices import choices_of
from daifugo_env.bots.search.deals.metropolis import EPSILON, UNLIMITED
from daifugo_env.bots.search.opponents import Opponents
from daifugo_env.bots.search.reflex import SHARPNESS, UNIT, plain_reflexes, read_reflex
from daifugo_env.match.internal import state_row

STRANGERS = {
    "`Plain`": "scripts.figures.plain:Plain",
    "`hard-v1`'s network": str(weights_files("hard-v1")[0]),
    "UECda's network": str(weights_files("selfplay-v1")[1]),
    "`random`": "random",
}
RULES, SHOWN = Rules(rounds=10), (2, 4, 10)


def surprise(stranger: str, seed: int) -> np.typing.NDArray[np.float64]:
    """[round, (plain, adapted, decisions)]: seat 1's log-loss in bits, by what seat 0 had learned of it."""
    embeddings = read_reflex(weights_files("expert-v1")[-1]).embeddings
    game, opponents, rng = Game(RULES, seed), Opponents(), np.random.default_rng(seed)
    bots, plain = [load_bot("selfplay-v1"), load_bot(stranger, seed)], plain_reflexes(embeddings, RULES)
    totals = np.zeros((RULES.rounds, 3))
    while game.turn is not None:
        view = game.view(game.turn)
        move = bots[view.seat > 0].act(view)
        if view.seat == 0:
            opponents.watch(view, embeddings, rng, UNLIMITED)
        elif choice := choices_of(1, state_row(game)[None], np.array([move.action]), plain):
            adapted = opponents.reflexes(game.view(0), embeddings)
            shift = (adapted.gates[1] - plain.gates[1]) / UNIT
            styles = SHARPNESS * np.append(1, 0 * shift), adapted.sharpness[1] * np.append(1, shift)
            chances = np.array([choice.chances(style)[choice.made[0]] for style in styles])
            totals[view.round] += *-np.log2((1 - EPSILON) * chances + EPSILON / len(choice.inputs)), 1
        game.play(move)
    return totals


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
        cells = [f"{bits.mean():.2f} ± {1.96 * bits.std(ddof=1) / matches**0.5:.2f}" for bits in saved]
        print(f"| {label} | {plain.sum() / counts.sum():.2f} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    tyro.cli(main)
