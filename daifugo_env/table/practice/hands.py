"""The guided hands of `hands.toml`: the basics, and one for each house rule."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...core.rules import Rules
from ...match.game import Game
from ..text.glossary import HOUSE_RULES
from ..text.language import mark, tr
from ..text.words import rule_name

BASICS = ("beating", "sets", "jokers", "going_out", "exchange")


@dataclass(frozen=True)
class GuidedHand:
    """A short deal that teaches one thing, step by step. The head of `hands.toml` explains the fields."""

    id: str
    hands: list[str]
    steps: list[str]
    title: str = ""
    about: str = ""
    end: str = mark("Well played.")
    rules: dict[str, Any] = field(default_factory=dict)
    leader: int | None = None
    previous: list[int] | None = None
    exchange: bool = False

    @property
    def key(self) -> str:
        """Its name in `Settings.practised`."""
        return f"hand {self.id}"

    @property
    def name(self) -> str:
        """Its title, or else its house rule's name."""
        return tr(self.title) or rule_name(HOUSE_RULES[self.id])

    @property
    def introduction(self) -> str:
        """What it is about, or else its house rule's help."""
        return tr(self.about or HOUSE_RULES[self.id].help)

    def deal(self) -> Game:
        """Return the game at its start, under the Simple rules with its house rule and what that needs."""
        switches = {}
        rule = HOUSE_RULES.get(self.id)
        if rule and rule.is_switch:
            switches[self.id] = True
            if rule.needs:
                switches[rule.needs] = True
        rules = Rules.preset("simple", players=len(self.hands), rounds=1, **switches, **self.rules)
        return Game.from_hands(rules, self.hands, self.leader, self.previous, self.exchange)

    def script(self) -> Iterator[tuple[list[str], str]]:
        """Yield each step's moves, with a note in English if they are the person's."""
        for step in self.steps:
            moves, _, note = step.partition(" | ")
            yield moves.split(", "), note


_DATA = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
HANDS = {id: GuidedHand(id, **data) for id, data in _DATA.items()}
