import itertools

import numpy as np
import pytest

from daifugo_env import PRESETS, Rules
from daifugo_env.arena import Interrupted, benchmark, load_json, suite
from daifugo_env.arena.play import forecast
from daifugo_env.cli import main
from daifugo_env.core.mixes import UNSEEN_MIXES
from scripts.figures import leaderboard


def gives_up(observation, mask):
    raise KeyboardInterrupt


def plan_of(**settings):
    with pytest.MonkeyPatch.context() as patch, pytest.raises(Interrupted) as caught:
        patch.setattr(suite, "warn_if_slow", lambda *_: None)
        benchmark(gives_up, **settings)
    return caught.value.result


@pytest.mark.parametrize(
    ("track", "tables", "first_seed", "deals"),
    [
        ("standard", ["standard"], 7_100_000, 384),
        ("presets", [name for name in PRESETS if name != "uecda"] + ["uecda"], 7_200_000, 40),
        ("unseen", list(UNSEEN_MIXES), 7_300_000, 32),
    ],
)
def test_suite_v1_stays_as_published(track, tables, first_seed, deals):
    plan = plan_of(track=track)
    assert [(arena.rules_name, arena.opponent.name) for arena in plan.arenas] == [
        (name, opponent) for name in tables for opponent in ("heuristic-v0", "normal-v0", "selfplay-v0")
    ]
    assert [arena.seed - first_seed for arena in plan.arenas] == list(range(3 * len(tables)))
    assert {(arena.planned_deals, arena.track) for arena in plan.arenas} == {(deals, track)}
    assert all(arena.rules.rounds == (1 if arena.rules_name == "mini" else 4) for arena in plan.arenas)


@pytest.fixture
def small_suite(monkeypatch):
    simple = Rules.preset("simple", players=3, rounds=1)
    tracks = {"one": suite.Track((simple,), 0, 5), "two": suite.Track((simple, PRESETS["mini"]), 10, 4)}
    monkeypatch.setattr(suite, "TRACKS", tracks)
    monkeypatch.setattr(leaderboard, "TRACKS", tracks)


@pytest.mark.parametrize(("seconds", "warned"), [(1, True), (1e-6, False)])
def test_a_slow_bot_is_told_how_long_it_will_take(seconds, warned, monkeypatch, capsys):
    monkeypatch.setattr(forecast, "perf_counter", itertools.count(step=seconds).__next__)
    monkeypatch.setattr(suite.Run, "play", lambda *_: None)
    benchmark("tests.arena.players:Eager")
    said = capsys.readouterr().err
    assert all((words in said) == warned for words in (" days for these 52,176 rounds", "--deals 2 takes"))


def test_tracks_weigh_the_same_and_score_the_same_alone(small_suite, tmp_path, capsys):
    bot = "tests.arena.players:DrawsInBatches"
    assert main(["benchmark", bot, "--suite=v1", f"--json={tmp_path}/a.json"]) == 0
    whole = load_json(tmp_path / "a.json")
    one, two = (benchmark(bot, suite="V1", track=track) for track in ("one", "two"))
    assert whole.arenas == one.arenas + two.arenas
    assert whole.by_track == {"one": one.score, "two": two.score}
    assert whole.score.mean == pytest.approx((one.score.mean + two.score.mean) / 2)
    assert "two track" in capsys.readouterr().out
    assert leaderboard.markdown_table([whole]).startswith("| Bot | Score | `one` | `two` | Rounds |")
    assert {arena.planned_deals for arena in plan_of(suite="v1", deals=3).arenas} == {3}


def test_the_command_prints_a_score_that_is_the_average_of_its_parts(small_suite, tmp_path, capsys):
    assert main(["benchmark", "random", f"--json={tmp_path}/a.json"]) == 0
    result, printed = load_json(tmp_path / "a.json"), capsys.readouterr().out
    assert f"Score: {result.score}" in printed
    assert result.score.high < 0
    assert (list(result.by_preset), list(result.by_players)) == (["simple", "mini"], [2, 3])
    for group in result.by_track, result.by_opponent:
        assert np.mean([points.mean for points in group.values()]) == pytest.approx(result.score.mean)
    assert all(label in printed for group in result.parts for label in group)


def test_the_leaderboard_puts_the_best_first(small_suite, tmp_path, capsys):
    leaderboard.main(["random", "heuristic"], out=tmp_path)
    _, _, first, second = capsys.readouterr().out.splitlines()
    assert first.startswith(f"| `heuristic` | **{load_json(tmp_path / 'heuristic.json').score:+.3f}** |")
    assert second.startswith("| `random` |")
