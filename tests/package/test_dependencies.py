"""One real use of each runtime dependency. scripts/test-lowest runs this on their lowest versions."""

import json
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from pettingzoo.test import api_test, parallel_api_test
from pins import released

from daifugo_env import env, parallel_env
from daifugo_env.arena import arena
from daifugo_env.cli import COMMANDS, main

PINS = Path(released.__file__).parent / "0.2.0"


@pytest.mark.parametrize("path", ["one seat", "vector", "batch"])
def test_seeded_games_are_as_released(path):
    pinned = json.loads((PINS / "environments.json").read_text())[path]["all-in"]
    assert released.digest(released.PATHS["0.2.0"][path](released.TABLES["all-in"])) == pinned


def test_a_shipped_network_beats_a_plain_function():
    assert arena("normal", lambda observation, mask: mask.argmax(), matches=4, seed=0).points.mean > 1


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_pettingzoo_accepts_the_envs():
    api_test(env("local", rounds=1), 200)
    parallel_api_test(parallel_env("mini"), 20)


@pytest.mark.parametrize("mode", gymnasium.vector.AutoresetMode)
def test_gymnasium_makes_and_steps_a_vector_env(mode):
    games = gymnasium.make_vec("daifugo_env:Daifugo-v1", 2, rules="mini", autoreset_mode=mode)
    info = games.reset(seed=0)[1]
    assert games.step(info["action_mask"].argmax(axis=1))[0] in games.observation_space


def test_a_frame_is_drawn():
    table = env(render_mode="rgb_array")
    table.reset(seed=0)
    assert len(np.unique(table.render())) > 100


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_explains_its_flags(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert "--help" in capsys.readouterr().out


def test_the_arena_prints_and_saves(tmp_path, capsys):
    assert main(["arena", "normal", "random", "--matches", "4", "--json", str(tmp_path / "run.json")]) == 0
    assert "normal" in capsys.readouterr().out
    assert json.loads((tmp_path / "run.json").read_text())["version"] >= 1
