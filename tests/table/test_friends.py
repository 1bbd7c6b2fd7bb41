"""Several people at one screen, none of whom may be shown another's hand."""

import re

import pygame
import pytest

from daifugo_env import Game, Rules
from daifugo_env.cli import main
from daifugo_env.table import TableClosed
from daifugo_env.table.saves.match import Match
from daifugo_env.table.saves.storage import DataFolder
from daifugo_env.table.terminal.printing import WIPE
from daifugo_env.table.window.board import Board


def test_two_people_play_a_match_and_see_only_their_own_hands(person, home, bot, written, monkeypatch):
    def draw(board, frame, scene, *rest):
        if not (scene.event and scene.event.kind == "round_over"):
            shown = {index for index, seat in enumerate(scene.seats) if any(seat.hand)}
            private = [event for event, _ in scene.log if event.to is not None and any(event.cards)]
            assert shown <= set(holder)
            assert all({event.seat, event.to} & set(holder) for event in (*private, *scene.exchange))
            assert not scene.received or scene.viewer in holder
        original(board, frame, scene, *rest)

    def script():
        for button in ("level 2 down", "name 2"):
            yield from person.use(button)
        yield from person.write("KC")
        for button in ("ok", "deal"):
            yield from person.use(button)
        while True:
            yield from person.play_on(
                bot, until=lambda: {"uncover", "hint", "play_again"} & set(person.controls)
            )
            if "play_again" in person.controls:
                return
            if "uncover" in person.controls:
                yield from person.press(pygame.K_RETURN)  # the last player's, pressed twice
                holder[:] = [person.screen.scene.turn]
                yield from person.use("uncover")
            choice = person.screen.choice
            asked.add((choice.view.seat, choice.forced))
            yield from person.make(bot.act(choice.view))

    def save(folder, match):
        game = match.game
        alone = holder and not game.in_round[2 - holder[0]] and game.round == person.screen.scene.round
        if game.turn not in holder and not alone:
            holder.clear()
        saving(folder, match)

    holder, asked, original, saving = [], set(), Board.draw, DataFolder.save_match
    monkeypatch.setattr(Board, "draw", draw)
    monkeypatch.setattr(DataFolder, "save_match", save)
    flags = "--rules", "president", "--ranks", "5", "--players", "3", "--rounds", "2", "--seed", "1"
    home.play(person, script(), *flags)
    assert asked == {(0, True), (0, False), (2, True), (2, False)}  # no pass went by itself
    assert {"Pass the device to KC", "KC passed", "Player 1's turn"} <= set(written)
    assert DataFolder(home.path, pytest.fail).load_match().names == ("", "", "KC")


def test_the_terminal_is_wiped_between_hands(home, monkeypatch, capsys):
    def answer(prompt):
        print(prompt)
        if not lines:
            raise EOFError
        return lines.pop(0)

    game = Game.from_hands(Rules.preset("all-in", players=3), ["3C 7S KS", "4S 9D", "5H AH"], leader=0)
    DataFolder(home.path, pytest.fail).save_match(Match(game, ("easy", "easy"), ("Ann", "Bo", "Cy")))
    lines = ["y", "", "7S", "3C", "", "pass", ""]
    monkeypatch.setattr("builtins.input", answer)
    with pytest.raises(TableClosed):
        main(["play", "--text", "--folder", str(home.path)])
    screens = [set(re.findall("3C|KS|4S|9D|5H|AH", text)) for text in capsys.readouterr().out.split(WIPE)]
    assert screens == [set(), {"3C", "KS"}, set(), {"3C", "4S", "9D"}, set(), {"5H", "AH"}, set()]


def test_people_by_flag_are_remembered_until_opponents_are_named(home, type_in):
    assert "Pass the device to" in type_in(["quit"], "--people", " Ann ", "bot", "Bo", "--players", "3")
    assert home.settings.people[:3] == ("Ann", "", "Bo")
    type_in(["quit"], "--opponents", "random")
    assert home.settings.people[:3] == ("Ann", "", "")
