"""The reflex network: a small policy, distilled from a full one, that scores a move in tens of nanoseconds.

As in NNUE, each feature's index selects a row of one int16 embedding matrix, and the rows are summed:

    accumulator = the rules' bias + the rows of the context's, the ranks' and the opponents' features
    gate        = another bias of the rules + the mover's style + other rows of the context's features
    logit       = gate · relu(accumulator + the rows of the move's features)
"""

from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...._support.arrays import Floats, Ints
from ...._support.compiling import compiled
from ...._support.files import StrPath, bad_file
from ...._support.intrinsics.lanes import WIDTH, Accumulator, Embeddings, gated_sum, plus, row_of
from ....core.actions import ALL_ACTIONS
from ....core.cards import THREE, TWO
from ....core.rules import MAX_PLAYERS, Rules
from ....encoding.observation import OPPONENTS, RULE_PLACES, V1_SIZE
from ....engine.state import State, next_in_round
from ....formats import REFLEX
from ...compiled import opening_view
from ...networks.files import read_tensors, write_tensors
from .features import (
    OPPONENT_FEATURE_SIZE,
    RANK_FEATURE_SIZE,
    Feature,
    context_features,
    move_features,
    opponent_feature,
    rank_feature,
)
from .house_rules import rule_context_features, rule_move_features
from .summaries import PositionSummary, outcome_of, summarize

# The observation's columns of the rules that have biases. The file's format has no rows for a later rule.
RULE_COLUMNS = [place for place in RULE_PLACES[:, 0].tolist() if place < V1_SIZE]
STYLES = 10

# The matrix is these blocks in turn. The file's format fixes their sizes, and some have spare rows.
_BLOCKS = (
    1,  # all zeros, for an opponent who is out
    900,  # the context, for the accumulator
    900,  # and for the gate
    RANK_FEATURE_SIZE,  # shared by all ranks
    OPPONENTS * OPPONENT_FEATURE_SIZE,
    8039,  # the move
    478,  # the context under house rules, for the accumulator
    478,  # and for the gate
    4890,  # the move under house rules
    2 * len(RULE_COLUMNS),  # the rules' biases, of the accumulator and then of the gate
    STYLES,
)
_ENDS = list(accumulate(_BLOCKS))
CONTEXT_ROWS, GATE_ROWS, RANK_ROWS, OPPONENT_ROWS, MOVE_ROWS = _ENDS[:5]
RULE_CONTEXT_ROWS, RULE_GATE_ROWS, RULE_MOVE_ROWS, BIAS_ROWS, STYLE_ROWS, ROWS = _ENDS[5:]
UNIT = 512  # a weight of 1, in fixed point
SHARPNESS = 0.45  # of a player who is not known: nobody follows the network exactly


@dataclass(frozen=True)
class ReflexFile:
    """The contents of a reflex file. Two are equal if their checksums are."""

    embeddings: Embeddings = field(compare=False)
    checksum: int  # so that a cache knows a copy for the same network


class Reflexes(NamedTuple):
    """How each seat plays, under one set of rules."""

    embeddings: tuple[Embeddings, ...]  # by seat
    accumulators: Embeddings  # [seat]: the bias
    gates: Embeddings  # [seat]: the bias, with its style
    sharpness: np.typing.NDArray[np.float64]  # [seat]: the inverse temperature of its choices


def write_reflex(path: StrPath, weights: Floats) -> None:
    """Write a reflex file, with the weights in fixed point."""
    write_tensors(path, {"table": (weights * UNIT).round().astype(np.int16)}, REFLEX)


@lru_cache(maxsize=4)
def read_reflex(path: Path) -> ReflexFile:
    """Read a reflex file. Raise BadFileError if it is damaged."""
    tensors, about = read_tensors(path, REFLEX)
    embeddings = tensors.get("table", np.empty(0))
    if embeddings.shape != (ROWS, WIDTH) or embeddings.dtype != np.int16:
        raise bad_file(path, "damaged", detail="its table is missing or of the wrong shape")
    return ReflexFile(np.array(embeddings, np.int16), about["checksum"])


def plain_reflexes(embeddings: Embeddings, rules: Rules) -> Reflexes:
    """Return the reflexes of these rules, with no style in any seat."""
    numbers = opening_view(rules).observation()[RULE_COLUMNS]
    biases = (numbers @ embeddings[BIAS_ROWS:STYLE_ROWS].reshape(2, -1, WIDTH)).round().astype(np.int16)
    accumulators, gates = np.repeat(biases[:, None], MAX_PLAYERS, axis=1)
    return Reflexes((embeddings,) * MAX_PLAYERS, accumulators, gates, np.full(MAX_PLAYERS, SHARPNESS))


def new_scratch() -> Ints:
    """Return room for a position's moves, and for their scores."""
    return np.empty((2, ALL_ACTIONS + 1), np.int64)


@compiled
def plus_rows(
    total: Accumulator, embeddings: Embeddings, first: int, features: tuple[Feature, ...]
) -> Accumulator:
    """Return `total` plus each feature's row. Their blocks lie one after another, from row `first`."""
    for index, size in features:
        total = plus(total, row_of(embeddings, first + index))
        first += size
    return total


@compiled
def embed_position(
    state: State, position: PositionSummary, reflexes: Reflexes
) -> tuple[Accumulator, Accumulator]:
    """Return the accumulator and the gate of a position, which all its moves share."""
    embeddings = reflexes.embeddings[state.turn]
    context = context_features(state, position)
    accumulator = plus_rows(row_of(reflexes.accumulators, state.turn), embeddings, CONTEXT_ROWS, context)
    gate = plus_rows(row_of(reflexes.gates, state.turn), embeddings, GATE_ROWS, context)
    under_rules = rule_context_features(state, position)
    accumulator = plus_rows(accumulator, embeddings, RULE_CONTEXT_ROWS, under_rules)
    gate = plus_rows(gate, embeddings, RULE_GATE_ROWS, under_rules)
    for rank in range(THREE, TWO + 1):
        index, _ = rank_feature(state, position, rank)
        accumulator = plus(accumulator, row_of(embeddings, RANK_ROWS + index))
    first = OPPONENT_ROWS
    other = next_in_round(state, state.turn)
    while other != state.turn:
        index, size = opponent_feature(state, other)
        accumulator = plus(accumulator, row_of(embeddings, first + index))
        first += size
        other = next_in_round(state, other)
    return accumulator, gate


@compiled
def score_moves(state: State, reflexes: Reflexes, moves: Ints, count: int, scores: Ints) -> None:
    """Write the logits of the first `count` moves into `scores`, in units of `UNIT` squared."""
    position = summarize(state)
    embeddings = reflexes.embeddings[state.turn]
    accumulator, gate = embed_position(state, position, reflexes)
    for move in range(count):
        outcome = outcome_of(state, position, moves[move])
        hidden = plus_rows(accumulator, embeddings, MOVE_ROWS, move_features(state, position, outcome))
        hidden = plus_rows(hidden, embeddings, RULE_MOVE_ROWS, rule_move_features(state, position, outcome))
        scores[move] = gated_sum(hidden, gate)
