"""Inspect's tasks, found by their names and run with its mock model."""

from pathlib import Path

import inspect_ai
import pytest
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from text import readers

from daifugo_env import Rules
from daifugo_env.arena import arena
from daifugo_env.puzzles import score_puzzles
from daifugo_env.text import TextBot

SAMPLE = str(Path(__file__).parents[1] / "samples" / "puzzles-v1.json")


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))  # for Inspect's traces

    def run(task, complete, limits={}, **arguments):  # noqa: B006
        def generate(messages, *_):
            reply = complete([{"role": each.role, "content": each.text} for each in messages])
            output = ModelOutput.from_content("mockllm", reply)
            output.usage = ModelUsage(total_tokens=10)  # or the mock would download a tokenizer to count them
            return output

        model = get_model("mockllm/model", custom_outputs=generate, memoize=False)
        quiet = {"log_dir": str(tmp_path), "display": "none", "ctl_server": False}
        (log,) = inspect_ai.eval(f"daifugo_env/{task}", model, task_args=arguments, **quiet, **limits)
        assert log.status == "success", log.error
        return log

    return run


def metrics(log):
    return {name: metric.value for name, metric in log.results.scores[0].metrics.items()}


def ends(name, estimate):
    return {name: estimate.mean, f"{name}_low": estimate.low, f"{name}_high": estimate.high}


def test_the_puzzles_score_as_the_command_does(run):
    log = run("puzzles", readers.right_when_told, set=SAMPLE)
    wanted = score_puzzles(TextBot(readers.right_when_told), SAMPLE)
    figures = ends("loss", wanted.loss) | ends("best_moves", wanted.best_moves)
    assert metrics(log) == pytest.approx(figures | {"illegal_replies": 0.5, "random_moves": 0})
    assert [each.role for each in log.samples[0].messages] == ["system", *["user", "assistant"] * 2]


def test_the_matches_are_the_arena_s_deals(run):
    log = run("matches", readers.last_listed, opponent="normal", rules="party", rounds=1, deals=2, seed=5)
    wanted = arena(readers.Last(), "normal", Rules.preset("party", rounds=1), matches=8, seed=5)
    assert metrics(log) == pytest.approx(
        ends("points", wanted.points) | {"illegal_replies": 0, "random_moves": 0}
    )


def test_a_model_that_never_answers_plays_at_random(run):
    found = metrics(run("matches", lambda messages: "Hello!", rules="mini", deals=1, retries=1))
    assert (found["illegal_replies"], found["random_moves"]) == (1, 1)
    assert (found["points_low"], found["points_high"]) == (-0.5, 0.5)


def test_a_deal_that_a_limit_cuts_short_is_not_scored(run):
    log = run("matches", readers.last_listed, {"token_limit": 35}, rules="mini", deals=1, rounds=8)
    assert log.results.scores[0].unscored_samples == 1
