"""The GRPO example, with a toy in the language model's place, so with no download and no TRL."""

import random
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch

from daifugo_env.puzzles import Puzzle, load_json, load_puzzles
from daifugo_env.text import TextBot, prompt, read_reply
from training.examples import language_model
from training.examples.grpo import example_of, main, reward, score_stage, split, wilson_interval
from training.examples.language_model import LanguageModel

SAMPLE = Path(__file__).parents[1] / "samples" / "puzzles-v1.json"
LETTERS = ".abcdefg"  # The toy's tokens. The full stop ends a reply.


class Cache:
    def __init__(self, rows):
        self.states = torch.zeros(rows, 0, 16)

    def crop(self, change):
        self.states = self.states[:, :change]

    def batch_repeat_interleave(self, copies):
        self.states = self.states.repeat_interleave(copies, dim=0)


class Toy(torch.nn.Module):
    """A causal model that is called as those of Transformers are, and counts the tokens that it reads."""

    device = torch.device("cpu")

    def __init__(self):
        super().__init__()
        self.embedding = torch.nn.Embedding(len(LETTERS), 16)
        self.head = torch.nn.Linear(32, len(LETTERS))
        self.tokens_read = 0

    def forward(self, tokens, cache=None, **_):
        self.tokens_read += tokens.numel()
        cache = cache or Cache(len(tokens))
        states = self.embedding(tokens)
        cache.states = torch.cat([cache.states, states], dim=1)
        so_far = cache.states.cumsum(1)[:, -tokens.shape[1] :]
        return SimpleNamespace(logits=self.head(torch.cat([states, so_far], dim=2)), cache=cache)


class Tokenizer:
    eos_token_id = 0

    def encode(self, text, **_):
        return [LETTERS.index(letter) for letter in text]

    def decode(self, tokens):
        return "".join(LETTERS[token] for token in tokens)

    def apply_chat_template(self, messages, **_):
        return self.encode("".join(message["content"] for message in messages))


@pytest.fixture
def writer():
    with torch.random.fork_rng():
        torch.manual_seed(0)
        yield LanguageModel(Toy(), Tokenizer(), max_tokens=6)


def asking(text):
    return [{"role": "user", "content": text}]


def assert_predicts_as_a_whole_reading_does(writer, asked):
    replies = torch.tensor([[1, 2, 0], [3, 0, 0]])
    whole = torch.cat([torch.tensor([asked, asked]), replies], dim=1)
    expected = writer.network(whole).logits[:, len(asked) - 1 : -1].log_softmax(-1)
    torch.testing.assert_close(writer.predict(asked, replies).logits, expected)


def test_the_reward_is_the_move_s_points_and_an_illegal_reply_is_worse_than_any():
    for puzzle in load_puzzles(SAMPLE):
        assert {move: reward(puzzle, f"<answer>{move}</answer>") for move in puzzle.points} == puzzle.points
        assert reward(puzzle, "I resign.") < min(puzzle.points.values())


def test_training_leaves_out_held_out_positions_and_ties():
    def graded(puzzle, gap):
        points = {move: gap * number for number, move in enumerate(puzzle.points)}
        return Puzzle(puzzle.view, points, dict.fromkeys(points, 0.01))

    held, again = (graded(load_puzzles(SAMPLE)[0], 0.1) for _ in range(2))
    tie = graded(load_puzzles(SAMPLE)[1], 0)
    fresh = graded(load_puzzles(SAMPLE)[2], 0.1)
    assert split([held, again, tie, fresh], 0.25) == (1, [fresh])


def test_the_examples_show_every_legal_move_alike_whatever_it_is_worth():
    puzzle = max(load_puzzles(SAMPLE), key=lambda each: len(each.points))
    rng = random.Random(0)
    shown = Counter()
    for _ in range(300):
        messages, replies = example_of(puzzle, rng)
        shown.update(replies)
    assert messages == prompt(puzzle.view, puzzle=True)
    assert {read_reply(reply, puzzle.view) for reply in shown} == set(puzzle.points)
    assert shown.total() < 300 * len(shown)
    assert max(shown.values()) < 2 * min(shown.values())


@pytest.mark.parametrize(
    ("hits", "count", "ends"), [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611)), (20, 20, (0.8389, 1))]
)
def test_wilson_s_interval(hits, count, ends):
    assert wilson_interval(hits, count) == pytest.approx(ends, abs=1e-4)


def test_a_stage_s_figures_are_printed_and_saved(tmp_path, capsys):
    puzzles = load_puzzles(SAMPLE)
    replies = iter([str(puzzles[0].best), None, str(puzzles[2].best), "Hello!"])
    score = score_stage("toy", TextBot(lambda _: next(replies), retries=0), puzzles, 4, tmp_path)
    printed = capsys.readouterr().out
    assert printed.startswith("toy: 2 of 4 replies are legal (15% to 85%)")
    assert printed.endswith(f"random's is {sum(each.random_loss for each in puzzles[:4]) / 4:.3f}\n")
    assert load_json(tmp_path / "toy.json").answers == score.answers


@pytest.mark.parametrize(
    ("puzzles", "options", "cause"),
    [
        (Path("missing.json"), {}, "there are no puzzles missing.json"),
        (Path(__file__), {}, "test_grpo.py"),
        (SAMPLE, {"held_out": 80}, "--held-out is a share"),
        (SAMPLE, {"held_out": 0.99}, "no puzzle left to train on"),
        (SAMPLE, {"examples": -1}, "--examples must be at least 0"),
        (SAMPLE, {"steps": 0}, "--steps must be at least 1"),
        (SAMPLE, {"generations": 1}, "--generations must be at least 2"),
        (SAMPLE, {"max_tokens": 0}, "--max-tokens must be at least 1"),
    ],
)
def test_bad_input_is_refused_before_a_model_is_loaded(puzzles, options, cause, tmp_path):
    with pytest.raises(SystemExit, match=cause):
        main(puzzles, out=tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


def test_sharing_a_prompt_changes_no_prediction(writer):
    for asked in ([1, 2, 3, 4], [1, 2, 3, 4], [1, 2, 5, 4, 6], [1, 2, 5], [1, 2, 5, 7, 7], [6, 2, 5]):
        assert_predicts_as_a_whole_reading_does(writer, asked)
        writer.write(asked, 3)


def test_what_prompts_share_is_read_once(writer):
    replies = torch.ones(8, 1, dtype=torch.long)
    writer.predict([1] * 100 + [2, 3], replies)
    writer.predict([1] * 100 + [4, 3], replies)
    assert writer.network.tokens_read == 100 + 2 * (1 + 8)


def test_imitation_teaches_each_reply_and_a_cut_off_one_is_no_answer(writer, monkeypatch):
    monkeypatch.setattr(language_model, "SUPERVISED_RATE", 0.1)
    writer.imitate([(asking("ab"), ["cd", "e"])] * 150)
    assert {writer.complete(asking("ab")) for _ in range(20)} == {"cd", "e"}
    assert {tuple(reply) for reply in writer.write([1, 2], 20)} == {(3, 4, 0), (5, 0)}
    writer.max_tokens = 2
    assert {writer.complete(asking("ab")) for _ in range(20)} == {None, "e"}


def test_a_prompt_is_read_again_after_an_update(writer, monkeypatch):
    monkeypatch.setattr(language_model, "SUPERVISED_RATE", 0.1)
    writer.imitate([(asking("abc"), ["ab"])])
    assert_predicts_as_a_whole_reading_does(writer, [1, 2, 3])
