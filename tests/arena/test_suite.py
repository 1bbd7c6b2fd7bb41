import numpy as np
import pytest

from daifugo_env import Rules
from daifugo_env.arena import Interrupted, benchmark, load_json, suite
from daifugo_env.cli import main
from scripts import leaderboard


def test_suite_v0_stays_as_published():
    def gives_up(observation, mask):
        raise KeyboardInterrupt

    with pytest.raises(Interrupted) as caught:
        benchmark(gives_up)
    plan = caught.value.result
    everyday = [(name, size) for name in ("simple", "standard", "tournament", "all-in") for size in (3, 4, 5)]
    assert plan.suite == "v0"
    assert [(arena.rules, arena.opponent.name) for arena in plan.arenas] == [
        (Rules.preset(name, players=size, rounds=4), opponent)
        for name, size in [*everyday, ("uecda", 5)]
        for opponent in ("heuristic-v0", "normal-v0", "selfplay-v0")
    ]
    assert [arena.seed for arena in plan.arenas] == list(range(7_000_000, 7_000_039))
    assert {arena.planned_deals for arena in plan.arenas} == {3}
    assert str(plan.score) == "not played"


@pytest.fixture
def small_suite(monkeypatch):
    monkeypatch.setattr(
        suite, "TABLES", (Rules.preset("simple", players=3, rounds=1), Rules.preset("uecda", rounds=1))
    )


def test_the_command_prints_a_score_that_is_the_average_of_its_parts(small_suite, tmp_path, capsys):
    assert main(["benchmark", "random", f"--json={tmp_path}/a.json"]) == 0
    result, printed = load_json(tmp_path / "a.json"), capsys.readouterr().out
    assert f"Score: {result.score}" in printed
    assert result.score.high < 0
    assert (list(result.by_preset), list(result.by_players)) == (["simple", "uecda"], [3, 5])
    for group in result.parts:
        assert np.mean([points.mean for points in group.values()]) == pytest.approx(result.score.mean)
        assert all(label in printed for label in group)


def test_the_leaderboard_puts_the_best_first(small_suite, tmp_path, capsys):
    leaderboard.main(["random", "heuristic"], out=tmp_path)
    _, _, first, second = capsys.readouterr().out.splitlines()
    assert first.startswith(f"| `heuristic` | **{load_json(tmp_path / 'heuristic.json').score:+.2f}** |")
    assert second.startswith("| `random` |")
