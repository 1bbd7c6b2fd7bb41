from functools import partial

import pytest
import torch

from daifugo_env import Rules
from daifugo_env.arena import arena, exploitability
from daifugo_env.learn import loop
from daifugo_env.learn.report import Report
from scripts.figures import curves
from training import dmc


def test_deep_monte_carlo_learns_and_is_seated_from_its_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rules = Rules.preset("mini", blind=7)
    torch.manual_seed(0)
    untrained = exploitability(dmc.DMCBot(dmc.QNetwork()), rules)
    dmc.train(dmc.Config(rules=("mini",), decisions=128 * 60, games=128))
    assert exploitability("training.dmc:load", rules) < min(untrained / 2, 0.1)
    assert arena("training.dmc:load", "random", "mini", matches=400).points.low > 0


def test_deep_monte_carlo_repeats_with_its_seed_and_learns_from_the_history(tmp_path):
    def weights(seed, steps):
        config = dmc.Config(tmp_path / "dmc.pt", ("mini",), decisions=8 * steps, seed=seed, games=8)
        return dmc.train(config).network.state_dict()["tokens.rank.weight"]

    first = weights(0, 8)
    assert torch.equal(first, weights(0, 8))
    assert not torch.equal(first, weights(1, 8))
    assert not torch.equal(first, weights(0, 1))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"games": 0}, "--games must be finite and above 0"),
        ({"epsilon": 2}, "--epsilon"),
        ({}, "--out must name a file"),
    ],
)
def test_deep_monte_carlo_refuses_a_run_that_would_be_wasted(changes, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        dmc.Config(out=tmp_path, **changes)


def test_the_curves_are_drawn_and_no_finished_run_is_made_again(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(curves, "GAMES", 2)
    monkeypatch.setattr(curves, "MATCHES", 1)
    monkeypatch.setitem(
        curves.MEASURES, "mini", ("", partial(exploitability, rules=Rules.preset("mini", blind=8)))
    )
    monkeypatch.setattr(curves, "SIXTEENTHS", (16,))
    monkeypatch.setattr(loop, "save_onnx", lambda *_: None)
    monkeypatch.setattr(loop, "points_above_level", lambda *_: 0)
    monkeypatch.setattr(Report, "log_score", lambda _: None)
    draw = partial(curves.main, 32, 32, 1, tmp_path, tmp_path / "curves.png")
    draw()
    table = capsys.readouterr().out.splitlines()[-len(curves.METHODS) :]
    assert [row.split(" | ")[0] for row in table] == [f"| {method}" for method in curves.METHODS]
    assert (tmp_path / "curves.png").stat().st_size
    monkeypatch.setattr(curves, "METHODS", dict.fromkeys(curves.METHODS))
    draw()
    assert capsys.readouterr().out.splitlines()[-len(curves.METHODS) :] == table
