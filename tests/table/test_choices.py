"""What a selection means, and what the standings and the coach say."""

from dataclasses import replace

import pytest

from daifugo_env import Game, IllegalMoveError, Rules
from daifugo_env.core.cards import parse_cards
from daifugo_env.table import standings
from daifugo_env.table.choice import Choice
from daifugo_env.table.coach import decisions, hint, judge, weightiest
from daifugo_env.table.glossary import HOUSE_RULES
from daifugo_env.table.scene import seats_for, story
from daifugo_env.table.words import NAMES


def played(hands, moves, preset="all-in", previous=None, **changes):
    game = Game.from_hands(Rules.preset(preset, players=3, **changes), hands, leader=0, previous=previous)
    for move in moves:
        game.play(move)
    return game


def choice_in(game):
    return Choice(game.view(game.turn), NAMES)


def test_only_cards_of_a_legal_play_are_playable():
    choice = choice_in(played(["6S 6H 3C", "4S 4H 9D KS KH", "3D"], ["6S 6H"]))
    assert choice.playable == set(parse_cards("KS KH"))


@pytest.mark.parametrize(
    ("cards", "reason"),
    [("4S 4H", "It must be higher than 6S 6H"), ("KS", "The pile takes a set of 2"), ("4S KS", "neither")],
)
def test_a_selection_that_cannot_be_played_says_why(cards, reason):
    with pytest.raises(IllegalMoveError, match=reason):
        choice_in(played(["6S 6H 3C", "4S 4H 9D KS KH", "3D"], ["6S 6H"])).plans(parse_cards(cards))


def test_two_jokers_can_make_a_set_or_three_straights():
    plans = choice_in(played(["7H JK JK 3C", "4S", "3D"], [], jokers=2)).plans(parse_cards("7H JK JK"))
    assert sorted(plan[0].kind for plan in plans) == ["set", "straight", "straight", "straight"]


def test_a_gift_that_completes_a_foul_is_foreseen():
    choice = choice_in(played(["7H JK 3C 4C", "4S", "3D"], ["7H JK"]))
    assert choice.fouls(choice.plans(parse_cards("3C 4C"))[0])
    assert not choice.fouls(choice.plans(parse_cards("3C"))[0])


def test_a_hint_covers_the_whole_gift(quick_coach):
    game = played(["7H 7S 3C 4C KD", "4S", "3D"], ["7S 7H"])
    assert list(map(str, hint(game.view(0)))) == ["pick 3C", "pick 4C"]


def test_the_expert_stands_by_its_hint_and_faults_a_blunder():
    view = played(["4C 2S", "5S KS", "6D QD"], [], "tournament").view(0)
    assert [str(move) for move in hint(view)] == ["2S"]
    assert judge(view, view.check("2S")) is None
    assert judge(view, view.check("4C")).loss > 1


def test_the_review_puts_the_greatest_loss_first(quick_coach):
    game = played(
        ["3C 4C 6C AC", "3S 4S", "3D 4D"], ["6C", "pass", "pass", "AC", "pass", "pass", "3C"], "simple"
    )
    verdicts = [judge(view, move) for view, move in decisions(game, seat=0, round=0)]
    assert verdicts[-1] is None
    assert [(str(each.played), str(each.better)) for each in weightiest(verdicts)] == [
        ("AC", "3C"),
        ("6C", "3C"),
    ]


def test_dethroning_and_ties_are_explained():
    game = played(["3C", "4S 5S", "6S 7S"], ["3C"], "tournament", previous=[1, 0, 2], rounds=1)
    scene = list(story(game, seats_for(3, human_seat=0), 0))[-1]
    result = standings.after_round(scene, tuple(game.orders[0]))
    assert [(row.seat, row.remark, row.gain) for row in result.rows] == [
        (0, "Rich", 2),
        (2, "Commoner", 1),
        (1, "Poor", 0),
    ]
    assert result.notes[0].startswith("Player 1 won last round but not this one")

    seats = tuple(replace(seat, score=score) for seat, score in zip(scene.seats, (4, 1, 4), strict=True))
    final = standings.after_match(replace(scene, seats=seats), game.orders)
    assert (final.heading, [row.place for row in final.rows]) == (
        "You and Player 2 share the match",
        [1, 1, 3],
    )
    assert final.notes == ["You and Player 2 have equal totals, so they share 1st place."]


def test_custom_offers_every_house_rule():
    assert set(HOUSE_RULES) == set(Rules().to_dict()) - {"players", "rounds", "uecda"}
