"""What the commands' flags have in common."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, make_dataclass
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import tyro

from ..core.declarations import Declaration
from ..core.rules import DECLARATIONS, Rules

Flags = TypeVar("Flags")


@dataclass(frozen=True, kw_only=True)
class _Changes:
    """The base of a dataclass that has a flag for each of some rules."""

    def changes(self) -> dict[str, Any]:
        """Return the fields of `Rules` whose flags were given."""
        values = {name: getattr(self, name, None) for name in DECLARATIONS}
        return {name: value for name, value in values.items() if value is not None}


@dataclass(frozen=True, kw_only=True)
class _Preset(_Changes):
    """The base of a dataclass that also has `--rules`, for the preset that the other flags change."""

    rules: str = "standard"
    """The preset: simple, standard, tournament, all-in, uecda, president, party, local or mini."""

    def build(self) -> Rules:
        """Return the preset with the changes that were given."""
        return Rules.preset(self.rules, **self.changes())


def _flag(declared: Declaration) -> Any:
    """Return the type of a rule's flag, with its help. None stands for a flag that was left out."""
    if declared.is_switch:
        return Annotated[bool | None, tyro.conf.arg(help=declared.help)]
    return Annotated[int | None, tyro.conf.arg(help=f"{declared.help} It can be {declared.choices}.")]


def _with_flags(base: type, name: str, about: str, rules: Iterable[str]) -> type:
    """Return a dataclass that adds a flag for each of these rules."""
    flags = [(rule, _flag(DECLARATIONS[rule]), None) for rule in rules]
    namespace = {"__doc__": about, "__module__": __name__}
    return make_dataclass(name, flags, bases=(base,), namespace=namespace, frozen=True, kw_only=True)


if TYPE_CHECKING:  # A type checker cannot follow a class that is made as the program runs.
    RuleFlags = _Preset
    RuleChanges = _Changes
else:
    RuleFlags = _with_flags(_Preset, "RuleFlags", "A preset, and any change to it.", DECLARATIONS)
    # The trainer's --rules and --players are lists of its own.
    _BUT_PLAYERS = [rule for rule in DECLARATIONS if rule != "players"]
    RuleChanges = _with_flags(_Changes, "RuleChanges", "Changes to the rules of every game.", _BUT_PLAYERS)


def parse(flags: type[Flags], argv: Sequence[str], command: str) -> Flags:
    """Parse a command's arguments into its dataclass of flags.

    Nested flags, such as those of a `RuleFlags` field, get no prefix.
    """
    config = (tyro.conf.OmitArgPrefixes, tyro.conf.DisallowNone)
    return tyro.cli(flags, args=list(argv), prog=f"daifugo {command}", config=config)
