import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from daifugo_env import Game, Rules
from daifugo_env.arena import arena, load_json
from daifugo_env.arena.play import run as runner
from daifugo_env.bots import weights_files
from daifugo_env.cli import evaluation, main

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
    assert f"Points a round above level: {expected.points.mean:+.3f}" in printed.out
    assert f"{expected.titles['Commoner']:.1%}" in printed.out
    assert f"Matches won: {expected.matches_won:.1%}" in printed.out
    assert "all-in rules without jack_back, 3 players" in printed.out
    assert "3/3" in printed.err


@pytest.mark.parametrize("contest", ["arena heuristic", "compare heuristic random"])
def test_weights_make_the_opponents_a_pool(contest, tmp_path, capsys):
    command = f"{contest} easy normal --matches 8 --json {tmp_path}/a.json --opponent-weights 3"
    assert main(command.split()) == 1
    assert "one number for each opponent" in capsys.readouterr().err
    assert main([*command.split(), "7"]) == 0
    expected = arena("heuristic", {"easy": 0.3, "normal": 0.7}, matches=8)
    assert load_json(tmp_path / "a.json").arenas[0] == expected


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
        ("arena random random --json a --csv ./a", "different files"),
        ("arena random random random", "one for each other seat"),
        ("compare random random random --margin 0.1 --matches 4", "not both"),
        ("round-robin random random --margin -1", "margin must be"),
        ("benchmark random --suite v9", "the only one is v1"),
        ("benchmark random --suite v0", "CHANGELOG.md"),
        ("benchmark random --suite v1 --track all", "choose from standard, presets, unseen"),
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
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_the_workers_and_reports_what_has_finished(stop, tmp_path):
    command = "-m daifugo_env arena random random --rounds 1 --matches 2000000 --workers 2"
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
    (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)
    out, err = process.communicate()  # The pipes stay open while any worker lives.
    assert process.returncode == 128 + stop
    assert f"stopped after {load_json(tmp_path / 'a.json').deals} of 500,000 deals" in out
    assert "Traceback" not in err


SHORT = ["arena", "tests.arena.players:Eager", "random", "--rounds=1", "--matches=12"]


def raising(error):
    def fail(*arguments):
        raise error

    return fail


def test_files_are_written_before_anything_is_printed(tmp_path, monkeypatch):
    monkeypatch.setattr(
        evaluation, "CONTESTS", evaluation.CONTESTS._replace(print=raising(OSError("no reader")))
    )
    assert main([*SHORT, f"--json={tmp_path}/a.json"]) == 1
    assert load_json(tmp_path / "a.json").deals == 3


@pytest.mark.parametrize(
    ("error", "said"), [(OSError("disk full"), "disk full"), (MemoryError(), "out of memory")]
)
def test_the_deals_outlast_an_error_in_mid_run(error, said, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(runner.Run, "_save_records", raising(error))
    assert main([*SHORT, f"--json={tmp_path}/a.json", f"--records={tmp_path}"]) == 1
    assert load_json(tmp_path / "a.json").deals == 1
    assert capsys.readouterr().err.endswith(f"daifugo arena: {said}\n")


def test_a_file_that_cannot_be_written_costs_no_other_and_no_deal(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(runner.Run, "_save_records", lambda *_: (tmp_path / "a.json").mkdir(exist_ok=True))
    assert (
        main([*SHORT, f"--json={tmp_path}/a.json", f"--csv={tmp_path}/a.csv", f"--records={tmp_path}"]) == 1
    )
    printed, (rescued,) = capsys.readouterr(), tmp_path.glob("daifugo-*/results.json")
    assert "3 deals" in printed.out
    assert "a.json" in printed.err
    assert str(rescued) in printed.err
    assert load_json(rescued).deals == 3
    assert (tmp_path / "a.csv").exists()


def test_ctrl_c_does_not_cut_the_saving_short(tmp_path, monkeypatch):
    def save(*both):
        signal.raise_signal(signal.SIGINT)
        evaluation.save_json(*both)

    monkeypatch.setattr(evaluation, "CONTESTS", evaluation.CONTESTS._replace(json=save))
    main([*SHORT, f"--json={tmp_path}/a.json"])
    assert load_json(tmp_path / "a.json").deals == 3


def test_one_deal_is_told_as_one(capsys):
    assert main(["arena", "random", "random", "--matches", "1"]) == 0
    assert "1 deal, 4 matches" in capsys.readouterr().out


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/stdout")
def test_json_on_standard_output_is_all_that_is_there(capfd):
    assert main([*SHORT, "--json=/dev/stdout"]) == 0
    printed = capfd.readouterr()
    assert json.loads(printed.out)["complete"]
    assert "3 deals" in printed.err


def test_no_file_names_the_folders_of_its_maker(tmp_path):
    bots = [tmp_path / "secret" / run / "policy.safetensors" for run in ("one", "two")]
    for path in bots:
        path.parent.mkdir(parents=True)
        shutil.copy(weights_files("easy")[0], path)
    files = {"json": tmp_path / "a.json", "csv": tmp_path / "a.csv", "plot": tmp_path / "a.svg"}
    flags = [f"--{flag}={path}" for flag, path in files.items()]
    assert main(["arena", *map(str, bots), "easy", str(bots[0]), "--matches=8", *flags]) == 0
    for text in map(Path.read_text, files.values()):
        assert "two/policy.safetensors, easy, one/policy.safetensors" in text
        assert "secret" not in text
