"""The engine's notation, put the way that a player would see or say it."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import PurePath

from ..core.cards import SUIT_LETTERS, SUIT_SYMBOLS
from ..core.moves import Move
from ..core.rules import Rules
from ..match.events import Event

YOU, YOU_IN_A_SENTENCE = "You", "you"
NAMES = (YOU, "Aiko", "Botan", "Chiyo", "Daiki")
EXIT_NAMES = {"out": "Out", "foul": "Foul", "dethroned": "Dethroned"}

_CARD = re.compile(r"(?<![A-Za-z0-9])([2-9TJQKA+-])([SHDC])\b", re.ASCII)
_SYMBOLS = dict(zip(SUIT_LETTERS, SUIT_SYMBOLS, strict=True))


def pretty(notation: object) -> str:
    """Turns TH JK=JH into 10♥ ★=J♥."""
    text = _CARD.sub(lambda card: card[1].replace("T", "10") + _SYMBOLS[card[2]], str(notation))
    return re.sub(r"\bJK\b", "★", text, flags=re.ASCII)


def faces(move: Move) -> list[str]:
    return pretty(move).removeprefix("pick ").split() if move.cards else []


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def tell(event: Event, mentions: Sequence[str]) -> str:
    """`mentions` has each seat's name as it stands inside a sentence."""
    return sentence(event.describe(mentions))


def listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else names[0]


def ordinal(place: int) -> str:
    return ("1st", "2nd", "3rd", "4th", "5th")[place - 1]


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


@lru_cache(maxsize=8)  # it is asked for in every frame
def rules_name(rules: Rules) -> str:
    return f"{'UECda' if rules.uecda else rules.name.capitalize()} rules"


def level_name(bot: str) -> str:
    """A tier's name, a weights file's name without its folder, or "module:factory"."""
    return bot.capitalize() if bot.isalpha() else PurePath(bot).name.removesuffix(".safetensors")
