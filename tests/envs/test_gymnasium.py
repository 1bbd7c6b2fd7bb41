from functools import partial

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.registration import EnvSpec
from gymnasium.utils.env_checker import check_env
from helpers import COPIERS, TABLES

from daifugo_env import Game, IllegalMoveError, Move, Rules, load_bot

V1 = "daifugo_env:Daifugo-v1"
pytestmark = pytest.mark.filterwarnings("ignore:.*is out of date")


class Lowest:
    stateless = True

    def act(self, view):
        return view.legal_moves()[0]


def last_legal(masks):
    return masks.shape[-1] - 1 - masks[..., ::-1].argmax(axis=-1)


def episode(single, info):
    rewards, terminated = [], False
    while not terminated:
        assert np.array_equal(single.unwrapped.action_masks(), info["action_mask"])
        _, reward, terminated, _, info = single.step(last_legal(info["action_mask"]))
        rewards.append(reward)
    assert info["action_mask"].sum() == 1
    return rewards


@pytest.mark.filterwarnings("ignore:the match is forfeit")
@pytest.mark.parametrize(("preset", "players"), TABLES)
def test_gymnasium_accepts_it(preset, players):
    single = gymnasium.make(V1, rules=preset, players=players, opponents="random", on_illegal="forfeit")
    check_env(single.unwrapped, skip_render_check=True)


def test_the_rewards_add_up_to_the_learners_points():
    single = gymnasium.make(V1, rules="all-in", opponents=["random", "heuristic", Lowest()])
    rewards = episode(single, single.reset(seed=2)[1])
    assert sum(rewards) == pytest.approx(2 * single.unwrapped.game.scores[0] / 3 - 4, abs=1e-6)


@pytest.mark.parametrize("clone", COPIERS)
def test_a_seed_and_a_copy_repeat_the_bots_too(clone):
    single = gymnasium.make(V1, opponents="random")
    _, info = single.reset(seed=5)
    twin = clone(single.unwrapped)
    episode(single, info), episode(twin, info)
    moves = single.unwrapped.game.moves
    episode(single, single.reset(seed=5)[1])
    assert single.unwrapped.game.moves == twin.unwrapped.game.moves == moves


def test_an_opponents_illegal_move_is_never_a_forfeit():
    class Stubborn:
        stateless = True

        def act(self, view):
            return Move(2367)

    single = gymnasium.make(V1, opponents=Stubborn(), on_illegal="forfeit")
    with pytest.raises(IllegalMoveError, match="the bot in seat"):
        episode(single, single.reset(seed=0)[1])
    with pytest.raises(RuntimeError, match="reset"):
        single.unwrapped.step(0)


@pytest.mark.filterwarnings("ignore:the match is forfeit")
@pytest.mark.parametrize("options", [{}, {"history": 8, "skip_forced": True}])
@pytest.mark.parametrize("preset", ["standard", "president", "party", "local", "mini"])
def test_gymnasium_accepts_each_option(preset, options):
    single = gymnasium.make(V1, rules=preset, opponents="random", on_illegal="forfeit", **options)
    check_env(single.unwrapped, skip_render_check=True)


def test_the_retired_id_says_how_to_upgrade():
    for make in (gymnasium.make, gymnasium.make_vec):
        with pytest.raises(ValueError, match="CHANGELOG"):
            make("daifugo_env:Daifugo-v0")


def test_the_history_place_and_score_are_the_games():
    single, over = gymnasium.make(V1, rules="local", history=20, rounds=2), False
    seen, info = single.reset(seed=1)
    game = single.unwrapped.game
    while not over:
        seen, _, over, _, info = single.step(last_legal(info["action_mask"]))
        assert np.array_equal(seen["history"], game.view(0).tokens(20))
        assert np.array_equal(seen["observation"], game.view(0).observation())
        assert info["score"] == game.scores[0]
        assert info["place"] == sorted(game.scores, reverse=True).index(game.scores[0])


@pytest.mark.parametrize("preset", ["standard", "mini"])
def test_skipping_forced_moves_leaves_the_match_and_its_return_alone(preset):
    pair = [gymnasium.make(V1, rules=preset, rounds=2, skip_forced=skip) for skip in (False, True)]
    steps = np.zeros(2)
    for seed in range(12):
        rewards = [episode(single, single.reset(seed=seed)[1]) for single in pair]
        assert pair[0].unwrapped.game.moves == pair[1].unwrapped.game.moves
        assert sum(rewards[0]) == pytest.approx(sum(rewards[1]))
        steps += [len(each) for each in rewards]
    assert steps[1] < 0.8 * steps[0]


def test_a_match_that_ends_before_the_learners_first_move_pays_on_the_first_step():
    rules = Rules(players=2, rounds=1)
    single = gymnasium.make(V1, rules=rules)
    _, info = single.reset(options={"game": Game.from_hands(rules, ["3S 4S", "5S"], leader=1)})
    assert episode(single, info) == [-1]


def test_a_function_and_a_batch_only_object_can_be_opponents():
    class Batched:
        def act_batch(self, decisions):
            return decisions.legal[decisions.best(-decisions.legal)]

    moves = []
    for opponent in (Lowest(), Batched(), lambda _, mask: mask.argmax()):
        single = gymnasium.make(V1, opponents=opponent, rounds=1)
        episode(single, single.reset(seed=0)[1])
        moves.append(single.unwrapped.game.moves)
    assert moves[0] == moves[1] == moves[2]


@pytest.mark.parametrize("name", ["heuristic-v0", "easy-v1", "normal-v0"])
def test_a_shipped_opponent_moves_as_it_would_from_a_view(name):
    single, bot = gymnasium.make(V1, rules="local", opponents=name, rounds=2), load_bot(name)
    episode(single, single.reset(seed=0)[1])
    replay = single.unwrapped.game.at(0)
    for move in single.unwrapped.game.moves:
        assert replay.turn == 0 or move == bot.act(replay.view(replay.turn))
        replay.play(move)


def test_opponents_that_are_set_play_from_the_next_match():
    single, wanted = (gymnasium.make(V1, opponents=bot, rounds=1) for bot in ("heuristic", Lowest()))
    episode(single, single.reset(seed=0)[1])
    before, info = single.unwrapped.game.moves, single.reset(seed=0)[1]
    single.set_wrapper_attr("opponents", Lowest())
    episode(single, info)
    assert single.unwrapped.game.moves == before
    wanted.reset(seed=0)
    for each in (single, wanted):
        episode(each, each.reset()[1])
    assert single.unwrapped.game.moves == wanted.unwrapped.game.moves


def test_a_spec_with_rules_goes_through_json():
    rules = Rules.preset("local", players=3)
    text = gymnasium.make(V1, rules=rules).spec.to_json()
    assert gymnasium.make(EnvSpec.from_json(text)).unwrapped.rules == rules
    text = gymnasium.make_vec(V1, 2, rules=[rules, "mini"]).spec.to_json()
    assert gymnasium.make_vec(EnvSpec.from_json(text)).rules == (rules, Rules.preset("mini"))


@pytest.mark.parametrize("asked_first", [False, True])
@pytest.mark.parametrize("opponents", ["random", Lowest()])
@pytest.mark.parametrize("make", [gymnasium.make, partial(gymnasium.make_vec, num_envs=3)])
def test_np_random_seed_repeats_a_run_that_was_not_seeded(make, opponents, asked_first):
    first, second = (make(V1, opponents=opponents) for _ in range(2))
    before = first.np_random_seed if asked_first else None
    seen = [first.reset()[0], first.reset()[0]]
    assert before in (None, first.np_random_seed)
    assert np.array_equal(seen, [second.reset(seed=first.np_random_seed)[0], second.reset()[0]])


@pytest.mark.parametrize("opponents", ["random", Lowest()])
def test_numpy_s_integers_are_seeds(opponents):
    single, many = gymnasium.make(V1, opponents=opponents), gymnasium.make_vec(V1, 2, opponents=opponents)
    assert np.array_equal(single.reset(seed=np.uint8(3))[0], single.reset(seed=3)[0])
    for seed in (np.int64(3), np.array([3, 4]), [np.int32(3), 4]):
        assert np.array_equal(many.reset(seed=seed)[0], many.reset(seed=3)[0])
        assert (single.np_random_seed, many.np_random_seed) == (3, (3, 4))
