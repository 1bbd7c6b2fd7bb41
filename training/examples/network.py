"""The Torch network of the TorchRL and Tianshou examples."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from daifugo_env import MOVE_SIZE, MOVE_SLICES, OBSERVATION_SIZE, Decisions

SLOTS = 32  # of the menu, in which each legal move fills a slot and comes with its features
WIDTH = 64


class Actor(nn.Module):
    """A small network that scores each slot of the menu. With `act_batch`, it is also a bot for the arena."""

    stateless = True  # It remembers nothing, so one object may play many seats.

    def __init__(self) -> None:
        super().__init__()
        self.position = nn.Linear(OBSERVATION_SIZE, WIDTH)
        self.move = nn.Linear(MOVE_SIZE, WIDTH)
        self.score = nn.Sequential(nn.ReLU(), nn.Linear(WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 1))

    def forward(self, observation: Tensor, moves: Tensor) -> Tensor:
        """Return logits of shape [..., SLOTS], for moves of shape [..., SLOTS, MOVE_SIZE]."""
        # A slot whose move is of no kind is empty, so the mask need not come with the moves.
        filled = moves[..., MOVE_SLICES["kind"]].any(dim=-1).nonzero(as_tuple=True)
        positions = filled[:-1]  # the last index is the slot
        scores = self.score(self.position(observation)[positions] + self.move(moves[filled]))
        logits = moves.new_full(moves.shape[:-1], -1e8)
        return logits.index_put(filled, scores[:, 0])

    @torch.no_grad()
    def act_batch(self, decisions: Decisions) -> Any:
        """Return the action id of each position's likeliest move."""
        menu = decisions.menu(SLOTS)
        logits = self(torch.from_numpy(decisions.observation), torch.from_numpy(menu.moves))
        slots = logits.argmax(1).numpy()
        return menu.actions[np.arange(len(slots)), slots]


def new_critic() -> nn.Module:
    return nn.Sequential(nn.Linear(OBSERVATION_SIZE, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 1))
