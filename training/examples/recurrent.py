"""A network of one's own, which reads the history and guesses the hidden cards as a side task.

daifugo train --network training.examples.recurrent:Recurrent --out runs/recurrent
"""

import torch
from torch import Tensor, nn

from daifugo_env import MOVE_SIZE, OBSERVATION_SIZE, TOKEN_SIZES
from daifugo_env.bots.modules import Samples, hidden_ranks

COLUMNS = ("seat", "kind", "rank", "size")  # of a turn: who did what, with which rank and how many cards
OPPONENTS = 4
RANKS = 14


class Recurrent(nn.Module):
    """A GRU reads the last turns, and each legal move is scored against that and the observation."""

    history = 16

    def __init__(self) -> None:
        super().__init__()
        self.tokens = nn.ModuleDict({name: nn.Embedding(TOKEN_SIZES[name], 16) for name in COLUMNS})
        self.gru = nn.GRU(16, 32, batch_first=True)
        self.position = nn.Sequential(nn.Linear(OBSERVATION_SIZE + 32, 192), nn.ReLU(), nn.Linear(192, 128))
        self.move = nn.Linear(MOVE_SIZE, 128)
        self.score = nn.Sequential(nn.ReLU(), nn.Linear(128, 64), nn.ReLU(), nn.Linear(64, 1))
        self.holder = nn.Linear(128, OPPONENTS * RANKS)

    def encode(self, observation: Tensor, history: Tensor) -> Tensor:
        """Return [N, 128], from observations of [N, 413] and histories of [N, 16, 8]."""
        columns = dict(zip(TOKEN_SIZES, history.unbind(2), strict=True))
        turns = sum(embed(columns[name]) for name, embed in self.tokens.items())
        memories, _ = self.gru(turns)
        return self.position(torch.cat([observation, memories[:, -1]], dim=1))

    def logits(self, encoded: Tensor, move_features: Tensor, owners: Tensor) -> Tensor:
        """Return a logit for each of the M legal moves. `owners` gives each move's position."""
        return self.score(encoded.index_select(0, owners) + self.move(move_features)).squeeze(1)

    def extra_loss(self, encoded: Tensor, samples: Samples) -> Tensor:
        """Return the cross-entropy of a guess at who holds each hidden card."""
        cards = hidden_ranks(samples.state)
        guess = self.holder(encoded).view(-1, OPPONENTS, RANKS).log_softmax(dim=1)
        return -0.5 * (cards * guess).sum() / cards.sum()
