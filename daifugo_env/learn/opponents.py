"""Other players than the current policy: fixed bots, its own past, and the yardstick for its scores."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arena.entrants import blamed_on
from ..batch.env import BatchEnv
from ..batch.step import Step
from ..bots import BatchBot, load_bot
from ..bots.adapters import BatchPlayer, actions_of, inputs_of, narrowed, prepare
from ..bots.networks.inference import Network
from ..bots.networks.layers import Tensors
from ..core.rules import Rules
from ..encoding.decisions import Decisions
from .checkpoint import with_prefix
from .settings import Settings

PAST_VERSIONS = 8
SCORED_GAMES, SCORED_ROUNDS = 384, 4


class Seated:
    """Any bot with `act_batch`, ready to play under these rules."""

    def __init__(self, bot: BatchPlayer, name: str, rule_sets: Sequence[Rules]) -> None:
        self.bot, self.name = bot, name
        self.version, self.history = inputs_of(bot, name, *rule_sets)
        for rules in dict.fromkeys(rule_sets):
            prepare(bot, rules, name)

    @classmethod
    def load(cls, name: str, seed: int, rule_sets: Sequence[Rules]) -> "Seated":
        if not isinstance(bot := load_bot(name, seed), BatchPlayer):
            raise ValueError(
                f"{name} moves one game at a time, which is too slow to train against: "
                "choose a bot without search, or give yours act_batch(decisions)"
            )
        return cls(bot, name, rule_sets)

    def take_turns(self, step: Step, turns: NDArray[np.bool_], actions: NDArray[np.int64]) -> None:
        """Put its moves into `actions`, in the games where it has the turn."""
        if not turns.any():
            return
        decisions = narrowed(step.select(turns), self.version, self.history)
        with blamed_on(self.name):
            actions[turns] = actions_of(self.bot, decisions)
        is_legal = np.logical_or.reduceat(step.legal == actions[step.owners], step.offsets[:-1])
        if not is_legal.all():
            raise ValueError(
                f"{self.name} chose action {actions[is_legal.argmin()]}, which is not legal there"
            )


def inputs_for(seated: Sequence[Seated]) -> dict[str, Any]:
    """The arguments of a `BatchEnv` whose steps carry the most that any of them wants."""
    return {
        "version": max((each.version for each in seated), default=None),
        "history": max((each.history for each in seated), default=None),
    }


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
        rule_sets = settings.rule_sets()
        self.seated = [
            Seated(PastPolicies(saved, seed), name, rule_sets)
            if name == "past"
            else Seated.load(name, seed, rule_sets)
            for name in settings.opponents
        ]
        self.bots = [each.bot for each in self.seated]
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
        for index, each in enumerate(self.seated):
            each.take_turns(step, movers == index, actions)
        return movers == -1


def points_above_level(
    bot: BatchPlayer, opponent: Seated, rule_sets: Sequence[Rules], games: int = SCORED_GAMES
) -> float:
    """A quick score on the same deals every time. It shows a trend; `daifugo arena` gives intervals."""
    scored = Seated(bot, "the policy", rule_sets)
    env = BatchEnv(rule_sets, games, seed=2**40, skip_forced=True, **inputs_for([scored, opponent]))
    points = np.array([(rule_sets[game % len(rule_sets)].players - 1) / 2 for game in range(games)])
    step, total, rounds = env.reset(), 0.0, np.zeros(games, int)
    while rounds.min() < SCORED_ROUNDS:
        actions = step.legal[step.offsets[:-1]]
        counts = rounds < SCORED_ROUNDS
        scored.take_turns(step, counts & (step.seat == 0), actions)
        opponent.take_turns(step, counts & (step.seat != 0), actions)
        step = env.step(actions)
        total += float((step.rewards[:, 0] * points)[counts].sum())
        rounds += step.rewards.any(axis=1)
    return total / (games * SCORED_ROUNDS)
