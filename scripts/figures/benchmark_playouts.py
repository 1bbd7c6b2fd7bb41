"""Print the turns a second of random playouts under UECda, deals included, all inside compiled code."""

import statistics
from itertools import count

import numpy as np

from daifugo_env import Rules
from daifugo_env._support.arrays import Ints
from daifugo_env._support.compiling import entry
from daifugo_env.core.actions import ALL_ACTIONS, PASS
from daifugo_env.engine.bits import draw
from daifugo_env.engine.deal import begin_match
from daifugo_env.engine.legal import add_legal
from daifugo_env.engine.state import OVER, as_state, blank_row
from daifugo_env.engine.turns import make_move

from .paths import steps_a_second


@entry
def play_match(row: Ints, legal: Ints, seed: int) -> int:
    """Play a match at random in `row`, and return how many turns it took."""
    state = as_state(row)
    begin_match(state, seed)
    turns = 0
    while state.phase != OVER:
        end = add_legal(state, legal, 0)
        # As in other engines' playouts, a leader never passes.
        leader_may_pass = state.pile == PASS and legal[0] == PASS
        first = 1 if leader_may_pass else 0
        make_move(state, legal[first + draw(seed, turns, end - first)])
        turns += 1
    return turns


if __name__ == "__main__":
    row = blank_row(Rules.preset("uecda"))
    legal = np.empty(ALL_ACTIONS + 1, np.int64)
    matches = (play_match(row, legal, seed) for seed in count())
    next(matches)  # compiles
    rates = [steps_a_second(matches, 0.6) for _ in range(5)]
    print(f"{statistics.median(rates):,.0f} turns a second")
