"""Pools of opponents, wherever they may sit."""

from collections import Counter, defaultdict

import gymnasium
import numpy as np
import pytest
from learn.runs import TINY, learner_and_method

from daifugo_env import Rules
from daifugo_env.arena import arena, compare, load_json, save_json
from daifugo_env.learn import Settings
from tests.runners.recorders import LOG

RULES = Rules.preset("simple", players=3, ranks=5, rounds=2)
NAME = "daifugo_env:Daifugo-v1"
POOL = {"tests.runners.recorders:Batched": 1, "tests.runners.recorders:Scorer": 3, "nobody": 0}


def play(games, matches):
    """On from the last reset, until about this many have ended."""
    while matches > 0:
        *_, over, _, _ = games.step(games.unwrapped.action_masks().argmax(axis=-1))
        matches -= np.sum(over)
        if np.ndim(over) == 0 and over:
            games.reset()


def in_the_arena(pool, folder):
    arena("heuristic", pool, RULES, matches=300)


def in_one_seat(pool, folder):
    (single := gymnasium.make(NAME, rules=RULES, opponents=pool)).reset(seed=0)
    play(single, 300)


def in_a_vector_env(pool, folder):
    (many := gymnasium.make_vec(NAME, 4, rules=RULES, opponents=pool)).reset(seed=0)
    play(many, 300)


def in_the_trainer(pool, folder):
    known = {name: weight for name, weight in pool.items() if weight}
    sizes = TINY | {"games": 8, "steps": 250}
    learner_and_method(Settings(out=folder, rules=("mini",), opponents=known, opponent_share=1, **sizes))[
        1
    ].rollout()


def kinds_by_episode():
    kinds = defaultdict(set)
    for bot, method, decisions in LOG:
        for episode in decisions.episode_ids.tolist() if method == "act_batch" else ():
            kinds[episode].add(type(bot).__name__)
    LOG.clear()
    return kinds


@pytest.mark.parametrize("runner", [in_the_arena, in_one_seat, in_a_vector_env, in_the_trainer])
def test_each_seat_is_drawn_for_each_match_by_the_weights(runner, tmp_path):
    LOG.clear()
    runner(POOL, tmp_path)
    kinds = kinds_by_episode()
    assert len(kinds) > 400
    assert {len(each) for each in kinds.values()} == {1}
    assert Counter(map(min, kinds.values()))["Scorer"] / len(kinds) == pytest.approx(0.75, abs=0.07)
    neighbours = [kinds[episode] != kinds[episode + 1] for episode in list(kinds) if episode + 1 in kinds]
    assert runner is in_the_trainer or np.mean(neighbours) == pytest.approx(2 * 0.25 * 0.75, abs=0.12)


def test_a_pool_can_be_changed_between_matches():
    first, second, _ = POOL
    single = gymnasium.make(NAME, rules=RULES, opponents=(pool := {first: 1}))
    many = gymnasium.make_vec(NAME, 4, rules=RULES, opponents=pool)
    single.reset(seed=0), many.reset(seed=0)
    pool |= {first: 0, second: 1}
    many.set_attr("opponents", pool)
    for games in (single, many):
        LOG.clear()
        play(games, 20)
        kinds = kinds_by_episode()
        assert {len(each) for each in kinds.values()} == {1}
        assert 0 < Counter(map(min, kinds.values()))["Batched"] <= 8 < len(kinds)


def test_a_seed_repeats_the_draws_and_two_bots_meet_the_same_ones(tmp_path):
    pool = {"easy": 0.3, "normal": 0.7}
    first, second = compare("heuristic", "heuristic-v0", pool, RULES, matches=60).arenas
    assert first.places == second.places != arena("heuristic", "normal", RULES, matches=60).places
    assert first.opponent.name == "pool of easy (30.0%), normal (70.0%)"
    assert list(first.opponent.weights) == ["1/easy-v1.safetensors", "2/normal-v1.safetensors"]
    save_json(first, tmp_path / "a.json")
    assert load_json(tmp_path / "a.json") == first
    games = [gymnasium.make_vec(NAME, 8, opponents=pool) for _ in range(2)]
    assert np.array_equal(*(each.reset(seed=1)[0] for each in games))


@pytest.mark.parametrize(
    "pool", [{}, {"easy": 0}, {"easy": -1}, {"easy": "1"}, {"easy": np.nan}, {"easy": True}]
)
def test_wrong_weights_are_named(pool):
    for call in (lambda: arena("easy", pool), lambda: gymnasium.make(NAME, opponents=pool)):
        with pytest.raises(ValueError, match=r"a pool .* weight"):
            call()
