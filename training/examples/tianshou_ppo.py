"""Tianshou's PPO on the one-seat env: `python -m training.examples.tianshou_ppo`."""

from typing import Any

import gymnasium
import numpy as np
import torch
import tyro
from gymnasium.spaces import Dict, MultiBinary
from gymnasium.wrappers import TransformObservation
from tianshou.algorithm.modelfree.ppo import PPO
from tianshou.algorithm.modelfree.reinforce import DiscreteActorPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Batch, Collector, CollectStats, VectorReplayBuffer
from tianshou.env import DummyVectorEnv
from tianshou.trainer import OnPolicyTrainerParams
from tianshou.utils.net.common import Net
from tianshou.utils.net.discrete import DiscreteActor, DiscreteCritic

from daifugo_env import Decisions, Rules, observation_size
from daifugo_env.arena import ArenaResult, arena, print_result

RULES = Rules.preset("standard", rounds=1)
ENVS = 16
ROLLOUT = 1024


def make_env(opponent: str) -> gymnasium.Env[Any, Any]:
    """The one-seat env, with the mask inside the observation, where Tianshou keeps it."""
    env = gymnasium.make("daifugo_env:Daifugo-v1", rules=RULES, opponents=opponent)
    action_masks = env.get_wrapper_attr("action_masks")
    space = Dict(obs=env.observation_space, mask=MultiBinary(RULES.num_actions))
    return TransformObservation(env, lambda obs: {"obs": obs, "mask": action_masks()}, space)


class MaskedActor(DiscreteActor):
    def forward(self, obs: Any, state: Any = None, info: Any = None) -> tuple[torch.Tensor, Any]:
        logits, state = super().forward(obs.obs, state)
        return logits.masked_fill(~torch.as_tensor(obs.mask), -torch.inf), state


class Critic(DiscreteCritic):
    def forward(self, obs: Any, state: Any = None, info: Any = None) -> torch.Tensor:
        return super().forward(obs.obs, state)


class Trained:
    def __init__(self, actor: MaskedActor) -> None:
        self.actor = actor

    @torch.no_grad()
    def act_batch(self, decisions: Decisions) -> Any:
        masks = np.zeros((len(decisions.observation), RULES.num_actions), np.bool_)
        masks[decisions.owners, decisions.legal] = True
        return self.actor(Batch(obs=decisions.observation, mask=masks))[0].argmax(1).numpy()


def main(steps: int = 40_960, opponent: str = "random", matches: int = 2000, seed: int = 0) -> ArenaResult:
    """Train against a table of one bot, then score the model in the arena.

    Args:
        steps: Decisions to learn from, in rollouts of 1,024.
        opponent: The bot in the other seats.
        matches: One-round matches in the final score.
        seed: For the network and the training deals.
    """
    torch.manual_seed(seed)
    np.random.seed(seed)
    envs = DummyVectorEnv([lambda: make_env(opponent)] * ENVS)
    envs.seed(seed)

    actor_net, critic_net = (Net(state_shape=observation_size(1), hidden_sizes=[64, 64]) for _ in range(2))
    actor = MaskedActor(preprocess_net=actor_net, action_shape=RULES.num_actions, softmax_output=False)
    algorithm = PPO(
        policy=DiscreteActorPolicy(actor=actor, action_space=envs.action_space[0]),
        critic=Critic(preprocess_net=critic_net),
        optim=AdamOptimizerFactory(lr=1e-3),
        gamma=1,
    )
    algorithm.run_training(
        OnPolicyTrainerParams(
            training_collector=Collector[CollectStats](algorithm, envs, VectorReplayBuffer(ROLLOUT, ENVS)),
            max_epochs=1,
            epoch_num_steps=steps,
            collection_step_num_env_steps=ROLLOUT,
            batch_size=256,
            update_step_num_repetitions=4,
        )
    )
    return arena(Trained(actor), opponent, RULES, matches=matches, name="Tianshou PPO", progress=True)


if __name__ == "__main__":
    print_result(tyro.cli(main))
