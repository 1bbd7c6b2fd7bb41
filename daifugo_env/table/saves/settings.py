"""The person's choices, which are remembered from one run to the next."""

import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from ..._support.arguments import usual_spelling
from ..._support.terminal import printable
from ...core.rules import MAX_PLAYERS, PRESETS, Rules
from ..text.language import LANGUAGES, tr

PACES = {"slow": 1.7, "normal": 1.0, "fast": 0.45}  # how much each speed stretches time
SIZED_PRESETS = ("uecda", "mini")  # which bring their own players and rounds
SWITCHES = ("sound", "auto_pass", "counter", "by_suit", "steady_order", "four_colours", "figures", "hints")
MOST_RULE_SETS = 12
LONGEST_NAME = 12  # of a person, or of a rule set


@dataclass
class Settings:
    rules: Rules = PRESETS["simple"]
    custom: Rules = field(default_factory=Rules)  # what choosing Custom brings back
    levels: tuple[str, ...] = ("easy",) * (MAX_PLAYERS - 1)  # of all opponents, even if fewer play
    speed: str = "normal"
    sound: bool = False
    auto_pass: bool = True
    counter: bool = True
    by_suit: bool = False
    steady_order: bool = False
    four_colours: bool = False
    figures: bool = False  # in hints and reviews, beside the words
    hints: bool = True  # in new matches
    language: str = "system"
    people: tuple[str, ...] = ("",) * MAX_PLAYERS  # by seat; a name takes the seat from its bot
    rule_sets: dict[str, Rules] = field(default_factory=dict)
    practised: dict[str, bool] = field(default_factory=dict)  # each task tried: whether it was solved
    on_change: Callable[["Settings"], None] = field(default=lambda _: None, compare=False, repr=False)

    @property
    def opponents(self) -> tuple[str, ...]:
        return self.levels[: self.rules.players - 1]

    @property
    def pace(self) -> float:
        return PACES[self.speed]

    def preset(self, name: str, **changes: Any) -> Rules:
        """The rules of a preset, a named rule set or "custom". The players and rounds stay if they can."""
        size = {"players": self.rules.players, "rounds": self.rules.rounds}
        named = {kept.casefold(): rules for kept, rules in self.rule_sets.items()}
        if own := self.custom if usual_spelling(name) == "custom" else named.get(name.casefold()):
            with suppress(ValueError):  # its deck may be too small for these players
                return own.replace(**size | changes)
            return own.replace(**changes)
        rules = Rules.preset(name)
        keeps_size = rules.name not in SIZED_PRESETS and self.rules.name != "mini"
        return rules.replace(**size | changes if keeps_size else changes)

    def with_rule_set(self, name: str, rules: Rules) -> dict[str, Rules]:
        """The rule sets with one more, which replaces any of the same name."""
        name = checked_name(name)
        if usual_spelling(name) in (*PRESETS, "custom", "last"):
            raise ValueError(tr("the name {name} is taken", name=name))
        others = {kept: each for kept, each in self.rule_sets.items() if kept.casefold() != name.casefold()}
        if len(others) >= MOST_RULE_SETS:
            raise ValueError(tr("at most {count} rule sets are kept; delete one first", count=MOST_RULE_SETS))
        return others | {name: rules}

    def update(self, **changes: Any) -> None:
        vars(self).update(changes)
        self.on_change(self)

    def record(self, task: str, solved: bool = True) -> None:
        self.update(practised=self.practised | {task: solved})

    def next_speed(self) -> None:
        speeds = list(PACES)
        self.update(speed=speeds[(speeds.index(self.speed) + 1) % len(speeds)])

    def to_dict(self) -> dict[str, Any]:
        return {
            "rules": self.rules.to_dict(),
            "custom": self.custom.to_dict(),
            "rule_sets": {name: rules.to_dict() for name, rules in self.rule_sets.items()},
            "levels": list(self.levels),
            "people": list(self.people),
            "practised": self.practised,
        } | {name: getattr(self, name) for name in ("speed", "language", *SWITCHES)}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Settings":
        for name, choices in (("speed", [*PACES]), ("language", ["system", *LANGUAGES])):
            if data.get(name) not in choices:
                raise ValueError(f'"{name}" must be one of {", ".join(choices)}')
        for name in SWITCHES:
            if not isinstance(data.get(name), bool):
                raise ValueError(f'"{name}" must be true or false')
        if not isinstance(rule_sets := data.get("rule_sets"), dict) or len(rule_sets) > MOST_RULE_SETS:
            raise ValueError(f'"rule_sets" must map at most {MOST_RULE_SETS} names to rules')
        practised = data.get("practised")
        if not isinstance(practised, dict) or not all(isinstance(each, bool) for each in practised.values()):
            raise ValueError('"practised" must map tasks to true or false')
        return cls(
            Rules.from_dict(data.get("rules", ())),
            Rules.from_dict(data.get("custom", ())),
            bot_list(data, "levels", MAX_PLAYERS - 1),
            people=checked_people(data.get("people"), MAX_PLAYERS),
            rule_sets={checked_name(name): Rules.from_dict(rules) for name, rules in rule_sets.items()},
            practised=practised,
            **{name: data[name] for name in ("speed", "language", *SWITCHES)},
        )


def bot_list(data: dict[str, Any], name: str, count: int) -> tuple[str, ...]:
    bots = data.get(name)
    if not isinstance(bots, list) or len(bots) != count or not all(isinstance(bot, str) for bot in bots):
        raise ValueError(f'"{name}" must list {count} bots')
    return tuple(bots)


def checked_name(name: object, taken: Iterable[str] = ()) -> str:
    tidy = " ".join(unicodedata.normalize("NFC", name).split()) if isinstance(name, str) else ""
    if not 0 < len(tidy) <= LONGEST_NAME or printable(tidy) != tidy:
        raise ValueError(tr("a name has 1 to {count} printable characters", count=LONGEST_NAME))
    if tidy.casefold() in map(str.casefold, taken):
        raise ValueError(tr("the name {name} is taken", name=tidy))
    return tidy


def checked_people(names: object, seats: int) -> tuple[str, ...]:
    """A name for each seat. An empty one is a bot's, but for the first seat's, which is "You"."""
    if not isinstance(names, list) or len(names) != seats:
        raise ValueError(f'"people" must list {seats} names')
    people: list[str] = []
    for name in names:
        people.append("" if name == "" else checked_name(name, people))
    return tuple(people)
