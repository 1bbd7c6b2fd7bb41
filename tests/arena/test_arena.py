import hashlib
import shutil

import numpy as np
import pytest

from daifugo_env import OBSERVATION_SIZE, PRESETS, Game, IllegalMoveError, Rules
from daifugo_env.arena import BotError, Interrupted, arena
from daifugo_env.bots import weights_files
from tests.arena import players
from tests.arena.players import Eager, first_legal

QUICK = Rules.preset("standard", rounds=1)


def test_each_deal_is_played_from_every_seat_and_the_figures_are_those_of_the_games(tmp_path):
    rules = Rules.preset("all-in", players=3, rounds=2)
    result = arena(Eager(), "random", rules, matches=7, records=tmp_path)
    assert (result.deals, result.matches, result.rounds) == (3, 9, 18)

    games = {
        (deal, seat): Game.load(*tmp_path.glob(f"*deal{deal:04}-seat{seat}.json"))
        for deal, seat in np.ndindex(3, 3)
    }
    assert len({game.seed for game in games.values()}) == 3
    assert all(game.seed == games[deal, 0].seed and game.turn is None for (deal, _), game in games.items())
    points = sum(game.scores[seat] for (_, seat), game in games.items())
    firsts = sum(order[0] == seat for (_, seat), game in games.items() for order in game.orders)
    assert result.points.mean == pytest.approx(points / 18 - 1)
    assert result.titles["Rich"].mean == pytest.approx(firsts / 18)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_bot_without_luck_is_exactly_level_with_itself(preset):
    result = arena(bot := Eager(), bot, Rules.preset(preset, rounds=2), matches=10)
    assert (result.points.low, result.points.high) == (0, 0)


def test_the_better_bot_is_clear_of_level():
    assert arena("heuristic", "random", QUICK, matches=80).points.low > 0
    assert arena(first_legal, "random", QUICK, matches=40).points.high < 0


def test_the_seed_decides_the_deals_and_a_longer_run_begins_with_a_shorter():
    short, long, other = (
        arena("random", "random", QUICK, matches=matches, seed=seed).places
        for matches, seed in [(20, 1), (40, 1), (20, 2)]
    )
    assert short == long[:5]
    assert short != other


def test_a_function_gets_the_observation_and_a_boolean_mask():
    def checks(observation, mask):
        assert (observation.shape, observation.dtype) == ((OBSERVATION_SIZE,), np.float32)
        assert (mask.shape, mask.dtype) == ((QUICK.num_actions,), bool)
        return np.array(mask.argmax())

    result = arena(checks, "random", QUICK, matches=4)
    assert (result.bot.name, result.matches) == ("checks", 4)


def test_a_weights_file_plays_as_its_bot_does_and_is_hashed(tmp_path):
    path = tmp_path / "mine.safetensors"
    shutil.copy(weights_files("selfplay")[0], path)
    result = arena(path, "random", QUICK, matches=12)
    assert result.places == arena("selfplay", "random", QUICK, matches=12).places
    assert result.bot.weights == {"mine.safetensors": hashlib.sha256(path.read_bytes()).hexdigest()}


@pytest.mark.parametrize("bot", ["tests.arena.players:Eager", "tests.arena.players:Locked"])
def test_a_factory_s_bots_play_even_if_they_cannot_be_pickled(bot):
    assert arena(bot, "random", QUICK, matches=8).places == arena(Eager(), "random", QUICK, matches=8).places


def test_a_bot_that_raises_is_named_with_a_game_that_reproduces_it(tmp_path):
    with pytest.raises(BotError, match=r"FearsFullHands raised ZeroDivisionError.*too many 2s") as caught:
        arena("random", players.FearsFullHands(), QUICK, records=tmp_path)
    error = caught.value
    assert str(error.path) in str(error)
    assert 'raise ZeroDivisionError("too many 2s")' in error.__notes__[0]
    assert 0 < error.result.deals < error.result.planned_deals
    game = Game.load(error.path)
    with pytest.raises(ZeroDivisionError):
        players.FearsFullHands().act(game.view(game.turn))


def test_an_illegal_move_is_never_replaced(tmp_path):
    with pytest.raises(BotError, match=r"mine moved illegally.*may not pass") as caught:
        arena(players.AlwaysPasses(), Eager(), QUICK, name="mine", records=tmp_path)
    with pytest.raises(IllegalMoveError, match="may not pass"):
        Game.load(caught.value.path).play("pass")


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda observation, mask: 10**6, "not an action id"),
        (lambda observation, mask: mask.argmin(), "moved illegally"),
        (lambda observation, mask: (0, None), r"one action id, but got \(0, None\)"),
        (lambda observation, mask: exit(), "SystemExit"),
    ],
)
def test_a_function_s_bad_answers_are_explained(function, cause, tmp_path):
    with pytest.raises(BotError, match=cause):
        arena(function, "random", QUICK, records=tmp_path)


def test_ctrl_c_still_interrupts_but_keeps_the_finished_deals():
    with pytest.raises(KeyboardInterrupt) as caught:
        arena(players.Impatient(), "heuristic", QUICK)
    assert isinstance(caught.value, Interrupted)
    finished = caught.value.result
    assert finished.places == arena(Eager(), "heuristic", QUICK, matches=finished.matches).places


def test_each_copy_is_prepared_before_it_moves():
    class Prepared(Eager):
        def prepare(self, rules):
            self.rules = rules

        def act(self, view):
            assert self.rules == view.rules
            return super().act(view)

    assert arena(Prepared(), "random", QUICK, matches=8).deals == 2


def test_two_runs_at_once_do_not_share_their_records(tmp_path):
    class Intruder(Eager):
        def prepare(self, rules):
            arena("easy", "easy", QUICK, matches=1, records=tmp_path)

    with pytest.raises(ValueError, match="another run is keeping its records"):
        arena(Intruder(), "easy", QUICK, matches=1, records=tmp_path)


def test_earlier_records_are_not_overwritten(tmp_path):
    arena("random", "random", QUICK, matches=1, records=tmp_path)
    with pytest.raises(ValueError, match="already holds"):
        arena("random", "random", QUICK, matches=1, seed=1, records=tmp_path)


@pytest.mark.parametrize(
    ("change", "error", "cause"),
    [
        ({"bot": "nobody"}, ValueError, "nobody.*heuristic"),
        ({"bot": 7}, TypeError, "7 cannot play"),
        ({"bot": Eager}, TypeError, "Eager is a class"),
        ({"rules": "poker"}, ValueError, "poker.*standard"),
        ({"matches": 0}, ValueError, "matches must be"),
        ({"matches": 2.5}, ValueError, "matches must be"),
        *(
            ({"margin": margin}, ValueError, "margin must be")
            for margin in (0, 1e-9, np.nan, np.inf, "1", True)
        ),
        ({"margin": 0.1, "matches": 4}, ValueError, "not both"),
        ({"opponent": []}, ValueError, r"each other seat \(3 with 4 players\), not 0"),
        ({"seed": -1}, ValueError, "seed must be"),
        ({"workers": 0}, ValueError, "workers must be"),
        ({"bot": players.Locked(), "workers": 2}, ValueError, "Locked cannot be pickled"),
    ],
)
def test_bad_arguments_are_named(change, error, cause):
    with pytest.raises(error, match=cause):
        arena(**{"bot": "random", "opponent": "random"} | change)
