"""Moves as people read and write them."""

import operator
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import SupportsIndex

import numpy as np

from .actions import ALL_ACTIONS, FIRST_NAME, JOKERS, KIND_NAMES, NAME, NO_PLAY, PICK, ROWS, STRAIGHT
from .cards import JOKER, RANK_LETTERS, SUIT_NAMES, THREE, Card, from_bits, parse_card, split_words, to_bits
from .errors import MalformedMoveError

_RANK_NAMES = {"T": "10", "J": "Jack", "Q": "Queen", "K": "King", "A": "Ace", "-": "below 3", "+": "above 2"}
SET_NAMES = {
    1: "Single {rank}",
    2: "Pair of {rank}s",
    3: "Three {rank}s",
    4: "Four {rank}s",
    5: "Five {rank}s",
}


def rank_name(rank: int) -> str:
    """Return a rank as people say it, such as "7", "10" or "Queen"."""
    return _RANK_NAMES.get(RANK_LETTERS[rank], RANK_LETTERS[rank])


@dataclass(frozen=True, order=True, slots=True)
class Move:
    """A move, which is a row of the action table.

    `str(move)` is its notation, such as "7S 7H", and `int(move)` is its action id. Moves sort by their ids.

    Args:
        action: The action id, which means the same move under all rules.

    Raises:
        MalformedMoveError: If `action` is a bool, or the table has no such row.
        TypeError: If `action` is not an integer.

    Example:
        >>> move = Move(17)
        >>> str(move), move.name, move.kind
        ('7S', 'Single 7', 'set')
    """

    action: int

    def __post_init__(self) -> None:
        if isinstance(self.action, bool) or not 0 <= operator.index(self.action) < ALL_ACTIONS:
            raise MalformedMoveError.because("not_an_action", action=self.action, last=ALL_ACTIONS - 1)
        object.__setattr__(self, "action", operator.index(self.action))

    @property
    def kind(self) -> str:
        """The kind of move: "pass", "set", "straight", "jokers" (with no real card), "pick" or "name"."""
        return KIND_NAMES[ROWS[self.action].kind]

    @property
    def cards(self) -> tuple[Card, ...]:
        """The cards that leave the hand, in written order. A pass has none, nor has naming a rank."""
        return tuple(card for card, _ in _places(self.action))

    @property
    def rank(self) -> int | None:
        """The rank of a set, of a straight's lowest card, or the one that is named.

        It counts as `Card.rank` does. A pass, a pick and Jokers alone have None.
        """
        return ROWS[self.action].rank if self.kind in ("set", "straight", "name") else None

    @property
    def stands_for(self) -> tuple[str | None, ...]:
        """What each of `cards` stands for: the card that a Joker names, such as "7H", or else None."""
        return tuple(named for _, named in _places(self.action))

    @property
    def name(self) -> str:
        """The move in English, such as "Pair of 7s" or "Straight in hearts, 5 to 7"."""
        row = ROWS[self.action]
        if row.kind == NO_PLAY:
            return "Pass"
        if row.kind == NAME:
            return f"Bomb the {rank_name(row.rank)}s"
        if row.kind == JOKERS:
            return "Joker" if row.size == 1 else "Pair of Jokers"
        if row.kind == PICK:
            card = self.cards[0]
            if card.is_joker:
                return "Pick the Joker"
            return f"Pick the {rank_name(card.rank)} of {SUIT_NAMES[card.suit]}"
        if row.kind == STRAIGHT:
            suit = SUIT_NAMES[row.suits.bit_length() - 1]
            return f"Straight in {suit}, {rank_name(row.rank)} to {rank_name(row.rank + row.size - 1)}"
        return SET_NAMES[row.size].format(rank=rank_name(row.rank))

    def __index__(self) -> int:
        return self.action

    def __str__(self) -> str:
        row = ROWS[self.action]
        if row.kind == NO_PLAY:
            return "pass"
        if row.kind == NAME:
            return f"name {RANK_LETTERS[row.rank]}"
        words = " ".join(f"JK={named}" if named else str(card) for card, named in _places(self.action))
        return f"pick {words}" if row.kind == PICK else words

    def __repr__(self) -> str:
        return f"<Move {self}>"


MoveLike = Move | str | SupportsIndex
move_of = cache(Move)


@cache
def _places(action: int) -> tuple[tuple[Card, str | None], ...]:
    """Return a move's cards in written order, each with the card that it stands for, or None."""
    row = ROWS[action]
    named = [Card(*divmod(bit, 4)) for bit in range(row.named.bit_length()) if row.named & (1 << bit)]
    if not named:
        return tuple((card, None) for card in from_bits(row.cards))
    real = [card for card in from_bits(row.cards) if not card.is_joker]
    return tuple((JOKER, str(card)) if card in named else (card, None) for card in sorted(real + named))


@cache
def _by_cards() -> dict[tuple[bool, int], list[int]]:
    """Return the actions that spend each bit set of cards, keyed by (whether they are picks, cards)."""
    index = defaultdict(list)
    for action, row in enumerate(ROWS):
        index[row.kind == PICK, row.cards].append(action)
    return dict(index)


def exact_action(move: object) -> int | None:
    """Return quickly the action id of a `Move`, of a plain id, or of text that has one reading.

    Malformed text is a `MalformedMoveError`. Anything else gives None.
    """
    if type(move) is Move:
        return move.action
    if type(move) is int or type(move) is np.int64:
        return int(move) if 0 <= move < ALL_ACTIONS else None
    return _only_reading(move) if type(move) is str else None


@lru_cache(maxsize=4096)
def _only_reading(text: str) -> int | None:
    """Return the action id that the text means, or None if it can mean several."""
    first, *others = readings(text)
    return None if others else first.action


def readings(move: MoveLike) -> list[Move]:
    """Return every move that the input could mean, under any rules.

    There is at least one: input that can mean none is a `MalformedMoveError`.
    """
    if isinstance(move, Move):
        return [move]
    if isinstance(move, str):
        try:
            return _read_text(move)
        except MalformedMoveError as error:
            raise error.within(f"{move[:60]!r} is malformed") from None
    try:
        return [Move(move)]  # type: ignore[arg-type]
    except TypeError:
        raise MalformedMoveError.because("not_a_move").within(f"{move!r:.60} is malformed") from None


def _read_text(text: str) -> list[Move]:
    """Return every move that the text could mean. A Joker that names no card may have several readings."""
    words = split_words(text)
    if words == ["PASS"]:
        return [move_of(0)]
    if not words:
        raise MalformedMoveError.because("no_cards")
    if words[0] == "NAME":
        ranks = [*RANK_LETTERS[THREE:-1]]
        rank = " ".join(words[1:]).replace("10", "T")
        if rank not in ranks:
            raise MalformedMoveError.because("name_one")
        return [move_of(FIRST_NAME + ranks.index(rank))]
    is_pick = words[0] == "PICK"
    if is_pick:
        words = words[1:]
    cards = []
    named = []  # the cards that Jokers stand for
    for word in words:
        card, equals, name = word.partition("=")
        cards.append(parse_card(card))
        if equals:
            named.append(parse_card(name, imaginary=True))
            if not cards[-1].is_joker or named[-1].is_joker:
                raise MalformedMoveError.because("not_a_joker")
    actions = _by_cards().get((is_pick, to_bits(cards)))
    if not actions:
        raise MalformedMoveError.because("pick_one" if is_pick else "no_such_play")
    names = to_bits(named)
    moves = [move_of(action) for action in actions if (ROWS[action].named & names) == names]
    if not moves:
        raise MalformedMoveError.because("cannot_stand_for")
    return moves
