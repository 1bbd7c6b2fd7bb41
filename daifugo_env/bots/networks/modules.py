"""The policy and the critic as Torch modules. `inference` holds the same in NumPy."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..._support.arguments import VERSION, check_version
from ..._support.files import StrPath
from ...core.rules import MAX_PLAYERS
from ...encoding.critic import CRITIC_STATE_SIZE, HAND_SIZE, HANDS_SIZE
from ...encoding.moves import MOVE_SIZE
from ...encoding.observation import OBSERVATION_SIZE, OPPONENTS, PLANE, RANKS
from ...encoding.recall import TOLERANCE
from .files import write_tensors
from .layers import RARE, ROUND, TABLE, Shapes, Tensors, critic_layers, policy_layers, sizes_of
from .legal_moves import legal_moves

ILLEGAL = -1e9  # finite, so that entropies and waiting seats give no NaN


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
        recording = _is_tracing() or torch.compiler.is_compiling()
        if self.checks_range and not recording and not ((seen - 0.5).abs() <= 0.5 + TOLERANCE).all():
            raise ValueError(
                "this is no observation of this game: it must be as the environment gave it, "
                "with numbers from 0 to 1, not standardised and with no NaN"
            )
        return [seen[:, part], seen[:, RARE]]


class Policy(_Layers):
    """`policy(observation, action_mask)` gives logits in the mask's shape, with or without batch axes."""

    COMPUTING = ("forward", "encode", "logits", "beliefs", "_observed")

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
        parts = self._observed(observation, ROUND)
        position = torch.relu_(self.position(torch.cat(parts, dim=1)))
        return torch.relu_(self.deeper(position))

    def logits(self, encoded: Tensor, move_features: Tensor, owners: Tensor) -> Tensor:
        """One for each legal move, from a batch's `move_features` and `owners`."""
        moves = self.move(_checked(move_features, "move_features", MOVE_SIZE))
        contexts = self.context(encoded).index_select(0, owners)
        # The shapes must be equal, where a sum alone would spread one owner over all the moves.
        hidden = torch.relu_(moves + contexts.reshape_as(moves))
        return self.score(torch.relu_(self.judge(hidden))).squeeze(1)

    def beliefs(self, encoded: Tensor) -> Tensor:
        """[N, opponent, rank]: logits for who holds an unseen card of that rank."""
        return self.belief(encoded).view(-1, OPPONENTS, RANKS)


class Critic(_Layers):
    """`critic(observation, state)` gives the round's expected reward for each seat, from the mover on."""

    COMPUTING = ("forward", "_observed")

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
        observation, state = (_as_tensor(each).to(self.values.weight) for each in (observation, state))
        state = _checked(state, "state", CRITIC_STATE_SIZE)
        hands = torch.relu_(self.hand(state[:, :HANDS_SIZE].reshape(-1, HAND_SIZE)))
        hands = hands.view(-1, MAX_PLAYERS * self.hand.out_features)
        parts = [hands, *self._observed(observation, TABLE), state[:, HANDS_SIZE:]]
        return self.values(torch.relu_(self.deeper(torch.relu_(self.table(torch.cat(parts, dim=1))))))


def _checked(rows: Tensor, name: str, size: int) -> Tensor:
    if not _is_tracing() and rows.shape[1:] != (size,):
        raise ValueError(f"{name} must have the shape [N, {size}], not {list(rows.shape)}")
    return rows


def _is_tracing() -> bool:
    return torch.jit.is_tracing()  # type: ignore[attr-defined, no-untyped-call]


def _as_tensor(values: Any) -> Tensor:
    """An array is copied, since Torch takes none that is read-only or runs backwards."""
    return values if isinstance(values, Tensor) else torch.from_numpy(np.array(values))


def _rows(tensor: Tensor) -> Tensor:
    return tensor.unsqueeze(0).flatten(0, -2)


def segment_log_softmax(logits: Tensor, owners: Tensor, count: int) -> Tensor:
    """A log-softmax over the moves of each of `count` positions. `owners` gives each move's position."""
    maxima = logits.new_empty(count).scatter_reduce(0, owners, logits.detach(), "amax", include_self=False)
    shifted = logits - maxima[owners]
    return shifted - logits.new_zeros(count).index_add(0, owners, shifted.exp()).log().index_select(0, owners)


def hidden_ranks(state: Tensor) -> Tensor:
    """[N, opponent, rank]: how many cards of each rank each opponent holds. `Policy.beliefs` predicts it."""
    cards = state[:, :HANDS_SIZE].reshape(-1, MAX_PLAYERS, HAND_SIZE)[:, 1:, :PLANE]
    places, ranks = (torch.arange(count, device=state.device) for count in (PLANE, RANKS))
    rank_of = places[:, None] // 4 == ranks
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
    for module, stock in ((policy, Policy), (critic, Critic)):
        if module is not None and (difference := difference_from(stock, module)):
            raise ValueError(
                f"this is not the stock {stock.__name__}, which the file would load as: {difference}. "
                "Save its state_dict, and seat it by a factory"
            )
    write_tensors(path, tensors_of(policy, critic))


def difference_from(stock: type[Policy] | type[Critic], module: object) -> str:
    """Say how a module may compute otherwise than the stock class with its weights, or "" if it cannot."""
    if not isinstance(module, stock):
        return f"it is a {type(module).__name__}"
    for name in stock.COMPUTING:
        if name in vars(module) or getattr(type(module), name) is not getattr(stock, name):
            return f"it has its own {name}"
    layers = dict(module.named_children())
    expected = dict.fromkeys(stock.__annotations__, nn.Linear)
    for name in sorted(layers.keys() | expected.keys()):
        if type(layers.get(name)) is not expected.get(name):
            return f"its layer {name} is missing, new or of another kind"
    weights = {f"{name}.{kind}" for name in expected for kind in ("weight", "bias")}
    if others := weights ^ module.state_dict().keys():
        return f"its tensor {min(others)} is missing or new"
    if any(part._forward_hooks or part._forward_pre_hooks for part in module.modules()):  # noqa: SLF001
        return "it has a forward hook"
    return ""
