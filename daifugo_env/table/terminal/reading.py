"""From a typed line to the moves that it means. It takes looser forms than the notation does."""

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
    """Return the moves that a typed line means, all of which can be played. Otherwise raise ValueError.

    Picks and bombs need no verb, and a card needs no suit where its rank can mean only one card.
    """
    words = [_synonym(word) for word in split_words(line)]
    if not words:
        raise MalformedMoveError.because("no_cards")
    verb = _verb_of(choice)
    has_verb = words[0] == verb
    if has_verb and verb == "PICK" and len(words) == 2:
        words[1:] = _with_suits(words[1:], choice)
    if has_verb and len(words) > 2:
        words = words[1:]
    elif words[0] in ("PASS", "PICK", "NAME"):
        # This is one move in the notation. The person is asked again for any picks that are left.
        return (choice.view.check(" ".join(words)),)

    if choice.ranks:
        ranks = {choice.view.check(f"name {word}").rank or 0 for word in words}
        plan = choice.bombing(ranks)
    elif choice.picking:
        cards = [parse_card(word) for word in _with_suits(words, choice)]
        plan = choice.plans(cards)[0]
    else:
        plan = (_play(words, choice),)
    choice.after(plan)  # This refuses a card that is typed twice.
    return plan


def _verb_of(choice: Choice) -> str | None:
    """Return the word that begins this choice's moves in the notation. A play has none."""
    if choice.ranks:
        return "NAME"
    return "PICK" if choice.picking else None


def _synonym(word: str) -> str:
    return "=".join(_SYNONYMS.get(part, part) for part in word.split("="))


def _play(words: list[str], choice: Choice) -> Move:
    """Return the play that these cards and bare ranks mean."""
    if _bare_ranks(words):
        moves = _plays_that_fit(words, choice)
        if len(moves) > 1:
            raise _ambiguous(map(str, moves))
        if moves:
            return moves[0]
    # If no play fits the ranks, any suits will do for the engine to say what is wrong.
    cards = _with_suits(words, choice, any_will_do=True)
    return choice.view.check(" ".join(cards))


def _plays_that_fit(words: list[str], choice: Choice) -> list[Move]:
    """List the legal plays that have the cards that are named in full, and a card for each bare rank."""
    ranks = _bare_ranks(words)
    named = Counter(_named_cards(words))
    stood_for = {str(parse_card(word.partition("=")[2], imaginary=True)) for word in words if "=" in word}
    plays = []
    for move in choice.view.legal_moves():
        unnamed = Counter(move.cards) - named
        has_ranks = Counter(card.rank for card in unnamed.elements()) == ranks
        if len(move.cards) == len(words) and has_ranks and stood_for <= set(move.stands_for):
            plays.append(move)
    return plays


def _with_suits(words: list[str], choice: Choice, any_will_do: bool = False) -> list[str]:
    """Replace each bare rank with a card of the hand that no other word names.

    If several cards would fit, that is an error unless `any_will_do`.
    """
    in_full = [word for word in words if word not in _RANKS]
    named = _named_cards(words)
    for rank, count in _bare_ranks(words).items():
        held = [card for card in choice.view.hand if card.rank == rank and card not in named]
        if len(held) < count:
            raise IllegalMoveError.because("not_held", cards=" ".join([rank_face(rank)] * count))
        if len(held) > count and not any_will_do:
            raise _ambiguous(map(write_cards, combinations(held, count)))
        in_full += map(str, held[:count])
    return in_full


def _bare_ranks(words: list[str]) -> Counter[int]:
    """Count the ranks that are typed with no suit."""
    return Counter(_RANKS[word] for word in words if word in _RANKS)


def _named_cards(words: list[str]) -> list[Card]:
    """Return the cards that are typed in full. `JK=9H` names the Joker."""
    return [parse_card(word.partition("=")[0]) for word in words if word not in _RANKS]


def _ambiguous(readings: Iterable[str]) -> AmbiguousMoveError:
    return AmbiguousMoveError.because("ambiguous", readings=" or ".join(readings))
