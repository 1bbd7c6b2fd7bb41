"""Our `VecEnv` against Stable-Baselines3's own, over the one-seat environment."""

import copy
import pickle
from functools import partial

import cloudpickle
import gymnasium
import numpy as np
import pytest
import torch
from gymnasium.wrappers import TimeLimit, TransformObservation
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.utils import get_action_masks, is_masking_supported
from stable_baselines3 import PPO
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.torch_layers import CombinedExtractor
from stable_baselines3.common.vec_env import DummyVecEnv, VecFrameStack, VecMonitor, VecNormalize

from daifugo_env import BatchEnv, Game, IllegalMoveError, Rules
from daifugo_env.arena import arena
from daifugo_env.encoding.moves import MOVE_SIZE
from daifugo_env.envs.sb3 import CompiledVecEnv, MenuPolicy, bot_from, make_vec_env
from daifugo_env.runners.batch import BatchRunner

GAMES = 3


def without_clock(infos):
    return [info | {"episode": info["episode"] | {"t": 0}} if "episode" in info else info for info in infos]


@pytest.mark.parametrize(
    "options",
    [
        {"rounds": 1},
        {"rules": "local", "rounds": 1, "history": 5, "skip_forced": True},
        {"rounds": 1, "menu": 8},
        {"rules": "mini", "max_episode_steps": 2},
        {"rules": "mini", "render_mode": "ansi"},
    ],
)
def test_it_does_what_dummy_vec_env_does(options):
    options = options | {"opponents": "heuristic-v0"}
    ours = make_vec_env(GAMES, seed=5, **options)
    single = gymnasium.spec("Daifugo-v1")
    theirs = VecMonitor(DummyVecEnv([lambda: gymnasium.make(single, **options)] * GAMES))
    theirs.seed(5)
    assert isinstance(ours.unwrapped, CompiledVecEnv) == ("render_mode" not in options)
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    assert is_masking_supported(ours)
    np.testing.assert_equal(ours.reset(), dict(seen) if isinstance(seen := theirs.reset(), dict) else seen)
    rng, ends = np.random.default_rng(0), []
    for _ in range(50):
        np.testing.assert_equal(ours.unwrapped.reset_infos, theirs.unwrapped.reset_infos)
        np.testing.assert_array_equal(masks := get_action_masks(ours), get_action_masks(theirs), strict=True)
        actions = np.array([rng.choice(mask.nonzero()[0]) for mask in masks])
        (*arrays, infos), (*expected, expected_infos) = ours.step(actions), theirs.step(actions)
        np.testing.assert_equal(arrays, expected)
        np.testing.assert_equal(without_clock(infos), without_clock(expected_infos))
        assert arrays[1].dtype == expected[1].dtype
        ends += [info["TimeLimit.truncated"] for info in infos if "terminal_observation" in info]
    assert set(ends) == {False, "max_episode_steps" in options}


def test_threads_reach_the_games_and_change_nothing(monkeypatch):
    asked, run = [], BatchRunner.run
    monkeypatch.setattr(
        BatchRunner, "run", lambda *call, **how: asked.append(how["threads"]) or run(*call, **how)
    )
    one, two = (make_vec_env(300, seed=5, menu=4, threads=count) for count in (1, 2))
    np.testing.assert_equal(one.reset(), two.reset())
    np.testing.assert_equal(one.step(np.zeros(300, int)), two.step(np.zeros(300, int)))
    assert asked == [1, 2, 1, 2]


def test_a_seed_and_options_hold_for_one_reset():
    games, start = make_vec_env(2, seed=3), Game(seed=9)
    first = games.reset()
    assert not np.array_equal(games.reset(), first)
    games.seed(3)
    assert np.array_equal(games.reset(), first)
    games.set_options({"game": start})
    games.reset()
    assert [game.seed for game in games.get_attr("game")] == [9, 9]
    games.reset()
    assert games.get_attr("game", 0)[0].seed != 9


def test_attributes_go_by_game():
    games = make_vec_env(3, ["standard", "simple"], "random")
    games.set_attr("opponents", ["easy", "random", "random"], indices=1)
    games.set_attr("note", 7)
    games.reset()
    assert [table[0] for table in games.get_attr("opponents")] == ["random", "easy", "random"]
    assert games.get_attr("rules", [1]) == [Rules.preset("simple")]
    assert games.get_attr("note", [0, 2]) == [7, 7]
    assert np.array_equal(games.get_attr("action_masks")[1](), get_action_masks(games)[1])
    assert not games.has_attr("nothing")


def test_bad_input_is_named():
    with pytest.raises(ValueError, match="autoreset_mode is not for"):
        make_vec_env(2, autoreset_mode="NextStep")
    with pytest.raises(ValueError, match="seed must be"):
        make_vec_env(2, seed="3")
    games = make_vec_env(2)
    games.reset()
    with pytest.raises(IllegalMoveError, match="game 0"):
        games.step(get_action_masks(games).argmin(axis=1))


@pytest.mark.filterwarnings("ignore:.*(images|render)")
@pytest.mark.parametrize("options", [{}, {"max_episode_steps": 9, "history": 2}])
def test_each_method_answers_as_dummy_vec_env_s(options):
    ours = make_vec_env(GAMES, **options).unwrapped
    theirs = DummyVecEnv([lambda: gymnasium.make("daifugo_env:Daifugo-v1", **options)] * GAMES)
    calls = [
        lambda games: games.seed(np.int64(4)),
        lambda games: games.set_options([{}, {"game": Game(seed=9)}, {"unknown": 1}]),
        lambda games: dict(seen) if isinstance(seen := games.reset(), dict) else seen,
        lambda games: games.reset_infos,
        lambda games: games.get_attr("np_random_seed"),
        lambda games: games.set_options([{"game": Game(seed=8)}, {}, {}]),
        lambda games: dict(seen) if isinstance(seen := games.reset(), dict) else seen,
        lambda games: games.env_method("reset", seed=7, indices=-1),
        lambda games: [game.seed for game in games.get_attr("game")],
        lambda games: games.env_method("action_masks"),
        lambda games: games.env_method("action_masks", indices=[2, 0]),
        lambda games: games.set_attr("schedule", abs),
        lambda games: (games.get_attr("schedule"), games.env_method("schedule", -2, indices=1)),
        lambda games: (
            games.env_method("set_wrapper_attr", "level", 3) and games.env_method("get_wrapper_attr", "level")
        ),
        lambda games: [games.has_attr(name) for name in ("level", "render", "close", "rules", "nothing")],
        lambda games: [games.env_is_wrapped(kind) for kind in (TimeLimit, Monitor)],
        lambda games: (games.get_images(), games.render(), games.render_mode, games.metadata, games.close()),
    ]
    for call in calls:
        np.testing.assert_equal(call(ours), call(theirs))


def test_opponents_are_set_through_a_time_limit():
    games = make_vec_env(2, opponents="hard", max_episode_steps=9)
    games.set_attr("opponents", "easy")
    games.reset()
    assert [single.lineup[1].name for single in games.get_attr("unwrapped")] == ["easy"] * 2


def test_the_menu_policy_soon_beats_a_tier_and_is_the_same_when_loaded(tmp_path):
    games = make_vec_env(64, rounds=1, opponents="easy", menu=16, skip_forced=True)
    settings = {"gamma": 1, "n_steps": 16, "batch_size": 256, "n_epochs": 2, "learning_rate": 2e-3}
    model = MaskablePPO(MenuPolicy, games, seed=0, **settings).learn(30_000)
    model.save(tmp_path / "model.zip")
    first, second = (
        arena(bot_from(each), "easy", matches=200)
        for each in (model, MaskablePPO.load(tmp_path / "model.zip"))
    )
    assert first.points.low > 0.1
    assert first == second


@pytest.mark.parametrize("normalized", [False, True])
@pytest.mark.parametrize(
    ("policy", "options"),
    [("MlpPolicy", {}), ("MultiInputPolicy", {"history": 3}), (MenuPolicy, {"menu": 8, "history": 3})],
)
def test_a_model_s_bot_moves_as_it_does_in_its_environment(policy, options, normalized):
    games = make_vec_env(4, skip_forced=True, **options)
    games = VecNormalize(games) if normalized else games
    model = MaskablePPO(policy, games, n_steps=16, n_epochs=1, seed=0).learn(64)
    games.training = False  # so that the copy's statistics stay the model's
    bot, seen = pickle.loads(cloudpickle.dumps(copy.deepcopy(bot_from(model)))), games.reset()
    for _ in range(10):
        actions = model.predict(seen, action_masks=get_action_masks(games), deterministic=True)[0]
        for game, action in zip(games.get_attr("game"), actions, strict=True):
            decision = game.view(0).decision(history=bot.history)
            meant = decision.menu(8).actions[0, action] if "menu" in options else action
            assert bot.act_batch(decision).tolist() == [meant]
        seen = games.step(actions)[0]


def test_what_cannot_be_seated_is_named():
    with pytest.raises(ValueError, match="needs an environment with a menu"):
        MaskablePPO(MenuPolicy, make_vec_env(2))
    with pytest.raises(ValueError, match="must be a MaskablePPO"):
        bot_from("model.zip")
    wider = Game.from_hands(Rules(jokers=2), ["JK JK 3S", "4S", "5S", "6S"], leader=0).view(0).decision()
    with pytest.raises(ValueError, match="beyond the model's 2368 actions"):
        bot_from(MaskablePPO("MlpPolicy", make_vec_env(2))).act_batch(wider)


def briefly_trained(games, policy=MenuPolicy, **policy_kwargs):
    settings = {"n_steps": 8, "batch_size": 8, "n_epochs": 1, "seed": 0}
    return MaskablePPO(policy, games, policy_kwargs=policy_kwargs, **settings).learn(16)


def logits_of(policy, seen):
    return policy.get_distribution(policy.obs_to_tensor(seen)[0]).distribution.logits


def moves_of(model):
    step = BatchEnv("standard", 200, seed=0, skip_forced=True, history=2).reset()
    return bot_from(model, across_rounds=False).act_batch(step).tolist()


@pytest.mark.parametrize("scaled", [None, ["observation"], ["moves"], ["history"], "no menu"])
def test_a_model_that_has_lost_its_scaling_is_refused_until_it_has_it_back(tmp_path, scaled):
    if scaled == "no menu":
        new_games = partial(make_vec_env, 2, seed=0)
        model = briefly_trained(VecNormalize(new_games()), "MlpPolicy")
    else:
        new_games = partial(make_vec_env, 2, seed=0, menu=8, history=2)
        model = briefly_trained(VecNormalize(new_games(), norm_obs_keys=scaled))
    model.save(tmp_path / "model")
    model.get_env().save(tmp_path / "scaling.pkl")
    for games in (None, new_games(), VecNormalize(new_games())):
        with pytest.raises(ValueError, match=r"VecNormalize.*VecNormalize\.load"):
            moves_of(MaskablePPO.load(tmp_path / "model", env=games))
    restored = VecNormalize.load(tmp_path / "scaling.pkl", new_games())
    assert moves_of(MaskablePPO.load(tmp_path / "model", env=restored)) == moves_of(model)


@pytest.mark.parametrize("wrap", [lambda games: games, partial(VecNormalize, norm_obs=False)])
def test_a_model_whose_observations_were_never_scaled_sits_down_when_loaded(tmp_path, wrap):
    games = wrap(make_vec_env(2, seed=0, menu=8, history=2))
    model = briefly_trained(games)
    model.save(tmp_path / "model")
    for env in (None, games):
        assert moves_of(MaskablePPO.load(tmp_path / "model", env=env)) == moves_of(model)


@pytest.mark.parametrize(
    "policy_kwargs",
    [
        {"net_arch": []},
        {"net_arch": {"pi": [8]}},
        {"net_arch": {"pi": [8, 4], "vf": [6]}, "activation_fn": torch.nn.Tanh, "ortho_init": False},
        {"share_features_extractor": False, "normalize_images": False},
        {"optimizer_class": partial(torch.optim.SGD, momentum=0.5), "optimizer_kwargs": {"nesterov": True}},
    ],
)
def test_the_menu_policy_takes_the_usual_arguments_and_keeps_them_in_its_files(tmp_path, policy_kwargs):
    games = make_vec_env(2, seed=0, menu=8, history=2)
    model = briefly_trained(games, **policy_kwargs)
    model.save(tmp_path / "model")
    model.policy.save(tmp_path / "policy")
    seen = games.reset()
    for policy in (MaskablePPO.load(tmp_path / "model").policy, MenuPolicy.load(tmp_path / "policy")):
        assert torch.equal(logits_of(policy, seen), logits_of(model.policy, seen))
    if "optimizer_class" in policy_kwargs:
        assert model.policy.optimizer.defaults["momentum"] == 0.5


@pytest.mark.parametrize("order", ["first", "last"])
def test_under_a_stack_of_frames_the_menu_policy_scores_the_newest_moves(order):
    games = VecFrameStack(make_vec_env(2, seed=0, menu=8, history=2), 3, order)
    model = briefly_trained(games)
    seen = games.reset()
    logits = logits_of(model.policy, seen)
    older = np.s_[:, :-8] if order == "first" else np.s_[..., :-MOVE_SIZE]
    newest = np.s_[:, -8:, -MOVE_SIZE:]
    for name, part, matters in [
        ("moves", older, False),
        ("moves", newest, True),
        ("observation", np.s_[:, :99], True),
    ]:
        changed = copy.deepcopy(seen)
        changed[name][part] = 1
        assert torch.equal(logits_of(model.policy, changed), logits) != matters
    highest = games.unwrapped.observation_space["history"].high[0]
    assert np.allclose(model.policy.mlp_extractor.history_scale.reshape(-1, len(highest)), 1 / highest)
    with pytest.raises(ValueError, match="VecFrameStack"):
        bot_from(model)


def with_parts(change, **spaces):
    single = gymnasium.make("daifugo_env:Daifugo-v1", menu=8)
    space = gymnasium.spaces.Dict(single.observation_space.spaces | spaces)
    return TransformObservation(single, change, space)


def test_the_menu_policy_reads_a_part_that_a_wrapper_adds():
    single = with_parts(lambda seen: seen | {"mood": 0}, mood=gymnasium.spaces.Discrete(3))
    policy = briefly_trained(single).policy
    seen = single.reset(seed=0)[0]
    assert not torch.equal(logits_of(policy, seen), logits_of(policy, seen | {"mood": 2}))


def test_what_the_menu_policy_cannot_take_is_named():
    games = make_vec_env(2, menu=8)
    with pytest.raises(ValueError, match="no features_extractor_class"):
        briefly_trained(games, features_extractor_class=CombinedExtractor)
    with pytest.raises(ValueError, match="features_extractor_kwargs"):
        briefly_trained(games, features_extractor_kwargs={"features_dim": 8})
    with pytest.raises(ValueError, match="is for sb3_contrib's MaskablePPO"):
        PPO(MenuPolicy, games)
    with pytest.raises(ValueError, match='a wrapper has made "moves"'):
        briefly_trained(with_parts(dict, moves=gymnasium.spaces.Box(0, 1, (8, 5))))


def test_the_info_of_a_match_s_last_step_has_its_own_opponents():
    games = make_vec_env(4, "mini", {"easy": 0, "heuristic": 1, "random": 1}, seed=0)
    games.reset()
    drawn = set()
    for _ in range(40):
        ids = [info["opponent_ids"].tolist() for info in games.unwrapped.reset_infos]
        *_, infos = games.step(np.argmax(games.env_method("action_masks"), axis=1))
        assert [info["opponent_ids"].tolist() for info in infos] == ids
        drawn.update(*ids)
    assert drawn == {1, 2, -1}
