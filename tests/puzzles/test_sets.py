import json
import shutil
from collections import Counter
from pathlib import Path

import pytest

from daifugo_env import PRESETS, BadFileError, IllegalMoveError, Rules, load_bot, puzzles
from daifugo_env._support.files import FolderInUseError, locked
from daifugo_env.bots import loading
from daifugo_env.cli import main
from daifugo_env.puzzles import load_puzzles, make_puzzles, making

SAMPLE = Path(__file__).parents[1] / "samples" / "puzzles-v1.json"
SMALL = Rules(ranks=4, rounds=2)


def test_the_shipped_sets_are_whole_and_small():
    assert sum(path.stat().st_size for path in Path(puzzles.__file__).parent.glob("*.json")) < 3_000_000
    others = {name for name, rules in PRESETS.items() if rules.players == 4} - {"standard"}
    for name, presets in (("standard", {"standard"}), ("house", others)):
        shipped = load_puzzles(name)
        assert len({puzzle.view for puzzle in shipped}) == len(shipped) == 1000
        assert {puzzle.view.rules.name for puzzle in shipped} == presets
        assert min(Counter(puzzle.kind for puzzle in shipped).values()) >= 20


def test_a_file_that_is_named_like_a_shipped_set_is_not_passed_over(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(SAMPLE, "house")
    with pytest.raises(ValueError, match=r"write \./house for the file"):
        load_puzzles("house")
    assert len(load_puzzles("./house")) == len(load_puzzles(Path("house"))) == 12
    Path("standard").mkdir()  # which cannot be a set
    assert len(load_puzzles("standard")) == 1000


def test_a_puzzle_grades_each_legal_move():
    for puzzle in load_puzzles(SAMPLE):
        assert list(puzzle.points) == list(puzzle.errors) == puzzle.view.legal_moves()
        assert min(map(puzzle.loss, puzzle.points)) == puzzle.loss(str(puzzle.best)) == 0
        assert puzzle.is_best(puzzle.best)
        with pytest.raises(IllegalMoveError):
            puzzle.loss("name 3")


def test_a_stopped_run_goes_on_to_the_same_set(tmp_path, monkeypatch):
    whole = make_puzzles(tmp_path / "whole.json", [SMALL, "mini"], 4, seed=3, effort=0.1)
    assert [puzzle.view.rules for puzzle in whole] == [SMALL, PRESETS["mini"]] * 2
    assert whole.judge.startswith("expert-v")
    grade, graded = making._Grading.__call__, []

    def stopping(task):
        graded.append(task.number)
        if len(graded) == 4:
            raise KeyboardInterrupt
        return grade(task)

    monkeypatch.setattr(making._Grading, "__call__", stopping)
    with pytest.raises(KeyboardInterrupt):
        make_puzzles(path := tmp_path / "parts.json", [SMALL, "mini"], 4, seed=3, effort=0.1)
    assert load_puzzles(path)[:] == whole[:3]
    make_puzzles(path, [SMALL, "mini"], 4, effort=0.1)
    assert graded == [0, 1, 2, 3, 3]
    assert load_puzzles(path).digest == whole.digest
    assert path.read_bytes() == (tmp_path / "whole.json").read_bytes()
    assert sorted(each.name for each in tmp_path.iterdir()) == ["parts.json", "whole.json"]


def test_a_set_keeps_its_judge_when_the_bare_name_moves_on(tmp_path, monkeypatch):
    def make(name, count, *flags):
        words = ["--make", str(tmp_path / name), "--count", str(count), *flags]
        return main(["puzzles", "--rules", "mini", "--effort", "0.1", "--seed", "3", *words])

    assert make("whole", 3) == make("parts", 1) == 0
    first_judge = load_puzzles(tmp_path / "parts").judge
    expert, later_copies = loading._SHIPPED[first_judge], []

    def later_expert(files, seed):
        later_copies.append(seed)
        return expert.make(files, seed)

    monkeypatch.setitem(loading._SHIPPED, "expert-v99", expert._replace(make=later_expert))
    monkeypatch.setitem(loading._LATEST, "expert", "expert-v99")

    assert make("parts", 3, "--judge", "expert-v99") == 1
    later_copies.clear()
    assert make("parts", 3) == 0
    assert (tmp_path / "parts").read_bytes() == (tmp_path / "whole").read_bytes()
    assert later_copies == [0]  # to check the name, and never to grade
    assert make("new", 1) == 0
    assert load_puzzles(tmp_path / "new").judge == "expert-v99"


def test_the_shipped_sets_name_their_judge_and_their_players_by_version():
    page = (Path(__file__).parents[2] / "docs/puzzles.md").read_text(encoding="utf-8")
    section = page.partition("## The sets")[2].partition("\n## ")[0]
    for name in ("standard", "house"):
        assert load_puzzles(name).judge == "expert-v1"
    assert "--judge expert-v1" in section
    for player in making.PLAYERS:
        assert player in loading._SHIPPED
        assert f"`{player}`" in section


def test_the_command_makes_puzzles_that_a_new_analysis_agrees_with(tmp_path, capsys):
    flags = f"--make {tmp_path}/new/set.json --rules House --ranks 4 --count 6 --effort 0.1 --seed 9"
    assert main(["puzzles", *flags.split()]) == 0
    assert "has 6 puzzles, model-labelled by expert-v" in capsys.readouterr().out
    made = load_puzzles(tmp_path / "new/set.json")
    assert [each.view.rules for each in made] == [Rules.preset(name, ranks=4) for name in making.HOUSE]
    for puzzle in made:
        for prospect in load_bot("expert", 1).analyse(puzzle.view, effort=0.1):
            assert puzzle.points[prospect.moves[0]] == pytest.approx(prospect.points, abs=0.4)


def test_sets_without_a_seed_differ(tmp_path):
    first, second = (make_puzzles(tmp_path / name, "mini", 1, effort=0.1) for name in "ab")
    assert first.digest != second.digest


def test_a_file_that_is_not_this_run_s_is_left_alone(tmp_path):
    shutil.copy(SAMPLE, path := tmp_path / "set.json")
    with pytest.raises(ValueError, match="was begun with the "):
        make_puzzles(path, "mini", 100, effort=0.1)
    with locked(tmp_path / ".set.json.lock", ""), pytest.raises(FolderInUseError, match="another run"):
        make_puzzles(path)
    assert path.read_bytes() == SAMPLE.read_bytes()
    (notes := tmp_path / "notes.json").write_text("{}")
    with pytest.raises(BadFileError, match="not a daifugo-puzzles file"):
        make_puzzles(notes)
    assert notes.read_text() == "{}"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_set_that_an_editor_saved_again_is_the_same(tmp_path, encoding):
    text = json.dumps(json.loads(SAMPLE.read_text()), indent=2, sort_keys=True).replace("\n", "\r\n")
    (path := tmp_path / SAMPLE.name).write_bytes(text.encode(encoding))
    assert load_puzzles(path).digest == load_puzzles(SAMPLE).digest


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data.update(version=2), "newer daifugo-env"),
        (lambda data: data.update(puzzles=[]), "the number of puzzles must be"),
        (lambda data: data["puzzles"][2].pop("moves"), "puzzle 2: the field 'moves' is missing"),
        (lambda data: data["puzzles"][1]["moves"].popitem(), "puzzle 1: its moves are not the legal ones"),
        (lambda data: data["puzzles"][0]["game"]["rounds"][0]["moves"].append("name 3"), "puzzle 0: round"),
        (
            lambda data: next(iter(data["puzzles"][3]["moves"].values())).insert(0, 1),
            "puzzle 3: .* two numbers",
        ),
        (lambda data: next(iter(data["puzzles"][3]["moves"].values())).__setitem__(0, 9), "two numbers"),
    ],
)
def test_a_damaged_set_is_refused_with_the_cause(tmp_path, damage, cause):
    damage(data := json.loads(SAMPLE.read_text()))
    (path := tmp_path / "set.json").write_text(json.dumps(data))
    with pytest.raises(BadFileError, match=cause):
        load_puzzles(path)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "name one bot"),
        ("easy easy easy", "name one bot"),
        ("easy --set nowhere", "there are no puzzles nowhere"),
        (f"easy --set {SAMPLE} --count 13", "count must be a whole number from 1 to 12"),
        ("easy --rules party", "choose a set with --set"),
        ("easy --make x.json", "scores no bot"),
        ("--make x.json --count 1000000", "from 1 to 50000"),
        ("--make x.json --judge easy", "cannot be the judge"),
    ],
)
def test_bad_input_takes_one_line(words, message, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["puzzles", *words.split()]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not list(tmp_path.iterdir())
