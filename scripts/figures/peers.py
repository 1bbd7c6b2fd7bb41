"""Other card-game environments under random play, each in its fastest ordinary use, and another trainer."""

import random
import time

import pyspiel
import rlcard
from open_spiel.python.observation import make_observation
from pettingzoo.classic.rlcard_envs import texas_holdem

from daifugo_env import Rules
from daifugo_env._support.errors import require

from .paths import Play, play_aec


def play_rlcard() -> Play:
    game = rlcard.make("doudizhu", {"seed": 0})
    while True:
        state, _ = game.reset()
        steps = 0
        while not game.is_over():
            state, _ = game.step(random.choice(list(state["legal_actions"])))
            steps += 1
        yield steps


def play_openspiel() -> Play:
    game = pyspiel.load_game("dou_dizhu")
    # It fills one array; `observation_tensor()` builds a list, and is slower.
    observation = make_observation(game)
    terminal = int(pyspiel.PlayerId.TERMINAL)
    while True:
        state = game.new_initial_state()
        steps = 0
        while (player := state.current_player()) != terminal:
            if player >= 0:  # and not chance
                observation.set_from(state, player)
                steps += 1
            state.apply_action(random.choice(state.legal_actions()))
        yield steps


def play_holdem(wrapped: bool) -> Play:
    return play_aec(texas_holdem.env() if wrapped else texas_holdem.raw_env())


def maskable_ppo(rollouts: int = 6) -> float:
    """Return MaskablePPO's decisions a second, with its example's settings and one thread."""
    from daifugo_env.envs.sb3 import make_vec_env
    from training.examples.maskable_ppo import new_model

    require("torch").set_num_threads(1)
    games = make_vec_env(128, Rules(rounds=1), menu=32, skip_forced=True)
    model = new_model(games, seed=0)
    model.learn(1)  # which warms it up
    steps = rollouts * model.n_steps * model.n_envs
    start = time.perf_counter()
    model.learn(steps)
    return steps / (time.perf_counter() - start)
