"""Every setting of a training run. Each is a flag."""

import math
import random
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from .._support.arguments import usual_spelling
from ..bots.loading import usual_name
from ..core.mixes import random_common_mix, random_mix
from ..core.rules import Rules
from ..runners.pools import as_pool

EVERYDAY = ("simple", "standard", "tournament", "all-in")
CUSTOM_MIXES = 96


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Train a policy by PPO self-play. It ends up in OUT/policy.safetensors."""

    out: Path
    """The run's folder, for weights, the checkpoint, TensorBoard logs and the learning curve."""
    rules: tuple[str, ...] = ("standard",)
    """Presets, which share the games equally. Also everyday (simple, standard, tournament and all-in),
    custom (random mixes of the common house rules) and custom-v1 (of all settings)."""
    players: tuple[int, ...] = ()
    """Table sizes. By default, each preset's own."""
    minutes: float = 10
    """The time budget. The learning rate and the entropy bonus fall over it."""
    decisions: int | None = None
    """A budget in decisions, in place of minutes. The same seed then gives the same weights."""
    seed: int = 0
    """For the deals, the first weights and the sampled moves."""
    resume: bool = False
    """Go on from the checkpoint in OUT."""
    overwrite: bool = False
    """Replace the run in OUT."""

    start_from: str | None = None
    """A shipped bot or a weights file to begin with, in place of random weights. It sets the sizes."""
    opponents: tuple[str, ...] = ()
    """Fixed bots, or past (earlier versions of the learner), to mix in."""
    opponent_weights: tuple[float, ...] = ()
    """One for each opponent, by which each of their seats is drawn for each match. They may change on
    --resume. Without them, a game keeps one opponent."""
    opponent_share: float = 0.25
    """The share of games in which the learner has one seat and opponents have the rest."""
    place_values: tuple[float, ...] = (1, -1)
    """Rewards from first place to last, interpolated for each table size."""
    yardstick: str = "heuristic"
    """The bot that the periodic scores are against."""
    checkpoint_seconds: float = 40
    """The time between checkpoints. Under a budget in minutes, each has a score."""

    width: int = 192
    """The width of the layers that encode a position, in the policy and the critic."""
    head: int = 128
    """The width of the layer that scores each move."""
    move_features: Literal["all", "plain"] = "all"
    """plain keeps only those that say which move it is, and leaves out the hand-made ones that judge it."""
    games: int = 2048
    """Played at once in each process. One decision from each makes a minibatch."""
    steps: int = 16
    """Decisions in each game in one rollout."""
    learning_rate: float = 4e-3
    """At the start. It falls to 0."""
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
    """Such as cuda. The games themselves always run on the CPU."""
    precision: Literal["auto", "bfloat16", "float32"] = "auto"
    """auto takes bfloat16 where the hardware has it."""
    threads: int = 1
    """For each process. More processes use cores better than more threads do."""

    def __post_init__(self) -> None:
        if isinstance(self.opponents, Mapping):  # a pool, as the arena takes one
            object.__setattr__(self, "opponent_weights", tuple(self.opponents.values()))
        # One spelling, or a run would not resume under another.
        for name, usual in (
            ("rules", tuple(map(usual_spelling, self.rules))),
            ("opponents", tuple(map(_usual_player, self.opponents))),
            ("yardstick", usual_name(self.yardstick)),
            ("start_from", self.start_from and usual_name(self.start_from)),
        ):
            object.__setattr__(self, name, usual)
        for name, value in vars(self).items():
            if isinstance(value, float | np.floating) and not math.isfinite(value):
                raise ValueError(f"{flag(name)} must be a finite number, not {value}")
        for name in (
            "minutes",
            "checkpoint_seconds",
            "width",
            "games",
            "steps",
            "learning_rate",
            "clip",
            "threads",
        ):
            if not getattr(self, name) > 0:
                raise ValueError(f"{flag(name)} must be above 0, not {getattr(self, name)}")
        for name in ("opponent_share", "gae_lambda", "policy_share", "entropy", "final_entropy"):
            if not 0 <= getattr(self, name) <= 1:
                raise ValueError(f"{flag(name)} must be from 0 to 1, not {getattr(self, name)}")
        for name, least in (("seed", 0), ("belief_weight", 0), ("head", 2)):
            if not getattr(self, name) >= least:
                raise ValueError(f"{flag(name)} must be {least} or more, not {getattr(self, name)}")
        if self.decisions is not None:
            if not self.decisions >= 1:
                raise ValueError(f"--decisions must be 1 or more, not {self.decisions}")
            if self.minutes != Settings.minutes:
                raise ValueError("--minutes and --decisions exclude each other")
        if len(self.place_values) < 2 or not all(map(math.isfinite, self.place_values)):
            raise ValueError("--place-values needs at least two numbers, for first place and for last")
        if self.move_features not in ("all", "plain"):
            raise ValueError(f"--move-features must be all or plain, not {self.move_features!r}")
        if self.opponent_weights:
            if len(self.opponent_weights) != len(self.opponents):
                raise ValueError("--opponent-weights needs one number for each of --opponents")
            as_pool(dict(enumerate(self.opponent_weights)))
        if self.resume and self.overwrite:
            raise ValueError("--resume and --overwrite exclude each other")
        self.rule_sets()

    def rule_sets(self) -> list[Rules]:
        """The rules of the games, as `BatchEnv` takes a mix."""
        names = [each for name in self.rules for each in (EVERYDAY if name == "everyday" else [name])]
        if not names:
            raise ValueError("--rules needs at least one preset")
        # Each kind of mix has its own generator, so that neither shifts the other's draws.
        common_rng, all_rng, mix = random.Random(self.seed), random.Random(f"custom-v1 {self.seed}"), []
        for index in range(CUSTOM_MIXES):
            players = self.players[index % len(self.players)] if self.players else None
            for name in names:
                if name == "custom-v1":
                    rules = random_mix(all_rng, players)
                else:
                    rules = random_common_mix(common_rng) if name == "custom" else _preset(name)
                mix.append(rules if players is None or rules.uecda else rules.replace(players=players))
        return mix


def _preset(name: str) -> Rules:
    try:
        return Rules.preset(name)
    except ValueError as error:
        raise ValueError(f"{error}, everyday, custom or custom-v1") from None


def _usual_player(name: str) -> str:
    return "past" if usual_spelling(str(name)) == "past" else usual_name(name)


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")
