"""Escape, names and numbers: the small things that a player expects of every screen."""

import shutil
from pathlib import Path

import pygame
import pytest
from rich.cells import cell_len

from daifugo_env import Game, Rules
from daifugo_env.cli import main
from daifugo_env.table.saves.match import Match
from daifugo_env.table.saves.storage import DataFolder
from daifugo_env.table.scenes.scene import Scene, Seat, named_seats, numbered_scenes, seats_for
from daifugo_env.table.text.language import speaking
from daifugo_env.table.text.words import level_name
from daifugo_env.table.window import loop
from daifugo_env.table.window.screens.results import Results
from daifugo_env.table.window.screens.rule_list import ROWS

SAMPLE = Path(__file__).parents[1] / "samples/match-v2-reviewed.json"


def played(hands, moves=(), preset="simple", **changes):
    game = Game.from_hands(Rules.preset(preset, players=3, **changes), hands, leader=0)
    for move in moves:
        game.play(move)
    return game


def test_a_rounds_result_can_be_left(person, home, bot):
    def script():
        yield from person.use("continue")
        yield from person.play_on(bot, until=lambda: "next_round" in person.controls)
        for button in ("leave", "stay"):
            yield from person.use(button)
        assert isinstance(person.screen, Results)
        for button in ("leave", "leave"):
            yield from person.use(button)
        assert "continue" in person.controls

    home.save(played(["3C", "4S", "5D 6D"]))
    home.play(person, script())


def test_the_last_friend_keeps_the_device_and_escape_opens_nobodys_review(clicker, home, bot):
    def script():
        yield from clicker.use("continue")
        while "review" not in clicker.controls:
            yield from clicker.play_on(bot, lambda: {"uncover", "review"} & set(clicker.controls))
            if "uncover" in clicker.controls:
                takers.append(clicker.screen.scene.turn)
                yield from clicker.use("uncover")
        yield from clicker.use("review")
        yield from clicker.press(pygame.K_ESCAPE)
        assert isinstance(clicker.screen, Results)

    takers, game = [], played(["3C", "4S 6S 9S JS", "5D 7D TD QD"])
    DataFolder(home.path, pytest.fail).save_match(Match(game, ("easy", "easy"), ("Ann", "Bo", "")))
    home.play(clicker, script())
    assert takers == [0, 1]
    assert len(home.game.moves) > 5


def test_the_best_known_rules_come_first_and_a_named_set_goes_by_its_name(clicker, home, written):
    def script():
        for button in ("new_match", "change", "revolution", "rule_sets", "add"):
            yield from clicker.use(button)
        yield from clicker.write("Fridays")
        for button in ("ok", "close"):
            yield from clicker.use(button)
        assert clicker.screen._preset == "Fridays"
        written.clear()
        yield from clicker.use("deal")
        yield from clicker.wait_for_turn()
        assert "Fridays" in written
        assert not {"Custom rules", "Revolution", "Off", "Direction"} & set(written)

    home.play(clicker, script())
    assert ROWS[0].fields[:2] == ["revolution", "eight_cut"]


@pytest.mark.parametrize("language", ["en", "ja"])
def test_no_two_seats_have_the_same_badge(language):
    with speaking(language):
        you, aiko, *others = named_seats(5)
        for first in (you, Seat("Ann"), Seat("あきら")):
            scene = Scene(Rules(players=5), (first, aiko, *others), 0)
            assert len({scene.badge(seat) for seat in range(5)}) == 5


@pytest.mark.parametrize("desktop", [(800, 480), (640, 480), (1024, 600), (1366, 768), (1920, 1080)])
def test_the_window_fits_the_screen_with_its_title_bar(monkeypatch, desktop):
    monkeypatch.setattr(pygame.display, "get_desktop_sizes", lambda: [desktop])
    window = loop.Window()
    sizes = window.native.size, window.native.minimum_size
    window.close()
    assert all(width <= desktop[0] and height + 30 <= desktop[1] for width, height in sizes)


def test_a_weights_file_goes_by_its_stem():
    assert [*map(level_name, ("runs/a/mine.safetensors", "runs/a/mine.ONNX"))] == ["mine", "mine"]


@pytest.mark.parametrize(("answer", "tag"), [("6S 6H", "Suit lock ♠♥"), ("6S 6D", "Partial lock ♠")])
def test_only_a_partial_lock_is_called_one(clicker, home, written, answer, tag):
    def script():
        yield from clicker.use("continue")
        yield from clicker.wait_for_turn()

    hands = ["4S 4H KS KH", "6S 6H 6D", "9D"]
    home.save(played(hands, ["4S 4H", answer, "pass"], suit_lock=True, partial_lock=True))
    home.play(clicker, script())
    assert {line for line in written if " lock " in line} == {tag}


def test_moves_are_counted_from_each_rounds_first(capsys):
    scenes = numbered_scenes(Game.load(SAMPLE), seats_for(4), None)
    firsts = {}
    for number, scene in scenes:
        if scene.event and scene.event.move:
            firsts.setdefault(scene.round, number)
    assert list(firsts.values()) == [1] * 4
    assert main(["replay", str(SAMPLE)]) == 0
    assert capsys.readouterr().out.count("\n    1  ") == 4


@pytest.mark.parametrize("language", ["en", "ja"])
def test_review_takes_a_folder_and_fits_the_terminal(home, type_in, monkeypatch, capsys, language):
    home.set(language=language)
    shutil.copy(SAMPLE, home.path / "match.json")
    assert main(["review", "--folder", str(home.path)]) == 0
    wide = capsys.readouterr().out
    monkeypatch.setenv("COLUMNS", "72")
    assert main(["review", "--folder", str(home.path)]) == 0
    narrow = capsys.readouterr().out
    assert ("Luck of the deal" in narrow) == (language == "en")
    assert language == "ja" or narrow.split() == wide.split()
    printed = narrow + type_in(["help", "moves", "hint"], "--rules", "local").replace(": ", ":\n")
    assert max(map(cell_len, printed.splitlines())) < 72
