"""Playing games with the current policy, one decision in each at a time."""

import json
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import torch

from .._support.arrays import Flags, Floats, Ints
from ..batch.loop import NO_MOVE
from ..batch.step import Step
from ..bots.networks.layers import Tensors
from ..bots.networks.modules import segment_log_softmax
from ..bots.networks.protocol import Inputs, Samples
from ..encoding.decisions import Decisions
from ..runners.seating import bots_in
from .checkpoint import with_prefix
from .learner import Learner, check_not_diverged
from .opponents import Opponents, endless_steps, seated_in
from .replay import ReplayableGames


class Turn(NamedTuple):
    """One decision in each of N games, among M legal moves in all."""

    step: Step  # the positions
    inputs: Inputs  # as the policy read them
    log_probabilities: Floats  # [M]
    chosen: Ints  # [N]: the policy's move, as an index into the M
    learns: Flags  # [N]: false where an opponent moved in its place


class SelfPlay:
    """The games of one process. `step` holds their positions now."""

    def __init__(self, learner: Learner, opponents: Opponents, seed: int, saved: Tensors) -> None:
        """Deal new games, or go on with this process's games if the checkpoint `saved` holds them."""
        self.learner = learner
        self.opponents = opponents
        settings = learner.settings
        self.settings = settings
        self.rng = np.random.default_rng(seed)
        own = with_prefix(saved, f"rank.{learner.processes.rank}.")
        if own:
            opponents.restore(own, saved)
        self.env, self.runner = seated_in(
            opponents.lineups, settings.rule_sets(), seed, settings.threads, learner.policy.history
        )
        if learner.policy.across_rounds:
            self.runner.games.keep_past(learner.policy.history)
        self.games = ReplayableGames(self.env, seed, recording=bool(settings.decisions))
        self.step = self.games.restore(own) if own else self.games.start()
        self._everyone = np.arange(settings.games)
        self._draw_opponents(self._everyone)
        self._steps = endless_steps(self.runner, self.step, self.games.step, self._own_moves)
        if own:
            self._restore_generators(own)
        # Reading these computes them. Do it now, so that any compiling ends before the clock starts.
        _ = self.step.move_features
        _ = self.step.state

    def tensors(self) -> Tensors:
        """Return all that this process needs, beside the networks, to go on as if it had never stopped."""
        states = json.dumps([generator.bit_generator.state for generator in self._generators()]).encode()
        own: dict[str, Any] = {
            **self.games.tensors(),
            **self.opponents.tensors(),
            "generators": np.frombuffer(states, np.uint8),
        }
        return {f"rank.{self.learner.processes.rank}.{name}": tensor for name, tensor in own.items()}

    def play_turn(self) -> Turn:
        """Make one move in every game: the opponent's where one sits, and elsewhere one from the policy."""
        self.step = next(self._steps)
        self._draw_opponents(np.flatnonzero(self.step.done))
        return self._turn

    @torch.no_grad()
    def evaluate(self) -> tuple[Inputs, Floats]:
        """Return the positions as the policy reads them, and each legal move's log-probability."""
        learner = self.learner
        policy = learner.policy
        inputs = policy.inputs_of(self._decisions(), learner.device, learner.dtype)
        with learner.autocast():
            logits = policy.logits(policy.encode(inputs), inputs)
        log_probabilities = segment_log_softmax(logits, inputs.owners, self.settings.games).cpu()
        check_not_diverged(log_probabilities)
        return inputs, log_probabilities.numpy()

    def samples(self, turn: Turn, games: Ints, advantage: Floats, weight: Floats) -> Samples:
        """Return the turn's decisions in some of the games, whose numbers must be in rising order."""
        owners = turn.step.owners
        on_device = self.learner.on_device
        moves = np.flatnonzero(np.isin(owners, games, kind="table"))  # those games' legal moves
        rows = on_device(games)
        history = turn.inputs.history
        return Samples(
            observation=turn.inputs.observation.index_select(0, rows),
            history=None if history is None else history.index_select(0, rows),
            state=on_device(turn.step.state[games], self.learner.dtype),
            move_features=turn.inputs.move_features.index_select(0, on_device(moves)),
            # Both are renumbered, to count among the games and the moves that are kept.
            owners=on_device(np.searchsorted(games, owners[moves])),
            chosen=on_device(np.searchsorted(moves, turn.chosen[games])),
            advantage=on_device(advantage, torch.float32),
            weight=on_device(weight, torch.float32),
        )

    def _own_moves(self, step: Step, theirs: Ints) -> Ints:
        """Sample the policy's move in every game, note the turn, and return the actions to make.

        `theirs` has the opponents' actions, and `NO_MOVE` where the learner is to move.
        """
        inputs, log_probabilities = self.evaluate()
        chosen = step.best(log_probabilities + self.rng.gumbel(size=len(step.legal)))  # Gumbel-max sampling
        learns = theirs == NO_MOVE
        self._turn = Turn(step, inputs, log_probabilities, chosen, learns)
        return np.where(learns, step.legal[chosen], theirs)

    def _decisions(self) -> Decisions:
        """Return the positions, with the kind of history that the policy asks for."""
        policy = self.learner.policy
        if not policy.across_rounds:
            return self.step
        history = self.runner.games.match_histories(self._everyone, self.step.seat, policy.history)
        return replace(self.step, history=history)

    def _restore_generators(self, own: Tensors) -> None:
        states = json.loads(own["generators"].tobytes())
        # An old checkpoint may have one generator for all of an opponent's seats. The others start afresh.
        for rng, state in zip(self._generators(), states, strict=False):
            rng.bit_generator.state = state

    def _generators(self) -> list[np.random.Generator]:
        """Return the generator of the sampled moves, and then that of each opponent that has one."""
        theirs = (getattr(seated.bot, "rng", None) for seated in bots_in(self.opponents.lineups))
        return [self.rng, *(rng for rng in theirs if isinstance(rng, np.random.Generator))]

    def _draw_opponents(self, games: Ints) -> None:
        """Draw the opponents of these games' new matches from their pool.

        A match's episode id seeds the draw, so that a resumed run finds the same opponents in their seats.
        """
        keys = (self.settings.seed, self.learner.processes.rank)
        episodes = self.runner.games.episodes
        self.runner.draw(games.tolist(), lambda game: np.random.default_rng([*keys, episodes[game]]))
