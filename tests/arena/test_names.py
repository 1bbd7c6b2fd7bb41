"""A name means one player, a result says whose it is, and nothing that is saved names a local folder."""

import csv
import json
import random
import shutil
from pathlib import Path

import pytest

from daifugo_env import Rules, puzzles
from daifugo_env.arena import (
    BotError,
    ComparisonResult,
    arena,
    compare,
    load_json,
    print_result,
    round_robin,
    save_csv,
    save_json,
    save_plot,
)
from daifugo_env.arena.names import short_names
from daifugo_env.bots import weights_files
from daifugo_env.match.game import load_with_seating
from daifugo_env.text import TextBot
from tests.arena.players import AlwaysPasses, Eager

QUICK = Rules.preset("standard", rounds=1)


@pytest.fixture
def weights(tmp_path):
    """Copies a shipped bot's weights into a folder whose name must stay private."""

    def copy(bot, name):
        path = tmp_path / "secret, too" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return str(shutil.copy(weights_files(bot)[0], path))

    return copy


@pytest.mark.parametrize(
    ("names", "published"),
    [
        (["/me/a.safetensors", "easy", "runs/b.onnx"], ["a.safetensors", "easy", "runs/b.onnx"]),
        (["/me/one/a", "/me/two/a", "/me/b", "/me/b"], ["one/a", "two/a", "b", "b"]),
        (["/me/old/a", "a"], ["a #2", "a"]),
        (["/x/a", "/y/x/a"], ["x/a", "y/x/a"]),
        (["mine:Net@/me/a", "mine:Other@/you/a", "~/runs/b"], ["mine:Net@a", "mine:Other@a", "b"]),
    ],
)
def test_a_path_keeps_only_the_end_that_tells_it_from_others(names, published):
    assert short_names(names) == published


def test_names_that_differ_are_never_published_alike():
    lots = random.Random(0)
    for _ in range(500):
        paths = ("/".join(lots.choices(["a", "b", "a #2", "."], k=lots.randint(1, 3))) for _ in range(6))
        names = [lots.choice(["", "/", "m:f@/"]) + path for path in paths]
        published = short_names(names)
        assert len(set(published)) == len(set(names)) == len(set(zip(names, published, strict=True)))


def test_a_saved_round_robin_has_the_ratings_that_were_found(weights, tmp_path, monkeypatch):
    monkeypatch.chdir(Path(weights("selfplay", "policy.safetensors")).parent)
    bots = ["policy.safetensors", weights("easy", "old/policy.safetensors"), "heuristic"]
    league = round_robin(bots, QUICK, matches=8)
    names = dict(zip(bots, ["policy.safetensors", "policy.safetensors #2", "heuristic"], strict=True))
    ratings = {names[bot]: league.ratings[bot] for bot in bots}
    save_json(league, tmp_path / "a.json")
    assert load_json(tmp_path / "a.json").ratings == ratings
    save_csv(league, tmp_path / "a.csv")
    rows = csv.DictReader((tmp_path / "a.csv").read_text().splitlines())
    saved = {row["bot"]: float(row["mean"]) for row in rows if row["measure"] == "rating"}
    assert saved == pytest.approx({name: each.mean for name, each in ratings.items()}, abs=1e-6)
    save_plot(league, tmp_path / "a.svg")
    assert "Round robin of 3 bots" in (tmp_path / "a.svg").read_text()


def test_results_of_separate_runs_keep_their_bots_apart_when_saved_together(weights, tmp_path):
    arenas = tuple(arena(weights("easy", f"{run}/a.safetensors"), "easy", QUICK, matches=4) for run in "xy")
    save_json(ComparisonResult(arenas), tmp_path / "a.json")
    saved = load_json(tmp_path / "a.json")
    assert [each.bot.name for each in saved.arenas] == ["x/a.safetensors", "y/a.safetensors"]


def test_no_result_or_record_of_a_pool_names_a_folder(weights, tmp_path):
    bot, pool = weights("normal", "new/a.safetensors"), {weights("easy", "old/a.safetensors"): 1, "easy": 1}
    out = tmp_path / "out"
    save_json(arena(bot, pool, QUICK, matches=4, records=out), out / "arena.json")
    puzzles.save_json(puzzles.score_puzzles(pool, count=2), out / "puzzles.json")
    assert not [path for path in out.iterdir() if "too" in path.name or "secret" in path.read_text()]
    saved = load_json(out / "arena.json")
    assert saved.bot.name == "new/a.safetensors"
    assert saved.opponent.name == "pool of old/a.safetensors (50.0%), easy (50.0%)"


def test_different_players_of_one_name_are_numbered_and_the_same_one_is_not():
    first, second, third = Eager(), Eager(), Eager()
    result = arena(first, [second, first, second], QUICK, matches=1)
    assert (result.bot.name, result.opponent.name) == ("Eager", "Eager #2, Eager, Eager #2")
    duel = compare(first, first, {second: 1, third: 1}, QUICK, matches=1)
    assert [each.bot.name for each in duel.arenas] == ["Eager", "Eager #2"]
    assert duel.arenas[0].opponent.name == "pool of Eager #3 (50.0%), Eager #4 (50.0%)"
    assert set(round_robin({1: "easy", "1": "normal"}, QUICK, matches=1).ratings) == {"1", "1 #2"}


def test_two_language_models_replies_are_counted_apart(capsys):
    result = arena(TextBot(lambda messages: ""), TextBot(lambda messages: ""), "mini", matches=2)
    print_result(result)
    printed = capsys.readouterr().out
    assert f"TextBot: moves asked {result.replies.asked}," in printed
    assert f"TextBot #2: moves asked {result.opponent_replies.asked}," in printed


def test_a_record_names_the_member_of_a_pool_that_had_each_seat(tmp_path):
    def highest(observation, mask):
        return mask.nonzero()[0][-1]

    def lowest(observation, mask):
        return mask.argmax()

    arena("random", {highest: 1, lowest: 1}, QUICK, matches=8, name="mine", records=tmp_path)
    met = set()
    for path in tmp_path.iterdir():
        game, seating = load_with_seating(path)
        assert (seating.players[seating.seat], path.stem[-1]) == ("mine", str(seating.seat))
        replay = game.at(0)
        for move in game.moves:
            legal, name = replay.legal_moves(), seating.players[replay.turn]
            assert move == {"highest": legal[-1], "lowest": legal[0], "mine": move}[name]
            met.add(name)
            replay.play(move)
    assert met == {"mine", "highest", "lowest"}


def test_a_record_is_written_as_the_latest_sample(tmp_path):
    arena("heuristic-v0", "random-v0", "mini", matches=1, name="はな", records=tmp_path)
    sample = Path(__file__).parents[1] / "samples/game-v3.json"
    assert next(tmp_path.glob("*seat1.json")).read_bytes() == sample.read_bytes()


def test_the_game_of_a_failure_is_about_the_seat_at_fault(tmp_path):
    with pytest.raises(BotError) as caught:
        arena("easy", AlwaysPasses(), QUICK, records=tmp_path)
    saved = json.loads(caught.value.path.read_text())
    assert (saved["seat"], saved["players"][saved["seat"]]) == (caught.value.game.turn, "AlwaysPasses")
