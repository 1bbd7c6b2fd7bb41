"""A match cut into its rounds, and a round into one seat's decisions."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...core.moves import Move
from ...engine.effects import ROUND_OVER
from ...engine.log import log_size
from ...match.game import Game
from ...match.internal import advance, from_this_deal
from ...match.view import View
from ..scenes.choice import Plan, goes_on


class Decision(NamedTuple):
    """One turn of a seat. A whole return, gift, discard or bomb is one decision."""

    view: View
    played: Plan
    number: int  # of its first move in the match, from 1


class Round:
    """One round of a match, as far as it has been played. It never changes, so threads may share it.

    Attributes:
        index: Which round it is, from 0.
        before: How many moves were made in earlier rounds.
        start: A game that opens at this round's deal.
        game: That game after this round's moves.
        order: The seats as they finished, or None if the round is not over.
        numbers: The numbers of its moves in the match, which count from 1.
    """

    def __init__(self, start: Game, before: int, moves: Sequence[Move]) -> None:
        """Play these moves from the deal, until they run out or the round is over."""
        self.index = start.round
        self.before = before
        self.start = start
        self.game = start.copy()
        self.order: list[int] | None = None
        for move in moves:
            effects = advance(self.game, move)
            if effects & ROUND_OVER:
                self.order = list(self.game.previous or ())
                break
        self.numbers = range(before + 1, before + 1 + len(self.game.moves))
        self._decisions: dict[int, list[Decision]] = {}

    def decisions(self, seat: int) -> list[Decision]:
        """Return the seat's turns that had a choice, and its first, which shows what the deal was worth."""
        if seat not in self._decisions:
            turns = list(self._turns(seat))
            later_choices = [turn for turn in turns[1:] if len(turn.view.legal_actions()) > 1]
            self._decisions[seat] = turns[:1] + later_choices
        return self._decisions[seat]

    def _turns(self, seat: int) -> Iterator[Decision]:
        replay = self.start.copy()
        turn: Decision | None = None  # the one whose moves are being gathered
        for number, move in zip(self.numbers, self.game.moves, strict=True):
            if replay.turn == seat:
                if turn is None:
                    turn = Decision(replay.view(seat), (), number)
                turn = turn._replace(played=(*turn.played, move))
            advance(replay, move)
            if turn and not goes_on(turn.view, replay):
                yield turn
                turn = None


class Helped(NamedTuple):
    """The numbers of the moves at which the first seat had a hint, and to which it went back."""

    hinted: tuple[int, ...] = ()
    undone: tuple[int, ...] = ()

    def spoils(self, round: Round, number: int) -> bool:
        """Return whether a move was made with help.

        The moves that an undo takes back have shown hidden cards, so it helps for the rest of the round.
        """
        return number in self.hinted or any(round.before < undone <= number for undone in self.undone)

    def back_to(self, number: int) -> "Helped":
        """Return the record after an undo to this move. It forgets the help from there on."""
        hinted = tuple(each for each in self.hinted if each < number)
        undone = tuple(each for each in self.undone if each < number)
        return Helped(hinted, (*undone, number))


def rounds_of(game: Game, known: Sequence[Round] = ()) -> list[Round]:
    """Cut a match into its rounds.

    `known` has the rounds of the same match at an earlier move. Only the last of them is gone through again.
    """
    rounds = list(known[:-1])
    start = known[-1].start if known else game.at(0)
    before = known[-1].before if known else 0
    moves = game.moves
    most_moves = log_size(game.rules)  # in one round
    while True:
        round = Round(start, before, moves[before : before + most_moves])
        rounds.append(round)
        if not round.order or round.game.turn is None:
            return rounds
        before += len(round.numbers)
        start = from_this_deal(round.game)
