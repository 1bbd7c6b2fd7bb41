"""What the commands' flags have in common."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, TypeVar

import tyro

from ..rules import Rules

Settings = TypeVar("Settings")


@dataclass(frozen=True, kw_only=True)
class RuleFlags:
    """A preset, and any change to it."""

    rules: str = "standard"
    """simple, standard, tournament, all-in or uecda."""
    players: int | None = None
    """3, 4 or 5."""
    rounds: int | None = None
    """Rounds in a match, 1 to 1000."""
    jokers: int | None = None
    """0, 1 or 2."""
    straights: bool | None = None
    """Runs of three or more in one suit are plays."""
    revolution: bool | None = None
    """Four of a kind turns the order over."""
    eight_cut: bool | None = None
    """8s clear the pile."""
    suit_lock: bool | None = None
    """Matching the pile's suits locks them."""
    spade_three: bool | None = None
    """The 3 of spades beats a single Joker."""
    jack_back: bool | None = None
    """Jacks turn the order over for one trick."""
    dethroning: bool | None = None
    """Last round's first must go out first again."""
    forbidden_finish: bool | None = None
    """Going out on a top card is a foul."""
    five_skip: bool | None = None
    """5s skip players."""
    seven_give: bool | None = None
    """7s let you give cards away."""
    nine_reverse: bool | None = None
    """9s turn the direction of play."""
    ten_discard: bool | None = None
    """10s let you throw cards away."""
    straight_revolution: int | None = None
    """A straight this long is a revolution: 0 (off), 4 or 5."""
    diamond_three_leads: bool | None = None
    """The holder of the 3 of diamonds leads."""
    uecda: bool | None = None
    """Play as the UECda server does."""

    def changes(self) -> dict[str, Any]:
        given = {field.name: getattr(self, field.name) for field in fields(Rules)}
        return {name: value for name, value in given.items() if value is not None}

    def build(self) -> Rules:
        return Rules.preset(self.rules, **self.changes())


def parse(settings: type[Settings], argv: Sequence[str], command: str) -> Settings:
    """Nested settings, such as a `RuleFlags` field, get flags with no prefix."""
    config = (tyro.conf.OmitArgPrefixes, tyro.conf.DisallowNone)
    return tyro.cli(settings, args=list(argv), prog=f"daifugo {command}", config=config)
