import math

import numpy as np
import pytest

from daifugo_env import Rules
from daifugo_env.arena import ArenaResult, BenchmarkResult, Estimate, RoundRobinResult, arena
from daifugo_env.arena.estimates import estimate, student_quantile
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


def test_a_worked_interval():
    assert str(estimate(np.array([1.0, 2.0, 3.0]))) == "+2.000 ± 2.484"


def test_too_few_deals_claim_nothing():
    assert estimate(np.array([0.5])) == Estimate(0.5, math.inf)
    assert str(estimate(np.array([0.5]))) == "+0.500 ± ?"
    assert str(estimate(np.array([]))) == "not played"


@pytest.mark.parametrize("deals", [5, 40])
def test_points_cover_the_truth_though_the_rounds_of_a_deal_go_together(deals):
    draws = np.random.default_rng(deals)
    results = [imagined_arena(draws.uniform(-0.3, 0.3, deals), edge=0.3) for _ in range(TRIALS)]
    assert 0.92 < np.mean([covers(result.points, 0.3) for result in results]) < 0.975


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
    assert 0.93 < np.mean(covered) < 0.97


def test_the_benchmark_score_covers_the_truth_with_three_deals_a_part():
    edges, draws, covered = np.linspace(-0.4, 0.6, 12), np.random.default_rng(0), []
    for _ in range(TRIALS):
        parts = tuple(imagined_arena(draws.uniform(-0.25, 0.25, 3), edge) for edge in edges)
        covered.append(covers(BenchmarkResult("test", parts).score, 0.1))
    assert 0.92 < np.mean(covered) < 0.98


def test_real_games_between_equals_cover_zero():
    rules = Rules.preset("simple", players=3, rounds=1)
    by_deal = arena(DrawsInBatches(), DrawsInBatches(), rules, matches=3 * 6 * 100, seed=1).points_by_deal
    assert 0.88 < np.mean([covers(estimate(run), 0) for run in by_deal.reshape(100, 6)]) < 1
