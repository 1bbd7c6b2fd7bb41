"""The policy and the critic as Torch modules. `inference` holds the same in NumPy."""

import numpy as np
import torch
from torch import Tensor, nn

from ..._support.files import StrPath
from ...core.rules import MAX_PLAYERS
from ...encoding.critic import HAND_SIZE
from ...encoding.moves import move_features
from ...encoding.observation import OBSERVATION_SIZE, OPPONENTS, PLANE, RANKS
from .files import (
    ROUND,
    TABLE,
    Shapes,
    Tensors,
    critic_layers,
    policy_layers,
    sizes_of,
    write_tensors,
)

ILLEGAL = -1e9  # finite, so that entropies and waiting seats give no NaN


class _Layers(nn.Module):
    def __init__(self, shapes: Shapes) -> None:
        super().__init__()
        for name, (inputs, outputs) in shapes.items():
            self.add_module(name, nn.Linear(inputs, outputs))

    def load(self, tensors: Tensors, part: str) -> None:
        self.load_state_dict({name: torch.tensor(tensors[f"{part}.{name}"]) for name in self.state_dict()})


class Policy(_Layers):
    """`policy(observation, action_mask)` gives logits in the mask's shape, with or without batch axes."""

    position: nn.Linear
    deeper: nn.Linear
    belief: nn.Linear
    context: nn.Linear
    move: nn.Linear
    judge: nn.Linear
    score: nn.Linear

    def __init__(self, width: int = 192, head: int = 128) -> None:
        super().__init__(policy_layers(width, head))

    @classmethod
    def from_tensors(cls, tensors: Tensors) -> "Policy":
        policy = cls(*sizes_of(tensors, "policy"))
        policy.load(tensors, "policy")
        return policy

    def forward(self, observation: Tensor, action_mask: Tensor) -> Tensor:
        like = self.score.weight
        seen, mask = torch.as_tensor(observation).to(like), torch.as_tensor(action_mask).to(like.device)
        if seen.shape != (*mask.shape[:-1], OBSERVATION_SIZE):
            raise ValueError(
                f"an observation of shape {list(seen.shape)} does not fit a mask of {list(mask.shape)}"
            )
        seen, flat = seen.reshape(-1, OBSERVATION_SIZE), mask.reshape(-1, mask.shape[-1]) != 0
        owners, legal = flat.nonzero(as_tuple=True)
        offsets = np.concatenate([[0], flat.sum(1).cumsum(0).cpu().numpy()])
        features = move_features(seen.detach().float().cpu().numpy(), legal.cpu().numpy(), offsets)
        scores = self.logits(self.encode(seen), torch.from_numpy(features).to(like), owners)
        return scores.new_full(flat.shape, ILLEGAL).index_put((owners, legal), scores).reshape(mask.shape)

    def encode(self, observation: Tensor) -> Tensor:
        return torch.relu_(self.deeper(torch.relu_(self.position(observation[:, ROUND]))))

    def logits(self, encoded: Tensor, move_features: Tensor, owners: Tensor) -> Tensor:
        """One for each legal move, from a batch's `move_features` and `owners`."""
        moves = torch.relu_(self.move(move_features) + self.context(encoded).index_select(0, owners))
        return self.score(torch.relu_(self.judge(moves))).squeeze(1)

    def beliefs(self, encoded: Tensor) -> Tensor:
        """[N, opponent, rank]: logits for who holds an unseen card of that rank."""
        return self.belief(encoded).view(-1, OPPONENTS, RANKS)


class Critic(_Layers):
    """`critic(observation, state)` gives the round's expected reward for each seat, from the mover on."""

    hand: nn.Linear
    table: nn.Linear
    deeper: nn.Linear
    values: nn.Linear

    def __init__(self, width: int = 192, head: int = 64) -> None:
        super().__init__(critic_layers(width, head))

    @classmethod
    def from_tensors(cls, tensors: Tensors) -> "Critic":
        critic = cls(*sizes_of(tensors, "critic"))
        critic.load(tensors, "critic")
        return critic

    def forward(self, observation: Tensor, state: Tensor) -> Tensor:
        hands = torch.relu_(self.hand(state.view(-1, HAND_SIZE))).view(len(state), -1)
        table = torch.relu_(self.table(torch.cat([hands, observation[:, TABLE]], dim=1)))
        return self.values(torch.relu_(self.deeper(table)))


def segment_log_softmax(logits: Tensor, owners: Tensor, count: int) -> Tensor:
    """A log-softmax over the moves of each of `count` positions. `owners` gives each move's position."""
    maxima = logits.new_empty(count).scatter_reduce(0, owners, logits.detach(), "amax", include_self=False)
    shifted = logits - maxima[owners]
    return shifted - logits.new_zeros(count).index_add(0, owners, shifted.exp()).log().index_select(0, owners)


def hidden_ranks(state: Tensor) -> Tensor:
    """[N, opponent, rank]: how many cards of each rank each opponent holds. `Policy.beliefs` predicts it."""
    cards = state.view(-1, MAX_PLAYERS, HAND_SIZE)[:, 1:, :PLANE]
    rank_of = torch.arange(PLANE, device=state.device)[:, None] // 4 == torch.arange(
        RANKS, device=state.device
    )
    return (cards.reshape(-1, PLANE) @ rank_of.to(state.dtype)).view(-1, OPPONENTS, RANKS)


def tensors_of(policy: Policy, critic: Critic | None = None) -> Tensors:
    return {
        f"{part}.{name}": tensor.detach().float().cpu().numpy().copy()
        for part, module in (("policy", policy), ("critic", critic))
        if module is not None
        for name, tensor in module.state_dict().items()
    }


def save_policy(path: StrPath, policy: Policy, critic: Critic | None = None) -> None:
    """A weights file that `load_bot`, the arena and the table take."""
    write_tensors(path, tensors_of(policy, critic))
