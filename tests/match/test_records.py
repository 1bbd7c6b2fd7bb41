import json
import os
from pathlib import Path

import pytest
from helpers import as_written_now, played, random_rules, same_game

from daifugo_env import BadFileError, Game, Rules
from daifugo_env.match.game import load_with_seating

SAMPLE = Path(__file__).parents[1] / "samples" / "game-v1.json"


@pytest.mark.parametrize("seed", range(12))
def test_a_saved_game_opens_as_it_was(seed, tmp_path):
    game = played(random_rules(seed, rare=seed % 2), seed, moves=None if seed % 3 == 0 else 17 * seed)
    for each in (game, game.view(1).sample_game(seed)):
        each.save(tmp_path / "game.json")
        assert same_game(Game.load(tmp_path / "game.json"), each)


def test_the_first_format_still_opens():
    game = Game.load(SAMPLE)
    assert (game.rules.name, game.orders, game.turn) == ("all-in", [[0, 2, 3, 1], [2, 1, 3, 0]], None)


def test_the_second_format_opens():
    game = Game.load(SAMPLE.with_name("game-v2.json"))
    assert (game.rules.ranks, game.orders, game.turn, len(game.moves)) == (11, [[1, 0]], 1, 30)
    assert " ".join(map(str, game.at(0).blind)) == "5D 8H 8D"


def test_the_third_format_opens_with_its_players():
    game, seating = load_with_seating(SAMPLE.with_name("game-v3.json"))
    assert (game.rules.name, game.turn) == ("mini", None)
    assert seating == (("random-v0", "はな"), 1)
    assert load_with_seating(SAMPLE)[1] is None


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_windows_editor_does_no_harm(encoding, tmp_path):
    (tmp_path / "game.json").write_text(SAMPLE.read_text(), encoding=encoding, newline="\r\n")
    assert same_game(Game.load(tmp_path / "game.json"), Game.load(SAMPLE))


def edited(**changes):
    return json.dumps(json.loads(SAMPLE.read_text()) | changes).encode()


def first_round(**changes):
    return edited(rounds=[json.loads(SAMPLE.read_text())["rounds"][0] | changes])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "it is empty"),
        (lambda: SAMPLE.read_bytes()[:700], "cut off"),
        (lambda: b"\x89PNG\r\n\x1a\n\xff", "not text"),
        (lambda: b"hello", "not valid JSON"),
        (lambda: b"[1, 2]", "not a daifugo-game file"),
        (lambda: b"[" * 200_000, "nested too deeply"),
        (lambda: edited(version=4), "newer daifugo-env"),
        (lambda: edited(players=["a", "b"], seat=0), '"players" must list 4 names'),
        (lambda: edited(players=[1, 2, 3, 4], seat=0), "must be text"),
        (lambda: edited(players=list("abcd"), seat=4), '"seat" must be'),
        (lambda: edited(seed=1), "does not follow from the seed"),
        (lambda: edited(seed="7"), '"seed" is missing'),
        (lambda: edited(rules={"players": 9}), "players must be"),
        (lambda: edited(rounds=[]), "must list from 1"),
        (lambda: edited(opening={"exchange": False, "orders": [], "leader": 9}), "leader must be"),
        (lambda: first_round(moves=["pass"]), "round 1, move 1: pass is illegal"),
        (lambda: first_round(moves=[" " * 10**6]), "far longer"),
        (lambda: first_round(moves=[3]), "must be text"),
    ],
)
def test_a_bad_file_is_named_and_left_alone(content, cause, tmp_path):
    path = tmp_path / "bad.json"
    path.write_bytes(content())
    with pytest.raises(BadFileError, match=f"bad.json: .*{cause}"):
        Game.load(path)
    assert path.read_bytes() == content()


def test_a_huge_file_is_not_read(tmp_path):
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(65 * 2**20)
    with pytest.raises(BadFileError, match="over 64 MB"):
        Game.load(tmp_path / "huge.json")


def test_a_failed_save_keeps_the_old_file(tmp_path, monkeypatch):
    path = tmp_path / "game.json"
    Game(Rules(), 1).save(path)

    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space left.*game\.json"):
        Game(Rules(), 2).save(path)
    assert (Game.load(path).seed, list(tmp_path.iterdir())) == (1, [path])


@pytest.mark.parametrize("version", [1, 2])
def test_each_version_of_the_tables_save_opens_as_a_game(version):
    path = SAMPLE.with_name(f"match-v{version}.json")
    assert Game.load(path).to_dict() == as_written_now(json.loads(path.read_bytes())["game"])
