"""Self-play PPO in one file, in CleanRL's manner: `python -m training.examples.selfplay_ppo`.

One network has every seat. A seat's next step is its own next decision, some rows later, and its reward is
all that it was paid meanwhile. So advantages are estimated for each seat apart.

The network chooses from a menu: each legal move fills a slot, and comes with its features.
"""

import math
from typing import Any, NamedTuple

import numpy as np
import torch
import tyro
from rich.progress import track
from torch import Tensor, nn
from torch.distributions import Categorical

from daifugo_env import MOVE_SIZE, OBSERVATION_SIZE, BatchEnv, Decisions, Rules, Step
from daifugo_env.arena import Estimate, arena

RULES = Rules.preset("standard", rounds=1)
GAMES = 128  # that are played at once
STEPS = 64  # of each game, in a rollout
SLOTS = 32  # of the menu
WIDTH = 64  # of each hidden layer
EPOCHS = 2
MINIBATCH = 512
LEARNING_RATE = 2e-3
GAE_LAMBDA = 0.95
CLIP = 0.2
ENTROPY = 0.01


class Agent(nn.Module):
    """The actor and the critic. With `act_batch`, it is also a bot that the arena can seat."""

    stateless = True  # It remembers nothing, so one object may play many seats.

    def __init__(self) -> None:
        super().__init__()
        self.context = nn.Linear(OBSERVATION_SIZE, WIDTH)
        self.embed = nn.Linear(MOVE_SIZE, WIDTH)
        self.actor = nn.Sequential(nn.ReLU(), nn.Linear(WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 1))
        self.critic = nn.Sequential(nn.Linear(OBSERVATION_SIZE, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 1))

    def forward(self, observation: Tensor, moves: Tensor, mask: Tensor) -> tuple[Categorical, Tensor]:
        """Return the policy over the slots, and the value. Only the slots that are filled are scored."""
        rows, slots = mask.nonzero(as_tuple=True)
        hidden = self.context(observation)[rows] + self.embed(moves[rows, slots])
        logits = torch.full(mask.shape, -1e8)
        logits[rows, slots] = self.actor(hidden)[:, 0]
        value = self.critic(observation)[:, 0]
        return Categorical(logits=logits, validate_args=False), value

    def act_batch(self, decisions: Decisions) -> Any:
        """Return the action id of each position's likeliest move."""
        inputs, actions = read(decisions)
        policy, _ = self(*inputs)
        return actions[np.arange(len(actions)), policy.mode.numpy()]


class Rollout(NamedTuple):
    """What the games showed and did. The shapes are one step's, and a whole rollout has [STEPS] in front."""

    observation: Tensor  # [GAMES, OBSERVATION_SIZE]
    moves: Tensor  # [GAMES, SLOTS, MOVE_SIZE]
    mask: Tensor  # [GAMES, SLOTS]: which slots are filled
    slot: Tensor  # [GAMES]: the one that was chosen
    log_prob: Tensor  # [GAMES]
    value: Tensor  # [GAMES]
    seat: Tensor  # [GAMES]: who moved
    rewards: Tensor  # [GAMES, players]
    done: Tensor  # [GAMES]: whether the move ended the round


def read(decisions: Decisions) -> tuple[list[Tensor], Any]:
    """Return the network's three inputs, and each slot's action id."""
    menu = decisions.menu(SLOTS)
    inputs = [torch.from_numpy(array) for array in (decisions.observation, menu.moves, menu.action_mask)]
    return inputs, menu.actions


@torch.no_grad()
def play(agent: Agent, env: BatchEnv, step: Step) -> tuple[Rollout, Step]:
    """Play on from `step`, and return the rollout and the step that it ends at."""
    rows = []
    for _ in range(STEPS):
        (observation, moves, mask), actions = read(step)
        seat = torch.from_numpy(step.seat)
        policy, value = agent(observation, moves, mask)
        slot = policy.sample()
        step = env.step(actions[np.arange(GAMES), slot.numpy()])
        rewards = torch.from_numpy(step.rewards)
        done = torch.from_numpy(step.round_done)
        rows.append(
            Rollout(observation, moves, mask, slot, policy.log_prob(slot), value, seat, rewards, done)
        )
    columns = [torch.stack(column) for column in zip(*rows, strict=True)]
    return Rollout(*columns), step


def advantages_of(seats: Tensor, values: Tensor, rewards: Tensor, dones: Tensor) -> Tensor:
    """Return the generalised advantage of each decision, of shape [steps, games].

    It is NaN where the rollout ends before the mover's next step.
    """
    games = torch.arange(seats.shape[1])
    advantages = torch.empty_like(values)
    # Each is [games, players], and looks ahead to that seat's next step.
    paid = torch.zeros_like(rewards[0])
    next_value = torch.full_like(rewards[0], torch.nan)
    next_advantage = torch.zeros_like(rewards[0])
    for step in reversed(range(len(seats))):
        ended = dones[step]  # The later steps of these games are another round's.
        paid[ended] = 0
        next_value[ended] = 0
        next_advantage[ended] = 0
        paid += rewards[step]

        mover = (games, seats[step])
        target = paid[mover] + next_value[mover] + GAE_LAMBDA * next_advantage[mover]
        advantages[step] = target - values[step]

        # To the mover's step before, this one is the next.
        paid[mover] = 0
        next_value[mover] = values[step]
        next_advantage[mover] = advantages[step].nan_to_num()
    return advantages


def ppo_loss(agent: Agent, batch: Rollout, advantages: Tensor) -> Tensor:
    """Return PPO's clipped loss on some decisions, with the critic's error and a bonus for entropy."""
    policy, value = agent(batch.observation, batch.moves, batch.mask)
    ratio = (policy.log_prob(batch.slot) - batch.log_prob).exp()
    scaled = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
    surrogate = torch.min(ratio * scaled, ratio.clamp(1 - CLIP, 1 + CLIP) * scaled)
    value_error = value - (batch.value + advantages)
    return (value_error.square() - surrogate - ENTROPY * policy.entropy()).mean()


def learn(agent: Agent, optimizer: torch.optim.Optimizer, rollout: Rollout) -> None:
    """Update the network on each decision whose advantage is known."""
    advantages = advantages_of(rollout.seat, rollout.value, rollout.rewards, rollout.done)
    known = advantages.isfinite().nonzero()  # a step and a game in each row
    for _ in range(EPOCHS):
        shuffled = known[torch.randperm(len(known))]
        for rows in shuffled.tensor_split(GAMES * STEPS // MINIBATCH):
            steps, games = rows.unbind(1)
            batch = Rollout(*(column[steps, games] for column in rollout))
            loss = ppo_loss(agent, batch, advantages[steps, games])
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()


def main(steps: int = 600_000, matches: int = 8000, seed: int = 0) -> dict[str, Estimate]:
    """Train one policy in every seat, and then score it.

    Args:
        steps: Decisions to learn from, counting every seat's.
        matches: One-round matches in each score.
        seed: For the network and the training deals.
    """
    torch.manual_seed(seed)
    env = BatchEnv(RULES, GAMES, seed, skip_forced=True)
    agent = Agent()
    optimizer = torch.optim.Adam(agent.parameters())
    updates = math.ceil(steps / (GAMES * STEPS))
    step = env.reset()
    for update in track(range(updates), "Training"):
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - update / updates)
        rollout, step = play(agent, env, step)
        learn(agent, optimizer, rollout)

    scores = {}
    for opponent in ("heuristic-v0", "selfplay-v1"):
        scores[opponent] = arena(agent, opponent, RULES, matches=matches).points
        print(f"Against {opponent}: {scores[opponent]}")
    return scores


if __name__ == "__main__":
    tyro.cli(main)
