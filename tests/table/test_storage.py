import json
import shutil
from pathlib import Path

import pytest

from daifugo_env import Game, Rules
from daifugo_env.table.match import Match
from daifugo_env.table.settings import Settings
from daifugo_env.table.storage import DataFolder

SAMPLES = Path(__file__).parents[1] / "samples"
DAMAGE = {
    "empty": lambda text: "",
    "cut off": lambda text: text[: len(text) // 2],
    "newer": lambda text: text.replace('"version": 1', '"version": 99', 1),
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
    assert (match.opponents, match.game.round, match.game.phase) == (("easy", "hard"), 1, "exchange")
    assert (settings.rules.name, settings.opponents, settings.speed) == ("all-in", ("easy", "hard"), "fast")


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
