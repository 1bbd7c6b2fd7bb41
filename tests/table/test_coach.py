"""Rankings, the reasons that go with them, and what a review makes of a round."""

import random
import re
from collections import Counter
from itertools import combinations

import pytest

from daifugo_env import Game, Rules, load_bot
from daifugo_env.bots import Prospect
from daifugo_env.core.cards import write_cards
from daifugo_env.table import warmup
from daifugo_env.table.coach import remarks
from daifugo_env.table.coach.ranking import Option, option_for, rank
from daifugo_env.table.coach.reasons import reasons, shortcomings
from daifugo_env.table.coach.review import Review
from daifugo_env.table.coach.rounds import rounds_of
from daifugo_env.table.scenes.choice import Choice, goes_on
from daifugo_env.table.scenes.scene import RULE_OF_PHASE, seats_for

DEALS = 4
TABLES = [
    Rules.preset("local", jokers=2, players=3, blind=2),
    Rules.preset("local", ranks=10, players=5),
    Rules.preset("tournament", players=2, ranks=6),
    Rules.preset("party", players=3, ranks=6),
    Rules.preset("uecda"),
]
FAULT = re.compile("It is a forb|Leaves (only|your)|Breaks up|Spends|Misses|Gives up|Uses up|Does less")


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


def leading(game, cards):
    """A game in which the first seat leads with these cards, in the same order of strength."""
    rules = game.rules.replace(rounds=1) if game.rules.uecda else game.rules.replace(rounds=1, blind=0)
    spare = [card for card in rules.deck if card not in cards and not card.is_joker]
    opener = []
    if len(spare) < rules.players + 3:
        return None
    if game.revolution:  # by four of a kind, where a rank is free
        free = [rank for rank, count in Counter(card.rank for card in spare).items() if count == 4]
        if not (free := [rank for rank in free if rank not in (3, 5, 6, 7, 8, 10)]):  # these do more
            return None
        opener = [card for card in spare if card.rank == free[0]]
    others = [[card] for card in spare if card not in opener][: rules.players - 1]
    trial = Game.from_hands(rules, [write_cards(hand) for hand in ([*cards, *opener], *others)], leader=0)
    if opener:
        trial.play(write_cards(opener))
        while trial.pile:
            trial.play("pass")
    return trial


def answers_are(answers, game, seat, play):
    """Whether the others, passing in turn, could each play just those of `answers` that they hold."""
    game = game.copy()
    while game.pile == play and game.turn is not None:
        if game.turn != seat and game.phase == "play":
            held = {answer for answer in answers if Counter(answer) <= Counter(game.hand(game.turn))}
            if held != {tuple(sorted(move.cards)) for move in game.legal_moves() if move.cards}:
                return False
        game.play(game.legal_moves()[-1] if game.phase == "give" else "pass")
    return True


def check(reason, game, plan, rivals):
    """By making the moves in this deal, and trying what can follow."""

    def left_by(plan):
        after, left = game.copy(), Counter(hand)
        events = [event for move in plan for event in after.play(move)]
        for event in events:
            if event.seat == seat and event.kind in ("play", "give", "discard", "return", "bombed"):
                left -= Counter(event.cards)
            if event.kind == "round_over":
                break
        return after, {event.kind for event in events if event.seat == seat}, left

    seat, hand = game.turn, game.hand(game.turn)
    after, kinds, left = left_by(plan)
    cards = Counter(reason.groups[0] if reason.groups else ())
    order = sorted({card.rank for card in hand}, key=lambda r: r if r > 14 or not game.reversed else -r)
    match reason.kind:
        case "forced":
            return list(map(str, game.legal_moves())) == ["pass"]
        case "foul":
            return not left and bool(kinds & {"foul", "dethroned"})
        case "out":
            return not left and "foul" not in kinds
        case "only_fouls" | "one_play_left":
            if not (trial := leading(after if after.round == game.round else game, list(left.elements()))):
                return None
            if reason.kind == "one_play_left":
                whole = [move for move in trial.legal_moves() if len(move.cards) == left.total()]
                return not all(trial.view(0).would_foul(move) for move in whole)
            ends = [(leading(after, list(m.cards)), m) for m in trial.legal_moves() if m.cards]
            return cards == left and all(end.view(0).would_foul(move) for end, move in ends)
        case "cuts":
            return (after.pile, after.turn) == (None, seat) and reason.rule in kinds
        case "five_skip" | "equal_skip" | "nine_reverse":
            return reason.rule in kinds
        case "jack_back":
            return after.jack_back and after.reversed != (game.reversed ^ after.revolution ^ game.revolution)
        case "seven_give" | "ten_discard" | "queen_bomber":
            return (RULE_OF_PHASE[after.phase], after.picks_left) == (reason.rule, cards.total())
        case "unanswerable" | "few_answers":
            return answers_are(reason.groups, after, seat, plan[0])
        case "answers":
            return answers_are([(card,) for card in cards], after, seat, plan[0])
        case "loose":
            trial = leading(game.at(0), [card for card in hand if not card.is_joker])
            plays = [set(move.cards) for move in trial.legal_moves()] if trial else []
            spent = set(hand) - set(left)
            whole = [play for play in plays if not any(play < other for other in plays)]
            return all(play <= spent or play.isdisjoint(spent) for play in whole) if trial else None
        case "revolution":
            return after.reversed != game.reversed or after.revolution != game.revolution
        case "breaks" | "keeps":
            trial = leading(game.at(0), list(cards))
            is_play = cards <= Counter(hand) and trial.view(0).check(write_cards(cards))
            broken = [0 < (cards & left_by(each)[2]).total() < cards.total() for each in (plan, *rivals)]
            return bool(is_play) and (broken[0] if reason.kind == "breaks" else cards <= left and any(broken))
        case "sheds_weakest":
            return all(card.rank != order[0] for card in left)
        case "spends_strongest":
            return cards <= Counter(hand) - left and {card.rank for card in cards} == {order[-1]}
        case "saves_strongest":
            spent = any(not cards <= left_by(rival)[2] for rival in rivals)
            return spent and cards <= left and {card.rank for card in cards} == {order[-1]}
        case "suit_lock":
            return set(reason.suits) == set(after.locked_suits) > set(game.locked_suits)
        case "number_lock":
            return after.number_locked and not game.number_locked
        case "bombs":
            named = {move.rank for move in plan}
            others = [card for s in range(game.rules.players) if s != seat for card in game.hand(s)]
            shown = {card for turn in game.view(seat).history if turn.to is None for card in turn.move.cards}
            hit = {card for card in others if card.rank in named}
            return hit <= set(cards) and set(cards).isdisjoint({*hand, *shown})
        case "leaves":
            return cards == left
        case "spends_nothing":
            return left == Counter(hand)


def test_every_reason_holds_in_every_deal_that_fits_the_view():
    rng, checked = random.Random(0), Counter()
    fours = ["6S 6H 6D 6C 9S 9H 9D 9C", "4S 4H 4D 4C KS", "5S 5H 5D 5C AS"]
    games = [Game(rules.replace(rounds=2), seed) for seed, rules in enumerate(TABLES)]
    for game in (
        *games,
        *(Game.from_hands(Rules(players=3, rounds=1), fours, leader=seat) for seat in range(3)),
    ):
        while game.turn is not None:
            view, plans = game.view(game.turn), list({any_plan(game, rng): 0 for _ in range(3)})
            told = [(plan, each) for plan in plans for each in reasons(Choice(view), plan, plans)]
            # The common kinds would take all the time.
            told = [(plan, each) for plan, each in told if rng.random() < 6 / (1 + checked[each.kind])]
            deals = [game, *(view.sample_game(seed) for seed in range(1, DEALS))] if told else []
            for plan, reason in told:
                outcomes = {check(reason, deal, plan, plans) for deal in deals}
                assert False not in outcomes, (game.rules, view, plan, reason)
                checked[reason.kind] += True in outcomes
            for move in plans[0]:
                game.play(move)
    assert set(+checked) == set(remarks.REASONS)


@pytest.mark.parametrize(
    ("hands", "before", "said"),
    [
        (["4C 2S", "5S KS", "6D QD"], [], {"4C": "Leaves only 2S to finish on; sheds your weakest rank"}),
        (["4C 6C 6D JK", "3S", "6S"], [], {"JK": "Only 3S can answer it; breaks nothing up"}),
        (["3S 4C 4D JK", "5S", "6S"], [], {"JK": "Nobody can answer it; breaks nothing up"}),
        (["4C 4D KS KD", "5S", "6S"], [], {"4C 4D": "Nobody can answer it; the rest goes in one play"}),
        (
            ["7C 7D 9S KD", "5S", "6S"],
            [],
            {"7C 7D": "7-give lets you give 2 cards away; sheds your weakest rank"},
        ),  # a gift could answer it
        (
            ["6C 6D 9S KD AD", "TS JS QS KS AS", "4S 4H"],
            ["4S"],
            {
                "9S": "Locks the pile to spades; 9-reverse turns the play round",
                "6C": "5 cards that you have not seen can answer it, but breaks up your pair of 6s",
            },
        ),
    ],
)
def test_reasons_in_words(hands, before, said):
    view = played(hands, before, leader=2 * len(before)).view(0)
    ranking = tuple(Option((view.check(move),), loss=index) for index, move in enumerate(said))
    assert [line.reasons[-1] for line in remarks.remarks_on(Choice(view), ranking)] == list(said.values())


def test_ranked_moves_are_told_apart_and_a_worse_one_has_a_fault():
    rng, faults = random.Random(0), Counter()
    for seed, rules in enumerate(TABLES[:4]):
        game = Game(rules.replace(rounds=1), seed)
        while game.turn is not None:
            choice = Choice(game.view(game.turn))
            plans = list(
                {tuple(sorted(plan)): plan for plan in (any_plan(game, rng) for _ in range(3))}.values()
            )
            ranking = tuple(Option(plan, (1,), loss=index) for index, plan in enumerate(plans))
            best, *worse = briefs = [line.reasons[0] for line in remarks.remarks_on(choice, ranking)]
            assert len(set(briefs)) == len(briefs) or worse[-1].startswith("Does less well")
            assert all(map(FAULT.match, worse)), (best, worse)
            faults.update(each.kind for plan in plans[1:] for each in shortcomings(choice, plan, plans[0]))
            for move in plans[0]:
                game.play(move)
    assert set(faults) == set(remarks.SHORTCOMINGS)


@pytest.mark.parametrize(
    ("best", "worse", "said"),
    [
        ("8S", "9D", "Gives up a sure lead with 8S"),
        ("TS", "9D", "Misses the 10-discard"),
        ("6S", "KD", "Uses up your KD"),
        ("KD", "pass", "Leaves your KD to get rid of"),
    ],
)
def test_a_fault_is_found_by_comparing_with_the_best_move(best, worse, said):
    view = played(["6S 8S 9D TS KD AH", "5S 2S", "4H 2D"], ["4H"], leader=2).view(0)
    ranking = Option((view.check(best),), (1,)), Option((view.check(worse),), (1,), loss=1)
    assert remarks.remarks_on(Choice(view), ranking)[1].reasons[0] == said


def test_moves_that_differ_only_in_suits_take_one_line_but_the_played_one_is_always_there():
    view = played(["3S 3H 3D 4C 5C 9C KD", "4S", "4D"], preset="simple").view(0)
    assert texts(rank(view)) == ["3S", "4C", "5C"]
    assert texts(rank(view, played=(view.check("3D"),))) == ["3S", "3D", "4C", "5C"]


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
        (0.6, 0.31, "close", "Too close to the best move to tell apart."),
        (0.01, 0, "close", "Too close to the best move to tell apart."),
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
    assert ("cannot be told" in remarks.footnote(ranking, figures=True)) == (cost == "close")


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
