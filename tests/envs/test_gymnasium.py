import copy

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from helpers import TABLES

from daifugo_env import IllegalMoveError, Move
from daifugo_env.engine.state import STATE

NAME = "daifugo_env:Daifugo-v0"


class Lowest:
    def act(self, view):
        return view.legal_moves()[0]


def last_legal(masks):
    return masks.shape[-1] - 1 - masks[..., ::-1].argmax(axis=-1)


def episode(single, info):
    rewards, terminated = [], False
    while not terminated:
        assert np.array_equal(single.unwrapped.action_masks(), info["action_mask"])
        _, reward, terminated, _, info = single.step(last_legal(info["action_mask"]))
        rewards.append(reward)
    assert info["action_mask"].sum() == 1
    return rewards


@pytest.mark.filterwarnings("ignore:the match is forfeit")
@pytest.mark.parametrize(("preset", "players"), TABLES)
def test_gymnasium_accepts_it(preset, players):
    single = gymnasium.make(NAME, rules=preset, players=players, opponents="random", on_illegal="forfeit")
    check_env(single.unwrapped, skip_render_check=True)


def test_the_rewards_add_up_to_the_learners_points():
    single = gymnasium.make(NAME, rules="all-in", opponents=["random", "heuristic", Lowest()])
    rewards = episode(single, single.reset(seed=2)[1])
    assert sum(rewards) == pytest.approx(2 * single.unwrapped.game.scores[0] / 3 - 4, abs=1e-6)


def test_a_seed_and_a_copy_repeat_the_bots_too():
    single = gymnasium.make(NAME, opponents="random")
    _, info = single.reset(seed=5)
    twin = copy.deepcopy(single)
    episode(single, info), episode(twin, info)
    moves = single.unwrapped.game.moves
    episode(single, single.reset(seed=5)[1])
    assert single.unwrapped.game.moves == twin.unwrapped.game.moves == moves


def test_an_opponents_illegal_move_is_never_a_forfeit():
    class Stubborn:
        def act(self, view):
            return Move(2367)

    single = gymnasium.make(NAME, opponents=Stubborn(), on_illegal="forfeit")
    with pytest.raises(IllegalMoveError, match="the bot in seat"):
        episode(single, single.reset(seed=0)[1])


@pytest.mark.parametrize("opponents", ["random", ["heuristic", "random", "heuristic"], Lowest()])
def test_the_vector_env_restarts_on_the_next_step(opponents):
    envs = gymnasium.make_vec(NAME, 6, opponents=opponents, rounds=1)
    assert envs.metadata["autoreset_mode"] == gymnasium.vector.AutoresetMode.NEXT_STEP
    _, info = envs.reset(seed=0)
    ended, finishes = np.zeros(6, bool), 0
    for _ in range(60):
        assert np.array_equal(envs.action_masks(), info["action_mask"])
        observations, rewards, terminated, _, info = envs.step(last_legal(info["action_mask"]))
        assert observations in envs.observation_space
        assert np.array_equal(rewards != 0, terminated)
        assert not (terminated & ended).any()
        assert (info["action_mask"][terminated].sum(axis=1) == 1).all()
        ended, finishes = terminated, finishes + terminated.sum()
    assert finishes >= 6


def test_the_vector_env_plays_as_the_single_one_does():
    envs = gymnasium.make_vec(NAME, 3, opponents="heuristic", rules="all-in", rounds=2)
    observations, info = envs.reset(seed=1)
    single = gymnasium.make(NAME, opponents="heuristic", rules="all-in", rounds=2)
    observation, _ = single.reset(seed=int(envs._rows.view(STATE)["seed"][2, 0]))
    terminated = False
    while not terminated:
        assert np.array_equal(observations[2], observation)
        actions = last_legal(info["action_mask"])
        observations, rewards, ends, _, info = envs.step(actions)
        observation, reward, terminated, _, _ = single.step(actions[2])
        assert (rewards[2], ends[2]) == (pytest.approx(reward), terminated)
    assert np.array_equal(observations[2], observation)


def test_one_bad_action_in_the_vector_env():
    strict = gymnasium.make_vec(NAME, 4, opponents="random")
    actions = last_legal(strict.reset(seed=0)[1]["action_mask"])
    actions[2] = 2367
    with pytest.raises(IllegalMoveError, match="game 2"):
        strict.step(actions)
    lenient = gymnasium.make_vec(NAME, 4, opponents="random", on_illegal="forfeit")
    lenient.reset(seed=0)
    with pytest.warns(UserWarning, match="game 2"):
        _, rewards, terminated, _, _ = lenient.step(actions)
    assert (rewards.tolist(), terminated.tolist()) == ([0, 0, -4, 0], [False, False, True, False])
