"""The command `daifugo train`."""

from dataclasses import dataclass, field, fields
from typing import Annotated, Any

import tyro

from .._support.errors import require
from .._support.terminal import leave
from ..learn import Settings
from .flags import RuleChanges, parse

Switch = tyro.conf.FlagCreatePairsOff[bool]  # a flag with no --no- form


@dataclass(frozen=True, kw_only=True)
class TrainFlags(Settings):
    """Train a policy by self-play. It ends up in OUT/policy.safetensors."""

    rules: tuple[str, ...] = ("standard",)
    """Presets, which share the games equally. Also everyday (simple, standard, tournament and all-in),
    custom (random mixes of the common house rules) and custom-v1 (of all settings)."""
    rule_changes: Annotated[Any, tyro.conf.Suppress] = field(default_factory=dict)
    resume: Switch = False
    """Go on from the checkpoint in OUT."""
    overwrite: Switch = False
    """Replace the run in OUT."""
    title_values: Switch = False
    """In place of --place-values, reward each place with what its title brings in later rounds too. That is
    measured for each set of rules as the run starts."""
    changes: RuleChanges = field(default_factory=RuleChanges)

    def __post_init__(self) -> None:
        """Check nothing yet. The checks run in `settings()`, once the changes to the rules are in place."""

    def settings(self) -> Settings:
        """Return the settings that the flags stand for."""
        values = {each.name: getattr(self, each.name) for each in fields(Settings)}
        values["rule_changes"] = self.changes.changes()
        return Settings(**values)


def main(argv: list[str]) -> None:
    """Train as the flags say. A run that a signal stops exits with 128 plus its number."""
    settings = parse(TrainFlags, argv, "train").settings()
    loop = require("daifugo_env.learn.loop")
    stop = loop.spend_budget(settings)
    if stop != loop.FINISHED:
        leave(stop)
