"""A little of everything that the package does, so that each entry is compiled for each use of it."""

from contextlib import suppress
from itertools import product
from typing import Any

import gymnasium

from daifugo_env import BatchEnv, Game, IllegalMoveError, Rules, env, load_bot
from daifugo_env.arena import arena, exploitability
from daifugo_env.bots import bot_names
from daifugo_env.bots.search.reflex.rows import rows_for

TABLES = (Rules.preset("local", rounds=2), Rules.preset("uecda", rounds=2))


def use_everything() -> None:
    """Call every compiled entry, with each kind of arguments that the public names pass to it."""
    _use_games()
    _use_batches()
    _use_environments()
    _use_bots()


def _use_games() -> None:
    game = Game(Rules(rounds=2), seed=0)
    with suppress(IllegalMoveError):
        game.play("pass")
    while game.turn is not None:
        view = game.view(game.turn)
        view.sample_game(seed=0)
        view.sample_games(2, seed=0)
        game.play(game.legal_moves()[-1])
    Game.from_hands(Rules(players=2), ["3S 4S", "5S 6S"])


def _use_batches() -> None:
    # An option that is off passes None in place of an array, for which the loop is compiled apart.
    for history, finals, seats in product((None, 4), (False, True), (False, True)):
        batch = BatchEnv(
            num_envs=2, seed=0, history=history, final_observations=finals, seat_observations=seats
        )
        step = batch.reset()
        step = batch.step(step.legal[step.offsets[:-1]])
        _ = step.move_features, step.state


def _use_environments() -> None:
    aec = env("mini", history=4)
    aec.reset(seed=0)
    aec.state()
    for _ in aec.agent_iter():
        observation, _, terminated, _, _ = aec.last()
        aec.step(None if terminated else int(observation["action_mask"].argmax()))

    histories: list[dict[str, Any]] = [{}, {"history": 4}, {"history": 4, "across_rounds": True}]
    for mode, menu, history in product(gymnasium.vector.AutoresetMode, (None, 8), histories):
        games = gymnasium.make_vec(
            "daifugo_env:Daifugo-v1", 2, opponents="normal", autoreset_mode=mode, menu=menu, **history
        )
        _, info = games.reset(seed=0)
        games.step(info["action_mask"].argmax(axis=1))


def _use_bots() -> None:
    for rules, name in product(TABLES, bot_names()):
        bot = load_bot(name, seed=0)
        game = Game(rules, seed=0)
        for _ in range(12):
            assert game.turn is not None
            game.play(bot.act(game.view(game.turn)))
    arena("selfplay", "heuristic", matches=8)
    exploitability("normal", "mini")
    rows_for(BatchEnv(num_envs=2, seed=0).reset())  # as the Torch module `Reflex` does
