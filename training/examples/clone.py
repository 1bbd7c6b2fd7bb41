"""Behaviour cloning from a Minari dataset of `daifugo dataset`: `python -m training.examples.clone ID`."""

import json
import sys
from itertools import islice
from pathlib import Path

import minari
import numpy as np
import torch
import tyro

from daifugo_env import Decisions, Rules
from daifugo_env.arena import ArenaResult, arena, print_result
from daifugo_env.bots.modules import Policy, save_policy, segment_log_softmax

EPISODES_A_BATCH = 4

Batch = tuple[Decisions, torch.Tensor]  # with a flag for each legal move: whether it was played


def batches_of(dataset: minari.MinariDataset, rng: np.random.Generator) -> list[Batch]:
    """Only the legal moves are kept of each mask, which is many times the size of the observation."""
    episodes, batches = dataset.iterate_episodes(rng.permutation(len(dataset))), []
    while some := list(islice(episodes, EPISODES_A_BATCH)):
        seen = [each.observations for each in some]
        observations = np.concatenate(
            [(each["observation"] if isinstance(each, dict) else each)[:-1] for each in seen]
        )
        owners, legal = np.concatenate([each.infos["action_mask"][:-1] for each in some]).view(bool).nonzero()
        played = legal == np.concatenate([each.actions for each in some])[owners]
        offsets = owners.searchsorted(np.arange(len(observations) + 1))
        batches.append((Decisions(observations, legal, offsets), torch.from_numpy(played)))
    return batches


def main(
    dataset_id: tyro.conf.Positional[str],
    out: Path = Path("clone.safetensors"),
    epochs: int = 8,
    opponent: str = "heuristic",
    matches: int = 1000,
    seed: int = 0,
) -> ArenaResult:
    """Teach a policy the dataset's moves, then score it in the arena under the first episode's rules.

    Args:
        dataset_id: A local dataset.
        out: The weights file to write.
        epochs: Passes over the dataset.
        opponent: The bot in the other seats.
        matches: In the final score.
        seed: For the network and the order of the episodes.
    """
    if epochs < 1 or not out.parent.is_dir():
        raise ValueError("--epochs must be 1 or more, and --out in a folder that exists")
    torch.manual_seed(seed)
    dataset, rng = minari.load_dataset(dataset_id), np.random.default_rng(seed)
    batches, policy = batches_of(dataset, rng), Policy(width=64, head=64)
    optimizer = torch.optim.Adam(
        weights for name, weights in policy.named_parameters() if "belief" not in name
    )
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.01, total_steps=epochs * len(batches))
    for epoch in range(epochs):
        losses = []
        for index in rng.permutation(len(batches)):
            decisions, played = batches[index]
            observations, features, owners = map(
                torch.from_numpy, (decisions.observation, decisions.move_features, decisions.owners)
            )
            logits = policy.logits(policy.encode(observations), features, owners)
            loss = -segment_log_softmax(logits, owners, len(observations))[played].mean()
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            schedule.step()
            losses.append(loss.item())
        print(f"Epoch {epoch + 1}: cross-entropy {np.mean(losses):.3f}", flush=True)
    save_policy(out, policy)
    (first,) = dataset.storage.get_episode_metadata([0])
    rules = Rules.from_dict(json.loads(first["rules"]))
    return arena(out, opponent, rules, matches=matches, name="clone", progress=True)


if __name__ == "__main__":
    try:
        print_result(tyro.cli(main))
    except (ValueError, OSError) as error:
        sys.exit(f"clone: {error}")
