"""The compiled loops over many games."""

from .._support.arrays import Flags, Floats, Ints
from .._support.compiling import compiled, entry
from .._support.intrinsics.bits import mix
from .._support.intrinsics.prefetch import prefetcher
from ..core.actions import ALL_ACTIONS
from ..core.rules import MAX_PLAYERS
from ..encoding.observation import OBSERVATION_SIZE, observe
from ..engine.deal import begin_match
from ..engine.effects import MATCH_OVER
from ..engine.legal import add_legal, objection
from ..engine.rewards import add_rewards
from ..engine.state import STATE_SIZE, State, as_state
from ..engine.turns import make_move

NO_MOVE = -1
SKIP_FORCED, RESTART, BY_MATCH = 1, 2, 4

_prefetch_row, _prefetch_observation = prefetcher(8 * STATE_SIZE), prefetcher(4 * OBSERVATION_SIZE)


@compiled
def next_seed(state: State) -> int:
    return mix(state.seed, 1)


@entry
def start_matches(rows: Ints, games: Ints, seeds: Ints) -> None:
    for index in range(len(games)):
        begin_match(as_state(rows[games[index]]), seeds[index])


@entry
def first_illegal(rows: Ints, games: Ints, actions: Ints) -> int:
    for index in range(len(games)):
        if not 0 <= actions[index] < ALL_ACTIONS or objection(as_state(rows[games[index]]), actions[index]):
            return index
    return -1


@entry
def all_listed(legal: Ints, offsets: Ints, actions: Ints) -> bool:
    """Quicker than `first_illegal`, and it leaves each game's state in its own thread's cache."""
    found = game = 0
    for index in range(len(legal)):  # one flat loop, with no branch to guess wrongly
        found += legal[index] == actions[game]
        game += index + 1 == offsets[game + 1]
    return found == len(actions)


@entry
def advance(
    rows: Ints,
    games: Ints,
    actions: Ints,
    options: int,
    start: int,
    stop: int,
    observations: Floats,
    seats: Ints,
    rewards: Floats,
    done: Flags,
    hands: Ints,
    legal: Ints,
    offsets: Ints,
) -> int:
    """Make the moves from `start` to `stop`, and describe each game for its next mover.

    Legal actions fill `legal` from its beginning, and `offsets[index + 1]` says how far a game's reach.
    Returns the index at which it stopped, which is early if `legal` might not hold another game's.
    """
    used = 0
    for index in range(start, stop):
        if used + ALL_ACTIONS + 1 > len(legal):
            return index
        _prefetch_observation(observations[min(index + 1, stop - 1)])
        state, action = as_state(rows[games[index]]), actions[index]
        while True:
            if action != NO_MOVE:
                effects = make_move(state, action)
                add_rewards(state, effects, options & BY_MATCH != 0, rewards[index])
                if effects & MATCH_OVER:
                    done[index] = True
                    if options & RESTART:
                        begin_match(state, next_seed(state))
            end = add_legal(state, legal, used)
            if end != used + 1 or not options & SKIP_FORCED:
                break
            action = legal[used]
        offsets[index + 1] = used = end
        seats[index] = state.turn
        _prefetch_row(rows[games[min(index + 2, stop - 1)]])
        observe(state, max(state.turn, 0), observations[index])
        for seat in range(MAX_PLAYERS):
            hands[index, seat] = state.hands[seat]
    return stop
