import sys
import types
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from daifugo_env import PRESETS, Game, Rules, load_bot
from daifugo_env.arena import BotError, arena, benchmark, suite
from daifugo_env.runners.batch import BatchRunner
from tests.arena.players import DrawsInBatches, Highest, Moody, Scores, Singly

QUICK = Rules.preset("standard", rounds=1)


class Both(Highest):
    stateless = True

    def act(self, view):
        return view.legal_actions().max()


@pytest.fixture
def sizes(monkeypatch):
    """Of each batch that a bot was asked for."""
    calls, ask = [], BatchRunner._ask_at_once
    monkeypatch.setattr(BatchRunner, "_ask_at_once", lambda *call: calls.append(len(call[-1])) or ask(*call))
    return calls


def games_in(folder):
    return [path.read_text() for path in sorted(folder.iterdir())]


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("opponent", ["heuristic", Moody()])
def test_batches_play_the_very_games_that_single_copies_do(preset, opponent, tmp_path):
    rules = Rules.preset(preset, rounds=2)
    settings = {"rules": rules, "matches": 2 * rules.players, "name": "mine"}
    single = arena(Singly(Highest()), opponent, records=tmp_path / "single", **settings)
    assert arena(Highest(), opponent, records=tmp_path / "batch", **settings).places == single.places
    assert games_in(tmp_path / "batch") == games_in(tmp_path / "single")


@pytest.mark.parametrize("bot", ["heuristic", "easy", "normal", "selfplay", Both()])
def test_a_stateless_bot_decides_all_matches_at_once(bot, sizes):
    single = arena(Singly(bot), Singly("heuristic"), QUICK, matches=24)
    assert not sizes
    assert arena(bot, "heuristic", QUICK, matches=24).places == single.places
    assert max(sizes) > 6


@pytest.mark.parametrize("bot", [Highest(), Scores()])
def test_any_other_s_run_is_cut_into_sixteen_batches_or_into_single_deals(bot):
    results = [arena(bot, "heuristic", QUICK, matches=4 * deals) for deals in (31, 32, 70)]
    assert [result.batch_size for result in results] == [1, 2, 4]


def test_the_benchmark_s_batches_span_its_tables(sizes, monkeypatch):
    tables = Rules.preset("simple", players=3, rounds=2), Rules.preset("uecda", rounds=1)
    monkeypatch.setattr(suite, "TRACKS", {"one": suite.Track(tables, 0, 2)})
    single = benchmark(Singly(Both()))
    assert [each.places for each in benchmark(Both()).arenas] == [each.places for each in single.arenas]
    assert max(sizes) > 10


@pytest.mark.parametrize("opponent", ["heuristic", "random"])
def test_batches_depend_on_neither_workers_nor_records(opponent, tmp_path):
    with ThreadPoolExecutor(2) as executor:
        result = arena(DrawsInBatches(), opponent, QUICK, matches=132, executor=executor, records=tmp_path)
    assert result == arena(DrawsInBatches(), opponent, QUICK, matches=132)


def test_each_side_gets_the_history_that_it_asks_for():
    class Reads:
        def __init__(self, history):
            self.history = history

        def act_batch(self, decisions):
            assert decisions.history.shape[1] == self.history
            choice = decisions.history.sum(axis=(1, 2)) % np.diff(decisions.offsets)
            return decisions.legal[decisions.offsets[:-1] + choice]

    batched = arena(Reads(3), Reads(9), QUICK, matches=8)
    assert batched.places == arena(Singly(Reads(3)), Singly(Reads(9)), QUICK, matches=8).places


def is_rare(decisions):
    return np.diff(decisions.offsets) > 45


class RaisesRarely(Highest):
    def act_batch(self, decisions):
        if is_rare(decisions).any():
            raise ZeroDivisionError("too many moves")
        return super().act_batch(decisions)


class CheatsRarely(Highest):
    def act_batch(self, decisions):
        return np.where(is_rare(decisions), -1, super().act_batch(decisions))


@pytest.mark.parametrize("opponent", ["heuristic", "random"])
@pytest.mark.parametrize(
    ("kind", "cause"), [(RaisesRarely, "raised ZeroDivision"), (CheatsRarely, "moved illegally")]
)
def test_a_batch_s_failure_is_traced_to_one_position(kind, cause, opponent, tmp_path):
    errors = []
    for bot in kind(), Singly(kind()):
        with pytest.raises(BotError, match=f"mine {cause}") as caught:
            arena(bot, opponent, matches=80, seed=2, name="mine", records=tmp_path / type(bot).__name__)
        errors.append(caught.value)
    batched, single = errors
    assert batched.result.places == single.result.places[: batched.result.deals]
    game = Game.load(batched.path)
    assert len(game.legal_moves()) > 45


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda decisions: decisions.legal, "one for each position"),
        (lambda decisions: decisions.legal[decisions.offsets[:-1]] / 1, "not float64"),
        (lambda decisions: decisions.legal[:1], "on a batch of .* no position alone"),
        (lambda decisions: sys.exit(), "SystemExit"),
    ],
)
def test_bad_answers_to_a_batch_are_explained(answer, cause, tmp_path):
    with pytest.raises(BotError, match=cause):
        arena(types.SimpleNamespace(act_batch=answer), "heuristic", QUICK, matches=400, records=tmp_path)


def test_a_factory_may_make_a_bot_with_act_batch_alone():
    game = Game(QUICK, seed=0)
    view = game.view(game.turn)
    assert load_bot("tests.arena.players:DrawsInBatches").act(view) in view.legal_moves()
