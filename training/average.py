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
        new: A shipped bot or a weights file whose training started from the old one.
        out: The weights file to write.
        share: The new policy's share in each weight whose input both policies read. With 0, the old policy
            only gets the new critic.
    """
    if not 0 <= share <= 1:
        raise ValueError(f"--share must be from 0 to 1, not {share}")
    check_not_a_bot(out, [old, new])
    policy = load_policy(new)
    for weights, before in zip(policy.parameters(), load_policy(old).parameters(), strict=True):
        if weights.shape != before.shape:
            raise ValueError(f"{new} did not start from {old}: their sizes differ")
        towards_old = (before - weights) * (1 - share)
        if weights.ndim > 1:
            # The old policy has a column of zeros for each input that it never read, such as a later rule.
            unread = ~before.any(dim=0)
            towards_old[:, unread] = 0
        weights.add_(towards_old)
    save_policy(out, policy, load_critic(new))


if __name__ == "__main__":
    try:
        tyro.cli(average)
    except (ValueError, OSError) as error:
        sys.exit(f"average: {error}")
