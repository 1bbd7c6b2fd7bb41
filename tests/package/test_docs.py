import re
from pathlib import Path

import pytest
from pins import released

from daifugo_env import OBSERVATION_SLICES, Move
from daifugo_env.core.actions import ALL_ACTIONS
from daifugo_env.core.rules import DECLARATIONS

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("policies/*.md")]


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/agents.md",
        "docs/environment.md",
        "docs/games.md",
        "docs/observations.md",
        "docs/batch.md",
        "docs/bots.md",
        "docs/game-theory.md",
        "docs/data-and-models.md",
        "docs/networks.md",
        "docs/language-models.md",
        "docs/puzzles.md",
        "docs/reports.md",
    ],
)
def test_the_examples_run_and_print_what_they_say(page, tmp_path, minari_folder, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"```python\n(.*?)```", read(page), re.DOTALL)
    assert examples
    for example in examples:
        exec(example.replace("400_000", "1"), {})  # without the README's minute of training
        printed = capsys.readouterr().out.splitlines()
        assert set(re.findall(r"print\(.*\)  # (.*)", example)) <= set(printed)


def test_each_slice_of_the_observation_is_documented_in_its_place():
    page = read("docs/observations.md")
    rows = re.findall(r"^\| (\d+)–?(\d*) \| `(\w+)` \| .", page, re.MULTILINE)
    listed = {name: slice(int(first), int(last or first) + 1) for first, last, name in rows}
    switches = {f"rule_{name}" for name, rule in DECLARATIONS.items() if rule.is_switch}
    assert listed == {name: part for name, part in OBSERVATION_SLICES.items() if name not in switches}
    a, b, c, d = map(int, re.search(r"They lie at (\d+)–(\d+) and (\d+)–(\d+)", page).groups())
    assert {OBSERVATION_SLICES[name].start for name in switches} == {*range(a, b + 1), *range(c, d + 1)}


def test_each_documented_run_of_action_ids_is_of_one_sort():
    section = read("docs/environment.md").split("## Action space")[1].split("##")[0]
    runs = [
        range(int(first), int(last or first) + 1)
        for first, last in re.findall(r"\| (\d+)–?(\d*) \|", section)
    ]
    assert [action for run in runs for action in run] == list(range(ALL_ACTIONS))
    for run in runs[:7]:
        assert len({(Move(action).kind, "JK" in str(Move(action))) for action in run}) == 1


def test_each_documented_training_flag_exists():
    section = read("docs/training.md").split("## Flags")[1].split("## More cores")[0]
    assert set() < set(re.findall(r"`(--[a-z-]+)", section)) <= released.flags("daifugo_env train").keys()


def test_every_link_leads_somewhere():
    def exists(page, path, heading):
        target = page.parent / path if path else page
        titles = re.findall(r"^#+ (.*)", read(target), re.MULTILINE) if heading and target.exists() else []
        anchors = [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
        return heading in anchors if heading else target.exists()

    links = [
        (page, *link) for page in PAGES for link in re.findall(r"]\((?!http)([^)#]*)#?([^)]*)\)", read(page))
    ]
    assert links
    assert [link for link in links if not exists(*link)] == []
