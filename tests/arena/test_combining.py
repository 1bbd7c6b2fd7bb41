"""Several training runs as one score, and two results side by side."""

import csv
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from daifugo_env import BadFileError, Rules
from daifugo_env.arena import (
    ArenaResult,
    BenchmarkResult,
    arena,
    combine_runs,
    compare,
    compare_results,
    load_json,
    save_csv,
    save_json,
)
from daifugo_env.arena.results import Identity
from daifugo_env.cli import main

SAMPLES = Path(__file__).parent.parent / "samples"
RULES = Rules.preset("standard")
TRIALS = 200  # 95% of which is 190, give or take 3


def imagined_run(rng, edge, luck, tracks=("one",)):
    """A benchmark worth `edge` points a round, where `luck` moves each deal by so many more."""
    bot = Identity("policy", {"policy": rng.bytes(8).hex()})
    arenas = []
    for seed, track in enumerate(tracks):
        firsts = rng.binomial(16, np.clip(0.5 + (edge + luck) / 3, 0, 1)).tolist()
        places = tuple((first, 0, 0, 16 - first) for first in firsts)
        arenas.append(ArenaResult(bot, Identity("b"), RULES, seed, len(places), places, {}, track=track))
    return BenchmarkResult("test", tuple(arenas))


def imagined_method(rng, edge, runs, between_runs, between_deals, deals=40):
    """Its runs differ in strength, and all have the same luck with each deal."""
    luck = rng.uniform(-between_deals, between_deals, deals)
    return combine_runs(imagined_run(rng, each, luck) for each in rng.normal(edge, between_runs, runs))


def coverage(estimates, truth):
    return np.mean([each.low <= truth <= each.high for each in estimates])


@pytest.mark.parametrize("runs", [3, 5])
@pytest.mark.parametrize(("between_runs", "between_deals"), [(0.25, 0), (0.005, 1.2)])
def test_the_intervals_cover_the_truth_whether_runs_or_deals_vary_more(runs, between_runs, between_deals):
    rng = np.random.default_rng(runs)
    lead = between_runs * 2**0.5  # one standard deviation of the gap between two runs
    found = [
        compare_results(
            *(imagined_method(rng, edge, runs, between_runs, between_deals) for edge in (lead, 0))
        )
        for _ in range(TRIALS)
    ]
    scores = [each.b.score for each in found]
    assert coverage(scores, 0) >= 0.93
    assert coverage([each.difference for each in found], lead) >= 0.93
    assert coverage([each.probability_of_improvement for each in found], 0.8413) >= 0.93
    # Student's interval for three runs reaches about 3.8 true standard errors.
    assert np.mean([each.margin for each in scores]) < 4.5 * np.std([each.mean for each in scores])


@pytest.fixture
def runs():
    rng = np.random.default_rng(0)
    return [
        imagined_run(rng, edge, np.zeros(200), ("one", "two")) for edge in (0.1, 0.5, 0.9, -0.4, 0.3, -0.8)
    ]


def test_a_method_s_score_is_the_mean_of_its_runs_with_student_s_interval(runs):
    method, scores = combine_runs(runs[:3]), [run.score.mean for run in runs[:3]]
    assert method.by_run == tuple(run.score for run in runs[:3])
    assert method.score.mean == pytest.approx(np.mean(scores))
    assert method.score.margin == pytest.approx(4.303 * np.std(scores, ddof=1) / 3**0.5, rel=0.01)
    assert method.by_track["two"].mean == pytest.approx(
        np.mean([run.by_track["two"].mean for run in runs[:3]])
    )
    assert combine_runs([combine_runs(runs[:2]), runs[2]]) == method


def test_the_chance_of_a_better_run_counts_the_pairs(runs):
    first, second = combine_runs(runs[:3]), combine_runs(runs[3:])
    assert compare_results(first, second).probability_of_improvement.mean == pytest.approx(8 / 9)
    assert compare_results(second, first).probability_of_improvement.mean == pytest.approx(1 / 9)
    assert compare_results(first, second).scores == (first.score, second.score)
    always = compare_results(first, runs[5]).probability_of_improvement
    assert (always.mean, always.low**3) == pytest.approx((1, 0.025), abs=1e-4)
    assert compare_results(runs[0], runs[5]).probability_of_improvement is None


def test_two_saved_arenas_compare_as_if_they_had_been_played_together(tmp_path):
    rules = RULES.replace(rounds=1)
    for bot, matches in ("heuristic", 40), ("random", 60):
        save_json(arena(bot, "heuristic", rules, matches=matches), tmp_path / f"{bot}.json")
    apart = compare_results(tmp_path / "heuristic.json", str(tmp_path / "random.json"))
    assert apart.deals == 10
    assert apart.difference == compare("heuristic", "random", "heuristic", rules, matches=40).difference


def test_only_shared_tracks_are_compared_and_a_batch_stays_one_sample(runs):
    def second_track(run, **changes):
        return replace(run, arenas=(replace(run.arenas[1], **changes),))

    partly = compare_results(runs[0], second_track(runs[1]))
    assert partly.difference == compare_results(runs[0], runs[1]).by_track["two"]
    assert compare_results(runs[0], second_track(runs[1], batch_size=256)).difference.margin == np.inf
    with pytest.raises(ValueError, match="played different tracks: one, two and two"):
        combine_runs([runs[0], second_track(runs[1])])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"seed": 7}, "seeds differ, 0 and 7"),
        ({"rules": RULES.replace(jack_back=not RULES.jack_back)}, "rules differ in jack_back"),
        ({"opponent": Identity("c")}, "opponents differ, b and c"),
        ({"opponent": Identity("b", {"b": "00"})}, "opponent b had different weights"),
        ({"track": "three"}, "different tracks"),
        ({"places": ()}, "result.* stopped too early"),
    ],
)
def test_results_that_share_no_deals_are_refused_with_the_cause(runs, change, cause):
    other = replace(runs[1], arenas=tuple(replace(each, **change) for each in runs[1].arenas))
    for call in compare_results, lambda *results: combine_runs(results):
        with pytest.raises(ValueError, match=f"share no deals.*{cause}"):
            call(runs[0], other)


def test_one_result_is_not_two_under_another_name_or_length_or_on_the_other_side(runs):
    def changed(name, deals):
        arenas = runs[0].arenas
        bot = Identity(name, {name: arenas[0].bot.weights["policy"]})
        return replace(
            runs[0], arenas=tuple(replace(each, bot=bot, places=each.places[deals]) for each in arenas)
        )

    for again in runs[0], changed("copy", slice(50)), changed("copy", slice(None, None, -1)):
        with pytest.raises(ValueError, match=r"result 1 and result 3 are one \w+ given twice"):
            combine_runs([runs[0], runs[1], again])
    with pytest.raises(ValueError, match=r"run 2 of the first result and run 1 of the second .* given twice"):
        compare_results(combine_runs(runs[:2]), combine_runs(runs[1:]))


@pytest.fixture
def files(runs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for number, run in enumerate(runs):
        save_json(run, f"{number}.json")


def test_the_commands_go_from_each_run_s_file_to_a_comparison(runs, files, capsys):
    for command in (
        "combine-runs 0.json 1.json 2.json --name new --json new.json --csv new.csv",
        "combine-runs 3.json 4.json 5.json --json old.json --plot old.svg",
        "compare-results new.json old.json --json gap.json --plot gap.svg",
    ):
        assert main(command.split()) == 0
    new = combine_runs(runs[:3], name="new")
    gap = compare_results(new, combine_runs(runs[3:]))
    assert load_json("gap.json") == gap
    printed = capsys.readouterr().out
    assert f"Score: {new.score}" in printed
    assert "new minus policy, on benchmark test\n3 runs against 3 runs, on 400 shared deals" in printed
    assert f"{gap.probability_of_improvement:.0%}" in printed
    assert f"Difference: {gap.difference}" in Path("gap.svg").read_text()
    with open("new.csv") as file:
        assert float(next(csv.DictReader(file))["low"]) == pytest.approx(new.score.low, abs=1e-6)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("combine-runs 0.json", "at least two runs"),
        ("combine-runs 0.json 1.json ./0.json", "0.json and 0.json are one result given twice"),
        ("combine-runs 0.json none.json", "none.json"),
        ("combine-runs 0.json 1.json --json ./1.json", "would replace the input"),
        ("compare-results 0.json 1.json --names a a", "two different names"),
        ("compare-results 0.json {}/results-v3.json", "one is of benchmark test, and the other an arena"),
        ("compare-results 0.json {}/results-v1.json", "not the score of one bot"),
    ],
)
def test_the_commands_refuse_in_one_line(files, command, cause, capsys):
    assert main([word.format(SAMPLES) for word in command.split()]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_saving_replaces_no_file_that_was_combined(files):
    with pytest.raises(ValueError, match="would replace the input"):
        save_json(compare_results(combine_runs(["0.json", "1.json"]), "2.json"), "1.json")


def test_the_formats_are_those_of_the_samples(tmp_path):
    sample = SAMPLES / "results-v4-compared.json"
    for save, suffix in (save_json, ".json"), (save_csv, ".csv"):
        save(load_json(sample), tmp_path / "again")
        assert (tmp_path / "again").read_text() == sample.with_suffix(suffix).read_text()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data["a"]["runs"].append(data["a"]["runs"][0]), "given twice"),
        (lambda data: data["b"]["arenas"][0].update(seed=1), "seeds differ"),
        (lambda data: data.update(b=3), "damaged"),
        (lambda data: data.pop("names"), "'names' is missing"),
    ],
)
def test_a_damaged_file_is_named_with_the_cause(damage, cause, tmp_path):
    data = json.loads((SAMPLES / "results-v4-compared.json").read_text())
    damage(data)
    (tmp_path / "bad.json").write_text(json.dumps(data))
    with pytest.raises(BadFileError, match=cause):
        load_json(tmp_path / "bad.json")
