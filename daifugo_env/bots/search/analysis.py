"""What each move leads to, for people to read: the chance of each place, and a value with its error."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from ..._support.arrays import Floats, Ints
from ...core.moves import Move, MoveLike
from ...match.view import View
from .evaluators.playouts import OPEN, PlayoutEvaluator

EFFORT, DEALS, MOST_DEALS = 400_000, 32, 2048  # in all; in a batch; in all
MOST_MOVES = 200  # of more legal moves than this, only the likeliest are analysed unasked
BLOCKS = 8  # neighbouring deals of a chain are alike, so errors come from the means of long runs of them


class Prospect(NamedTuple):
    moves: tuple[Move, ...]  # one move, or the plan that was asked about
    places: tuple[float, ...]  # the chance of each place in this round, first to last
    points: float  # to be expected in this round, above level
    error: float  # their standard error
    loss: float  # points behind the best prospect, in the same deals
    loss_error: float


@runtime_checkable
class Analyst(Protocol):
    def analyse(self, view: View, plans: Sequence[Sequence[MoveLike]] | None = None) -> list[Prospect]:
        """Of every legal move, or of plans of the seat's own moves in a row. The best comes first."""


def checked_plans(view: View, plans: Sequence[Sequence[MoveLike]]) -> list[tuple[Move, ...]]:
    if not plans or not all(isinstance(plan, list | tuple) and plan for plan in plans):
        raise ValueError("plans must be a list of lists of moves, and none may be empty")
    start, checked = view.sample_game(seed=0), []
    for plan in plans:
        game = start.copy()
        for move in plan:
            if (game.turn, game.round, game.phase) != (view.seat, view.round, view.phase):
                raise ValueError(f"a plan holds one seat's moves in one phase, but {move} comes after them")
            game.play(move)
        checked.append(tuple(game.moves[len(start.moves) :]))
    return checked


def prospects(evaluator: PlayoutEvaluator, plans: Sequence[tuple[Move, ...]], players: int) -> list[Prospect]:
    actions = np.full((len(plans), max(map(len, plans))), OPEN)
    for row, plan in zip(actions, plans, strict=True):
        row[: len(plan)] = [move.action for move in plan]
    places, effort = np.empty((0, len(plans)), np.int64), EFFORT
    while len(places) < BLOCKS or (effort > 0 and len(places) < MOST_DEALS):
        more, spent = evaluator.places(actions, DEALS, EFFORT)
        places, effort = np.concatenate([places, more]), effort - spent
    points = (players - 1) / 2 - places
    order = np.argsort(-points.mean(axis=0), kind="stable")
    behind, chances = points[:, order[:1]] - points, (places[:, :, None] == np.arange(players)).mean(axis=0)
    figures = np.column_stack([points.mean(axis=0), _error(points), behind.mean(axis=0), _error(behind)])
    return [
        Prospect(plans[index], tuple(chances[index].tolist()), *figures[index].tolist()) for index in order
    ]


def _error(samples: Floats | Ints) -> Floats:
    means = [block.mean(axis=0) for block in np.array_split(samples, BLOCKS)]
    return np.asarray(np.std(means, axis=0, ddof=1) / np.sqrt(BLOCKS))
