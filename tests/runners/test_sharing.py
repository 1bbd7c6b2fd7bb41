"""How many copies a bot gets: those that are shareable, and objects that could remember several hands."""

import threading
from concurrent.futures import ThreadPoolExecutor

import gymnasium
import numpy as np
import pytest

from daifugo_env import Rules, load_bot
from daifugo_env.arena import arena
from daifugo_env.text import TextBot
from tests.runners import recorders
from tests.runners.recorders import LOG

RULES = Rules.preset("standard", rounds=1)
TINY = Rules.preset("simple", players=2, ranks=4, rounds=1)
NAME = "daifugo_env:Daifugo-v1"


@pytest.fixture(autouse=True)
def empty_log():
    LOG.clear()


def asked():
    return [(bot, argument) for bot, method, argument in LOG if method != "prepare"]


def play_a_match(single):
    info, over = single.reset(seed=0)[1], False
    while not over:
        _, _, over, _, info = single.step(info["action_mask"].argmax())


class Recurrent:
    """It draws a mood for each episode, and keeps to it."""

    shareable = True

    def __init__(self):
        self.rng = np.random.default_rng(0)
        self.moods = {}

    def act_batch(self, decisions):
        episodes = decisions.episode_ids.tolist()
        for episode in episodes:
            if episode not in self.moods:
                self.moods[episode] = 1 if self.rng.random() < 0.5 else -1
        moods = np.array([self.moods[episode] for episode in episodes])
        return decisions.legal[decisions.best(moods[decisions.owners] * decisions.legal)]


@pytest.mark.parametrize("as_factory", [False, True])
def test_a_shareable_bot_gets_the_batches_of_a_stateless_one_in_a_copy_for_each(as_factory):
    stateless = arena(recorders.Stateless(), "heuristic", TINY, matches=600)
    sizes = [len(decisions.observation) for _, decisions in asked()]
    LOG.clear()
    bot = "tests.runners.recorders:Shareable" if as_factory else recorders.Shareable()
    result = arena(bot, "heuristic", TINY, matches=600)
    assert [len(decisions.observation) for _, decisions in asked()] == sizes
    assert (result.places, result.batch_size) == (stateless.places, 1)
    copies = {copy for copy, _ in asked()}
    assert len(copies) == 2  # for 256 deals and for 44
    assert bot not in copies


def test_a_shareable_bot_has_new_luck_in_each_batch_whatever_the_workers():
    bot = Recurrent()
    result = arena(bot, "heuristic", TINY, matches=1200)
    with ThreadPoolExecutor(2) as threads:
        assert arena(bot, "heuristic", TINY, matches=1200, executor=threads) == result
    assert not bot.moods

    class Draws(Recurrent):
        def prepare(self, rules):
            recorders.LOG.append(self.rng.random())

    arena(Draws(), "heuristic", TINY, matches=1200)
    assert len(set(LOG)) == len(LOG) == 3


def test_a_shareable_bot_s_intervals_cover_the_truth():
    """Against its equal the truth is 0. Of 200 intervals, 190 should cover it, give or take 3."""
    runs = [arena(Recurrent(), Recurrent(), TINY, matches=128, seed=seed).points for seed in range(200)]
    assert sum(points.low <= 0 <= points.high for points in runs) >= 184
    spread = np.std([points.mean for points in runs])
    assert np.mean([points.margin for points in runs]) < 1.4 * 1.96 * spread


def test_a_shareable_object_that_cannot_be_copied_plays_every_seat_itself():
    bot = recorders.Shareable()
    bot.lock = threading.Lock()
    assert arena(bot, bot, RULES, matches=8).points.margin == 0  # so each seat had the same cards
    assert {player for player, _ in asked()} == {bot}


@pytest.mark.parametrize("as_factory", [False, True])
def test_one_shareable_bot_serves_a_whole_vector_env(as_factory):
    bot = "tests.runners.recorders:Shareable" if as_factory else recorders.Shareable()
    many = gymnasium.make_vec(NAME, 16, rules=RULES, opponents=bot)
    many.reset(seed=0)
    many.step(many.action_masks().argmax(axis=1))
    (player,) = {player for player, _ in asked()}
    assert as_factory or player is bot
    assert max(len(decisions.observation) for _, decisions in asked()) > 8


def set_on(games, bot):
    if isinstance(games, gymnasium.vector.VectorEnv):
        games.set_attr("opponents", bot)
    else:
        games.set_wrapper_attr("opponents", bot)
        games.reset()


@pytest.mark.parametrize(
    "seat",
    [
        lambda bot: gymnasium.make(NAME, opponents=bot),
        lambda bot: gymnasium.make(NAME, opponents=[bot, "easy", bot]),
        lambda bot: gymnasium.make(NAME, opponents={bot: 1, "easy": 1}),
        lambda bot: gymnasium.make("daifugo_env:DaifugoText-v1", opponents=bot),
        lambda bot: gymnasium.make_vec(NAME, 2, opponents=bot),
        lambda bot: gymnasium.make_vec(NAME, 2, players=2, opponents=bot),
        lambda bot: set_on(gymnasium.make(NAME), bot),
        lambda bot: set_on(gymnasium.make_vec(NAME, 2), bot),
        lambda bot: set_on(gymnasium.make_vec(NAME, 2, players=2, opponents=lambda _, mask: 0), bot),
    ],
)
def test_one_act_object_is_refused_several_seats_with_the_cure(seat):
    with pytest.raises(ValueError, match=r"one Counter would sit in several.*stateless.*shareable.*factory"):
        seat(recorders.Counter())
    assert not asked()


def test_objects_of_their_own_and_a_factory_s_each_see_one_seat():
    bots = [recorders.Counter() for _ in range(3)]
    for opponents in (bots, "tests.runners.recorders:Counter"):
        LOG.clear()
        play_a_match(gymnasium.make(NAME, rules=RULES, opponents=opponents))
        seats = {(player, view.seat) for player, view in asked()}
        assert len(seats) == len(dict(seats)) == 3
        assert opponents is not bots or set(dict(seats)) == set(bots)


@pytest.mark.parametrize("declared", ["stateless", "shareable"])
def test_an_act_object_that_declares_itself_has_every_seat(declared):
    setattr(bot := recorders.Counter(), declared, True)
    play_a_match(gymnasium.make(NAME, rules=RULES, opponents=bot))
    assert {(player, view.seat) for player, view in asked()} == {(bot, 1), (bot, 2), (bot, 3)}


@pytest.mark.parametrize(
    "make",
    [
        lambda: lambda observation, mask: mask.argmax(),
        recorders.Both,
        lambda: TextBot(lambda messages: "", retries=0),
        lambda: load_bot("random"),
    ],
)
def test_functions_batches_language_models_and_shipped_bots_need_declare_nothing(make):
    single = gymnasium.make(NAME, rules=RULES, opponents=make())
    play_a_match(single)
    assert single.unwrapped.game.turn is None


def test_a_wrapper_does_not_inherit_what_its_bot_declares():
    class Wrapper(recorders.Counter):
        def __getattr__(self, name):
            if name != "shareable":
                raise AttributeError(name)
            return True

    with pytest.raises(ValueError, match="several seats"):
        gymnasium.make(NAME, opponents=Wrapper())
