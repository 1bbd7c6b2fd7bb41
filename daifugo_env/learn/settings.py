"""Every setting of a training run. Each is a flag."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import numpy as np

from .._support.arguments import usual_spelling
from ..bots.factories import split_name
from ..bots.loading import usual_name
from ..core.rules import Rules, as_rules
from ..runners.pools import as_pool
from .rule_sets import rule_sets

_ABOVE_0 = ("minutes", "checkpoint_seconds", "width", "games", "steps", "learning_rate", "clip", "threads")
_SHARES = ("opponent_share", "gae_lambda", "policy_share", "entropy", "final_entropy")
_AT_LEAST = {"seed": 0, "mix_seed": 0, "belief_weight": 0, "head": 2, "decisions": 1}


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The settings of a training run, which are the flags of `daifugo train` as keyword arguments.

    Only `out` is required. The trained policy ends up in that folder, as `policy.safetensors`.

    Raises:
        ValueError: If a setting is out of its range, or two exclude each other. The error names the flag.

    Example:
        >>> settings = Settings(out=Path("runs/mine"), rules=("simple", "party"), rule_changes={"jokers": 2})
        >>> {rules.jokers for rules in settings.rule_sets()}
        {2}
        >>> Settings(out=Path("runs/mine"), games=0)
        Traceback (most recent call last):
        ValueError: --games must be above 0, not 0
    """

    out: Path
    """The run's folder, for weights, the checkpoint, TensorBoard logs and the learning curve."""
    rules: tuple[str | Rules, ...] = ("standard",)
    """Presets or `Rules`, which share the games equally. everyday, custom and custom-v1 name mixes."""
    rule_changes: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """Fields of `Rules` that are set in every game, such as {"jokers": 2}."""
    players: tuple[int, ...] = ()
    """Table sizes, which share the games equally. By default, each preset keeps its own."""
    minutes: float = 10
    """The budget in minutes. The learning rate and the entropy bonus fall over it."""
    decisions: int | None = None
    """A budget in decisions, in place of minutes. The same seed then gives the same weights."""
    seed: int = 0
    """Fixes the deals, the first weights and the sampled moves."""
    mix_seed: int | None = None
    """Fixes the mixes of custom and custom-v1. By default it is 0, and a resumed run keeps its own."""
    resume: bool = False
    """Go on from the checkpoint in OUT."""
    overwrite: bool = False
    """Replace the run in OUT."""

    network: str | None = None
    """A Torch module of your own, as module:Class, in place of the stock policy."""
    critic: str | None = None
    """A Torch module of your own, as module:Class, in place of the stock critic."""
    start_from: str | None = None
    """A shipped bot or a weights file to begin with, in place of random weights. The stock networks then
    take their sizes from it."""
    opponents: tuple[str, ...] = ()
    """Bots to play against in some of the games. The name past stands for earlier versions of the learner."""
    opponent_weights: tuple[float, ...] = ()
    """A weight for each opponent, by which the opponents' seats are drawn for each match. The weights may
    change on --resume. Without them, a game keeps one opponent throughout."""
    opponent_share: float = 0.25
    """The share of games in which the learner has one seat and opponents have the rest."""
    place_values: tuple[float, ...] = (1, -1)
    """Rewards from first place to last, interpolated for each table size."""
    title_values: bool = False
    """In place of --place-values, reward each place with what its title brings in later rounds too. That is
    measured for each set of rules as the run starts."""
    yardstick: str = "heuristic"
    """The bot that the periodic scores are against."""
    checkpoint_seconds: float = 40
    """The seconds between checkpoints. Under a budget in minutes, each checkpoint is also scored."""

    width: int = 192
    """The width of the layers that encode a position, in the stock policy and critic."""
    head: int = 128
    """The width of the layer that scores each move."""
    move_features: Literal["all", "plain"] = "all"
    """Which move features the stock policy reads. With plain, it reads those that say which move it is, and
    not the hand-made ones that judge it."""
    games: int = 2048
    """How many games each process plays at once. One decision from each makes a minibatch."""
    steps: int = 16
    """How many decisions each game makes in one rollout."""
    learning_rate: float = 4e-3
    """The learning rate at the start. It falls to 0."""
    entropy: float = 0.1
    """The weight of the entropy bonus at the start."""
    final_entropy: float = 0.02
    """The weight of the entropy bonus at the end."""
    clip: float = 0.2
    """PPO's limit on the change in a move's probability."""
    gae_lambda: float = 0.7
    """GAE's lambda, applied at every seat's decision. There is no discount within a round."""
    policy_share: float = 0.25
    """The share of decisions that the policy learns from, drawn by priority sampling."""
    belief_weight: float = 0.5
    """The weight of the loss for predicting who holds the unseen cards."""

    device: str = "cpu"
    """The Torch device of the networks, such as cuda. The games themselves always run on the CPU."""
    precision: Literal["auto", "bfloat16", "float32"] = "auto"
    """What the networks compute in. With auto, the stock ones use bfloat16 where the hardware has it."""
    threads: int = 1
    """How many threads each process uses. More processes use cores better than more threads do."""

    def __post_init__(self) -> None:
        self._respell()
        self._check_numbers()
        self._check_networks()
        if self.opponent_weights:
            if len(self.opponent_weights) != len(self.opponents):
                raise ValueError("--opponent-weights needs one number for each of --opponents")
            as_pool(dict(enumerate(self.opponent_weights)))  # which checks the weights
        if self.resume and self.overwrite:
            raise ValueError("--resume and --overwrite exclude each other")
        if "players" in self.rule_changes:
            raise ValueError("give table sizes as players, not among rule_changes")
        self.rule_sets()  # which checks the rules

    def rule_sets(self) -> list[Rules]:
        """Return the rules of the run's games.

        Returns:
            A list of `Rules`, as `BatchEnv` takes a mix: game i plays entry i modulo the list's length.
        """
        return rule_sets(self.rules, self.players, self.rule_changes, self.mix_seed or 0)

    def _respell(self) -> None:
        """Give each setting one spelling, or a run would not resume under another."""
        rules = [self.rules] if isinstance(self.rules, str | Rules) else self.rules
        start_from = usual_name(str(self.start_from)) if self.start_from else self.start_from
        usual = {
            "out": Path(self.out),
            "rules": tuple(
                usual_spelling(each) if isinstance(each, str) else as_rules(each) for each in rules
            ),
            "rule_changes": dict(self.rule_changes),
            "opponents": tuple(map(_usual_player, self.opponents)),
            "yardstick": usual_name(self.yardstick),
            "start_from": start_from,
            "network": self.network or split_name(start_from).factory,
        }
        if isinstance(self.opponents, Mapping):  # a pool, as the arena takes one
            usual["opponent_weights"] = tuple(self.opponents.values())
        for name, value in usual.items():
            object.__setattr__(self, name, value)

    def _check_numbers(self) -> None:
        for name, value in vars(self).items():
            if isinstance(value, float | np.floating) and not math.isfinite(value):
                raise ValueError(f"{flag(name)} must be a finite number, not {value}")
            if name in _ABOVE_0 and not value > 0:
                raise ValueError(f"{flag(name)} must be above 0, not {value}")
            if name in _SHARES and not 0 <= value <= 1:
                raise ValueError(f"{flag(name)} must be from 0 to 1, not {value}")
            if name in _AT_LEAST and value is not None and not value >= _AT_LEAST[name]:
                raise ValueError(f"{flag(name)} must be {_AT_LEAST[name]} or more, not {value}")
        if self.decisions is not None and self.minutes != Settings.minutes:
            raise ValueError("--minutes and --decisions exclude each other")
        if len(self.place_values) < 2 or not all(map(math.isfinite, self.place_values)):
            raise ValueError("--place-values needs at least two numbers, for first place and for last")
        if self.title_values and tuple(self.place_values) != Settings.place_values:
            raise ValueError("--place-values and --title-values exclude each other")

    def _check_networks(self) -> None:
        if self.move_features not in ("all", "plain"):
            raise ValueError(f"--move-features must be all or plain, not {self.move_features!r}")
        for name in ("network", "critic"):
            given = getattr(self, name)
            if given is not None and split_name(given) != (given, None):  # a factory, with no file
                raise ValueError(
                    f"{flag(name)} takes module:Class, not {given!r:.80}; weights go in --start-from"
                )
        unused = ["head", "move_features", "belief_weight"] if self.network else []
        if self.network and self.critic:
            unused.append("width")
        for name in unused:
            if getattr(self, name) != getattr(Settings, name):
                raise ValueError(
                    f"{flag(name)} is for the stock network, and would not change {self.network}"
                )


def _usual_player(name: str) -> str:
    return "past" if usual_spelling(str(name)) == "past" else usual_name(name)


def flag(name: str) -> str:
    """Return a setting's flag, such as `--mix-seed` for `mix_seed`."""
    return "--" + name.replace("_", "-")
