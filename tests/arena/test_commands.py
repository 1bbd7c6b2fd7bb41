import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from daifugo_env import Game, Rules
from daifugo_env.arena import arena, load_json
from daifugo_env.cli import main

ROOT = Path(__file__).parent.parent.parent


def test_arena_prints_and_saves_what_the_function_finds(tmp_path, capsys):
    files = {flag: tmp_path / "new" / f"a.{flag}" for flag in ("json", "csv")} | {"plot": tmp_path / "a.pdf"}
    command = (
        "arena heuristic random --rules all-in --players 3 --rounds 2 --no-jack-back --matches 9 --seed 5"
    )
    assert main([*command.split(), *(f"--{flag}={path}" for flag, path in files.items())]) == 0

    rules = Rules.preset("all-in", players=3, rounds=2, jack_back=False)
    expected = arena("heuristic", "random", rules, matches=9, seed=5)
    assert load_json(files["json"]) == expected
    assert files["csv"].read_text().startswith("measure,bot,")
    assert files["plot"].read_bytes().startswith(b"%PDF")
    printed = capsys.readouterr()
    assert f"Points a round above level: {expected.points}" in printed.out
    assert f"{expected.titles['Commoner']:.1%}" in printed.out
    assert "all-in rules without jack_back, 3 players" in printed.out
    assert "3/3" in printed.err


def test_replay_opens_the_records_of_a_round_robin(tmp_path, capsys):
    command = "round-robin heuristic random --rounds 1 --matches 4"
    assert main([*command.split(), f"--records={tmp_path}"]) == 0
    assert "Rating" in capsys.readouterr().out
    records = sorted(tmp_path.iterdir())
    assert len(records) == 8
    assert main(["replay", str(records[0])]) == 0
    assert str(Game.load(records[0]).moves[0]) in capsys.readouterr().out


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("arena nobody random", "unknown bot 'nobody'"),
        ("arena random random --players 9", "players must be"),
        ("arena random random --plot a.txt", "must end in one of .png"),
        ("arena random random --json .", "is a folder"),
        ("round-robin random", "at least two"),
        ("benchmark random --deals 1", "deals must be"),
    ],
)
def test_bad_input_gets_one_line_before_anything_is_played(command, cause, capsys):
    assert main(command.split()) == 1
    printed = capsys.readouterr()
    assert (printed.out, len(printed.err.splitlines())) == ("", 1)
    assert cause in printed.err


def test_a_failing_bot_is_named_and_the_finished_deals_are_kept(tmp_path, capsys):
    bot = "tests.arena.players:FearsFullHands"
    assert (
        main(["arena", bot, "random", "--rounds=1", f"--records={tmp_path}", f"--json={tmp_path}/a.json"])
        == 1
    )
    printed = capsys.readouterr()
    assert f"{bot} raised ZeroDivisionError" in printed.err
    assert str(*tmp_path.glob("daifugo-failure-*")) in printed.err
    assert f"stopped after {load_json(tmp_path / 'a.json').deals} of 400 deals" in printed.out


@pytest.mark.skipif(os.name != "posix", reason="signals a process group")
def test_ctrl_c_stops_the_workers_and_reports_what_has_finished(tmp_path):
    command = "-m daifugo_env arena random random --rounds 1 --matches 20000 --workers 2"
    process = subprocess.Popen(
        [sys.executable, *command.split(), f"--records={tmp_path}", f"--json={tmp_path}/a.json"],
        cwd=ROOT,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # background jobs ignore it
    )
    while process.poll() is None and not any(tmp_path.glob("*deal0001*")):
        time.sleep(0.05)
    os.killpg(process.pid, signal.SIGINT)
    out, err = process.communicate()  # The pipes stay open while any worker lives.
    assert process.returncode == 130
    assert f"stopped after {load_json(tmp_path / 'a.json').deals} of 5,000 deals" in out
    assert "Traceback" not in err


def test_one_deal_is_told_as_one(capsys):
    assert main(["arena", "random", "random", "--matches", "1"]) == 0
    assert "1 deal, 4 matches" in capsys.readouterr().out
