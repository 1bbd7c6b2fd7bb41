"""Every hand laid open, for a critic: the one input that holds hidden cards."""

import numpy as np

from .._support.arrays import Floats, Ints
from .._support.compiling import entry
from ..core.rules import MAX_PLAYERS
from ..engine.legal import add_plays
from ..engine.pile import clear_pile
from ..engine.state import as_state, copy_row
from .checks import as_plain, checked_observations, require_possible
from .observation import OBSERVATION_SIZES, PLANE, write_plane
from .outlook import OUTLOOK_SIZE, as_outlook, new_scratch, reset_scratch, write_outlook
from .recall import could_be_observation, new_rows, recall

# For each seat from the mover on: [ its cards | their outlook | whether it can answer the pile ]
HAND_SIZE = PLANE + OUTLOOK_SIZE + 1
STATE_FEATURES = MAX_PLAYERS * HAND_SIZE
STATE_SIZES = (STATE_FEATURES, STATE_FEATURES + PLANE)  # by version: the blind cards follow
BLIND = MAX_PLAYERS  # their column in `hands`


@entry
def _describe(observations: Floats, hands: Ints, movers: Ints, rows: Ints, space: Ints, out: Floats) -> int:
    """Returns the first position whose input is impossible, or -1."""
    now, trial = as_state(rows[0]), as_state(rows[1])
    for game in range(len(observations)):
        if not could_be_observation(observations[game]):
            return game
        recall(observations[game], rows[0])
        copy_row(rows[0], rows[1])
        clear_pile(trial)
        held, players = 0, now.rules.players
        for seat in range(players):
            held += hands[game, seat]
        for seat in range(players):
            hand = hands[game, (max(movers[game], 0) + seat) % players]
            if hand:
                numbers, scratch = out[game, seat * HAND_SIZE :], reset_scratch(space, seat, held - hand)
                write_plane(hand, numbers)
                write_outlook(trial, scratch, hand, as_outlook(numbers[PLANE:]))
                numbers[HAND_SIZE - 1] = add_plays(now, hand, scratch.plays, 0) > 0
        if out.shape[1] > STATE_FEATURES:
            write_plane(hands[game, BLIND], out[game, STATE_FEATURES:])
    return -1


def state_features(observations: Floats, hands: Ints, movers: Ints) -> Floats:
    """`hands` has a row for each observation, from the engine: five bit sets by seat, and the blind cards."""
    observations, movers = checked_observations(observations), as_plain(np.asarray(movers), np.int64)
    if hands.shape != (len(observations), BLIND + 1) or movers.shape != (len(observations),):
        raise ValueError("each observation must have its hands and its seat")
    out = np.zeros((len(hands), STATE_SIZES[OBSERVATION_SIZES.index(observations.shape[1])]), np.float32)
    hands = as_plain(hands, np.int64)
    if (position := _describe(observations, hands, movers, new_rows(), new_scratch(), out)) >= 0:
        require_possible(observations, position)
    return out
