"""OpenSpiel's information-set MCTS, seated in our arena: `python -m training.examples.spiel_ismcts`."""

import numpy as np
import tyro
from open_spiel.python.algorithms import ismcts, mcts

from daifugo_env import Move, Rules, View, spiel
from daifugo_env.arena import ArenaResult, arena, print_result

EXPLORATION = 1.4  # UCT's constant


class SearchingBot:
    """A bot that hands each view to OpenSpiel's search."""

    def __init__(self, simulations: int, seed: int = 0) -> None:
        self.simulations = simulations
        self.rng = np.random.default_rng(seed)

    def act(self, view: View) -> Move:
        state = spiel.state_from(view, seed=int(self.rng.integers(2**32)))
        luck = np.random.RandomState(self.rng.integers(2**32))  # the kind that OpenSpiel takes
        rollouts = mcts.RandomRolloutEvaluator(random_state=luck)
        search = ismcts.ISMCTSBot(
            state.get_game(), rollouts, EXPLORATION, self.simulations, random_state=luck
        )
        # OpenSpiel's own resampler takes no seed.
        search.set_resampler(lambda state, player: state.resample_from_infostate(player, luck.uniform))
        return Move(int(search.step(state)))


def main(simulations: int = 30, opponent: str = "random", matches: int = 60, seed: int = 0) -> ArenaResult:
    """Score the search in rounds for two, with five cards each.

    Args:
        simulations: Playouts for each decision.
        opponent: The bot in the other seat.
        matches: One-round matches in the score.
        seed: For the deals and the search.
    """
    rules = Rules.preset("mini", ranks=5, blind=10)
    bot = SearchingBot(simulations, seed)
    return arena(bot, opponent, rules, matches=matches, seed=seed, name="IS-MCTS", progress=True)


if __name__ == "__main__":
    print_result(tyro.cli(main))
