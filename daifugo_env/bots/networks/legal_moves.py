"""The move features as a Torch operator.

They come from compiled code. A trace, `torch.compile` and `torch.export` record a call of an operator, where
they would keep a NumPy function's first result as a constant.
"""

import numpy as np
import torch
from torch import Tensor

from ...core.actions import ALL_ACTIONS
from ...encoding.moves import MOVE_SIZE, move_features
from ...encoding.observation import OBSERVATION_SIZE


@torch.library.custom_op("daifugo::legal_moves", mutates_args=())
def legal_moves(observation: Tensor, action_mask: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Each legal move's features, its position and its action. The positions may have any batch axes."""
    _check_shapes(observation, action_mask)
    mask = action_mask.reshape(-1, action_mask.shape[-1])
    allowed = ~(mask.abs() <= 0.5) if mask.is_floating_point() else mask
    owners, legal = (each.clone() for each in allowed.nonzero(as_tuple=True))  # outputs may share no memory
    offsets = np.searchsorted(owners.cpu().numpy(), np.arange(len(mask) + 1))
    seen = observation.detach().reshape(-1, observation.shape[-1]).float().cpu().numpy()
    features = move_features(seen, legal.cpu().numpy(), offsets)
    return torch.from_numpy(features).to(observation.device), owners, legal


@legal_moves.register_fake
def _shapes(observation: Tensor, action_mask: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    _check_shapes(observation, action_mask)
    moves = torch.library.get_ctx().new_dynamic_size()
    owners, legal = (observation.new_empty(moves, dtype=torch.int64) for _ in range(2))
    return observation.new_empty(moves, MOVE_SIZE, dtype=torch.float32), owners, legal


def _check_shapes(observation: Tensor, action_mask: Tensor) -> None:
    seen, mask = observation.shape, action_mask.shape
    if not (mask and seen == (*mask[:-1], OBSERVATION_SIZE) and 0 < mask[-1] <= ALL_ACTIONS):
        raise ValueError(
            f"an observation of shape {list(seen)} does not fit a mask of {list(mask)}: "
            f"each mask needs {OBSERVATION_SIZE} numbers"
        )
