"""Print the arena's CPU time for one recurrent network, by what it declares, as a Markdown table."""

import time

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from daifugo_env import MOVE_SIZE, OBSERVATION_SIZE, Decisions
from daifugo_env._support.arrays import Ints
from daifugo_env.arena import arena

from .markdown import heading, line

WIDTH = 128
RUNS = 5
OPPONENT = "heuristic-v0"


class Recurrent:
    """An untrained GRU, with a state for each episode."""

    def __init__(self) -> None:
        torch.manual_seed(0)
        self.cell = torch.nn.GRUCell(OBSERVATION_SIZE, WIDTH)
        self.move = torch.nn.Linear(MOVE_SIZE, WIDTH)
        self.states: dict[int, np.typing.NDArray[np.float32]] = {}

    @torch.no_grad()
    def act_batch(self, decisions: Decisions) -> Ints:
        states = self.cell(torch.from_numpy(decisions.observation), self.recall(decisions))
        self.remember(decisions, states)
        moves = self.move(torch.from_numpy(decisions.move_features))
        scores = (moves * states[decisions.owners]).sum(dim=1)
        return decisions.legal[decisions.best(scores.numpy())]

    def recall(self, decisions: Decisions) -> torch.Tensor:
        blank = np.zeros(WIDTH, np.float32)
        return torch.from_numpy(np.array([self.states.get(each, blank) for each in _episodes(decisions)]))

    def remember(self, decisions: Decisions, states: torch.Tensor) -> None:
        self.states.update(zip(_episodes(decisions), states.numpy(), strict=True))


class Shareable(Recurrent):
    shareable = True


class Stateless(Recurrent):
    """The same network, which starts from a blank state at each decision."""

    stateless = True

    def recall(self, decisions: Decisions) -> torch.Tensor:
        return torch.zeros(len(decisions.observation), WIDTH)

    def remember(self, decisions: Decisions, states: torch.Tensor) -> None:
        pass


def _episodes(decisions: Decisions) -> list[int]:
    assert decisions.episode_ids is not None
    return decisions.episode_ids.tolist()


def seconds(bot: Recurrent, seed: int) -> float:
    """Return the CPU time of an arena of the default size."""
    start = time.process_time()
    arena(bot, OPPONENT, seed=seed)
    return time.process_time() - start


def main() -> None:
    bots = {"`stateless`": Stateless(), "`shareable`": Shareable(), "Nothing": Recurrent()}
    seconds(Stateless(), seed=0)  # which loads the compiled code
    # In turn, so that all meet the machine in the same state.
    times = np.array([[seconds(bot, seed) for bot in bots.values()] for seed in range(RUNS)])
    ratios = times / times[:, :1]  # to the stateless one's, in the same run
    print(heading(["Declares"], ["CPU seconds", "Ratio", "Range"]))
    for name, spent, ratio in zip(bots, times.T, ratios.T, strict=True):
        span = f"{ratio.min():.2f} to {ratio.max():.2f}"
        print(line([name, f"{np.median(spent):.2f}", f"{np.median(ratio):.2f}×", span]))


if __name__ == "__main__":
    torch.set_num_threads(1)
    with threadpool_limits(1):
        main()
