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
SIZED_PRESETS = ("uecda", "mini")  # These bring their own players and rounds.
SWITCHES = ("sound", "auto_pass", "counter", "by_suit", "steady_order", "four_colours", "figures", "hints")
_PLAIN_FIELDS = ("speed", "language", *SWITCHES)  # These are stored just as they are.
MOST_RULE_SETS = 12
LONGEST_NAME = 12  # of a person, or of a rule set


@dataclass
class Settings:
    """All that the person has chosen, and what they have practised. Change it with `update`, which saves it.

    Attributes:
        rules: The rules for the next match.
        custom: The rules that choosing Custom brings back.
        levels: A bot for every opponent's seat, even if fewer play.
        speed: How quickly the bots' moves go by, as one of `PACES`.
        sound: Whether there are sound effects.
        auto_pass: Whether the table passes for a person who has no other move.
        counter: Whether the unseen cards are counted on the screen.
        by_suit: Whether a hand is sorted by suit.
        steady_order: Whether a hand keeps its order under jack back.
        four_colours: Whether diamonds are blue and clubs green.
        figures: Whether hints and reviews have figures beside their words.
        hints: Whether new matches allow hints.
        language: One of `LANGUAGES`, or "system".
        people: A name or "" for each seat. A name takes the seat from its bot.
        rule_sets: The rules that the person has kept, by the names that they gave.
        practised: Whether each task that has been tried was solved.
        on_change: Called after each `update`.
    """

    rules: Rules = PRESETS["simple"]
    custom: Rules = field(default_factory=Rules)
    levels: tuple[str, ...] = ("easy",) * (MAX_PLAYERS - 1)
    speed: str = "normal"
    sound: bool = False
    auto_pass: bool = True
    counter: bool = True
    by_suit: bool = False
    steady_order: bool = False
    four_colours: bool = False
    figures: bool = False
    hints: bool = True
    language: str = "system"
    people: tuple[str, ...] = ("",) * MAX_PLAYERS
    rule_sets: dict[str, Rules] = field(default_factory=dict)
    practised: dict[str, bool] = field(default_factory=dict)
    on_change: Callable[["Settings"], None] = field(default=lambda _: None, compare=False, repr=False)

    @property
    def opponents(self) -> tuple[str, ...]:
        """The bots for the seats that the present rules have."""
        return self.levels[: self.rules.players - 1]

    @property
    def pace(self) -> float:
        """The factor by which the chosen speed stretches time."""
        return PACES[self.speed]

    def preset(self, name: str, **changes: Any) -> Rules:
        """Return the rules of a preset, a named rule set or "custom", with any changes.

        The present numbers of players and rounds stay, if they can.
        """
        at_present_size = {"players": self.rules.players, "rounds": self.rules.rounds} | changes
        if own := self._own_rules(name):
            with suppress(ValueError):  # Its deck may be too small for these players.
                return own.replace(**at_present_size)
            return own.replace(**changes)
        rules = Rules.preset(name)
        if rules.name in SIZED_PRESETS or self.rules.name == "mini":
            return rules.replace(**changes)
        return rules.replace(**at_present_size)

    def _own_rules(self, name: str) -> Rules | None:
        """Return the custom rules, or the person's rule set of this name in any case, if there is one."""
        if usual_spelling(name) == "custom":
            return self.custom
        by_name = {kept.casefold(): rules for kept, rules in self.rule_sets.items()}
        return by_name.get(name.casefold())

    def with_rule_set(self, name: str, rules: Rules) -> dict[str, Rules]:
        """Return the rule sets with one more, which replaces any of the same name."""
        name = checked_name(name)
        if usual_spelling(name) in (*PRESETS, "custom", "last"):
            raise ValueError(tr("the name {name} is taken", name=name))
        others = {kept: each for kept, each in self.rule_sets.items() if kept.casefold() != name.casefold()}
        if len(others) >= MOST_RULE_SETS:
            raise ValueError(tr("at most {count} rule sets are kept; delete one first", count=MOST_RULE_SETS))
        return others | {name: rules}

    def update(self, **changes: Any) -> None:
        """Change these fields, and call `on_change`."""
        vars(self).update(changes)
        self.on_change(self)

    def record(self, task: str, solved: bool = True) -> None:
        """Record that a task was tried, and whether it was solved."""
        self.update(practised=self.practised | {task: solved})

    def next_speed(self) -> None:
        """Change to the next speed, and from the last to the first."""
        speeds = list(PACES)
        self.update(speed=speeds[(speeds.index(self.speed) + 1) % len(speeds)])

    def to_dict(self) -> dict[str, Any]:
        """Return the settings as JSON data."""
        return {
            "rules": self.rules.to_dict(),
            "custom": self.custom.to_dict(),
            "rule_sets": {name: rules.to_dict() for name, rules in self.rule_sets.items()},
            "levels": list(self.levels),
            "people": list(self.people),
            "practised": self.practised,
            **{name: getattr(self, name) for name in _PLAIN_FIELDS},
        }

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Settings":
        """Read the settings from their file's data. Raise ValueError if any of it is wrong."""
        for name, choices in (("speed", [*PACES]), ("language", ["system", *LANGUAGES])):
            if data.get(name) not in choices:
                raise ValueError(f'"{name}" must be one of {", ".join(choices)}')
        for name in SWITCHES:
            if not isinstance(data.get(name), bool):
                raise ValueError(f'"{name}" must be true or false')
        rule_sets = data.get("rule_sets")
        if not isinstance(rule_sets, dict) or len(rule_sets) > MOST_RULE_SETS:
            raise ValueError(f'"rule_sets" must map at most {MOST_RULE_SETS} names to rules')
        practised = data.get("practised")
        if not isinstance(practised, dict) or not all(isinstance(each, bool) for each in practised.values()):
            raise ValueError('"practised" must map tasks to true or false')
        return cls(
            rules=Rules.from_dict(data.get("rules", ())),
            custom=Rules.from_dict(data.get("custom", ())),
            levels=bot_list(data, "levels", MAX_PLAYERS - 1),
            people=checked_people(data.get("people"), MAX_PLAYERS),
            rule_sets={checked_name(name): Rules.from_dict(rules) for name, rules in rule_sets.items()},
            practised=practised,
            **{name: data[name] for name in _PLAIN_FIELDS},
        )


def bot_list(data: dict[str, Any], name: str, count: int) -> tuple[str, ...]:
    """Return the bots' names that a file has under `name`. Raise ValueError unless there are `count`."""
    bots = data.get(name)
    if not isinstance(bots, list) or len(bots) != count or not all(isinstance(bot, str) for bot in bots):
        raise ValueError(f'"{name}" must list {count} bots')
    return tuple(bots)


def checked_name(name: object, taken: Iterable[str] = ()) -> str:
    """Return a name with its spaces tidied. Raise ValueError if it cannot be shown, or is `taken`."""
    tidy = " ".join(unicodedata.normalize("NFC", name).split()) if isinstance(name, str) else ""
    if not 0 < len(tidy) <= LONGEST_NAME or printable(tidy) != tidy:
        raise ValueError(tr("a name has 1 to {count} printable characters", count=LONGEST_NAME))
    if tidy.casefold() in map(str.casefold, taken):
        raise ValueError(tr("the name {name} is taken", name=tidy))
    return tidy


def checked_people(names: object, seats: int) -> tuple[str, ...]:
    """Return a checked name for each seat. An empty name means a bot, or "You" in the first seat."""
    if not isinstance(names, list) or len(names) != seats:
        raise ValueError(f'"people" must list {seats} names')
    people: list[str] = []
    for name in names:
        people.append("" if name == "" else checked_name(name, taken=people))
    return tuple(people)
