"""OpenSpiel's CFR+ on the smallest deck: `python -m training.examples.spiel_cfr`."""

import pyspiel
import tyro

from daifugo_env import Rules, spiel


def main(iterations: int = 64) -> list[float]:
    """Print the exploitability of the average policy after 1, 2, 4, ... iterations.

    Args:
        iterations: How many to run. Each walks the whole tree once for each player.
    """
    game = spiel.load_game(Rules.preset("mini", ranks=2, blind=4))
    game = pyspiel.load_game(f"cached_tree(game={game})")  # so that only the first walk runs in Python
    solver = pyspiel.CFRPlusSolver(game)
    figures = []
    for iteration in range(1, iterations + 1):
        solver.evaluate_and_update_policy()
        if iteration.bit_count() == 1:  # a power of two
            figures.append(pyspiel.exploitability(game, solver.average_policy()))
            print(f"{iteration:>4}  {figures[-1]:.6f}", flush=True)
    return figures


if __name__ == "__main__":
    tyro.cli(main)
