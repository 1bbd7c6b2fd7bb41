"""Whatever seats a bot keeps to docs/agents.md. The bots here note all that they are shown."""

import itertools
import threading
from collections import Counter, defaultdict

import gymnasium
import numpy as np
import pytest
from learn.runs import TINY, learner_and_method
from uecda.loopback import Server

from daifugo_env import OBSERVATION_SIZE, Decisions, Game, Rules, View
from daifugo_env.arena import arena, compare
from daifugo_env.datasets import save_dataset
from daifugo_env.learn import Settings
from daifugo_env.table.flow import load_bots
from daifugo_env.table.window.table import Table
from daifugo_env.uecda import play_on_server
from tests.runners import recorders
from tests.runners.recorders import LOG

RULES = Rules.preset("standard", rounds=2)
NAME = "daifugo_env:Daifugo-v1"


def in_the_arena(bot, folder):
    arena(bot, bot, RULES, matches=8)


def in_a_dataset(bot, folder):
    save_dataset("recorded-v0", bots=bot, rules=RULES, matches=2, history=None)


def in_one_seat(bot, folder):
    single = gymnasium.make(NAME, rules=RULES, opponents=bot)
    for seed in (0, None):
        info, over = single.reset(seed=seed)[1], False
        while not over:
            _, _, over, _, info = single.step(info["action_mask"].argmax())


def in_a_vector_env(bot, folder, later=False):
    many = gymnasium.make_vec(NAME, 3, rules=RULES, opponents="heuristic" if later else bot)
    if later:
        many.set_attr("opponents", bot)
    many.reset(seed=0)
    for _ in range(90):
        many.step(many.action_masks().argmax(axis=1))


def set_in_a_vector_env(bot, folder):
    in_a_vector_env(bot, folder, later=True)


def in_the_trainer(bot, folder):
    settings = Settings(out=folder, opponents=(bot,), opponent_share=1, **TINY | {"games": 3, "steps": 450})
    learner_and_method(settings)[1].rollout()


def at_the_table(bot, folder):
    game = Game(RULES, seed=0)
    Table("rgb_array").play(game, load_bots(game, dict.fromkeys(range(4), bot)))


def at_a_uecda_server(bot, folder):
    with Server(games=3) as server:
        play_on_server(bot, port=server.port)


TAKE_OBJECTS = [in_the_arena, in_a_dataset, in_one_seat, in_a_vector_env, set_in_a_vector_env]
RUNNERS = [*TAKE_OBJECTS, in_the_trainer, at_the_table, at_a_uecda_server]
AS_FACTORY_AND_OBJECT = [
    *((runner, True) for runner in RUNNERS),
    *((runner, False) for runner in TAKE_OBJECTS),
]


@pytest.fixture
def calls(tmp_path, minari_folder):
    """Runs a kind of bot, and gives each copy's calls as (method, argument)."""

    def run(runner, kind, as_factory=True):
        LOG.clear()
        runner(f"tests.runners.recorders:{kind}" if as_factory else getattr(recorders, kind)(), tmp_path)
        by_copy = defaultdict(list)
        for bot, method, argument in LOG:
            by_copy[bot].append((method, argument))
        assert all(each[0][0] == "prepare" for each in by_copy.values())
        return [
            played for each in by_copy.values() if (played := [call for call in each if call[0] != "prepare"])
        ]

    return run


@pytest.mark.parametrize(("runner", "as_factory"), AS_FACTORY_AND_OBJECT)
def test_one_that_watches_has_one_seat_and_sees_each_round_end(runner, as_factory, calls):
    copies = calls(runner, "Watcher", as_factory)
    assert len(copies) >= (1 if runner is at_a_uecda_server else 3)
    for played in copies:
        assert all(isinstance(view, View) for _, view in played)
        assert runner is at_a_uecda_server or len({view.seat for _, view in played}) == 1
        assert "watch" in dict(played)
        for (method, view), (next_method, next_view) in itertools.pairwise(played):
            if method == "act":  # so the next call is in the same round
                assert Counter(view.history) <= Counter(next_view.history)
            if next_method == "watch":
                assert next_view.turn is None
                assert sum(size > 0 for size in next_view.hand_sizes) <= 1 or runner is at_a_uecda_server


@pytest.mark.parametrize("runner", RUNNERS)
def test_one_with_both_methods_is_asked_by_its_own_act(runner, calls):
    copies = calls(runner, "Both")
    assert {method for played in copies for method, _ in played} == {"act"}
    if runner is not at_a_uecda_server:  # whose seats change
        assert {len({view.seat for _, view in played}) for played in copies} == {1}


@pytest.mark.parametrize(("runner", "as_factory"), AS_FACTORY_AND_OBJECT)
@pytest.mark.parametrize("kind", ["Batched", "Scorer", "Shareable"])
def test_batches_carry_all_that_a_policy_may_see_and_tell_episodes_apart(kind, runner, as_factory, calls):
    hands = defaultdict(list)
    for played in calls(runner, kind, as_factory):
        for method, decisions in played:
            count = len(decisions.episode_ids)
            assert (method, type(decisions)) == ("act_batch", Decisions)
            assert (decisions.observation.shape, decisions.history.shape) == (
                (count, OBSERVATION_SIZE),
                (count, 5, 8),
            )
            assert decisions.action_mask.shape == (count, 2841 if runner is at_a_uecda_server else 2368)
            assert decisions.action_mask[decisions.owners, decisions.legal].all()
            assert decisions.action_mask.sum() == len(decisions.legal) == len(decisions.move_features)
            assert np.diff(decisions.offsets).min() > 1
            for episode, seen in zip(decisions.episode_ids.tolist(), decisions.observation, strict=True):
                if seen[306] and not seen[280]:  # playing in a round without titles, when a hand only shrinks
                    hands[episode].append(set(seen[:54].nonzero()[0]))
    assert hands
    assert all(after <= before for each in hands.values() for before, after in itertools.pairwise(each))


@pytest.mark.parametrize("runner", TAKE_OBJECTS)
def test_a_stateless_object_serves_every_seat_itself(runner, calls):
    assert len(calls(runner, "Stateless", as_factory=False)) == 1


@pytest.mark.parametrize("runner", TAKE_OBJECTS)
def test_only_an_environment_plays_the_caller_s_own_object(runner, tmp_path, minari_folder):
    LOG.clear()
    runner(bot := recorders.Both(), tmp_path)
    players = {player for player, method, _ in LOG if method == "act"}
    assert (bot not in players) if runner in (in_the_arena, in_a_dataset) else (players == {bot})


@pytest.mark.parametrize("runner", TAKE_OBJECTS)
def test_one_that_cannot_be_copied_needs_a_factory_for_several_seats(runner, tmp_path, minari_folder):
    bot = recorders.Watcher()
    bot.lock = threading.Lock()
    with pytest.raises(ValueError, match=r"Watcher cannot be copied.*factory"):
        runner(bot, tmp_path)


def test_one_that_cannot_be_copied_meets_no_deal_twice():
    LOG.clear()
    bot = recorders.Watcher()
    bot.lock = threading.Lock()
    compare(bot, bot, "heuristic", RULES.replace(rounds=1), matches=8)
    ends = [view for _, method, view in LOG if method == "watch"]
    played = [{card for turn in view.history if turn.seat == 0 for card in turn.move.cards} for view in ends]
    assert len(played) == 16
    assert not any(len(one) > 7 and one <= other for one, other in itertools.permutations(played, 2))


@pytest.mark.parametrize("runner", RUNNERS)
def test_a_fault_is_told_briefly(runner, tmp_path, minari_folder, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with pytest.raises((ValueError, ZeroDivisionError), match="no idea") as caught:
        runner("tests.runners.recorders:Faulty", tmp_path)
    assert len(str(caught.getrepr(style="native"))) < 20_000
