"""What the cells of a table mean.

    rows 0-3   spades, hearts, diamonds, clubs; a column is a rank: - 3 4 ... A 2 +
    row 4      a Joker that stands for no card
    row 5      flags, and the player to move
    row 6      by player, hand sizes and then last game's places; by seat, the player in it

A cell of rows 0-4 holds 1 for its own card, or 2 for the Joker.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from ..core.cards import DECK, JOKER, THREE, Card, parse_card, write_cards
from ..core.errors import MalformedMoveError
from ..core.moves import Move, readings
from .connection import COLUMNS, ROWS, ProtocolError, Table

PLAYERS = range(5)  # a player keeps their number, but not their seat
VERSION = 20070
LONGEST_NAME = 9

_REAL, _JOKER = 1, 2
_NO_SUIT = 4
_IN_DECK = frozenset(DECK)
_CARDS = slice(0, 5 * COLUMNS)
IS_OPENING, RETURNS_DUE, MUST_MOVE, MOVER, PILE_IS_EMPTY, JACK_BACK, REVOLUTION = (
    5 * COLUMNS + column for column in range(7)
)
SIZES, _PLACES, _SEATS = (slice(6 * COLUMNS + start, 6 * COLUMNS + start + 5) for start in (0, 5, 10))


def greeting(name: str) -> Table:
    """Return the client's first table, which holds the protocol's version and the player's name."""
    table = _blank()
    letters = name.encode("ascii", "replace")[:LONGEST_NAME]
    table[0] = VERSION
    table[COLUMNS : COLUMNS + len(letters)] = letters
    return table


def write_hand(cards: Iterable[Card]) -> Table:
    """Return a table that holds these cards."""
    table = _blank()
    for card in cards:
        if card.is_joker:
            table[_cell(Card(THREE, _NO_SUIT))] = _JOKER
        else:
            table[_cell(card)] = _REAL
    return table


def write_move(move: Move) -> Table:
    """Return a table that holds this move. A pass is a blank table."""
    table = _blank()
    for card, named in zip(move.cards, move.stands_for, strict=True):
        if not card.is_joker:
            table[_cell(card)] = _REAL
        elif named:
            table[_cell(parse_card(named, imaginary=True))] = _JOKER
        elif move.kind == "set":  # the fifth of a kind goes under the other four
            table[_cell(Card(move.cards[0].rank, _NO_SUIT))] = _JOKER
        else:  # for a Joker alone, any cell with a suit will do
            table[_cell(DECK[0])] = _JOKER
    return table


def read_hand(table: Table) -> list[Card]:
    """Return the cards that a table holds, sorted."""
    real, jokers = _cards_in(table[_CARDS])
    return sorted(real + [JOKER] * len(jokers))


def read_play(table: Table) -> Move:
    """Return the play that a table's cards make."""
    return _play_in(tuple(table[_CARDS]))


def read_seats(table: Table) -> Sequence[int]:
    """Return the player in each seat."""
    return _each_player_once(table[_SEATS], "seats")


def read_order(table: Table) -> Sequence[int] | None:
    """Return the players as they finished the last game, or None if there are no titles.

    Only a game's opening table has this right.
    """
    places = table[_PLACES]
    if not any(places):
        return None
    return sorted(PLAYERS, key=_each_player_once(places, "titles").__getitem__)


def _blank() -> list[int]:
    return [0] * (ROWS * COLUMNS)


def _cell(card: Card) -> int:
    """Return the index of a card's cell."""
    return COLUMNS * card.suit + card.rank


def _cards_in(cells: Table) -> tuple[list[Card], list[Card]]:
    """Return the real cards in these cells, and the card in whose cell the Joker stands, if it is there."""
    marked = [(value, Card(cell % COLUMNS, cell // COLUMNS)) for cell, value in enumerate(cells) if value]
    real = [card for value, card in marked if value == _REAL and card in _IN_DECK]
    jokers = [card for value, card in marked if value == _JOKER][:1]
    if len(real) + len(jokers) != len(marked):
        raise ProtocolError("a table holds cards that are not in the deck")
    return real, jokers


@lru_cache(maxsize=4096)
def _play_in(cells: tuple[int, ...]) -> Move:
    """Return the play that these cells make. Raise ProtocolError if they make none."""
    real, jokers = _cards_in(cells)
    text = write_cards(real)
    for at in jokers:
        text += f" JK={at}" if real and at.suit != _NO_SUIT else " JK"
    try:
        return readings(text)[0]
    except MalformedMoveError:
        raise ProtocolError(f"{text.strip()!r:.60} is not a play") from None


def _each_player_once(values: Table, what: str) -> Table:
    """Return the values, after checking that they are 0 to 4 once each. `what` names them in the error."""
    if sorted(values) != list(PLAYERS):
        raise ProtocolError(f"the {what} {list(values)} are not those of five players")
    return values
