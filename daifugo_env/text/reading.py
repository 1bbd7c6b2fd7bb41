"""Reading the move that a model marked. Prose is not read: a retry is cheap, and a misread goes unseen."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from typing import ClassVar

from ..core.errors import AmbiguousMoveError, IllegalMoveError, MalformedMoveError
from ..core.moves import Move, readings
from ..match.view import View
from .marks import Mark, find_marks, without_thinking
from .mentions import Answer, Mention, find_mentions, parse_answer, without_markup

_PICKING = ("exchange", "give", "discard")
_OR = re.compile(r"[/|]|\bor\b", re.IGNORECASE)
# How a sentence about a move begins.
_SPEAKS = re.compile(r"I\b|play|lead|give|return|discard", re.IGNORECASE)


class UnreadableReplyError(IllegalMoveError):
    """The reply marks no move as its answer, or names more than one.

    Its `reason` is "no_move" or "two_moves", and its message is worded to be sent back to the model.
    """

    REASONS: ClassVar[dict[str, str]] = {
        "no_move": "the reply {fault}",
        "two_moves": "the reply names more than one move, such as {first} and {second}",
    }


def read_reply(reply: str | None, view: View) -> Move:
    """Return the legal move that a reply marks as its answer.

    Thinking is skipped. The answer is the last closed `<answer>`, box, label or JSON field, or else
    the whole reply. All of it must be one move, and no later text may name another.

    Args:
        reply: What the model wrote. None is an empty reply.
        view: The view of the seat that was asked.

    Returns:
        The move, which is legal in that view.

    Raises:
        IllegalMoveError: If there is no such move. It is worded to be sent back to the model. A reply that
            marks no move, or more than one, raises the subclass `UnreadableReplyError`.
        TypeError: If the reply is neither text nor None.

    Example:
        >>> from daifugo_env import Game
        >>> view = Game.from_hands("standard", ["7S 7H KD", "5S", "6S", "9S"], leader=0).view(0)
        >>> print(read_reply("The King can wait. <answer>a pair of 7s</answer>", view))
        7S 7H
        >>> read_reply("I might play 7S.", view)
        Traceback (most recent call last):
        daifugo_env.text.reading.UnreadableReplyError: the reply marks no move as its answer
    """
    if not isinstance(reply, str | None):
        raise TypeError(f"a reply must be text, not {reply!r:.60}")
    text = without_thinking(reply or "")
    marks = find_marks(text)
    while marks and not marks[-1].is_closed:
        marks.pop()
    if not marks:
        return _read_unmarked(text, view)
    answers = [_whole_answer(each, view) for each in marks[-1].texts]
    move = _one_move(answers, view)
    _check_marks_before(move, text, marks, view)
    _check_text_after(move, text[marks[-1].end :], view)
    return move


def _no_move(fault: str) -> UnreadableReplyError:
    return UnreadableReplyError.because("no_move", fault=fault)


def _two_moves(first: object, second: object) -> UnreadableReplyError:
    return UnreadableReplyError.because("two_moves", first=str(first), second=str(second))


def _read_unmarked(text: str, view: View) -> Move:
    """Read a reply that is only a move. "I play 7S" is a sentence, and so is not one."""
    answer = parse_answer(text, view.phase == "bomb")
    if answer and answer.mentions and answer.is_whole and not _SPEAKS.match(without_markup(text)):
        return _one_move([answer], view)
    raise _no_move("marks no move as its answer" if any(find_mentions(text)) else "names no move")


def _whole_answer(text: str, view: View) -> Answer:
    """Parse what a mark holds, or raise the error that says why it is not a move."""
    answer = parse_answer(text, view.phase == "bomb")
    if answer and answer.is_whole:
        return answer
    first, _, second = without_markup(text).partition(" or ")
    one = next(find_mentions(first), None)
    other = next(find_mentions(second), None)
    if one and other:
        raise _two_moves(one.text, other.text)
    raise _no_move("must have one move as its answer, with nothing else")


def _one_move(answers: Sequence[Answer], view: View) -> Move:
    """Return the one legal move that every mention can mean, as in "the pair of 7s (7S 7H)"."""
    mentions = [mention for answer in answers for mention in answer.mentions]
    # A shape, such as "a pair", only says what the cards beside it are.
    if all(mention.is_shape for mention in mentions):
        raise _no_move("names no move in its answer")
    verbs = {answer.verb for answer in answers}
    is_pick = "pick" in verbs or (view.phase in _PICKING and "play" not in verbs)
    mentions = [_with_moves(mention, is_pick) for mention in dict.fromkeys(mentions)]
    moves = mentions[0].moves
    for mention in mentions[1:]:
        moves &= mention.moves
        if not moves:
            raise _two_moves(mentions[0].text, mention.text)
    if not moves:
        raise MalformedMoveError.because("no_such_play")
    # If some cards say all that the mentions do, the view checks them, and names any fault by those cards.
    written = next((each for each in mentions if each.cards and each.moves == moves), None)
    if written:
        move = view.check(written.text)
        if any(answer.may_be_plural for answer in answers) and all(each.cards for each in mentions):
            _check_not_plural(move, view)
        return move
    legal = sorted(moves.intersection(view.legal_moves()))
    if len(legal) > 1:
        raise _ambiguous(mentions[0].text, legal)
    if legal:
        return legal[0]
    # No reading is legal, so this raises. The one with most of the hand's cards gives the most useful error.
    return view.check(max(sorted(moves), key=lambda move: _cards_held(move, view)))


def _with_moves(mention: Mention, is_pick: bool) -> Mention:
    """Add the moves that a mention's cards can mean."""
    if not mention.cards:
        return mention
    cards = " ".join(mention.cards)
    text = f"pick {cards}" if is_pick else cards
    return mention._replace(text=text, moves=frozenset(readings(text)))


def _cards_held(move: Move, view: View) -> int:
    return sum(card in view.hand for card in set(move.cards))


def _ambiguous(text: str, moves: Sequence[Move]) -> AmbiguousMoveError:
    error = AmbiguousMoveError.because("ambiguous", readings=" or ".join(map(str, moves[:6])))
    error.readings = tuple(moves)
    return error.within(f"{text} is ambiguous")


def _check_not_plural(move: Move, view: View) -> None:
    """Refuse "7s" as the 7 of spades if it could be several sevens."""
    if move.kind != "set":
        return
    sets = [each for each in view.legal_moves() if each.kind == "set" and each.rank == move.rank]
    larger = [each for each in sets if sum(not card.is_joker for card in each.cards) > 1]
    if larger:
        raise _ambiguous("a rank with a small s", [move, *larger])


def _check_marks_before(move: Move, text: str, marks: Sequence[Mark], view: View) -> None:
    """Refuse a move that is spread over several marks, or is the last of a list of them.

    An earlier mark is withdrawn only if some word comes after it, or it could be no part of the same move.
    """
    own = {str(card) for card in move.cards}
    together = set(own)
    opening = Mark(0, 0, ())  # for a reply that begins with bare cards
    for later, mark in pairwise(reversed([opening, *marks])):
        words = without_markup(" ".join([*mark.texts, text[mark.end : later.start]]))
        earlier = parse_answer(_OR.sub(",", words), view.phase == "bomb")
        if earlier is None:
            return
        for mention in earlier.mentions:
            cards = _cards_of(mention)
            together |= cards
            if _may_be_another_joker(cards, move, view) and "JK" in own:
                raise _two_moves(mention.text, move)
            if move in mention.moves or (cards and cards == own):
                continue
            is_listed = not earlier.is_whole  # It ends on a comma, an "and" or an "or".
            if is_listed or view.phase != "play":
                raise _two_moves(mention.text, move)
            if together > own and _could_be_a_play(together):
                raise _two_moves(mention.text, move)


def _cards_of(mention: Mention) -> set[str]:
    """Return the cards that a mention would take from the hand."""
    return {card.partition("=")[0] for card in mention.cards}


def _could_be_a_play(cards: set[str]) -> bool:
    text = " ".join(cards)
    candidates = [text]
    if "JK" in cards:  # The reply may have named two Jokers, which count as one among `cards`.
        candidates.append(f"{text} JK")
    for each in candidates:
        with suppress(MalformedMoveError):
            return bool(readings(each))
    return False


def _may_be_another_joker(named: set[str], move: Move, view: View) -> bool:
    """Return whether a Joker is named while the hand holds one that the move does not spend."""
    held = sum(card.is_joker for card in view.hand)
    return "JK" in named and held > sum(card.is_joker for card in move.cards)


def _check_text_after(move: Move, text: str, view: View) -> None:
    """Refuse an answer that later text may take back. That text may repeat the whole move, and no other."""
    own = {str(card) for card in move.cards}
    kept = set(map(str, view.hand)) - own if move.cards else set()
    ranks = {move.rank, *(card.rank for card in move.cards)}
    named: set[str] = set()
    for mention in find_mentions(text):
        cards = _cards_of(mention)
        named |= cards
        if cards:
            is_same = cards <= own and not _may_be_another_joker(cards, move, view)
        elif mention.rank is not None:
            is_same = mention.rank in ranks and mention.or_card not in kept
        else:
            is_same = move in mention.moves
        if not is_same:
            raise _two_moves(move, mention.text).within("the answer must come last")
    if named and named != own:
        raise _two_moves(move, " ".join(sorted(named))).within("the answer must come last")
