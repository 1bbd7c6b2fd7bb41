"""What a selection means, and what the standings say."""

import random
from contextlib import suppress
from dataclasses import replace

import pytest

from daifugo_env import Game, IllegalMoveError, Rules
from daifugo_env.core.cards import parse_cards
from daifugo_env.core.rules import DECLARATIONS
from daifugo_env.table.scenes import standings
from daifugo_env.table.scenes.choice import Choice
from daifugo_env.table.scenes.scene import Scene, banner, scenes_of, seats_for
from daifugo_env.table.text import lessons
from daifugo_env.table.text.words import NAMES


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
    ("cards", "reason"), [("4S 4H", "too_low"), ("KS", "needs_set"), ("4S KS", "no_such_play")]
)
def test_a_selection_that_cannot_be_played_says_why(cards, reason):
    with pytest.raises(IllegalMoveError) as refusal:
        choice_in(played(["6S 6H 3C", "4S 4H 9D KS KH", "3D"], ["6S 6H"])).plans(parse_cards(cards))
    assert refusal.value.reason == reason


def test_straights_go_unmentioned_where_they_are_off():
    with pytest.raises(IllegalMoveError) as refusal:
        choice_in(played(["4S KS", "5S", "3D"], [], "simple")).plans(parse_cards("4S KS"))
    assert refusal.value.reason == "mixed_ranks"


def test_two_jokers_can_make_a_set_or_three_straights():
    plans = choice_in(played(["7H JK JK 3C", "4S", "3D"], [], jokers=2)).plans(parse_cards("7H JK JK"))
    assert sorted(plan[0].kind for plan in plans) == ["set", "straight", "straight", "straight"]


def test_a_gift_that_completes_a_foul_is_foreseen():
    choice = choice_in(played(["7H JK 3C 4C", "4S", "3D"], ["7H JK"]))
    assert choice.fouls(choice.plans(parse_cards("3C 4C"))[0])
    assert not choice.fouls(choice.plans(parse_cards("3C"))[0])


@pytest.mark.parametrize(
    ("changes", "moves", "hand", "guidance"),
    [
        ({"equal_rank": True}, ["4H", "6S"], "6D 3C", "Select an equal or higher card, or pass"),
        ({"number_lock": True}, ["4H", "5S"], "6D KC", "Select a card just one rank higher, or pass"),
        ({"number_lock": True}, ["4H", "5S"], "JK KC", "Select your Joker, or pass"),
        (
            {"partial_lock": True},
            ["4H 4D", "6S 6H"],
            "KH KC",
            "Select a higher pair that includes hearts, or pass",
        ),
        ({"sandstorm": True}, ["4H", "6S"], "3S 3H 3D", "Select your three 3s, or pass"),
        ({"play_after_pass": True}, ["4H", "6S"], "3S", "Pass, and wait for the next play"),
    ],
)
def test_guidance_is_true_under_each_way_of_answering(changes, moves, hand, guidance):
    game = played(["4H 4D AS", "5S 6S 6H AD", hand], moves, "standard", **changes)
    assert choice_in(game).guidance == guidance


def test_a_bomb_that_empties_the_hand_names_the_other_ranks_first_and_foresees_a_foul():
    game = played(["QS QH JK 3C", "4S 5S", "6D 7D"], ["QS QH JK"], "local")
    choice = choice_in(game)
    plan = choice.bombing([card.rank for card in parse_cards("3C 6D")])
    assert (list(map(str, plan)), choice.name(plan)) == (["name 6", "name 3"], "Bomb the 3s and 6s")
    assert choice.fouls(plan)
    with pytest.raises(IllegalMoveError, match="choose 3 ranks"):
        choice.bombing(choice.ranks[:4])


def test_gekokujo_is_announced_and_explained():
    game = played(["3C", "4S 5S", "6S 7S"], ["3C"], "local", previous=[1, 2, 0], rounds=1)
    scenes = list(scenes_of(game, seats_for(3, human_seat=0), 0))
    assert "Gekokujo!" in [words[0] for words in map(banner, scenes) if words]
    assert standings.after_round(scenes[-1], tuple(game.orders[0])).notes[0].startswith("Gekokujo: you came")


@pytest.mark.parametrize(
    ("rules", "said", "unsaid"),
    [
        (Rules(), "last round's loser opens", "Ranks"),
        (Rules.preset("president"), "you are back in", "sit out"),
        (Rules.preset("president"), "last round's winner opens", "the Joker."),
        (Rules.preset("party"), "the same or a stronger rank", "When a revolution pays"),
        (Rules.preset("mini"), "3 4 5. Suits", "6 7 8"),
        (Rules(tribute=0), "Tribute: 0", "hand their best cards"),
        (Rules(equal_skip=True), "a stronger rank", "Equal skip"),
    ],
)
def test_the_help_is_true_of_the_rules_in_force(rules, said, unsaid):
    text = " ".join(" ".join(entry[:2]) for _, page in lessons.pages(rules).values() for entry in page)
    assert said in text
    assert unsaid not in text


def random_rules(rng):
    while True:
        changes = {name: rng.choice(rule.values) for name, rule in DECLARATIONS.items()}
        with suppress(ValueError):  # too few cards
            return Rules(**changes | {"uecda": False, "rounds": 2, "blind": rng.choice((0, 0, 3))})


@pytest.mark.parametrize("seed", range(25))
def test_any_mix_of_rules_can_be_played_by_selecting(seed):
    rng = random.Random(seed)
    game = Game(rules := random_rules(rng), seed)
    assert all(page for _, page in lessons.pages(rules).values())
    scene, events = Scene(rules, seats_for(rules.players), None), game.events()
    while game.turn is not None:
        choice, move = choice_in(game), rng.choice(game.legal_moves())
        count = rng.randint(1, game.picks_left or 1) if choice.passing else game.picks_left
        if move.kind == "name":
            plan = choice.bombing(rng.sample(choice.ranks, min(count, len(choice.ranks))))
        elif move.kind == "pick":
            plan = choice.plans(rng.sample(choice.view.hand, min(count, len(choice.view.hand))))[0]
        else:
            plan = rng.choice(choice.plans(move.cards)) if move.cards else choice.passing
        assert all((choice.prompt, choice.guidance, choice.name(plan)))
        for move in plan:
            assert (game.turn, game.phase) == (choice.view.seat, choice.view.phase)
            *steps, scene = scene.unfold(events, game)
            assert all(all(words) for words in map(banner, steps) if words)
            assert all(sorted(seat.hand) == list(game.hand(n)) for n, seat in enumerate(scene.seats))
            events = game.play(move)
        if choice.ranks:
            assert game.phase != "bomb"
        if "foul" in [event.kind for event in events] and plan[-1].kind != "pass":
            assert choice.fouls(plan)


def test_dethroning_and_ties_are_explained():
    game = played(["3C", "4S 5S", "6S 7S"], ["3C"], "tournament", previous=[1, 0, 2], rounds=1)
    scene = list(scenes_of(game, seats_for(3, human_seat=0), 0))[-1]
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


def test_the_person_is_known_by_seat_and_not_by_name():
    game = played(["3C", "4S", "6S 7S"], ["3C", "4S"], "simple", rounds=1)
    person, *bots = seats_for(3, human_seat=0)
    scenes = list(scenes_of(game, (replace(person, name="あなた"), *bots), 0))
    assert scenes[1].headline() == "Your turn"
    assert standings.after_match(scenes[-1], game.orders).won


@pytest.mark.parametrize(
    ("move", "field"), [("8S", "eight_cut"), ("7S", "seven_give"), ("TS", "ten_discard")]
)
def test_a_banner_comes_from_the_declaration(move, field):
    game, rule = played(["3C 7S 8S TS", "4S", "3D"], [move]), DECLARATIONS[field]
    banners = filter(None, map(banner, scenes_of(game, seats_for(3), None)))
    assert list(banners) == [(f"{rule.name}!", rule.banner)]


@pytest.mark.parametrize(
    ("players", "tribute"),
    [
        (3, "the Poor gives the Rich their strongest card"),
        (5, "the Pauper gives the Tycoon their two strongest cards, and the Poor gives the Rich one"),
    ],
)
def test_the_help_tells_who_pays_tribute(players, tribute):
    assert f"From the second round on, {tribute}." in [
        each.text for each in lessons.titles(Rules(players=players))
    ]
