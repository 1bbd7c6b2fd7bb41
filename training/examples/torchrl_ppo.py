"""TorchRL's PPO in self-play, through its PettingZoo wrapper: `python -m training.examples.torchrl_ppo`."""

import numpy as np
import torch
import tyro
from numpy.typing import NDArray
from rich.progress import track
from tensordict import TensorDict
from tensordict.nn import TensorDictModule
from torchrl.collectors import Collector
from torchrl.envs import PettingZooWrapper
from torchrl.modules import MLP, MaskedCategorical, ProbabilisticActor
from torchrl.objectives import ClipPPOLoss, ValueEstimators

import daifugo_env
from daifugo_env.arena import ArenaResult, arena, print_result

RULES = daifugo_env.Rules.preset("standard", rounds=1)
EPOCHS = 4
MINIBATCHES = 4

# The seats form one group, "player". They share the networks, which read each seat's own observation.
OBSERVATION = ("player", "observation", "observation")
ACTION_MASK = ("player", "action_mask")
LOGITS = ("player", "logits")
VALUE = ("player", "value")


def main(
    steps: int = 20_480, rollout: int = 1024, opponent: str = "random", matches: int = 2000, seed: int = 0
) -> ArenaResult:
    """Train one policy in every seat, then score it in the arena.

    Args:
        steps: Moves to play, counting every seat's.
        rollout: Moves between updates.
        opponent: The bot in the other seats for the final score.
        matches: One-round matches in the final score.
        seed: For the networks and the training deals.
    """
    torch.manual_seed(seed)
    aec = daifugo_env.env(RULES)
    env = PettingZooWrapper(aec, use_mask=True, group_map={"player": aec.possible_agents}, seed=seed)

    size = daifugo_env.OBSERVATION_SIZE
    network = MLP(size, RULES.num_actions, num_cells=[64, 64])
    actor = ProbabilisticActor(
        TensorDictModule(network, [OBSERVATION], [LOGITS]),
        in_keys={"logits": LOGITS, "mask": ACTION_MASK},
        out_keys=[env.action_key],
        distribution_class=MaskedCategorical,
        return_log_prob=True,
    )
    critic = TensorDictModule(MLP(size, 1, num_cells=[64, 64]), [OBSERVATION], [VALUE])

    loss = ClipPPOLoss(actor, critic, normalize_advantage=True)
    loss.set_keys(
        action=env.action_key,
        reward=env.reward_key,
        value=VALUE,
        done=("player", "done"),
        terminated=("player", "terminated"),
        advantage=("player", "advantage"),
        value_target=("player", "value_target"),
    )
    loss.make_value_estimator(ValueEstimators.GAE, gamma=1.0, lmbda=0.97)
    optimizer = torch.optim.Adam(loss.parameters(), lr=1e-3)

    collector = Collector(
        env, actor, frames_per_batch=rollout, total_frames=steps, auto_register_policy_transforms=True
    )
    for batch in track(collector, "Training", total=steps // rollout):
        with torch.no_grad():
            loss.value_estimator(batch)
        # Every seat acts at every step, but only the mover's action is played. Learn from its real choices.
        choices = batch["player"][batch["player", "mask"] & (batch[ACTION_MASK].sum(-1) > 1)]
        for _ in range(EPOCHS):
            for rows in torch.randperm(len(choices)).tensor_split(MINIBATCHES):
                losses = loss(TensorDict(player=choices[rows], batch_size=[len(rows)]))
                optimizer.zero_grad()
                (losses["loss_objective"] + losses["loss_critic"] + losses["loss_entropy"]).backward()
                optimizer.step()
    collector.shutdown()

    @torch.no_grad()
    def choose(observation: NDArray[np.float32], mask: NDArray[np.bool_]) -> int:
        logits = network(torch.as_tensor(observation))
        return int(logits.masked_fill(~torch.as_tensor(mask), -torch.inf).argmax())

    return arena(choose, opponent, RULES, matches=matches, name="TorchRL PPO", progress=True)


if __name__ == "__main__":
    print_result(tyro.cli(main))
