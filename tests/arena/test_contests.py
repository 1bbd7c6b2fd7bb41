import numpy as np
import pytest

from daifugo_env import Rules
from daifugo_env.arena import Interrupted, arena, print_result, round_robin
from tests.arena.players import Eager, Impatient, first_legal

QUICK = Rules.preset("standard", rounds=1)


@pytest.fixture(scope="module")
def league():
    return round_robin([first_legal, "heuristic", "random"], QUICK, matches=48, seed=3)


def test_a_cell_of_the_cross_table_is_that_arena(league):
    assert len(league.cross_table) == 6
    assert (
        league.cross_table["random", "heuristic"]
        == arena("random", "heuristic", QUICK, matches=48, seed=3).points
    )


def test_ratings_are_the_least_squares_fit_best_first(league):
    names = ["heuristic", "random", "first_legal"]
    assert list(league.ratings) == names
    design = [[(name == bot) - (name == opponent) for name in names] for bot, opponent in league.cross_table]
    fit = np.linalg.lstsq(design, [points.mean for points in league.cross_table.values()])[0]
    assert [rating.mean for rating in league.ratings.values()] == pytest.approx(fit)


def test_bots_of_one_name_are_told_apart():
    assert set(round_robin([Eager()] * 3, QUICK, matches=1).ratings) == {"Eager", "Eager #2", "Eager #3"}


@pytest.mark.parametrize("bots", [[], ["random"], {"only": "random"}])
def test_a_round_robin_needs_two_bots(bots):
    with pytest.raises(ValueError, match="at least two"):
        round_robin(bots)


def test_a_round_robin_cut_short_has_some_of_every_cell(capsys):
    with pytest.raises(Interrupted) as caught:
        round_robin([Eager(), "heuristic", Impatient()], QUICK)
    deals = [arena.deals for arena in caught.value.result.arenas]
    assert 0 < min(deals) >= max(deals) - 1
    print_result(caught.value.result)
    assert f"stopped after {sum(deals)} of 2,400 deals" in capsys.readouterr().out
