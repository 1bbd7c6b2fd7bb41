"""Behaviour cloning from a Minari dataset of `daifugo dataset`: `python -m training.examples.clone ID`."""

import json
import sys
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import minari
import numpy as np
import torch
import tyro

from daifugo_env import Decisions, Rules
from daifugo_env.arena import ArenaResult, arena, print_result
from daifugo_env.bots.modules import Policy, save_policy, segment_log_softmax

EPISODES_A_BATCH = 4


class Batch(NamedTuple):
    """The decisions of a few episodes, and what was played at each."""

    decisions: Decisions
    played: torch.Tensor  # for each entry of `decisions.legal`, whether it is the move that was made


def observations_of(episode: minari.EpisodeData) -> Any:
    """Return the observation at each decision. An episode has one more, from after its last move."""
    observations = episode.observations
    if isinstance(observations, dict):  # The dataset has a history too.
        observations = observations["observation"]
    return observations[:-1]


def batch_of(episodes: list[minari.EpisodeData]) -> Batch:
    """Join some episodes. Of each mask, which is many times an observation's size, the legal ids are kept."""
    observations = np.concatenate([observations_of(episode) for episode in episodes])
    masks = np.concatenate([episode.infos["action_mask"][:-1] for episode in episodes])
    actions = np.concatenate([episode.actions for episode in episodes])
    owners, legal = masks.view(bool).nonzero()  # each legal move's decision, and its action id
    offsets = owners.searchsorted(np.arange(len(observations) + 1))  # where each decision's moves begin
    played = legal == actions[owners]
    return Batch(Decisions(observations, legal, offsets), torch.from_numpy(played))


def batches_of(dataset: minari.MinariDataset, rng: np.random.Generator) -> list[Batch]:
    """Return the whole dataset as batches of episodes, in a random order."""
    episodes = dataset.iterate_episodes(rng.permutation(len(dataset)))
    batches = []
    while group := list(islice(episodes, EPISODES_A_BATCH)):
        batches.append(batch_of(group))
    return batches


def cross_entropy(policy: Policy, batch: Batch) -> torch.Tensor:
    """Return minus the mean log-probability that the policy gives to the moves that were made."""
    observations = torch.from_numpy(batch.decisions.observation)
    features = torch.from_numpy(batch.decisions.move_features)
    owners = torch.from_numpy(batch.decisions.owners)
    logits = policy.logits(policy.encode(observations), features, owners)
    log_probs = segment_log_softmax(logits, owners, len(observations))
    return -log_probs[batch.played].mean()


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
        dataset_id: The id of a local dataset.
        out: The weights file to write.
        epochs: Passes over the dataset.
        opponent: The bot in the other seats.
        matches: Matches in the final score.
        seed: For the network and the order of the episodes.
    """
    if epochs < 1:
        raise ValueError(f"--epochs must be 1 or more, not {epochs}")
    if not out.parent.is_dir():
        raise ValueError(f"--out must be in a folder that exists, and {out.parent} does not")
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    dataset = minari.load_dataset(dataset_id)
    batches = batches_of(dataset, rng)
    policy = Policy(width=64, head=64)
    # The layer that guesses the hidden cards has no part in choosing a move.
    parameters = [weights for name, weights in policy.named_parameters() if "belief" not in name]
    optimizer = torch.optim.Adam(parameters)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.01, total_steps=epochs * len(batches))
    for epoch in range(epochs):
        losses = []
        for index in rng.permutation(len(batches)):
            loss = cross_entropy(policy, batches[index])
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
