"""Tianshou's PPO on the one-seat env's menu: `python -m training.examples.tianshou_ppo`."""

from functools import partial
from typing import Any

import gymnasium
import numpy as np
import torch
import tyro
from tianshou.algorithm.modelfree.ppo import PPO
from tianshou.algorithm.modelfree.reinforce import DiscreteActorPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Collector, CollectStats, VectorReplayBuffer
from tianshou.env import DummyVectorEnv
from tianshou.trainer import OnPolicyTrainerParams

from .network import SLOTS, Actor, new_critic
from .scoring import RULES, Scores, score

ENVS, ROLLOUT = 64, 2048


class FromBatch(torch.nn.Module):
    """Tianshou calls a network with NumPy's arrays in a `Batch`, and wants a state back from an actor."""

    def __init__(self, network: torch.nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, obs: Any, state: Any = None, info: Any = None) -> Any:
        if isinstance(self.network, Actor):
            return self.network(torch.as_tensor(obs.observation), torch.as_tensor(obs.moves)), state
        return self.network(torch.as_tensor(obs.observation))


def main(steps: int = 122_880, opponent: str = "heuristic", matches: int = 8000, seed: int = 0) -> Scores:
    """Train against a table of one bot, and then score the model.

    Args:
        steps: Decisions to learn from.
        opponent: The bot in the other seats.
        matches: One-round matches in each score.
        seed: For the network and the training deals.
    """
    torch.manual_seed(seed)
    np.random.seed(seed)
    make = partial(gymnasium.make, "daifugo_env:Daifugo-v1", rules=RULES, opponents=opponent, menu=SLOTS)
    envs, actor = DummyVectorEnv([partial(make, skip_forced=True)] * ENVS), Actor()
    envs.seed(ENVS * seed)
    networks: Any = FromBatch(actor), FromBatch(new_critic())
    policy = DiscreteActorPolicy(actor=networks[0], action_space=envs.action_space[0])
    algorithm = PPO(policy=policy, critic=networks[1], optim=AdamOptimizerFactory(lr=1e-3), gamma=1)
    algorithm.run_training(
        OnPolicyTrainerParams(
            training_collector=Collector[CollectStats](algorithm, envs, VectorReplayBuffer(ROLLOUT, ENVS)),
            max_epochs=1,
            epoch_num_steps=steps,
            collection_step_num_env_steps=ROLLOUT,
            batch_size=256,
            update_step_num_repetitions=2,
        )
    )
    return score(actor, matches)


if __name__ == "__main__":
    tyro.cli(main)
