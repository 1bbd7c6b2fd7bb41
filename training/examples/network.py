"""The Torch network of the TorchRL and Tianshou examples."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from daifugo_env import MOVE_SLICES, OBSERVATION_SIZE, Decisions

SLOTS = 32


class Actor(nn.Module):
    """One small network scores every slot of the menu. It also sits in the arena as it is."""

    stateless = True

    def __init__(self) -> None:
        super().__init__()
        self.position, self.move = nn.Linear(OBSERVATION_SIZE, 64), nn.Linear(135, 64)
        self.score = nn.Sequential(nn.ReLU(), nn.Linear(64, 64), nn.ReLU(), nn.Linear(64, 1))

    def forward(self, observation: Tensor, moves: Tensor) -> Tensor:
        """Logits. A slot whose move is of no kind is empty, so the mask need not come with it."""
        filled = moves[..., MOVE_SLICES["kind"]].any(dim=-1).nonzero(as_tuple=True)
        scores = self.score(self.position(observation)[filled[:-1]] + self.move(moves[filled]))
        return moves.new_full(moves.shape[:-1], -1e8).index_put(filled, scores[:, 0])

    @torch.no_grad()
    def act_batch(self, decisions: Decisions) -> Any:
        menu = decisions.menu(SLOTS)
        slots = self(torch.from_numpy(decisions.observation), torch.from_numpy(menu.moves)).argmax(1).numpy()
        return menu.actions[np.arange(len(slots)), slots]


def new_critic() -> nn.Module:
    return nn.Sequential(nn.Linear(OBSERVATION_SIZE, 64), nn.ReLU(), nn.Linear(64, 1))
