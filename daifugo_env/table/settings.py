"""The person's choices, which are remembered from one run to the next."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from .._support.arguments import usual_spelling
from ..core.rules import MAX_PLAYERS, Rules

PACES = {"slow": 1.7, "normal": 1.0, "fast": 0.45}  # how much each speed stretches time
SIZED_PRESETS = ("uecda", "mini")  # which bring their own players and rounds


@dataclass
class Settings:
    rules: Rules = field(default_factory=Rules)
    custom: Rules = field(default_factory=Rules)  # what choosing Custom brings back
    levels: tuple[str, ...] = (
        "easy",
        "normal",
        "normal",
        "hard",
    )  # of all four opponents, even if fewer play
    speed: str = "normal"
    sound: bool = False
    on_change: Callable[["Settings"], None] = field(default=lambda _: None, compare=False, repr=False)

    @property
    def opponents(self) -> tuple[str, ...]:
        return self.levels[: self.rules.players - 1]

    @property
    def pace(self) -> float:
        return PACES[self.speed]

    def preset(self, name: str, **changes: Any) -> Rules:
        """The rules that choosing a preset, or "custom", gives. The players and rounds stay if they can."""
        size = {"players": self.rules.players, "rounds": self.rules.rounds}
        if usual_spelling(name) == "custom":
            with suppress(ValueError):  # its deck may be too small for these players
                return self.custom.replace(**size | changes)
            return self.custom.replace(**changes)
        rules = Rules.preset(name)
        keeps_size = rules.name not in SIZED_PRESETS and self.rules.name != "mini"
        return rules.replace(**size | changes if keeps_size else changes)

    def update(self, **changes: Any) -> None:
        vars(self).update(changes)
        self.on_change(self)

    def next_speed(self) -> None:
        speeds = list(PACES)
        self.update(speed=speeds[(speeds.index(self.speed) + 1) % len(speeds)])

    def to_dict(self) -> dict[str, Any]:
        rules = {"rules": self.rules.to_dict(), "custom": self.custom.to_dict()}
        return rules | {"levels": list(self.levels), "speed": self.speed, "sound": self.sound}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Settings":
        speed, sound = data.get("speed"), data.get("sound")
        if not isinstance(speed, str) or speed not in PACES:
            raise ValueError(f'"speed" must be one of {", ".join(PACES)}')
        if not isinstance(sound, bool):
            raise ValueError('"sound" must be true or false')
        rules, custom = (Rules.from_dict(data.get(name, ())) for name in ("rules", "custom"))
        return cls(rules, custom, bot_list(data, "levels", MAX_PLAYERS - 1), speed, sound)


def bot_list(data: dict[str, Any], name: str, count: int) -> tuple[str, ...]:
    bots = data.get(name)
    if not isinstance(bots, list) or len(bots) != count or not all(isinstance(bot, str) for bot in bots):
        raise ValueError(f'"{name}" must list {count} bots')
    return tuple(bots)
