"""The compiled loops over many games."""

import numpy as np

from .._support.arrays import Flags, Floats, Ints
from .._support.compiling import entry, outlined
from .._support.intrinsics.bits import mix
from .._support.intrinsics.memory import prefetcher
from ..core.actions import ALL_ACTIONS
from ..core.rules import MAX_PLAYERS
from ..encoding.critic import BLIND
from ..encoding.history import write_match_tokens, write_tokens
from ..encoding.observation import observe, prefetch_observation
from ..engine.deal import begin_match
from ..engine.effects import MATCH_OVER, ROUND_OVER
from ..engine.legal import add_legal, objection
from ..engine.log import begin_log, make_logged_move
from ..engine.rewards import add_rewards
from ..engine.state import BUSY_SIZE, State, as_state, copy_row
from ..engine.turns import make_move

Moves = np.typing.NDArray[np.int16]
Places = np.typing.NDArray[np.int8]

NO_MOVE = -1
# Most lists of legal moves are at most this long, and a loop of fixed length has no branch to guess wrongly.
SHORT_LIST = 6

# The bits of `options`.
SKIP_SEAT_0 = 1  # make seat 0's forced moves at once
SKIP_OTHERS = 2  # and those of the other seats
RESTART = 4  # begin a new match as soon as one ends
BY_MATCH = 8  # pay rewards for the match, not for each round
SKIP_FORCED = SKIP_SEAT_0 | SKIP_OTHERS

_prefetch_row = prefetcher(8 * BUSY_SIZE)


@outlined
def restart(state: State, logs: Ints | None, seeds: Ints, game: int) -> None:
    """Begin a game's next match from its entry in `seeds`, and leave there the seed of the one after."""
    begin_match(state, seeds[game])
    if logs is not None:
        begin_log(state, logs[game])
    seeds[game] = mix(seeds[game], 1)


@entry
def start_matches(rows: Ints, logs: Ints | None, seeds: Ints, games: Ints) -> None:
    """Begin a new match in each of these games."""
    for index in range(len(games)):
        restart(as_state(rows[games[index]]), logs, seeds, games[index])


@entry
def first_illegal(rows: Ints, games: Ints, actions: Ints) -> int:
    """Return the index of the first action that is illegal in its game, or -1 if all are legal."""
    for index in range(len(games)):
        if not 0 <= actions[index] < ALL_ACTIONS or objection(as_state(rows[games[index]]), actions[index]):
            return index
    return -1


@entry
def all_listed(legal: Ints, offsets: Ints, actions: Ints) -> bool:
    """Whether each game's action is among those that `legal` and `offsets` list for it.

    This is quicker than `first_illegal`, and it leaves each game's state in its own thread's cache.
    """
    if len(legal) == 0:
        return len(actions) == 0
    found = 0
    for game in range(len(actions)):
        start, last = offsets[game], offsets[game + 1] - 1
        action = actions[game]
        listed = False
        for index in range(SHORT_LIST):
            listed |= legal[min(start + index, last)] == action
        while not listed and start + SHORT_LIST <= last:
            listed = legal[last] == action
            last -= 1
        found += listed
    return found == len(actions)


@entry
def advance(
    rows: Ints,
    moves: Moves,
    logs: Ints | None,
    pasts: Ints,
    places: Places,
    seeds: Ints,
    games: Ints,
    actions: Ints,
    options: int,
    start: int,
    stop: int,
    observations: Floats,
    histories: Ints | None,
    seats: Ints,
    rewards: Floats,
    done: Flags,
    round_done: Flags,
    hands: Ints,
    finals: Ints | None,
    legal: Ints,
    offsets: Ints,
) -> int:
    """Make the moves from `start` to `stop`, and describe each game for its next mover.

    The arrays from `rows` to `seeds` are those of `Games`, with a row for each game. `games`, `actions` and
    the results from `observations` to `finals` have a row for each index. The code for an array that is None
    is left out when it is compiled.

    Legal actions fill `legal` from its beginning, and each game's list ends at `offsets[index + 1]`. Return
    the index at which the loop stopped, which is early if `legal` might not hold another game's list.
    """
    used = 0
    for index in range(start, stop):
        if used + ALL_ACTIONS + 1 > len(legal):
            return index
        prefetch_observation(observations[min(index + 1, stop - 1)])
        game = games[index]
        action = actions[index]
        state = as_state(rows[game])
        while True:  # the given move, and then each forced one that `options` skips
            if action != NO_MOVE:
                round_index = state.round_index
                if moves.shape[1]:
                    moves[game, min(round_index, moves.shape[1] - 1), state.moves] = action
                if logs is None:
                    effects = make_move(state, action)
                else:
                    effects = make_logged_move(state, logs[game], pasts[game], action)
                add_rewards(state, effects, options & BY_MATCH != 0, rewards[index])
                if effects & ROUND_OVER:
                    round_done[index] = True
                    if places.shape[1]:
                        copy_row(state.results, places[game, round_index])
                if effects & MATCH_OVER:
                    done[index] = True
                    if finals is not None:
                        copy_row(rows[game], finals[index])
                    if options & RESTART:
                        restart(state, logs, seeds, game)
            end = add_legal(state, legal, used)
            skips_forced = options & (SKIP_SEAT_0 if state.turn == 0 else SKIP_OTHERS)
            if not skips_forced or end != used + 1:
                break
            action = legal[used]
        offsets[index + 1] = end
        used = end
        seats[index] = state.turn
        _prefetch_row(rows[games[min(index + 2, stop - 1)]])
        observe(rows[game], max(state.turn, 0), observations[index])
        if logs is not None and histories is not None:
            write_tokens(state, logs[game], max(state.turn, 0), histories[index])
        for seat in range(MAX_PLAYERS):
            hands[index, seat] = state.hands[seat]
        if state.rare_rules:
            hands[index, BLIND] = state.blind
    return stop


@entry
def observe_seats(rows: Ints, games: Ints, observations: Floats) -> None:
    """Fill `observations[game, seat]` for every seat of these games."""
    for index in range(len(games)):
        for seat in range(as_state(rows[games[index]]).rules.players):
            observe(rows[games[index]], seat, observations[games[index], seat])


@entry
def match_histories(rows: Ints, logs: Ints, pasts: Ints, games: Ints, seats: Ints, words: Ints) -> None:
    """Write into each row of `words` one seat's history of one game, across its rounds."""
    for index in range(len(games)):
        game = games[index]
        write_match_tokens(as_state(rows[game]), logs[game], pasts[game], max(seats[index], 0), words[index])
