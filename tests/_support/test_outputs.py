"""No output replaces an input, however either is spelled."""

import os
import shutil
from pathlib import Path

import pytest

from daifugo_env.arena import arena, save_csv, save_json, save_plot
from daifugo_env.bots import weights_files
from daifugo_env.cli import main

pytestmark = pytest.mark.skipif(os.name != "posix", reason="makes links")
FILE = "runs/a.safetensors"


@pytest.fixture(autouse=True)
def inputs_are_left_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.syspath_prepend(tmp_path)
    Path("runs").mkdir()
    shutil.copy(weights_files("easy")[0], FILE)
    Path("kept_bot.py").write_text("from tests.arena.players import Eager\n")
    Path("link.png").symlink_to(FILE)
    Path("folder").symlink_to("runs")
    Path("hard.json").hardlink_to(FILE)
    before = [(tmp_path / name).read_bytes() for name in (FILE, "kept_bot.py")]
    yield
    assert [(tmp_path / name).read_bytes() for name in (FILE, "kept_bot.py")] == before


@pytest.mark.parametrize(
    "command",
    [
        f"arena {FILE} easy --json {FILE}",
        f"arena easy {FILE} --csv ./runs/../{FILE}",
        f"arena easy easy {FILE} --opponent-weights 1 1 --json new/../{FILE}",
        f"arena ~/{FILE} easy --json folder/a.safetensors",
        f"arena folder/a.safetensors easy --records {FILE}",
        f"compare easy {FILE} easy --plot link.png",
        f"round-robin easy {FILE} --json hard.json",
        f"benchmark {FILE} --json {FILE}",
        "arena kept_bot:Eager easy --json kept_bot.py",
    ],
)
def test_a_command_is_refused_before_it_plays(command, capsys):
    assert main(command.split()) == 1
    printed = capsys.readouterr()
    assert (printed.out, len(printed.err.splitlines())) == ("", 1)
    assert "would replace the input" in printed.err


@pytest.mark.parametrize("save", [save_json, save_csv, save_plot])
def test_a_function_is_refused_even_from_another_folder(save, monkeypatch):
    result = arena("easy", {FILE: 1, "normal": 1}, matches=1)
    monkeypatch.chdir("runs")
    with pytest.raises(ValueError, match="would replace the input"):
        save(result, "../link.png")


def test_earlier_results_may_be_replaced():
    Path("a.json").write_text("earlier")
    assert main(["arena", FILE, "easy", "--matches=1", "--json=a.json"]) == 0
    assert "daifugo-results" in Path("a.json").read_text()
