import gettext
import io
import re
from dataclasses import replace
from string import Formatter

import pygame
import pytest
from table import catalogue

from daifugo_env import Game, IllegalMoveError, Move, Rules
from daifugo_env.cli import main
from daifugo_env.core.actions import ALL_ACTIONS
from daifugo_env.core.rules import DECLARATIONS
from daifugo_env.table.text import glossary, language, lessons, words, wrapping

KEYS_AND_NAMES = {"CPU", "Enter", "Space", "Backspace", "Esc", "Tab", "Page", "Down", "Language", "Random"}


def translations():
    return {message.id: message.string for message in catalogue.current() if message.id}


def first(text):
    return text if isinstance(text, str) else text[0]


def test_every_message_is_translated_and_compiled():
    def blanks(text):
        return {name for _, name, _, _ in Formatter().parse(first(text)) if name}

    shipped = gettext.GNUTranslations(io.BytesIO(catalogue.MO.read_bytes()))
    for english, japanese in translations().items():
        assert japanese and first(japanese), (
            f"{english!r}: run python -m tests.table.catalogue, and translate it"
        )
        assert blanks(japanese) <= blanks(english)
        assert shipped.gettext(first(english)) == first(japanese)
    assert len(catalogue.pofile.read_po(io.BytesIO(catalogue.PO.read_bytes()))) == len(translations())


def test_every_character_has_a_glyph():
    texts = [*map(first, translations().values()), *(rule.japanese for rule in DECLARATIONS.values())]
    letters = set("".join([*texts, *language.LANGUAGES.values()]))
    assert not [letter for letter in letters if not catalogue.has_glyph(letter)]


def test_a_match_in_japanese_with_a_name_from_an_input_method(clicker, home, bot, written):
    def script():
        for button in ("back", "settings", "language", "close"):
            yield from clicker.use(button)
        written.clear()
        for button in ("new_match", "name 0"):
            yield from clicker.use(button)
        yield from clicker.write("はな", pygame.TEXTEDITING)
        yield from clicker.press(pygame.K_RETURN)  # which only ends the composing
        yield from clicker.write("花子")
        for button in ("ok", "deal"):
            yield from clicker.use(button)
        yield from clicker.play_on(bot, until=lambda: "hint" in clicker.controls)
        yield from clicker.use("hint")
        yield from clicker.wait(lambda: clicker.screen.advice)
        yield from clicker.press(pygame.K_BACKSPACE)
        yield from clicker.play_on(bot, until=lambda: "play_again" in clicker.controls)
        for button in ("menu", "matches", "match 0"):
            yield from clicker.use(button)
        yield from clicker.wait(lambda: "配られた手札の運" in written)
        for _ in range(10):
            yield from clicker.use("decision")

    flags = "--rules", "local", "--players", "3", "--rounds", "2", "--opponents", "random", "--seed", "1"
    home.play(clicker, script(), *flags)
    assert {"はな", "花子の番です", "革命", "最終結果", "最善", "階級の回数"} <= set(written)
    english = {word for line in set(written) if "…" not in line for word in re.findall("[A-Za-z]{3,}", line)}
    assert english <= KEYS_AND_NAMES
    assert home.settings.language == "ja"


def test_the_terminal_follows_the_system_and_python_stays_english(home, type_in, monkeypatch, capsys):
    game = Game.from_hands(Rules(players=3), ["3C 8S KS", "4S 5S", "4D 5C"], leader=0)
    home.save(game)
    monkeypatch.setenv("LANGUAGE", "ja_JP.UTF-8")
    out = type_in(["はい", "pass", "\uff18\uff53", "help", "quit"])
    for text in ("親はパスできません", "あなたが8Sを出した", "8切り", "出せるときは必ず出す"):
        assert text in out
    with language.speaking("ja"), pytest.raises(IllegalMoveError, match="may not pass"):
        game.play("pass")
    assert "Hand:" in type_in(["y", "quit"], "--language", "en")
    assert main(["replay", str(home.path / "match.json"), "--language", "ja"]) == 0
    assert "場が流れて" in capsys.readouterr().out


def test_an_untranslated_house_rule_has_its_declared_name_and_english_help(monkeypatch):
    new = replace(DECLARATIONS["coup"], name="Omen", japanese="オーメン", help="Three 6s revolt.")
    monkeypatch.setitem(glossary.HOUSE_RULES, "coup", new)
    with language.speaking("ja"):
        assert lessons.rules_in_force(Rules(coup=True))[-1][:2] == ("オーメン", "Three 6s revolt.")


def test_english_move_names_are_the_engines():
    moves = [move for move in map(Move, range(ALL_ACTIONS)) if move.kind != "pick"]
    assert [words.move_name(move) for move in moves] == [move.name for move in moves]


def test_lines_break_without_spaces_but_not_before_a_stop():
    lines = wrapping.wrap("場が流れ、「親」は Enter です。", lambda line: len(line) <= 5)
    assert lines == ("場が流れ、", "「親」は", "Enter", "です。")
    assert wrapping.wrap("切り札は1つ", lambda line: len(line) <= 5) == ("切り札は", "1つ")
