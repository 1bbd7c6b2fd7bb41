"""The networks' two costliest passes, arranged for speed. They give what the modules give, up to rounding.

Sums are made in place, where the modules join and add large arrays, and empty seats are worked out once.
"""

import torch
from torch import Tensor, nn

from ..bots.networks.layers import RARE, TABLE
from ..bots.networks.modules import Critic, Policy, segment_log_softmax
from ..core.rules import MAX_PLAYERS
from ..encoding.critic import HAND_SIZE, HANDS_SIZE

MOVES_IN_CACHE = 1024  # the hidden layers of this many moves fit in a core's cache


def move_log_probabilities(policy: Policy, encoded: Tensor, features: Tensor, owners: Tensor) -> Tensor:
    """`policy.logits`, as log-probabilities within each position."""
    contexts = nn.functional.linear(encoded, policy.context.weight, policy.context.bias + policy.move.bias)
    weight, logits = policy.move.weight.to(contexts.dtype).T, []
    size = MOVES_IN_CACHE if contexts.is_cpu else len(owners)
    for moves, positions in zip(features.split(size), owners.split(size), strict=True):
        if lacking := -len(moves) % 256:  # Torch may build a kernel for each new shape, which is slow
            moves = nn.functional.pad(moves, (0, 0, 0, lacking))
            positions = nn.functional.pad(positions, (0, lacking))
        hidden = contexts.index_select(0, positions).addmm_(moves, weight).relu_()
        logits.append(policy.score(policy.judge(hidden).relu_()))
    return segment_log_softmax(torch.cat(logits)[: len(owners), 0].float(), owners, len(encoded))


def seat_values(critic: Critic, observation: Tensor, state: Tensor, seats: int) -> Tensor:
    """`critic(observation, state)`, for tables of at most `seats` players."""
    others = [observation[:, TABLE], observation[:, RARE], state[:, HANDS_SIZE:]]
    widths = [critic.hand.out_features] * MAX_PLAYERS + [part.shape[1] for part in others]
    weights = critic.table.weight.to(state.dtype).split(widths, dim=1)
    empty_hand = critic.hand.bias.relu()
    bias = critic.table.bias + sum(weight @ empty_hand for weight in weights[seats:MAX_PLAYERS])
    table = bias.to(state.dtype).expand(len(state), -1).clone()
    for hand, weight in zip(state.split(HAND_SIZE, dim=1)[:seats], weights, strict=False):
        table.addmm_(critic.hand(hand).relu_(), weight.T)
    for part, weight in zip(others, weights[MAX_PLAYERS:], strict=True):
        table.addmm_(part, weight.T)
    return critic.values(critic.deeper(table.relu_()).relu_()).float()
