import json
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
import torch

from daifugo_env import BadFileError, BatchEnv, Game, Rules, load_bot, load_policy
from daifugo_env.bots import TIERS, weights_files
from daifugo_env.bots.modules import Critic, Policy, save_policy
from daifugo_env.bots.networks import files as weights
from daifugo_env.bots.networks.inference import Network

SAMPLE = Path(__file__).parents[1] / "samples" / "policy-v1.safetensors"


@pytest.fixture(scope="module")
def step():
    batch, bot = (
        BatchEnv(["all-in", Rules(players=3, jokers=2), "uecda"], 90, skip_forced=True, seed=0),
        load_bot("random"),
    )
    step = batch.reset()
    for _ in range(25):
        step = batch.step(bot.act_batch(step))
    return step


@pytest.mark.parametrize("name", ["selfplay", *TIERS])
def test_torch_and_numpy_give_the_same_logits(name, step):
    policy, network = load_policy(name), Network(weights.read_weights(weights_files(name)[0]))
    logits = policy(torch.from_numpy(step.observation), torch.from_numpy(step.action_mask)).detach().numpy()
    assert logits[step.owners, step.legal] == pytest.approx(network.logits(step), abs=2e-3, rel=1e-4)
    assert (logits[step.action_mask == 0] <= -1e9).all()


def test_torch_and_numpy_give_the_same_values_and_beliefs(step):
    tensors, seen = weights.read_weights(weights_files("expert")[0]), torch.from_numpy(step.observation)
    policy, network = load_policy("expert"), Network(tensors)
    with torch.no_grad():
        values, beliefs = (
            Critic.from_tensors(tensors)(seen, torch.from_numpy(step.state)),
            policy.beliefs(policy.encode(seen)),
        )
    assert values.numpy() == pytest.approx(network.values(step), abs=1e-4)
    assert beliefs.numpy() == pytest.approx(network.beliefs(step.observation), abs=1e-3)


def test_a_policy_takes_one_observation_and_can_be_trained():
    game, policy = Game(Rules(), 0), load_policy("selfplay")
    view = game.view(game.turn)
    logits = policy(view.observation(), view.action_mask())
    assert logits.argmax() == load_bot("selfplay").act(view).action
    logits.log_softmax(0)[view.legal_moves()[0].action].backward()
    assert policy.position.weight.grad.abs().sum() > 0
    with pytest.raises(ValueError, match="no network; choose from selfplay"):
        load_policy("heuristic")


def test_the_first_format_still_opens():
    game = Game(Rules(), 0)
    assert str(load_bot(SAMPLE).act(game.view(game.turn))) == "8D"


def test_the_second_format_still_opens():
    game, path = Game("local", 0), SAMPLE.with_name("policy-v2.safetensors")
    assert str(load_bot(path).act(game.view(game.turn))) == "3S"


def test_a_file_says_what_it_is_for(tmp_path):
    save_policy(tmp_path / "mine.safetensors", Policy(4, 4), Critic(4, 4))
    about = weights.read_tensors(tmp_path / "mine.safetensors")[1]
    assert (about["version"], about["environment"]) == (3, "daifugo-v1")
    assert (about["architecture"], about["actions"]) == ("move-scorer", 8397)


def test_an_older_file_is_widened_with_zeros():
    stored, loaded = safetensors.numpy.load_file(SAMPLE), weights.read_weights(SAMPLE)
    assert loaded["policy.move.weight"].shape[1] == 135 > stored["policy.move.weight"].shape[1]
    for name, old in stored.items():
        assert np.array_equal(loaded[name][..., : old.shape[-1]], old)
        assert not loaded[name][..., old.shape[-1] :].any()


def test_arrays_are_stored_whatever_their_strides(tmp_path):
    numbers = np.arange(24, dtype=np.float32).reshape(4, 6)
    arrays = {"transposed": numbers.T, "strided": numbers[::2, ::-1], "scalar": np.array(3, np.float32)}
    weights.write_tensors(tmp_path / "strides.safetensors", arrays)
    for name, array in weights.read_tensors(tmp_path / "strides.safetensors")[0].items():
        np.testing.assert_array_equal(array, arrays[name], strict=True)


def rewritten(**changes):
    tensors, about = safetensors.numpy.load_file(SAMPLE), weights.read_tensors(SAMPLE)[1]
    return safetensors.numpy.save(tensors, {"daifugo": json.dumps(about | changes)})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "empty"),
        (lambda: SAMPLE.read_bytes()[:-9], "damaged"),
        (lambda: SAMPLE.read_bytes()[:-4] + b"flip", "checksum"),
        (lambda: b"PK\x03\x04 a pickle", "not a safetensors file"),
        (lambda: safetensors.numpy.save({"w": np.zeros(2)}), "not a daifugo-policy file"),
        (lambda: rewritten(version=4), "newer"),
        (lambda: rewritten(action_table="abc"), "another action table"),
        (lambda: rewritten(actions=2368), "another action table"),
        (lambda: rewritten(actions="all"), "another action table"),
        (lambda: rewritten(architecture="lstm"), "another architecture"),
        (lambda: rewritten(environment="daifugo-v7"), "another environment"),
    ],
)
def test_a_bad_weights_file_is_named(content, cause, tmp_path):
    (path := tmp_path / "bad.safetensors").write_bytes(content())
    for load in (load_bot, load_policy):
        with pytest.raises(BadFileError, match=f"bad.safetensors: .*{cause}"):
            load(path)


@pytest.mark.parametrize(
    ("change", "cause"),
    [(np.zeros(3, np.float32), "wrong shape"), (np.full(1, np.nan, np.float32), "not finite")],
)
def test_unusable_layers_are_named(change, cause, tmp_path):
    tensors = {**weights.read_weights(SAMPLE), "policy.score.bias": change}
    about = weights.read_tensors(SAMPLE)[1] | {"checksum": weights._checksum(tensors)}
    safetensors.numpy.save_file(tensors, tmp_path / "bad.safetensors", {"daifugo": json.dumps(about)})
    with pytest.raises(BadFileError, match=f"policy.score.bias .*{cause}"):
        load_bot(tmp_path / "bad.safetensors")


def test_weights_that_are_not_finite_replace_no_file(tmp_path):
    save_policy(path := tmp_path / "mine.safetensors", policy := Policy(4, 4))
    before, policy.score.bias.data[0] = path.read_bytes(), torch.nan
    with pytest.raises(ValueError, match=r"score\.bias holds numbers that are not finite"):
        save_policy(path, policy)
    assert path.read_bytes() == before


class Squashed(Policy):
    def encode(self, observation):
        return super().encode(observation).tanh()


class Small(Policy):
    def __init__(self):
        super().__init__(4, 4)


def changed(module, **attributes):
    for name, value in attributes.items():
        setattr(module, name, value)
    return module


def hooked(module):
    module.deeper.register_forward_hook(lambda layer, inputs, output: -output)
    return module


@pytest.mark.parametrize(
    ("networks", "cause"),
    [
        (lambda: [Squashed(4, 4)], "its own encode"),
        (lambda: [changed(Small(), logits=lambda *_: 0)], "its own logits"),
        (lambda: [changed(Small(), deeper=torch.nn.Identity())], "its layer deeper"),
        (lambda: [changed(Small(), scale=torch.nn.Parameter(torch.ones(1)))], "its tensor scale"),
        (lambda: [hooked(Small())], "forward hook"),
        (lambda: [Small(), hooked(Critic(4, 4))], "stock Critic.*forward hook"),
        (lambda: [Critic(4, 4)], "it is a Critic"),
    ],
)
def test_no_other_network_is_saved_as_the_stock_one(networks, cause, tmp_path):
    with pytest.raises(ValueError, match=cause):
        save_policy(tmp_path / "mine.safetensors", *networks())
    assert not any(tmp_path.iterdir())


def test_a_subclass_that_computes_the_same_is_saved(step, tmp_path):
    policy = Small()
    save_policy(tmp_path / "mine.safetensors", policy)
    logits = policy(step.observation, step.action_mask).detach().numpy()[step.owners, step.legal]
    assert load_bot(tmp_path / "mine.safetensors").score(step) == pytest.approx(logits, abs=1e-5)
