"""Checkpoints: a run stops, goes on and repeats itself."""

import itertools
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from learn.runs import ROOT, TINY, TINY_FLAGS, TORCHRUN, learner_and_method

from daifugo_env import BatchEnv, Rules, formats, load_bot
from daifugo_env.bots import loading
from daifugo_env.bots.networks.files import read_tensors, read_weights, write_tensors
from daifugo_env.bots.networks.layers import sizes_of
from daifugo_env.cli import main
from daifugo_env.learn import checkpoint, loop, replay, train_best_response
from daifugo_env.learn.learner import Learner
from daifugo_env.learn.loop import train
from daifugo_env.learn.networks import initial_weights
from daifugo_env.learn.report import Report
from daifugo_env.learn.settings import Settings

pytestmark = pytest.mark.usefixtures("quick_scores")


def test_a_restored_learner_takes_the_same_next_step(tmp_path):
    settings = Settings(out=tmp_path, **TINY | {"width": 16})
    learner, method = learner_and_method(settings)
    learner.update(method.rollout(), 0)
    restored, minibatches = learner_and_method(settings, learner.tensors())[0], method.rollout()
    learner.update(minibatches, 0.5), restored.update(minibatches, 0.5)
    assert all(np.array_equal(tensor, restored.tensors()[name]) for name, tensor in learner.tensors().items())


def test_a_run_is_kept_resumed_and_replaced_only_when_asked(tmp_path, monkeypatch):
    tick = itertools.count(step=0.05).__next__  # three updates, on any machine
    monkeypatch.setattr(loop, "time", SimpleNamespace(monotonic=tick, process_time=time.process_time))
    settings = Settings(out=tmp_path, minutes=0.002, start_from="hard", opponents=("past", "easy"), **TINY)
    train(settings)
    assert {path.name for path in tmp_path.iterdir()} - {"train.lock"} == {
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


@pytest.mark.parametrize(
    "opponents", [("past", "random"), {"easy": 1, "tests.encoding.test_across_rounds:Reader": 2}]
)
def test_a_budget_in_decisions_gives_the_same_weights_across_stops(opponents, tmp_path, monkeypatch):
    """One stop comes before the games are first copied, and one after. New matches begin after both."""
    monkeypatch.setattr(replay, "LONGEST_REPLAY", 50)
    monkeypatch.setattr(loop, "SCORES", 3)
    monkeypatch.setattr(Report, "log_score", lambda _: None)
    small = {"games": 12, "steps": 16, "width": 16, "opponents": opponents, "opponent_share": 0.7}
    whole = Settings(
        out=tmp_path / "whole", rules=("mini", "standard"), decisions=12 * 16 * 9, **TINY | small
    )
    train(whole)

    updates, update = itertools.count(1), Learner.update

    def interrupted(*arguments):
        if next(updates) in (2, 7):
            signal.raise_signal(signal.SIGINT)
        return update(*arguments)

    monkeypatch.setattr(Learner, "update", interrupted)
    parts = replace(whole, out=tmp_path / "parts", checkpoint_seconds=1e-6)
    for done in (2, 7, 9):
        assert train(replace(parts, resume=done > 2)) == (done == 9)
        assert progress_in(parts.out)["decisions"] == 12 * 16 * done
    first, second = ((run.out / "policy.safetensors").read_bytes() for run in (whole, parts))
    assert first == second
    first, second = ([point[1:] for point in progress_in(run.out)["curve"]] for run in (whole, parts))
    assert first == second
    assert len(first) == 3


def test_a_stored_budget_in_decisions_goes_on_with_its_games(tmp_path):
    shutil.copy(
        ROOT / "tests/samples/checkpoint-v2-decisions.safetensors", tmp_path / "checkpoint.safetensors"
    )
    about = read_tensors(tmp_path / "checkpoint.safetensors", formats.CHECKPOINT)[1]
    assert about["version"] == 2
    settings = Settings(out=tmp_path, resume=True, **about["settings"])
    tensors = checkpoint.load(settings)[-1]
    method = learner_and_method(settings, tensors)[1]
    assert method.games.step.legal[method.games.step.offsets[1:] - 1].tolist() == [51, 48, 17, 87]
    now = method.games.tensors()
    assert (
        json.loads(now.pop("rank.0.generators").tobytes())[0]
        == json.loads(tensors["rank.0.generators"].tobytes())[0]
    )
    assert all(np.array_equal(tensor, tensors[name]) for name, tensor in now.items())


@pytest.mark.parametrize(
    ("version", "written", "meant"),
    [
        (1, "normal", "normal-v0"),
        (1, "easy", "easy-v1"),
        (2, "easy-v0", "easy-v1"),
        (3, "normal-v1", "normal-v1"),
    ],
)
def test_a_resumed_run_keeps_the_bots_that_it_began_with(version, written, meant, tmp_path, monkeypatch):
    bare = meant.partition("-")[0]
    settings = Settings(out=tmp_path, minutes=1e-6, opponents=(bare,), **TINY | {"yardstick": bare})
    with monkeypatch.context() as patch:
        patch.setattr(checkpoint, "latest_name", lambda _: written)
        patch.setattr(formats, "CHECKPOINT", formats.CHECKPOINT._replace(version=version))
        checkpoint.save(settings, checkpoint.Progress(), initial_weights(settings))
    assert checkpoint.load(replace(settings, resume=True))[0] == {
        "opponents": [meant],
        "yardstick": meant,
        "start_from": None,
        "mix_seed": 0,
    }
    assert train(replace(settings, resume=True))
    assert train(replace(settings, resume=True, opponents=(meant,)))
    with pytest.raises(ValueError, match=f"--opponents was {meant} and is now hard-v1"):
        train(replace(settings, resume=True, opponents=("hard",)))


def test_a_resumed_run_still_names_its_start_when_the_bare_name_moves_on(tmp_path, monkeypatch):
    settings = Settings(out=tmp_path, minutes=1e-6, start_from="normal", opponents=("normal",), **TINY)
    began_with = loading.latest_name("normal")
    checkpoint.save(settings, checkpoint.Progress(), initial_weights(settings))
    monkeypatch.setitem(loading._SHIPPED, "normal-v99", loading._SHIPPED["easy-v1"])
    monkeypatch.setitem(loading._LATEST, "normal", "normal-v99")
    assert train(replace(settings, resume=True))
    assert read_tensors(tmp_path / "policy.safetensors")[1]["training"]["start_from"] == began_with
    assert checkpoint.load(replace(settings, resume=True))[0]["opponents"] == [began_with]


@pytest.mark.parametrize("version", [1, 2, 3, 4])
def test_each_checkpoint_format_still_resumes(version, tmp_path):
    shutil.copy(
        ROOT / f"tests/samples/checkpoint-v{version}.safetensors", tmp_path / "checkpoint.safetensors"
    )
    about = read_tensors(tmp_path / "checkpoint.safetensors", formats.CHECKPOINT)[1]
    assert about["version"] == version
    settings = Settings(out=tmp_path, resume=True, **about["settings"])
    _, progress, tensors = checkpoint.load(settings)
    learner, method = learner_and_method(settings, tensors)
    assert progress.decisions > 0
    kept = {name: each for name, each in tensors.items() if not name.startswith(("past.", "rank."))}
    assert kept.keys() == learner.tensors().keys()
    assert all(np.array_equal(tensor, kept[name]) for name, tensor in learner.tensors().items())
    assert np.isfinite(list(learner.update(method.rollout(), 0).values())).all()


def test_a_checkpoint_keeps_its_mixes_also_from_when_the_seed_drew_them(tmp_path):
    settings = Settings(out=tmp_path, rules=("custom",), seed=5, resume=True, **TINY)
    old = {name: getattr(settings, name) for name in ("rules", "seed", *TINY)} | {"yardstick": "random-v0"}
    version_3 = formats.CHECKPOINT._replace(version=3)
    write_tensors(
        tmp_path / "checkpoint.safetensors", initial_weights(settings), version_3, settings=old, progress={}
    )
    assert checkpoint.load(settings)[0]["mix_seed"] == 5
    with pytest.raises(ValueError, match="--mix-seed was 5 and is now 0"):
        checkpoint.load(replace(settings, mix_seed=0))
    with pytest.raises(ValueError, match=r"the change to the rules was not given and is now \(jokers=2\)"):
        checkpoint.load(replace(settings, rule_changes={"jokers": 2}))


def test_a_best_response_of_version_3_goes_on_under_its_rules(tmp_path):
    shutil.copy(ROOT / "tests/samples/checkpoint-v3-exploit.safetensors", tmp_path / "checkpoint.safetensors")
    start = Path("start.safetensors")
    with pytest.raises(ValueError, match=r"--rules was \(players=2, .*blind=8"):
        train_best_response("random", "mini", 30_000, tmp_path, start_from=start, seed=3)
    train_best_response("random", Rules.preset("mini", blind=8), 30_000, tmp_path, start_from=start, seed=3)
    assert progress_in(tmp_path)["decisions"] == 32_768


@pytest.mark.parametrize("role", ["start_from", "yardstick", "opponents"])
def test_a_new_run_does_not_replace_a_bot_that_it_reads(role, tmp_path):
    weights = shutil.copy(ROOT / "policies/easy-v1.safetensors", tmp_path / "policy.safetensors")
    bot = {role: (str(weights),) if role == "opponents" else str(weights)}
    with pytest.raises(ValueError, match="would replace the input"):
        train(Settings(out=tmp_path, overwrite=True, decisions=1, **TINY | bot))
    assert weights.read_bytes() == (ROOT / "policies/easy-v1.safetensors").read_bytes()


@pytest.mark.parametrize("flag", ["resume", "overwrite"])
def test_a_second_run_in_the_folder_is_refused(flag, tmp_path):
    settings, refused = Settings(out=tmp_path, decisions=1, **TINY), []

    def intrude(decisions, weights):
        before = weights.read_bytes()
        with pytest.raises(OSError, match="another run is training"):
            train(replace(settings, **{flag: True}))
        refused.append(weights.read_bytes() == before)

    train(settings, intrude)
    assert refused == [True]


@pytest.mark.parametrize("rate", [1e2, 1e4, 1e30])
def test_a_run_that_diverges_keeps_its_last_good_files(rate, tmp_path):
    settings = Settings(out=tmp_path, decisions=4096, learning_rate=rate, checkpoint_seconds=1e-9, **TINY)
    with pytest.raises(ValueError, match="has diverged"):
        train(settings)
    tensors = checkpoint.load(settings)[-1]
    assert all(np.isfinite(tensor).all() for tensor in tensors.values())
    assert np.isfinite(load_bot(tmp_path / "policy.safetensors").score(BatchEnv(seed=0).reset())).all()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_the_command_exits_with_0_only_once_the_budget_is_spent(stop, tmp_path, monkeypatch):
    update = Learner.update

    def interrupted(*arguments):
        signal.raise_signal(stop)
        return update(*arguments)

    def status(*flags):
        try:
            return main(["train", "--out", str(tmp_path), "--decisions", "256", *TINY_FLAGS, *flags])
        except SystemExit as leaving:
            return leaving.code

    monkeypatch.setattr(Learner, "update", interrupted)
    assert [status(), status("--resume")] == [128 + stop, 0]


def progress_in(folder):
    path = folder / "checkpoint.safetensors"
    return read_tensors(path, formats.CHECKPOINT)[1]["progress"] if path.exists() else {"decisions": 0}


@pytest.mark.skipif(sys.platform != "linux", reason="names the loopback interface")
def test_two_ranks_stop_and_resume(tmp_path):
    flags = ["--out", tmp_path, "--checkpoint-seconds", "0.01", "--decisions", "1000000000", *TINY_FLAGS]
    seen = [progress_in(tmp_path)]
    for program, stop in (
        ("daifugo_env train", signal.SIGTERM),
        ("daifugo_env train --resume", signal.SIGINT),
    ):
        command = [sys.executable, *TORCHRUN, "-m", *program.split(), *flags]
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
    assert {"rank.0.actions", "rank.1.actions"} < read_tensors(
        tmp_path / "checkpoint.safetensors", formats.CHECKPOINT
    )[0].keys()
    load_bot(tmp_path / "policy.safetensors")
