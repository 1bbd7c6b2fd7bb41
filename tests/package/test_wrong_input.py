"""Wrong arrays and edited files get the right result or a named error, and change nothing."""

import copy
import json
from contextlib import suppress
from functools import cache
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from helpers import same_game
from hypothesis import given, settings
from hypothesis import strategies as st
from seeded import quickly

from daifugo_env import (
    BadFileError,
    BatchEnv,
    Decisions,
    Game,
    IllegalMoveError,
    Move,
    Rules,
    env,
    load_bot,
    puzzles,
)
from daifugo_env.arena import load_json, print_result
from daifugo_env.arena.leaderboard.files import load_saved, misstatements
from daifugo_env.table.saves.storage import DataFolder

SAMPLES = Path(__file__).parents[1] / "samples"
GAMES = 4


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


def misaligned(array):
    return np.frombuffer(bytearray(b"\0" + array.tobytes()), array.dtype, offset=1).reshape(array.shape)


def with_one(value):
    def change(array):
        array = array.astype(np.result_type(array, np.array(value)))
        array.flat[-1] = value
        return array

    return change


# The same numbers in another container; and numbers that are not the same.
HARMLESS = [
    lambda array: array,
    lambda array: array.tolist(),
    lambda array: np.repeat(array, 2, axis=-1)[..., ::2],
    lambda array: array.astype(array.dtype.newbyteorder()),
    lambda array: array.astype({"f": np.float64, "i": np.uint16, "b": np.bool_}[array.dtype.kind]),
    np.asfortranarray,
    read_only,
    misaligned,
]
HARMFUL = [
    lambda array: array[:-1],
    lambda array: array[:0],
    lambda array: array[None],
    lambda array: np.concatenate([array, array]),
    lambda array: array.astype(str),
    lambda array: array.astype(np.complex64),
    lambda array: None,
    with_one(np.nan),
]
OUT_OF_RANGE = [with_one(-1), with_one(2**62), with_one(9000)]


@cache
def start(preset):
    batch = BatchEnv(preset, GAMES, skip_forced=True, seed=0)
    step = batch.reset()
    for _ in range(6):
        step = batch.step(step.legal[step.offsets[1:] - 1])
    return batch, step


presets = st.sampled_from(["standard", "local", "uecda"])


def changes(*harmful):
    """A change, and whether it must be refused."""
    return st.sampled_from([(each, False) for each in HARMLESS] + [(each, True) for each in harmful])


def check(call, expected, refused):
    if refused:
        with pytest.raises(ValueError, match=r"\w+ \w+"):
            call()
    else:
        assert np.array_equal(call(), expected)


@quickly
@given(presets, changes(*HARMFUL, *OUT_OF_RANGE))
def test_actions(preset, change):
    batch, step = start(preset)
    batch, twin, actions = copy.copy(batch), copy.copy(batch), step.legal[step.offsets[:-1]]
    expected = twin.step(actions).observation
    check(lambda: batch.step(change[0](actions)).observation, expected, change[1])
    if change[1]:
        assert np.array_equal(batch.step(actions).observation, expected)


@quickly
@given(presets, changes(*HARMFUL))
def test_scores_and_selections(preset, change):
    step = start(preset)[1]
    scores, flags = np.cos(step.legal, dtype=np.float32), np.arange(GAMES) % 2 == 0
    check(lambda: step.best(change[0](scores)), step.best(scores), change[1])
    check(lambda: step.select(change[0](flags)).legal, step.select(flags).legal, change[1])


@settings(quickly, max_examples=400)
@given(
    presets,
    st.sampled_from(["observation", "legal", "offsets"]),
    changes(*HARMFUL, *OUT_OF_RANGE),
    st.sampled_from([None, "heuristic", "normal"]),
)
def test_decisions_of_ones_own(preset, name, change, bot):
    step = start(preset)[1]
    arrays = {field: getattr(step, field) for field in ("observation", "legal", "offsets")}
    use = load_bot(bot).act_batch if bot else lambda decisions: decisions.move_features
    check(lambda: use(Decisions(**arrays | {name: change[0](arrays[name])})), use(step), change[1])


anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.integers(-2, 60) | st.floats() | st.text(max_size=8)
    | st.sampled_from(["pass", "3S", "name 7", "pick JK", "JK JK", "easy", "\x1b[2J", 10**30]),
    lambda values: st.lists(values, max_size=4) | st.dictionaries(st.text(max_size=3), values, max_size=2),
    max_leaves=4,
)  # fmt: skip


@quickly
@given(presets, anything)
def test_a_move_is_legal_or_changes_nothing(preset, move):
    aec, single = env(preset), gymnasium.make("daifugo_env:Daifugo-v1", rules=preset, opponents="random")
    for each in (aec, single.unwrapped):
        each.reset(seed=0)
        before = each.game.copy()
        try:
            each.step(move)
        except IllegalMoveError as error:
            assert error.reason
            assert same_game(each.game, before)
        else:
            made = each.game.moves[len(before.moves)]
            assert made in before.legal_moves()
            assert made == (before.view(before.turn).check(move) if isinstance(move, str) else Move(move))


@settings(quickly, max_examples=250)
@given(st.dictionaries(st.sampled_from([*vars(Rules())]), anything, max_size=2))
def test_rules_are_refused_or_playable(values):
    try:
        rules = Rules.from_dict(values)
    except ValueError as error:
        assert any(name in str(error) for name in values)
    else:
        assert {name: getattr(rules, name) for name in values} == values
        assert Game(rules, seed=0).legal_moves()


@st.composite
def edited(draw, name):
    """A sample with one value, at any depth, replaced or removed."""
    data = parent = json.loads((SAMPLES / name).read_text(encoding="utf-8"))
    while True:
        key = draw(st.sampled_from(list(parent) if isinstance(parent, dict) else range(len(parent))))
        if not (isinstance(parent[key], dict | list) and parent[key] and draw(st.integers(0, 4))):
            break
        parent = parent[key]
    if draw(st.integers(0, 4)):
        parent[key] = draw(anything)
    else:
        del parent[key]
    return json.dumps(data)


def samples(*kinds):
    return st.one_of(edited(path.name) for kind in kinds for path in sorted(SAMPLES.glob(f"{kind}-*.json")))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("edited")


def opened(load, path, text):
    """What `load` gives, or None if it names the file and a cause. Either way the file stays as it is."""
    path.write_text(text)
    try:
        return load(path)
    except BadFileError as error:
        assert error.path == path and error.reason and error.cause
        return None
    finally:
        assert path.read_text() == text


@settings(quickly, max_examples=300)
@given(text=samples("game", "match"))
def test_an_edited_game(folder, text):
    if game := opened(Game.load, folder / "game.json", text):
        data = json.loads(text)
        assert len(game.moves) == sum(len(each["moves"]) for each in data.get("game", data)["rounds"])
        assert same_game(Game.from_dict(game.to_dict()), game)


@settings(quickly, max_examples=150)
@given(text=samples("results"))
def test_edited_results(folder, text):
    if result := opened(load_json, folder / "results.json", text):
        print_result(result)


@settings(quickly, max_examples=100)
@given(text=samples("entry"))
def test_an_edited_entry(folder, text):
    if saved := opened(load_saved, folder / "entry.json", text):
        assert all(wrong.startswith("it states") for wrong in misstatements(saved))


@settings(quickly, max_examples=50)
@given(text=samples("puzzles"))
def test_edited_puzzles(folder, text):
    if edited := opened(puzzles.load_puzzles, folder / "puzzles.json", text):
        assert puzzles.score_puzzles("heuristic", edited, count=1).loss.mean >= 0


@settings(quickly, max_examples=50)
@given(text=samples("puzzle-results"))
def test_edited_scores_on_puzzles(folder, text):
    if result := opened(puzzles.load_json, folder / "scores.json", text):
        puzzles.print_result(result)


@quickly
@given(text=samples("settings"))
def test_edited_settings_are_read_or_set_aside(tmp_path_factory, text):
    folder, warnings = tmp_path_factory.mktemp("table"), []
    (folder / "settings.json").write_text(text)
    assert DataFolder(folder, warnings.append).load_settings().rules.players in (2, 3, 4, 5)
    assert (folder / ("settings.damaged-1.json" if warnings else "settings.json")).read_text() == text


@quickly
@given(
    st.sampled_from(sorted(SAMPLES.glob("policy-*"))),
    st.integers(0, 3000),
    st.integers(0, 255),
    st.booleans(),
)
def test_damaged_weights(tmp_path_factory, sample, place, byte, cut):
    content, path = bytearray(sample.read_bytes()), tmp_path_factory.mktemp("weights") / "bot.safetensors"
    content[place] = byte
    path.write_bytes(content[: -1 - place] if cut else content)
    step = start("standard")[1]
    with suppress(BadFileError):
        assert np.array_equal(load_bot(path).score(step), load_bot(sample).score(step))
