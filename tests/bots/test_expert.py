"""The expert's analysis, its model of the opponents, and trying in a lost ending."""

import pickle

import numpy as np
import pytest
from helpers import played, positions, random_rules

from daifugo_env import Game, IllegalMoveError, Rules, load_bot
from daifugo_env.bots import TIERS, Analyst
from daifugo_env.bots.search.reflex.network import SHARPNESS
from daifugo_env.core.cards import DECK
from scripts.figures.styles import surprise
from tests.bots.lines import game_with


def analysed(view, plans=None, seed=0, effort=1):
    prospects = load_bot("expert", seed).analyse(view, plans, effort)
    return {" / ".join(map(str, each.moves)): each for each in prospects}


def test_an_analysis_gives_the_chance_of_each_place():
    game = Game.from_hands(Rules(), ["8S 4H", "5C", "6D", "7H"], leader=0)
    sure, poor = analysed(game.view(0)).values()
    assert (str(*sure.moves), *sure[1:-1]) == ("8S", (1, 0, 0, 0), 1.5, 0, 0, 0, True)
    assert poor.places[0] == 0
    assert poor.points == pytest.approx(np.dot(poor.places, [1.5, 0.5, -0.5, -1.5]))
    assert poor.loss == pytest.approx(1.5 - poor.points)
    assert isinstance(load_bot("expert"), Analyst)


def test_an_analysis_counts_the_hidden_cards_fairly():
    """The King wins unless the one hidden card is an Ace or a 2: 8 of the 50 that it could be."""
    rules, blind = Rules.preset("simple", players=2, jokers=0, blind=48), [str(card) for card in DECK]
    hands = ["KS 3S", "4H 4D"]
    game = Game.from_hands(rules, hands, blind=[c for c in blind if c not in " ".join(hands)], leader=0)
    king = analysed(game.view(0))["KS"]
    assert sum(king.places) == pytest.approx(1)
    assert 42 / 50 * 41 / 49 - 3 * king.error < king.places[0] < 0.85


def test_the_errors_of_an_analysis_are_its_spread_over_seeds():
    game = played(Rules(), 3, moves=12)
    view = game.view(game.turn)
    plans = [[move] for move in view.legal_moves()[:2]]
    runs = [analysed(view, plans, seed, effort=0.3)[str(*plans[0])] for seed in range(12)]
    assert 0.5 < np.std([run.points for run in runs], ddof=1) / np.mean([run.error for run in runs]) < 2


def test_a_return_of_two_cards_is_one_plan():
    hands = ["3S 5H 9C 9D", "4S 6H 7C TD", "4H 6S 7D TC", "4D 6D 2S JK"]
    view = Game.from_hands(Rules(), hands, previous=[0, 1, 2, 3], exchange=True).view(0)
    plans = [["pick JK", "pick 2S"], ["pick 3S", "pick 5H"]]
    best, worst = analysed(view, plans).values()
    assert [str(move) for move in best.moves] == plans[1]
    assert worst.loss > 4 * worst.loss_error
    with pytest.raises(ValueError, match="comes after them"):
        analysed(view, [["pick 3S", "pick 5H", "pick 9C"]])
    with pytest.raises(IllegalMoveError):
        analysed(view, [["pick 3S", "pick 3S"]])
    with pytest.raises(ValueError, match="list of lists"):
        analysed(view, ["pick 3S"])
    with pytest.raises(ValueError, match="ask expert"):
        load_bot("hard").analyse(view)


@pytest.mark.parametrize("seed", range(8))
def test_each_line_can_be_played_from_the_view_to_a_place_that_it_foretells(seed):
    rules = random_rules(seed, rounds=3, rare=True)
    for count, game in enumerate(positions(rules, seed)):
        if game.turn is None or count % (37 if game.phase == "play" else 5):
            continue
        view = game.view(game.turn)
        for prospect in load_bot("expert").analyse(view, effort=0.1)[:3]:
            imagined, moves = game_with(view, prospect.line)
            assert imagined.view(view.seat) == view
            assert moves[0] == prospect.moves[0]
            for move in moves[:-1]:
                imagined.play(move)
            history = imagined.view(view.seat).history
            assert history == [*view.history, *prospect.line][: len(history)]
            imagined.play(moves[-1])
            places = imagined.orders[-1].index(view.seat) if imagined.orders[view.round :] else None
            place = imagined.places[view.seat] if places is None else places
            assert prospect.places[place] == 1 or not prospect.forced


def test_a_play_is_worth_as_much_as_the_best_move_that_it_leads_to():
    rules, rivals = Rules.preset("local", rounds=1), []
    for seed in range(40):
        for game in positions(rules, seed):
            if game.phase in ("bomb", "give", "discard") and sum(game.hand_sizes) < 22:
                before = game.at(len(game.moves) - 1)
                if before.phase == "play" and len(rivals) < 10:
                    expert = load_bot("expert")
                    [play] = expert.analyse(before.view(game.turn), [game.moves[-1:]], effort=0.3)
                    rivals.append(expert.analyse(game.view(game.turn), effort=0.3)[0].points - play.points)
    assert len(rivals) == 10
    assert max(rivals) < 0.2


@pytest.mark.parametrize(
    ("hands", "first"),
    [(["9S 9D", "3H 4C 6C"], "9S 9D"), (["2S 2H JK", "4C 5D"], "2S 2H JK"), (["8S 8H 3C", "4C 5D"], "8S 8H")],
)
def test_of_moves_that_come_to_the_same_the_one_with_most_cards_is_first(hands, first):
    assert next(iter(analysed(Game.from_hands(Rules(players=2), hands, leader=0).view(0)))) == first


def test_more_effort_gives_smaller_errors():
    game = played(Rules(), 3, moves=30)
    view = game.view(game.turn)
    low, high = (load_bot("expert").analyse(view, effort=effort)[0].error for effort in (0.1, 2))
    assert 0 < high < 0.6 * low


@pytest.mark.parametrize("effort", [0, -1, 101, float("nan"), float("inf"), "4", None, True])
def test_an_effort_out_of_range_is_refused(effort):
    game = Game(seed=0)
    with pytest.raises(ValueError, match=r"effort must be a number from 0\.1 to 100"):
        load_bot("expert").analyse(game.view(game.turn), effort=effort)


def test_inferred_games_fit_the_view_and_explain_its_moves():
    game = Game.from_hands(Rules(), ["5S 9H 9D KC", "3S 6H TD AC", "5H 7D JC QS", "4S 7H JD 2C"], leader=0)
    game.play("5S")
    view, five = game.view(1), game.hand(2)[0]
    inferred, drawn = load_bot("expert").infer_games(view, 999), view.sample_games(999, 0)
    assert len(inferred) == 999
    assert all(each.view(1) == view for each in inferred)
    twins = [sum(five in each.hand(0) for each in games) for games in (inferred, drawn)]
    assert 2 * twins[0] < twins[1]  # who leads a low single seldom holds its twin
    with pytest.raises(ValueError, match="count must be"):
        load_bot("expert").infer_games(view, 0)


def test_nearly_the_whole_deck_is_analysed():
    game = Game.from_hands(Rules(players=3, jokers=2), [[*DECK[2:], "JK", "JK"], "3S", "3H"], leader=0)
    assert len(analysed(game.view(0))) == 200 < len(game.legal_moves())


@pytest.mark.parametrize("name", TIERS)
@pytest.mark.parametrize("hand", ["9S 9H 3C 4D", "AS AH 3C 5D 6C", "2S 2H 3C 4D 5S 6S"])
def test_a_tier_tries_its_pair_in_a_lost_ending(name, hand):
    game = Game.from_hands(Rules.preset("simple", players=2), ["7S 7H JK", hand], leader=0)
    game.play("7S 7H")
    assert len(load_bot(name).act(game.view(1)).cards) == 2


@pytest.mark.parametrize("name", TIERS)
def test_a_tier_goes_out_when_it_can(name):
    game = Game.from_hands(Rules(players=2), ["2S 2H JK", "4C 5D 9C"], leader=0)
    assert len(load_bot(name).act(game.view(0)).cards) == 3


def watch(expert, opponents, seed, rounds=6):
    """`expert` sees seat 0's forced moves alone, which spares it every search. Returns the last such view."""
    game, bots = Game(Rules(rounds=rounds), seed), [load_bot(name) for name in ("selfplay", *opponents)]
    while game.turn is not None:
        view = game.view(game.turn)
        if view.seat == 0 and len(view.legal_moves()) == 1:
            expert.act(last := view)
        game.play(bots[game.turn].act(view))
    return last


def expected_of(expert, view):
    return expert.opponents.reflexes(view, expert.reflexes[-1].embeddings)


def test_the_expert_learns_who_plays_how_and_forgets_it_in_a_new_match():
    expert = load_bot("expert")
    view = watch(expert, ["selfplay", "random", "easy"], seed=0, rounds=8)
    strong, aimless = expected_of(expert, view).sharpness[1:3]
    assert aimless < SHARPNESS < strong
    assert (expected_of(expert, Game(Rules(), 0).view(1)).sharpness == SHARPNESS).all()  # seat 1 saw nothing
    view = watch(expert, ["selfplay", "random", "easy"], seed=1, rounds=1)
    assert (expected_of(expert, view).sharpness == SHARPNESS).all()


def test_the_model_comes_to_foresee_a_style_that_it_never_met():
    plain, adapted, _ = sum(
        surprise("scripts.figures.plain:Plain", seed)[3:].sum(axis=0) for seed in range(3)
    )
    assert adapted < 0.8 * plain


def test_what_the_expert_learns_repeats_and_follows_a_player_to_another_seat():
    experts = [load_bot("expert", 2), pickle.loads(pickle.dumps(load_bot("expert", 2)))]
    for expert in experts:
        expert.meet([10, 11, 12, 13])
        view = watch(expert, ["selfplay", "random", "easy"], seed=0, rounds=3)
    experts[1].meet([10, 13, 11, 12])
    before, after = (expected_of(expert, view) for expert in experts)
    assert np.array_equal(before.gates[[3, 1, 2]], after.gates[1:4])
    assert len({gate.tobytes() for gate in before.gates[:4]}) == 4


def test_in_a_long_match_the_trained_copy_foresees_more_than_styles_do():
    rules, stranger = Rules.preset("uecda", rounds=80), "scripts.figures.plain:Plain"
    styles, copy = (surprise(stranger, 0, rules, imitates)[40:, 1].sum() for imitates in (False, True))
    assert copy < 0.8 * styles


def test_the_copy_is_for_uecdas_opponents_alone_and_repeats_under_a_seed():
    def expected(rules):
        expert, game, bot = load_bot("expert", 3), Game(rules, 0), load_bot("normal", 0)
        shipped = expert.reflexes[0 if game.rules.uecda else 1].embeddings
        before = shipped.copy()
        while game.turn is not None:
            expert.watch(view := game.view(2))
            game.play(bot.act(game.view(game.turn)))
        assert np.array_equal(shipped, before)
        by_seat = np.array(expert.opponents.reflexes(view, shipped).embeddings)
        return by_seat, (by_seat != shipped).any(axis=(1, 2)).tolist()

    (first, changed), (second, _) = (expected(Rules.preset("uecda", rounds=3)) for _ in range(2))
    assert changed == [True, True, False, True, True]
    assert np.array_equal(first, second)
    assert not any(expected(Rules(rounds=3))[1])
