"""A policy for the menu, and a trained model as a bot. Users import both from `sb3`."""

import copy
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib.common.maskable.distributions import MaskableCategoricalDistribution
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.preprocessing import get_flattened_obs_dim
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor, create_mlp
from torch import Tensor, nn

from .._support.arrays import Ints
from ..core.actions import ALL_ACTIONS
from ..encoding.decisions import Decisions
from ..encoding.history import TOKEN_SIZES
from ..encoding.moves import MOVE_SIZE, MOVE_SLICES
from ..encoding.observation import OBSERVATION_SIZE

_KEEP_SCALING = (
    'A model\'s file does not hold it: save it too, with games.save("scaling.pkl"), and load both, with '
    'MaskablePPO.load(file, env=VecNormalize.load("scaling.pkl", make_vec_env(...)))'
)


class MenuPolicy(MaskableActorCriticPolicy):
    """A policy for MaskablePPO under a menu: one small network scores every slot from its move's features.

    Give the class to MaskablePPO, which makes the policy. The default network has two layers of 64 ReLUs.
    Under `VecFrameStack` it reads every frame of the position, and the moves of the newest.

    Args:
        observation_space: That of an environment with a menu.
        *args: The action space and the learning rate's schedule, as for `MaskableActorCriticPolicy`.
        **options: The usual `policy_kwargs`, except a features extractor.

    Raises:
        ValueError: If there is no menu, the algorithm does not heed masks, or a features extractor is given.

    Example:
        >>> from sb3_contrib import MaskablePPO
        >>> from daifugo_env.envs.sb3 import MenuPolicy, bot_from, make_vec_env
        >>> games = make_vec_env(4, opponents="heuristic-v0", seed=0, menu=32)
        >>> model = MaskablePPO(MenuPolicy, games, n_steps=16, n_epochs=1, seed=0, device="cpu").learn(64)
        >>> bot_from(model).name
        'MaskablePPO'
    """

    def __init__(self, observation_space: spaces.Space[Any], *args: Any, **options: Any) -> None:
        action_space = args[0] if args else options["action_space"]
        _check_menu(observation_space, action_space)
        if "use_sde" in options:  # which only the algorithms without masks pass
            raise ValueError("MenuPolicy is for sb3_contrib's MaskablePPO, which heeds the mask")
        options = {"activation_fn": nn.ReLU, "features_extractor_class": _Parts} | options
        if options["features_extractor_class"] is not _Parts or options.get("features_extractor_kwargs"):
            raise ValueError(
                "MenuPolicy takes no features_extractor_class or features_extractor_kwargs, since it scores "
                "each move from that move's own features: shape its network with net_arch and activation_fn"
            )
        super().__init__(observation_space, *args, **options)

    def _build_mlp_extractor(self) -> None:
        assert isinstance(self.observation_space, spaces.Dict)
        assert isinstance(self.action_space, spaces.Discrete)
        if isinstance(self.net_arch, dict):
            actor = self.net_arch.get("pi", [])
            critic = self.net_arch.get("vf", [])
        else:
            actor = critic = self.net_arch
        slots = int(self.action_space.n)
        self.mlp_extractor = _Scorer(self.observation_space, slots, actor, critic, self.activation_fn)  # type: ignore[assignment]

    def _build(self, lr_schedule: Any) -> None:
        """Make the scores the logits, where Stable-Baselines3 would give each slot weights of its own."""
        super()._build(lr_schedule)
        nn.init.zeros_(self.mlp_extractor.get_submodule("score").get_parameter("weight"))
        self.action_net = nn.Identity()
        self.optimizer = self.optimizer_class(self.parameters(), lr=lr_schedule(1), **self.optimizer_kwargs)  # type: ignore[call-arg]


def _check_menu(observation_space: spaces.Space[Any], action_space: spaces.Space[Any]) -> None:
    """Raise ValueError unless there is a row of move features for each action, in one frame or several."""
    if not (isinstance(observation_space, spaces.Dict) and "moves" in observation_space.spaces):
        raise ValueError("MenuPolicy needs an environment with a menu, such as menu=32")
    shape = observation_space["moves"].shape or ()
    if (
        not isinstance(action_space, spaces.Discrete)
        or len(shape) != 2
        or shape[0] % action_space.n
        or shape[1] % MOVE_SIZE
    ):
        raise ValueError(
            f"MenuPolicy needs {MOVE_SIZE} move features for each action of {action_space}, as the menu "
            f'gives them, but a wrapper has made "moves" {shape}'
        )


class _Parts(BaseFeaturesExtractor):
    """A features extractor that leaves the observation's parts as they are."""

    def __init__(self, observation_space: spaces.Dict) -> None:
        super().__init__(observation_space, features_dim=1)

    def forward(self, parts: dict[str, Tensor]) -> dict[str, Tensor]:
        return parts


class _Scorer(nn.Module):
    """Scores the slots. The position is encoded once, and added to each move's first layer."""

    history_scale: Tensor

    def __init__(
        self, space: spaces.Dict, slots: int, actor: list[int], critic: list[int], activation: type[nn.Module]
    ) -> None:
        super().__init__()
        # The position is every part but the moves, with any that a wrapper has added after ours.
        ours = [name for name in ("observation", "history") if name in space.spaces]
        self.names = ours + sorted(space.keys() - {*ours, "moves"})
        size = sum(get_flattened_obs_dim(space[name]) for name in self.names)
        self.register_buffer("history_scale", _history_scale(space))

        first, *later = actor or [1]
        self.position = nn.Linear(size, first)
        self.move = nn.Linear(MOVE_SIZE, first)
        self.judge = nn.Sequential(activation(), *create_mlp(first, 0, later, activation))
        self.score = nn.Linear([first, *later][-1], 1, bias=False)
        self.critic = nn.Sequential(*create_mlp(size, 0, critic, activation))
        self.latent_dim_pi = slots
        self.latent_dim_vf = [size, *critic][-1]

    def forward(self, parts: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        return self.forward_actor(parts), self.forward_critic(parts)

    def forward_actor(self, parts: dict[str, Tensor]) -> Tensor:
        # In a stack of frames the newest comes last, on either axis. An older frame's slots held other moves.
        moves = parts["moves"][:, -self.latent_dim_pi :, -MOVE_SIZE:]
        filled = moves[..., MOVE_SLICES["kind"]].any(dim=-1).nonzero(as_tuple=True)  # most slots are empty
        owners = filled[0]
        hidden = self.position(self._position(parts)).index_select(0, owners) + self.move(moves[filled])
        scores = self.score(self.judge(hidden))[:, 0]
        return moves.new_zeros(moves.shape[:2]).index_put(filled, scores)

    def forward_critic(self, parts: dict[str, Tensor]) -> Tensor:
        return self.critic(self._position(parts))

    def _position(self, parts: dict[str, Tensor]) -> Tensor:
        rows = {name: parts[name].flatten(1) for name in self.names}
        if "history" in rows:
            rows["history"] = rows["history"] * self.history_scale
        return torch.cat(list(rows.values()), dim=1)


def _history_scale(space: spaces.Dict) -> Tensor:
    """Return the factors that bring each number of a flattened history between 0 and 1."""
    # The space's own bounds will not do: `VecFrameStack` lays them out otherwise than the frames.
    size = get_flattened_obs_dim(space["history"]) if "history" in space.spaces else 0
    highest = np.resize(np.array(list(TOKEN_SIZES.values())) - 1, size)
    return torch.as_tensor(1 / highest, dtype=torch.float32)


def bot_from(model: Any, *, across_rounds: bool | None = None) -> "ModelBot":
    """Make a bot that plays a MaskablePPO model's likeliest move. It follows any further training.

    Args:
        model: A model that reads the environment's observations as they are, or through `VecNormalize`.
        across_rounds: Whether its history ran on across rounds in training. It must be given for a model that
            has a history but no environment.

    Returns:
        A stateless bot.

    Raises:
        ValueError: If the model is no MaskablePPO, or the bot could not be shown what it was trained on.
    """
    if not isinstance(getattr(model, "policy", None), MaskableActorCriticPolicy):
        raise ValueError(f"model must be a MaskablePPO, which heeds the mask, not {model!r:.60}")
    return ModelBot(model, across_rounds)


def _shapes_read_by(model: Any) -> dict[str, tuple[int, ...]]:
    """Return the shape of each part of the model's observations, if they are the environment's own."""
    space = model.observation_space
    parts = space.spaces if isinstance(space, spaces.Dict) else {"observation": space}
    shapes = {name: part.shape or () for name, part in parts.items()}
    plain: dict[str, tuple[int, ...]] = {"observation": (OBSERVATION_SIZE,)}
    if "moves" in shapes:
        plain["moves"] = (int(model.action_space.n), MOVE_SIZE)
    if shapes.get("history"):
        plain["history"] = (shapes["history"][0], len(TOKEN_SIZES))
    if shapes != plain:
        raise ValueError(
            f"the model must read Daifugo-v1's observations as they are, not {shapes}. A bot has no wrapper, "
            "such as VecFrameStack: for a model that sees the past, give its environment a history"
        )
    return shapes


def _scaling_of(model: Any) -> tuple[Any, float, float] | None:
    """Return the statistics, epsilon and clip of the model's `VecNormalize`, if it scales observations."""
    scaler = model.get_vec_normalize_env()
    if scaler is None:
        if _may_have_lost_scaling(model):
            raise ValueError(f"this model was trained under VecNormalize, and has lost it. {_KEEP_SCALING}")
        return None
    if not scaler.norm_obs:
        return None
    parts = scaler.obs_rms.values() if isinstance(scaler.obs_rms, dict) else [scaler.obs_rms]
    if model.num_timesteps and any(statistics.count < 1 for statistics in parts):
        raise ValueError(f"this model's VecNormalize is a new one, with no statistics. {_KEEP_SCALING}")
    return scaler.obs_rms, scaler.epsilon, scaler.clip_obs


def _may_have_lost_scaling(model: Any) -> bool:
    """Whether a model without a `VecNormalize` once had one, unless that evidently scaled only rewards.

    Its file keeps `_last_original_obs` only if it had one, and `_last_obs` as the policy saw it.
    """
    stored = vars(model)
    if stored["_last_original_obs"] is None:
        return False
    seen = stored["_last_obs"]
    if seen is None:  # Giving it another environment has cleared them.
        return True
    if not isinstance(seen, dict):
        seen = {"observation": seen}
    is_unscaled = ((seen["observation"] >= 0) & (seen["observation"] <= 1)).all()
    if "moves" in seen:
        is_unscaled &= np.isin(seen["moves"][..., MOVE_SLICES["kind"]], (0, 1)).all()
    if "history" in seen:
        is_unscaled &= np.issubdtype(seen["history"].dtype, np.integer)
    return not is_unscaled


class ModelBot:
    """The bot that `bot_from` makes. It holds no environment and no buffer, so it can go to workers."""

    stateless = True

    def __init__(self, model: Any, across_rounds: bool | None) -> None:
        self.name = type(model).__name__
        self.policy = model.policy
        self.width = int(model.action_space.n)
        self.is_dict = isinstance(model.observation_space, spaces.Dict)
        shapes = _shapes_read_by(model)
        self.has_menu = "moves" in shapes
        self.history = shapes["history"][0] if "history" in shapes else None
        self.scaling = _scaling_of(model)
        if self.history and across_rounds is None:
            if model.get_env() is None:
                raise ValueError(
                    "this model has no environment, so say whether its history ran across_rounds"
                )
            across_rounds = model.get_env().get_attr("across_rounds")[0]
        self.across_rounds = bool(across_rounds)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"policy": self._own_policy()}

    def _own_policy(self) -> Any:
        """Return a policy with the same weights, and a distribution of its own.

        A policy keeps its last distribution, which threads and copies cannot share.
        """
        policy = copy.copy(self.policy)
        policy.action_dist = MaskableCategoricalDistribution(self.width)
        return policy

    def _scaled(self, name: str, part: Any) -> Any:
        """Scale one part of the observations as the model's `VecNormalize` does, if it scales that part."""
        if not self.scaling:
            return part
        statistics, epsilon, most = self.scaling
        if self.is_dict:
            statistics = statistics.get(name)
        if not statistics:
            return part
        scaled = (part - statistics.mean) / np.sqrt(statistics.var + epsilon)
        return np.clip(scaled, -most, most).astype(np.float32)

    def act_batch(self, decisions: Decisions) -> Ints:
        """Return the model's likeliest legal action in each position, as an array of shape [positions]."""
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
