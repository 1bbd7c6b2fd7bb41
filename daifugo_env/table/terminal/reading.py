"""From a typed line to the moves that it means. It takes more than the notation does."""

from collections import Counter
from collections.abc import Iterable
from itertools import combinations

from ...core.cards import RANK_LETTERS, THREE, TWO, Card, parse_card, split_words, write_cards
from ...core.errors import AmbiguousMoveError, IllegalMoveError, MalformedMoveError
from ...core.moves import Move
from ..scenes.choice import Choice, Plan
from ..text.words import rank_face

_SYNONYMS = {"P": "PASS", "パス": "PASS", "ぱす": "PASS", "ジョーカー": "JK", "じょーかー": "JK", "10": "T"}
_RANKS = {RANK_LETTERS[rank]: rank for rank in range(THREE, TWO + 1)}


def read_plan(line: str, choice: Choice) -> Plan:
    """All of it can be played. Picks and bombs need no verb, and a card no suit where it can mean one."""
    words = [_synonym(word) for word in split_words(line)]
    if not words:
        raise MalformedMoveError.because("no_cards")
    verb = "NAME" if choice.ranks else "PICK" if choice.picking else None
    if words[0] == verb == "PICK" and len(words) == 2:
        words[1:] = _with_suits(words[1:], choice)
    if words[0] == verb and len(words) > 2:
        words = words[1:]
    elif words[0] in ("PASS", "PICK", "NAME"):  # one move of the notation, which more may follow
        return (choice.view.check(" ".join(words)),)
    if choice.ranks:
        plan = choice.bombing({choice.view.check(f"name {word}").rank or 0 for word in words})
    elif choice.picking:
        plan = choice.plans([*map(parse_card, _with_suits(words, choice))])[0]
    else:
        plan = (_play(words, choice),)
    choice.after(plan)  # which refuses a card that is typed twice
    return plan


def _synonym(word: str) -> str:
    return "=".join(_SYNONYMS.get(part, part) for part in word.split("="))


def _play(words: list[str], choice: Choice) -> Move:
    if ranks := Counter(_RANKS[word] for word in words if word in _RANKS):
        cards = Counter(parse_card(word.partition("=")[0]) for word in words if word not in _RANKS)
        names = {str(parse_card(word.partition("=")[2], imaginary=True)) for word in words if "=" in word}
        moves = [
            move
            for move in choice.view.legal_moves()
            if len(move.cards) == len(words)
            and Counter(card.rank for card in (Counter(move.cards) - cards).elements()) == ranks
            and names <= set(move.stands_for)
        ]
        if len(moves) > 1:
            raise _ambiguous(map(str, moves))
        if moves:
            return moves[0]
    return choice.view.check(" ".join(_with_suits(words, choice, any_will_do=True)))  # or says why not


def _with_suits(words: list[str], choice: Choice, any_will_do: bool = False) -> list[str]:
    """Each bare rank becomes a card of the hand that no other word names."""
    named = [word for word in words if word not in _RANKS]
    taken: set[Card] = {parse_card(word.partition("=")[0]) for word in named}
    for rank, count in Counter(_RANKS[word] for word in words if word in _RANKS).items():
        held = [card for card in choice.view.hand if card.rank == rank and card not in taken]
        if len(held) < count:
            raise IllegalMoveError.because("not_held", cards=" ".join([rank_face(rank)] * count))
        if len(held) > count and not any_will_do:
            raise _ambiguous(map(write_cards, combinations(held, count)))
        named += map(str, held[:count])
    return named


def _ambiguous(readings: Iterable[str]) -> AmbiguousMoveError:
    return AmbiguousMoveError.because("ambiguous", readings=" or ".join(readings))
