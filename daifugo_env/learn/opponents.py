"""Other players than the current policy: fixed bots, its own past, and the yardstick for its scores."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..batch.env import BatchEnv
from ..batch.step import Step
from ..bots import BatchBot, load_bot
from ..bots.networks.inference import Network
from ..bots.networks.layers import Tensors
from ..core.rules import Rules
from ..encoding.decisions import Decisions
from .checkpoint import with_prefix
from .settings import Settings

PAST_VERSIONS = 8
SCORED_GAMES, SCORED_ROUNDS = 384, 4


class FrozenPolicy(BatchBot):
    def __init__(self, tensors: Tensors) -> None:
        super().__init__()
        self.network = Network(tensors)

    def score(self, decisions: Decisions) -> NDArray[Any]:
        return self.network.logits(decisions)


class PastPolicies(BatchBot):
    """One of the last few checkpoints, drawn anew at each checkpoint."""

    def __init__(self, saved: Tensors, seed: int) -> None:
        super().__init__(seed)
        self.versions: list[Tensors] = []
        for index in range(PAST_VERSIONS):
            if version := with_prefix(saved, f"past.{index}."):
                self.versions.append(version)
        self.remember(saved)

    def remember(self, tensors: Tensors) -> None:
        policy = {name: tensor for name, tensor in tensors.items() if name.startswith("policy.")}
        self.versions = [*self.versions, policy][-PAST_VERSIONS:]
        self.playing = FrozenPolicy(self.versions[self.rng.integers(len(self.versions))])

    def tensors(self) -> Tensors:
        return {
            f"past.{index}.{name}": tensor
            for index, version in enumerate(self.versions)
            for name, tensor in version.items()
        }

    def score(self, decisions: Decisions) -> NDArray[Any]:
        return self.playing.score(decisions)


class Opponents:
    """In a share of the games the learner has seat 0, and one opponent all the others."""

    def __init__(self, settings: Settings, saved: Tensors, seed: int) -> None:
        self.bots = [
            PastPolicies(saved, seed) if name == "past" else batch_bot(name, seed)
            for name in settings.opponents
        ]
        rng = np.random.default_rng(seed)
        mixed = rng.random(settings.games) < settings.opponent_share * bool(self.bots)
        self.seating = np.where(mixed, rng.integers(max(len(self.bots), 1), size=settings.games), -1)

    def remember(self, learner: Tensors) -> Tensors:
        """Add the learner to the past versions, if they play. Returns them all, for the checkpoint."""
        kept: Tensors = {}
        for bot in self.bots:
            if isinstance(bot, PastPolicies):
                bot.remember(learner)
                kept = bot.tensors()
        return kept

    def take_turns(self, step: Step, actions: NDArray[np.int64]) -> NDArray[np.bool_]:
        """Put the opponents' moves into `actions`. Returns which games the learner moves in."""
        movers = np.where(step.seat == 0, -1, self.seating)
        for index, bot in enumerate(self.bots):
            actions[movers == index] = bot.act_batch(step.select(movers == index))
        return movers == -1


def batch_bot(name: str, seed: int) -> BatchBot:
    if not isinstance(bot := load_bot(name, seed), BatchBot):
        raise ValueError(
            f"{name} moves one game at a time, which is too slow here: choose a bot without search"
        )
    return bot


def points_above_level(
    bot: BatchBot, opponent: BatchBot, rule_sets: Sequence[Rules], games: int = SCORED_GAMES
) -> float:
    """A quick score on the same deals every time. It shows a trend; `daifugo arena` gives intervals."""
    env = BatchEnv(rule_sets, games, seed=2**40, skip_forced=True)
    points = np.array([(rule_sets[game % len(rule_sets)].players - 1) / 2 for game in range(games)])
    step, total, rounds = env.reset(), 0.0, np.zeros(games, int)
    while rounds.min() < SCORED_ROUNDS:
        actions = step.legal[step.offsets[:-1]]
        counts = rounds < SCORED_ROUNDS
        for player, turns in ((bot, counts & (step.seat == 0)), (opponent, counts & (step.seat != 0))):
            actions[turns] = player.act_batch(step.select(turns))
        step = env.step(actions)
        total += float((step.rewards[:, 0] * points)[counts].sum())
        rounds += step.rewards.any(axis=1)
    return total / (games * SCORED_ROUNDS)
