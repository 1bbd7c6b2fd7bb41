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
    """The rows of the network's matrix that some positions and their moves select."""

    gates: Ints  # [position, feature]
    positions: Ints  # likewise, for the accumulator
    moves: Ints  # [legal move, feature]


def rows_of(states: Ints, legal: Ints, offsets: Ints) -> SelectedRows:
    """Return the rows that the mover of each state and its legal moves select. The arrays are trusted."""
    gates = np.zeros((len(states), CONTEXT_FEATURES), np.int64)
    positions = np.zeros((len(states), _FIRST_CONTEXT + CONTEXT_FEATURES), np.int64)
    moves = np.zeros((len(legal), MOVE_FEATURES), np.int64)
    _list_rows(states, legal, offsets, gates, positions, moves)
    return SelectedRows(gates, positions, moves)


def rows_for(decisions: Decisions) -> SelectedRows:
    """Return the same rows as `rows_of`, from observations. Raise ValueError if one is not of a game."""
    observations = checked_observations(decisions.observation)
    legal, offsets = checked_moves(decisions.legal, decisions.offsets, len(observations))
    states = np.tile(new_rows()[0], (len(observations), 1))
    position = _recall_states(observations, legal, offsets, states)
    if position >= 0:
        raise ValueError(f"position {position} is not one of a game")
    return rows_of(states, legal, offsets)


@compiled
def write_rows(features: tuple[Feature, ...], first: int, rows: Ints, column: int) -> int:
    """Write each feature's row into `rows` from `column` on, and return the next column.

    The features' blocks lie one after another, from row `first`.
    """
    for index, size in features:
        rows[column] = first + index
        first += size
        column += 1
    return column


@entry
def _list_rows(states: Ints, legal: Ints, offsets: Ints, gates: Ints, positions: Ints, moves: Ints) -> None:
    """Fill in the three arrays of `SelectedRows`."""
    for game in range(len(states)):
        state = as_state(states[game])
        position = summarize(state)
        for rank in range(THREE, TWO + 1):
            positions[game, rank - THREE] = network.RANK_ROWS + rank_feature(state, position, rank)[0]
        opponent = 0
        other = next_in_round(state, state.turn)
        while other != state.turn:
            index, size = opponent_feature(state, other)
            positions[game, _FIRST_OPPONENT + opponent] = network.OPPONENT_ROWS + opponent * size + index
            opponent += 1
            other = next_in_round(state, other)
        context = context_features(state, position)
        under_rules = rule_context_features(state, position)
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
    """Rebuild in `row` as much of a state as the features read, from its mover's observation."""
    seen = as_observation(numbers)
    state = as_state(row)
    recall(numbers, row)
    state.direction = -1 if seen.backwards > 0.5 else 1
    state.finishers = 0
    players = state.rules.players
    state.pile = state.pile_kind
    state.hands[0] = read_plane(numbers, HAND)
    state.gone = state.deck - state.hands[0] - read_plane(numbers, UNSEEN)
    for seat in range(players):
        title = read_count(seen.title[seat], players)
        state.titles[seat] = players - title if 0 < title <= players else NO_PLACE
        state.finishers |= read_count(seen.place[seat], players) == players
        if seen.owner[seat] > 0.5:
            state.owner = seat
        if seat == 0:  # the observation has only the opponents' passes
            continue
        for pile in range(2 * PILE_SHAPES):
            weakness = seen.opponent_declined[seat - 1, pile // PILE_SHAPES, pile % PILE_SHAPES]
            state.declined[seat] += read_count(weakness, ABOVE_TWO) << (4 * pile)


@entry
def _recall_states(observations: Floats, legal: Ints, offsets: Ints, states: Ints) -> int:
    """Rebuild each position's state. Return the first position that the network cannot score, or -1."""
    for game in range(len(observations)):
        seen = as_observation(observations[game])
        hand = read_plane(observations[game], HAND)
        fits = could_be_observation(observations[game]) and seen.in_round[0] > 0.5
        for move in range(offsets[game], offsets[game + 1]):
            fits &= holds(hand, CARDS[legal[move]])
        if fits:
            recall_state(observations[game], states[game])
        state = as_state(states[game])
        if not fits or count_bits(state.in_round) < 2 or state.in_round >> state.rules.players:
            return game
    return -1
