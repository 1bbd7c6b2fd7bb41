import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from helpers import COPIERS, played

from daifugo_env import IllegalMoveError, MalformedMoveError, Move, Rules

V1 = "daifugo_env:Daifugo-v1"
pytestmark = pytest.mark.filterwarnings("ignore:.*is out of date", "ignore:the match is forfeit")


class Lowest:
    stateless = True

    def act(self, view):
        return view.legal_moves()[0]


class Reader:
    """No luck, but each number of its observation and history sways it."""

    def __init__(self, history):
        self.history = history

    def act_batch(self, decisions):
        mood = (decisions.observation > 0).sum(axis=1)
        if self.history:
            mood += decisions.history.sum(axis=(1, 2))
        else:
            assert decisions.history is None
        return decisions.legal[decisions.best((decisions.legal * 7919 + mood[decisions.owners]) % 101)]


def last_legal(masks):
    return masks.shape[-1] - 1 - masks[..., ::-1].argmax(axis=-1)


class Pair:
    """Our vector env, and Gymnasium's over the one-seat env. Each call must give the same from both."""

    def __init__(
        self, name=V1, count=4, autoreset_mode=AutoresetMode.NEXT_STEP, rules=("standard",), **options
    ):
        self.ours = gymnasium.make_vec(name, count, rules=rules, autoreset_mode=autoreset_mode, **options)
        options["num_actions"] = self.ours.get_attr("num_actions")[0]
        makers = [
            lambda game=game: gymnasium.make(name, rules=rules[game % len(rules)], **options)
            for game in range(count)
        ]
        self.theirs = SyncVectorEnv(makers, autoreset_mode=autoreset_mode)
        assert self.ours.observation_space == self.theirs.observation_space
        assert self.ours.metadata == self.theirs.metadata

    def same(self, call):
        ours, theirs = call(self.ours), call(self.theirs)
        assert data_equivalence(ours, theirs, exact=True)
        return ours

    def reset(self, seed=None, **options):
        return self.same(lambda envs: envs.reset(seed=seed, options=dict(options)))

    def step(self, actions=None):
        masks = np.stack(self.same(lambda envs: envs.call("action_masks")))
        return self.same(lambda envs: envs.step(last_legal(masks) if actions is None else actions))

    def play(self, steps):
        """Returns how many episodes ended."""
        ends = 0
        for _ in range(steps):
            ended = np.logical_or(*self.step()[2:4])
            if ended.any() and self.ours.autoreset_mode == AutoresetMode.DISABLED:
                self.reset(reset_mask=ended)
            ends += ended.sum()
        return ends


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(
    "options",
    [
        {"rules": ["all-in"], "rounds": 2, "reward": "match", "opponents": ["heuristic", "easy", "normal"]},
        {"rules": ["mini", "local", "uecda"], "rounds": 1, "history": 6, "skip_forced": True},
        {"rules": ["mini"], "rounds": 3, "skip_forced": True, "max_episode_steps": 2},
        {"rounds": 1, "history": 4, "opponents": [Reader(9), Reader(None), Reader(2)]},
        {"rules": ["mini", "local"], "rounds": 1, "menu": 5},
        {"rules": ["mini"], "rounds": 3, "history": 12, "across_rounds": True},
        {"rounds": 1, "menu": 32, "history": 3, "skip_forced": True},
        {"rules": ["mini", "party"], "opponents": Lowest(), "max_episode_steps": 7},
    ],
)
def test_it_does_what_gymnasiums_own_does(options, mode):
    pair = Pair(autoreset_mode=mode, **options)
    assert isinstance(pair.ours, SyncVectorEnv) == isinstance(options.get("opponents"), Lowest)
    pair.reset(seed=5)
    assert pair.play(60) >= 4


def test_seeds_masks_and_positions_at_a_reset():
    pair, some = Pair(rounds=1), np.array([True, False, False, True])
    start = played(Rules(rounds=1), 1, moves=11)
    for options in (
        {"seed": [7, 7, 8, 2**70]},
        {},
        {"seed": [None, 1, None, 2]},
        {"reset_mask": some},
        {"seed": 3, "reset_mask": some},
        {"game": start},
        {"seed": 9, "game": start, "reset_mask": ~some, "unknown": 1},
    ):
        pair.reset(**options)
        assert pair.play(24)


def test_opponents_that_are_set_play_each_games_next_match():
    pair = Pair(rounds=1)
    pair.reset(seed=0)
    for opponents in (Reader(0), [Lowest(), "heuristic", Reader(3), [Reader(1), Lowest(), "heuristic"]]):
        pair.play(5)
        pair.same(lambda envs: envs.set_attr("opponents", opponents))  # noqa: B023
        assert pair.play(40) >= 4


def test_attributes_are_those_of_each_game():
    pair = Pair(rules=["simple", "mini"])
    pair.reset(seed=0)
    pair.play(3)
    pair.same(lambda envs: envs.set_attr("level", [1, 2, 3, 4]))
    for name in ("rules", "opponents", "level", "action_space", "render_mode", "version"):
        assert pair.ours.get_attr(name) == pair.theirs.get_attr(name)
    assert pair.same(lambda envs: [str(game.hand(1)) for game in envs.get_attr("game")])
    for envs in (pair.ours, pair.theirs):
        with pytest.raises(AttributeError, match="rules"):
            envs.set_attr("rules", "local")
        with pytest.raises(AttributeError, match="nothing"):
            envs.get_attr("nothing")
        with pytest.raises(ValueError, match="4"):
            envs.set_attr("opponents", ["easy"] * 3)


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_each_kind_of_action_and_a_forfeit(mode):
    pair = Pair(on_illegal="forfeit", autoreset_mode=mode)
    legal = last_legal(pair.reset(seed=0)[1]["action_mask"]).tolist()
    _, rewards, terminated, *_ = pair.step([Move(legal[0]), str(Move(legal[1])), legal[2], None])
    assert (rewards.tolist(), terminated.tolist()) == ([0, 0, 0, -4], [False, False, False, True])
    pair.step(np.array([-1, 10**6, 2367, 0]))
    pair.play(3)


def test_slots_and_forfeits_under_a_menu():
    pair = Pair(on_illegal="forfeit", menu=8)
    menus = pair.reset(seed=0)[1]["menu"]
    assert pair.step([Move(menus[0, 0]), 0, 8, None])[2].tolist() == [False, False, True, True]
    pair.step(np.array([-1, 0, 7, 10**6]))
    pair.play(3)


@pytest.mark.parametrize(
    "actions", [0, [0, 0], [[0]] * 3, [0.0] * 3, [True] * 3, None, ["pass"], [[0], 0, 0]]
)
def test_what_is_no_list_of_actions_changes_nothing(actions):
    envs = gymnasium.make_vec(V1, 3)
    envs.reset(seed=0)
    before = [game.moves for game in envs.get_attr("game")]
    with pytest.raises(MalformedMoveError):
        envs.step(actions)
    assert [game.moves for game in envs.get_attr("game")] == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"seed": [1, 2]}, "list of 3"),
        ({"seed": -1}, "seed must be"),
        ({"seed": [0, 1, 2.5]}, "seed must be"),
        ({"options": 3}, "dictionary"),
        ({"options": {"game": played(Rules(players=5), 0, 1)}}, "same rules"),
        ({"options": {"reset_mask": np.array([1, 0, 0])}}, "booleans"),
        ({"options": {"reset_mask": np.ones(4, bool)}}, "shape"),
        ({"options": {"reset_mask": np.array([True, False, False])}}, "on all games"),
    ],
)
def test_a_wrong_reset_is_refused(arguments, message):
    envs = gymnasium.make_vec(V1, 3)
    with pytest.raises((ValueError, TypeError, RuntimeError), match=message):
        envs.reset(**arguments)
    with pytest.raises(RuntimeError, match="reset"):
        envs.step([0, 0, 0])


def test_without_autoreset_a_finished_game_is_not_stepped():
    envs = gymnasium.make_vec(V1, 2, autoreset_mode="Disabled", max_episode_steps=1)
    envs.step(last_legal(envs.reset(seed=0)[1]["action_mask"]))
    with pytest.raises(RuntimeError, match="game 0 is over"):
        envs.step([0, 0])


@pytest.mark.parametrize(
    ("answer", "message"), [(2367, "the bot in seat"), (-1, "the bot in seat"), (0.0, "action ids")]
)
def test_an_opponents_wrong_answer_never_reaches_the_engine(answer, message):
    class Stubborn:
        def act_batch(self, decisions):
            return np.full(len(decisions.observation), answer)

    envs = gymnasium.make_vec(V1, 8, opponents=Stubborn(), on_illegal="forfeit")
    with pytest.raises((IllegalMoveError, TypeError), match=message):
        envs.reset(seed=0)
    with pytest.raises(RuntimeError, match="reset"):
        envs.step([0] * 8)


@pytest.mark.parametrize("clone", COPIERS)
@pytest.mark.parametrize("opponents", [["random", "normal", "random"], ["random", "random", Lowest()]])
def test_a_copy_plays_on_identically(opponents, clone):
    envs = gymnasium.make_vec(V1, 3, opponents=opponents, rounds=1, history=2)
    _, info = envs.reset(seed=0)
    twin = clone(envs)
    for _ in range(30):
        actions = last_legal(info["action_mask"])
        *_, info = outcome = envs.step(actions)
        assert data_equivalence(outcome, twin.step(actions), exact=True)


@pytest.mark.parametrize("opponents", ["random", ["heuristic", "random", "heuristic"], Lowest()])
def test_the_vector_env_restarts_on_the_next_step(opponents):
    envs = gymnasium.make_vec(V1, 6, opponents=opponents, rounds=1)
    assert envs.metadata["autoreset_mode"] == gymnasium.vector.AutoresetMode.NEXT_STEP
    _, info = envs.reset(seed=0)
    ended, finishes = np.zeros(6, bool), 0
    for _ in range(60):
        assert np.array_equal(envs.action_masks(), info["action_mask"])
        observations, rewards, terminated, _, info = envs.step(last_legal(info["action_mask"]))
        assert observations in envs.observation_space
        assert np.array_equal(rewards != 0, terminated)
        assert not (terminated & ended).any()
        assert (info["action_mask"][terminated].sum(axis=1) == 1).all()
        ended, finishes = terminated, finishes + terminated.sum()
    assert finishes >= 6


def test_one_bad_action_in_the_vector_env():
    strict = gymnasium.make_vec(V1, 4, opponents="random")
    actions = last_legal(strict.reset(seed=0)[1]["action_mask"])
    actions[2] = 2367
    with pytest.raises(IllegalMoveError, match="game 2"):
        strict.step(actions)
    lenient = gymnasium.make_vec(V1, 4, opponents="random", on_illegal="forfeit")
    lenient.reset(seed=0)
    with pytest.warns(UserWarning, match="game 2"):
        _, rewards, terminated, _, _ = lenient.step(actions)
    assert (rewards.tolist(), terminated.tolist()) == ([0, 0, -4, 0], [False, False, True, False])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rules": ["mini", "local"], "num_actions": 2368}, "from 8397"),
        ({"rules": ["mini", "local"], "opponents": ["easy"]}, "list of 3"),
        ({"rules": []}, "empty"),
        ({"max_episode_steps": 0}, "max_episode_steps"),
        ({"autoreset_mode": "soon"}, "AutoresetMode"),
        ({"skip_forced": "no"}, "True or False"),
        ({"flat": True}, "flat is for env"),
    ],
)
def test_a_wrong_argument_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        gymnasium.make_vec(V1, 2, **options)
