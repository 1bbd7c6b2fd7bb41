import csv
import io
import json
import sys
from dataclasses import replace
from importlib import metadata
from pathlib import Path
from xml.etree import ElementTree

import pytest

from daifugo_env import BadFileError, Rules, __version__
from daifugo_env.arena import (
    BenchmarkResult,
    ComparisonResult,
    arena,
    load_json,
    print_result,
    save_csv,
    save_json,
    save_plot,
)
from daifugo_env.arena.play.run import versions
from daifugo_env.arena.results import Identity

SAMPLES = Path(__file__).parent.parent / "samples"
SAMPLE = SAMPLES / "results-v1.json"


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(params=["arena", "round robin", "benchmark", "track", "comparison", "cut short"])
def result(request):
    league = load_json(SAMPLE)
    first, second = league.arenas
    return {
        "arena": first,
        "round robin": league,
        "benchmark": BenchmarkResult("v0", (first,)),
        "track": BenchmarkResult("v1", (replace(first, track="standard"),)),
        "comparison": ComparisonResult((first, replace(second, opponent=first.opponent, places=(), wins=()))),
        "cut short": replace(
            league, arenas=(replace(first, places=first.places[:1]), replace(second, places=()))
        ),
    }[request.param]


def test_a_published_result_can_be_played_again_from_its_file():
    published = load_json(SAMPLES / "results-v3.json")
    again = arena(published.bot.name, published.opponent.name, published.rules, matches=published.matches)
    assert replace(again, versions=published.versions, opponent_names=(), meetings=None) == published
    assert again.versions["daifugo-env"] == __version__


def test_a_clone_that_is_not_installed_saves_its_version(monkeypatch):
    def not_installed(name):
        raise metadata.PackageNotFoundError(name)

    monkeypatch.setattr(metadata.Distribution, "from_name", not_installed)
    versions.cache_clear()
    assert arena("easy", "easy", matches=1).versions["daifugo-env"] == __version__


def test_the_formats_are_those_of_the_latest_samples(tmp_path, monkeypatch):
    known = json.loads((SAMPLES / "results-v4.json").read_text())["arenas"][0]["rules"]  # without later rules
    monkeypatch.setattr(Rules, "to_dict", lambda rules: {name: getattr(rules, name) for name in known})
    result = load_json(SAMPLES / "results-v4.json")
    save_json(result, tmp_path / "a.json")
    save_csv(result, tmp_path / "a.csv")
    assert (tmp_path / "a.json").read_text() == (SAMPLES / "results-v4.json").read_text()
    assert read_csv(tmp_path / "a.csv") == read_csv(SAMPLES / "results-v4.csv")


def test_json_is_strict_and_reads_back(result, tmp_path):
    save_json(result, tmp_path / "a.json")
    json.loads((tmp_path / "a.json").read_text(), parse_constant=pytest.fail)
    assert load_json(tmp_path / "a.json") == result


def test_csv_says_how_each_arena_was_played(result, tmp_path):
    save_csv(result, tmp_path / "a.csv")
    row, first = (
        next(row for row in read_csv(tmp_path / "a.csv") if row["measure"] == "points"),
        result.arenas[0],
    )
    assert float(row["mean"]) == pytest.approx(first.points.mean, abs=1e-6)
    assert (Rules.from_dict(json.loads(row["rules"])), int(row["seed"])) == (first.rules, first.seed)
    assert json.loads(row["versions"]) == first.versions


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        (name, f"'{name}")
        for name in ["=1+1", "+x", "-x", "@x", "\t=x", "007", "1e5", "3/4", "TRUE", "Mar-1", "'a"]
    ]
    + [
        (name, name)
        for name in ["hard", "runs/a.safetensors", "./a.safetensors", "大富豪", 'a,"b"\nc', "mayhem"]
    ],
)
def test_a_name_stays_text_in_a_spreadsheet(name, cell, tmp_path):
    named = Identity(name, {"a.safetensors": "0123"})
    save_csv(replace(load_json(SAMPLE).arenas[0], bot=named, opponent=named), tmp_path / "a.csv")
    row = read_csv(tmp_path / "a.csv")[0]
    assert (row["bot"], row["opponent"], json.loads(row["bot_weights"])) == (cell, cell, named.weights)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data.update(version=99), "newer"),
        (lambda data: data.pop("arenas"), "'arenas' is missing"),
        (lambda data: data.update(arenas=3), "damaged"),
        (lambda data: data["arenas"].pop(), "damaged"),
        (lambda data: data["arenas"][0]["bot"].update(name="other"), "damaged"),
        (lambda data: data["arenas"][0]["bot"].update(name=7), "must be text"),
        (lambda data: data["arenas"][0].update(seed=float("inf")), "seed must be"),
        (lambda data: data.update(contest="comparison"), "do not make a contest"),
        (lambda data: data["arenas"][0].update(wins=[1]), "wins do not fit"),
        (lambda data: data["arenas"][0].update(wins=[9] * 8), "wins do not fit"),
        (lambda data: data["arenas"][0]["places"][1].append(1), "places of deal 1"),
    ],
)
def test_a_damaged_file_is_named_with_the_cause(damage, cause, tmp_path):
    data = json.loads(SAMPLE.read_text())
    damage(data)
    (tmp_path / "bad.json").write_text(json.dumps(data))
    with pytest.raises(BadFileError, match=rf"bad\.json.*{cause}"):
        load_json(tmp_path / "bad.json")


def test_tables_and_plots_name_the_bots(result, tmp_path, capsys):
    print_result(result)
    save_plot(result, tmp_path / "a.svg")
    for text in capsys.readouterr().out, (tmp_path / "a.svg").read_text():
        assert "players:Eager" in text
        assert "random-v0" in text


def test_a_name_is_not_markup(tmp_path, capsys):
    name = r"[/bold] $\x$ :cat:"
    result = replace(load_json(SAMPLE).arenas[0], bot=Identity(name))
    print_result(result)
    save_plot(result, tmp_path / "a.png")
    assert name in capsys.readouterr().out
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def renamed(result, name):
    def rename(identity):
        return Identity(name) if "players:" in identity.name else identity

    arenas = tuple(
        replace(each, bot=rename(each.bot), opponent=rename(each.opponent)) for each in result.arenas
    )
    return replace(result, arenas=arenas) if "arenas" in vars(result) else arenas[0]


def test_a_stored_name_s_escape_codes_are_spelled_out(result, tmp_path, capsys):
    save_json(renamed(result, "a\x1b[2J\x9b\udce9"), tmp_path / "a.json")
    stored = load_json(tmp_path / "a.json")
    print_result(stored)
    save_csv(stored, tmp_path / "a.csv")
    save_plot(stored, tmp_path / "a.svg")
    ElementTree.parse(tmp_path / "a.svg")
    for text in capsys.readouterr().out, (tmp_path / "a.svg").read_text():
        assert r"a\x1b[2J\x9b\udce9" in text
        assert not {"\x1b", "\x9b"} & set(text)


@pytest.mark.parametrize(("encoding", "sign"), [("ascii", "+/-"), ("cp932", "±"), ("cp1252", "±")])
def test_a_table_prints_in_any_encoding(encoding, sign, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding))
    print_result(arena("easy", "easy", matches=8, name="kyū大"))
    assert sign in sys.stdout.buffer.getvalue().decode(encoding)


@pytest.mark.parametrize("preset", ["president", "party", "local", "mini"])
def test_results_for_two_players_are_printed_drawn_and_saved(preset, tmp_path, capsys):
    result = arena("heuristic", "random", Rules.preset(preset, players=2, rounds=1), matches=4)
    print_result(result)
    assert f"{preset} rules, 2 players" in capsys.readouterr().out
    save_json(result, tmp_path / "a.json")
    assert load_json(tmp_path / "a.json") == result
    save_csv(result, tmp_path / "a.csv")
    assert [row["preset"] for row in read_csv(tmp_path / "a.csv")] == [preset] * 4
    save_plot(result, tmp_path / "a.svg")
    assert all(title in (tmp_path / "a.svg").read_text() for title in result.rules.titles)


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("results-v[123]*.json")), ids=lambda path: path.stem)
def test_an_older_file_opens_whole(sample, tmp_path):
    save_json(load_json(sample), tmp_path / "a.json")
    old, new = (json.loads(path.read_text())["arenas"] for path in (sample, tmp_path / "a.json"))
    for before, after in zip(old, new, strict=True):
        assert Rules.from_dict(before.pop("rules")) == Rules.from_dict(after["rules"])
        assert before.pop("points")["mean"] == after["points"]["mean"]
        kept = before.keys() - {"titles", "matches_won"}  # whose intervals are worked out anew
        assert {key: after[key] for key in kept} == {key: before[key] for key in kept}


def test_csv_has_the_difference_and_the_matches_won(tmp_path):
    result = load_json(SAMPLES / "results-v2-comparison.json")
    save_csv(result, tmp_path / "a.csv")
    rows = {(row["measure"], row["bot"]): row for row in read_csv(tmp_path / "a.csv")}
    difference, won = rows["difference", "heuristic-v0"], rows["matches won", "heuristic-v0"]
    assert (difference["opponent"], won["opponent"]) == ("easy-v0", "random-v0, normal-v0")
    assert float(difference["high"]) == pytest.approx(result.difference.high, abs=1e-6)
    assert float(won["mean"]) == pytest.approx(result.arenas[0].matches_won.mean, abs=1e-6)


def test_a_plot_without_matplotlib_gives_the_install_command(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(ImportError, match=r"pip install.*train"):
        save_plot(load_json(SAMPLE), tmp_path / "a.png")
