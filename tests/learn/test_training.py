import hashlib
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pytest
import torch

from daifugo_env import Rules, load_bot
from daifugo_env.bots.networks.files import read_tensors, read_weights, sizes_of
from daifugo_env.learn import checkpoint
from daifugo_env.learn.distributed import Processes
from daifugo_env.learn.learner import Learner, initial_weights
from daifugo_env.learn.loop import train
from daifugo_env.learn.opponents import FrozenPolicy, Opponents, points_above_level
from daifugo_env.learn.rollout import SelfPlay
from daifugo_env.learn.settings import Settings
from training.imitate import Lesson, imitate

ROOT = Path(__file__).parents[2]
TINY = {"width": 8, "head": 8, "games": 32, "steps": 4, "yardstick": "random"}


def learner_and_games(settings, tensors=None):
    torch.set_num_threads(1)
    tensors = tensors or initial_weights(settings)
    learner = Learner(settings, Processes("cpu"), tensors)
    return learner, SelfPlay(learner, Opponents(settings, tensors, 0), 0)


def test_a_seed_gives_the_released_mix_of_rules(tmp_path):
    """The digest was made by the first release."""
    defaults = asdict(Rules()).items()
    mixes = [
        Settings(
            out=tmp_path, seed=seed, rules=("everyday", "custom", "uecda"), players=(3, 4, 5)
        ).rule_sets()
        for seed in (0, 1)
    ]
    changes = [sorted(asdict(rules).items() - defaults) for mix in mixes for rules in mix]
    assert hashlib.sha256(json.dumps(changes).encode()).hexdigest()[:16] == "13b7426a7ae00947"


def test_it_learns(tmp_path):
    settings = Settings(
        out=tmp_path, width=32, head=32, games=256, steps=8, learning_rate=0.02, precision="float32"
    )
    learner, games = learner_and_games(settings)

    def score():
        return points_above_level(FrozenPolicy(learner.tensors()), load_bot("easy"), [Rules()], games=128)

    before = score()
    for update in range(30):
        learner.update(games.rollout(), update / 30)
    assert score() > max(before + 0.3, 0.3)


def test_a_restored_learner_takes_the_same_next_step(tmp_path):
    settings = Settings(out=tmp_path, **TINY | {"width": 16})
    learner, games = learner_and_games(settings)
    learner.update(games.rollout(), 0)
    restored, minibatches = learner_and_games(settings, learner.tensors())[0], games.rollout()
    learner.update(minibatches, 0.5), restored.update(minibatches, 0.5)
    assert all(np.array_equal(tensor, restored.tensors()[name]) for name, tensor in learner.tensors().items())


def test_the_policy_learns_nothing_from_an_opponents_moves(tmp_path):
    settings = Settings(
        out=tmp_path, opponents=("heuristic", "past"), opponent_share=1, policy_share=1, **TINY
    )
    games = learner_and_games(settings)[1]
    learners_turns = games.step.seat == 0
    assert np.array_equal(games.rollout()[-1].samples.weight.numpy() > 0, learners_turns)


@torch.no_grad()
def test_place_values_are_the_rewards(tmp_path):
    settings = Settings(out=tmp_path, players=(5,), place_values=(3, 0, -1), **TINY)
    games = learner_and_games(settings)[1]
    while not (rewards := games._act(games.step).rewards).any():
        pass
    assert sorted(rewards[rewards.any(axis=1)][0]) == [-1, -0.5, 0, 1.5, 3]
    assert not rewards.any(axis=1).all()


def test_a_run_is_kept_resumed_and_replaced_only_when_asked(tmp_path):
    settings = Settings(out=tmp_path, minutes=0.002, start_from="hard", opponents=("past", "easy"), **TINY)
    train(settings)
    assert {path.name for path in tmp_path.iterdir()} == {
        "checkpoint.safetensors",
        "policy.safetensors",
        "curve.png",
        "tensorboard",
    }
    trained, shipped = (
        read_weights(tmp_path / "policy.safetensors"),
        load_bot("hard").policy.everyday.tensors,
    )
    assert sizes_of(trained, "policy") == sizes_of(shipped, "policy")
    assert 0 < np.abs(trained["policy.move.weight"] - shipped["policy.move.weight"]).mean() < 0.02
    kept = (tmp_path / "checkpoint.safetensors").read_bytes()
    with pytest.raises(ValueError, match="holds a run: add --resume"):
        train(settings)
    with pytest.raises(ValueError, match="--seed was 0 and is now 3; --games was 32 and is now 16"):
        train(replace(settings, resume=True, seed=3, games=16))
    train(replace(settings, resume=True))  # its budget is spent
    assert (tmp_path / "checkpoint.safetensors").read_bytes() == kept
    train(replace(settings, overwrite=True, seed=3))
    assert (tmp_path / "checkpoint.safetensors").read_bytes() != kept


def test_the_first_checkpoint_format_still_resumes(tmp_path):
    shutil.copy(ROOT / "tests/samples/checkpoint-v1.safetensors", tmp_path / "checkpoint.safetensors")
    settings = Settings(
        out=tmp_path,
        resume=True,
        **read_tensors(tmp_path / "checkpoint.safetensors", checkpoint.FORMAT)[1]["settings"],
    )
    progress, tensors = checkpoint.load(settings)
    learner, games = learner_and_games(settings, tensors)
    assert progress.decisions > 0
    assert all(np.array_equal(tensor, tensors[name]) for name, tensor in learner.tensors().items())
    assert np.isfinite(list(learner.update(games.rollout(), 0).values())).all()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"rules": ("poker",)}, "unknown preset"),
        ({"players": (2,)}, "players must be"),
        ({"minutes": 0}, "--minutes must be above 0"),
        ({"place_values": (1,)}, "at least two numbers"),
        ({"device": "abacus"}, "cannot use --device abacus"),
        ({"resume": True}, "no checkpoint"),
        ({"opponents": ("expert",)}, "without search"),
        ({"start_from": "random"}, "has none"),
    ],
)
def test_bad_settings_are_named_and_leave_no_folder(changes, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        train(Settings(out=tmp_path / "run", **TINY | changes))
    assert not (tmp_path / "run").exists()


def progress_in(folder):
    path = folder / "checkpoint.safetensors"
    return read_tensors(path, checkpoint.FORMAT)[1]["progress"] if path.exists() else {"decisions": 0}


@pytest.mark.skipif(sys.platform != "linux", reason="names the loopback interface")
def test_two_ranks_stop_and_resume(tmp_path):
    flags = [word for name, value in TINY.items() for word in (f"--{name}", str(value))]
    torchrun = [
        "-m",
        "torch.distributed.run",
        "--nproc-per-node=2",
        "--rdzv-backend=c10d",
        "--rdzv-endpoint=127.0.0.1:0",
        "--local-addr=127.0.0.1",
    ]
    flags = [
        "--out",
        tmp_path,
        "--checkpoint-seconds",
        "1",
        *flags,
    ]
    seen = [progress_in(tmp_path)]
    for program, stop in (("daifugo_env train", signal.SIGTERM), ("training --resume", signal.SIGINT)):
        command = [sys.executable, *torchrun, "-m", *program.split(), *flags]
        environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo"}
        with subprocess.Popen(command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, text=True) as run:
            while run.poll() is None and progress_in(tmp_path)["decisions"] <= seen[-1]["decisions"]:
                time.sleep(0.1)
            run.send_signal(stop)
            assert "Stopped: add --resume" in run.communicate(timeout=120)[0]
        seen.append(progress_in(tmp_path))
    _, first, second = seen
    assert first["decisions"] % (2 * 32 * 4) == 0
    assert second["seconds"] > first["seconds"]
    assert second["curve"][: len(first["curve"])] == first["curve"]
    load_bot(tmp_path / "policy.safetensors")


def test_imitation_learns_its_teacher(tmp_path):
    assert imitate(Lesson("greedy", tmp_path / "easy.safetensors", steps=40)) > 0.75


@pytest.mark.parametrize(
    ("out", "steps", "message"),
    [
        ("nowhere/easy.safetensors", 1, "--out must name a file"),
        (".", 1, "--out"),
        ("a", 0, "--steps must be 1"),
    ],
)
def test_a_lesson_that_would_be_wasted_is_refused_at_once(out, steps, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        imitate(Lesson("greedy", tmp_path / out, steps))
