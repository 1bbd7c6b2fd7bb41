"""One path for a beginner: from the basics to a first match, and from each match to the next step."""

import pygame
import pytest
from table.test_guided_hands import finish
from table.test_practice import answer

from daifugo_env import Game, Rules
from daifugo_env.table.practice.hands import BASICS, HANDS
from daifugo_env.table.practice.path import LADDER, suggestion_after
from daifugo_env.table.saves.match import Match
from daifugo_env.table.saves.storage import DataFolder
from daifugo_env.table.window.ending import Ending

SIMPLE = Rules.preset("simple", players=3, rounds=1)


def finished(rules=SIMPLE, opponents=("easy", "easy"), won=True):
    hands = ["3C", "4S", "5D", "6D", "7D"][: rules.players]
    game = Game.from_hands(rules, hands, leader=0 if won else 1)
    while game.turn is not None:
        game.play(game.legal_moves()[-1])
    return Match(game, opponents)


def save(home, hands, moves=()):
    game = Game.from_hands(SIMPLE, hands, leader=0)
    for move in moves:
        game.play(move)
    DataFolder(home.path, pytest.fail).save_match(Match(game, ("easy", "easy")))


def test_the_last_of_the_basics_leads_to_a_first_match(person, home, written):
    def script():
        yield from person.press(pygame.K_RETURN)
        yield from finish(person)
        yield from person.use("next")
        assert set(person.controls) - {""} == {"later", "deal"}
        yield from person.press(pygame.K_RETURN)
        yield from person.wait_for_turn()
        assert "hint" in person.controls

    home.set(rules=Rules.preset("local"), hints=False, practised={HANDS[id].key: True for id in BASICS[:-1]})
    home.play(person, script(), "--language", "en")
    match = DataFolder(home.path, pytest.fail).load_match()
    assert (match.game.rules, match.opponents) == (Rules.preset("simple"), ("easy",) * 3)
    assert home.settings.rules.name == "local"


def test_a_won_match_leads_to_its_review_its_worst_mistakes_and_the_next_opponents(
    person, home, bot, written
):
    def script():
        yield from person.use("continue")
        yield from person.play_on(bot, until=lambda: "mistakes" in person.controls)
        assert {"Put 3 mistakes right", "Take on Normal"} <= set(written)
        yield from person.press(pygame.K_RETURN)
        yield from person.use("close")
        yield from person.press(pygame.K_RETURN)
        for _ in range(3):
            yield from answer(person, "3C")
            yield from person.use("next")
        yield from person.wait(lambda: isinstance(person.screen, Ending))
        assert "Put 1 mistake right" in written
        yield from person.press(pygame.K_RETURN)
        yield from person.wait_for_turn()

    leads = [move for card in ("JS", "KS", "QS", "AS") for move in (card, "pass", "pass")]
    save(home, ["3C JS QS KS AS", "4S 5S", "4D 5D"], leads)
    home.play(person, script())
    assert list(home.settings.practised.values()) == [True] * 3
    assert (
        DataFolder(home.path, pytest.fail).load_match().opponents
        == home.settings.opponents
        == ("normal",) * 2
    )


def test_a_lost_match_leads_to_the_next_rules_hand_and_a_match_with_it(clicker, home, bot, written):
    def script():
        yield from clicker.use("continue")
        yield from clicker.play_on(bot, until=lambda: "suggestion" in clicker.controls)
        for button in ("suggestion", "leave"):
            yield from clicker.use(button)
        assert isinstance(clicker.screen, Ending)
        assert not home.settings.rules.eight_cut
        yield from clicker.use("suggestion")
        yield from finish(clicker)
        yield from clicker.use("next")
        yield from clicker.wait_for_turn()

    save(home, ["3C 3D 4C", "5S", "KD"], ["3C"])
    home.play(clicker, script())
    assert "Next rule: 8-cut" in written
    assert home.game.rules == home.settings.rules == SIMPLE.replace(eight_cut=True)


def test_the_rules_are_suggested_one_by_one_through_standard_to_all_in():
    match, names = finished(won=False), []
    for rule in LADDER:
        suggestion = suggestion_after(match)
        assert (suggestion.rule, suggestion.match.opponents) == (rule, match.opponents)
        match = finished(suggestion.match.game.rules, won=False)
        names.append(match.game.rules.name)
    assert [name for name in names if name != "custom"] == ["standard", "all-in"]
    assert suggestion_after(match) is None


@pytest.mark.parametrize(
    ("opponents", "following"),
    [
        (("easy-v1", "hard"), ("normal", "hard")),
        (("mine:Bot", "hard"), ("mine:Bot", "expert")),
        (("expert", "random"), ("expert", "random")),  # and so a rule
    ],
)
def test_a_winner_is_offered_the_next_level(opponents, following):
    suggestion = suggestion_after(finished(opponents=opponents))
    assert (suggestion.match.opponents, bool(suggestion.rule)) == (following, opponents == following)


def test_new_match_shows_what_is_in_a_rule_set_and_keeps_the_switches_behind_custom(person, home, written):
    def script():
        yield from person.use("new_match")
        assert {id for id in person.controls if id.endswith(" try")} == {"jokers try"}
        yield from person.use("tournament")
        assert {"dethroning try", "revolution try"} <= set(person.controls)
        assert not {"revolution", "jack_back try"} & set(person.controls)
        for button in ("change", "jack_back", "custom"):
            yield from person.use(button)
        assert "COMMON RULES" in written
        for button in ("back", "new_match"):
            yield from person.use(button)
        assert ("jack_back try" in person.controls, "jack_back" in person.controls) == (True, False)

    home.play(person, script())
    assert home.settings.rules == home.settings.custom == Rules.preset("tournament", jack_back=True)
