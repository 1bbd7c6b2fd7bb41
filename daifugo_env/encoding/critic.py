"""Every hand laid open, for a critic: the one input that holds hidden cards."""

import numpy as np

from .._support.arrays import Floats, Ints
from .._support.compiling import entry
from .._support.intrinsics.memory import prefetcher
from .._support.recycling import recycled
from .._support.threads import in_parts
from ..core.actions import NO_PLAY
from ..core.rules import MAX_PLAYERS
from ..engine.counting import count_answers
from ..engine.pile import clear_pile
from ..engine.state import as_state, seat_after
from .checks import as_plain, checked_observations, impossible
from .leads import HEAD_START, reset_scratch, workspace
from .observation import PLANE, one_if, prefetch_observation, write_plane
from .outlook import OUTLOOK_SIZE, grouping_of, write_outlook
from .recall import could_be_observation, recall
from .sets import find_set_risks

# [ five hands, from the mover's on | the blind cards ]
# A hand is [ its cards | their outlook | whether it can answer the pile ]
HAND_SIZE = PLANE + OUTLOOK_SIZE + 1
HANDS_SIZE = MAX_PLAYERS * HAND_SIZE
CRITIC_STATE_SIZE = HANDS_SIZE + PLANE
BLIND = MAX_PLAYERS  # the blind cards' column in `hands`
_prefetch_hand = prefetcher(4 * HAND_SIZE)


@entry
def _describe(observations: Floats, hands: Ints, movers: Ints, rows: Ints, space: Ints, out: Floats) -> int:
    """Write each position's row of `out`. Return the first position whose input is impossible, or -1."""
    state = as_state(rows[0])
    for game in range(len(observations)):
        if not could_be_observation(observations[game]):
            return game
        following = min(game + 1, len(observations) - 1)
        prefetch_observation(observations[following])
        recall(observations[game], rows[0])
        players = state.rules.players
        mover = min(max(movers[game], 0), players - 1)  # compiled code checks no bounds
        held = 0
        for seat in range(players):
            hand = hands[game, seat_after(mover, seat, players)]
            held += hand
            can_answer = state.pile_kind == NO_PLAY or count_answers(state, hand) > 0
            out[game, (seat + 1) * HAND_SIZE - 1] = one_if(can_answer)
        clear_pile(state)  # since an outlook is about leads
        for seat in range(MAX_PLAYERS):
            hand = hands[game, seat_after(mover, seat, players)] if seat < players else 0
            numbers = out[game, seat * HAND_SIZE :]
            _prefetch_hand(out[following, seat * HAND_SIZE :])
            if hand:
                scratch = reset_scratch(space, state, seat, held - hand)
                grouping = grouping_of(state, scratch, hand)
                set_risks = find_set_risks(state, scratch, grouping.rest)
                write_plane(hand, numbers)
                write_outlook(state, scratch, grouping, set_risks, numbers[PLANE:])
            else:
                for column in range(HAND_SIZE):
                    numbers[column] = 0
        write_plane(hands[game, BLIND], out[game, HANDS_SIZE:])
    return -1


def state_features(observations: Floats, hands: Ints, movers: Ints, threads: int = 1) -> Floats:
    """Return the critic's state of each position, as [N, CRITIC_STATE_SIZE].

    `hands` has a row for each observation, from the engine: five bit sets by seat, and the blind cards.
    `movers` has the seat that each observation belongs to.
    """
    observations = checked_observations(observations)
    movers = as_plain(np.asarray(movers), np.int64)
    if hands.shape != (len(observations), BLIND + 1) or movers.shape != (len(observations),):
        raise ValueError("each observation must have its hands and its seat")
    hands = as_plain(hands, np.int64)
    out = recycled((len(hands), CRITIC_STATE_SIZE), np.float32)

    def describe(start: int, stop: int) -> None:
        part = slice(start, stop)
        rows, scratch = workspace.rows, workspace.scratch
        position = _describe(observations[part], hands[part], movers[part], rows, scratch, out[part])
        if position >= 0:
            raise impossible(start + position)

    in_parts(describe, len(hands), threads, HEAD_START)
    return out
