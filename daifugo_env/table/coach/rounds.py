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
    view: View
    played: Plan
    number: int  # of its first move in the match, from 1


class Round:
    """It never changes, so threads may share it."""

    def __init__(self, start: Game, before: int, moves: Sequence[Move]) -> None:
        """`start` opens at the deal, and `before` moves were made in earlier rounds."""
        self.index, self.before, self.start, self.game = start.round, before, start, start.copy()
        self.order: list[int] | None = None  # the seats as they finished, once it is over
        for move in moves:
            if advance(self.game, move) & ROUND_OVER:
                self.order = list(self.game.previous or ())
                break
        self.numbers = range(before + 1, before + 1 + len(self.game.moves))
        self._decisions: dict[int, list[Decision]] = {}

    def decisions(self, seat: int) -> list[Decision]:
        """The seat's turns with a choice, and its first in any case, which shows what the deal was worth."""
        if seat not in self._decisions:
            self._decisions[seat] = [
                turn
                for count, turn in enumerate(self._turns(seat))
                if not count or len(turn.view.legal_actions()) > 1
            ]
        return self._decisions[seat]

    def _turns(self, seat: int) -> Iterator[Decision]:
        replay, turn = self.start.copy(), None
        for number, move in zip(self.numbers, self.game.moves, strict=True):
            if replay.turn == seat:
                turn = turn or Decision(replay.view(seat), (), number)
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
        """What an undo takes back has shown hidden cards, so it helps for the rest of the round."""
        return number in self.hinted or any(round.before < each <= number for each in self.undone)

    def back_to(self, number: int) -> "Helped":
        hinted, undone = (tuple(each for each in numbers if each < number) for numbers in self)
        return Helped(hinted, (*undone, number))


def rounds_of(game: Game, known: Sequence[Round] = ()) -> list[Round]:
    """`known` are those of the same match at an earlier move, which spares going through them again."""
    rounds, moves = list(known[:-1]), game.moves
    start, before = (known[-1].start, known[-1].before) if known else (game.at(0), 0)
    while True:
        rounds.append(last := Round(start, before, moves[before : before + log_size(game.rules)]))
        if not last.order or last.game.turn is None:
            return rounds
        before += len(last.numbers)
        start = from_this_deal(last.game)
