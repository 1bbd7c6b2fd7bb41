"""Each example trains for a moment against the real library, then seats its model in the arena."""

import importlib

import pytest
import torch

from daifugo_env import Rules
from daifugo_env.datasets import save_dataset
from training.examples import clone


@pytest.mark.filterwarnings("error:.*is out of date")
@pytest.mark.filterwarnings("ignore:PettingZoo in TorchRL is tested using")
@pytest.mark.parametrize(
    ("example", "settings"),
    [
        ("maskable_ppo", {"steps": 1024}),
        ("tianshou_ppo", {"steps": 1024}),
        ("torchrl_ppo", {"steps": 256, "rollout": 128}),
    ],
)
def test_an_example_trains_and_plays_legal_moves(example, settings, monkeypatch):
    gradients, step = [], torch.optim.Adam.step

    def noting_step(optimizer):
        weights = [weight for group in optimizer.param_groups for weight in group["params"]]
        gradients.append(torch.nn.utils.get_total_norm([weight.grad for weight in weights]))
        return step(optimizer)

    monkeypatch.setattr(torch.optim.Adam, "step", noting_step)
    result = importlib.import_module(f"training.examples.{example}").main(matches=8, **settings)
    assert gradients
    assert all(0 < size < torch.inf for size in gradients)
    assert result.matches == 8


@pytest.mark.parametrize("history", [0, 2])
def test_a_clone_of_a_script_beats_random_play(history, minari_folder, tmp_path):
    save_dataset("script-v0", bots="heuristic-v0", rules=Rules(rounds=1), matches=12, history=history)
    result = clone.main("script-v0", tmp_path / "clone.safetensors", epochs=5, opponent="random", matches=80)
    assert result.points.mean > 0.8
