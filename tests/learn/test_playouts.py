"""Training by paired playouts."""

import signal
from dataclasses import replace

import numpy as np
import pytest
from learn.runs import TINY, learner_and_method

from daifugo_env import Game, Rules
from daifugo_env.bots import weights_files
from daifugo_env.bots.search.evaluators.playouts import play_out_rivals
from daifugo_env.bots.search.reflex.network import plain_reflexes, read_reflex
from daifugo_env.learn import Settings, loop, train
from daifugo_env.learn.learner import Learner
from daifugo_env.learn.networks import frozen
from daifugo_env.learn.opponents import points_above_level
from daifugo_env.match.internal import state_row

pytestmark = pytest.mark.usefixtures("quick_scores")


def test_each_state_s_mover_is_judged_by_its_own_moves():
    """The 8 cuts, so the 4 goes out. After the 4, another player is out first."""
    hands, rules = ["8S 4H", "5C", "6D", "7H"], Rules()
    games = [Game.from_hands(rules, np.roll(hands, seat).tolist(), leader=seat) for seat in (0, 2)]
    eight, four = (games[0].view(0).check(move).action for move in ("8S", "4H"))
    reflexes = plain_reflexes(read_reflex(weights_files("expert-v1")[-1]).embeddings, rules)
    starts, actions = np.stack([*map(state_row, games)]), np.array([[eight, four], [four, eight]])
    places = play_out_rivals(starts, actions, reflexes, np.random.default_rng(0))
    assert (places == 0).tolist() == [[True, False], [False, True]]


@pytest.mark.parametrize("network", [None, "tests.learn.networks:Plain"])
def test_it_learns(network, tmp_path):
    sizes = {"width": 16} if network else {"width": 16, "head": 16}
    settings = Settings(
        out=tmp_path, method="playouts", network=network, games=256, steps=4, learning_rate=0.03, **sizes
    )
    learner, method = learner_and_method(settings)

    def score():
        return points_above_level(frozen(learner.tensors(), network), "easy-v1", [Rules()], 0, games=64)

    before = score()
    for update in range(16):
        learner.update(method.rollout(), update / 16)
    assert score() > max(before + 0.3, 0)


def test_candidates_are_distinct_moves_of_the_learner_s_that_end_differently(tmp_path):
    settings = Settings(
        out=tmp_path,
        method="playouts",
        rules=("local", "uecda", "mini"),
        opponents=("heuristic",),
        opponent_share=1,
        place_values=(5, 4),
        **TINY | {"games": 96},
    )
    method = learner_and_method(settings)[1]
    learners_turns = method.games.step.observation[method.games.step.seat == 0].tolist()
    samples, candidates, rewards, _ = method.rollout()[0]
    assert len(candidates) > 4
    assert all(observation in learners_turns for observation in samples.observation.float().tolist())
    for position, (moves, found) in enumerate(zip(candidates, rewards, strict=True)):
        moves, found = moves[moves >= 0], found[moves >= 0]
        assert len(moves.unique()) == len(moves)
        assert (samples.owners[moves] == position).all()
        assert 4 <= found.min() < found.max() <= 5


def test_a_turn_that_teaches_nothing_is_still_a_sound_step(tmp_path):
    settings = Settings(out=tmp_path, method="playouts", place_values=(1, 1), **TINY)
    learner, method = learner_and_method(settings)
    assert learner.update(method.rollout(), 0)["policy"] == 0


def test_a_resumed_run_keeps_its_anchor_and_gives_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "SCORES", 1)
    whole = Settings(out=tmp_path / "whole", method="playouts", decisions=3 * 128, anchor=1, **TINY)
    train(whole)
    update = Learner.update

    def interrupted(*arguments):
        signal.raise_signal(signal.SIGINT)
        return update(*arguments)

    monkeypatch.setattr(Learner, "update", interrupted)
    parts = replace(whole, out=tmp_path / "parts")
    assert [train(replace(parts, resume=part > 0)) for part in range(3)] == [False, False, True]
    assert len({(run.out / "policy.safetensors").read_bytes() for run in (whole, parts)}) == 1


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"method": "playouts", "clip": 0.1}, "--clip is for --method ppo"),
        ({"method": "playouts", "critic": "a:B"}, "--critic is for --method ppo"),
        ({"anchor": 0.1}, "--anchor is for --method playouts"),
        ({"method": "dqn"}, "--method must be ppo or playouts"),
    ],
)
def test_a_setting_that_the_method_would_ignore_is_refused(changes, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        Settings(out=tmp_path, **changes)
