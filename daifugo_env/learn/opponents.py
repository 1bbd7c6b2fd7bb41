"""The players other than the current policy: fixed bots, its own past, and the yardstick for its scores."""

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
SCORED_DEALS_SEED = 2**40
SELF_PLAY = -1  # in a seating, a game that has no opponent


def seated_in(
    lineups: Lineups, rules: Sequence[Rules], seed: int, threads: int = 1, history: int = 0
) -> tuple[BatchEnv, BatchRunner]:
    """Return a batch with a game for each lineup, and a runner that has the bots in their seats.

    Its steps carry at least `history` turns. Forced moves are skipped, unless a bot plays from views.
    """
    bots = bots_in(lineups)
    needs_views = not all(bot.batched for bot in bots)
    history = max([history, *(bot.history for bot in bots)])
    if needs_views:
        history = max(history, 1)  # which makes the batch keep the log that views need
    env = BatchEnv(rules, len(lineups), seed, threads, skip_forced=not needs_views, history=history)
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
        is_first_call = actions[0] == NO_MOVE
        return now if is_first_call else move(actions)

    everyone = np.arange(len(now.seat))
    turns = runner.play(advance, everyone, np.full(len(everyone), NO_MOVE), own_moves)
    next(turns)  # skips the first step, which is `now`
    return (step for _, step in turns)


class PastPolicies(BatchBot):
    """A bot that plays as one of the learner's last few scored versions, drawn anew at each score."""

    def __init__(self, saved: Tensors, network: str | None, seed: int) -> None:
        super().__init__(seed)
        self.network = network
        self.versions = _past_versions(saved)
        self.remember(saved)

    def remember(self, tensors: Tensors) -> None:
        """Add the policy in these tensors as the latest version, and draw the version that plays next."""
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
        """Return the chosen version's score for each legal move."""
        return self.playing.score(decisions)


def _past_versions(saved: Tensors) -> list[Tensors]:
    versions = [with_prefix(saved, f"past.{index}.") for index in range(PAST_VERSIONS)]
    return [version for version in versions if version]


class Opponents:
    """Who sits against the learner in each of a process's games.

    In a share of the games the learner has seat 0, and one opponent, or a pool, has all the others. In the
    rest the learner has every seat.

    Attributes:
        seating: For each game, an index into the opponents, or `SELF_PLAY`.
        lineups: For each game, the bots in its seats.
    """

    def __init__(self, settings: Settings, saved: Tensors, seed: int) -> None:
        self._rule_sets = settings.rule_sets()
        self._rng = np.random.default_rng(seed)
        self._players: list[Player] = [
            PastPolicies(saved, settings.network, seed) if name == "past" else name
            for name in settings.opponents
        ]
        # Load each one, so that a bad one is refused even if it is drawn for no game.
        for player in self._players:
            as_bot(player)
        weights = dict(enumerate(settings.opponent_weights))
        self._pool = as_pool(weights).map(self._players.__getitem__) if weights else None
        self._pasts = [player for player in self._players if isinstance(player, PastPolicies)]
        share = settings.opponent_share if self._players else 0
        has_opponent = self._rng.random(settings.games) < share
        drawn = self._rng.integers(max(len(self._players), 1), size=settings.games)
        self._seat(np.where(has_opponent, drawn, SELF_PLAY))

    def remember(self, learner: Tensors) -> None:
        """Add the learner to the past versions, if they play."""
        for bot in self._pasts:
            bot.remember(learner)

    def past_tensors(self) -> Tensors:
        """Return the past versions' weights, which are the same in every process."""
        versions = self._pasts[0].versions if self._pasts else []
        return {
            f"past.{index}.{name}": tensor
            for index, version in enumerate(versions)
            for name, tensor in version.items()
        }

    def tensors(self) -> Tensors:
        """Return who plays where in this process, for its checkpoint."""
        return {"seating": self.seating, "past": np.array([bot.chosen for bot in self._pasts], np.int64)}

    def restore(self, own: Tensors, saved: Tensors) -> None:
        """Seat the opponents as before: `own` is this process's part of the checkpoint `saved`."""
        self._seat(own["seating"].astype(np.int64))
        for bot, chosen in zip(self._pasts, own["past"].tolist(), strict=True):
            bot.versions = _past_versions(saved)
            bot.choose(chosen)

    def _seat(self, seating: NDArray[np.int64]) -> None:
        players: dict[int, list[Player | Pool[Player] | None]] = {}
        for game, index in enumerate(seating.tolist()):
            if index == SELF_PLAY:
                players[game] = []
                continue
            rules = self._rule_sets[game % len(self._rule_sets)]
            opponent = self._pool or self._players[index]
            players[game] = [None, *[opponent] * (rules.players - 1)]  # None is the learner's seat
        self.seating = seating
        self.lineups = seat_opponents(players, self._rng, self._rule_sets)


def points_above_level(
    bot: BatchBot, yardstick: str, rule_sets: Sequence[Rules], seed: int, games: int = SCORED_GAMES
) -> float:
    """Return a bot's points a round against a table of the yardstick, on the same deals every time.

    This is a quick score, which shows a trend. The arena gives intervals.
    """
    sizes = np.resize([rules.players for rules in rule_sets], games)
    players: dict[int, list[Player | None]] = {
        game: [bot, *[yardstick] * (size - 1)] for game, size in enumerate(sizes.tolist())
    }
    lineups = seat_opponents(players, np.random.default_rng(seed), rule_sets)
    env, runner = seated_in(lineups, rule_sets, SCORED_DEALS_SEED)
    total = 0.0
    rounds = np.zeros(games, int)
    for step in endless_steps(runner, env.reset(), env.step):
        points = step.rewards[:, 0] * (sizes - 1) / 2  # since rewards run from +1 to −1 at any table
        total += float(points[rounds < SCORED_ROUNDS].sum())
        rounds += step.round_done
        if rounds.min() >= SCORED_ROUNDS:
            break
    return total / (games * SCORED_ROUNDS)
