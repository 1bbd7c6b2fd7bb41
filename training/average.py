"""Average a policy with the one that it grew from: `python -m training.average OLD NEW --out FILE`."""

import sys
from pathlib import Path

import torch
import tyro

from daifugo_env import load_critic, load_policy
from daifugo_env.bots.modules import save_policy

from .lessons import check_not_a_bot


@torch.no_grad()
def average(old: str, new: str, /, out: Path, share: float = 0.6) -> None:
    """Win back what fine-tuning on new rules lost under the old ones. The new policy's critic is kept.

    Args:
        old: A shipped bot or a weights file.
        new: One whose training started from it.
        out: The weights file to write.
        share: Of the new policy, in each weight whose input both read.
    """
    if not 0 <= share <= 1:
        raise ValueError(f"--share must be from 0 to 1, not {share}")
    check_not_a_bot(out, [old, new])
    policy = load_policy(new)
    for weights, before in zip(policy.parameters(), load_policy(old).parameters(), strict=True):
        if weights.shape != before.shape:
            raise ValueError(f"{new} did not start from {old}: their sizes differ")
        # The old one has zeros for rules that it never met.
        read = before.any(dim=0) if weights.ndim > 1 else 1
        weights.add_((before - weights) * (1 - share) * read)
    save_policy(out, policy, load_critic(new))


if __name__ == "__main__":
    try:
        tyro.cli(average)
    except (ValueError, OSError) as error:
        sys.exit(f"average: {error}")
