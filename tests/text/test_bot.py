import copy
import csv
import json
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest
from text import readers

from daifugo_env import PRESETS, Game, Rules
from daifugo_env.arena import BotError, ComparisonResult, arena, load_json, print_result, save_json
from daifugo_env.cli import main
from daifugo_env.text import Replies, TextBot, describe_rules

SAMPLES = Path(__file__).parents[1] / "samples"
SHORT = Rules(rounds=1)


def a_view():
    return Game.from_hands("standard", ["3S 4S", "5H", "6H", "7H"], leader=0).view(0)


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize(("reader", "list_moves"), [(readers.in_any_style, True), (readers.unaided, False)])
def test_a_script_that_reads_only_the_text_makes_no_illegal_move(preset, reader, list_moves):
    bot = TextBot(reader, list_moves=list_moves)
    replies = arena(bot, "random", Rules.preset(preset, rounds=2), matches=8).replies
    assert replies.asked > 0
    assert replies.illegal == replies.random == 0


def test_an_error_goes_back_for_another_try():
    calls = []

    def complete(messages):
        calls.append(copy.deepcopy(messages))
        messages[0].clear()  # which must not reach the next call
        return ["KS", "4S"][len(calls) - 1]

    bot = TextBot(complete)
    assert str(bot.act(a_view())) == "4S"
    assert [each["role"] for each in calls[1]] == ["system", "user", "assistant", "user"]
    assert calls[1][0]["content"] == describe_rules("standard")
    assert "the hand does not hold KS" in calls[1][3]["content"]
    assert bot.replies == Replies(asked=1, illegal=1)


@pytest.mark.parametrize("retries", [0, 2])
def test_after_its_retries_it_plays_at_random(retries):
    bot = TextBot(lambda messages: "No idea.", retries)
    assert {str(bot.act(a_view())) for _ in range(20)} == {"3S", "4S"}
    assert bot.replies == Replies(asked=20, illegal=20 * (retries + 1), random=20)
    assert bot.replies.calls == bot.replies.illegal


def test_none_is_an_empty_reply():
    replies = iter([None, "<answer>4S</answer>"])
    bot = TextBot(lambda messages: next(replies))
    bot.transcript = []
    assert str(bot.act(a_view())) == "4S"
    assert bot.replies == Replies(asked=1, illegal=1)
    assert bot.transcript[0]["messages"][2] == {"role": "assistant", "content": ""}


def test_a_forced_move_is_not_asked():
    bot = TextBot(pytest.fail)
    assert str(bot.act(Game.from_hands("standard", ["3S", "5H", "6H", "7H"], leader=0).view(0))) == "3S"
    assert bot.replies == Replies(forced=1)


class Connection:
    """It cannot be pickled."""

    def __init__(self):
        self.lock, self.calls = threading.Lock(), 0

    def __call__(self, messages):
        with self.lock:
            self.calls += 1
        return readers.right_when_told(messages)


def test_copies_share_a_connection_and_the_result_counts_their_replies(capsys):
    bot = TextBot(connection := Connection())
    with ThreadPoolExecutor(3) as threads:
        result = arena(bot, bot, SHORT, matches=12, executor=threads)
    assert result.replies.calls + result.opponent_replies.calls == connection.calls
    assert result.replies.illegal == result.replies.asked > 0
    print_result(result)
    assert f"illegal replies {connection.calls // 2:,} of {connection.calls:,}" in capsys.readouterr().out
    assert result == arena(bot, bot, SHORT, matches=12)
    assert bot.replies == Replies()
    with pytest.raises(ValueError, match="module:factory"):
        arena(bot, "random", workers=2)


def test_a_function_goes_to_other_processes_and_plays_as_it_says():
    bot = TextBot(lambda messages: messages[1]["content"].split("\n\n")[0].rpartition(", ")[2])
    result = arena(bot, "easy", SHORT, matches=8, workers=2)
    assert result.places == arena(readers.Last(), "easy", SHORT, matches=8).places


def test_eight_threads_have_eight_calls_open_at_once():
    barrier, seen = threading.Barrier(8, timeout=120), threading.local()

    def complete(messages):
        if not hasattr(seen, "waited"):
            seen.waited = barrier.wait()
        return readers.last_listed(messages)

    with ThreadPoolExecutor(8) as threads:
        assert arena(TextBot(complete), "normal", SHORT, matches=32, executor=threads).deals == 8


class AtOnce(ThreadPoolExecutor):
    """Every task is under way before the first is looked at, and all finish then."""

    def __init__(self):
        super().__init__()
        self.begun = []

    def submit(self, task):
        executor = self

        class Begun(Future):
            def result(self):
                begun, executor.begun = executor.begun, []
                for future, each in begun:
                    future.set_result(each())
                return super().result()

        (future := Begun()).set_running_or_notify_cancel()
        self.begun.append((future, task))
        return future


def test_a_failing_model_loses_no_finished_deal(tmp_path):
    whole = arena(TextBot(readers.last_listed), "normal", SHORT, matches=20, records=tmp_path / "whole")
    (first,) = (tmp_path / "whole").glob("*deal0001-seat2.transcript.json")
    fatal = json.loads(first.read_text())["turns"][0]["messages"][1]

    def complete(messages):
        if messages[1] == fatal:
            raise ConnectionError("no reply")
        return readers.last_listed(messages)

    for executor, kept in ((None, [0]), (AtOnce(), [0, 2, 3, 4])):
        folder = tmp_path / str(len(kept))
        with pytest.raises(BotError, match="ConnectionError") as raised:
            arena(TextBot(complete), "normal", SHORT, matches=20, executor=executor, records=folder)
        result = raised.value.result
        assert result.places == tuple(whole.places[deal] for deal in kept)
        assert len(list(folder.glob("*.transcript.json"))) == 4 * len(kept)
    assert result.skipped == (1,)
    assert ComparisonResult((result, whole)).difference.mean == 0
    save_json(result, tmp_path / "cut.json")
    assert load_json(tmp_path / "cut.json") == result


def test_the_command_keeps_the_counts_and_the_transcripts(tmp_path, capsys):
    flags = f"--rules mini --matches 4 --records {tmp_path} --json {tmp_path}/a.json --csv {tmp_path}/a.csv"
    assert main(["arena", "text.readers:text_bot", "heuristic", *flags.split()]) == 0
    result, sample = load_json(tmp_path / "a.json"), load_json(SAMPLES / "results-v3-text.json")
    assert replace(result, versions=sample.versions, opponent_names=(), meetings=None) == sample
    assert f"moves asked {result.replies.asked}, forced {result.replies.forced}" in capsys.readouterr().out
    with (tmp_path / "a.csv").open() as file:
        assert int(next(csv.DictReader(file))["replies_illegal"]) == result.replies.illegal
    kept = [json.loads(path.read_text()) for path in sorted(tmp_path.glob("*.transcript.json"))]
    assert sum(len(each["turns"]) for each in kept) == result.replies.asked
    old = json.loads((SAMPLES / "transcript-v1.json").read_text())
    for each in (old, kept[0]):  # The wording may change.
        for turn in each["turns"]:
            turn["messages"] = [message["role"] for message in turn["messages"]]
    assert kept[0] == old
