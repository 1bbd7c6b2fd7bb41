"""Taking a move back, playing without hints, and which moves count afterwards."""

import json

import pygame
import pytest

from daifugo_env import Game, Rules
from daifugo_env.core.cards import parse_cards, write_cards
from daifugo_env.table.saves.match import Match
from daifugo_env.table.saves.storage import DataFolder
from daifugo_env.table.window.paint import theme


def position():
    rules = Rules.preset("simple", players=3, rounds=2)
    return Game.from_hands(rules, ["3C QS KS AS 2S", "4S 5S 6S 7S", "4D 5D 6D 7D"], leader=0)


def play(person, cards):
    yield from person.wait_for_turn()
    yield from person.select(parse_cards(cards))
    yield from person.use("play")
    yield from person.wait(lambda: "hint" in person.controls or "review" in person.controls)


def test_moves_are_taken_back_one_by_one_and_the_match_stays_one_file(person, home):
    def before():
        yield from person.use("continue")
        yield from person.wait_for_turn()
        assert "undo" not in person.controls
        for cards in ("QS", "KS", "AS"):
            yield from play(person, cards)
        for button in ("leave", "leave", "matches", "match 0"):
            yield from person.use(button)
        yield from person.wait(lambda: home.kept[0]["review"])

    def after():
        yield from person.use("continue")
        for hand in ("3C AS 2S", "3C KS AS 2S"):
            yield from person.use("undo")
            yield from person.wait_for_turn()
            assert write_cards(person.screen.choice.view.hand) == hand
        yield from play(person, "2S")

    home.save(position())
    home.play(person, before())
    home.play(person, after())
    home.play(person, person.use("settings"))
    [kept] = home.kept
    assert kept["game"]["rounds"][0]["moves"] == ["QS", "pass", "pass", "2S", "pass", "pass"]
    assert (kept["undone"], [entry["move"] for entry in kept["review"]]) == ([4], [1])


def test_moves_after_a_hint_or_an_undo_do_not_count(home, type_in):
    home.save(position())
    type_in(["y", "hint", "quit"])  # which is remembered
    type_in(["y", "QS", "KS", "AS", "undo", "2S", "AS", "3C", "review", "quit"])
    [kept] = home.kept
    assert (kept["hinted"], kept["undone"], kept["losses"]) == ([1], [7], [0.25])
    assert len(kept["review"]) == 4


def test_no_undo_among_friends_or_into_the_last_round(home, type_in):
    DataFolder(home.path, pytest.fail).save_match(Match(position(), ("easy", "easy"), ("Ann", "Bo", "")))
    assert "no move to take back" in type_in(["y", "", "QS", "", "pass", "", "undo"])
    home.save(position())
    assert "no move to take back" in type_in(["y", "QS", "KS", "AS", "2S", "3C", "", "undo"])
    assert home.game.round == 1


def test_hints_stay_off_for_the_whole_match(person, home, type_in):
    def script():
        for button in ("hints", "deal"):
            yield from person.use(button)
        yield from person.wait_for_turn()
        assert "hint" not in person.controls

    home.play(person, script(), "--seed", "1")
    assert "Hints are off" in type_in(["y", "hint"], "--hints")
    assert (home.settings.hints, json.loads((home.path / "match.json").read_text())["hints"]) == (True, False)


def test_four_colours(clicker, home):
    def has(colour):
        return (clicker.window.frame.pixels() == pygame.Color(colour)[:3]).all(axis=2).any()

    def script():
        yield from clicker.use("continue")
        yield from clicker.wait_for_turn()
        yield from clicker.wait(lambda: not clicker.window.frame.moving)
        assert not has(green)
        for button in ("settings", "four_colours", "close"):
            yield from clicker.use(button)
        assert has(green)

    green = theme.FOUR_COLOURS["♣"][0]
    home.save(position())
    home.play(clicker, script())
    assert home.settings.four_colours
