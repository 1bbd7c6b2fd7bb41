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
TEXT = "daifugo_env:DaifugoText-v1"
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


class Named:
    """It notes the seat of each of its decisions."""

    stateless = True

    def __init__(self, seen):
        self.seen = seen

    def act_batch(self, decisions):
        self.seen.update((episode, self) for episode in decisions.episode_ids.tolist())
        return decisions.legal[decisions.best(decisions.legal)]


class NamedWithViews:
    stateless = True

    def __init__(self, seen):
        self.seen = seen

    def act(self, view):
        self.seen[view.seat] = self
        return view.legal_moves()[-1]


def who_played(seen):
    """The two opponents of the one match that has been played since the last call, by seat."""
    players = [seen[seat] for seat in sorted(seen)]
    seen.clear()
    return players


LONG = Rules.preset("simple", players=3, rounds=2)  # in which every seat has some choice


@pytest.mark.parametrize("kind", [Named, NamedWithViews])
def test_opponent_ids_say_who_plays_by_their_places_in_the_mapping(kind):
    seen = {}
    given = [kind(seen) for _ in range(4)]
    single = gymnasium.make(NAME, rules=LONG, opponents=dict(zip(given, (0, 1, 0, 1), strict=True)))
    drawn = set()
    for match in range(24):
        _, info = single.reset(seed=None if match else 0)
        ids, over = info["opponent_ids"].tolist(), False
        while not over:
            info["opponent_ids"][:] = 9  # which is the caller's own to change
            *_, over, _, info = single.step(info["action_mask"].argmax())
            assert info["opponent_ids"].tolist() == ids
        assert ids == [*map(given.index, who_played(seen)), -1, -1]
        drawn.add(tuple(ids[:2]))
    assert drawn == {(1, 1), (1, 3), (3, 1), (3, 3)}


@pytest.mark.parametrize("kind", [Named, NamedWithViews])
@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_a_vector_env_s_ids_are_those_of_the_match_and_of_the_pool_that_it_was_drawn_from(mode, kind):
    seen = {}
    a, b, c = (kind(seen) for _ in range(3))
    pools = [{c: 0, a: 1, b: 1}] * 4 + [{b: 1, a: 0, c: 1}] * 4
    many = gymnasium.make_vec(NAME, 1, rules=LONG, opponents=pools[0], autoreset_mode=mode)
    _, info = many.reset(seed=0)
    for pool, following in zip(pools, [*pools[1:], pools[0]], strict=True):
        ids = info["opponent_ids"].tolist()
        many.set_attr("opponents", following)  # while this match is under way
        seen.clear()
        over = [False]
        while not over[0]:
            assert info["opponent_ids"].tolist() == ids
            so_far = dict(seen)  # The last step may begin the next match.
            *_, over, _, info = many.step(info["action_mask"].argmax(axis=1))
        assert info.get("final_info", info)["opponent_ids"].tolist() == ids
        assert ids == [[*map(list(pool).index, who_played(so_far)), -1, -1]]
        if mode == "NextStep":
            info = many.step([0])[-1]


def test_ids_are_0_without_a_pool_and_minus_1_without_a_seat():
    sizes = [Rules.preset("simple", players=count, rounds=1) for count in (2, 5)]
    many = gymnasium.make_vec(NAME, 2, rules=sizes, opponents={"easy": 0, "heuristic": 1})
    assert many.reset(seed=0)[1]["opponent_ids"].tolist() == [[1, -1, -1, -1], [1, 1, 1, 1]]
    many.set_attr("opponents", "heuristic")
    assert many.reset()[1]["opponent_ids"].tolist() == [[0, -1, -1, -1], [0, 0, 0, 0]]
    text = gymnasium.make(TEXT, rules=RULES, opponents=["heuristic", {"easy": 0, "heuristic": 1}])
    for info in text.reset(seed=0)[1], text.step("no move")[-1]:
        assert info["opponent_ids"] == (0, 1, -1, -1)


def test_a_member_of_weight_0_changes_the_ids_and_nothing_else():
    plain, padded = (gymnasium.make(NAME, rules=RULES, opponents={"random": 1}) for _ in range(2))
    plain.reset(seed=0)
    padded.reset(seed=0)
    padded.set_wrapper_attr("opponents", {"easy": 0, "random": 1})
    for _ in range(5):
        (observation, info), (same, other) = plain.reset(), padded.reset()
        assert np.array_equal(observation, same)
        assert (info["opponent_ids"][0], other["opponent_ids"][0]) == (0, 1)
