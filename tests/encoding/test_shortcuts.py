"""The features' quick ways give what the long ways do, under any rules."""

import numpy as np
from helpers import random_rules

from daifugo_env import BatchEnv
from daifugo_env._support.compiling import entry
from daifugo_env.core.actions import SET_ACTION
from daifugo_env.core.cards import REAL_CARDS, THREE, TWO
from daifugo_env.encoding.leads import reset_scratch, tally_as_lead, workspace
from daifugo_env.encoding.moves import move_features
from daifugo_env.encoding.recall import HAND, UNSEEN, new_rows, read_plane, recall
from daifugo_env.encoding.sets import find_set_risks, tally_of_sets
from daifugo_env.engine.bits import suits_at
from daifugo_env.engine.pile import clear_pile
from daifugo_env.engine.state import as_state


def steps():
    batch = BatchEnv([random_rules(seed, rare=seed % 3 > 0) for seed in range(60)], 120, seed=0)
    step, rng = batch.reset(), np.random.default_rng(0)
    for _ in range(150):
        yield step
        step = batch.step(step.legal[step.best(rng.random(len(step.legal)))])


@entry
def tallies_both_ways(numbers, row, space):
    recall(numbers, row)
    state = as_state(row)
    clear_pile(state)
    real = read_plane(numbers, HAND) & REAL_CARDS
    scratch = reset_scratch(space, state, 0, read_plane(numbers, UNSEEN))
    one_by_one = 0
    for rank in range(THREE, TWO + 1):
        if suits_at(real, rank):
            one_by_one += tally_as_lead(state, scratch, SET_ACTION[rank, suits_at(real, rank), 0])
    return one_by_one, tally_of_sets(state, scratch, real, find_set_risks(state, scratch, real))


def test_all_ranks_at_once_give_the_tally_of_each_set_laid_in_turn():
    row = new_rows()[0]
    for step in steps():
        for numbers in step.observation:
            one_by_one, at_once = tallies_both_ways(numbers, row, workspace.scratch)
            assert one_by_one == at_once


def test_a_moves_features_owe_nothing_to_the_moves_before_it():
    for step in steps():
        alone = move_features(step.observation[step.owners], step.legal, np.arange(len(step.legal) + 1))
        assert np.array_equal(alone, step.move_features)
