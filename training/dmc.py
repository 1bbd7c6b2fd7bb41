"""Deep Monte Carlo, as in DouZero (Zha et al., 2021): `python -m training.dmc --decisions 2000000`.

One network plays every seat, epsilon-greedily, and learns Q(position, history, move) by regression on the
reward that the mover went on to get. There is no bootstrapping and no critic. The file stands alone, so copy
it to start a model of your own. `training.dmc:load` seats the result: `daifugo arena training.dmc:load easy`.
"""

import io
import math
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
import tyro
from numpy.typing import NDArray
from rich.progress import track
from torch import Tensor, nn

from daifugo_env import TOKEN_SIZES, BatchEnv, Decisions, move_slices, observation_size
from daifugo_env.learn import Muon, Settings

WEIGHTS = Path("runs/dmc.pt")
HISTORY = 16  # turns
TURNS_A_STEP = 4  # As in DouZero, each step of the LSTM reads a turn round the table.
COLUMNS = ("seat", "kind", "rank", "size")  # of the history's tokens
MEMORY = 128  # steps whose decisions are kept to learn from: two or three rounds
OBSERVATION_SIZE = observation_size()
MOVE_SIZE = max(columns.stop for columns in move_slices().values())


@dataclass(frozen=True)
class Config:
    """Train a Q-network by Deep Monte Carlo self-play."""

    out: Path = WEIGHTS
    """The weights file to write."""
    rules: tuple[str, ...] = ("standard",)
    """As in `daifugo train`."""
    decisions: int = 2_000_000
    """The budget, rounded up to one from each game."""
    seed: int = 0
    """The same seed gives the same weights."""
    games: int = 512
    """Played at once. Each step of them all is followed by an update on as many decisions."""
    learning_rate: float = 3e-3
    """At the start. It falls to 0."""
    epsilon: float = 0.1
    """The share of moves made at random, at the start. It falls to 0."""

    def __post_init__(self) -> None:
        for name in ("decisions", "games", "learning_rate"):
            if not 0 < getattr(self, name) < np.inf:
                raise ValueError(
                    f"--{name.replace('_', '-')} must be finite and above 0, not {getattr(self, name)}"
                )
        if not 0 <= self.epsilon <= 1:
            raise ValueError(f"--epsilon must be from 0 to 1, not {self.epsilon}")
        if self.out.is_dir():
            raise ValueError(f"--out must name a file, not the folder {self.out}")


class QNetwork(nn.Module):
    """A network that encodes the position and its history once, and then values each move."""

    def __init__(self, width: int = 192, head: int = 128, recurrent: int = 48, embedding: int = 12) -> None:
        super().__init__()
        self.tokens = nn.ModuleDict({name: nn.Embedding(TOKEN_SIZES[name], embedding) for name in COLUMNS})
        self.lstm = nn.LSTM(TURNS_A_STEP * embedding, recurrent, batch_first=True)
        self.position = nn.Sequential(
            nn.Linear(OBSERVATION_SIZE + recurrent, width), nn.ReLU(), nn.Linear(width, head)
        )
        self.move = nn.Linear(MOVE_SIZE, head)
        self.value = nn.Sequential(nn.ReLU(), nn.Linear(head, head // 2), nn.ReLU(), nn.Linear(head // 2, 1))

    def forward(self, observation: Tensor, history: Tensor, moves: Tensor, owners: Tensor) -> Tensor:
        """Return a value for each row of `moves`. `owners` gives each one's position."""
        columns = dict(zip(TOKEN_SIZES, history.long().unbind(2), strict=True))
        turns = torch.stack([self.tokens[name](columns[name]) for name in COLUMNS]).mean(0)
        summary = self.lstm(turns.view(len(history), HISTORY // TURNS_A_STEP, -1))[0][:, -1]
        position = self.position(torch.cat([observation, summary], dim=1))
        return self.value(position[owners] + self.move(moves)).squeeze(1)


class DMCBot:
    """The network as a bot. The arena needs only `act_batch`, and the length of history that it reads."""

    history = HISTORY
    stateless = True

    def __init__(self, network: QNetwork) -> None:
        self.network = network

    @torch.no_grad()
    def values(self, decisions: Decisions) -> NDArray[np.float32]:
        arrays = decisions.observation, decisions.history, decisions.move_features, decisions.owners
        return self.network(*map(torch.as_tensor, arrays)).numpy()

    def act_batch(self, decisions: Decisions) -> NDArray[np.int64]:
        return decisions.legal[decisions.best(self.values(decisions))]


def load(path: str | Path = WEIGHTS) -> DMCBot:
    """Return a bot that plays with the weights in this file."""
    network = QNetwork()
    network.load_state_dict(torch.load(path, weights_only=True))
    return DMCBot(network)


def train(config: Config, on_update: Callable[[int, DMCBot], object] | None = None) -> DMCBot:
    """Train and save a bot. After each update, `on_update` gets the decisions so far and the bot."""
    rule_sets = Settings(out=config.out, rules=config.rules, mix_seed=config.seed).rule_sets()
    config.out.parent.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)
    torch.manual_seed(config.seed)
    rng = np.random.default_rng(config.seed)
    games = config.games
    env = BatchEnv(rule_sets, games, config.seed, skip_forced=True, history=HISTORY)
    bot = DMCBot(QNetwork())
    parameters = list(bot.network.parameters())
    optimizer = Muon(parameters)

    # The memory is a ring of steps, with a column for each game.
    shape = (MEMORY, games)
    observations = np.zeros((*shape, OBSERVATION_SIZE), np.float32)
    histories = np.zeros((*shape, HISTORY, len(TOKEN_SIZES)), np.int16)
    moves = np.zeros((*shape, MOVE_SIZE), np.float32)
    seats = np.zeros(shape, np.int64)
    returns = np.zeros(shape, np.float32)
    waiting = np.zeros(shape, np.bool_)  # whether the decision's round is still under way
    known = np.zeros(shape, np.bool_)  # whether it has ended, so that the return is known

    step = env.reset()
    updates = math.ceil(config.decisions / games)
    for update in track(range(updates), description="Deep Monte Carlo"):
        left = 1 - update / updates

        # Act: the best move, or now and then any move.
        explores = rng.random(games) < config.epsilon * left
        scores = np.where(explores[step.owners], rng.random(len(step.legal)), bot.values(step))
        chosen = step.best(scores)
        now = update % MEMORY
        observations[now] = step.observation
        seats[now] = step.seat
        histories[now] = np.asarray(step.history)
        moves[now] = step.move_features[chosen]
        waiting[now] = True
        known[now] = False
        step = env.step(step.legal[chosen])

        # When a round ends, each of its decisions gets the mover's reward as its return.
        times, ended = np.nonzero(waiting & step.rewards.any(axis=1))
        returns[times, ended] = step.rewards[ended, seats[times, ended]]
        waiting[times, ended] = False
        known[times, ended] = True

        # Learn: regress on the returns of some recent decisions, once there are enough.
        ready = np.flatnonzero(known)
        if len(ready) >= games:
            batch = np.unravel_index(rng.choice(ready, games), shape)
            inputs = (torch.from_numpy(array[batch]) for array in (observations, histories, moves))
            values = bot.network(*inputs, torch.arange(games))
            loss = nn.functional.mse_loss(values, torch.from_numpy(returns[batch]))
            optimizer.step(torch.autograd.grad(loss, parameters), config.learning_rate * left)
        if on_update:
            on_update((update + 1) * games, bot)
    save(bot.network, config.out)
    return bot


def save(network: nn.Module, path: Path) -> None:
    """Write the weights whole or not at all. Raise ValueError if the network has diverged."""
    if not all(weights.isfinite().all() for weights in network.parameters()):
        raise ValueError(f"the run has diverged, so {path} is left as it was; try a lower --learning-rate")
    content = io.BytesIO()
    torch.save(network.state_dict(), content)
    with TemporaryDirectory(dir=path.parent) as drafts:
        draft = Path(drafts, path.name)
        draft.write_bytes(content.getvalue())
        draft.replace(path)


if __name__ == "__main__":
    try:
        train(tyro.cli(Config))
    except (ValueError, OSError) as error:
        sys.exit(f"dmc: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
