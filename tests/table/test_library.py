"""The kept matches, and the page that lists them."""

import json
import shutil
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from helpers import as_written_now

from daifugo_env import Game, Rules
from daifugo_env._support.files import BadFileError
from daifugo_env.formats import MATCH
from daifugo_env.table.saves import library as kept_matches
from daifugo_env.table.saves.library import Library, Summary, Unreadable
from daifugo_env.table.saves.match import Company
from daifugo_env.table.saves.progress import Statistics
from daifugo_env.table.saves.storage import DataFolder

SAMPLES = Path(__file__).parents[1] / "samples"
SAMPLE = SAMPLES / "match-v2-reviewed.json"
FLAGS = "--opponents", "random", "random", "--ranks", "4", "--rounds", "2", "--seed", "1"


@pytest.fixture
def library(home):
    (home.path / "matches").mkdir(parents=True)
    with closing(Library(DataFolder(home.path, pytest.fail))) as library:
        yield library


def test_the_sample_opens_with_its_review_and_is_written_back_the_same(library, analyst):
    analyst.analyse = None
    path = shutil.copy(SAMPLE, library.path / "renamed.json")
    match, review = library.open(path)
    assert all(review.progress(round, 0) == 1 for round in review.rounds)
    path.unlink()
    review.save()
    stored = json.loads(SAMPLE.read_bytes())
    assert json.loads(path.read_bytes()) == MATCH.read(SAMPLE) | {
        "version": MATCH.version,
        "game": as_written_now(stored["game"]),
    }
    assert len(review.losses(0)) > 20
    [summary] = library.summaries()
    assert (summary.scores, summary.started) == (Game.load(SAMPLE).scores, match.started)


def test_a_match_that_was_replaced_is_kept_and_can_be_continued(person, home, bot, written):
    def script():
        yield from person.use("deal")
        yield from person.play_on(bot, until=lambda: "hint" in person.controls and home.game.moves)
        view = person.screen.choice.view
        for button in ("leave", "leave", "new_match", "deal", "replace"):
            yield from person.use(button)
        yield from person.play_on(bot, until=lambda: "play_again" in person.controls)
        for button in ("menu", "matches", "continue 1"):
            yield from person.use(button)
        yield from person.wait_for_turn()
        assert person.screen.choice.view == view
        yield from person.play_on(bot, until=lambda: "play_again" in person.controls)
        yield from person.wait(lambda: [len(match["lost"]) for match in home.kept] == [2, 2])

    home.play(person, script(), *FLAGS)
    assert home.kept[0]["game"] == home.game.to_dict()
    assert {"Round 1 of 2", "Random ×2"} <= set(written)


def test_a_kill_on_the_results_page_loses_no_review(clicker, home, bot, written, tmp_path):
    def until_killed():
        yield from clicker.use("deal")
        yield from clicker.play_on(bot, until=lambda: "review" in clicker.controls)
        shutil.copy(home.path / "match.json", tmp_path)  # at worst, nothing else has been written yet
        yield from clicker.wait(lambda: home.kept and home.kept[0]["lost"])

    home.play(clicker, until_killed(), *FLAGS)
    whole, home.path = home.kept, tmp_path
    home.play(clicker, clicker.wait(lambda: home.kept == whole))
    assert whole[0]["review"]


def test_the_first_releases_match_is_kept_once(home, type_in):
    home.path.mkdir()
    shutil.copy(SAMPLES / "match-v1.json", home.path / "match.json")
    for _ in range(2):
        type_in(["quit"])
    [kept] = home.kept
    assert (kept["opponents"], kept["game"]) == (["easy-v1", "hard-v1"], home.game.to_dict())


def test_a_save_from_a_backup_overwrites_no_kept_match(home, type_in):
    game = Game.from_hands(Rules(players=3), ["3C 8S 8H KS", "4S 5S", "4D 5C"], leader=0)
    game.play("8S")
    home.save(game)
    backup = (home.path / "match.json").read_bytes()
    type_in(["y", "8H", "quit"])
    (home.path / "match.json").write_bytes(backup)
    for _ in range(2):
        type_in(["quit"])
    assert [match["game"]["rounds"][0]["moves"] for match in home.kept] == [["8S", "8H"], ["8S"]]


def test_the_current_matchs_damaged_file_is_set_aside_and_written_again(home, type_in, library):
    shutil.copy(SAMPLES / "match-v1.json", home.path / "match.json")
    type_in(["quit"])
    [path] = library.path.iterdir()
    path.write_text("{")
    assert "set aside" in " ".join(type_in(["quit"]).split())
    assert [(type(entry), entry.path) for entry in library.summaries()] == [(Summary, path)]


def test_a_damaged_file_hides_no_other_and_stays_as_it_is(person, home, library, written):
    def script():
        yield from person.use("matches")
        yield from person.wait(lambda: "1–9 / 12" in written)
        assert any(line.startswith("It is cut off") for line in written)
        for button in ("match 1", "ok", "older", "match 2"):
            yield from person.use(button)
        yield from person.wait(lambda: "Luck of the deal" in written)

    for number in range(10):
        shutil.copy(SAMPLE, library.path / f"{number}.json")
    (library.path / "b.json").write_text("{")
    (library.path / "a.json").write_text(SAMPLE.read_text().replace('"pass"', '"JK JK"'))
    before = {path: path.read_bytes() for path in library.path.iterdir()}
    home.play(person, script())
    assert "Trouble with a file" in written
    assert {path: path.read_bytes() for path in library.path.iterdir()} == before


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("moves", ["JK JK"], "does not hold"),
        ("moves", [], "one decision"),
        ("moves", ["pass", "pass"], "review of move"),
        ("places", [1], "4 chances"),
        ("loss", float("nan"), "must be points"),
    ],
)
def test_a_review_that_does_not_fit_its_match_is_named(library, field, value, cause):
    data = json.loads(SAMPLE.read_bytes())
    data["review"][0]["options"][0][field] = value
    (path := library.path / "a.json").write_text(json.dumps(data))
    with pytest.raises(BadFileError, match=cause):
        library.open(path)


@pytest.mark.parametrize("change", [{"orders": [[0, 0, 1, 2]]}, {"lost": ["1"]}, {"started": 7}, {"game": 0}])
def test_a_summary_that_makes_no_sense_is_unreadable(library, change):
    (library.path / "a.json").write_text(json.dumps(json.loads(SAMPLE.read_bytes()) | change))
    assert [type(entry) for entry in library.summaries()] == [Unreadable]


def test_the_list_plays_no_move_and_reads_a_file_once(library, monkeypatch):
    for name in "ab":
        shutil.copy(SAMPLE, library.path / f"{name}.json")
    monkeypatch.setattr(Game, "from_dict", None)
    first = list(library.summaries())
    monkeypatch.setattr(kept_matches, "read", None)
    assert list(library.summaries()) == first
    assert [(type(entry), entry.path.stem) for entry in first] == [(Summary, "b"), (Summary, "a")]


def test_the_statistics():
    def match(day, opponents, orders, lost, names=()):
        started = datetime(2027, 1, 1) + timedelta(day)
        return Summary(Path(), started, Rules(players=3), Company(opponents, names), orders, lost)

    progress = Statistics.of(
        [
            match(2, ("easy", "hard"), [[0, 1, 2], [2, 0, 1]], [0.5, 0.25]),
            match(1, ("easy", "easy"), [[1, 2, 0]], [1]),
            match(3, ("expert", "normal"), [[0, 2, 1]], [], ("", "Bo", "")),
            match(4, ("expert", "expert"), [], []),
        ]
    )
    assert progress.titles == {"Rich": 2, "Commoner": 1, "Poor": 1}
    assert progress.margins == {"easy": (-0.25, 3), "hard": (0.5, 2), "normal": (1, 1)}
    assert [period.lost for period in progress.periods] == [1, 0.375]
    many = Statistics.of([match(day, ("easy", "easy"), [[0, 1, 2]], [day // 2]) for day in range(60)])
    assert [period.lost for period in many.periods] == list(range(30))
