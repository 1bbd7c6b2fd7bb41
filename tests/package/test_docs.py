import re
from dataclasses import fields
from pathlib import Path

import pytest

from daifugo_env import Move, observation_slices
from daifugo_env.core.actions import ALL_ACTIONS
from daifugo_env.learn.settings import Settings, flag

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("policies/*.md")]


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/environment.md",
        "docs/games.md",
        "docs/observations.md",
        "docs/batch.md",
        "docs/bots.md",
        "docs/game-theory.md",
        "docs/data-and-models.md",
        "docs/other-trainers.md",
    ],
)
def test_the_examples_run_and_print_what_they_say(page, tmp_path, minari_folder, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"```python\n(.*?)```", read(page), re.DOTALL)
    assert examples
    for example in examples:
        exec(example, {})
        printed = capsys.readouterr().out.splitlines()
        assert set(re.findall(r"print\(.*\)  # (.*)", example)) <= set(printed)


def test_each_slice_of_the_observation_is_documented_in_its_place():
    rows = re.findall(r"^\| (\d+)–?(\d*) \| `(\w+)` \| .", read("docs/observations.md"), re.MULTILINE)
    assert {
        name: slice(int(first), int(last or first) + 1) for first, last, name in rows
    } == observation_slices(1)


def test_each_documented_run_of_action_ids_is_of_one_sort():
    section = read("docs/environment.md").split("## Action space")[1].split("##")[0]
    runs = [
        range(int(first), int(last or first) + 1)
        for first, last in re.findall(r"\| (\d+)–?(\d*) \|", section)
    ]
    assert [action for run in runs for action in run] == list(range(ALL_ACTIONS))
    for run in runs[:7]:
        assert len({(Move(action).kind, "JK" in str(Move(action))) for action in run}) == 1


def test_each_training_flag_is_documented():
    assert [
        field.name for field in fields(Settings) if f"`{flag(field.name)}" not in read("docs/training.md")
    ] == []


def test_every_link_leads_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"]\((?!http|#)([^)#]+)", read(page))]
    assert links
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
