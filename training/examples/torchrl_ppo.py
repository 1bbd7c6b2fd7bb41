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

GAMES, EPOCHS, MINIBATCHES = 64, 2, 8


class WithoutInfo(gymnasium.vector.VectorWrapper):
    """TorchRL cannot read a final observation that is a dictionary. With no truncation, none is needed."""

    autoreset_mode = gymnasium.vector.AutoresetMode.SAME_STEP

    def reset(self, **options: Any) -> Any:
        return self.env.reset(**options)[0], {}

    def step(self, actions: Any) -> Any:
        return *self.env.step(actions)[:4], {}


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
    options: dict[str, Any] = {
        "opponents": opponent,
        "menu": SLOTS,
        "skip_forced": True,
        "autoreset_mode": "SameStep",
    }
    games = gymnasium.make_vec("daifugo_env:Daifugo-v1", GAMES, rules=RULES, on_illegal="forfeit", **options)
    with warnings.catch_warnings():  # The wrapper tries one step without the mask, which forfeits most games.
        warnings.filterwarnings("ignore", "the match is forfeit")
        env = GymWrapper(WithoutInfo(games), categorical_action_encoding=True)
    env.set_seed(GAMES * seed)
    logits = TensorDictModule(actor := Actor(), ["observation", "moves"], ["logits"])
    policy = ProbabilisticActor(
        logits, ["logits"], distribution_class=torch.distributions.Categorical, return_log_prob=True
    )
    loss = ClipPPOLoss(
        policy, TensorDictModule(new_critic(), ["observation"], ["state_value"]), normalize_advantage=True
    )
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
                optimizer.zero_grad()
                (losses["loss_objective"] + losses["loss_critic"] + losses["loss_entropy"]).backward()
                optimizer.step()
    collector.shutdown()
    return score(actor, matches)


if __name__ == "__main__":
    tyro.cli(main)
