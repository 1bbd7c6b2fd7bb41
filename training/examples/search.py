"""A determinized search over a network: `python -m training.examples.search`.

It guesses the hidden cards many times over. In each such deal it tries the network's likeliest moves, and
lets the network play the round out. Then it makes the move that won most.
"""

from typing import Any

import numpy as np
import tyro

from daifugo_env import BatchEnv, Move, Rules, View, load_bot
from daifugo_env.arena import ArenaResult, arena, print_result

CANDIDATES = 3  # moves that are tried


class Searcher:
    """A bot that searches in `deals` guessed deals at each decision."""

    def __init__(self, deals: int) -> None:
        self.network: Any = load_bot("selfplay")
        self.expert: Any = load_bot("expert")
        self.deals = deals

    def act(self, view: View) -> Move:
        decision = view.decision()
        likeliest_first = np.argsort(-self.network.score(decision))
        actions = decision.legal[likeliest_first[:CANDIDATES]]
        if len(actions) == 1:
            return Move(int(actions[0]))
        best = self.mean_rewards(view, actions).argmax()
        return Move(int(actions[best]))

    def mean_rewards(self, view: View, candidates: Any) -> Any:
        """Return what the seat wins in this round after each of these action ids, on average."""
        # The expert infers the hidden cards from the play so far. `view.sample_games` would not.
        deals = self.expert.infer_games(view, self.deals)
        batch = BatchEnv(view.rules, len(candidates) * self.deals, seed=0, skip_forced=True)
        batch.reset(games=deals)  # They repeat to fill the batch, so every move meets the same deals.
        actions = np.repeat(candidates, self.deals)
        rewards = np.zeros(len(actions))
        playing = np.ones(len(actions), bool)  # The batch plays on after a round's end, which must not count.
        while playing.any():
            step = batch.step(actions)
            rewards[playing] += step.rewards[playing, view.seat]
            playing &= ~step.round_done
            actions = self.network.act_batch(step)
        return rewards.reshape(len(candidates), self.deals).mean(axis=1)


def main(deals: int = 48, matches: int = 400) -> ArenaResult:
    """Score the search against a table of its own network.

    Args:
        deals: Guessed deals for each decision.
        matches: One-round matches in the score.
    """
    return arena(Searcher(deals), "selfplay", Rules(rounds=1), matches=matches, progress=True)


if __name__ == "__main__":
    print_result(tyro.cli(main))
