"""The flags of `daifugo play`, its terminal game, and `daifugo replay`."""

import io
import subprocess
import sys
from pathlib import Path

import pygame
import pytest

from daifugo_env import Game, Rules
from daifugo_env.cli import main
from daifugo_env.table.saves.storage import DataFolder

SAVED_MATCH = Path(__file__).parents[1] / "samples/match-v1.json"


def position(hand):
    rules = Rules.preset("all-in", players=3)
    return Game.from_hands(rules, [hand, "4S 5S 6D", "4D 5C 6C"], leader=0)


@pytest.mark.parametrize("rules", ["local", "Party --players 2", "mini"])
def test_a_whole_match_in_the_terminal(home, bot, monkeypatch, capsys, rules):
    def answer(prompt):
        if prompt.startswith(("Play again", "Enter to go on", "That is")):
            return {"P": "n", "E": "review", "T": "y"}[prompt[0]]
        return str(bot.act(home.game.view(0)))

    monkeypatch.setattr("builtins.input", answer)
    flags = ["--rules", *rules.split(), "--opponents", "random", "--rounds", "2", "--seed", "1"]
    assert main(["play", "--text", "--folder", str(home.path), *flags]) == 0
    out = capsys.readouterr().out
    assert home.game.phase == "over"
    assert out.count("Luck of the deal") == 2
    assert " the match\n" in out


def test_mistakes_and_commands_in_the_terminal(home, type_in):
    home.save(position("3C 3D 7H 8H KS JK"))
    out = type_in(
        ["", "zz", "pass", "7h 8h jk", "moves", "hint", "help", "7♥ joker", "3c 3d ks", "3c, 3d", "quit"]
    )
    for text in ("not a card", "may not pass", "JK=6H 7H 8H or", "best", "Daihinmin", "too many"):
        assert text in out
    assert list(map(str, home.game.moves[:3])) == ["7H JK", "pick 3C", "pick 3D"]
    assert "6C" not in out.replace("6S 6H 6D 6C", "")  # the help's example


def test_the_terminal_warns_of_a_foul_and_asks_before_replacing(home, type_in):
    home.save(game := position("2S"))
    assert "forbidden finish" in type_in(["y", "2S", "n"])
    assert "Start a new match?" in type_in(["n"])
    assert home.game.to_dict() == game.to_dict()


def test_ranks_are_typed_to_bomb_and_the_replay_tells_of_it(home, type_in, capsys):
    rules = Rules.preset("local", players=3, blind=1)
    home.save(Game.from_hands(rules, ["3C 9C QS QH QD", "4S 5S 6D", "TD 5C 6C"], leader=0, blind="AS"))
    out = type_in(["y", "qs qh qd", "x", "3 4 5 6", "name 3", "10,", "quit"])
    for text in ("name takes one rank", "choose 3 ranks", "Botan lost TD to the bomb", "bombed: 3 10"):
        assert text in out
    assert "AS" not in out
    assert main(["replay", str(home.path / "match.json")]) == 0
    out = capsys.readouterr().out
    assert "AS" not in out
    for text in ("3  You bombed the 10s", "4  You stopped bombing"):
        assert text in out


def test_names_in_any_letter_case_and_presets_with_a_size_of_their_own(home, type_in):
    def chosen(*flags):
        type_in(["quit"], *flags)
        return DataFolder(home.path, pytest.fail).load_settings()

    assert chosen("--rules", "All_In", "--players", "5", "--opponents", "Easy").opponents == ("easy",) * 4
    assert chosen("--rules", "MINI").rules == Rules.preset("mini")
    assert chosen("--coup").rules == Rules.preset("mini", coup=True)
    assert chosen("--rules", "Standard", "--players", "5").rules.players == 5
    assert chosen("--rules", "Custom").rules == Rules.preset("mini", coup=True)


class Cheat:
    def act(self, view):
        return "2S 2H 2D 2C"


def test_a_bot_that_breaks_the_rules_is_named_and_the_match_kept(home, monkeypatch, capsys):
    monkeypatch.setattr("daifugo_env.table.flow.as_bot", lambda name, seed: Cheat())
    monkeypatch.setattr(sys, "stdin", io.StringIO("y\n3C\n"))
    home.save(position("3C KS"))
    assert main(["play", "--text", "--folder", str(home.path)]) == 1
    assert "the bot heuristic moved illegally" in capsys.readouterr().err
    assert list(map(str, home.game.moves)) == ["3C"]


def test_flags_are_remembered(home, type_in):
    type_in(
        ["quit"], "--rules", "simple", "--five-skip", "--opponents", "random", "heuristic", "--rounds", "7"
    )
    type_in(["quit"], "--rules", "all-in", "--speed", "slow", "--sound")
    type_in(["quit"], "--rules", "custom")
    settings = DataFolder(home.path, pytest.fail).load_settings()
    assert settings.rules == Rules.preset("simple", five_skip=True, players=3, rounds=7)
    assert (settings.opponents, settings.speed, settings.sound) == (("random", "heuristic"), "slow", True)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--opponents nobody", "unknown bot 'nobody'"),
        ("--opponents easy easy --players 5", "does not fit 2 opponents"),
        ("--opponents easy easy easy easy easy", "at most 4"),
        ("--rules poker", "unknown preset"),
        ("--rules mini --players 4", "4 players need at least 8 cards"),
        ("--people Ann ann", "the name ann is taken"),
        ("--people A B C --players 2", "names 3 seats"),
        ("--save-rules Party", "the name Party is taken"),
        ("--rounds 0", "rounds must be"),
        ("--seed -1", "seed must be"),
    ],
)
def test_a_bad_flag_is_named_and_not_remembered(home, capsys, flags, cause):
    assert main(["play", "--folder", str(home.path), *flags.split()]) == 1
    assert cause in capsys.readouterr().err
    assert not home.path.exists()


def test_with_no_display_the_text_flag_is_named(home, monkeypatch, capsys):
    pygame.quit()
    monkeypatch.setenv("SDL_VIDEODRIVER", "none-such")
    assert main(["play", "--folder", str(home.path)]) == 1
    assert "no display" in (error := capsys.readouterr().err)
    assert "--text" in error


def test_the_terminal_commands_do_without_pygame():
    code = "import sys; from daifugo_env.cli import play, replay, review; sys.exit('pygame' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_replay_prints_deals_and_moves(tmp_path, capsys):
    game = position("3C 3D")
    game.play("3C")
    game.save(tmp_path / "game.json")
    assert main(["replay", str(tmp_path / "game.json")]) == 0
    out = capsys.readouterr().out
    assert "Player 2 got 4D 5C 6C" in out
    assert "1  Player 0 played 3C" in out


def test_replay_opens_the_tables_own_save(capsys):
    assert main(["replay", str(SAVED_MATCH)]) == 0
    assert "Round 2 of 2\n       You got" in capsys.readouterr().out


@pytest.mark.parametrize(("content", "cause"), [("{", "cut off"), ('{"format": "daifugo-match"}', "version")])
def test_replay_names_damage(tmp_path, capsys, content, cause):
    (path := tmp_path / "game.json").write_text(content)
    assert main(["replay", str(path)]) == 1
    assert cause in capsys.readouterr().err


def test_replay_steps_forward_and_back_with_open_hands(person):
    def script():
        start = person.screen.scene
        assert all(all(seat.hand) for seat in start.seats)
        assert "back" not in person.controls
        yield from person.use("forward")
        assert len(person.screen.scene.trick) == 1
        yield from person.use("back")
        assert person.screen.scene == start
        yield from person.use("next_round")
        assert (person.screen.scene.round, person.screen.scene.event.kind) == (1, "deal")
        yield from person.use("end")
        assert "forward" not in person.controls
        yield from person.use("start")
        assert person.screen.scene == start
        yield from person.use("close")

    person.script = script()
    assert main(["replay", str(SAVED_MATCH), "--window"]) == 0
