import csv
import json
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from text import readers

from daifugo_env import Game
from daifugo_env.arena import BotError, Interrupted
from daifugo_env.arena.play import workers
from daifugo_env.bots import weights_files
from daifugo_env.cli import main
from daifugo_env.puzzles import (
    PuzzleComparison,
    compare_puzzles,
    load_json,
    load_puzzles,
    print_result,
    save_csv,
    save_json,
    score_puzzles,
)
from daifugo_env.text import Replies, TextBot

SAMPLES = Path(__file__).parents[1] / "samples"
SAMPLE = SAMPLES / "puzzles-v1.json"
loaded = cache(load_puzzles)


class Batched:
    history = 4

    def act_batch(self, decisions):
        assert decisions.history.shape[1] == 4
        return np.maximum.reduceat(decisions.legal, decisions.offsets[:-1])


class Uncopyable(readers.Last):
    def __init__(self):
        self.lock = threading.Lock()


class Forgetful(readers.Last):
    def act(self, view):
        assert not vars(self).setdefault("seen", [])
        self.seen.append(view)
        return super().act(view)


@pytest.mark.parametrize(
    "bot",
    [
        "text.readers:Last",
        Batched(),
        Uncopyable(),
        Forgetful(),
        lambda observation, mask: np.flatnonzero(mask)[-1],
        TextBot(readers.last_listed),
        {readers.Last(): 1, Batched(): 2},
    ],
)
def test_it_takes_whatever_the_arena_seats(bot):
    losses = [each.points[each.best] - each.points[max(each.points)] for each in loaded(SAMPLE)]
    score = score_puzzles(bot, loaded(SAMPLE))
    assert [answer.loss for answer in score.answers] == pytest.approx(losses)
    assert score.loss.low < np.mean(losses) == pytest.approx(score.loss.mean)
    assert sum(len(part.answers) for part in score.by_kind.values()) == len(losses)


def test_the_judge_s_own_moves_lose_nothing():
    class Key:
        def act(self, view):
            return next(each.best for each in loaded(SAMPLE) if each.view == view)

    score = score_puzzles(Key(), SAMPLE)
    assert (score.loss.mean, score.best_moves.mean) == (0, 1)


def test_the_shipped_set_tells_the_tiers_apart():
    scores = [score_puzzles(bot, loaded("standard"), count=300) for bot in ("selfplay", "normal", "random")]
    assert PuzzleComparison((scores[0], scores[1])).difference.high < 0
    assert PuzzleComparison((scores[1], scores[2])).difference.high < 0
    with pytest.raises(ValueError, match="the same set"):
        PuzzleComparison((scores[0], score_puzzles("easy", SAMPLE)))


def test_the_seed_fixes_the_answers_on_any_executor():
    score = score_puzzles("random", SAMPLE, seed=1)
    with ThreadPoolExecutor(3) as threads:
        assert score_puzzles("random", SAMPLE, seed=1, executor=threads) == score
    assert score_puzzles("random", SAMPLE, seed=1, count=5).answers == score.answers[:5]
    assert score_puzzles("random", SAMPLE, seed=2).answers != score.answers


@pytest.mark.parametrize(("fault", "error"), [(ConnectionError, BotError), (KeyboardInterrupt, Interrupted)])
def test_a_run_that_stops_keeps_its_answers_and_transcripts(fault, error, tmp_path, capsys):
    fatal = str(loaded(SAMPLE)[3].view)

    def complete(messages):
        if fatal in messages[1]["content"]:
            raise fault
        return readers.right_when_told(messages)

    with pytest.raises(error) as raised:
        score_puzzles(TextBot(complete), SAMPLE, records=tmp_path)
    assert raised.value.result.replies == Replies(asked=3, illegal=3)
    assert len(list(tmp_path.glob("*.transcript.json"))) == 3
    print_result(raised.value.result)
    assert "stopped after 3 of 12 puzzles" in capsys.readouterr().out
    if error is BotError:
        game = Game.load(raised.value.path)
        assert game.view(game.turn) == loaded(SAMPLE)[3].view


def test_the_command_compares_two_bots_and_saves_as_the_sample_does(tmp_path, capsys):
    flags = f"--set {SAMPLE} --json {tmp_path}/a.json --csv {tmp_path}/a.csv"
    assert main(["puzzles", "heuristic-v0", "text.readers:text_bot", *flags.split()]) == 0
    result, sample = load_json(tmp_path / "a.json"), load_json(SAMPLES / "puzzle-results-v2.json")
    assert [replace(each, versions=sample.scores[0].versions) for each in result.scores] == [*sample.scores]
    assert result.difference.mean == pytest.approx(result.scores[0].loss.mean - result.scores[1].loss.mean)
    printed = capsys.readouterr().out
    assert f"Difference in points lost a decision: {result.difference}" in printed
    assert "illegal replies 12 of 24" in printed
    save_json(sample, tmp_path / "a.json")
    save_csv(sample, tmp_path / "a.csv")
    for kind in ("json", "csv"):
        assert (tmp_path / f"a.{kind}").read_text() == (SAMPLES / f"puzzle-results-v2.{kind}").read_text()


def test_results_of_version_1_open_without_random_s_loss(tmp_path, capsys):
    old, new = (load_json(SAMPLES / f"puzzle-results-v{version}.json") for version in (1, 2))
    for before, now in zip(old.scores, new.scores, strict=True):
        assert before.answers == tuple(each._replace(random_loss=None) for each in now.answers)
        assert before.random_loss is None
    print_result(old.scores[0])
    assert "Random moves" not in capsys.readouterr().out
    save_json(old, tmp_path / "a.json")
    assert load_json(tmp_path / "a.json") == old
    save_csv(old, tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text() == (SAMPLES / "puzzle-results-v1.csv").read_text()


def test_random_s_exact_loss_stands_beside_a_score(capsys):
    score = score_puzzles(readers.Last(), loaded("standard"), count=60)
    losses = [
        np.mean([each.loss(move) for move in each.view.legal_moves()]) for each in loaded("standard")[:60]
    ]
    assert score.random_loss == pytest.approx(np.mean(losses), abs=1e-6)
    assert round(score.random_loss, 2) == 0.19
    print_result(score)
    printed = capsys.readouterr().out
    assert f"Random moves lose exactly {score.random_loss:.3f}" in printed
    assert f"{score.by_kind['leading'].random_loss:.3f}" in printed


def test_a_model_is_told_of_the_grading_in_a_puzzle_and_not_in_a_match():
    requests = []

    def complete(messages):
        requests.append(messages[1]["content"].splitlines()[-1])
        return readers.last_listed(messages)

    bot = TextBot(complete)
    score_puzzles(bot, SAMPLE, count=1)
    bot.act(loaded(SAMPLE)[0].view)
    assert ["graded only" in each for each in requests] == [True, False]


def test_names_stay_text_and_name_no_folder(tmp_path, capsys):
    class Named(readers.Last):
        name = "=[bold]1+1"

    result = compare_puzzles(Named(), weights_files("easy")[0], SAMPLE, count=2)
    save_csv(result, tmp_path / "a.csv")
    save_json(result, tmp_path / "a.json")
    with (tmp_path / "a.csv").open() as file:
        assert {row["bot"] for row in csv.DictReader(file)} == {"'=[bold]1+1", "easy-v1.safetensors"}
    assert json.loads((tmp_path / "a.json").read_text())["scores"][1]["bot"]["name"] == "easy-v1.safetensors"
    print_result(result)
    assert "=[bold]1+1 minus" in capsys.readouterr().out


def test_a_pool_of_files_names_no_folder(tmp_path):
    (folder := tmp_path / "private").mkdir()
    pool = {str(shutil.copy(weights_files(name)[0], folder)): 1 for name in ("easy", "normal")}
    result = compare_puzzles(pool, next(iter(pool)), SAMPLE, count=2)
    for save in (save_json, save_csv):
        save(result, tmp_path / "saved")
        assert "private" not in (tmp_path / "saved").read_text()


@pytest.mark.parametrize("flag", ["--json", "--csv", "--records"])
def test_no_output_replaces_the_set_or_a_bot(flag, tmp_path, capsys):
    files = [Path(shutil.copy(each, tmp_path)) for each in (SAMPLE, weights_files("easy")[0])]
    before = [each.read_bytes() for each in files]
    score = score_puzzles(str(files[1]), files[0], count=1)
    for file in files:
        assert main(["puzzles", str(files[1]), "--set", str(files[0]), flag, str(file)]) == 1
        assert "would replace the input" in capsys.readouterr().err
        with pytest.raises(ValueError, match="would replace the input"):
            (save_json if flag == "--json" else save_csv)(score, file)
    assert [each.read_bytes() for each in files] == before


def test_when_a_model_fails_on_threads_no_puzzle_starts_and_those_under_way_are_kept(tmp_path, monkeypatch):
    fatal, calls = str(loaded(SAMPLE)[1].view), []
    all_asking, queued, noticed = threading.Barrier(3, timeout=120), threading.Event(), threading.Event()

    class Noticing(workers.InOrder):
        def _next(self):
            queued.set()
            return super()._next()

        def _stop_if_failed(self, future):
            super()._stop_if_failed(future)
            noticed.set()

    def complete(messages):
        calls.append(messages)
        assert queued.wait(120)
        all_asking.wait()
        if fatal in messages[1]["content"]:
            raise ConnectionError("429 Too Many Requests")
        assert noticed.wait(120)
        return readers.last_listed(messages)

    monkeypatch.setattr(workers, "InOrder", Noticing)
    with ThreadPoolExecutor(3) as threads, pytest.raises(BotError, match="429") as raised:
        score_puzzles(TextBot(complete), loaded(SAMPLE), executor=threads, records=tmp_path)
    assert [answer.puzzle for answer in raised.value.result.answers] == [0, 2]
    assert len(calls) == 3
    assert len(list(tmp_path.glob("*.transcript.json"))) == 2
