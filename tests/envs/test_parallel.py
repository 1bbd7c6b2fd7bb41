import random

import numpy as np
import pytest
import supersuit
from gymnasium.utils.env_checker import data_equivalence
from helpers import COPIERS
from pettingzoo.test import parallel_api_test, parallel_seed_test
from pettingzoo.test.state_test import state_test

from daifugo_env import PRESETS, env, observation_size, parallel_env


@pytest.mark.filterwarnings("error", "ignore:the match is forfeit")
@pytest.mark.parametrize("preset", PRESETS)
def test_pettingzoo_accepts_it(preset):
    parallel_api_test(parallel_env(preset, rounds=1, history=4))
    parallel_api_test(parallel_env(preset, rounds=1, flat=True))
    # These two step without the mask.
    parallel_seed_test(lambda: parallel_env(preset, on_illegal="forfeit"))
    state_test(env(preset, on_illegal="forfeit"), parallel_env(preset))


@pytest.mark.parametrize("clone", COPIERS)
def test_it_and_its_copy_play_as_the_aec_env_whatever_the_others_send(clone):
    aec, parallel, rng = env("local", rounds=2), parallel_env("local", rounds=2), random.Random(0)
    aec.reset(seed=1), parallel.reset(seed=1)
    twin = clone(parallel)
    while parallel.agents:
        mover, move = aec.agent_selection, rng.choice(aec.game.legal_moves())
        aec.infos = {
            agent: info | {"round_done": False} for agent, info in aec.infos.items()
        }  # all have seen it
        aec.step(move)
        seen = {agent: aec.observe(agent) for agent in aec.agents}
        wanted = seen, aec.rewards, aec.terminations, aec.truncations, aec.infos
        assert data_equivalence(
            parallel.step(dict.fromkeys(aec.agents, -1) | {mover: move}), wanted, exact=True
        )
        assert data_equivalence(twin.step({mover: move}), wanted, exact=True)
        assert np.array_equal(parallel.state(), aec.state())
    assert aec.game.turn is None


def test_the_mover_must_have_an_action():
    parallel = parallel_env()
    with pytest.raises(RuntimeError, match="reset"):
        parallel.step({})
    parallel.reset(seed=0)
    for actions in ({}, [0] * 4):
        with pytest.raises(ValueError, match=f"one for player_{parallel.game.turn}"):
            parallel.step(actions)


def test_supersuit_takes_the_flat_observation():
    def wrapped(inner):
        return supersuit.frame_stack_v1(
            supersuit.agent_indicator_v0(supersuit.dtype_v0(inner, np.float64)), 2
        )

    size, aec = 2 * (observation_size(1) + 4), wrapped(env("party", rounds=1, flat=True))
    aec.reset(seed=0)
    for _ in aec.agent_iter():
        observation, _, terminated, _, info = aec.last()
        assert observation.shape == (size,)
        aec.step(None if terminated else info["action_mask"].argmax())
    assert aec.unwrapped.game.turn is None

    seats = supersuit.pettingzoo_env_to_vec_env_v1(wrapped(parallel_env("party", rounds=1, flat=True)))
    many, ends = supersuit.concat_vec_envs_v1(seats, 2), 0
    observations, infos = many.reset(seed=0)
    for _ in range(400):
        observations, _, terminated, _, infos = many.step(
            np.array([each["action_mask"].argmax() for each in infos])
        )
        ends += terminated.sum()
    assert observations.shape == (8, size)
    assert ends >= 8
