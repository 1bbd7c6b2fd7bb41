"""The Torch modules: every way in gives the right result or a clear error."""

import io

import numpy as np
import onnxruntime
import pytest
import torch

from daifugo_env import PRESETS, BatchEnv, Decisions, Rules, load_bot, load_critic, load_policy
from daifugo_env.bots import weights_files
from daifugo_env.bots.modules import Critic, Policy, Reflex, save_onnx, save_reflex
from daifugo_env.bots.networks.files import read_weights
from daifugo_env.bots.networks.inference import Network
from daifugo_env.bots.networks.module_files import tensors_of


def step_of(rules, games=64, moves=12, **options):
    batch, bot = BatchEnv(rules, games, skip_forced=True, seed=0, **options), load_bot("random")
    step = batch.reset()
    for _ in range(moves):
        step = batch.step(bot.act_batch(step))
    return step


def inputs(step):
    return torch.tensor(step.observation), torch.tensor(step.action_mask)


@pytest.fixture(scope="module")
def policy():
    return load_policy("hard").requires_grad_(False)


@pytest.fixture(scope="module")
def step():
    return step_of("all-in")


@pytest.fixture(scope="module")
def wider():
    return step_of([*PRESETS.values(), Rules(players=2)], games=200, moves=30)


def test_rounding_does_not_matter(policy, step):
    seen, mask = inputs(step)
    clean = policy(seen, mask)
    assert torch.allclose(policy(seen + 1e-8, mask + 1e-8), clean, atol=1e-4)
    assert torch.allclose(policy(seen.bfloat16(), mask), clean, atol=0.05)
    for dtype in (torch.bfloat16, torch.float16):
        chosen = load_policy("hard").to(dtype)(seen, mask).argmax(1, keepdim=True)
        assert (clean.amax(1, keepdim=True) - clean.gather(1, chosen)).max() < 0.5


def test_any_kind_of_array_and_any_batch_axes(policy, step):
    seen, mask = inputs(step)
    clean, backwards = policy(seen, mask), step.observation.astype(np.float64)[::-1]
    backwards.flags.writeable = False
    assert torch.allclose(policy(backwards, step.action_mask[::-1] > 0).flip(0), clean, atol=1e-4)
    assert torch.equal(policy(seen.view(8, 8, -1), mask.view(8, 8, -1)), clean.view(8, 8, -1))
    assert policy(seen[:0], mask[:0]).shape == (0, mask.shape[1])
    assert (policy(seen, 0 * mask) == -1e9).all()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda seen, mask: ((seen - seen.mean()) / seen.std(), mask), "not standardised"),
        (lambda seen, mask: (seen * torch.nan, mask), "no NaN"),
        (lambda seen, mask: (seen, torch.ones_like(mask)), "does not hold"),
        (lambda seen, mask: (seen, mask.flip(0)), "does not hold"),
        (lambda seen, mask: (seen[:, :-1], mask), "does not fit"),
        (lambda seen, mask: (seen[1:], mask), "does not fit"),
        (lambda seen, mask: (mask, seen), "does not fit"),
    ],
)
def test_impossible_inputs_are_refused(change, message, policy, step):
    with pytest.raises(ValueError, match=message):
        policy(*change(*inputs(step)))


def test_the_parts_check_their_inputs_too(policy, step):
    seen, state, features = map(torch.tensor, (step.observation, step.state, step.move_features))
    for call, message in (
        (lambda: policy.encode(seen - 0.5), "not standardised"),
        (lambda: policy.encode(seen[:, :-1]), "observation must have the shape"),
        (lambda: policy.logits(policy.encode(seen), features[:, 1:], torch.tensor(step.owners)), "move_feat"),
        (lambda: Critic()(seen * torch.nan, state), "no NaN"),
        (lambda: Critic()(seen, state[:, :480]), "state must have the shape"),
        (lambda: Policy(version=2), "version must be"),
        (lambda: load_policy("hard", version=0), "CHANGELOG"),
    ):
        with pytest.raises(ValueError, match=message):
            call()
    with pytest.raises(RuntimeError, match="shape"):
        policy.logits(policy.encode(seen), features, torch.zeros(1, dtype=torch.int64))


@pytest.mark.filterwarnings("ignore:.*torch.jit.*deprecated")
def test_a_trace_plays_other_positions_as_the_policy_does(step, wider):
    policy, file = load_policy("hard"), io.BytesIO()
    torch.jit.save(torch.jit.trace(policy, inputs(step_of("standard", games=1))), file)
    traced = torch.jit.load(io.BytesIO(file.getvalue()))
    for other in (step, wider):
        assert torch.allclose(traced(*inputs(other)), policy(*inputs(other)), atol=1e-4)
    with pytest.raises(RuntimeError, match="not standardised"):
        traced(inputs(step)[0] - 0.5, inputs(step)[1])


def test_export_and_compile_play_other_positions_as_the_policy_does(policy, step):
    example, batch = inputs(step_of("standard", games=3)), {0: torch.export.Dim("batch")}
    exported = torch.export.export(policy, example, dynamic_shapes=(batch, batch)).module()
    compiled = torch.compile(policy, backend="aot_eager", fullgraph=True, dynamic=True)
    compiled(*example)
    for recorded in (exported, compiled):
        assert torch.allclose(recorded(*inputs(step)), policy(*inputs(step)), atol=1e-4)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_the_whole_policy_is_refused_by_onnx(policy, step):
    with pytest.raises(NotImplementedError, match="save_onnx"):
        torch.onnx.export(policy, inputs(step), io.BytesIO(), dynamo=False)


def test_onnxruntime_gives_the_same_logits(wider, tmp_path):
    torch.manual_seed(0)
    policy, many = Policy(24, 16), wider
    save_onnx(tmp_path / "policy.onnx", policy)
    assert policy.training
    assert b".py" not in (tmp_path / "policy.onnx").read_bytes()  # as the paths of a stack trace would
    session = onnxruntime.InferenceSession(tmp_path / "policy.onnx", providers=["CPUExecutionProvider"])
    for each in (many, step_of("standard", games=1)):
        given = {name: getattr(each, name) for name in ("observation", "move_features", "owners")}
        expected = policy(*inputs(each)).detach()[each.owners, each.legal]
        np.testing.assert_allclose(session.run(["logits"], given)[0], expected, atol=1e-4)


def test_a_loaded_critic_values_arrays_as_the_bot_does(step):
    critic, network = load_critic("hard-v1"), Network(read_weights(weights_files("hard-v1")[0]))
    np.testing.assert_allclose(critic(step.observation, step.state).detach(), network.values(step), atol=1e-5)
    for name, message in (("easy-v1", "has no critic"), ("random", "has no network")):
        with pytest.raises(ValueError, match=message):
            load_critic(name)


@torch.no_grad()
def test_the_latest_critic_values_the_round_alone_and_not_its_titles():
    """Third place has a reward of -1/3, and a title value of about -0.53."""
    bot, critic = load_bot("selfplay"), load_critic("selfplay")
    batch = BatchEnv("standard", 128, seed=0, skip_forced=True)
    step, of_thirds = batch.reset(), []
    for _ in range(120):
        values, movers = critic(step.observation, step.state).numpy(), step.seat.copy()
        step = batch.step(bot.act_batch(step))
        games, thirds = np.nonzero(np.isclose(step.rewards, -1 / 3))
        of_thirds += list(values[games, (thirds - movers[games]) % 4])
    assert len(of_thirds) > 200
    assert np.median(of_thirds) == pytest.approx(-1 / 3, abs=0.08)


@torch.no_grad()
@pytest.mark.parametrize(("width", "head"), [(3, 2), (64, 65), (130, 40)])
def test_the_networks_are_the_same_without_torch(width, head, step, wider):
    torch.manual_seed(0)
    policy, critic = Policy(width, head), Critic(width)
    network = Network(tensors_of(policy, critic))
    for each in (step, wider):
        seen, mask = inputs(each)
        for ours, torchs in (
            (network.logits(each), policy(seen, mask)[each.owners, each.legal]),
            (network.beliefs(each.observation), policy.beliefs(policy.encode(seen))),
            (network.values(each), critic(seen, torch.tensor(each.state))),
        ):
            np.testing.assert_allclose(ours, torchs, atol=1e-5)


def test_the_networks_read_all_but_the_scores():
    torch.manual_seed(0)
    policy, critic, step = Policy(), Critic(), step_of("local", games=4)
    arrays = step.observation, step.move_features, step.state
    seen, features, state = (torch.tensor(array, requires_grad=True) for array in arrays)
    logits = policy.logits(policy.encode(seen), features, torch.tensor(step.owners))
    for output, other in ((logits, features), (critic(seen, state), state)):
        by_seen, by_other = (each.abs().sum(0) for each in torch.autograd.grad(output.sum(), (seen, other)))
        assert by_seen[363:].all()
        assert by_other.all()
        assert not by_seen[357:363].any()


def test_the_reflex_network_ignores_rounding_and_stores_only_what_fits(tmp_path):
    step, reflex = step_of("uecda", moves=60), Reflex()
    assert torch.equal(reflex(Decisions(step.observation + 1e-8, step.legal, step.offsets)), reflex(step))
    reflex.table.data[5, 5] = 64
    with pytest.raises(ValueError, match="up to ±63"):
        save_reflex(tmp_path / "reflex.safetensors", reflex)


@pytest.mark.parametrize("rules", ["mini", "standard"])
def test_a_critic_that_skips_empty_seats_gives_the_same_values_and_gradients(rules):
    torch.manual_seed(0)
    critic, step = Critic(8, 8), step_of(rules, games=8)

    def results():
        values = critic(step.observation, step.state)
        return values, torch.autograd.grad(values.square().mean(), list(critic.parameters()))

    expected = results()
    critic.most_seats = Rules.preset(rules).players
    torch.testing.assert_close(results(), expected)
