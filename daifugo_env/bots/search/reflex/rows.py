"""The rows of the reflex network that positions and their moves select, to train it and to fit styles."""

from typing import NamedTuple

import numpy as np

from ...._support.arrays import Floats, Ints
from ...._support.compiling import compiled, entry
from ...._support.intrinsics.bits import count_bits
from ....core.actions import CARDS
from ....core.cards import ABOVE_TWO, THREE, TWO
from ....encoding.checks import checked_moves, checked_observations
from ....encoding.decisions import Decisions
from ....encoding.observation import OPPONENTS, as_observation
from ....encoding.recall import HAND, UNSEEN, could_be_observation, new_rows, read_count, read_plane, recall
from ....engine.bits import holds
from ....engine.state import NO_PLACE, PILE_SHAPES, as_state, next_in_round
from . import network
from .features import Feature, context_features, move_features, opponent_feature, rank_feature
from .house_rules import rule_context_features, rule_move_features
from .summaries import outcome_of, summarize

CONTEXT_FEATURES, MOVE_FEATURES = 7, 19
_FIRST_OPPONENT = len(range(THREE, TWO + 1))
_FIRST_CONTEXT = _FIRST_OPPONENT + OPPONENTS


class SelectedRows(NamedTuple):
    gates: Ints  # [position, feature]
    positions: Ints  # likewise, for the accumulator
    moves: Ints  # [legal move, feature]


def rows_of(states: Ints, legal: Ints, offsets: Ints) -> SelectedRows:
    """For the mover of each state. The arrays are trusted."""
    gates = np.zeros((len(states), CONTEXT_FEATURES), np.int64)
    positions = np.zeros((len(states), _FIRST_CONTEXT + CONTEXT_FEATURES), np.int64)
    moves = np.zeros((len(legal), MOVE_FEATURES), np.int64)
    _list_rows(states, legal, offsets, gates, positions, moves)
    return SelectedRows(gates, positions, moves)


def rows_for(decisions: Decisions) -> SelectedRows:
    observations = checked_observations(decisions.observation)
    legal, offsets = checked_moves(decisions.legal, decisions.offsets, len(observations))
    states = np.tile(new_rows()[0], (len(observations), 1))
    if (position := _recall_states(observations, legal, offsets, states)) >= 0:
        raise ValueError(f"position {position} is not one of a game")
    return rows_of(states, legal, offsets)


@compiled
def write_rows(features: tuple[Feature, ...], first: int, rows: Ints, column: int) -> int:
    """Returns the next column."""
    for index, size in features:
        rows[column], first, column = first + index, first + size, column + 1
    return column


@entry
def _list_rows(states: Ints, legal: Ints, offsets: Ints, gates: Ints, positions: Ints, moves: Ints) -> None:
    for game in range(len(states)):
        state = as_state(states[game])
        position = summarize(state)
        for rank in range(THREE, TWO + 1):
            positions[game, rank - THREE] = network.RANK_ROWS + rank_feature(state, position, rank)[0]
        opponent, other = 0, next_in_round(state, state.turn)
        while other != state.turn:
            index, size = opponent_feature(state, other)
            positions[game, _FIRST_OPPONENT + opponent] = network.OPPONENT_ROWS + opponent * size + index
            opponent, other = opponent + 1, next_in_round(state, other)
        context, under_rules = context_features(state, position), rule_context_features(state, position)
        column = write_rows(context, network.CONTEXT_ROWS, positions[game], _FIRST_CONTEXT)
        write_rows(under_rules, network.RULE_CONTEXT_ROWS, positions[game], column)
        column = write_rows(context, network.GATE_ROWS, gates[game], 0)
        write_rows(under_rules, network.RULE_GATE_ROWS, gates[game], column)
        for move in range(offsets[game], offsets[game + 1]):
            outcome = outcome_of(state, position, legal[move])
            column = write_rows(move_features(state, position, outcome), network.MOVE_ROWS, moves[move], 0)
            write_rows(
                rule_move_features(state, position, outcome), network.RULE_MOVE_ROWS, moves[move], column
            )


@compiled
def recall_state(numbers: Floats, row: Ints) -> None:
    """As much of a state as the features read, from its mover's observation."""
    seen, state = as_observation(numbers), as_state(row)
    recall(numbers, row)
    state.direction, state.finishers, players = -1 if seen.backwards > 0.5 else 1, 0, state.rules.players
    state.pile, state.hands[0] = state.pile_kind, read_plane(numbers, HAND)
    state.gone = state.deck - state.hands[0] - read_plane(numbers, UNSEEN)
    for seat in range(players):
        title = read_count(seen.title[seat], players)
        state.titles[seat] = players - title if 0 < title <= players else NO_PLACE
        state.finishers |= read_count(seen.place[seat], players) == players
        if seen.owner[seat] > 0.5:
            state.owner = seat
        for pile in range(2 * PILE_SHAPES if seat else 0):
            weakness = seen.opponent_declined[seat - 1, pile // PILE_SHAPES, pile % PILE_SHAPES]
            state.declined[seat] += read_count(weakness, ABOVE_TWO) << (4 * pile)


@entry
def _recall_states(observations: Floats, legal: Ints, offsets: Ints, states: Ints) -> int:
    """Returns the first position that the network cannot score, or -1."""
    for game in range(len(observations)):
        seen, hand = as_observation(observations[game]), read_plane(observations[game], HAND)
        fits = could_be_observation(observations[game]) and seen.in_round[0] > 0.5
        for move in range(offsets[game], offsets[game + 1]):
            fits &= holds(hand, CARDS[legal[move]])
        if fits:
            recall_state(observations[game], states[game])
        state = as_state(states[game])
        if not fits or count_bits(state.in_round) < 2 or state.in_round >> state.rules.players:
            return game
    return -1
