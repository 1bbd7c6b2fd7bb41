"""The steps of the shipped bots' recipes that are not self-play."""

import numpy as np
import pytest
from learn.runs import ROOT

from daifugo_env import BatchEnv, load_bot, load_critic
from daifugo_env.bots.networks.files import read_weights
from training.average import average
from training.imitate import Lesson, imitate
from training.widen import widen


def test_an_average_blends_the_weights_that_both_have_and_keeps_the_rest(tmp_path):
    average("selfplay-v0", "selfplay-v1", path := tmp_path / "mean.safetensors", share=0.25)
    old, new = (read_weights(ROOT / f"policies/selfplay-v{version}.safetensors") for version in (0, 1))
    for name, weights in read_weights(path).items():
        share = np.where(old[name].any(axis=0), 0.25, 1) if name.startswith("policy.") else 1
        assert np.allclose(weights, (1 - share) * old[name] + share * new[name], atol=1e-6)
    with pytest.raises(ValueError, match="sizes differ"):
        average("hard-v1", "selfplay-v1", path)
    with pytest.raises(ValueError, match="--out would replace the weights"):
        average("selfplay-v0", str(path), path)


def test_a_widened_network_scores_and_values_as_before_and_has_new_units(tmp_path):
    path = tmp_path / "wide.safetensors"
    widen("selfplay-v1", path, width=256, head=160, critic_width=224)
    step = BatchEnv("local", num_envs=64, seed=0).reset()
    bots = ["selfplay-v1", path]
    np.testing.assert_allclose(*(load_bot(bot).score(step) for bot in bots), atol=1e-3)
    values = [load_critic(bot)(step.observation, step.state).detach() for bot in bots]
    np.testing.assert_allclose(*values, atol=1e-5)
    weights = read_weights(path)
    assert weights["policy.context.weight"].shape == (160, 256)
    assert weights["critic.deeper.weight"][192:].any(axis=1).all()
    with pytest.raises(ValueError, match="--head must be at least the bot's own 128, not 64"):
        widen("selfplay-v1", path, head=64)


def test_imitation_learns_its_teacher(tmp_path):
    assert imitate(Lesson("greedy", tmp_path / "easy.safetensors", steps=40)) > 0.75


@pytest.mark.parametrize(
    ("out", "steps", "message"),
    [
        ("nowhere/easy.safetensors", 1, "--out must name a file"),
        (".", 1, "--out"),
        ("a", 0, "--steps must be 1"),
    ],
)
def test_a_lesson_that_would_be_wasted_is_refused_at_once(out, steps, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        imitate(Lesson("greedy", tmp_path / out, steps))
