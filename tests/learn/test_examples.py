"""Each example trains for a moment against the real library, then seats its model in the arena."""

import importlib
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch

from daifugo_env import Game, Rules
from daifugo_env.arena import arena
from daifugo_env.datasets import save_dataset
from training.examples import clone, maskable_ppo, search, selfplay_ppo


@pytest.mark.filterwarnings("error:.*is out of date")
@pytest.mark.filterwarnings("ignore:the match is forfeit")
@pytest.mark.parametrize(
    ("example", "settings"),
    [
        ("maskable_ppo", {"steps": 1024}),
        ("tianshou_ppo", {"steps": 1024}),
        ("torchrl_ppo", {"steps": 256, "rollout": 128}),
        ("selfplay_ppo", {"steps": 1}),
        ("league", {"steps": 1, "generations": 2}),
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
    assert list(result) == ["heuristic-v0", "selfplay-v1"]


def test_maskable_ppo_keeps_to_a_budget_of_all_seats_decisions_and_its_weights_sit_down(
    tmp_path, monkeypatch
):
    updates, train = [], maskable_ppo.MaskablePPO.train

    def noting_train(model):
        opponent = model.get_env().get_attr("opponents")[0][0]
        updates.append((model.num_timesteps, opponent.decisions))
        train(model)

    monkeypatch.setattr(maskable_ppo.MaskablePPO, "train", noting_train)
    out = tmp_path / "new" / "model.safetensors"
    scores = maskable_ppo.main(decisions=24_000, matches=8, out=out)
    [(own, others)] = updates
    assert 2 * own < others <= 24_000 - own
    saved = arena(f"training.examples.maskable_ppo:load@{out}", "heuristic-v0", maskable_ppo.RULES, matches=8)
    assert saved.points == scores["heuristic-v0"]


def test_each_seat_s_advantage_runs_to_its_own_next_step():
    """Two seats, a round that ends at the third step, and a rollout that ends in the next."""
    seats, values, dones = [0, 1, 0, 1, 0, 1], [0.1, 0.2, 0.4, 0.3, 0.5, 0.6], [0, 0, 1, 0, 0, 0]
    rewards = [[0.0, 0.0]] * 2 + [[1.0, -1.0]] + [[0.0, 0.0]] * 3
    columns = [torch.tensor(each)[:, None] for each in (seats, values, rewards, [*map(bool, dones)])]
    wanted = [0.3 + selfplay_ppo.GAE_LAMBDA * 0.6, -1.2, 0.6, 0.3, torch.nan, torch.nan]
    torch.testing.assert_close(
        selfplay_ppo.advantages_of(*columns)[:, 0], torch.tensor(wanted), equal_nan=True
    )


JAX = """
from training.examples import selfplay_jax as example
scores = example.main(steps=8 * example.GAMES * example.STEPS, matches=300)
print(scores["heuristic-v0"].mean > -0.6, example.choose._cache_size(), example.learn._cache_size())
"""


def test_the_jax_example_learns_and_compiles_once():
    """In a process of its own, since JAX's threads would outlive the test."""
    output = subprocess.check_output([sys.executable, "-c", JAX], cwd=Path(__file__).parents[2], text=True)
    assert output.splitlines()[-1] == "True 1 1"


@pytest.mark.parametrize("history", [0, 2])
def test_a_clone_of_a_script_beats_random_play(history, minari_folder, tmp_path):
    save_dataset("script-v0", bots="heuristic-v0", rules=Rules(rounds=1), matches=12, history=history)
    result = clone.main("script-v0", tmp_path / "clone.safetensors", epochs=5, opponent="random", matches=80)
    assert result.points.mean > 0.8


def test_the_search_plays_a_match_and_finds_the_one_way_to_win():
    assert search.main(deals=2, matches=4).rounds == 4
    game = Game.from_hands(Rules(), ["8S 4H", "5C", "6D", "7H"], leader=0)
    searcher = search.Searcher(deals=4)
    worst_first = SimpleNamespace(score=lambda decision: -network.score(decision))
    network, searcher.network = searcher.network, worst_first
    worst_first.act_batch = network.act_batch
    assert str(searcher.act(game.view(0))) == "8S"
