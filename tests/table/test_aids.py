"""What makes playing easier: passes, the counter, sorting, warnings, examples, and no waiting."""

import threading

import pygame
import pytest
from table.person import PATIENCE

from daifugo_env import Game, Rules
from daifugo_env.core.cards import parse_cards, write_cards
from daifugo_env.table import warmup
from daifugo_env.table.saves.settings import Settings
from daifugo_env.table.scenes.choice import Choice
from daifugo_env.table.scenes.scene import scenes_of, seats_for
from daifugo_env.table.text import lessons


def played(hands, moves=(), preset="all-in", **changes):
    game = Game.from_hands(Rules.preset(preset, players=3, **changes), hands, leader=0)
    for move in moves:
        game.play(move)
    return game


def last_scene(game):
    return list(scenes_of(game, seats_for(3), 0))[-1]


def test_a_forced_pass_goes_by_itself_and_the_last_hand_is_shown(clicker, home, written):
    def script():
        yield from clicker.use("continue")
        yield from clicker.wait(lambda: "next_round" in clicker.controls)
        assert [write_cards(seat.hand) for seat in clicker.screen.scene.seats] == ["4C", "", ""]

    home.save(played(["3C 4C", "5S", "KS 2D"], ["3C", "5S", "KS"], "simple"))
    home.play(clicker, script())
    assert "You cannot beat the pile, so you pass" in written


def test_the_counter_leaves_out_the_hand_and_all_that_was_shown():
    game = played(["3C 5C 5D QS JK", "5S 6S", "6D 7D"], ["QS", "name 6"], "local")
    counts = [last_scene(game).unseen[card.rank] for card in parse_cards("3S 4S 5S 6S QS JK")]
    assert counts == [3, 4, 2, 2, 3, 0]


@pytest.mark.parametrize(
    ("choices", "hand"),
    [
        ({}, "KS 9H 3S JK"),
        ({"steady_order": True}, "3S 9H KS JK"),
        ({"by_suit": True}, "KS 3S 9H JK"),
        ({"by_suit": True, "steady_order": True}, "3S KS 9H JK"),
    ],
)
def test_sorting_under_jack_back(choices, hand):
    scene = last_scene(played(["3S 9H JD KS JK", "4S", "4D"], ["JD"])).arranged(Settings(**choices))
    assert " ".join(map(str, scene.hand(0))) == hand


@pytest.mark.parametrize(
    ("hand", "cards", "warned"),
    [
        ("4C 2S", "4C", True),
        ("4C 2S", "2S", False),
        ("4C 8S 8H JK", "4C", True),
        ("8S 2S", "8S", False),  # there is no choice any more
        ("7C 2S", "7C", False),  # the 2 can be given away
        ("6S 6H 6D 6C 3D", "6S 6H 6D 6C", True),
        ("6S 6H 6D 6C 2D", "6S 6H 6D 6C", False),
    ],
)
def test_the_warning_that_only_a_foul_is_left(hand, cards, warned):
    choice = Choice(played([hand, "4S 5S", "4D 5D"]).view(0), ())
    assert choice.strands(choice.plans(parse_cards(cards))[0]) == warned


def test_settings_rule_sets_and_the_warning_in_the_window(person, home, written, type_in):
    def script():
        for button in ("new_match", "party", "rule_sets", "add"):
            yield from person.use(button)
        for name in ("Simple", "Fridays"):
            yield from person.write(name)
            yield from person.use("ok")
            for _ in name * ("ok" in person.controls):
                yield from person.press(pygame.K_BACKSPACE)
        for button in ("add", "ok", "delete 1", "delete", "close", "simple", "rule_sets", "use 0", "back"):
            yield from person.use(button)
        for button in ("continue", "settings", "by_suit", "counter", "close"):
            yield from person.use(button)
        yield from person.wait_for_turn()
        yield from person.select(parse_cards("4C"))
        for button in ("play", "back"):
            yield from person.use(button)

    home.save(played(["4C 2S", "4S 5S", "4D 5D"]))
    home.play(person, script())
    assert {"The name Simple is taken", "Single 4: it leaves only a forbidden finish"} <= set(written)
    settings, party = home.settings, Rules.preset("party")
    assert (settings.rule_sets, settings.rules, settings.by_suit) == ({"Fridays": party}, party, True)
    assert home.game.moves == []
    type_in(["quit"], "--rules", "fridays", "--coup", "--save-rules", "Coup night")
    assert home.settings.rule_sets["Coup night"] == party.replace(coup=True)


@pytest.mark.parametrize("topic", lessons.EXAMPLES)
def test_each_example_is_legal_under_its_rule(topic):
    plays = lessons.EXAMPLES[topic]
    spare = ["QS", "QH", "QD"]
    hands = [f"{play} {card}" for play, card in zip([*plays, "", ""], spare, strict=False)]
    switch = {} if topic in ("leading", "following", "jokers") else {topic: True}
    assert len(played(hands, plays, "standard", **switch).moves) == len(plays)


def test_a_first_match_begins_and_the_network_hints_while_the_search_compiles(
    clicker, home, written, monkeypatch
):
    def script():
        yield from clicker.use("new_match")
        yield from clicker.use("deal")
        yield from clicker.wait(lambda: "Getting ready… (2/2)" in written)
        bots.set()
        yield from clicker.use("hint")
        yield from clicker.wait(lambda: any(line.startswith("Suggested: ") for line in written))

    bots, search = threading.Event(), threading.Event()
    waits = [lambda _: bots.wait(PATIENCE), lambda _: search.wait(PATIENCE)]
    monkeypatch.setattr(warmup, "STEPS", [warmup.STEPS[0], *waits])
    warmup._started.cache_clear()
    home.play(clicker, script())
    search.set()
    assert (home.game.rules.name, home.settings.opponents) == ("simple", ("easy",) * 3)
