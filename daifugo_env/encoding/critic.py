"""Every hand laid open, for a critic: the one input that holds hidden cards."""

import numpy as np

from .._support.arrays import Floats, Ints
from .._support.compiling import entry
from ..core.rules import MAX_PLAYERS
from ..engine.legal import add_plays
from ..engine.pile import clear_pile
from ..engine.state import STATE_SIZE, as_state, copy_row
from .observation import PLANE, write_plane
from .outlook import OUTLOOK_SIZE, as_outlook, new_scratch, reset_scratch, write_outlook
from .recall import recall

# For each seat from the mover on: [ its cards | their outlook | whether it can answer the pile ]
HAND_SIZE = PLANE + OUTLOOK_SIZE + 1
STATE_FEATURES = MAX_PLAYERS * HAND_SIZE


@entry
def _describe(observations: Floats, hands: Ints, movers: Ints, rows: Ints, space: Ints, out: Floats) -> None:
    now, trial = as_state(rows[0]), as_state(rows[1])
    for game in range(len(observations)):
        recall(observations[game], rows[0])
        copy_row(rows[0], rows[1])
        clear_pile(trial)
        held, players = 0, now.rules.players
        for seat in range(players):
            held += hands[game, seat]
        for seat in range(players):
            hand = hands[game, (max(movers[game], 0) + seat) % players]
            if hand:
                numbers, scratch = out[game, seat], reset_scratch(space, seat, held - hand)
                write_plane(hand, numbers)
                write_outlook(trial, scratch, hand, as_outlook(numbers[PLANE:]))
                numbers[HAND_SIZE - 1] = add_plays(now, hand, scratch.plays, 0) > 0


def state_features(observations: Floats, hands: Ints, movers: Ints) -> Floats:
    """`hands` has a row for each observation: five bit sets, by seat."""
    out = np.zeros((len(hands), MAX_PLAYERS, HAND_SIZE), np.float32)
    _describe(observations, hands, movers, np.zeros((2, STATE_SIZE), np.int64), new_scratch(), out)
    return out.reshape(len(hands), STATE_FEATURES)
