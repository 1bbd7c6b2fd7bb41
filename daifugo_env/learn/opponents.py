"""Other players than the current policy: fixed bots, its own past, and the yardstick for its scores."""

from collections.abc import Sequence
from dataclasses import replace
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
from ..encoding.history import as_history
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
    """One of the last few versions that were scored, drawn anew at each score."""

    def __init__(self, saved: Tensors, seed: int) -> None:
        super().__init__(seed)
        self.versions = _past_versions(saved)
        self.remember(saved)

    def remember(self, tensors: Tensors) -> None:
        policy = {name: tensor for name, tensor in tensors.items() if name.startswith("policy.")}
        self.versions = [*self.versions, policy][-PAST_VERSIONS:]
        self.choose(int(self.rng.integers(len(self.versions))))

    def choose(self, index: int) -> None:
        self.chosen, self.playing = index, FrozenPolicy(self.versions[index])

    def score(self, decisions: Decisions) -> NDArray[Any]:
        return self.playing.score(decisions)


def _past_versions(saved: Tensors) -> list[Tensors]:
    return [version for index in range(PAST_VERSIONS) if (version := with_prefix(saved, f"past.{index}."))]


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
        self._pasts = [bot for bot in self.bots if isinstance(bot, PastPolicies)]

    def remember(self, learner: Tensors) -> None:
        """Add the learner to the past versions, if they play."""
        for bot in self._pasts:
            bot.remember(learner)

    def past_tensors(self) -> Tensors:
        """The past versions, which are the same in every process."""
        versions = self._pasts[0].versions if self._pasts else []
        return {
            f"past.{index}.{name}": tensor
            for index, version in enumerate(versions)
            for name, tensor in version.items()
        }

    def tensors(self) -> Tensors:
        """Who plays where in this process."""
        return {"seating": self.seating, "past": np.array([bot.chosen for bot in self._pasts], np.int64)}

    def restore(self, own: Tensors, saved: Tensors) -> None:
        self.seating = own["seating"].astype(np.int64)
        for bot, chosen in zip(self._pasts, own["past"].tolist(), strict=True):
            bot.versions = _past_versions(saved)
            bot.choose(chosen)

    def take_turns(self, step: Step, actions: NDArray[np.int64]) -> NDArray[np.bool_]:
        """Put the opponents' moves into `actions`. Returns which games the learner moves in."""
        movers = np.where(step.seat == 0, -1, self.seating)
        for index, bot in enumerate(self.bots):
            actions[movers == index] = _actions(bot, step, movers == index)
        return movers == -1


def batch_bot(name: str, seed: int) -> BatchBot:
    if not isinstance(bot := load_bot(name, seed), BatchBot):
        raise ValueError(
            f"{name} moves one game at a time, which is too slow here: choose a bot without search"
        )
    return bot


def longest_history(bots: Sequence[BatchBot]) -> int | None:
    return max((as_history(getattr(bot, "history", None)) for bot in bots), default=0) or None


def _actions(bot: BatchBot, step: Step, turns: NDArray[np.bool_]) -> NDArray[np.int64]:
    """The step has the longest history that any bot wants, and each gets just its own."""
    decisions, wanted = step.select(turns), longest_history([bot])
    if decisions.history is not None:
        decisions = replace(decisions, history=decisions.history[:, -wanted:].copy() if wanted else None)
    return bot.act_batch(decisions)


def points_above_level(
    bot: BatchBot, opponent: BatchBot, rule_sets: Sequence[Rules], games: int = SCORED_GAMES
) -> float:
    """A quick score on the same deals every time. It shows a trend; `daifugo arena` gives intervals."""
    env = BatchEnv(rule_sets, games, seed=2**40, skip_forced=True, history=longest_history([bot, opponent]))
    points = np.array([(rule_sets[game % len(rule_sets)].players - 1) / 2 for game in range(games)])
    step, total, rounds = env.reset(), 0.0, np.zeros(games, int)
    while rounds.min() < SCORED_ROUNDS:
        actions = step.legal[step.offsets[:-1]]
        counts = rounds < SCORED_ROUNDS
        for player, turns in ((bot, counts & (step.seat == 0)), (opponent, counts & (step.seat != 0))):
            actions[turns] = _actions(player, step, turns)
        step = env.step(actions)
        total += float((step.rewards[:, 0] * points)[counts].sum())
        rounds += step.rewards.any(axis=1)
    return total / (games * SCORED_ROUNDS)
