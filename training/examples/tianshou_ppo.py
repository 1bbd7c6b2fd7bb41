"""Tianshou's PPO on the one-seat env's menu: `python -m training.examples.tianshou_ppo`."""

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

ENVS = 64
ROLLOUT = 2048  # decisions between updates


class FromBatch(torch.nn.Module):
    """Adapts a network to Tianshou, which passes NumPy's arrays in a `Batch` and wants an actor's state."""

    def __init__(self, network: torch.nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, obs: Any, state: Any = None, info: Any = None) -> Any:
        observation = torch.as_tensor(obs.observation)
        if isinstance(self.network, Actor):
            return self.network(observation, torch.as_tensor(obs.moves)), state
        return self.network(observation)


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

    def make_env() -> gymnasium.Env[Any, Any]:
        return gymnasium.make(
            "daifugo_env:Daifugo-v1", rules=RULES, opponents=opponent, menu=SLOTS, skip_forced=True
        )

    envs = DummyVectorEnv([make_env] * ENVS)
    envs.seed(ENVS * seed)  # Each env takes the next number, so no two runs share one.

    actor = Actor()
    wrapped_actor: Any = FromBatch(actor)
    wrapped_critic: Any = FromBatch(new_critic())
    policy = DiscreteActorPolicy(actor=wrapped_actor, action_space=envs.action_space[0])
    algorithm = PPO(policy=policy, critic=wrapped_critic, optim=AdamOptimizerFactory(lr=1e-3), gamma=1)
    collector = Collector[CollectStats](algorithm, envs, VectorReplayBuffer(ROLLOUT, ENVS))
    settings = OnPolicyTrainerParams(
        training_collector=collector,
        max_epochs=1,
        epoch_num_steps=steps,
        collection_step_num_env_steps=ROLLOUT,
        batch_size=256,
        update_step_num_repetitions=2,
    )
    algorithm.run_training(settings)
    return score(actor, matches)


if __name__ == "__main__":
    tyro.cli(main)
