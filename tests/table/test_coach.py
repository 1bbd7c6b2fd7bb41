"""Rankings, and what a review makes of a round."""

import re
from itertools import combinations

import pytest

from daifugo_env import Game, Rules, load_bot
from daifugo_env.bots import Prospect
from daifugo_env.table import warmup
from daifugo_env.table.coach import remarks
from daifugo_env.table.coach.ranking import option_for, rank, shown
from daifugo_env.table.coach.review import Review
from daifugo_env.table.coach.rounds import rounds_of
from daifugo_env.table.scenes.choice import Choice, goes_on
from daifugo_env.table.scenes.scene import seats_for

TABLES = [
    Rules.preset("local", jokers=2, players=3, blind=2),
    Rules.preset("local", ranks=10, players=5),
    Rules.preset("tournament", players=2, ranks=6),
    Rules.preset("party", players=3, ranks=6),
    Rules.preset("uecda"),
]


def played(hands, moves=(), preset="all-in", **options):
    options = options or {"leader": 0}
    game = Game.from_hands(Rules.preset(preset, players=3), hands, **options)
    for move in moves:
        game.play(move)
    return game


def texts(ranking):
    return [", ".join(map(str, option.plan)) for option in ranking]


def any_plan(game, rng):
    view, game = game.view(game.turn), game.copy()
    plan = ()
    while not plan or goes_on(view, game):
        plan += (rng.choice(game.legal_moves()),)
        game.play(plan[-1])
    return plan


def test_moves_that_differ_only_in_suits_take_one_line_but_the_played_one_is_always_there():
    view = played(["3S 3H 3D 4C 5C 9C KD", "4S", "4D"], preset="simple").view(0)
    assert texts(rank(view)) == ["3S", "4C", "5C"]
    assert texts(rank(view, played=(view.check("3D"),))) == ["3S", "3D", "4C", "5C"]


def test_a_ranking_with_a_marked_move_keeps_every_good_one_but_shows_three(analyst):
    view = played(["3S 4C 5C 9C KD 2S", "4S", "4D"], preset="simple").view(0)
    losses = dict(zip(view.legal_moves(), (0, 0, 0.01, 0.05, 0.3, 0.6), strict=True))
    analyst.analyse = lambda *_: [
        Prospect((move,), (1, 0, 0), 1, 0, loss, 0) for move, loss in losses.items()
    ]
    assert texts(rank(view)) == ["3S", "4C", "5C"]
    ranking = rank(view, played=(blunder := (view.check("2S"),)))
    assert texts(ranking) == ["3S", "4C", "5C", "9C", "2S"]
    assert texts(shown(ranking, blunder)) == ["3S", "4C", "5C", "2S"]


@pytest.mark.parametrize("coach", [warmup.SEARCH, warmup.NETWORK])
@pytest.mark.parametrize("opening", ["7S 7H 7D", "TS TH", "QS QH QD"])
def test_each_ranked_plan_is_a_whole_decision(coach, opening):
    game = played([f"{opening} 4C 6C", "5S 6S", "6D 9D"], [opening], "local")
    for option in rank(view := game.view(0), coach):
        after = game.copy()
        for move in option.plan:
            assert goes_on(view, after)
            after.play(move)
        assert not goes_on(view, after)
        assert bool(option.places) == (coach == warmup.SEARCH)


def test_a_return_of_two_cards_is_one_decision_in_either_order():
    hands = ["3C 4C 6D 9S JD KS", "5S 6S", "7D 9D", "4H AS 2S"]
    game = Game.from_hands(Rules(), hands, previous=range(4), exchange=True)
    view = game.view(0)
    for cards in combinations(view.hand, 2):
        plan = tuple(view.check(f"pick {card}") for card in reversed(cards))
        assert len(option_for(rank(view, played=plan), plan).plan) == 2
    for move in ("pick 2S", "pick AS"):
        game.play(move)
    [decision] = rounds_of(game)[0].decisions(0)
    assert (decision.number, list(map(str, decision.played))) == (1, ["pick 2S", "pick AS"])


@pytest.mark.parametrize(
    ("loss", "error", "cost", "verdict"),
    [
        (0.6, 0.31, "close", "About as good as the best move."),
        (0.01, 0, "close", "About as good as the best move."),
        (0.05, 0.01, "−0.05", "Nearly as good: it costs 0.05 ± 0.01 points."),
        (0.1, 0.04, "−0.10", "Inaccuracy: it costs 0.10 ± 0.04 points."),
        (0.3, 0.04, "−0.30", "Mistake: it costs 0.30 ± 0.04 points."),
        (0.6, 0.29, "−0.60", "Blunder: it costs 0.60 ± 0.29 points."),
    ],
)
def test_only_a_loss_that_is_clear_of_its_error_is_marked(analyst, loss, error, cost, verdict):
    view = played(["4C KS", "5S", "6D"]).view(0)
    best, other = ((move,) for move in view.legal_moves())
    analyst.analyse = lambda *_: [
        Prospect(best, (1, 0, 0), 1, 0, 0, 0),
        Prospect(other, (1 - loss, loss, 0), 1 - loss, error, loss, error),
    ]
    ranking = rank(view)
    assert [line.cost for line in remarks.remarks_on(Choice(view), ranking)] == ["best", cost]
    assert remarks.verdict(ranking, other, figures=True) == verdict
    assert not re.search(r"\d", remarks.verdict(ranking, other, figures=False))
    assert ("too close" in remarks.footnote(ranking, figures=True)) == (cost == "close")


def test_the_account_keeps_the_deal_apart_from_the_play():
    game = played(["3C 4C KC", "5S", "6D"], ["KC", "pass", "pass", "4C", "5S", "6D"], "simple")
    review = Review(game, seats_for(3, 0))
    [round] = review.rounds
    assert review.account(round, 0) is None
    review.complete(round, 0, warmup.NETWORK)
    assert (review.account(round, 0), len(review.rankings)) == (None, 2)
    review.complete(round, 0)
    rows = remarks.account_rows(review.account(round, 0), round.order, 0)
    assert [points for _, points in rows] == ["+1.00", "−0.75", "−1.25", "−1.00"]


@pytest.mark.parametrize("rules", TABLES)
def test_a_review_asks_about_the_very_views_of_the_match(rules):
    game, bot, views, rounds = Game(rules.replace(rounds=3), 1), load_bot("random", seed=0), {}, []
    while game.turn is not None:
        views[len(game.moves) + 1] = view = game.view(game.turn)
        game.play(bot.act(view))
        rounds = rounds_of(game, rounds) if len(views) % 17 == 0 or game.turn is None else rounds
    assert [number for round in rounds for number in round.numbers] == list(views)
    assert [round.order for round in rounds] == game.orders
    for view, plan, number in (decision for round in rounds for decision in round.decisions(1)):
        assert (view, list(plan)) == (views[number], game.moves[number - 1 :][: len(plan)])


def test_the_expert_faults_a_blunder(real_analyst):
    view = played(["4C 2S", "5S KS", "6D QD"], [], "tournament").view(0)
    best, blunder = ranking = rank(view)
    assert (texts(ranking), blunder.grade) == (["2S", "4C"], "blunder")
    assert blunder.place - best.place == pytest.approx(blunder.loss, abs=0.01)


def test_the_expert_stands_by_its_hints(real_analyst):
    game, bot, hints = Game(Rules.preset("all-in", ranks=8, rounds=2), 0), load_bot("heuristic-v0"), {}
    while game.turn is not None:
        view = game.view(game.turn)
        if game.round and game.turn == game.orders[0][0]:
            hints[len(game.moves) + 1] = ranking = rank(view)
            for move in ranking[0].plan:
                game.play(move)
        else:
            game.play(bot.act(view))
    review = Review(game, seats_for(4))
    review.complete(review.rounds[1], game.orders[0][0])
    assert len(review.rankings[min(hints)][0].plan) == 2
    assert review.rankings.items() <= hints.items()
