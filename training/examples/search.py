"""A determinized search over a network: `python -m training.examples.search`."""

from typing import Any

import numpy as np
import tyro

from daifugo_env import BatchEnv, Move, Rules, View, load_bot
from daifugo_env.arena import ArenaResult, arena, print_result


class Searcher:
    def __init__(self, deals: int) -> None:
        self.network: Any = load_bot("selfplay")
        self.expert: Any = load_bot("expert")
        self.deals = deals

    def act(self, view: View) -> Move:
        decision = view.decision()
        moves = decision.legal[np.argsort(-self.network.score(decision))[:3]]
        if len(moves) == 1:
            return Move(int(moves[0]))
        # Every move meets the same deals. `view.sample_games` would draw them without inference.
        batch = BatchEnv(view.rules, len(moves) * self.deals, seed=0, skip_forced=True)
        batch.reset(games=self.expert.infer_games(view, self.deals))
        actions = np.repeat(moves, self.deals)
        rewards, playing = np.zeros(len(actions)), np.ones(len(actions), bool)
        while playing.any():
            step = batch.step(actions)
            rewards += playing * step.rewards[:, view.seat]
            playing &= ~step.round_done
            actions = self.network.act_batch(step)
        return Move(int(moves[rewards.reshape(len(moves), -1).mean(axis=1).argmax()]))


def main(deals: int = 48, matches: int = 400) -> ArenaResult:
    """Score the search, with so many deals a decision, against a table of its own network."""
    return arena(Searcher(deals), "selfplay", Rules(rounds=1), matches=matches, progress=True)


if __name__ == "__main__":
    print_result(tyro.cli(main))
