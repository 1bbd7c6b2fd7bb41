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
    """What the policy and the critic share: named linear layers, and the checks of an observation."""

    version = VERSION  # of the environment whose numbers it reads
    checks_range = True  # of each observation, for which a GPU has to stop and report

    def __init__(self, shapes: Shapes, version: int | None) -> None:
        check_version(version)
        super().__init__()
        for name, (inputs, outputs) in shapes.items():
            self.add_module(name, nn.Linear(inputs, outputs))

    def load(self, tensors: Tensors, part: str) -> None:
        """Take the weights from a file's arrays.

        Args:
            tensors: Arrays by their names in a weights file, of this module's sizes.
            part: Which of them to take: "policy" or "critic".

        Raises:
            KeyError: If one is missing.
        """
        self.load_state_dict({name: torch.tensor(tensors[f"{part}.{name}"]) for name in self.state_dict()})

    def _observed(self, observation: Tensor, part: slice) -> list[Tensor]:
        """Check the observation, and return this part of it and the numbers of the rare rules."""
        seen = _checked(observation, "observation", OBSERVATION_SIZE)
        can_check = self.checks_range and not _is_recording()
        if can_check and not ((seen - 0.5).abs() <= 0.5 + TOLERANCE).all():
            raise ValueError(
                "this is no observation of this game: it must be as the environment gave it, "
                "with numbers from 0 to 1, not standardised and with no NaN"
            )
        return [seen[:, part], seen[:, RARE]]


class Policy(_Layers):
    """The stock network, as a Torch module. It encodes a position once, and then scores each legal move.

    A new one has random weights. `load_policy` gives a trained one.

    Args:
        width: The size of a position's encoding.
        head: The size of the layer that joins a position and a move.
        version: The version of the environment that the caller expects, or None for the present one.

    Raises:
        ValueError: If `version` is not the present one.

    Example:
        >>> from daifugo_env import Game
        >>> view = Game.from_hands("standard", ["4S 4H", "5S", "6S", "7S"], leader=0).view(0)
        >>> logits = Policy()(view.observation(), view.action_mask())
        >>> logits.shape, int((logits > -1e9).sum())
        (torch.Size([2368]), 3)
    """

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
        """Build a policy of the sizes that some weights have, and give it those weights.

        Args:
            tensors: Arrays by their names in a weights file, such as "policy.move.weight".

        Returns:
            A new module with copies of them.

        Raises:
            KeyError: If one is missing.
        """
        policy = cls(*sizes_of(tensors, "policy"))
        policy.load(tensors, "policy")
        return policy

    def forward(self, observation: Tensor, action_mask: Tensor) -> Tensor:
        """Score every action of some positions.

        Args:
            observation: [..., OBSERVATION_SIZE], a tensor or an array, with any batch axes or none.
            action_mask: [..., actions], with the same batch axes.

        Returns:
            Logits in the mask's shape. An illegal action has -1e9, or the lowest number of a smaller dtype.

        Raises:
            ValueError: If the shapes do not fit each other, or the observation is not one of this game.
        """
        if _is_tracing() and torch.onnx.is_in_onnx_export():
            raise NotImplementedError(
                "ONNX cannot hold the policy whole, as its move features come from compiled code: "
                "use daifugo_env.bots.modules.save_onnx"
            )
        like = self.score.weight
        seen = _as_tensor(observation).to(like.device)
        mask = _as_tensor(action_mask).to(like.device)
        features, owners, legal = legal_moves(seen.detach(), mask.detach())
        scores = self.logits(self.encode(_rows(seen).to(like)), features.to(like), owners)
        illegal = max(ILLEGAL, torch.finfo(scores.dtype).min)
        logits = torch.full_like(_rows(mask), illegal, dtype=scores.dtype)
        return logits.index_put((owners, legal), scores).reshape_as(mask)

    def encode(self, observation: Tensor) -> Tensor:
        """Encode each position, once for all its moves.

        Args:
            observation: [N, OBSERVATION_SIZE].

        Returns:
            [N, width], for `logits` and `beliefs`.

        Raises:
            ValueError: If it has another shape, or numbers that are not from 0 to 1.
        """
        parts = self._observed(observation, ROUND)
        position = torch.relu_(self.position(torch.cat(parts, dim=1)))
        return torch.relu_(self.deeper(position))

    def logits(self, encoded: Tensor, move_features: Tensor, owners: Tensor) -> Tensor:
        """Score each legal move of a batch.

        Args:
            encoded: [N, width], from `encode`.
            move_features: [M, MOVE_SIZE], a row for each legal move.
            owners: [M], the position that each move belongs to.

        Returns:
            [M], a logit for each move.

        Raises:
            ValueError: If `move_features` has another shape.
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
        """Guess where the hidden cards lie.

        Args:
            encoded: [N, width], from `encode`.

        Returns:
            [N, 4, 14]: a logit for each opponent's holding an unseen card of each rank, Jokers last.
        """
        return self.belief(encoded).view(-1, OPPONENTS, RANKS)

    def extra_loss(self, encoded: Tensor, samples: Samples) -> Tensor:
        """Return what the trainer adds to its loss, so that the policy learns to place hidden cards.

        Args:
            encoded: [N, width], from `encode`.
            samples: The same N decisions, whose `state` shows the hands.

        Returns:
            One number: the mean cross-entropy of `beliefs` over the hidden cards, times `belief_weight`.
        """
        cards = hidden_ranks(samples.state).float()
        log_probabilities = self.beliefs(encoded).float().log_softmax(1)
        return -self.belief_weight * (cards * log_probabilities).sum() / cards.sum().clamp(min=1)

    def _judged(self, contexts: Tensor, move_features: Tensor, owners: Tensor) -> Tensor:
        """Return each move's logit, from its features and its position's context."""
        moves = self.move(move_features)
        # The shapes must be equal, where a sum alone would spread one owner over all the moves.
        hidden = torch.relu_(moves.add_(contexts.index_select(0, owners).reshape_as(moves)))
        return self.score(torch.relu_(self.judge(hidden))).squeeze(1)


class Critic(_Layers):
    """The stock critic, as a Torch module. It sees every hand, and values the round for each seat.

    A new one has random weights. `load_critic` gives a trained one.

    Args:
        width: The size of the layers that weigh the hands against each other.
        head: The size of each hand's encoding.
        version: The version of the environment that the caller expects, or None for the present one.

    Raises:
        ValueError: If `version` is not the present one.

    Example:
        >>> from daifugo_env import BatchEnv
        >>> step = BatchEnv("standard", num_envs=8, seed=0).reset()
        >>> Critic()(step.observation, step.state).shape
        torch.Size([8, 5])
    """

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
        """Build a critic of the sizes that some weights have, and give it those weights.

        Args:
            tensors: Arrays by their names in a weights file, such as "critic.hand.weight".

        Returns:
            A new module with copies of them.

        Raises:
            KeyError: If one is missing.
        """
        critic = cls(*sizes_of(tensors, "critic"))
        critic.load(tensors, "critic")
        return critic

    def forward(self, observation: Tensor, state: Tensor) -> Tensor:
        """Value some positions.

        Args:
            observation: [N, OBSERVATION_SIZE], the movers', as a tensor or an array.
            state: [N, 654], every hand, as `Step.state` has them.

        Returns:
            [N, 5]: the reward that each seat, from the mover on, can expect of this round.

        Raises:
            ValueError: If a shape is wrong, or the observation has numbers that are not from 0 to 1.
        """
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
    """Return a tensor as it is. Copy an array, since Torch takes none that is read-only or runs backwards."""
    return values if isinstance(values, Tensor) else torch.from_numpy(np.array(values))


def _rows(tensor: Tensor) -> Tensor:
    """Return a tensor with any batch axes, or none, as a matrix with a row for each position."""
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
    sums = logits.new_zeros(count).index_add(0, owners, shifted.exp())
    return shifted - sums.log().index_select(0, owners)


def hidden_ranks(state: Tensor) -> Tensor:
    """Count the opponents' cards by rank, as a target for a side task.

    Args:
        state: [N, 654], the critic's state.

    Returns:
        [N, 4, 14]: for each seat after the mover, its cards of each rank from 3 to 2, and then its Jokers.
    """
    cards = state[:, :HANDS_SIZE].reshape(-1, MAX_PLAYERS, HAND_SIZE)[:, 1:, :PLANE]
    places = torch.arange(PLANE, device=state.device)
    ranks = torch.arange(RANKS, device=state.device)
    rank_of = places[:, None] // 4 == ranks
    return (cards.reshape(-1, PLANE) @ rank_of.to(state.dtype)).view(-1, OPPONENTS, RANKS)
