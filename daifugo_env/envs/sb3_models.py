"""A policy for the menu, and a trained model as a bot. Users import both from `sb3`."""

import copy
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib.common.maskable.distributions import MaskableCategoricalDistribution
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor, create_mlp
from torch import Tensor, nn

from .._support.arrays import Ints
from ..core.actions import ALL_ACTIONS
from ..encoding.decisions import Decisions
from ..encoding.moves import MOVE_SIZE, MOVE_SLICES
from ..encoding.observation import OBSERVATION_SIZE


class MenuPolicy(MaskableActorCriticPolicy):
    """For MaskablePPO, under a menu: one small network scores every slot from its move's features.

    `net_arch` and `activation_fn` go in `policy_kwargs` as usual. The default is two layers of 64 ReLUs.
    """

    def __init__(self, observation_space: spaces.Space[Any], *args: Any, **options: Any) -> None:
        if not (isinstance(observation_space, spaces.Dict) and "moves" in observation_space.spaces):
            raise ValueError("MenuPolicy needs an environment with a menu, such as menu=32")
        usual: dict[str, Any] = {"activation_fn": nn.ReLU, "features_extractor_class": _Parts}
        super().__init__(observation_space, *args, **usual | options)

    def _build_mlp_extractor(self) -> None:
        assert isinstance(self.observation_space, spaces.Dict)
        layers = (
            self.net_arch if isinstance(self.net_arch, dict) else dict.fromkeys(("pi", "vf"), self.net_arch)
        )
        self.mlp_extractor = _Scorer(self.observation_space, layers, self.activation_fn)  # type: ignore[assignment]

    def _build(self, lr_schedule: Any) -> None:
        """The scores are the logits, where Stable-Baselines3 would give each slot weights of its own."""
        super()._build(lr_schedule)
        nn.init.zeros_(self.mlp_extractor.get_submodule("score").get_parameter("weight"))
        self.action_net = nn.Identity()
        self.optimizer = type(self.optimizer)(self.parameters(), lr=lr_schedule(1), **self.optimizer_kwargs)  # type: ignore[call-arg]


class _Parts(BaseFeaturesExtractor):
    """It leaves the observation's parts as they are."""

    def __init__(self, observation_space: spaces.Dict) -> None:
        super().__init__(observation_space, features_dim=1)

    def forward(self, parts: dict[str, Tensor]) -> dict[str, Tensor]:
        return parts


class _Scorer(nn.Module):
    """The position is encoded once, and added to each move's first layer."""

    history_scale: Tensor

    def __init__(self, space: Any, layers: dict[str, list[int]], activation: type[nn.Module]) -> None:
        super().__init__()
        highest = space["history"].high.ravel() if "history" in space.spaces else np.empty(0)
        self.register_buffer("history_scale", torch.as_tensor(1 / highest, dtype=torch.float32))
        size, (first, *later) = OBSERVATION_SIZE + len(highest), layers["pi"] or [1]
        self.position, self.move = nn.Linear(size, first), nn.Linear(MOVE_SIZE, first)
        self.judge = nn.Sequential(activation(), *create_mlp(first, 0, later, activation))
        self.score = nn.Linear([first, *later][-1], 1, bias=False)
        self.critic = nn.Sequential(*create_mlp(size, 0, layers["vf"], activation))
        self.latent_dim_pi, self.latent_dim_vf = space["moves"].shape[0], [size, *layers["vf"]][-1]

    def forward(self, parts: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        return self.forward_actor(parts), self.forward_critic(parts)

    def forward_actor(self, parts: dict[str, Tensor]) -> Tensor:
        moves = parts["moves"]
        filled = moves[..., MOVE_SLICES["kind"]].any(dim=-1).nonzero(as_tuple=True)  # most slots are empty
        hidden = self.position(self._position(parts)).index_select(0, filled[0]) + self.move(moves[filled])
        return moves.new_zeros(moves.shape[:2]).index_put(filled, self.score(self.judge(hidden))[:, 0])

    def forward_critic(self, parts: dict[str, Tensor]) -> Tensor:
        return self.critic(self._position(parts))

    def _position(self, parts: dict[str, Tensor]) -> Tensor:
        history = [parts["history"].flatten(1) * self.history_scale] if "history" in parts else []
        return torch.cat([parts["observation"], *history], dim=1)


def bot_from(model: Any, *, across_rounds: bool | None = None) -> "ModelBot":
    """A MaskablePPO model as a bot that makes its likeliest move. It follows any further training.

    `across_rounds` is that of its environment, and must be given if a model with a history has none.
    """
    if not isinstance(getattr(model, "policy", None), MaskableActorCriticPolicy):
        raise ValueError(f"model must be a MaskablePPO, which heeds the mask, not {model!r:.60}")
    return ModelBot(model, across_rounds)


class ModelBot:
    """It holds no environment and no buffer, so workers can have it."""

    stateless = True

    def __init__(self, model: Any, across_rounds: bool | None) -> None:
        space, self.name = model.observation_space, type(model).__name__
        self.policy, self.width = model.policy, int(model.action_space.n)
        self.is_dict = isinstance(space, spaces.Dict)
        shapes = (
            {name: part.shape for name, part in space.items()}
            if self.is_dict
            else {"observation": space.shape}
        )
        strays = shapes.keys() - {"observation", "moves", "history"}
        if strays or shapes.get("observation") != (OBSERVATION_SIZE,):
            raise ValueError(f"the model must read Daifugo-v1's observations as they are, not {shapes}")
        self.has_menu, self.history = "moves" in shapes, shapes.get("history", [None])[0]
        if self.history and across_rounds is None:
            if model.get_env() is None:
                raise ValueError(
                    "this model has no environment, so say whether its history ran across_rounds"
                )
            across_rounds = model.get_env().get_attr("across_rounds")[0]
        self.across_rounds = bool(across_rounds)
        self.scaling: tuple[Any, float, float] | None = None  # of a VecNormalize, without its environment
        if (scaler := model.get_vec_normalize_env()) and scaler.norm_obs:
            self.scaling = scaler.obs_rms, scaler.epsilon, scaler.clip_obs

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"policy": self._own_policy()}

    def _own_policy(self) -> Any:
        """With the same weights, but not its last distribution, which threads and copies cannot share."""
        policy = copy.copy(self.policy)
        policy.action_dist = MaskableCategoricalDistribution(self.width)
        return policy

    def _scaled(self, name: str, part: Any) -> Any:
        if self.scaling:
            statistics, epsilon, most = self.scaling
            if each := statistics.get(name) if self.is_dict else statistics:
                scaled = (part - each.mean) / np.sqrt(each.var + epsilon)
                return np.clip(scaled, -most, most).astype(np.float32)
        return part

    def act_batch(self, decisions: Decisions) -> Ints:
        seen: Any = {"observation": decisions.observation}
        if self.history:
            seen["history"] = decisions.history
        if self.has_menu:
            seen["moves"], mask, actions, _ = decisions.menu(self.width)
        else:
            mask = np.zeros((len(decisions.observation), ALL_ACTIONS), np.int8)
            mask[decisions.owners, decisions.legal] = 1
            if mask[:, self.width :].any():
                raise ValueError(f"these rules have moves beyond the model's {self.width} actions")
        seen = {name: self._scaled(name, part) for name, part in seen.items()}
        seen = seen if self.is_dict else seen["observation"]
        chosen = self._own_policy().predict(seen, action_masks=mask[:, : self.width], deterministic=True)[0]
        return actions[np.arange(len(chosen)), chosen] if self.has_menu else chosen
