"""Inspect's tasks, found by their names and run with its mock model."""

import math
from pathlib import Path

import inspect_ai
import pytest
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from text import readers

from daifugo_env import Game, Rules
from daifugo_env.arena import arena
from daifugo_env.puzzles import load_puzzles, score_puzzles
from daifugo_env.text import TextBot

SAMPLE = str(Path(__file__).parents[1] / "samples" / "puzzles-v1.json")
NO_TROUBLE = dict.fromkeys(
    ("illegal_replies", "cut_off_replies", "random_moves", "dropped_samples", "provider_errors"), 0
)


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))  # for Inspect's traces

    def run(task, complete, limits={}, **arguments):  # noqa: B006
        def generate(messages, *_):
            reply = complete([{"role": each.role, "content": each.text} for each in messages])
            output = reply if isinstance(reply, ModelOutput) else ModelOutput.from_content("mockllm", reply)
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
    assert metrics(log) == pytest.approx(
        NO_TROUBLE | figures | {"illegal_replies": 0.5, "random_loss": wanted.random_loss}
    )
    assert [each.scores["figures"].answer for each in log.samples] == [each.move for each in wanted.answers]
    assert "in this round" in log.samples[0].messages[1].text.splitlines()[-1]
    assert [each.role for each in log.samples[0].messages] == ["system", *["user", "assistant"] * 2]


def test_the_matches_are_the_arena_s_deals(run):
    log = run("matches", readers.last_listed, opponent="normal", rules="party", rounds=1, deals=2, seed=5)
    wanted = arena(readers.Last(), "normal", Rules.preset("party", rounds=1), matches=8, seed=5)
    assert metrics(log) == pytest.approx(ends("points", wanted.points) | NO_TROUBLE)
    for sample, points in zip(log.samples, wanted.points_by_deal, strict=True):
        games = map(Game.from_dict, sample.store["games"])
        assert sum(game.scores[seat] for seat, game in enumerate(games)) / 4 - 1.5 == points
        assert len(sample.store["answers"]) == sample.scores["figures"].value["asked"] > 0


def test_a_model_that_never_answers_plays_at_random(run):
    found = metrics(run("matches", lambda messages: "Hello!", rules="mini", deals=1, retries=1))
    assert (found["illegal_replies"], found["random_moves"]) == (1, 1)
    assert (found["points_low"], found["points_high"]) == (-0.5, 0.5)


def test_a_deal_that_a_limit_cuts_short_is_dropped_and_keeps_its_game(run):
    log = run("matches", readers.last_listed, {"token_limit": 35}, rules="mini", deals=1, rounds=8)
    assert math.isnan(metrics(log)["points"])
    assert metrics(log)["dropped_samples"] == 1
    (sample,) = log.samples
    assert len(sample.store["answers"]) == 3
    assert Game.from_dict(sample.store["games"][0]).turn == 0


def at_the_first_puzzle(reply):
    """A model that answers every other puzzle well."""
    first = str(load_puzzles(SAMPLE)[0].view)
    return lambda messages: (
        reply(messages) if first in messages[1]["content"] else readers.last_listed(messages)
    )


@pytest.mark.parametrize("epochs", [1, 2])
def test_a_sample_that_a_limit_drops_keeps_its_counts(run, epochs):
    limits = {"token_limit": 25, "limit": 3, "epochs": epochs}
    found = metrics(run("puzzles", at_the_first_puzzle(lambda messages: "Hello!"), limits, set=SAMPLE))
    assert (found["illegal_replies"], found["dropped_samples"]) == (0.5, 1)
    assert found["random_loss"] == pytest.approx(
        sum(each.random_loss for each in load_puzzles(SAMPLE)[1:3]) / 2
    )


def test_a_reply_that_was_cut_off_is_no_answer(run):
    def cut_off(messages):
        return ModelOutput.from_content("mockllm", f"{readers.last_listed(messages)} But then", "max_tokens")

    log = run("puzzles", at_the_first_puzzle(cut_off), {"limit": 2}, set=SAMPLE)
    found = metrics(log)
    assert (found["cut_off_replies"], found["illegal_replies"], found["random_moves"]) == (0.75, 0, 0.5)
    assert "cut off" in log.samples[0].messages[3].text


@pytest.mark.parametrize(
    ("stop", "error"), [("model_length", None), ("content_filter", None), ("unknown", "No.")]
)
def test_a_provider_s_error_is_not_a_reply(run, stop, error):
    failing = at_the_first_puzzle(lambda messages: ModelOutput.from_content("mockllm", "No.", stop, error))
    log = run("puzzles", failing, {"limit": 2}, set=SAMPLE)
    second = load_puzzles(SAMPLE)[1]
    wanted = NO_TROUBLE | {
        "dropped_samples": 1,
        "provider_errors": 1,
        "loss": second.loss(max(second.points)),
    }
    assert {name: metrics(log)[name] for name in wanted} == wanted
    assert log.samples[0].scores["figures"].explanation == "Dropped: the provider gave an error. No."
