"""A bot in one file: `module:Class@FILE`, and ONNX."""

import os
import pickle
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import onnx
import pytest
import torch
from onnx import TensorProto, helper, numpy_helper

from daifugo_env import (
    MOVE_SIZE,
    MOVE_SLICES,
    OBSERVATION_SIZE,
    BadFileError,
    BatchEnv,
    Game,
    Rules,
    load_bot,
    load_policy,
)
from daifugo_env.arena import arena, load_json, save_json
from daifugo_env.bots.factories import is_factory, split_name, with_absolute_path, without_folder
from daifugo_env.bots.modules import Policy, save_onnx, save_policy
from daifugo_env.runners.seating import Entrant
from tests.learn import networks

ROOT = Path(__file__).parents[2]
PLAIN = "tests.learn.networks:Plain"


class Reader:
    """A factory that is no network."""

    def __init__(self, path, seed):
        self.index = int(path.read_text())
        self.seed = seed

    def act(self, view):
        return view.legal_moves()[self.index]


@pytest.fixture(scope="module")
def step():
    return BatchEnv("standard", 16, seed=0).reset()


@pytest.mark.parametrize(
    ("name", "factory", "file"),
    [
        ("hard", None, None),
        ("a.b:C.d", "a.b:C.d", None),
        ("a:B@runs/x.safetensors", "a:B", "runs/x.safetensors"),
        ("a:B@C:\\me@home\\x.bin", "a:B", "C:\\me@home\\x.bin"),
        ("C:\\me@home\\x.ONNX", None, "C:\\me@home\\x.ONNX"),
        ("C:x.safetensors", None, "C:x.safetensors"),
        ("./a:B@x.safetensors", None, "./a:B@x.safetensors"),
        (Path("a:B@x.safetensors"), None, "a:B@x.safetensors"),
    ],
)
def test_a_name_is_told_into_code_and_data(name, factory, file):
    assert split_name(name) == (factory, file)
    assert is_factory(name) == (factory is not None)


def test_only_the_path_of_a_name_is_made_longer_or_shorter(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert with_absolute_path("a:B@runs/x.pt") == f"a:B@{tmp_path / 'runs/x.pt'}"
    assert without_folder(f"a:B@{tmp_path / 'x.pt'}") == "a:B@x.pt"
    assert with_absolute_path("a:B") == without_folder("a:B") == "a:B"


def test_any_other_factory_gets_the_file_as_its_path(tmp_path):
    (tmp_path / "last.txt").write_text("-1")
    bot = load_bot(f"tests.bots.test_bot_files:Reader@{tmp_path / 'last.txt'}", seed=3)
    assert (bot.index, bot.seed) == (-1, 3)


def test_a_network_is_saved_under_its_class_and_plays_the_same(step, tmp_path):
    network, path = networks.Plain(), tmp_path / "mine.safetensors"
    save_policy(path, network, network=PLAIN)
    arrays = map(torch.tensor, (step.observation, step.move_features, step.owners))
    logits = network.logits(network.encode(next(arrays)), *arrays).detach()
    np.testing.assert_array_equal(load_bot(f"{PLAIN}@{path}").score(step), logits)
    assert network.training


def test_a_network_that_its_class_does_not_build_is_not_saved(tmp_path):
    path = tmp_path / "mine.safetensors"
    with pytest.raises(ValueError, match=r'it is a Plain\. Give its class as network="module:Class"'):
        save_policy(path, networks.Plain())
    with pytest.raises(ValueError, match=r"do not fit .*Plain: size mismatch"):
        save_policy(path, networks.Plain(24), network=PLAIN)
    with pytest.raises(ValueError, match="built with no arguments, plays otherwise"):
        save_policy(path, networks.Mixing(), network=PLAIN)
    assert not path.exists()


def test_the_third_format_of_weights_still_opens():
    game = Game("local", 0)
    bot = load_bot(f"{PLAIN}@{ROOT / 'tests/samples/policy-v3.safetensors'}")
    assert str(bot.act(game.view(game.turn))) == "8D 8C"


@pytest.mark.parametrize(
    ("name", "message"),
    [
        (PLAIN, "is a network, so give its weights too"),
        (f"{PLAIN}@absent.safetensors", "there is no weights file absent.safetensors"),
        (f"{PLAIN}@", "there is no weights file"),
        (f"{PLAIN}@README.md", "not a safetensors file"),
        (f"{PLAIN}@policies/easy-v1.safetensors", "do not fit .*Plain: Unexpected key"),
        ("tests.arena.players:Highest@README.md", "cannot take a file: it has no argument path"),
        ("absent.onnx", "there is no weights file absent.onnx"),
    ],
)
def test_a_name_that_cannot_play_is_refused_with_the_cause(name, message, monkeypatch):
    monkeypatch.chdir(ROOT)
    with pytest.raises(ValueError, match=message):
        load_bot(name)


def weakest_first(change=lambda model: None):
    """An ONNX model, written by hand, that prefers weak plays."""
    weights = np.zeros(MOVE_SIZE, np.float32)
    weights[MOVE_SLICES["strength"]] = -1
    graph = helper.make_graph(
        [helper.make_node("MatMul", ["move_features", "weights"], ["logits"])],
        "weakest first",
        [helper.make_tensor_value_info("move_features", TensorProto.FLOAT, ["moves", MOVE_SIZE])],
        [helper.make_tensor_value_info("logits", TensorProto.FLOAT, None)],
        [numpy_helper.from_array(weights, "weights")],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=9)
    change(model)
    return model.SerializeToString()


def refer_to_a_file(tensor):
    tensor.ClearField("raw_data")
    tensor.data_location = TensorProto.EXTERNAL
    tensor.external_data.add(key="location", value="weights.bin")


def hide_a_reference_in_a_branch(model):
    refer_to_a_file(tensor := model.graph.initializer.pop())
    constant = helper.make_node("Constant", [], ["inner"], value=tensor)
    output = helper.make_tensor_value_info("inner", TensorProto.FLOAT, [MOVE_SIZE])
    branch = helper.make_graph([constant], "branch", [], [output])
    model.graph.initializer.append(numpy_helper.from_array(np.array(True), "always"))
    model.graph.node.insert(
        0, helper.make_node("If", ["always"], ["weights"], then_branch=branch, else_branch=branch)
    )


def with_weights(array):
    return lambda model: model.graph.initializer[0].CopyFrom(numpy_helper.from_array(array, "weights"))


def with_input(name, kind, shape):
    return lambda model: model.graph.input.append(helper.make_tensor_value_info(name, kind, shape))


def draw_the_weights(model):
    model.graph.initializer.pop()
    model.graph.node.insert(0, helper.make_node("RandomNormal", [], ["weights"], shape=[MOVE_SIZE]))


def rename_the_output(model):
    model.graph.node[0].output[0] = model.graph.output[0].name = "scores"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda model: refer_to_a_file(model.graph.initializer[0]), "keeps weights in another file"),
        (hide_a_reference_in_a_branch, "keeps weights in another file"),
        (lambda model: setattr(model.graph.node[0], "domain", "com.microsoft"), "is not standard ONNX"),
        (lambda model: setattr(model.graph.node[0], "op_type", "Guess"), "cannot load it"),
        (rename_the_output, "no output named logits"),
        (with_input("state", TensorProto.FLOAT, ["n", 654]), "its input 'state' is none of"),
        (
            with_input("observation", TensorProto.FLOAT, ["n", 363]),
            rf"of shape \[any, {OBSERVATION_SIZE}\], not .*363",
        ),
        (with_input("observation", TensorProto.FLOAT, [1, 413]), rf"of shape \[any, {OBSERVATION_SIZE}\]"),
        (with_input("history", TensorProto.INT16, ["n", "turns", 8]), "its input history must be"),
        (with_input("history", TensorProto.INT16, ["n", 10**9, 8]), "its input history must be"),
        (with_input("owners", TensorProto.FLOAT, ["m"]), "owners must be int64"),
        (with_weights(np.zeros((MOVE_SIZE, 1), np.float32)), "one for each legal move"),
        (with_weights(np.full(MOVE_SIZE, np.nan, np.float32)), "not finite"),
        (draw_the_weights, "other logits when it is asked again"),
    ],
)
def test_an_onnx_file_is_checked_as_it_loads(change, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("weights.bin").write_bytes(bytes(4 * MOVE_SIZE))
    Path("bad.onnx").write_bytes(weakest_first(change))
    with pytest.raises(BadFileError, match=f"bad.onnx: .*{cause}"):
        load_bot("bad.onnx")


@pytest.mark.parametrize(
    "content", [b"", b"not a model", weakest_first()[:-40]], ids=["empty", "text", "cut"]
)
def test_what_is_no_onnx_file_is_refused(content, tmp_path):
    (tmp_path / "bad.onnx").write_bytes(content)
    with pytest.raises(BadFileError, match=r"empty|damaged"):
        load_bot(tmp_path / "bad.onnx")


def test_an_onnx_bot_is_copied_whole_and_can_only_play(step, tmp_path):
    (path := tmp_path / "mine.onnx").write_bytes(weakest_first())
    bot = load_bot(str(path))
    with pytest.raises(ValueError, match="can only play"):
        load_policy(path)
    path.unlink()
    expected = -step.move_features[:, MOVE_SLICES["strength"]].sum(1)
    np.testing.assert_allclose(pickle.loads(pickle.dumps(bot)).score(step), expected)


WITHOUT_TORCH = """
import os, sys
class Watcher:
    def find_spec(self, name, *_):
        if name == "onnxruntime":
            print(os.environ.get("ORT_DISABLE_TELEMETRY"))
            os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # so that even a failing test sends nothing
sys.meta_path.insert(0, Watcher())
from daifugo_env import load_bot
load_bot(sys.argv[1])
print("torch" in sys.modules)
"""


def test_onnx_plays_without_torch_and_with_telemetry_off_before_it_loads(tmp_path):
    (tmp_path / "mine.onnx").write_bytes(weakest_first())
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
    command = [sys.executable, "-c", WITHOUT_TORCH, tmp_path / "mine.onnx"]
    assert subprocess.check_output(command, cwd=ROOT, env=environment, text=True).split() == ["1", "False"]


def test_a_history_across_rounds_goes_into_the_onnx_file(tmp_path):
    network = networks.Remembering()
    save_onnx(tmp_path / "mine.onnx", network)
    save_policy(tmp_path / "mine.safetensors", network, network="tests.learn.networks:Remembering")
    names = tmp_path / "mine.onnx", f"tests.learn.networks:Remembering@{tmp_path / 'mine.safetensors'}"
    first, second = (arena(name, "easy", matches=16).places for name in names)
    assert first == second
    assert load_bot(names[0]).across_rounds
    assert [each.name for each in onnx.load(names[0]).graph.input][-1] == "history"


@pytest.mark.parametrize("name", ["{path}", PLAIN + "@{path}"])
def test_a_network_s_file_is_read_once_for_all_its_copies(name, step, tmp_path):
    path = tmp_path / "policy.safetensors"
    save = partial(save_policy, path, network=PLAIN if "@" in name else None)
    make = networks.Plain if "@" in name else partial(Policy, 4, 4)
    save(make())
    entrant = Entrant(name.format(path=path))
    expected = load_bot(name.format(path=path)).score(step)
    save(make())  # as a trainer does meanwhile
    in_a_worker = pickle.loads(pickle.dumps(entrant))
    np.testing.assert_array_equal(in_a_worker.spawn(0, [Rules()]).bot.score(step), expected)


def test_no_result_is_given_of_a_factory_whose_file_has_changed(tmp_path):
    (path := tmp_path / "index.txt").write_text("0")
    entrant = Entrant(f"tests.bots.test_bot_files:Reader@{path}")
    path.write_text("-1")
    with pytest.raises(ValueError, match="changed while it was being read"):
        entrant.spawn(0, [Rules()])


def test_saved_results_name_the_class_and_the_file_but_no_folder(tmp_path):
    save_policy(tmp_path / "mine.safetensors", networks.Plain(), network=PLAIN)
    (tmp_path / "mine.onnx").write_bytes(weakest_first())
    result = arena(f"{PLAIN}@{tmp_path / 'mine.safetensors'}", str(tmp_path / "mine.onnx"), matches=4)
    save_json(result, tmp_path / "result.json")
    saved = load_json(tmp_path / "result.json")
    assert (saved.bot.name, saved.opponent.name) == (f"{PLAIN}@mine.safetensors", "mine.onnx")
    assert tmp_path.name not in (tmp_path / "result.json").read_text()
