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
    """List the legal moves of some positions, with their features.

    Args:
        observation: Shape [..., OBSERVATION_SIZE]. The positions may have any batch axes.
        action_mask: Shape [..., actions], with the same batch axes.

    Returns:
        Three tensors: each legal move's features, of shape [moves, MOVE_SIZE]; the index of its position
        once the batch axes are flattened, of shape [moves]; and its action id, of shape [moves].

    Raises:
        ValueError: If the shapes do not fit each other, or the observation is not one of this game.
    """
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
    """Tell a tracer the shapes of the outputs, whose length depends on the mask."""
    _check_shapes(observation, action_mask)
    moves = torch.library.get_ctx().new_dynamic_size()
    owners, legal = (observation.new_empty(moves, dtype=torch.int64) for _ in range(2))
    return observation.new_empty(moves, MOVE_SIZE, dtype=torch.float32), owners, legal


def _check_shapes(observation: Tensor, action_mask: Tensor) -> None:
    seen = observation.shape
    mask = action_mask.shape
    if not (mask and seen == (*mask[:-1], OBSERVATION_SIZE) and 0 < mask[-1] <= ALL_ACTIONS):
        raise ValueError(
            f"an observation of shape {list(seen)} does not fit a mask of {list(mask)}: "
            f"each mask needs {OBSERVATION_SIZE} numbers"
        )
