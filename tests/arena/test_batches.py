import random
import sys
import types
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from daifugo_env import ALL_PRESETS, Game, Rules, load_bot
from daifugo_env.arena import BotError, arena, batches, benchmark, schedule, suite
from daifugo_env.bots import BatchBot
from tests.arena.players import DrawsInBatches, Highest, Moody, Scores, Singly

QUICK = Rules.preset("standard", rounds=1)


class Both(Highest):
    def act(self, view):
        return view.legal_actions().max()

    def act_batch(self, decisions):
        return super().act_batch(decisions)


@pytest.fixture
def asked(monkeypatch):
    """Each bot that was asked for a batch, with its decisions."""
    calls, actions_of = [], batches.actions_of
    monkeypatch.setattr(batches, "actions_of", lambda *call: calls.append(call) or actions_of(*call))
    return calls


def largest(asked):
    return max((len(decisions.observation) for _, decisions in asked), default=0)


def games_in(folder):
    return [path.read_text() for path in sorted(folder.iterdir())]


@pytest.mark.parametrize("preset", ALL_PRESETS)
@pytest.mark.parametrize("opponent", ["heuristic", Moody()])
def test_batches_play_the_very_games_that_single_copies_do(preset, opponent, asked, tmp_path):
    rules = Rules.preset(preset, rounds=2)
    settings = {"rules": rules, "matches": 2 * rules.players}
    single = arena(Singly(Both()), opponent, records=tmp_path / "single", **settings)
    assert not asked
    assert arena(Both(), opponent, records=tmp_path / "batch", **settings).places == single.places
    assert largest(asked) == 2
    assert games_in(tmp_path / "batch") == games_in(tmp_path / "single")


@pytest.mark.parametrize("bot", ["heuristic", "easy", "normal", "selfplay", Highest(), Scores()])
def test_bots_without_luck_are_batched(bot, asked):
    assert (
        arena(bot, "heuristic", QUICK, matches=24).places
        == arena(Singly(bot), "heuristic", QUICK, matches=24).places
    )
    assert largest(asked) == 6


def test_the_benchmark_s_batches_span_its_tables(asked, monkeypatch):
    tables = Rules.preset("simple", players=3, rounds=2), Rules.preset("uecda", rounds=1)
    monkeypatch.setitem(suite.SUITES, "v0", {"": suite.Track(tables, 0, 3)})
    batched, single = (benchmark(bot, deals=2) for bot in (Both(), Singly(Both())))
    assert [each.places for each in batched.arenas] == [each.places for each in single.arenas]
    assert largest(asked) == 4


class Draws(BatchBot):
    def score(self, decisions):
        return self.rng.random(len(decisions.legal))


class DrawsFromGlobals(BatchBot):
    def score(self, decisions):
        return np.random.random(len(decisions.legal))


class Remembers(Scores):
    turns = 0

    def score(self, decisions):
        self.turns += 1
        return decisions.legal * (-1) ** self.turns


class RemembersInAct(Both):
    turns = 0

    def act(self, view):
        self.turns += 1
        return super().act(view) if self.turns < 12 else view.legal_actions().min()

    def act_batch(self, decisions):
        return super().act_batch(decisions)


class OverridesAct(Scores):
    def act(self, view):
        return super().act(view) if view.round < 2 else view.legal_actions().min()


@pytest.mark.parametrize("kind", [Draws, DrawsFromGlobals, Remembers, RemembersInAct, OverridesAct])
def test_a_bot_with_luck_or_memory_gets_a_copy_for_each_match(kind, asked):
    assert (
        arena(kind(), "heuristic", matches=8).places == arena(Singly(kind()), "heuristic", matches=8).places
    )
    assert not asked


@pytest.mark.parametrize("kind", [Draws, DrawsFromGlobals, Remembers])
def test_luck_or_memory_that_the_trial_missed_changes_no_result(kind, asked, monkeypatch):
    monkeypatch.setattr(schedule, "TRIAL_ROUNDS", 0)
    batched, single = (arena(bot, "heuristic", QUICK, matches=24) for bot in (kind(), Singly(kind())))
    assert asked
    assert batched.places == single.places


def test_an_opponent_s_draws_from_the_global_generators_stay_those_of_its_match():
    def opponent(observation, mask):
        return random.choice(np.flatnonzero(mask))

    batched, single = (arena(bot, opponent, QUICK, matches=24) for bot in (Both(), Singly(Both())))
    assert batched.places == single.places


def test_another_s_single_draw_does_not_count_against_a_bot(asked, monkeypatch):
    decision_for, draws = schedule.decision_for, iter([random.random])
    monkeypatch.setattr(schedule, "decision_for", lambda *call: [next(draws, int)(), decision_for(*call)][1])
    arena(Both(), "heuristic", QUICK, matches=8)
    assert largest(asked) == 2


def test_act_decides_where_the_two_methods_differ():
    class Differs(Both):
        def act_batch(self, decisions):
            return decisions.legal[decisions.offsets[:-1]]

    with pytest.warns(UserWarning, match="Differs.*plays by act"):
        result = arena(Differs(), "heuristic", QUICK, matches=8)
    assert result.places == arena(Both(), "heuristic", QUICK, matches=8).places


@pytest.mark.parametrize("opponent", ["heuristic", "random"])
def test_batches_depend_on_neither_workers_nor_records(opponent, tmp_path, monkeypatch):
    monkeypatch.setattr(schedule, "LARGEST_BATCH", 3)
    monkeypatch.setattr(schedule, "SMALLEST_BATCH", 3)
    with ThreadPoolExecutor(2) as executor:
        result = arena(DrawsInBatches(), opponent, QUICK, matches=28, executor=executor, records=tmp_path)
    assert result == arena(DrawsInBatches(), opponent, QUICK, matches=28)


@pytest.mark.parametrize("opponent", ["heuristic", "random"])
def test_a_copy_sees_one_hand_of_each_deal_and_no_forced_move(opponent, asked):
    arena(Highest(), opponent, QUICK, matches=12)
    calls = {}
    for bot, decisions in asked:
        if isinstance(getattr(bot, "player", None), Highest):
            calls.setdefault(bot, []).append(decisions)
    assert len(calls) == 4
    for decisions in (each for copy in calls.values() for each in copy):
        assert len(decisions.observation) <= 3
        assert np.diff(decisions.offsets).min() > 1
        assert not hasattr(decisions, "state")


@pytest.mark.parametrize("opponent", [Highest(), "random"])
def test_each_side_gets_the_version_and_history_that_it_asks_for(opponent):
    class Reads:
        def __init__(self, version, history):
            self.version, self.history = version, history

        def act_batch(self, decisions):
            assert decisions.observation.shape[1:] == Game().view(0).observation(self.version).shape
            assert decisions.history.shape[1] == self.history
            choice = decisions.history.sum(axis=(1, 2)) % np.diff(decisions.offsets)
            return decisions.legal[decisions.offsets[:-1] + choice]

    for other in opponent, Reads(1, 9):
        batched = arena(Reads(0, 3), other, QUICK, matches=8)
        single = Singly(other) if isinstance(other, Reads) else other
        assert batched.places == arena(Singly(Reads(0, 3)), single, QUICK, matches=8).places
    with pytest.raises(ValueError, match=r"Reads cannot play.*need version 1"):
        arena(Reads(0, 3), opponent, "mini")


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
def test_a_batch_s_failure_is_that_of_single_games(kind, cause, opponent, tmp_path):
    errors = []
    for bot in kind(), Singly(kind()):
        with pytest.raises(BotError, match=f"mine {cause}") as caught:
            arena(bot, opponent, matches=80, seed=2, name="mine", records=tmp_path / type(bot).__name__)
        errors.append(caught.value)
    batched, single = errors
    assert batched.result.deals > 0
    assert batched.result == single.result
    assert Game.load(batched.path).to_dict() == single.game.to_dict()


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
        arena(types.SimpleNamespace(act_batch=answer), "heuristic", QUICK, matches=40, records=tmp_path)


def test_a_factory_may_make_a_bot_with_act_batch_alone():
    game = Game(QUICK, seed=0)
    view = game.view(game.turn)
    assert load_bot("tests.arena.players:DrawsInBatches").act(view) in view.legal_moves()
