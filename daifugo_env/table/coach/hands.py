"""A hand as a good player sees it: the plays that it falls into, and which of them are weak or sure."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...core.cards import JOKER, Card, from_bits, to_bits
from ...core.moves import Move
from ...engine.bits import whole_rank
from ...match.view import View
from ..scenes import supposing

Cards = tuple[Card, ...]


class Play(NamedTuple):
    """Some cards of a hand that go together."""

    move: Move
    is_sure: bool  # It is a sure lead: once it is led, nobody can answer it.
    is_weak: bool  # It is a single or a pair that most of the unseen cards outrank.

    @property
    def cards(self) -> Cards:
        return self.move.cards


def strength(card: Card, low_wins: bool) -> int:
    """Return a number that is higher for a stronger card."""
    return -card.rank if low_wins and not card.is_joker else card.rank


class Splitter:
    """Splits a hand, or what a move leaves of it, into its fewest plays. The splits share their work.

    A Joker stays alone, to win a trick, unless it fills a straight that saves more than one play, or lets the
    whole hand go at once. Of equal splits, it takes the one with most sure leads, and then fewest weak plays.
    """

    def __init__(self, view: View, hand: Cards, unseen: Cards, longest: int) -> None:
        """Get ready to split any part of this hand.

        Args:
            view: Gives the rules and the order of the ranks. Jack back ends with its trick, and is ignored.
            hand: The cards that the view's seat is supposed to hold.
            unseen: The cards that the others may hold.
            longest: How many cards the longest of their hands has.
        """
        self._view = view
        self._low_wins = view.revolution
        self._unseen = unseen
        self._longest = longest
        leads = supposing.leads(view, hand)
        # The sets, the straights and the splits are all looked up by the bits of their cards.
        self._sets = {to_bits(move.cards): move for move in leads if move.kind != "straight"}
        self._straights = {to_bits(move.cards): move for move in leads if move.kind == "straight"}
        self._plays: dict[Move, Play] = {}
        self._splits: dict[int, tuple[Play, ...]] = {}

    def plays(self, cards: Cards) -> tuple[Play, ...]:
        """Return the plays that some of the hand's cards fall into, from weak to strong."""
        bits = to_bits(cards)
        if bits in self._sets or bits in self._straights:
            finish = supposing.clean_finish(self._view, cards)
            if finish:
                return (self._judged(finish),)
        return tuple(sorted(self._split(bits), key=lambda play: self._weak_end(play.cards)))

    def _split(self, bits: int) -> tuple[Play, ...]:
        if bits not in self._splits:
            self._splits[bits] = min(self._ways(bits), key=_cost)
        return self._splits[bits]

    def _ways(self, bits: int) -> Iterator[tuple[Play, ...]]:
        """Yield the best split for each way to use the lowest rank: whole, or with a card in a straight."""
        jokers, real = divmod(bits, JOKER.bit)  # The Jokers are counted above the other cards' bits.
        if not real:
            yield tuple(self._judged(self._sets[JOKER.bit]) for _ in range(jokers))
            return
        lowest = real & whole_rank(from_bits(real)[0].rank)
        yield (self._judged(self._sets[lowest]), *self._split(bits - lowest))
        for straight, move in self._straights.items():
            its_jokers, its_real = divmod(straight, JOKER.bit)
            uses_lowest = its_real & lowest
            is_held = not its_real & ~real and its_jokers <= jokers
            if uses_lowest and is_held:
                yield (self._judged(move), *self._split(bits - straight))

    def _judged(self, move: Move) -> Play:
        """Return the move as a play that is marked sure, weak or neither."""
        if move not in self._plays:
            answers = supposing.answers_to_lead(self._view, move, self._unseen)
            # Nobody can make an answer that has more cards than any of their hands.
            is_sure = all(len(answer.cards) > self._longest for answer in answers)
            own = self._weak_end(move.cards)
            stronger = sum(strength(card, self._low_wins) > own for card in self._unseen)
            is_weak = not is_sure and len(move.cards) <= 2 and stronger > len(self._unseen) / 2
            self._plays[move] = Play(move, is_sure, is_weak)
        return self._plays[move]

    def _weak_end(self, cards: Cards) -> int:
        """Return the strength of the weakest of these cards."""
        return min(strength(card, self._low_wins) for card in cards)


def without(hand: Iterable[Card], cards: Iterable[Card]) -> Cards:
    """Return the hand less these cards. One Joker of two stays."""
    return tuple((Counter(hand) - Counter(cards)).elements())


def _cost(plays: tuple[Play, ...]) -> tuple[int, ...]:
    """Return a key by which a better split sorts first.

    A Joker in a straight counts as a play of its own, so it goes there only if that saves another.
    """
    tied_up = sum(play.cards.count(JOKER) for play in plays if play.move.kind == "straight")
    sure = sum(play.is_sure for play in plays)
    weak = sum(play.is_weak for play in plays)
    return len(plays) + tied_up, tied_up, -sure, weak
