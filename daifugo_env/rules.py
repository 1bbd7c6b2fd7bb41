"""The settings of a match, and the named presets."""

import operator
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from types import MappingProxyType
from typing import Any

from .actions import ALL_ACTIONS, EVERYDAY_ACTIONS, UECDA_ACTIONS

MAX_PLAYERS = 5
_NUMBERS: dict[str, Sequence[int]] = {
    "players": (3, 4, MAX_PLAYERS),
    "rounds": range(1, 1001),
    "jokers": (0, 1, 2),
    "straight_revolution": (0, 4, 5),
}
_TITLES = {
    3: ("Rich", "Commoner", "Poor"),
    4: ("Tycoon", "Rich", "Poor", "Pauper"),
    5: ("Tycoon", "Rich", "Commoner", "Poor", "Pauper"),
}
_UECDA: dict[str, Any] = {
    "players": 5,
    "jack_back": False,
    "straight_revolution": 5,
    "diamond_three_leads": True,
    "uecda": True,
}


@dataclass(frozen=True, kw_only=True)
class Rules:
    """The defaults are the `standard` preset. docs/rules.md explains each field."""

    players: int = 4
    rounds: int = 4
    jokers: int = 1
    straights: bool = True
    revolution: bool = True
    eight_cut: bool = True
    suit_lock: bool = True
    spade_three: bool = True
    jack_back: bool = True
    dethroning: bool = False
    forbidden_finish: bool = False
    five_skip: bool = False
    seven_give: bool = False
    nine_reverse: bool = False
    ten_discard: bool = False
    straight_revolution: int = 0
    diamond_three_leads: bool = False
    uecda: bool = False

    def __post_init__(self) -> None:
        for field in fields(self):
            object.__setattr__(self, field.name, _checked(field.name, getattr(self, field.name)))
        if self.uecda:
            for field in fields(self):
                fixed = _UECDA.get(field.name, field.default)
                if field.name != "rounds" and getattr(self, field.name) != fixed:
                    raise ValueError(
                        f"uecda admits no change but rounds: {field.name} must be {fixed}, "
                        f"not {getattr(self, field.name)}"
                    )

    @classmethod
    def preset(cls, name: str = "standard", /, **changes: Any) -> "Rules":
        if not isinstance(name, str) or name not in PRESETS:
            raise ValueError(f"unknown preset {name!r}; choose from {', '.join(PRESETS)}")
        return PRESETS[name].replace(**changes)

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> "Rules":
        if not isinstance(values, Mapping):
            raise ValueError(f"rules must map fields to values, not be a {type(values).__name__}")
        return cls().replace(**values)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def replace(self, /, **changes: Any) -> "Rules":
        names = [field.name for field in fields(self)]
        for name in changes:
            if name not in names:
                raise ValueError(f"unknown rule {name!r}; choose from {', '.join(names)}")
        return replace(self, **changes) if changes else self

    @property
    def name(self) -> str:
        """The preset with these house rules, whatever the players and rounds, or "custom"."""
        for name, preset in PRESETS.items():
            if preset.to_dict() | {"players": self.players, "rounds": self.rounds} == self.to_dict():
                return name
        return "custom"

    @property
    def num_actions(self) -> int:
        """How much of the action table these rules need."""
        if self.jokers == 2:
            return ALL_ACTIONS
        return UECDA_ACTIONS if self.uecda else EVERYDAY_ACTIONS

    @property
    def titles(self) -> tuple[str, ...]:
        """By place, first to last."""
        return _TITLES[self.players]

    @property
    def points(self) -> tuple[int, ...]:
        """By place, first to last."""
        return tuple(self.players - 1 - place + self.uecda for place in range(self.players))


def _checked(name: str, value: Any) -> int:
    if name not in _NUMBERS:
        if type(value).__name__ not in ("bool", "bool_"):  # NumPy's will do
            raise ValueError(f"{name} must be True or False, not {value!r}")
        return bool(value)
    valid = _NUMBERS[name]
    if isinstance(value, bool) or not hasattr(value, "__index__") or operator.index(value) not in valid:
        choices = f"from {valid[0]} to {valid[-1]}" if len(valid) > 3 else "{}, {} or {}".format(*valid)
        raise ValueError(f"{name} must be {choices}, not {value!r}")
    return operator.index(value)


def as_rules(rules: "str | Rules", **changes: Any) -> Rules:
    """What every entry point accepts: a preset's name or a `Rules`, and fields that override it."""
    return rules.replace(**changes) if isinstance(rules, Rules) else Rules.preset(rules, **changes)


PRESETS: Mapping[str, Rules] = MappingProxyType(
    {
        "simple": Rules(
            straights=False,
            revolution=False,
            eight_cut=False,
            suit_lock=False,
            spade_three=False,
            jack_back=False,
        ),
        "standard": Rules(),
        "tournament": Rules(jack_back=False, dethroning=True, forbidden_finish=True),
        "all-in": Rules(
            dethroning=True,
            forbidden_finish=True,
            five_skip=True,
            seven_give=True,
            nine_reverse=True,
            ten_discard=True,
        ),
        "uecda": Rules(rounds=100, **_UECDA),
    }
)
