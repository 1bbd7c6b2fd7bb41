"""An arena's points by opponent and by round."""

import csv
import json
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from daifugo_env import BadFileError, Game, Rules
from daifugo_env.arena import ArenaResult, arena, compare, load_json, print_result, save_csv, save_json
from daifugo_env.arena.meetings import Meeting
from daifugo_env.arena.results import Identity
from daifugo_env.bots import weights_files
from tests.arena.players import Highest, Singly

SAMPLES = Path(__file__).parent.parent / "samples"
RULES = Rules.preset("standard", rounds=3)
POOL = {"random": 1, "nobody": 0, "heuristic": 2}


@pytest.mark.parametrize(
    ("bot", "table"),
    [(Highest(), POOL), (Singly(Highest()), POOL), ("heuristic", ["random", POOL, "heuristic"])],
)
def test_the_figures_are_those_of_the_saved_games(bot, table, tmp_path):
    result = arena(bot, table, RULES, matches=24, records=tmp_path)
    beaten, points = defaultdict(list), []
    for path in tmp_path.iterdir():
        own, orders = int(path.stem[-1]), Game.load(path).orders
        points.append([1.5 - order.index(own) for order in orders])
        for seat, name in enumerate(json.loads(path.read_text())["players"]):
            if seat != own:
                beaten[name].append([order.index(own) < order.index(seat) for order in orders])
    assert [each.mean for each in result.by_round] == pytest.approx(np.mean(points, axis=0))
    assert result.part(rounds=slice(-2, None)).mean == pytest.approx(np.mean(np.array(points)[:, 1:]))
    assert list(result.by_opponent) == ["random", "heuristic"]
    for name, rounds in result.by_opponent_and_round.items():
        expected = 3 * (np.mean(beaten[name], axis=0) - 0.5)
        assert [each.mean for each in rounds] == pytest.approx(expected)
        assert result.by_opponent[name].mean == pytest.approx(expected.mean())


@pytest.mark.parametrize("opponent", ["random", "heuristic"])
def test_against_the_only_opponent_they_are_the_arena_s_points(opponent):
    result = arena("heuristic", opponent, RULES, matches=40)
    against = result.by_opponent[opponent]
    assert (against.low, against.high) == pytest.approx((result.points.low, result.points.high))


def imagined(rng, deals, share, batch_size):
    """`rare` gets this share of seats. The bot beats it 70% of the time, by luck that a batch shares."""
    luck = np.repeat(rng.uniform(-0.25, 0.25, deals // batch_size), batch_size)
    seats = rng.binomial(12, share, deals)
    ahead = rng.binomial(seats, 0.7 + luck, (RULES.rounds, deals)).T
    meetings = tuple(
        (Meeting(0, count, tuple(beaten)),) if count else ()
        for count, beaten in zip(seats.tolist(), ahead.tolist(), strict=True)
    )
    blank = ArenaResult(Identity("a"), Identity("b"), RULES, 0, deals, ((3,) * 4,) * deals, {})
    return replace(blank, batch_size=batch_size, opponent_names=("rare",), meetings=meetings)


@pytest.mark.parametrize(("deals", "share", "batch_size"), [(8, 0.5, 1), (40, 0.02, 1), (128, 0.2, 8)])
def test_the_intervals_cover_the_truth_however_seldom_an_opponent_is_drawn(deals, share, batch_size):
    rng = np.random.default_rng(deals)
    results = [imagined(rng, deals, share, batch_size) for _ in range(400)]
    for rounds in slice(None), slice(1):
        found = [result.part("rare", rounds) for result in results]
        assert np.mean([each.low <= 0.6 <= each.high for each in found]) > 0.93


def test_an_opponent_that_was_never_drawn_is_not_played(tmp_path):
    result = arena("heuristic", {"random": 1, "heuristic": 1e-9}, RULES, matches=8)
    assert str(result.by_opponent["heuristic"]) == "not played"
    save_json(result, tmp_path / "a.json")
    assert load_json(tmp_path / "a.json") == result


def test_a_comparison_is_split_as_its_arenas_are(tmp_path, capsys):
    duel = compare("heuristic", Highest(), POOL, RULES, matches=24)
    first, second = (each.by_opponent_and_round["random"][2].mean for each in duel.arenas)
    difference = duel.by_opponent_and_round["random"][2]
    assert difference.mean == pytest.approx(first - second)
    print_result(duel)
    assert str(difference) in capsys.readouterr().out
    save_csv(duel, tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text().count("difference by opponent and round") == 6


def test_print_shows_only_the_splits_that_say_something(capsys):
    def printed(table, rounds):
        result = arena("heuristic", table, Rules.preset("mini", rounds=rounds), matches=12)
        print_result(result)
        return result, capsys.readouterr().out

    assert "Round" not in printed("random", 1)[1]
    result, text = printed("random", 25)
    assert "against random" not in text
    assert f"22-24 {result.part(rounds=slice(21, 24))} 25 " in " ".join(text.split())
    result, text = printed(POOL, 1)
    assert "against random" in text
    assert str(result.by_opponent["heuristic"]) in text


def test_the_csv_has_a_row_for_each_figure(tmp_path):
    result = load_json(SAMPLES / "results-v4.json")
    save_csv(result, tmp_path / "a.csv")
    with (tmp_path / "a.csv").open() as file:
        highs = {(row["measure"], row["against"], row["round"]): row["high"] for row in csv.DictReader(file)}
    for key, figure in {
        ("points by round", "", "1"): result.by_round[0],
        ("points by opponent", "easy-v1", ""): result.by_opponent["easy-v1"],
        ("points by opponent and round", "easy-v1", "2"): result.by_opponent_and_round["easy-v1"][1],
    }.items():
        assert float(highs[key]) == pytest.approx(figure.high, abs=1e-6)


def test_a_member_is_known_by_its_path_but_saved_without_its_folder(tmp_path):
    path = str(weights_files("easy-v1")[0])
    result = arena("heuristic", {path: 1, "random": 1}, RULES, matches=4)
    assert list(result.by_opponent) == [path, "random"]
    for save, file in (save_csv, tmp_path / "a.csv"), (save_json, tmp_path / "a.json"):
        save(result, file)
        assert str(Path(path).parent) not in file.read_text()
    assert list(load_json(file).by_opponent) == ["easy-v1.safetensors", "random"]


@pytest.mark.parametrize("sample", ["results-v3.json", "results-v2-comparison.json"])
def test_an_older_file_says_that_it_does_not_hold_them(sample, tmp_path, capsys):
    save_json(load_json(SAMPLES / sample), tmp_path / "again.json")
    for result in map(load_json, (SAMPLES / sample, tmp_path / "again.json")):
        for figure in "by_round", "by_opponent", "by_opponent_and_round":
            with pytest.raises(ValueError, match="older file: it holds no figures by opponent or by round"):
                getattr(result, figure)
        print_result(result)
        assert "holds no figures by opponent or by round" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        ({"opponent": "hard"}, "choose from"),
        ({"rounds": 1}, "a slice"),
        ({"rounds": slice(5, 9)}, "2 rounds"),
    ],
)
def test_a_part_that_is_not_there_is_refused(where, cause):
    with pytest.raises(ValueError, match=cause):
        load_json(SAMPLES / "results-v4.json").part(**where)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda arena: arena["meetings"].pop(), "meetings do not fit the deals"),
        (lambda arena: arena["meetings"][1].pop(), "meetings of deal 1"),
        (lambda arena: arena["meetings"][1][0]["ahead"].append(0), "meetings of deal 1"),
        (lambda arena: arena["meetings"][1][0].update(ahead=[0, 0]), "meetings of deal 1"),
        (lambda arena: arena["meetings"][1][0].update(opponent=2), "opponent must be"),
        (lambda arena: arena.update(opponent_names=["a", "a"]), "named twice"),
    ],
)
def test_damaged_meetings_are_named(damage, cause, tmp_path):
    data = json.loads((SAMPLES / "results-v4.json").read_text())
    damage(data["arenas"][0])
    (tmp_path / "bad.json").write_text(json.dumps(data))
    with pytest.raises(BadFileError, match=cause):
        load_json(tmp_path / "bad.json")
