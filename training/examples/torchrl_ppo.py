"""TorchRL's PPO on the vector env's menu: `python -m training.examples.torchrl_ppo`."""

import warnings
from typing import Any

import gymnasium
import torch
import tyro
from rich.progress import track
from tensordict.nn import TensorDictModule
from torchrl.collectors import Collector
from torchrl.envs import GymWrapper
from torchrl.modules import ProbabilisticActor
from torchrl.objectives import ClipPPOLoss, ValueEstimators

from .network import SLOTS, Actor, new_critic
from .scoring import RULES, Scores, score

GAMES = 64
EPOCHS = 2
MINIBATCHES = 8


class WithoutInfo(gymnasium.vector.VectorWrapper):
    """Drops the `info` of a vector env, since TorchRL cannot read a final observation that is a dictionary.

    No game is truncated, so PPO needs no final observation.
    """

    autoreset_mode = gymnasium.vector.AutoresetMode.SAME_STEP

    def reset(self, **options: Any) -> Any:
        observation, _ = self.env.reset(**options)
        return observation, {}

    def step(self, actions: Any) -> Any:
        observation, reward, terminated, truncated, _ = self.env.step(actions)
        return observation, reward, terminated, truncated, {}


def make_env(opponent: str) -> Any:
    """Return the vector env as TorchRL takes one."""
    games = gymnasium.make_vec(
        "daifugo_env:Daifugo-v1",
        GAMES,
        rules=RULES,
        opponents=opponent,
        menu=SLOTS,
        skip_forced=True,
        autoreset_mode="SameStep",
        on_illegal="forfeit",
    )
    with warnings.catch_warnings():  # The wrapper tries one step without the mask, which forfeits most games.
        warnings.filterwarnings("ignore", "the match is forfeit")
        return GymWrapper(WithoutInfo(games), categorical_action_encoding=True)


def main(
    steps: int = 204_800, rollout: int = 2048, opponent: str = "heuristic", matches: int = 8000, seed: int = 0
) -> Scores:
    """Train against a table of one bot, and then score the model.

    Args:
        steps: Decisions to learn from.
        rollout: Decisions between updates.
        opponent: The bot in the other seats.
        matches: One-round matches in each score.
        seed: For the network and the training deals.
    """
    torch.manual_seed(seed)
    env = make_env(opponent)
    env.set_seed(GAMES * seed)  # Each game takes the next number, so no two runs share one.

    actor = Actor()
    logits = TensorDictModule(actor, in_keys=["observation", "moves"], out_keys=["logits"])
    policy = ProbabilisticActor(
        logits, in_keys=["logits"], distribution_class=torch.distributions.Categorical, return_log_prob=True
    )
    critic = TensorDictModule(new_critic(), in_keys=["observation"], out_keys=["state_value"])
    loss = ClipPPOLoss(policy, critic, normalize_advantage=True)
    loss.make_value_estimator(ValueEstimators.GAE, gamma=1.0, lmbda=0.95)
    optimizer = torch.optim.Adam(loss.parameters(), lr=1e-3)

    collector = Collector(
        env, policy, frames_per_batch=rollout, total_frames=steps, auto_register_policy_transforms=True
    )
    for batch in track(collector, "Training", total=steps // rollout):
        with torch.no_grad():
            decisions = loss.value_estimator(batch).exclude("next").reshape(-1)
        for _ in range(EPOCHS):
            for rows in torch.randperm(len(decisions)).tensor_split(MINIBATCHES):
                losses = loss(decisions[rows])
                total = losses["loss_objective"] + losses["loss_critic"] + losses["loss_entropy"]
                optimizer.zero_grad()
                total.backward()
                optimizer.step()
    collector.shutdown()
    return score(actor, matches)


if __name__ == "__main__":
    tyro.cli(main)
