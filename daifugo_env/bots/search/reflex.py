"""The reflex network, which scores a move in some tens of nanoseconds.

position = the rows of the table's, the ranks' and the opponents' clues, summed
gate     = other rows of the table's clues, summed
score    = gate · relu(position + the rows of the move's clues)
"""

from functools import lru_cache
from pathlib import Path

import numpy as np

from ..._support.arrays import Floats, Ints
from ..._support.compiling import compiled, entry
from ..._support.files import StrPath, bad_file
from ..._support.intrinsics.lanes import WIDTH, Lanes, Table, gated_sum, plus, row_of
from ...core.actions import ALL_ACTIONS
from ...core.cards import THREE, TWO
from ...core.rules import MAX_PLAYERS
from ...encoding.decisions import Decisions
from ...encoding.observation import OPPONENTS, as_observation
from ...encoding.recall import read_plane, recall
from ...engine.state import NO_PLACE, STATE_SIZE, State, as_state, next_in_round
from ..networks.files import read_tensors, write_tensors
from .clues import move_clues, opponent_clue, rank_clue, table_clues
from .glance import Glance, glance_at

# Where each kind of clue has its rows. Row 0 is all zeros.
TABLE_ROWS, GATE_ROWS, RANK_ROWS, OPPONENT_ROWS, MOVE_ROWS, ROWS = 1, 901, 1801, 2201, 3161, 11200
GATES, POSITION_CLUES, MOVE_CLUES = 4, 4 + 13 + OPPONENTS, 13
UNIT = 512  # a weight of 1
FORMAT, VERSION = "daifugo-reflex", 1


def write_reflex(path: StrPath, weights: Floats) -> None:
    write_tensors(path, {"table": (weights * UNIT).round().astype(np.int16)}, FORMAT, VERSION)


@lru_cache(maxsize=2)
def read_reflex(path: Path) -> Table:
    table = read_tensors(path, FORMAT, VERSION)[0].get("table")
    if table is None or table.shape != (ROWS, WIDTH) or table.dtype != np.int16:
        raise bad_file(path, "damaged", detail="its table is missing or of the wrong shape")
    return np.array(table, np.int16)


def new_space() -> Ints:
    """Room for a position's moves, and for their scores."""
    return np.empty((2, ALL_ACTIONS + 1), np.int64)


@compiled
def size_up(state: State, seen: Glance, table: Table) -> tuple[Lanes, Lanes]:
    position = gate = row_of(table, 0)
    first = 0
    for index, count in table_clues(state, seen):
        position = plus(position, row_of(table, TABLE_ROWS + first + index))
        gate = plus(gate, row_of(table, GATE_ROWS + first + index))
        first += count
    for rank in range(THREE, TWO + 1):
        position = plus(position, row_of(table, RANK_ROWS + rank_clue(state, seen, rank)[0]))
    first, other = OPPONENT_ROWS, next_in_round(state, state.turn)
    while other != state.turn:
        index, count = opponent_clue(state, other)
        position = plus(position, row_of(table, first + index))
        first, other = first + count, next_in_round(state, other)
    return position, gate


@compiled
def score_moves(state: State, table: Table, moves: Ints, count: int, scores: Ints) -> None:
    """Logits for the first `count` moves, in units of `UNIT` squared."""
    seen = glance_at(state)
    position, gate = size_up(state, seen, table)
    for move in range(count):
        hidden, first = position, MOVE_ROWS
        for index, rows in move_clues(state, seen, moves[move]):
            hidden, first = plus(hidden, row_of(table, first + index)), first + rows
        scores[move] = gated_sum(hidden, gate)


@compiled
def imagine(numbers: Floats, row: Ints) -> None:
    """As much of a state as the clues read, from its mover's observation."""
    seen, state = as_observation(numbers), as_state(row)
    recall(numbers, row)
    state.direction, state.finishers = 1, 0
    state.pile, state.hands[0] = state.pile_kind, read_plane(seen.hand)
    state.gone = state.deck - state.hands[0] - read_plane(seen.unseen)
    for seat in range(MAX_PLAYERS):
        state.titles[seat] = round(MAX_PLAYERS * (1 - seen.title[seat])) if seen.title[seat] else NO_PLACE
        state.finishers += seen.place[seat] > 0
        if seen.owner[seat]:
            state.owner = seat


@entry
def _list_rows(
    observations: Floats, legal: Ints, offsets: Ints, row: Ints, gates: Ints, positions: Ints, moves: Ints
) -> None:
    state = as_state(row)
    for game in range(len(observations)):
        imagine(observations[game], row)
        seen, first = glance_at(state), 0
        for place, (index, count) in enumerate(table_clues(state, seen)):
            positions[game, place], gates[game, place] = TABLE_ROWS + first + index, GATE_ROWS + first + index
            first += count
        for rank in range(THREE, TWO + 1):
            positions[game, GATES + rank - THREE] = RANK_ROWS + rank_clue(state, seen, rank)[0]
        place, other = 0, next_in_round(state, 0)
        while other:
            index, count = opponent_clue(state, other)
            positions[game, POSITION_CLUES - OPPONENTS + place] = OPPONENT_ROWS + place * count + index
            place, other = place + 1, next_in_round(state, other)
        for move in range(offsets[game], offsets[game + 1]):
            first = MOVE_ROWS
            for place, (index, count) in enumerate(move_clues(state, seen, legal[move])):
                moves[move, place], first = first + index, first + count


def rows_for(decisions: Decisions) -> tuple[Ints, Ints, Ints]:
    """For training: the rows that make each position's gate and sum, and those of each legal move."""
    count = len(decisions.observation)
    gates, positions = np.zeros((count, GATES), np.int64), np.zeros((count, POSITION_CLUES), np.int64)
    moves, row = np.zeros((len(decisions.legal), MOVE_CLUES), np.int64), np.zeros(STATE_SIZE, np.int64)
    _list_rows(decisions.observation, decisions.legal, decisions.offsets, row, gates, positions, moves)
    return gates, positions, moves
