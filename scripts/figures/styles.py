"""Print how well `expert` foresees opponents that it was never trained on, before and as it adapts."""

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

from .markdown import heading, line

STRANGERS = {
    "`Plain`": "scripts.figures.plain:Plain",
    "`hard-v1`'s network": str(weights_files("hard-v1")[0]),
    "UECda's network": str(weights_files("selfplay-v1")[1]),
    "`random`": "random",
}
RULES = Rules(rounds=10)
SHOWN = (2, 4, 10)  # the rounds that get a column
LONG_MATCH = Rules.preset("uecda", rounds=400)
LONG_MATCHES = 8
LAST_ROUNDS = 100  # of a long match, which are the ones that count


def surprise(stranger: str, seed: int, rules: Rules = RULES, imitates: bool = False) -> Doubles:
    """Play a match, and return how much seat 1's moves surprise seat 0, which watches as `expert` does.

    Args:
        stranger: The bot in every seat but 0.
        seed: For the deals, the stranger and the watching.
        rules: The match's rules.
        imitates: Whether seat 0 also trains a copy of the reflex network on their moves.

    Returns:
        A row for each round: the log-loss in bits of the plain model, that of the model which has adapted
        so far, and the number of decisions that each is summed over.
    """
    *_, uecda_reflex, usual_reflex = weights_files("expert-v1")
    embeddings = read_reflex(uecda_reflex if rules.uecda else usual_reflex).embeddings
    plain = plain_reflexes(embeddings, rules)
    opponents = OpponentModels()
    watcher = load_bot("selfplay-v1")
    others = load_bot(stranger, seed)
    game = Game(rules, seed)
    rng = np.random.default_rng(seed)
    totals = np.zeros((rules.rounds, 3))
    while game.turn is not None:
        view = game.view(game.turn)
        if view.seat == 0:
            move = watcher.act(view)
            opponents.watch(view, embeddings, rng, UNLIMITED, imitates)
        else:
            move = others.act(view)
        if view.seat == 1 and len(view.legal_moves()) > 1:
            adapted = opponents.reflexes(game.view(0), embeddings)
            totals[view.round] += (bits(game, move, plain), bits(game, move, adapted), 1)
        game.play(move)
    return totals


def bits(game: Game, move: Move, model: Reflexes) -> float:
    """Return a model's surprise at seat 1's move. As in the search, it allows for a move at random."""
    choice = choices_of(1, state_row(game)[None], np.array([move.action]), model)
    assert choice
    chances = choice.chances(np.append(model.sharpness[1], np.zeros(WIDTH)))
    chance = (1 - EPSILON) * chances[choice.made[0]] + EPSILON / len(choice.inputs)
    return float(-np.log2(chance))


def interval(samples: Doubles) -> str:
    return f"{student(samples):.2f}"


def print_short_matches(matches: int, seed: int) -> None:
    print(heading(["Opponent"], ["Not adapted", *(f"Saved in round {number}" for number in SHOWN)]))
    for label, stranger in STRANGERS.items():
        totals = np.array([surprise(stranger, seed + match) for match in range(matches)])
        plain, adapted, counts = totals.T  # each [round, match]
        saved = (plain - adapted) / counts.mean(axis=1, keepdims=True)
        cells = [interval(saved[number - 1]) for number in SHOWN]
        print(line([label, f"{plain.sum() / counts.sum():.2f}", *cells]), flush=True)


def print_long_matches(seed: int) -> None:
    print(heading(["Opponent"], ["Not adapted", "Saved by styles", "Saved with the copy"]))
    for label, stranger in list(STRANGERS.items())[:2]:
        totals = np.zeros((2, LONG_MATCHES, 3))
        for method, imitates in enumerate((False, True)):
            for match in range(LONG_MATCHES):
                by_round = surprise(stranger, seed + match, LONG_MATCH, imitates)
                totals[method, match] = by_round[-LAST_ROUNDS:].sum(axis=0)
        plain, adapted, counts = np.moveaxis(totals, -1, 0)  # each [method, match]
        cells = [interval(saved) for saved in (plain - adapted) / counts]
        print(line([label, f"{plain.sum() / counts.sum():.2f}", *cells]), flush=True)


def main(matches: int = 100, seed: int = 6000) -> None:
    """Print the bits of surprise for each decision, with 95% intervals over matches.

    Args:
        matches: Matches of ten rounds under standard, against each stranger.
        seed: The first match's seed.
    """
    print_short_matches(matches, seed)
    print()
    print_long_matches(seed)


if __name__ == "__main__":
    tyro.cli(main)
