"""Later code does what each release did. README.md says how the pins were made."""

import json
from pathlib import Path

import numpy as np
import pytest
from pins import released
from pins.released import BOTS, COMMANDS, MODULES, PATHS, TABLES

from daifugo_env import OBSERVATION_SIZE

HERE = Path(__file__).parent
POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")


def stored(version, name):
    return json.loads((HERE / version / f"{name}.json").read_text())


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize(
    ("version", "path"), [(version, path) for version in PATHS for path in PATHS[version]]
)
def test_seeded_games_are_as_released(version, path, table):
    arrays = PATHS[version][path](TABLES[table])
    assert released.digest(arrays) == stored(version, "environments")[path][table]


def test_the_shipped_puzzles_are_as_released():
    assert released.puzzle_digests() == stored("0.3.0", "puzzles")["digests"]


@pytest.mark.parametrize("table", TABLES)
def test_features_are_as_released(table):
    with np.load(HERE / "0.2.0" / "features.npz") as pinned:
        for name, array in released.features(TABLES[table]).items():
            np.testing.assert_allclose(array, pinned[f"{table} {name}"], rtol=0, atol=1e-6, strict=True)


@pytest.mark.parametrize(
    ("version", "name", "table"),
    [
        (version, name, table)
        for version, (names, tables) in BOTS.items()
        for name in names
        for table in tables
    ],
)
def test_a_released_bot_moves_as_it_did(version, name, table):
    pinned, tables = stored(version, "bots")[table], BOTS[version][1]
    positions = released.views(tables[table], list(tables).index(table), pinned["game"])
    moves = zip(released.moves_of(name, positions), pinned[name], strict=True)
    assert [
        (index, move, tied) for index, (move, tied) in enumerate(moves) if str(move) not in tied.split()
    ] == []


def takes_every_old_call(old, new):
    if old is None:
        return True
    if new is None:
        return False
    now, before = {name: rest for name, *rest in new}, {name for name, *_ in old}
    old_order, new_order = ([name for name, kind, _ in each if kind in POSITIONAL] for each in (old, new))
    kept = all(
        name in now and now[name][0] in (kind, "POSITIONAL_OR_KEYWORD") and default in (None, now[name][1])
        for name, kind, default in old
    )
    optional = all(default or kind.startswith("VAR") for name, kind, default in new if name not in before)
    return kept and optional and new_order[: len(old_order)] == old_order


@pytest.mark.parametrize(
    ("new", "verdict"),
    [
        (lambda a, b=1, c=2, *, d=3: 0, True),
        (lambda a=0, b=1: 0, True),
        (lambda a: 0, False),
        (lambda a, b=2: 0, False),
        (lambda a, b: 0, False),
        (lambda a, c=2, b=1: 0, False),
        (lambda a, *, b=1: 0, False),
        (lambda a, b=1, *, c: 0, False),
        (lambda x, b=1: 0, False),
        (7, False),
    ],
)
def test_the_comparison_of_arguments_tells_a_break_from_an_addition(new, verdict):
    assert takes_every_old_call(released.arguments(lambda a, b=1: 0), released.arguments(new)) == verdict


@pytest.mark.parametrize("version", MODULES)
def test_released_names_take_their_released_arguments(version):
    now, pinned = released.public_names(), stored(version, "interface")["names"]
    assert [
        name for name, old in pinned.items() if name not in now or not takes_every_old_call(old, now[name])
    ] == []


@pytest.mark.parametrize("version", MODULES)
def test_released_constants_keep_their_values(version):
    """A later rule adds a part to the observation, and a field to each preset that is off."""
    now, pinned = released.constants(), stored(version, "interface")["constants"]
    for rule in now["presets"]["standard"].keys() - pinned["presets"]["standard"].keys():
        del now["observation_slices"][f"rule_{rule}"]
        for preset in now["presets"].values():
            assert preset.pop(rule) is False
    assert now == pinned


def test_a_longer_observation_is_a_break_that_the_changelog_lists():
    changelog = (HERE.parents[1] / "CHANGELOG.md").read_text(encoding="utf-8")
    is_listed = f"The observation has {OBSERVATION_SIZE} numbers" in changelog
    assert OBSERVATION_SIZE == released.RELEASED_SIZE or is_listed


@pytest.mark.filterwarnings("ignore:.*found in sys.modules")
@pytest.mark.parametrize("command", released.so_far(COMMANDS))
def test_released_flags_keep_their_defaults(command):
    """A flag that is pinned without a default need only exist."""
    now, releases = released.flags(command), [stored(version, "interface")["flags"] for version in COMMANDS]
    pinned = [each for flags in releases for each in flags.get(command, {}).items()]
    assert pinned
    assert [flag for flag, default in pinned if flag not in now or default not in (None, now[flag])] == []
