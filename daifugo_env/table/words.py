"""The engine's notation, put the way that a player would see or say it."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import PurePath

from .._support.terminal import printable
from ..core.cards import RANK_LETTERS, SUIT_LETTERS, SUIT_SYMBOLS, write_cards
from ..core.moves import Move, rank_name
from ..core.rules import Rules
from ..match.events import Event

YOU, YOU_IN_A_SENTENCE = "You", "you"
NAMES = (YOU, "Aiko", "Botan", "Chiyo", "Daiki")
EXIT_NAMES = {"out": "Out", "foul": "Foul", "dethroned": "Dethroned"}

_EVENTS = {  # those that name seats or cards
    "deal": "{seat} got {cards}",
    "tribute": "{seat} paid {cards} in tribute to {to}",
    "return": "{seat} returned {cards} to {to}",
    "play": "{seat} played {move}",
    "pass": "{seat} passed",
    "give": "{seat} gave {cards} to {to}",
    "discard": "{seat} discarded {cards}",
    "name": "{seat} bombed the {rank}s",
    "bombed": "{seat} lost {cards} to the bomb",
    "out": "{seat} went out",
    "foul": "{seat} went out with a foul",
    "dethroned": "{seat} lost the throne",
    "clear": "The pile cleared: {seat} to lead",
    "round_over": "The round is over: {order}",
}
_KEPT = "{seat} kept the rest"
_STOPS = {"give": _KEPT, "discard": _KEPT, "bomb": "{seat} stopped bombing"}  # a pass, by phase
_CARD = re.compile(r"(?<![A-Za-z0-9])([2-9TJQKA+-])([SHDC])\b", re.ASCII)
_SYMBOLS = dict(zip(SUIT_LETTERS, SUIT_SYMBOLS, strict=True))


def pretty(notation: object) -> str:
    """Turns TH JK=JH into 10♥ ★=J♥."""
    text = _CARD.sub(lambda card: card[1].replace("T", "10") + _SYMBOLS[card[2]], str(notation))
    return re.sub(r"\bJK\b", "★", text, flags=re.ASCII)


def rank_face(rank: int) -> str:
    return RANK_LETTERS[rank].replace("T", "10")


def faces(move: Move) -> list[str]:
    return pretty(move).removeprefix("pick ").split() if move.cards else []


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def tell(
    event: Event, mentions: Sequence[str], phase: str = "play", write: Callable[[object], str] = str
) -> str:
    """`mentions` has each seat's name as it stands inside a sentence. `phase` is the one before the event.

    `write` is given the cards alone, so that a person called KC does not become a king.
    """
    if event.kind not in _EVENTS:
        return event.describe(mentions)
    text = _STOPS[phase] if event.kind == "pass" and phase in _STOPS else _EVENTS[event.kind]
    hidden = "a card" if len(event.cards) == 1 else plural(len(event.cards), "card")
    return sentence(
        text.format(
            seat="" if event.seat is None else mentions[event.seat],
            to="" if event.to is None else mentions[event.to],
            move=write(event.move),
            rank=event.move and event.move.rank and rank_name(event.move.rank),
            cards=write(write_cards(filter(None, event.cards))) or hidden,
            order=", ".join(mentions[seat] for seat in event.order),
        )
    )


def listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else names[0]


def ordinal(place: int) -> str:
    return ("1st", "2nd", "3rd", "4th", "5th")[place - 1]


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


@lru_cache(maxsize=8)  # it is asked for in every frame
def rules_name(rules: Rules) -> str:
    return f"{'UECda' if rules.uecda else rules.name.capitalize()} rules"


def default_name(seat: int) -> str:
    """Of a person among several."""
    return f"Player {seat + 1}"


def level_name(bot: str) -> str:
    """A tier's name, a weights file's name without its folder, or "module:factory"."""
    return bot.capitalize() if bot.isalpha() else printable(PurePath(bot).name.removesuffix(".safetensors"))
