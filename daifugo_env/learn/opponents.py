"""Other players than the current policy: fixed bots, its own past, and the yardstick for its scores."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._support.arrays import Ints
from ..batch.env import BatchEnv, games_of
from ..batch.loop import NO_MOVE
from ..batch.step import Step
from ..bots import BatchBot
from ..bots.networks.layers import Tensors
from ..core.rules import Rules
from ..encoding.decisions import Decisions
from ..runners.batch import BatchRunner, OwnMoves
from ..runners.pools import Pool, as_pool
from ..runners.seating import Lineups, Player, as_bot, bots_in, seat_opponents
from .checkpoint import with_prefix
from .networks import frozen
from .settings import Settings

PAST_VERSIONS = 8
SCORED_GAMES = 384
SCORED_ROUNDS = 4
SCORED_DEALS = 2**40  # their seed


def seated_in(
    lineups: Lineups, rules: Sequence[Rules], seed: int, threads: int = 1, history: int = 0
) -> tuple[BatchEnv, BatchRunner]:
    """Return a game for each lineup, whose steps carry at least so many turns of history.

    Forced moves are skipped, unless a bot plays from views.
    """
    bots = bots_in(lineups)
    views = not all(bot.batched for bot in bots)
    history = max([history, *(bot.history for bot in bots)])
    if views:
        history = max(history, 1)  # which makes the batch keep the log that views need
    env = BatchEnv(rules, len(lineups), seed, threads, skip_forced=not views, history=history)
    runner = BatchRunner(games_of(env))
    runner.seat(lineups)
    return env, runner


def endless_steps(
    runner: BatchRunner, now: Step, move: Callable[[Ints], Step], own_moves: OwnMoves | None = None
) -> Iterator[Step]:
    """Yield the step after each turn of a batch whose matches restart by themselves.

    Args:
        runner: Holds the batch's bots.
        now: The positions to begin from.
        move: Makes one move in every game, as `BatchEnv.step` does.
        own_moves: Fills in the moves of the seats that have no bot.
    """

    def advance(_: Ints, actions: Ints) -> Step:
        return now if actions[0] == NO_MOVE else move(actions)

    everyone = np.arange(len(now.seat))
    turns = runner.play(advance, everyone, np.full(len(everyone), NO_MOVE), own_moves)
    next(turns)  # which is `now`
    return (step for _, step in turns)


class PastPolicies(BatchBot):
    """One of the last few versions that were scored, drawn anew at each score."""

    def __init__(self, saved: Tensors, network: str | None, seed: int) -> None:
        super().__init__(seed)
        self.network = network
        self.versions = _past_versions(saved)
        self.remember(saved)

    def remember(self, tensors: Tensors) -> None:
        policy = {name: tensor for name, tensor in tensors.items() if name.startswith("policy.")}
        self.versions = [*self.versions, policy][-PAST_VERSIONS:]
        self.choose(int(self.rng.integers(len(self.versions))))

    def choose(self, index: int) -> None:
        """Play as this version from now on, and ask for the history that it reads."""
        self.chosen = index
        self.playing = frozen(self.versions[index], self.network)
        self.history = getattr(self.playing, "history", 0)
        self.across_rounds = getattr(self.playing, "across_rounds", False)

    def score(self, decisions: Decisions) -> NDArray[Any]:
        return self.playing.score(decisions)


def _past_versions(saved: Tensors) -> list[Tensors]:
    return [version for index in range(PAST_VERSIONS) if (version := with_prefix(saved, f"past.{index}."))]


class Opponents:
    """In a share of the games the learner has seat 0, and one opponent all the others."""

    def __init__(self, settings: Settings, saved: Tensors, seed: int) -> None:
        self._rule_sets, self._rng = settings.rule_sets(), np.random.default_rng(seed)
        self._players: list[Player] = [
            PastPolicies(saved, settings.network, seed) if name == "past" else name
            for name in settings.opponents
        ]
        for player in self._players:  # also one that draws no game
            as_bot(player)
        weights = dict(enumerate(settings.opponent_weights))
        self._pool = as_pool(weights).map(self._players.__getitem__) if weights else None
        self._pasts = [player for player in self._players if isinstance(player, PastPolicies)]
        mixed = self._rng.random(settings.games) < settings.opponent_share * bool(self._players)
        self._seat(np.where(mixed, self._rng.integers(max(len(self._players), 1), size=settings.games), -1))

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
        self._seat(own["seating"].astype(np.int64))
        for bot, chosen in zip(self._pasts, own["past"].tolist(), strict=True):
            bot.versions = _past_versions(saved)
            bot.choose(chosen)

    def _seat(self, seating: NDArray[np.int64]) -> None:
        """`seating` has an index into the opponents for each game, or -1 for pure self-play."""
        players: dict[int, list[Player | Pool[Player] | None]] = {}
        for game, index in enumerate(seating.tolist()):
            others = self._rule_sets[game % len(self._rule_sets)].players - 1
            players[game] = [None, *[self._pool or self._players[index]] * others] if index >= 0 else []
        self.seating, self.lineups = seating, seat_opponents(players, self._rng, self._rule_sets)


def points_above_level(
    bot: BatchBot, yardstick: str, rule_sets: Sequence[Rules], seed: int, games: int = SCORED_GAMES
) -> float:
    """Return a quick score, on the same deals every time. It shows a trend; the arena gives intervals."""
    sizes = np.resize([rules.players for rules in rule_sets], games)
    players: dict[int, list[Player | None]] = {
        game: [bot, *[yardstick] * (size - 1)] for game, size in enumerate(sizes.tolist())
    }
    lineups = seat_opponents(players, np.random.default_rng(seed), rule_sets)
    env, runner = seated_in(lineups, rule_sets, SCORED_DEALS)
    total = 0.0
    rounds = np.zeros(games, int)
    for step in endless_steps(runner, env.reset(), env.step):
        points = step.rewards[:, 0] * (sizes - 1) / 2
        total += float(points[rounds < SCORED_ROUNDS].sum())
        rounds += step.round_done
        if rounds.min() >= SCORED_ROUNDS:
            break
    return total / (games * SCORED_ROUNDS)
