"""The reflex network: a small policy, distilled from a full one, that scores a move in tens of nanoseconds.

As in NNUE, each feature's index selects a row of one int16 embedding matrix, and the rows are summed:

    accumulator = the rows of the context's, the ranks' and the opponents' features, once for a position
    gate        = other rows of the context's features
    logit       = gate · relu(accumulator + the rows of the move's features)
"""

from functools import lru_cache
from itertools import accumulate
from pathlib import Path

import numpy as np

from ..._support.arrays import Floats, Ints
from ..._support.compiling import compiled, entry
from ..._support.files import StrPath, bad_file
from ..._support.intrinsics.lanes import WIDTH, Accumulator, Embeddings, gated_sum, plus, row_of
from ...core.actions import ALL_ACTIONS, CARDS, UECDA_ACTIONS
from ...core.cards import THREE, TWO
from ...core.rules import MAX_PLAYERS
from ...encoding.checks import checked_moves, checked_observations
from ...encoding.decisions import Decisions
from ...encoding.observation import OPPONENTS, as_observation
from ...encoding.recall import HAND, UNSEEN, could_be_observation, new_rows, read_plane, recall
from ...engine.bits import holds
from ...engine.state import NO_PLACE, State, as_state, next_in_round
from ..networks.files import read_tensors, write_tensors
from .features import (
    OPPONENT_FEATURE_SIZE,
    RANK_FEATURE_SIZE,
    context_features,
    move_features,
    opponent_feature,
    rank_feature,
)
from .summaries import Position, summarize

# The matrix is these blocks in turn. The file's format fixes their sizes, and three of them have spare rows.
_CONTEXT_BLOCK, _MOVE_BLOCK = 900, 8039
_BLOCKS = (
    1,  # all zeros, for an opponent who is out
    _CONTEXT_BLOCK,
    _CONTEXT_BLOCK,  # for the gate
    RANK_FEATURE_SIZE,  # shared by all ranks
    OPPONENTS * OPPONENT_FEATURE_SIZE,
    _MOVE_BLOCK,
)
CONTEXT_ROWS, GATE_ROWS, RANK_ROWS, OPPONENT_ROWS, MOVE_ROWS, ROWS = accumulate(_BLOCKS)

CONTEXT_FEATURES, MOVE_FEATURES = 4, 13
_FIRST_OPPONENT = CONTEXT_FEATURES + len(range(THREE, TWO + 1))
POSITION_FEATURES = _FIRST_OPPONENT + OPPONENTS
UNIT = 512  # a weight of 1, in fixed point
FORMAT, VERSION = "daifugo-reflex", 1


def write_reflex(path: StrPath, weights: Floats) -> None:
    write_tensors(path, {"table": (weights * UNIT).round().astype(np.int16)}, FORMAT, VERSION)


@lru_cache(maxsize=2)
def read_reflex(path: Path) -> Embeddings:
    embeddings = read_tensors(path, FORMAT, VERSION)[0].get("table")
    if embeddings is None or embeddings.shape != (ROWS, WIDTH) or embeddings.dtype != np.int16:
        raise bad_file(path, "damaged", detail="its table is missing or of the wrong shape")
    return np.array(embeddings, np.int16)


def new_scratch() -> Ints:
    """Room for a position's moves, and for their scores."""
    return np.empty((2, ALL_ACTIONS + 1), np.int64)


@compiled
def embed_position(
    state: State, position: Position, embeddings: Embeddings
) -> tuple[Accumulator, Accumulator]:
    accumulator = gate = row_of(embeddings, 0)
    first = 0
    for index, size in context_features(state, position):
        accumulator = plus(accumulator, row_of(embeddings, CONTEXT_ROWS + first + index))
        gate = plus(gate, row_of(embeddings, GATE_ROWS + first + index))
        first += size
    for rank in range(THREE, TWO + 1):
        index, _ = rank_feature(state, position, rank)
        accumulator = plus(accumulator, row_of(embeddings, RANK_ROWS + index))
    first, other = OPPONENT_ROWS, next_in_round(state, state.turn)
    while other != state.turn:
        index, size = opponent_feature(state, other)
        accumulator = plus(accumulator, row_of(embeddings, first + index))
        first, other = first + size, next_in_round(state, other)
    return accumulator, gate


@compiled
def score_moves(state: State, embeddings: Embeddings, moves: Ints, count: int, scores: Ints) -> None:
    """Logits for the first `count` moves, in units of `UNIT` squared."""
    position = summarize(state)
    accumulator, gate = embed_position(state, position, embeddings)
    for move in range(count):
        hidden, first = accumulator, MOVE_ROWS
        for index, size in move_features(state, position, moves[move]):
            hidden, first = plus(hidden, row_of(embeddings, first + index)), first + size
        scores[move] = gated_sum(hidden, gate)


@compiled
def state_from_observation(numbers: Floats, row: Ints) -> None:
    """As much of a state as the features read, from its mover's observation."""
    seen, state = as_observation(numbers), as_state(row)
    recall(numbers, row)
    state.direction, state.finishers = 1, 0
    state.pile, state.hands[0] = state.pile_kind, read_plane(numbers, HAND)
    state.gone = state.deck - state.hands[0] - read_plane(numbers, UNSEEN)
    for seat in range(MAX_PLAYERS):
        state.titles[seat] = (
            round(MAX_PLAYERS * (1 - seen.title[seat])) if seen.title[seat] > 0.1 else NO_PLACE
        )
        state.finishers += seen.place[seat] > 0.1
        if seen.owner[seat] > 0.5:
            state.owner = seat


@entry
def _list_rows(
    observations: Floats, legal: Ints, offsets: Ints, row: Ints, gates: Ints, positions: Ints, moves: Ints
) -> None:
    state = as_state(row)
    for game in range(len(observations)):
        state_from_observation(observations[game], row)
        position, first = summarize(state), 0
        for column, (index, size) in enumerate(context_features(state, position)):
            positions[game, column] = CONTEXT_ROWS + first + index
            gates[game, column] = GATE_ROWS + first + index
            first += size
        for rank in range(THREE, TWO + 1):
            index, _ = rank_feature(state, position, rank)
            positions[game, CONTEXT_FEATURES + rank - THREE] = RANK_ROWS + index
        opponent, other = 0, next_in_round(state, 0)
        while other:
            index, size = opponent_feature(state, other)
            positions[game, _FIRST_OPPONENT + opponent] = OPPONENT_ROWS + opponent * size + index
            opponent, other = opponent + 1, next_in_round(state, other)
        for move in range(offsets[game], offsets[game + 1]):
            first = MOVE_ROWS
            for column, (index, size) in enumerate(move_features(state, position, legal[move])):
                moves[move, column], first = first + index, first + size


@entry
def _first_foreign(observations: Floats, legal: Ints, offsets: Ints) -> int:
    for game in range(len(observations)):
        seen = as_observation(observations[game])
        fits = could_be_observation(observations[game]) and seen.rule_uecda > 0.5 and seen.in_round[0] > 0.5
        for move in range(offsets[game], offsets[game + 1]):
            fits &= legal[move] < UECDA_ACTIONS and holds(
                read_plane(observations[game], HAND), CARDS[legal[move]]
            )
        if not fits:
            return game
    return -1


def rows_for(decisions: Decisions) -> tuple[Ints, Ints, Ints]:
    """For training: the rows that make each position's gate and accumulator, and those of each legal move."""
    observations = checked_observations(decisions.observation)
    count, (legal, offsets) = (
        len(observations),
        checked_moves(decisions.legal, decisions.offsets, len(observations)),
    )
    if (position := _first_foreign(observations, legal, offsets)) >= 0:
        raise ValueError(f"position {position} is not one of a game under the uecda rules")
    gates = np.zeros((count, CONTEXT_FEATURES), np.int64)
    positions = np.zeros((count, POSITION_FEATURES), np.int64)
    moves, row = np.zeros((len(decisions.legal), MOVE_FEATURES), np.int64), new_rows()[0]
    _list_rows(observations, legal, offsets, row, gates, positions, moves)
    return gates, positions, moves
