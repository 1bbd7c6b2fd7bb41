"""What the commands' flags have in common."""

from collections.abc import Sequence
from dataclasses import dataclass, make_dataclass
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import tyro

from ..core.declarations import Declaration
from ..core.rules import DECLARATIONS, Rules

Flags = TypeVar("Flags")


@dataclass(frozen=True, kw_only=True)
class _Preset:
    rules: str = "standard"
    """simple, standard, tournament, all-in, uecda, president, party, local or mini."""

    def changes(self) -> dict[str, Any]:
        return {name: value for name in DECLARATIONS if (value := getattr(self, name)) is not None}

    def build(self) -> Rules:
        return Rules.preset(self.rules, **self.changes())


def _flag(declared: Declaration) -> Any:
    if declared.is_switch:
        return Annotated[bool | None, tyro.conf.arg(help=declared.help)]
    return Annotated[int | None, tyro.conf.arg(help=f"{declared.help} It can be {declared.choices}.")]


if TYPE_CHECKING:
    RuleFlags = _Preset
else:
    _FLAGS = [(name, _flag(declared), None) for name, declared in DECLARATIONS.items()]
    _ABOUT = {"__doc__": "A preset, and any change to it.", "__module__": __name__}
    RuleFlags = make_dataclass(
        "RuleFlags", _FLAGS, bases=(_Preset,), namespace=_ABOUT, frozen=True, kw_only=True
    )


def parse(flags: type[Flags], argv: Sequence[str], command: str) -> Flags:
    """Nested flags, such as a `RuleFlags` field's, get no prefix."""
    config = (tyro.conf.OmitArgPrefixes, tyro.conf.DisallowNone)
    return tyro.cli(flags, args=list(argv), prog=f"daifugo {command}", config=config)
