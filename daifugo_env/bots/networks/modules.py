"""The policy and the critic as Torch modules. `inference` holds the same in NumPy."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..._support.arguments import VERSION, check_version
from ...core.rules import MAX_PLAYERS
from ...encoding.critic import CRITIC_STATE_SIZE, HAND_SIZE, HANDS_SIZE
from ...encoding.moves import MOVE_SIZE
from ...encoding.observation import OBSERVATION_SIZE, OPPONENTS, PLANE, RANKS
from ...encoding.recall import TOLERANCE
from .layers import RARE, ROUND, TABLE, Shapes, Tensors, critic_layers, policy_layers, sizes_of
from .legal_moves import legal_moves
from .protocol import Samples

ILLEGAL = -1e9  # finite, so that entropies and waiting seats give no NaN
MOVES_IN_CACHE = 1024  # the hidden layers of this many moves fit in a core's cache


class _Layers(nn.Module):
    version = VERSION  # of the environment whose numbers it reads
    checks_range = True  # of each observation, for which a GPU has to stop and report

    def __init__(self, shapes: Shapes, version: int | None) -> None:
        check_version(version)
        super().__init__()
        for name, (inputs, outputs) in shapes.items():
            self.add_module(name, nn.Linear(inputs, outputs))

    def load(self, tensors: Tensors, part: str) -> None:
        self.load_state_dict({name: torch.tensor(tensors[f"{part}.{name}"]) for name in self.state_dict()})

    def _observed(self, observation: Tensor, part: slice) -> list[Tensor]:
        """That part of the observation, and the numbers of the rare rules."""
        seen = _checked(observation, "observation", OBSERVATION_SIZE)
        if self.checks_range and not _is_recording() and not ((seen - 0.5).abs() <= 0.5 + TOLERANCE).all():
            raise ValueError(
                "this is no observation of this game: it must be as the environment gave it, "
                "with numbers from 0 to 1, not standardised and with no NaN"
            )
        return [seen[:, part], seen[:, RARE]]


class Policy(_Layers):
    """`policy(observation, action_mask)` gives logits in the mask's shape, with or without batch axes."""

    LAYERS = tuple(policy_layers(2, 2))
    COMPUTING = ("forward", "encode", "logits", "beliefs", "_observed", "_judged")  # all that play rests on
    belief_weight = 0.5  # of its `extra_loss`

    position: nn.Linear
    deeper: nn.Linear
    belief: nn.Linear
    context: nn.Linear
    move: nn.Linear
    judge: nn.Linear
    score: nn.Linear

    def __init__(self, width: int = 192, head: int = 128, version: int | None = None) -> None:
        super().__init__(policy_layers(width, head), version)

    @classmethod
    def from_tensors(cls, tensors: Tensors) -> "Policy":
        policy = cls(*sizes_of(tensors, "policy"))
        policy.load(tensors, "policy")
        return policy

    def forward(self, observation: Tensor, action_mask: Tensor) -> Tensor:
        if _is_tracing() and torch.onnx.is_in_onnx_export():
            raise NotImplementedError(
                "ONNX cannot hold the policy whole, as its move features come from compiled code: "
                "use daifugo_env.bots.modules.save_onnx"
            )
        like = self.score.weight
        seen, mask = _as_tensor(observation).to(like.device), _as_tensor(action_mask).to(like.device)
        features, owners, legal = legal_moves(seen.detach(), mask.detach())
        scores = self.logits(self.encode(_rows(seen).to(like)), features.to(like), owners)
        illegal = max(ILLEGAL, torch.finfo(scores.dtype).min)
        logits = torch.full_like(_rows(mask), illegal, dtype=scores.dtype)
        return logits.index_put((owners, legal), scores).reshape_as(mask)

    def encode(self, observation: Tensor) -> Tensor:
        """Return an encoding of shape [N, width], from observations of shape [N, 413]."""
        parts = self._observed(observation, ROUND)
        position = torch.relu_(self.position(torch.cat(parts, dim=1)))
        return torch.relu_(self.deeper(position))

    def logits(self, encoded: Tensor, move_features: Tensor, owners: Tensor) -> Tensor:
        """Score each legal move of a batch.

        Args:
            encoded: [N, width], from `encode`.
            move_features: [M, 135], a row for each legal move.
            owners: [M], the position that each move belongs to.

        Returns:
            [M], a logit for each move.
        """
        move_features = _checked(move_features, "move_features", MOVE_SIZE)
        contexts = self.context(encoded)
        if _is_recording() or not contexts.is_cpu or len(owners) <= MOVES_IN_CACHE:
            return self._judged(contexts, move_features, owners)
        # Torch's CPU kernels for bfloat16 are built anew for each shape, which is slow, so all parts get one.
        lacking = -len(owners) % MOVES_IN_CACHE if contexts.dtype == torch.bfloat16 else 0
        if lacking:
            move_features = nn.functional.pad(move_features, (0, 0, 0, lacking))
        positions = nn.functional.pad(owners, (0, lacking))
        parts = zip(move_features.split(MOVES_IN_CACHE), positions.split(MOVES_IN_CACHE), strict=True)
        return torch.cat([self._judged(contexts, *part) for part in parts])[: len(owners)]

    def beliefs(self, encoded: Tensor) -> Tensor:
        """Return logits of shape [N, opponent, rank], for who holds an unseen card of each rank."""
        return self.belief(encoded).view(-1, OPPONENTS, RANKS)

    def extra_loss(self, encoded: Tensor, samples: Samples) -> Tensor:
        """Return the cross-entropy of `beliefs` for each hidden card, times `belief_weight`."""
        cards = hidden_ranks(samples.state).float()
        log_probabilities = self.beliefs(encoded).float().log_softmax(1)
        return -self.belief_weight * (cards * log_probabilities).sum() / cards.sum().clamp(min=1)

    def _judged(self, contexts: Tensor, move_features: Tensor, owners: Tensor) -> Tensor:
        moves = self.move(move_features)
        # The shapes must be equal, where a sum alone would spread one owner over all the moves.
        hidden = torch.relu_(moves.add_(contexts.index_select(0, owners).reshape_as(moves)))
        return self.score(torch.relu_(self.judge(hidden))).squeeze(1)


class Critic(_Layers):
    """`critic(observation, state)` gives the round's expected reward for each seat, from the mover on."""

    LAYERS = tuple(critic_layers(2, 2))
    COMPUTING = ("forward", "_observed")
    most_seats = MAX_PLAYERS  # at any table that it will see. A trainer lowers it, for speed.

    hand: nn.Linear
    table: nn.Linear
    deeper: nn.Linear
    values: nn.Linear

    def __init__(self, width: int = 192, head: int = 64, version: int | None = None) -> None:
        super().__init__(critic_layers(width, head), version)

    @classmethod
    def from_tensors(cls, tensors: Tensors) -> "Critic":
        critic = cls(*sizes_of(tensors, "critic"))
        critic.load(tensors, "critic")
        return critic

    def forward(self, observation: Tensor, state: Tensor) -> Tensor:
        """Return values of shape [N, 5], from observations of [N, 413] and states of [N, 654]."""
        observation, state = (_as_tensor(each).to(self.values.weight) for each in (observation, state))
        state = _checked(state, "state", CRITIC_STATE_SIZE)
        hands = [torch.relu_(self.hand(hand)) for hand in state.split(HAND_SIZE, dim=1)[: self.most_seats]]
        # An empty seat is the same in every position, so one row stands for them all.
        empty_hand = torch.relu_(self.hand(state.new_zeros(1, HAND_SIZE)))
        hands += [empty_hand] * (MAX_PLAYERS - self.most_seats)
        table = _of_parts(self.table, [*hands, *self._observed(observation, TABLE), state[:, HANDS_SIZE:]])
        return self.values(torch.relu_(self.deeper(torch.relu_(table))))


def _of_parts(layer: nn.Linear, parts: list[Tensor]) -> Tensor:
    """Apply a layer to inputs that would be joined side by side, without copying them.

    No gradient is then worked out for the parts that need none. The first part sets the number of rows.
    """
    weights = layer.weight.split([part.shape[1] for part in parts], dim=1)
    total = nn.functional.linear(parts[0], weights[0], layer.bias)
    for part, weight in zip(parts[1:], weights[1:], strict=True):
        if part.shape[0] == total.shape[0]:
            total.addmm_(part.to(total.dtype), weight.T.to(total.dtype))
        else:
            total += nn.functional.linear(part, weight)
    return total


def _checked(rows: Tensor, name: str, size: int) -> Tensor:
    if not _is_tracing() and rows.shape[1:] != (size,):
        raise ValueError(f"{name} must have the shape [N, {size}], not {list(rows.shape)}")
    return rows


def _is_tracing() -> bool:
    return torch.jit.is_tracing()  # type: ignore[attr-defined, no-untyped-call]


def _is_recording() -> bool:
    """Whether a trace, a compilation or an export is under way, which can follow no test of the numbers."""
    return _is_tracing() or torch.compiler.is_compiling()


def _as_tensor(values: Any) -> Tensor:
    """An array is copied, since Torch takes none that is read-only or runs backwards."""
    return values if isinstance(values, Tensor) else torch.from_numpy(np.array(values))


def _rows(tensor: Tensor) -> Tensor:
    return tensor.unsqueeze(0).flatten(0, -2)


def segment_log_softmax(logits: Tensor, owners: Tensor, count: int) -> Tensor:
    """Turn logits into log-probabilities within each position.

    Args:
        logits: [M], one for each legal move.
        owners: [M], the position that each move belongs to.
        count: The number of positions.

    Returns:
        [M], each move's log-probability.
    """
    maxima = logits.new_empty(count).scatter_reduce(0, owners, logits.detach(), "amax", include_self=False)
    shifted = logits - maxima[owners]
    return shifted - logits.new_zeros(count).index_add(0, owners, shifted.exp()).log().index_select(0, owners)


def hidden_ranks(state: Tensor) -> Tensor:
    """Count the opponents' cards by rank, as a target for a side task.

    Args:
        state: [N, 654], the critic's state.

    Returns:
        [N, 4, 14]: for each seat after the mover, its cards of each rank from 3 to 2, and then its Jokers.
    """
    cards = state[:, :HANDS_SIZE].reshape(-1, MAX_PLAYERS, HAND_SIZE)[:, 1:, :PLANE]
    places, ranks = (torch.arange(count, device=state.device) for count in (PLANE, RANKS))
    rank_of = places[:, None] // 4 == ranks
    return (cards.reshape(-1, PLANE) @ rank_of.to(state.dtype)).view(-1, OPPONENTS, RANKS)
