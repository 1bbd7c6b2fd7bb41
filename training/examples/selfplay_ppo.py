"""Self-play PPO in one file, in CleanRL's manner: `python -m training.examples.selfplay_ppo`.

One network has every seat. A seat's next step is its own next decision, some rows later, and its reward is
all that it was paid meanwhile. So advantages are estimated for each seat apart.
"""

from typing import Any

import numpy as np
import torch
import tyro
from rich.progress import track
from torch import Tensor, nn
from torch.distributions import Categorical

from daifugo_env import OBSERVATION_SIZE, BatchEnv, Decisions, Rules
from daifugo_env.arena import Estimate, arena

RULES = Rules.preset("standard", rounds=1)
GAMES, STEPS, SLOTS, WIDTH = 128, 64, 32, 64
EPOCHS, MINIBATCH, LEARNING_RATE = 2, 512, 2e-3
GAE_LAMBDA, CLIP, ENTROPY = 0.95, 0.2, 0.01


class Agent(nn.Module):
    stateless = True

    def __init__(self) -> None:
        super().__init__()
        self.context, self.embed = nn.Linear(OBSERVATION_SIZE, WIDTH), nn.Linear(135, WIDTH)
        self.actor = nn.Sequential(nn.ReLU(), nn.Linear(WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 1))
        self.critic = nn.Sequential(nn.Linear(OBSERVATION_SIZE, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 1))

    def forward(self, observation: Tensor, moves: Tensor, mask: Tensor) -> tuple[Categorical, Tensor]:
        """The policy over the slots, of which only the filled are scored, and the value."""
        rows, slots = mask.nonzero(as_tuple=True)
        logits = torch.full(mask.shape, -1e8)
        logits[rows, slots] = self.actor(self.context(observation)[rows] + self.embed(moves[rows, slots]))[
            :, 0
        ]
        return Categorical(logits=logits, validate_args=False), self.critic(observation)[:, 0]

    def act_batch(self, decisions: Decisions) -> Any:
        inputs, actions = read(decisions)
        return actions[np.arange(len(actions)), self(*inputs)[0].mode.numpy()]


def read(decisions: Decisions) -> tuple[list[Tensor], Any]:
    """The network's inputs, and each slot's action id."""
    menu = decisions.menu(SLOTS)
    return [*map(torch.from_numpy, (decisions.observation, menu.moves, menu.action_mask))], menu.actions


def advantages_of(seats: Tensor, values: Tensor, rewards: Tensor, dones: Tensor) -> Tensor:
    """[steps, games], from rewards by seat. NaN where the rollout ends before the seat's next step."""
    games, advantages = torch.arange(seats.shape[1]), torch.empty_like(values)
    # By seat: the rewards up to its next step, that step's value, and its advantage.
    paid = torch.zeros_like(rewards[0])
    following = torch.full_like(rewards[0], torch.nan)
    carried = torch.zeros_like(rewards[0])
    for step in reversed(range(len(seats))):
        paid[dones[step]] = following[dones[step]] = carried[dones[step]] = 0
        paid += rewards[step]
        mover = games, seats[step]
        advantages[step] = paid[mover] + following[mover] + GAE_LAMBDA * carried[mover] - values[step]
        paid[mover], following[mover], carried[mover] = 0, values[step], advantages[step].nan_to_num()
    return advantages


def main(steps: int = 600_000, matches: int = 8000, seed: int = 0) -> dict[str, Estimate]:
    """Train one policy in every seat, and then score it.

    Args:
        steps: Decisions to learn from, counting every seat's.
        matches: One-round matches in each score.
        seed: For the network and the training deals.
    """
    torch.manual_seed(seed)
    env, agent = BatchEnv(RULES, GAMES, seed, skip_forced=True), Agent()
    optimizer, updates = torch.optim.Adam(agent.parameters()), -(-steps // (GAMES * STEPS))
    step = env.reset()
    for update in track(range(updates), "Training"):
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - update / updates)
        rollout = []
        with torch.no_grad():
            for _ in range(STEPS):
                (inputs, actions), seat = read(step), step.seat
                policy, value = agent(*inputs)
                slot = policy.sample()
                step = env.step(actions[np.arange(GAMES), slot.numpy()])
                outcome = map(torch.from_numpy, (seat, step.rewards, step.round_done))
                rollout.append((*inputs, slot, policy.log_prob(slot), value, *outcome))
        *seen, slots, log_probs, values, seats, rewards, dones = map(torch.stack, zip(*rollout, strict=True))
        advantages = advantages_of(seats, values, rewards, dones)

        known = advantages.isfinite().nonzero()
        for _ in range(EPOCHS):
            for rows in known[torch.randperm(len(known))].tensor_split(GAMES * STEPS // MINIBATCH):
                batch = rows.unbind(1)
                policy, value = agent(*(part[batch] for part in seen))
                ratio = (policy.log_prob(slots[batch]) - log_probs[batch]).exp()
                advantage = (advantages[batch] - advantages[batch].mean()) / (advantages[batch].std() + 1e-8)
                surrogate = torch.min(ratio * advantage, ratio.clamp(1 - CLIP, 1 + CLIP) * advantage)
                error = value - (values[batch] + advantages[batch])
                optimizer.zero_grad()
                (error.square() - surrogate - ENTROPY * policy.entropy()).mean().backward()
                optimizer.step()

    scores = {
        name: arena(agent, name, RULES, matches=matches).points for name in ("heuristic-v0", "selfplay-v1")
    }
    print(*(f"Against {name}: {points}" for name, points in scores.items()), sep="\n")
    return scores


if __name__ == "__main__":
    tyro.cli(main)
