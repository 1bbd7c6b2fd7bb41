"""A network of one's own is trained as the stock one is, and then plays alike in every form."""

import hashlib
import io
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch
from learn.runs import ROOT, TORCHRUN, learner_and_method

from daifugo_env import BadFileError, BatchEnv, Rules, formats, load_bot, load_critic, load_policy
from daifugo_env.arena import arena
from daifugo_env.bots.networks.files import read_tensors
from daifugo_env.bots.networks.onnx_file import save_onnx
from daifugo_env.cli import main
from daifugo_env.learn import Settings, checkpoint, loop, train
from daifugo_env.learn.networks import frozen
from daifugo_env.learn.opponents import points_above_level
from daifugo_env.table import TableClosed
from tests.learn import networks

pytestmark = pytest.mark.usefixtures("quick_scores")

SMALL = {"games": 16, "steps": 4, "yardstick": "random", "width": 8}


def named(network):
    return f"tests.learn.networks:{network}"


def flags_for(out, decisions):
    return [
        *("--out", str(out), "--decisions", str(decisions), "--games", "16", "--steps", "2"),
        *("--network", named("Unlike"), "--critic", named("SmallCritic"), "--yardstick", "random"),
        *("--ranks", "3", "--jokers", "2", "--opponents", "past", "easy", "--opponent-weights", "2", "1"),
    ]


def assert_it_plays_alike_in_every_form(out):
    weights = out / "policy.safetensors"
    module = networks.Unlike().eval()
    stored = read_tensors(weights)[0]
    module.load_state_dict({name: torch.tensor(stored[f"policy.{name}"]) for name in module.state_dict()})
    by_name, as_onnx = load_bot(f"{named('Unlike')}@{weights}"), load_bot(out / "policy.onnx")
    env = BatchEnv("local", 32, seed=0, skip_forced=True, history=9)
    step = env.reset()
    for _ in range(20):
        arrays = (step.observation, step.history[:, -5:].astype(int), step.move_features, step.owners)
        observation, history, features, owners = map(torch.tensor, arrays)
        logits = module.logits(module.encode(observation, history), features, owners).detach().numpy()
        for bot in (by_name, as_onnx):
            np.testing.assert_allclose(bot.score(step), logits, atol=1e-4)
            played = logits[step.legal == bot.act_batch(step)[step.owners]]
            np.testing.assert_allclose(played, logits[step.best(logits)], atol=1e-5)
        step = env.step(by_name.act_batch(step))


def decisions_in(out):
    return read_tensors(out / "checkpoint.safetensors", formats.CHECKPOINT)[1]["progress"]["decisions"]


@pytest.mark.skipif(sys.platform == "win32", reason="has no SIGKILL")
@pytest.mark.slow
def test_it_is_killed_resumes_to_the_same_weights_and_plays_alike_in_every_form(tmp_path, monkeypatch):
    whole, killed = tmp_path / "whole", tmp_path / "killed"
    assert main(["train", *flags_for(whole, 128)]) == 0
    command = [sys.executable, "-m", "daifugo_env", "train", *flags_for(killed, 128)]
    assert subprocess.run(command, cwd=ROOT, env=os.environ | {"KILL_AT_UPDATE": "6"}).returncode == -9
    assert decisions_in(killed) == 64
    monkeypatch.setattr(loop, "save_onnx", save_onnx)
    assert main(["train", *flags_for(killed, 128), "--resume"]) == 0
    assert (killed / "policy.safetensors").read_bytes() == (whole / "policy.safetensors").read_bytes()
    assert_it_plays_alike_in_every_form(killed)

    for name, file in ((f"{named('Unlike')}@", "policy.safetensors"), ("", "policy.onnx")):
        result = arena(f"{name}{killed / file}", "random", matches=4)
        assert result.bot.weights == {file: hashlib.sha256((killed / file).read_bytes()).hexdigest()}


@pytest.mark.skipif(sys.platform != "linux", reason="names the loopback interface")
@pytest.mark.slow
def test_it_does_so_on_two_ranks(tmp_path):
    command = [sys.executable, *TORCHRUN, "-m", "daifugo_env", "train", *flags_for(tmp_path, 128)]
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo"}
    killed = subprocess.run(command, cwd=ROOT, env=environment | {"KILL_AT_UPDATE": "4"}, capture_output=True)
    assert killed.returncode != 0
    assert decisions_in(tmp_path) == 64
    subprocess.run([*command, "--resume"], cwd=ROOT, env=environment, check=True)
    assert decisions_in(tmp_path) == 128
    assert_it_plays_alike_in_every_form(tmp_path)


@pytest.mark.slow
def test_the_example_learns(tmp_path):
    example = "training.examples.recurrent:Recurrent"
    settings = Settings(out=tmp_path, network=example, width=32, games=256, steps=8, learning_rate=0.01)
    learner, method = learner_and_method(settings)

    def score():
        return points_above_level(frozen(learner.tensors(), example), "easy-v1", [Rules()], 0, games=64)

    before = score()
    losses = [learner.update(method.rollout(), update / 20)["extra"] for update in range(20)]
    assert score() > max(before + 0.3, 0)
    assert losses[-1] < 0.9 * losses[0]
    assert len((ROOT / "training/examples/recurrent.py").read_text().splitlines()) < 60


def test_the_extra_loss_trains_its_layer_and_what_is_frozen_stays(tmp_path):
    learner, method = learner_and_method(Settings(out=tmp_path, network=named("Unlike"), **SMALL))
    before = learner.tensors()
    learner.update(method.rollout(), 0)
    after = learner.tensors()
    same = {
        name for name in before if np.array_equal(before[name], after[name]) and name.startswith("policy")
    }
    assert same == {"policy.frozen", "policy.mask", "policy.unused.weight", "policy.unused.bias"}
    assert not learner.policy.module.training


def test_a_history_across_rounds_is_what_it_learns_from_and_plays_with(tmp_path):
    settings = Settings(
        out=tmp_path, network=named("Remembering"), rule_changes={"ranks": 2}, **SMALL | {"steps": 40}
    )
    latest = learner_and_method(settings)[1].rollout()[0].samples
    assert (latest.history[..., 1] == 9).any()  # the stops that end an earlier round
    train(replace(settings, decisions=1, opponents=("past",)))
    assert load_bot(f"{settings.network}@{tmp_path / 'policy.safetensors'}").across_rounds


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"network": named("NoLogits")}, "NoLogits has no method logits"),
        ({"network": named("Column")}, r"logits\(.*\) must return \[(\d+)\], .* of shape \[\1, 1\]"),
        ({"network": named("Pooled")}, r"encode\(observation\) must return \[7, ...\], .* shape \[16\]"),
        ({"network": named("ForgotHistory")}, r"failed in encode\(observation, history\): TypeError"),
        ({"network": named("NegativeHistory")}, "NegativeHistory: history must be a whole number"),
        ({"network": named("Mixing")}, "other logits alone than in a batch"),
        ({"network": named("Noisy")}, "other logits when it is asked again"),
        ({"network": named("Detached")}, "depends on no parameter"),
        ({"network": named("ManyLosses")}, r"extra_loss\(.*\) must return one number, .* shape \[7\]"),
        ({"network": named("Misspelt")}, r"extra_loss.*'reward' \(.*networks.py, line \d+\)"),
        ({"network": named("NeedsSize")}, "cannot build .*NeedsSize: TypeError"),
        ({"network": named("Absent")}, "cannot build .*Absent: AttributeError"),
        ({"network": "builtins:dict"}, "must be a torch.nn.Module, not a dict"),
        ({"network": "Mine"}, "--network takes module:Class"),
        ({"network": named("Plain@old.safetensors")}, "weights go in --start-from"),
        ({"critic": named("OneValue")}, r"forward\(observation, state\) must return \[7, 5\], .* \[7\]"),
        ({"network": named("Plain"), "head": 4}, "--head is for the stock network"),
        ({"network": named("Plain"), "move_features": "plain"}, "--move-features is for the stock"),
        ({"network": named("Plain"), "start_from": "hard"}, "the weights of hard do not fit .*Plain"),
    ],
)
def test_a_module_that_breaks_the_protocol_is_refused_before_training(changes, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        train(Settings(out=tmp_path / "run", decisions=1, **SMALL | changes))
    assert not (tmp_path / "run").exists()


def test_a_run_that_diverges_keeps_its_last_good_files(tmp_path):
    settings = Settings(out=tmp_path, network=named("Plain"), decisions=4096, learning_rate=1e30, **SMALL)
    with pytest.raises(ValueError, match="has diverged"):
        train(settings)
    assert all(np.isfinite(tensor).all() for tensor in checkpoint.load(settings)[-1].values())


def test_a_network_that_cannot_be_exported_loses_nothing_else(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(loop, "save_onnx", save_onnx)
    (tmp_path / "policy.onnx").write_bytes(b"of the run before")
    assert train(Settings(out=tmp_path, network=named("Unexportable"), decisions=1, overwrite=True, **SMALL))
    assert "There is no policy.onnx: Unexportable cannot be exported" in capsys.readouterr().err
    assert not (tmp_path / "policy.onnx").exists()
    assert (
        arena(f"{named('Unexportable')}@{tmp_path / 'policy.safetensors'}", "random", matches=4).matches == 4
    )


def test_its_file_names_its_class_and_runs_no_code(tmp_path):
    train(Settings(out=tmp_path, network=named("wide"), decisions=1, **SMALL))
    weights = tmp_path / "policy.safetensors"
    for load in (load_bot, load_policy):
        with pytest.raises(BadFileError, match=r"name its class too: tests.learn.networks:wide@"):
            load(weights)
    with pytest.raises(ValueError, match=r"add --network tests.learn.networks:wide"):
        train(Settings(out=tmp_path / "next", start_from=str(weights), **SMALL))
    assert load_policy(f"{named('wide')}@{weights}").move.out_features == 24
    assert load_critic(weights).deeper.out_features == 8


def test_a_stock_policy_with_a_critic_of_one_s_own_plays_from_its_file_alone(tmp_path):
    train(Settings(out=tmp_path, critic=named("SmallCritic"), decisions=1, **SMALL))
    weights = tmp_path / "policy.safetensors"
    assert arena(weights, "random", matches=4).matches == 4
    with pytest.raises(ValueError, match=r"name its class too: tests.learn.networks:SmallCritic@"):
        load_critic(weights)
    assert isinstance(load_critic(f"{named('SmallCritic')}@{weights}"), networks.SmallCritic)


def test_it_starts_from_its_own_file_or_from_stock_weights_that_fit(tmp_path):
    first = Settings(out=tmp_path, network=named("Squashed"), start_from="hard-v1", decisions=1, **SMALL)
    assert torch.equal(
        learner_and_method(first)[0].policy.module.move.weight, load_policy("hard").move.weight
    )
    train(first)
    name = f"{first.network}@{tmp_path / 'policy.safetensors'}"
    started = learner_and_method(Settings(out=tmp_path / "next", start_from=name, **SMALL))[0].policy.module
    assert isinstance(started, networks.Squashed)
    assert torch.equal(started.move.weight, load_policy(name).move.weight)


def test_training_leaves_the_caller_s_generator_and_threads_alone(tmp_path):
    before = torch.get_rng_state(), torch.get_num_threads()
    train(
        Settings(out=tmp_path, network=named("Unlike"), opponents=("past",), decisions=1, threads=2, **SMALL)
    )
    assert torch.equal(torch.get_rng_state(), before[0])
    assert torch.get_num_threads() == before[1]


def test_the_tutorial_takes_the_example_to_a_score_and_a_seat(tmp_path, monkeypatch, capsys):
    """Each command as it stands, with flags after it that make it short."""
    page = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
    section = page.partition("## Train your own network")[2].partition("\n## ")[0]
    source, copy = re.search(r"^cp (\S+) (\S+)", section, re.MULTILINE).groups()
    shutil.copy(ROOT / source, tmp_path / copy)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.setattr(loop, "save_onnx", save_onnx)
    at_the_table = ["--text", "--folder", str(tmp_path / "table")]
    shorter = {
        "train": ["--decisions", "1", "--games", "8"],
        "benchmark": ["--deals", "2", "--track", "standard"],
    }

    def sit_down(words, typed):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        with pytest.raises(TableClosed):
            main([*words, *at_the_table])
        return capsys.readouterr().out

    for words in map(shlex.split, re.findall(r"^daifugo (.*)", section, re.MULTILINE)):
        if words[0] != "play":
            assert main([*words, *shorter[words[0]]]) == 0
            continue
        shutil.rmtree(tmp_path / "table", ignore_errors=True)
        assert "runs Python code" not in " ".join(sit_down(words, "").split())
        # The match that it saved is only a file, so that does ask before it runs a class.
        assert ("Run it?" in sit_down(["play"], "y\n")) == ("@" in words[-1])
    del sys.modules["my_network"]
    saved = json.loads((tmp_path / "recurrent.json").read_text())
    assert hashlib.sha256((tmp_path / "runs/recurrent/policy.safetensors").read_bytes()).hexdigest() in str(
        saved
    )
