"""The vector env's `threads`."""

import multiprocessing
import threading

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode
from helpers import COPIERS

from daifugo_env import load_bot
from daifugo_env.batch import step as stepping
from daifugo_env.bots import compiled
from daifugo_env.bots.networks.bot import NeuralBot
from daifugo_env.bots.networks.inference import Network
from daifugo_env.envs import choices, compiled_vector
from daifugo_env.runners import batch as running

V1 = "daifugo_env:Daifugo-v1"


@pytest.fixture(params=["whole games", "turn by turn"])
def tiny_parts(request, monkeypatch):
    """Share out even a few games, in each of the runner's two ways."""
    for module in (stepping, compiled, choices, running):
        monkeypatch.setattr(module, "HEAD_START", 0)
    monkeypatch.setattr(choices, "FEATURES_HEAD_START", 0)
    monkeypatch.setattr(running, "GAMES_FOR_A_THREAD", 1 if request.param == "whole games" else 10**6)


@pytest.fixture
def network_threads(monkeypatch):
    """The threads on which a network has run."""
    used, logits = set(), Network.unchecked_logits
    monkeypatch.setattr(
        Network, "unchecked_logits", lambda *call: used.add(threading.get_ident()) or logits(*call)
    )
    return used


def play(envs, steps, info=None):
    """Return all that a seeded reset and some random steps give. With an `info`, go on from there."""
    outcomes = [] if info else [envs.reset(seed=3)]
    info, rng = info or outcomes[0][-1], np.random.default_rng(0)
    for _ in range(steps):
        masks = info["action_mask"]
        outcomes.append(envs.step((masks * rng.integers(1, 100, masks.shape, np.int8)).argmax(axis=1)))
        *_, terminated, truncated, info = outcomes[-1]
        if envs.autoreset_mode == AutoresetMode.DISABLED and (terminated | truncated).any():
            outcomes.append(envs.reset(options={"reset_mask": terminated | truncated}))
            info = info | {"action_mask": envs.action_masks()}
    return outcomes


def is_same(one, other):
    return data_equivalence(tuple(one), tuple(other), exact=True)


class Moody:
    """What it plays depends on every call that it has had."""

    history = 3

    def __init__(self):
        self.mood = 0

    def act_batch(self, decisions):
        self.mood = (self.mood * 31 + int(decisions.history.sum()) + len(decisions.legal)) % 1009
        return decisions.legal[decisions.best((decisions.legal * 7919 + self.mood) % 101)]


@pytest.mark.usefixtures("tiny_parts")
@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(
    "options",
    [
        lambda: {"rules": ["mini", "local", "uecda"], "opponents": "selfplay-v1", "history": 6},
        lambda: {"opponents": {"easy": 1, "normal": 2, "heuristic": 1}, "menu": 4, "skip_forced": True},
        lambda: {"rules": "mini", "rounds": 3, "history": 9, "across_rounds": True, "reward": "match"},
        lambda: {"opponents": [Moody(), {"random": 1, "normal": 1}, "normal"], "menu": 32},
    ],
)
def test_the_results_do_not_depend_on_the_threads(options, mode):
    settings = {"rounds": 1, "autoreset_mode": mode, "max_episode_steps": 20}
    one, three = (play(gymnasium.make_vec(V1, 13, threads=n, **settings | options()), 24) for n in (1, 3))
    assert is_same(one, three)
    assert any(outcome[2].any() for outcome in one if len(outcome) == 5)


@pytest.mark.usefixtures("tiny_parts")
@pytest.mark.parametrize("games", [1, 5, 17])
def test_sixteen_threads_with_few_games(games):
    one, many = (gymnasium.make_vec(V1, games, opponents="normal", rounds=1, threads=n) for n in (1, 16))
    assert is_same(play(one, 20), play(many, 20))


@pytest.mark.parametrize("opponents", ["normal", ["normal", "random", "easy"]])
def test_a_large_batch_runs_the_networks_on_the_threads(opponents, network_threads):
    alone = play(gymnasium.make_vec(V1, 1100, opponents=opponents, menu=8), 3)
    assert network_threads == {threading.get_ident()}
    assert is_same(alone, play(gymnasium.make_vec(V1, 1100, opponents=opponents, menu=8, threads=2), 3))
    assert len(network_threads) == 2


def noting(calls, method):
    return lambda *arguments: calls.append(threading.get_ident()) or method(*arguments)


def subclass(calls):
    class Mine(NeuralBot):
        score_arrays = noting(calls, NeuralBot.score_arrays)

    return Mine([load_bot("normal").everyday])


def wrapper(calls):
    class Wrapper:
        stateless = True
        inner = load_bot("normal")

        def act_batch(self, decisions):
            return noting(calls, self.inner.act_batch)(decisions)

        def __getattr__(self, name):
            return getattr(self.inner, name)

    return Wrapper()


def patched(method):
    def make(calls):
        bot = load_bot("normal")
        setattr(bot, method, noting(calls, getattr(bot, method)))
        return bot

    return make


def function(calls):
    return noting(calls, lambda observation, mask: mask.argmax())


@pytest.mark.usefixtures("tiny_parts")
@pytest.mark.parametrize("is_set_later", [False, True])
@pytest.mark.parametrize(
    "make", [subclass, wrapper, function, *map(patched, ["act_batch", "score", "score_arrays"])]
)
def test_a_users_bot_stays_on_the_callers_thread(make, is_set_later):
    calls = []
    mixed = {make(calls): 1, "easy": 1}
    envs = gymnasium.make_vec(V1, 8, opponents="easy" if is_set_later else mixed, threads=4)
    if is_set_later:
        envs.reset(seed=0)
        envs.set_attr("opponents", mixed)
    play(envs, 4)
    assert len(calls) > 4
    assert set(calls) == {threading.get_ident()}


@pytest.mark.parametrize("opponents", ["heuristic", lambda observation, mask: mask.argmax()])
@pytest.mark.parametrize("threads", [0, -1, 1025, 1.5, "2", True, None])
def test_a_wrong_number_of_threads_is_refused(threads, opponents):
    with pytest.raises(ValueError, match="threads must be a whole number from 1 to 1024"):
        gymnasium.make_vec(V1, 2, opponents=opponents, threads=threads)


def test_a_single_game_takes_no_threads():
    with pytest.raises(ValueError, match="threads is for the vector env"):
        gymnasium.make_vec(V1, 2, vectorization_mode="sync", threads=2)


@pytest.mark.usefixtures("tiny_parts")
@pytest.mark.parametrize("clone", COPIERS)
def test_a_copy_plays_on_identically_on_its_threads(clone, network_threads):
    envs = gymnasium.make_vec(V1, 8, opponents="normal", threads=2)
    info = play(envs, 2)[-1][-1]
    twin, expected = clone(envs), play(envs, 4, info)
    envs.close()
    network_threads.clear()
    assert is_same(play(twin, 4, info), expected)
    assert len(network_threads) == 2


@pytest.mark.usefixtures("tiny_parts")
@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="this system cannot fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_gets_threads_of_its_own():
    envs = gymnasium.make_vec(V1, 8, opponents="normal", threads=2)
    expected = play(envs, 3)

    def check():
        assert is_same(play(envs, 3), expected)

    child = multiprocessing.get_context("fork").Process(target=check, daemon=True)
    child.start()
    child.join(120)
    assert child.exitcode == 0


@pytest.mark.usefixtures("tiny_parts")
def test_environments_share_their_threads():
    before = set(threading.enumerate())
    for _ in range(5):
        envs = gymnasium.make_vec(V1, 8, threads=2)
        play(envs, 1)
        envs.close()
    assert len(set(threading.enumerate()) - before) <= 1


@pytest.mark.usefixtures("tiny_parts")
@pytest.mark.parametrize(
    ("owner", "name"),
    [(Network, "unchecked_logits"), (compiled_vector, "menus_of"), (running.BatchRunner, "draw")],
)
def test_after_ctrl_c_a_reset_is_needed_and_is_enough(owner, name, monkeypatch):
    envs = gymnasium.make_vec(V1, 24, opponents="normal", menu=8, threads=2)
    expected, real = play(envs, 3), getattr(owner, name)

    def interrupted(*arguments):
        if threading.current_thread() is threading.main_thread():
            raise KeyboardInterrupt
        return real(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(owner, name, interrupted)
        with pytest.raises(KeyboardInterrupt):
            envs.step(np.zeros(24, int))
    with pytest.raises(RuntimeError, match="reset"):
        envs.step(np.zeros(24, int))
    assert is_same(play(envs, 3), expected)
