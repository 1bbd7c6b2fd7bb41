import io
import json
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pygame
import pytest
from helpers import as_written_now

from daifugo_env import Game, Rules, load_bot
from daifugo_env.cli import main
from daifugo_env.table.coach.rounds import Helped
from daifugo_env.table.coach.stored import to_list
from daifugo_env.table.saves.library import Library
from daifugo_env.table.saves.match import Match
from daifugo_env.table.saves.settings import Settings
from daifugo_env.table.saves.storage import DataFolder

SAMPLES = Path(__file__).parents[1] / "samples"
DAMAGE = {
    "empty": lambda text: "",
    "cut off": lambda text: text[: len(text) // 2],
    "another format": lambda text: "[1, 2]",
    "a bad rule": lambda text: text.replace('"players": 3', '"players": 9'),
    "a bad bot": lambda text: text.replace('"easy"', "7"),
    "no content": lambda text: json.dumps({key: json.loads(text)[key] for key in ("format", "version")}),
}


def test_the_samples_open(tmp_path):
    for name in ("match", "settings"):
        shutil.copy(SAMPLES / f"{name}-v1.json", tmp_path / f"{name}.json")
    folder = DataFolder(tmp_path, pytest.fail)
    match, settings = folder.load_match(), folder.load_settings()
    assert (match.opponents, match.game.round, match.game.phase) == (("easy-v1", "hard-v1"), 1, "exchange")
    assert (settings.rules.name, settings.opponents, settings.speed) == ("all-in", match.opponents, "fast")


def test_a_bare_name_means_the_first_releases_bot_in_its_files_alone(home, type_in, monkeypatch):
    home.path.mkdir()
    for name in ("match", "settings"):
        text = (SAMPLES / f"{name}-v1.json").read_text()
        (home.path / f"{name}.json").write_text(
            text.replace('"easy"', '"Easy"').replace('"hard"', '"random"')
        )
    seated = []
    monkeypatch.setattr(
        "daifugo_env.table.flow.as_bot", lambda name, seed: seated.append(name) or load_bot("random", seed)
    )
    for _ in range(2):  # the second time, from the files as this version wrote them again
        assert "against Easy v1, Random v0" in " ".join(type_in(["y", "quit"]).split())
    assert (seated, home.settings.opponents) == (["easy-v1", "random-v0"] * 2, ("easy-v1", "random-v0"))
    type_in(["y", "quit"], "--opponents", "easy")
    assert DataFolder(home.path, pytest.fail).load_match().opponents == ("easy", "easy")


def test_the_second_versions_samples_open(tmp_path):
    for name in ("match", "settings"):
        shutil.copy(SAMPLES / f"{name}-v2.json", tmp_path / f"{name}.json")
    folder = DataFolder(tmp_path, pytest.fail)
    match, settings = folder.load_match(), folder.load_settings()
    assert ([seat.name for seat in match.seats], match.bots) == (["Ann", "Aiko", "はな"], {1: "easy"})
    assert (settings.rule_sets, settings.language) == ({"金曜日": Rules(coup=True)}, "ja")
    assert (settings.people[2], settings.auto_pass, settings.by_suit) == ("はな", False, True)


def test_the_third_versions_samples_open(tmp_path):
    for name in ("match", "settings"):
        shutil.copy(SAMPLES / f"{name}-v3.json", tmp_path / f"{name}.json")
    folder = DataFolder(tmp_path, pytest.fail)
    assert list(folder.load_settings().practised.values()) == [False, True]
    assert (folder.load_match().game.orders, folder.load_match().hints) == ([[2, 3, 1, 0]], True)
    match, review = Library(folder).open(Path(shutil.copy(SAMPLES / "match-v3-reviewed.json", tmp_path)))
    assert (match.game.moves, review.helped) == (folder.load_match().game.moves, Helped((4,), (64,)))
    assert round(review.account(review.rounds[0], 0).mistakes, 2) == -1.21
    assert sum(option.forced for ranking in review.rankings.values() for option in ranking) == 0


def test_the_fourth_versions_sample_opens(tmp_path):
    path = Path(shutil.copy(SAMPLES / "match-v4-reviewed.json", tmp_path))
    match, review = Library(DataFolder(tmp_path, pytest.fail)).open(path)
    assert (len(match.game.orders), match.helped) == (2, Helped())
    assert to_list(review) == json.loads(path.read_bytes())["review"]
    assert max(map(len, review.rankings.values())) > 4  # with the good moves that are not shown


def test_game_load_opens_the_tables_save():
    data = json.loads((SAMPLES / "match-v1.json").read_text())
    assert Game.load(SAMPLES / "match-v1.json").to_dict() == as_written_now(data["game"])


def test_the_file_is_the_whole_match_after_every_move(home, bot, monkeypatch):
    match, path = Match(Game(Rules.preset("local", rounds=3), 1), ("easy",) * 3), home.path / "match.json"
    folder, game, to_dict = DataFolder(home.path, pytest.fail), match.game, Game.to_dict
    with folder.locked():
        folder.save_match(match)
        monkeypatch.setattr(Game, "to_dict", lambda _: pytest.fail("the whole match was gone through"))
        while game.turn is not None:
            game.play(bot.act(game.view(game.turn)))
            folder.save_match(match)
            assert json.loads(path.read_bytes())["game"] == to_dict(game)
    assert Game.load(path).moves == game.moves


@pytest.mark.parametrize("meddle", [Path.unlink, lambda path: path.write_text("{}")])
def test_a_save_that_was_removed_or_changed_is_written_afresh(home, meddle):
    match, folder = Match(Game(seed=0), ("easy",) * 3), DataFolder(home.path, pytest.fail)
    folder.save_match(match)
    meddle(home.path / "match.json")
    match.game.play(match.game.legal_moves()[0])
    folder.save_match(match)
    assert home.game.moves == match.game.moves


@pytest.mark.parametrize("flags", [[], ["--text"]])
def test_a_second_table_is_turned_away_and_changes_nothing(home, capsys, type_in, flags):
    with DataFolder(home.path, pytest.fail).locked():
        assert main(["play", "--folder", str(home.path), "--rules", "simple", *flags]) == 1
        assert "another table is open" in capsys.readouterr().err
        assert [path.name for path in home.path.iterdir()] == ["table.lock"]
    assert "Round 1" in type_in(["quit"], "--opponents", "random")


@pytest.fixture
def made(monkeypatch, bot):
    """A bot for each time that the factory `guest:make` was run."""
    bots = []
    monkeypatch.setitem(sys.modules, "guest", SimpleNamespace(make=lambda: bots.append(bot) or bot))
    return bots


def store(home, name, opponent):
    folder = DataFolder(home.path, pytest.fail)
    if name == "match":
        folder.save_match(Match(Game(seed=0), (opponent,) * 3))
    else:
        folder.load_settings().update(levels=(opponent,) * 4)


@pytest.mark.parametrize("name", ["match", "settings"])
def test_the_terminal_runs_stored_code_only_after_a_yes(home, made, type_in, monkeypatch, capsys, name):
    store(home, name, "guest:make")
    monkeypatch.setattr(sys, "stdin", io.StringIO("\n\n"))
    assert main(["play", "--text", "--folder", str(home.path)]) == 0
    assert "guest:make. That runs Python code" in capsys.readouterr().out
    assert not made
    type_in(["y", "y", "quit"])
    assert made


@pytest.mark.parametrize(("name", "buttons"), [("match", ["continue"]), ("settings", ["new_match", "deal"])])
def test_the_window_runs_stored_code_only_after_a_yes(clicker, home, made, written, name, buttons):
    def script():
        for button in buttons:
            yield from clicker.use(button)
        yield from clicker.wait(lambda: "run" in clicker.controls)
        assert "guest:make" in " ".join(written)
        yield from clicker.press(pygame.K_RETURN)
        yield from clicker.wait(lambda: "quit" in clicker.controls)
        assert not made
        for button in (*buttons, "run"):
            yield from clicker.use(button)
        yield from clicker.wait_for_turn()

    store(home, name, "guest:make")
    home.play(clicker, script())
    assert made


def test_code_named_on_the_command_line_needs_no_question(made, type_in):
    assert "Run it?" not in type_in(["quit"], "--opponents", "guest:make")
    assert made


@pytest.mark.parametrize("opponent", ["\x1b[2J", "\x9b2J\0.safetensors", "a:b\x1b]0;x\x07", "\ud800"])
def test_a_stored_names_escape_codes_are_spelt_out(home, monkeypatch, capsys, opponent):
    store(home, "match", opponent)
    monkeypatch.setattr(sys, "stdin", io.StringIO("y\n"))
    assert main(["play", "--text", "--folder", str(home.path)]) == 1
    assert main(["replay", str(home.path / "match.json")]) == 0
    assert "".join(capsys.readouterr()).replace("\n", "").isprintable()


@pytest.mark.parametrize("name", ["match", "settings"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_set_aside(tmp_path, name, damage):
    content, warnings = DAMAGE[damage]((SAMPLES / f"{name}-v1.json").read_text()), []
    folder = DataFolder(tmp_path, warnings.append)
    for number in (1, 2):
        (tmp_path / f"{name}.json").write_text(content)
        assert (folder.load_match(), folder.load_settings()) == (None, Settings())
        assert f"set aside as {name}.damaged-{number}.json" in warnings[number - 1]
    assert [path.read_text() for path in tmp_path.iterdir()] == [content, content]


@pytest.mark.parametrize(("name", "versions"), [("match", 1), ("match", 2), ("settings", 1)])
def test_a_newer_release_s_file_is_left_for_it(home, type_in, name, versions):
    """The second version in a match is that of its game."""
    parts = (SAMPLES / f"{name}-v1.json").read_text().split('"version": 1')
    content = '"version": 1'.join(parts[:versions]) + '"version": 99' + '"version": 1'.join(parts[versions:])
    home.path.mkdir()
    (home.path / f"{name}.json").write_text(content)
    printed = type_in(["quit"], "--opponents", "heuristic")
    unwrapped = " ".join(printed.split())  # where its lines break depends on the folder's name
    assert "so upgrade to open it. It stays as it is" in unwrapped
    assert (home.path / f"{name}.json").read_text() == content
    assert not list(home.path.glob("*damaged*"))


def test_a_damaged_file_that_will_not_move_is_not_overwritten(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(Path, "rename", refuse)
    (tmp_path / "match.json").write_text("{")
    folder = DataFolder(tmp_path, (warnings := []).append)
    assert folder.load_match() is None
    folder.save_match(Match(Game(Rules(players=3)), ("easy", "easy")))
    assert (tmp_path / "match.json").read_text() == "{"
    assert "nothing is saved over it" in warnings[0]


def test_the_window_tells_of_a_damaged_file(clicker, home, written):
    home.path.mkdir()
    (home.path / "match.json").write_text("{")
    home.play(clicker, clicker.use("ok"))
    assert "match.damaged-1.json" in " ".join(written)


def test_play_goes_on_where_nothing_can_be_written(clicker, home, bot, written):
    def script():
        yield from clicker.use("ok")
        yield from clicker.use("deal")
        yield from clicker.play_on(bot, until=lambda: "standings" in clicker.controls)

    home.path.write_text("a file where the folder should be")
    home.play(clicker, script(), "--opponents", "random", "random", "--rounds", "1", "--seed", "0")
    assert any(line.startswith("Cannot save in") for line in written)
