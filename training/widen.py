"""Make a network wider without changing its play: `python -m training.widen BOT --out FILE --width 320`."""

import sys
from pathlib import Path

import torch
import tyro
from torch import nn

from daifugo_env import load_critic, load_policy
from daifugo_env.bots.modules import Critic, Policy, save_policy

from .lessons import check_not_a_bot


def widen(
    bot: str, /, out: Path, width: int | None = None, head: int | None = None, critic_width: int | None = None
) -> None:
    """Add units to a stock policy and its critic, so that training can go on with more room.

    A new unit has random weights, and no old unit reads it yet. So the result plays as the bot does.

    Args:
        bot: A shipped bot or a weights file.
        out: The weights file to write.
        width: The width of the policy's layers that encode a position. By default it stays.
        head: The width of the policy's layer that scores each move. By default it stays.
        critic_width: The width of the critic's layers. By default it stays.
    """
    check_not_a_bot(out, [bot])
    old_policy = load_policy(bot)
    old_critic = load_critic(bot)
    width = _no_narrower("--width", width, old_policy.deeper)
    head = _no_narrower("--head", head, old_policy.move)
    critic_width = _no_narrower("--critic-width", critic_width, old_critic.deeper)

    torch.manual_seed(0)
    critic = Critic(critic_width, old_critic.hand.out_features)
    policy = Policy(width, head)
    _copy_units(old_critic, critic)
    _copy_units(old_policy, policy)
    save_policy(out, policy, critic)


def _no_narrower(flag: str, wanted: int | None, layer: nn.Linear) -> int:
    """Return the wanted width of a layer, or its own if none is given."""
    if wanted is None:
        return layer.out_features
    if wanted < layer.out_features:
        raise ValueError(f"{flag} must be at least the bot's own {layer.out_features}, not {wanted}")
    return wanted


@torch.no_grad()
def _copy_units(narrow: nn.Module, wide: nn.Module) -> None:
    """Put each layer's old units first in the wider layer, with weights of 0 from the new units below."""
    for old, new in zip(narrow.children(), wide.children(), strict=True):
        assert isinstance(old, nn.Linear) and isinstance(new, nn.Linear)
        units, inputs = old.weight.shape
        new.weight[:units] = 0
        new.weight[:units, :inputs] = old.weight
        new.bias[:units] = old.bias


if __name__ == "__main__":
    try:
        tyro.cli(widen)
    except (ValueError, OSError) as error:
        sys.exit(f"widen: {error}")
