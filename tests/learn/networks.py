"""Networks that are unlike the stock ones, and some that break the protocol."""

import os
import signal

import torch
from torch import nn

from daifugo_env import MOVE_SIZE, OBSERVATION_SIZE, TOKEN_SIZES
from daifugo_env.bots.modules import Policy


class Unlike(nn.Module):
    """It has an embedding, a convolution, dropout, buffers, and frozen and unused weights."""

    history = 5

    def __init__(self):
        super().__init__()
        self.ranks = nn.Embedding(TOKEN_SIZES["rank"], 16)
        self.turns = nn.Conv1d(16, 16, 2)
        self.position = nn.Sequential(nn.Linear(OBSERVATION_SIZE, 16), nn.BatchNorm1d(16), nn.Dropout(0.2))
        self.move = nn.Linear(MOVE_SIZE, 16)
        self.side_task = nn.Linear(16, 1)
        self.unused = nn.Linear(2, 2)
        self.frozen = nn.Parameter(torch.randn(16), requires_grad=False)
        self.register_buffer("mask", torch.tensor([-torch.inf, 0, 0, 0]))
        self.updates = 0

    def encode(self, observation, history):
        turns = self.turns(self.ranks(history[..., 5]).transpose(1, 2)) @ self.mask.softmax(0)
        return torch.stack([self.position(observation), turns + self.frozen], dim=1)

    def logits(self, encoded, move_features, owners):
        return (encoded.sum(1)[owners].tanh() * self.move(move_features)).sum(1)

    def extra_loss(self, encoded, samples):
        self.updates += self.training
        if self.updates == int(os.environ.get("KILL_AT_UPDATE", -1)):
            signal.raise_signal(signal.SIGKILL)
        return (self.side_task(encoded[:, 1])[:, 0] - samples.state.mean(1)).square().mean()


class Remembering(Unlike):
    history = 60
    across_rounds = True

    def encode(self, observation, history):
        return super().encode(observation, history[:, :5])


class SmallCritic(nn.Module):
    def __init__(self):
        super().__init__()
        self.values = nn.LazyLinear(5)

    def forward(self, observation, state):
        return self.values(torch.cat([observation[:, :413], state], dim=1))  # as in the samples


class Plain(nn.Module):
    """The least that will do."""

    def __init__(self, size=16):
        super().__init__()
        self.position = nn.Linear(413, size, bias=False)  # as in the samples, whatever rules follow
        self.move = nn.Linear(MOVE_SIZE, size, bias=False)

    def encode(self, observation):
        return self.position(observation[:, :413])

    def logits(self, encoded, move_features, owners):
        return (encoded[owners] * self.move(move_features)).sum(1)


def wide():
    return Plain(24)


class Squashed(Policy):
    def __init__(self):
        super().__init__(64, 64)

    def encode(self, observation):
        return super().encode(observation).tanh()


class Unexportable(Plain):
    def encode(self, observation):
        return self.position(observation if observation.sum() > 0 else -observation)


class NoLogits(Plain):
    logits = None


class Column(Plain):
    def logits(self, *inputs):
        return super().logits(*inputs)[:, None]


class Pooled(Plain):
    def encode(self, observation):
        return super().encode(observation).mean(0)


class ForgotHistory(Plain):
    history = 4


class NegativeHistory(Plain):
    history = -1


class Mixing(Plain):
    def encode(self, observation):
        return super().encode(observation).cumsum(0)


class Noisy(Plain):
    def encode(self, observation):
        return super().encode(observation + torch.randn_like(observation))


class Detached(Plain):
    def logits(self, *inputs):
        return super().logits(*inputs).detach()


class ManyLosses(Plain):
    def extra_loss(self, encoded, samples):
        return encoded.sum(1)


class Misspelt(Plain):
    def extra_loss(self, encoded, samples):
        return samples.reward


class NeedsSize(Plain):
    def __init__(self, size):
        super().__init__(size)


class OneValue(SmallCritic):
    def forward(self, observation, state):
        return super().forward(observation, state)[:, 0]
