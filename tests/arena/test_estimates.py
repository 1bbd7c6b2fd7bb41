import math

import numpy as np
import pytest

from daifugo_env import Rules
from daifugo_env.arena import ArenaResult, BenchmarkResult, Estimate, RoundRobinResult, arena
from daifugo_env.arena.estimates import Measured, estimate, student_quantile
from daifugo_env.arena.results import Identity
from tests.arena.players import DrawsInBatches

RULES = Rules.preset("standard")
TRIALS = 600  # 95% of which is 570, give or take 5


def imagined_arena(luck, edge, bot="a", opponent="b"):
    """An arena worth `edge` points a round, in which all the rounds of a deal share that deal's luck."""
    chance = 0.5 + edge / 3 + luck
    firsts = np.random.default_rng([*map(ord, bot + opponent), int(abs(luck[0]) * 1e12)]).binomial(16, chance)
    places = tuple((first, 0, 0, 16 - first) for first in firsts)
    return ArenaResult(Identity(bot), Identity(opponent), RULES, 0, len(places), places, {})


def covers(interval, truth):
    return interval.low <= truth <= interval.high


@pytest.mark.parametrize(
    ("freedom", "published"),
    [(1, 12.706), (2, 4.303), (5, 2.571), (30, 2.042), (1000, 1.962), (10**6, 1.960)],
)
def test_student_quantiles_match_the_published_table(freedom, published):
    assert student_quantile(freedom) == pytest.approx(published, abs=2e-3)


def shares(values, matches=1):
    return estimate(Measured(np.array(values, float), 0, 1, matches))


def test_a_long_run_has_student_s_interval():
    values = np.random.default_rng(0).uniform(0.2, 0.8, 5000)
    assert shares(values, 4).margin == pytest.approx(1.96 * values.std(ddof=1) / 5000**0.5, rel=0.02)


def test_an_outcome_that_never_showed_is_not_ruled_out():
    certain = shares([1] * 6, 4)
    assert certain.mean == certain.high == 1
    assert certain.low**6 == pytest.approx(0.05)  # the chance at which six in a row would be a surprise
    assert f"{certain:.0%}" == f"100% ({certain.low:.0%} to 100%)"


@pytest.mark.parametrize("deals", [2, 4, 10, 100, 1000])
def test_a_share_that_shows_more_often_never_gets_a_narrower_interval(deals):
    """In each of the first deals, it shows in one round of sixteen."""
    showings = [(np.arange(deals) < count) / 16 for count in range(3)]
    highs = [shares(values, 4).high for values in showings]
    assert highs == sorted(highs)
    assert [1 - shares(1 - values, 4).low for values in showings] == pytest.approx(highs)


def test_single_showings_do_not_rule_out_whole_deals():
    """One deal in six is all of it, and it shows in one round of a fifth of the others."""
    draws = np.random.default_rng(0)
    runs = np.where(draws.random((TRIALS, 10)) < 1 / 6, 1, (draws.random((TRIALS, 10)) < 0.2) / 16)
    assert np.mean([covers(shares(values, 4), 1 / 6 + 5 / 6 * 0.2 / 16) for values in runs]) > 0.95


@pytest.mark.parametrize("deals", [2, 6, 25, 400])
@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize("truth", [0.002, 0.03, 0.2, 0.5, 0.95])
def test_shares_cover_the_truth_and_stay_possible(truth, together, deals):
    """A deal's four matches all go the same way, or each its own."""
    tries, draws = 1 if together else 4, np.random.default_rng(deals)
    found = [shares(draws.binomial(tries, truth, deals) / tries, 4) for _ in range(TRIALS)]
    assert np.mean([covers(each, truth) for each in found]) > 0.925
    assert all(0 <= each.low <= each.mean <= each.high <= 1 for each in found)


def test_too_few_deals_claim_nothing():
    assert shares([0.5]) == Estimate(0.5, math.inf)
    assert str(shares([0.5])) == "+0.500 ± ?"
    assert str(shares([])) == "not played"


@pytest.mark.parametrize("deals", [5, 40])
def test_points_cover_the_truth_though_the_rounds_of_a_deal_go_together(deals):
    draws = np.random.default_rng(deals)
    results = [imagined_arena(draws.uniform(-0.3, 0.3, deals), edge=0.3) for _ in range(TRIALS)]
    assert np.mean([covers(result.points, 0.3) for result in results]) > 0.93


def test_ratings_cover_the_truth_though_the_cells_share_their_deals():
    truth, draws, covered = {"a": 0.3, "b": -0.1, "c": -0.2}, np.random.default_rng(0), []
    for _ in range(TRIALS):
        luck = {name: draws.uniform(-0.15, 0.15, 12) for name in truth}
        cells = [
            imagined_arena(luck[a] - luck[b], truth[a] - truth[b], a, b)
            for a in truth
            for b in truth
            if a != b
        ]
        ratings = RoundRobinResult(tuple(cells)).ratings
        covered += [covers(ratings[name], truth[name]) for name in truth]
    assert np.mean(covered) > 0.93


def test_the_benchmark_score_covers_the_truth_with_three_deals_a_part():
    edges, draws, covered = np.linspace(-0.4, 0.6, 12), np.random.default_rng(0), []
    for _ in range(TRIALS):
        parts = tuple(imagined_arena(draws.uniform(-0.25, 0.25, 3), edge) for edge in edges)
        covered.append(covers(BenchmarkResult("test", parts).score, 0.1))
    assert np.mean(covered) > 0.93


class Mixture:
    """It draws once whether to play well or badly, as PSRO's mixtures do."""

    def __init__(self):
        self.rng = np.random.default_rng(0)

    def prepare(self, rules):
        self.sign = self.rng.choice([-1, 1])

    def act_batch(self, decisions):
        return decisions.legal[decisions.best(self.sign * decisions.legal)]


@pytest.mark.parametrize("kind", [DrawsInBatches, Mixture])
def test_real_games_between_equals_cover_zero(kind):
    rules = Rules.preset("simple", players=2, ranks=4, rounds=1)
    runs = [arena(kind(), kind(), rules, matches=256, seed=seed).points for seed in range(40)]
    assert sum(covers(points, 0) for points in runs) >= 36
    assert max(points.margin for points in runs) < 0.25
