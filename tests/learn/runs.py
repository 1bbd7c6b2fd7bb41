"""A tiny run of the trainer, for its tests."""

from pathlib import Path

import torch

from daifugo_env.learn.distributed import Processes
from daifugo_env.learn.learner import Learner
from daifugo_env.learn.networks import initial_weights
from daifugo_env.learn.opponents import Opponents
from daifugo_env.learn.ppo import PPO
from daifugo_env.learn.rollout import SelfPlay

ROOT = Path(__file__).parents[2]
TINY = {"width": 8, "head": 8, "games": 32, "steps": 4, "yardstick": "random"}
TINY_FLAGS = [word for name, value in TINY.items() for word in (f"--{name}", str(value))]
TORCHRUN = [
    *("-m", "torch.distributed.run", "--nproc-per-node=2"),
    *("--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"),
]


def learner_and_method(settings, tensors=None):
    torch.set_num_threads(1)
    tensors = tensors or initial_weights(settings)
    learner = Learner(settings, Processes("cpu"), tensors)
    return learner, PPO(SelfPlay(learner, Opponents(settings, tensors, 0), 0, tensors))
