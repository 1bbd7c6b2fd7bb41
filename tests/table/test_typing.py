"""Nothing that a person types ends the game."""

from functools import cache

import pygame
import pytest
from helpers import positions
from hypothesis import given, settings
from hypothesis import strategies as st
from seeded import quickly

from daifugo_env import Game, Rules
from daifugo_env.table.saves.settings import Settings
from daifugo_env.table.scenes.choice import Choice, goes_on
from daifugo_env.table.terminal import printing
from daifugo_env.table.terminal.game import TerminalTable
from daifugo_env.table.terminal.reading import read_plan
from daifugo_env.table.text import language
from daifugo_env.table.window import inputs
from daifugo_env.table.window.paint import letters

HAND = "5S 5H 6H 7H 7S 7D TD TC QS JK"
WORDS = "pass p パス pick name JK joker ジョーカー JK=8H JK=5 = 3 5 7 10 T q K 2 , 、 moves y".split()  # noqa: SIM905


def after(*moves):
    game = Game.from_hands(Rules.preset("local", players=3), [HAND, "4S 9S KD", "4D 8C KH"], leader=0)
    for move in moves:
        game.play(move)
    return game


@pytest.mark.parametrize(
    ("before", "line", "meant"),
    [
        ([], "5s、5h", "5S 5H"),
        ([], "5 5", "5S 5H"),
        ([], "10 t ジョーカー", "TD TC JK"),
        ([], "5 6 7", "5H 6H 7H"),
        ([], "7h 7 7", "7S 7H 7D"),
        ([], "6 7 joker=8h", "6H 7H JK=8H"),
        (["7S 7D"], "パス", "pass"),
        (["7S 7D"], "p", "pass"),
        (["7S 7D"], "q", "pick QS, pass"),
        (["7S 7D"], "pick 5 5", "pick 5S, pick 5H"),
        (["7S 7D"], "pick q", "pick QS"),
        (["QS"], "name 10", "name T"),
    ],
)
def test_what_people_type_is_understood(before, line, meant):
    assert ", ".join(map(str, read_plan(line, Choice(after(*before).view(0))))) == meant


@pytest.mark.parametrize(
    ("before", "line", "cause"),
    [
        ([], "7 7", "7S 7H or 7S 7D or 7H 7D"),
        ([], "9 9", "does not hold 9 9"),
        ([], "5 7", "neither a set"),
        (["7S 7D"], "5", "5S or 5H"),
        (["7S 7D"], "5s 5s", "does not hold 5S"),
        (["7S 7D"], "jk jk", "does not hold JK"),
        (["7S 7D"], ",", "write cards"),
    ],
)
def test_what_could_mean_two_things_or_none_is_refused(before, line, cause):
    with pytest.raises(ValueError, match=cause):
        read_plan(line, Choice(after(*before).view(0)))


@cache
def games_in(phase):
    tables = Rules.preset("local", jokers=2, rounds=3), Rules.preset("uecda", rounds=2)
    return [game.copy() for rules in tables for game in positions(rules, 3) if game.phase == phase][:60]


@pytest.mark.parametrize("phase", ["play", "exchange", "give", "discard", "bomb"])
def test_each_line_is_played_whole_or_refused(phase, monkeypatch):
    monkeypatch.setattr("builtins.input", lambda prompt: "y")  # to a warning of a foul

    @settings(quickly, max_examples=250)
    @given(st.sampled_from(games_in(phase)), st.data())
    def check(game, data):
        game, view = game.copy(), game.view(game.turn)
        held = [text for card in view.hand for text in (str(card), str(card)[0])]
        words = st.one_of(*[st.sampled_from(held)] * 3, st.sampled_from(WORDS), st.text(max_size=3))
        line = " ".join(data.draw(st.lists(words, max_size=4))).strip()
        plan = TerminalTable(Settings())._handle_line(line, Choice(view))
        for count, move in enumerate(plan):
            assert not count or goes_on(view, game)
            game.play(move)
        outcomes.add(bool(plan))
        assert not (plan and goes_on(view, game)) or line.startswith(("pick", "name"))

    outcomes = set()
    check()
    assert outcomes == {False, True}


@pytest.mark.parametrize("flags", [[], ["--people", "Ann", "Bo"]])
def test_any_line_at_any_prompt_leaves_a_match_that_goes_on(flags, home, type_in):
    nonsense = ["\0", "\x1b[A", "🂡", "=", "、", "5 5 5 5 5", "pick", "name", "9" * 2000, "review", "y", ""]
    moves = ["pass", *(rank + suit for rank in "3456" for suit in "SHDC")]
    lines = [line for _ in range(12) for line in (*nonsense, *moves)]
    out = type_in([*lines, "quit"], "--rules=mini", "--rounds=2", "--opponents=heuristic", "--seed=0", *flags)
    assert "Round 2" in out
    assert "Answer y or n" in out


@pytest.mark.parametrize(
    "name", ["Ann♥\ufe0f", "葛\U000e0100", "\u200d", "は\u0301", "♠\u0301♥", "👩\u200d👧", "\xad"]
)
def test_any_name_can_be_drawn(name):
    assert letters.line(name, 14, "#ffffff", False).get_width() == letters.width(name, 14, False)
    assert letters.width(name + "\ufe0f", 14, False) == letters.width(name, 14, False)


@pytest.mark.parametrize(
    ("sent", "place", "meant"),
    [("з", "P", "p"), ("π", "P", "p"), ("a", "Q", "a"), ("é", "2", "é")],  # Russian, Greek and French
)
def test_a_key_means_its_latin_letter_or_else_that_of_its_place(sent, place, meant):
    event = pygame.Event(pygame.KEYDOWN, key=ord(sent), scancode=getattr(pygame, f"KSCAN_{place}"))
    assert inputs._key_of(event) == ord(meant)


@pytest.mark.parametrize(
    ("variables", "spoken"),
    [
        ({"LANGUAGE": "fr:ja:en", "LANG": "en_US.UTF-8"}, "ja"),
        ({"LANGUAGE": "en_GB:ja"}, "en"),
        ({"LANGUAGE": "", "LC_ALL": "", "LC_MESSAGES": "ja_JP.eucJP", "LANG": "C"}, "ja"),
        ({"LANGUAGE": "jam_JM"}, "en"),
        ({"LANGUAGE": "Japanese_Japan"}, "ja"),
    ],
)
def test_the_language_is_the_first_that_the_system_lists_and_the_table_speaks(variables, spoken, monkeypatch):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    with language.speaking("system"):
        assert language.spoken() == spoken


def test_a_console_without_escape_codes_is_wiped_by_its_own_command(monkeypatch, capsys):
    monkeypatch.setattr(printing, "detect_legacy_windows", lambda: True)
    monkeypatch.setattr(printing.os, "system", (commands := []).append)
    printing.wipe()
    assert (commands, capsys.readouterr().out) == (["cls"], "")


@pytest.mark.parametrize("columns", range(24, 32))
def test_a_narrow_terminal_loses_no_word(columns, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(columns))
    start, text = "  9S 9H  ", "Breaks up your pair of 4s, and is too easy to beat"
    assert printing.wrapped(text, start, len(start)).split() == (start + text).split()
