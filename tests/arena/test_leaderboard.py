"""Making an entry, verifying results, and the page that is made from the entries."""

import json
import re
import shlex
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from daifugo_env import BadFileError
from daifugo_env.arena import arena, benchmark, combine_runs, compare_results, load_json, save_json
from daifugo_env.arena.leaderboard import verifying
from daifugo_env.arena.leaderboard.files import load_entry, load_saved, misstatements, save_entry
from daifugo_env.bots import weights_files
from daifugo_env.cli import main
from scripts.figures import leaderboard_page

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "tests" / "samples" / "entry-v1.json"
DRAWS = "tests.arena.players:DrawsInBatches"
SHARES = "tests.arena.players:SharesItsDraws"
DECLARED = {
    "--name": "Mine",
    "--by": "Ana",
    "--budget": "1M",
    "--decisions": "1000000",
    "--search": "no",
    "--move-features": "yes",
    "--trained-under": "standard",
    "--trained-against": "itself",
    "--command": "make mine",
}


@pytest.fixture(scope="module")
def results():
    return {bot: benchmark(bot, deals=3) for bot in ("easy-v1", "normal-v1")}


@pytest.fixture(scope="module")
def one_track():
    return benchmark("heuristic-v0", track="standard", deals=100)


@pytest.fixture(scope="module")
def saved_results(results, tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    for bot, result in results.items():
        save_json(result, folder / f"{bot}.json")
    return folder


@pytest.fixture
def files(saved_results, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(saved_results, tmp_path, dirs_exist_ok=True))
    return ["easy-v1.json", "normal-v1.json"]


def enter(files, out="entry.json", **changes):
    flags = DECLARED | {f"--{name.replace('_', '-')}": value for name, value in changes.items()}
    words = [word for flag, value in flags.items() if value is not None for word in (flag, value)]
    return main(["enter", *files, "--out", str(out), *words])


def edit_file(path, change):
    data = json.loads(Path(path).read_text(encoding="utf-8"))
    change(data)
    Path(path).write_text(json.dumps(data), encoding="utf-8")


def with_arenas(result, change):
    return replace(result, arenas=tuple(map(change, result.arenas)))


def with_places(result, change):
    """Return it with `change(deal, places)` for each deal's places, and nothing else to betray that."""

    def changed(each):
        places = tuple(change(deal, counts) for deal, counts in enumerate(each.places))
        return replace(each, places=places, wins=None, meetings=None)

    return with_arenas(result, changed)


def moved(counts, up):
    """Return the places with one round finished a place higher, or lower."""
    step = -1 if up else 1
    place = next(at for at, count in enumerate(counts) if count and 0 <= at + step < len(counts))
    return tuple(count - (at == place) + (at == place + step) for at, count in enumerate(counts))


def verified(bot, file, *flags):
    return main(["benchmark", bot, "--verify", str(file), *flags])


def test_an_entry_keeps_its_runs_figures_in_a_small_file(files, capsys):
    assert enter(files) == 0
    combined = combine_runs(files)
    entered = load_entry("entry.json").result
    assert (entered.score, entered.parts, entered.by_run) == (combined.score, combined.parts, combined.by_run)
    assert [run.bot for run in entered.runs] == [run.bot for run in combined.runs]
    assert f"Score: {combined.score}" in capsys.readouterr().out
    assert Path("entry.json").stat().st_size < Path(files[0]).stat().st_size / 20


def test_combined_runs_make_the_same_entry(files):
    save_json(combine_runs(files), "both.json")
    assert enter(files, "one.json") == enter(["both.json"], "other.json") == 0
    assert Path("one.json").read_bytes() == Path("other.json").read_bytes()


def test_results_compare_with_an_entry_as_with_its_runs(files):
    assert enter(files[:1]) == 0
    assert compare_results(files[1], "entry.json").difference == compare_results(*files[::-1]).difference


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"decisions": "1000001"}, "over the budget 1M, which allows 1,000,000; enter under the budget 10M"),
        ({"budget": "10M", "decisions": "10000001"}, "enter under the budget any"),
        ({"decisions": None}, "needs the number of decisions"),
        ({"decisions": "-1"}, "decisions must be a whole number"),
        ({"trained_under": "Short_Deck"}, "trained under Short_Deck cannot be entered"),
        ({"trained_under": "standard, unseen"}, "trained under unseen cannot be entered"),
        ({"name": " "}, "name must be one line"),
        ({"command": "one\ntwo"}, "command must be one line"),
        ({"by": "x" * 81}, "by may have 80 characters"),
        ({"out": "easy-v1.json"}, "would replace the input"),
    ],
)
def test_a_declaration_against_the_rules_is_refused(changes, cause, files, capsys):
    assert enter(files[:1], **changes) == 1
    assert cause in capsys.readouterr().err
    assert not Path("entry.json").exists()
    assert load_json(files[0])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda result: replace(result, arenas=result.arenas[:3]), "lacks presets and unseen"),
        (lambda result: replace(result, arenas=result.arenas[1:]), "other rules, opponents or seeds"),
        (lambda result: with_arenas(result, lambda each: replace(each, seed=1)), "opponents or seeds"),
        (lambda result: with_arenas(result, lambda each: replace(each, planned_deals=9)), "stopped before"),
        (lambda result: replace(result, suite="v0"), "is of suite 'v0'"),
        (lambda result: result.arenas[0], "is of an arena"),
        (
            lambda result: with_arenas(
                result, lambda each: replace(each, bot=replace(each.bot, name="easy"))
            ),
            "such as easy-v",
        ),
    ],
)
def test_results_that_are_not_the_whole_suite_s_are_refused(change, cause, results, files, capsys):
    save_json(change(results["easy-v1"]), "odd.json")
    assert enter(["odd.json"]) == 1
    assert cause in capsys.readouterr().err


def test_runs_must_differ_and_be_of_one_length(results, files, capsys):
    def shorter(each):
        return replace(each, planned_deals=2, places=each.places[:2], wins=None, meetings=None)

    save_json(with_arenas(results["normal-v1"], shorter), "short.json")
    assert enter([files[0], files[0]]) == enter([files[0], "short.json"]) == 1
    refusals = capsys.readouterr().err
    assert "given twice" in refusals
    assert "different numbers of deals" in refusals


def test_a_bot_s_own_results_and_entry_are_verified(files, capsys):
    assert enter(files) == 0
    Path("renamed.safetensors").write_bytes(weights_files("normal-v1")[0].read_bytes())
    assert verifying.verify("renamed.safetensors", "entry.json").label == "run 2 of entry.json"
    for file in ("easy-v1.json", "entry.json"):
        capsys.readouterr()
        assert verified("easy-v1", file) == 0
        assert "Deals that agree: 100.00%" in capsys.readouterr().out


def test_another_bot_s_results_fail(files, capsys):
    assert verified("normal-v1", "easy-v1.json") == 1
    assert "it is not of 'normal-v1' (SHA-256" in capsys.readouterr().err


def test_another_bot_s_deals_fail_under_the_right_hash(results, files, capsys):
    easy = results["easy-v1"].bot
    save_json(with_arenas(results["normal-v1"], lambda each: replace(each, bot=easy)), "forged.json")
    assert verified("easy-v1", "forged.json") == 1
    assert "of the replayed deals agree" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("file", "field"),
    [
        ("easy-v1.json", "score/mean"),
        ("easy-v1.json", "score/low"),
        ("easy-v1.json", "parts/unseen track/mean"),
        ("easy-v1.json", "arenas/5/points/high"),
        ("entry.json", "score/mean"),
        ("entry.json", "by_track/presets/mean"),
        ("entry.json", "runs/1/score/mean"),
    ],
)
def test_an_edited_figure_fails(file, field, files, capsys):
    def raise_it(data):
        *parents, last = field.split("/")
        for key in parents:
            data = data[int(key) if key.isdigit() else key]
        data[last] += 0.001

    assert enter(files) == 0
    edit_file(file, raise_it)
    assert verified("easy-v1", file) == 1
    assert f"for {field}, where its deals give" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("every", "is_up", "fault"),
    [
        (13, lambda deal: deal % 2, None),  # as ties would be
        (13, lambda deal: True, "favour the file"),
        (8, lambda deal: deal % 16, "only 87.0% of the replayed deals agree in the standard track"),
    ],
)
def test_a_few_deals_may_differ_unless_they_favour_the_file(every, is_up, fault, one_track, tmp_path):
    edited = with_places(one_track, lambda deal, own: own if deal % every else moved(own, is_up(deal)))
    save_json(edited, tmp_path / "edited.json")
    found = verifying.verify("heuristic-v0", tmp_path / "edited.json", share=1)
    assert sum(not deal.agrees for deal in found.deals) == 3 * len(range(0, 100, every))
    assert fault in found.fault if fault else found.fault is None


@pytest.mark.parametrize(
    ("bot", "spoiled", "passes"), [(SHARES, 1, True), (SHARES, 2, False), ("easy-v1", 1, False)]
)
def test_one_batch_may_differ_if_the_bot_draws_its_moves(bot, spoiled, passes, tmp_path):
    result = benchmark(bot, track="standard", deals=16)  # one batch against each opponent
    others = [replace(each, places=each.places[::-1], wins=None, meetings=None) for each in result.arenas]
    save_json(replace(result, arenas=(*others[:spoiled], *result.arenas[spoiled:])), tmp_path / "a.json")
    found = verifying.verify(bot, tmp_path / "a.json")
    assert sum(not deal.agrees for deal in found.deals) > 8
    assert (found.fault is None) == passes


def test_whole_batches_are_drawn_afresh_and_a_bot_that_draws_its_moves_repeats(tmp_path, monkeypatch):
    result = benchmark(DRAWS, track="standard", deals=64)
    assert result.arenas[0].batch_size == 4
    save_json(result, tmp_path / "draws.json")
    draws = []
    draw = verifying._drawn_from
    monkeypatch.setattr(verifying, "_drawn_from", lambda *given: draws.append(draw(*given)) or draws[-1])
    for _ in range(2):
        found = verifying.verify(DRAWS, tmp_path / "draws.json")
        assert (found.batches, found.all_batches, len(found.deals)) == (12, 48, 48)
        assert all(deal.agrees for deal in found.deals)
    first, second = ({(task.deals[0].arena, task.deals[0].number) for task in tasks} for tasks in draws)
    assert first != second

    save_json(with_arenas(result, lambda each: replace(each, batch_size=1)), tmp_path / "narrow.json")
    with pytest.raises(ValueError, match="where this bot needs 4"):
        verifying.verify(DRAWS, tmp_path / "narrow.json")


def test_what_a_file_names_is_never_loaded(one_track, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    Path("planted.py").write_text("open('imported', 'w').close()")
    planted = replace(one_track.bot, name="planted:Bot")
    for side in ("bot", "opponent"):
        save_json(with_arenas(one_track, lambda each, side=side: replace(each, **{side: planted})), "a.json")
        assert verified("heuristic-v0", "a.json") == 1
    assert "but of 'planted:Bot'" in capsys.readouterr().err
    assert not Path("imported").exists()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--verify", "easy-v1.json", "--deals", "2"], "leave out --track, --deals"),
        (["--verify", "easy-v1.json", "--json", "out.json"], "saves nothing"),
        (["--verify", "easy-v1.json", "--share", "nan"], "share must be above 0"),
        (["--verify", "arena.json"], "is of an arena"),
        (["--share", "1"], "--share is for --verify"),
    ],
)
def test_a_wrong_use_of_verify_is_named(flags, cause, files, capsys):
    save_json(arena("easy-v1", "random", matches=4), "arena.json")
    assert main(["benchmark", "easy-v1", *flags]) == 1
    assert cause in capsys.readouterr().err


def test_the_sample_opens_verifies_and_is_written_as_it_stands(tmp_path):
    saved = load_entry(SAMPLE)
    assert [run.bot.name for run in saved.entry.runs] == ["easy-v1", "normal-v1"]
    assert misstatements(saved) == []
    assert verifying.verify("easy-v1", SAMPLE, share=1).fault is None
    (tmp_path / "sorted.json").write_text(json.dumps(saved.data, sort_keys=True))
    assert load_entry(tmp_path / "sorted.json").entry == saved.entry
    save_entry(saved.entry, tmp_path / "again.json")
    assert (tmp_path / "again.json").read_bytes() == SAMPLE.read_bytes()


@pytest.mark.parametrize("sample", sorted(SAMPLE.parent.glob("results-*.json")), ids=lambda path: path.stem)
def test_no_figure_of_an_earlier_release_is_taken_for_an_edit(sample):
    assert misstatements(load_saved(sample)) == []


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda data: data.pop("command"), "the field 'command' is missing"),
        (lambda data: data.update(decisions=10**9), "over the budget"),
        (lambda data: data.update(trained_under="standard"), "must be a list"),
        (lambda data: data.update(runs=[]), "at least one run"),
        (lambda data: data["runs"][0]["tracks"].pop("unseen"), "must have the tracks"),
        (lambda data: data["runs"][0]["tracks"]["standard"]["places"].pop(), "has 3 arenas, not 2"),
        (lambda data: data["runs"][0]["tracks"]["standard"].update(places=["4444444"] * 3), "do not fit"),
        (lambda data: data.update(version=2), "newer daifugo-env"),
    ],
)
def test_a_damaged_entry_is_refused_with_the_cause(change, cause, tmp_path):
    (path := tmp_path / "entry.json").write_bytes(SAMPLE.read_bytes())
    edit_file(path, change)
    with pytest.raises(BadFileError, match=cause):
        load_entry(path)


def test_the_page_is_what_the_entries_give():
    page = leaderboard_page.PAGE
    expected = leaderboard_page.up_to_date(page)
    assert page.read_text(encoding="utf-8") == expected, "run python -m scripts.figures.leaderboard_page"


def test_the_page_s_own_example_makes_an_entry(files):
    text = leaderboard_page.PAGE.read_text(encoding="utf-8").replace("\\\n", " ")
    _, command, _, *flags = shlex.split(re.search(r"^daifugo enter .*", text, re.MULTILINE)[0])
    assert main([command, *files, *flags]) == 0
    assert len(load_entry("docs/leaderboard/mine.json").entry.runs) == 2


@pytest.fixture
def page(files):
    Path("board.md").write_text(f"Before\n\n{leaderboard_page.BEGIN}\nold\n{leaderboard_page.END}\n\nAfter\n")
    return Path("board.md")


def test_the_page_has_a_table_for_each_budget_with_the_best_first(page, files):
    assert enter(files[:1], "board/a.json", name="Worse") == 0
    assert enter(files[1:], "board/b.json", name="Better") == 0
    assert enter(files, "board/c.json", name="Both", budget="any", decisions=None) == 0
    leaderboard_page.main(page)
    text = page.read_text(encoding="utf-8")
    found = re.findall(r"(?:^### |^\| \[)(\w+)", text, re.MULTILINE)
    assert found == ["Up", "Better", "Worse", "Any", "Both", "How"]
    assert f"**{load_json(files[1]).score}**".replace("-", "−") in text
    assert text.startswith("Before") and text.endswith("After\n") and "old" not in text.split("\n")

    edit_file("board/a.json", lambda data: data.update(name="Both"))
    with pytest.raises(ValueError, match="as another entry is"):
        leaderboard_page.main(page)
    edit_file("board/a.json", lambda data: data["score"].update(mean=1.0))
    with pytest.raises(ValueError, match="has been edited"):
        leaderboard_page.main(page)


def test_an_entrant_s_words_stay_text_on_the_page(page, files):
    words = "<b>a</b> | *b* `c` ![d](e) &amp; ~~f~~ \\"
    command = f"``` {leaderboard_page.END} <script>"
    texts = dict.fromkeys(("name", "by", "trained_under", "trained_against"), words)
    assert enter(files[:1], "board/a (1).json", command=command, **texts) == 0
    leaderboard_page.main(page)
    text = page.read_text(encoding="utf-8")
    assert leaderboard_page.up_to_date(page) == text
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(text)
    inline = [child for token in tokens for child in token.children or ()]
    assert sum(child.content.count(words) for child in inline if child.type == "text") == 5
    links = [child.attrs["href"] for child in inline if child.type == "link_open"]
    assert links == ["board/a%20%281%29.json"] * 2
    assert [token.content for token in tokens if token.type == "code_block"] == [f"{command}\n"]
