"""Why a move is refused: a code for programs, and its wording for people."""

from typing import TYPE_CHECKING, Any, ClassVar

from .._support.errors import ReasonedError

if TYPE_CHECKING:
    from .moves import Move


class IllegalMoveError(ReasonedError):
    """The move cannot be made. The game is as it was.

    It is a `ValueError`.

    Attributes:
        reason: A code for programs, such as "not_held". It is a key of the class's `REASONS`.
        values: What the wording of that code names, such as the cards that are not held.
        explanation: The reason in English, without the move or the game that it is about.
    """

    REASONS: ClassVar[dict[str, str]] = {
        "match_over": "the match is over",
        "not_your_turn": "it is the turn of seat {seat}",
        "empty_slot": "slot {slot} of the menu holds no move",
        "must_return": "a card must be returned first, with a pick",
        "must_give": "pick a card to give, or pass",
        "must_discard": "pick a card to discard, or pass",
        "nothing_to_pick": "there is no card to return, give or discard now",
        "must_name": "name a rank to bomb, or pass",
        "nothing_to_name": "there is no rank to name now",
        "already_named": "that rank has been named",
        "rank_absent": "the deck has no such rank",
        "must_lead": "the leader may not pass",
        "no_straights": "straights are off",
        "straight_out_of_range": "a straight runs within 3 to 2",
        "joker_must_name": "a Joker in a set must name a suit",
        "joker_must_be_bare": "a Joker in a set is bare, and a set has at most 4 cards",
        "not_held": "the hand does not hold {cards}",
        "needs_single": "the pile takes a single card",
        "needs_set": "the pile takes a set of {size}",
        "needs_straight": "the pile takes a straight of {size}",
        "only_spade_three": "only the 3 of spades beats a Joker",
        "unbeatable": "nothing beats {pile}",
        "too_low": "it must be higher than {pile}",
        "too_high": "the order is reversed, so it must be lower than {pile}",
        "too_low_or_equal": "it must be at least as high as {pile}",
        "too_high_or_equal": "the order is reversed, so it must be at least as low as {pile}",
        "number_lock_up": "the numbers are locked, so it must be exactly one rank higher than {pile}",
        "number_lock_down": "the numbers are locked, so it must be exactly one rank lower than {pile}",
        "partial_lock": "the lock needs {suits} in the set, or a Joker for each that it lacks",
        "only_sandstorm": "only three 3s beat {pile}",
        "only_threes": "only the 3 of spades, or three 3s, beat a Joker",
        "not_wholly_higher": "it must be wholly higher than {pile}",
        "not_wholly_lower": "the order is reversed, so it must be wholly lower than {pile}",
        "suit_lock": "the pile is locked to {suits}",
    }


class MalformedMoveError(IllegalMoveError):
    """The input is not a move in any position.

    It is an `IllegalMoveError`, with the same attributes and its own `REASONS`.
    """

    REASONS: ClassVar[dict[str, str]] = {
        "not_a_move": "a move is text, a Move or an action id",
        "not_an_action": "{action} is not an action id: they run from 0 to {last}",
        "not_actions": "actions must be {count} whole numbers, one a game, not {dtype} of shape {shape}",
        "no_cards": "write cards such as 7S 7H, or pass",
        "too_long": "the text is far longer than the whole deck's",
        "not_a_card": "{word!r} is not a card: write a rank and a suit, such as 7H or TS, or JK",
        "card_twice": "{card} is there twice",
        "third_joker": "there are more than two Jokers",
        "not_a_joker": "only a Joker can stand for another card",
        "cannot_stand_for": "the Joker cannot stand for that card here",
        "pick_one": "pick takes one card",
        "name_one": "name takes one rank, such as name 7 or name K",
        "no_such_play": "these cards are neither a set nor a straight",
    }


class AmbiguousMoveError(IllegalMoveError):
    """The text has a bare Joker that can be read as more than one legal move.

    It is an `IllegalMoveError`, whose `reason` is "ambiguous".

    Attributes:
        readings: The legal moves that the text could mean.
    """

    REASONS: ClassVar[dict[str, str]] = {"ambiguous": "it can mean {readings}"}

    def __init__(self, message: str, readings: "tuple[Move, ...]" = (), **reasoned: Any) -> None:
        super().__init__(message, **reasoned)
        self.readings = readings
