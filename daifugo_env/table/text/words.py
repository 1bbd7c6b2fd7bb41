"""The engine's notation, put the way that a player would see or say it."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, reduce
from pathlib import PurePath

from ..._support.errors import ReasonedError
from ..._support.terminal import printable
from ...core.cards import RANK_LETTERS, SUIT_LETTERS, SUIT_NAMES, SUIT_SYMBOLS, write_cards
from ...core.declarations import Declaration
from ...core.moves import SET_NAMES, Move, rank_name
from ...core.rules import Rules
from ...match.events import EVENT_TEXTS, Event
from .language import mark, plural, spoken, tr

YOU = mark("You")
YOU_IN_A_SENTENCE = mark("you")
NAMES = (YOU, mark("Aiko"), mark("Botan"), mark("Chiyo"), mark("Daiki"))  # by seat
EXIT_NAMES = {"out": mark("Out"), "foul": mark("Foul"), "dethroned": mark("Dethroned")}

_KEPT = mark("{seat} kept the rest")
# How a pass is told in each phase where it ends the picks.
_STOPS = {"give": _KEPT, "discard": _KEPT, "bomb": mark("{seat} stopped bombing")}
# A card in the notation, as its rank and its suit.
_CARD = re.compile(r"(?<![A-Za-z0-9])([2-9TJQKA+-])([SHDC])\b", re.ASCII)
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_SYMBOLS = dict(zip(SUIT_LETTERS, SUIT_SYMBOLS, strict=True))


def pretty(notation: object) -> str:
    """Write the cards in a text with symbols: `TH JK=JH` becomes `10♥ ★=J♥`."""
    text = _CARD.sub(lambda card: card[1].replace("T", "10") + _SYMBOLS[card[2]], str(notation))
    return re.sub(r"\bJK\b", "★", text, flags=re.ASCII)


def rank_face(rank: int) -> str:
    """Return a rank as a card's corner shows it."""
    return RANK_LETTERS[rank].replace("T", "10")


def faces(move: Move) -> list[str]:
    """Return each of a move's cards, written with symbols."""
    return pretty(move).removeprefix("pick ").split() if move.cards else []


def spelt(counted: str) -> str:
    """Spell out the small number that opens a phrase, which beside cards would read as a rank."""
    number, space, rest = counted.partition(" ")
    is_small = spoken() == "en" and number.isdigit() and int(number) < len(_NUMBERS)
    return _NUMBERS[int(number)] + space + rest if is_small else counted


def sentence(text: str) -> str:
    """Return the text with a capital first letter, and the rest as it is."""
    return text[:1].upper() + text[1:]


def joined(sentences: Sequence[str]) -> str:
    """Run sentences on, with a space between them in a language that has one."""
    space = "" if spoken() == "ja" else " "
    return space.join(filter(None, sentences))


def tell(
    event: Event, mentions: Sequence[str], phase: str = "play", write: Callable[[object], str] = str
) -> str:
    """Return the sentence that tells an event.

    Args:
        event: What happened, as the reader may see it.
        mentions: Each seat's name as it stands inside a sentence.
        phase: The phase before the event, which says what a pass means.
        write: Puts cards into text. It gets the cards alone, so a person called KC does not become a king.
    """
    text = _STOPS[phase] if event.kind == "pass" and phase in _STOPS else EVENT_TEXTS[event.kind]
    shown = write(write_cards(filter(None, event.cards)))
    counted = tr("a card") if len(event.cards) == 1 else plural(len(event.cards), "card")
    rank = event.move.rank if event.move else None
    told = tr(
        text,
        seat="" if event.seat is None else mentions[event.seat],
        to="" if event.to is None else mentions[event.to],
        move=write(event.move),
        rank=tr(rank_name(rank)) if rank else "",
        cards=shown or counted,
        order=tr(", ").join(mentions[seat] for seat in event.order),
    )
    return sentence(told)


def move_name(move: Move) -> str:
    """Return a move's name in the table's language, such as "Pair of 7s"."""
    if move.rank is None:
        return pretty(move.cards[0]) if move.kind == "pick" else tr(move.name)
    rank = tr(rank_name(move.rank))
    if move.kind == "name":
        return tr("Bomb the {rank}s", rank=rank)
    if move.kind == "set":
        return tr(SET_NAMES[len(move.cards)], rank=rank)
    suit = SUIT_NAMES[next(card.suit for card in move.cards if not card.is_joker)]
    return tr(
        "Straight in {suit}, {low} to {high}",
        suit=tr(suit),
        low=rank,
        high=tr(rank_name(move.rank + len(move.cards) - 1)),
    )


def explain(error: Exception) -> str:
    """Return an error's reason in the table's language, without the move or the file that it is about."""
    if not isinstance(error, ReasonedError) or error.reason not in error.REASONS:
        return str(error)
    values = dict(error.values)
    if "suits" in values:
        values["suits"] = suit_list(values["suits"])
    if "readings" in values:
        values["readings"] = either(values["readings"].split(" or "))
    return tr(error.REASONS[error.reason], **values)


def listed(names: Sequence[str]) -> str:
    """Join one or more names as "a, b and c"."""
    if len(names) == 1:
        return names[0]
    return tr("{one} and {other}", one=tr(", ").join(names[:-1]), other=names[-1])


def either(names: Sequence[str]) -> str:
    """Join one or more names as "a or b or c"."""
    return reduce(lambda one, other: tr("{one} or {other}", one=one, other=other), names)


def suit_list(suits: Sequence[str]) -> str:
    return listed([tr(suit) for suit in suits])


def ordinal(place: int) -> str:
    """Return "1st" for place 1, and so on."""
    return (tr("1st"), tr("2nd"), tr("3rd"), tr("4th"), tr("5th"))[place - 1]


def rule_name(rule: Declaration) -> str:
    return rule.japanese if spoken() == "ja" else rule.name


def romaji(name: str) -> str:
    """Return a Japanese name in Latin letters as it is, or "" when the table speaks Japanese."""
    return "" if spoken() == "ja" else name


@lru_cache(maxsize=32)  # It is asked for in every frame.
def _preset_name(rules: Rules) -> str:
    return "UECda" if rules.uecda else rules.name.capitalize()


@lru_cache(maxsize=32)
def _house_rules(rules: Rules) -> tuple[str, dict[str, int]]:
    """Return a key that is equal for rules of one name that differ only in their players and rounds."""
    return _preset_name(rules), rules.to_dict() | {"players": 0, "rounds": 0}


def own_name(rules: Rules, rule_sets: Mapping[str, Rules]) -> str:
    """Return what the person has called these rules, or "". Of several names, it is the latest."""
    names = [name for name, kept in rule_sets.items() if _house_rules(kept) == _house_rules(rules)]
    return names[-1] if names else ""


def rules_name(rules: Rules, rule_sets: Mapping[str, Rules] | None = None) -> str:
    """Return a name such as "Standard rules". Custom rules go by the person's own name for them, if any."""
    preset = _preset_name(rules)
    own = own_name(rules, rule_sets or {}) if preset == "Custom" else ""
    return own or tr("{name} rules", name=tr(preset))


def round_name(round: int, rules: Rules) -> str:
    """Return a heading such as "Round 1 of 4". `round` counts from 0."""
    return tr("Round {round} of {rounds}", round=round + 1, rounds=rules.rounds)


def default_name(seat: int) -> str:
    """Return the name for a person among several who has given none. The first seat is "Player 1"."""
    return tr("Player {number}", number=seat + 1)


def level_name(bot: str) -> str:
    """Return a tier's name, a weights file's name without its folder, or "module:factory"."""
    if shipped := re.fullmatch(r"([A-Za-z]+)(?:-(v[0-9]+))?", bot):
        name, version = shipped.groups()
        level = tr(name.capitalize())
        return f"{level} {version}" if version else level
    without_suffix = re.sub(r"\.(safetensors|onnx)$", "", PurePath(bot).name, flags=re.IGNORECASE)
    return printable(without_suffix)
