"""The Gymnasium environment: the learner has seat 0, and bots have the rest."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NoReturn

import gymnasium
import numpy as np
from gymnasium import spaces

from .._support.arguments import as_switch
from .._support.arrays import Flags
from .._support.seeds import as_seed
from ..core.actions import PASS
from ..core.errors import IllegalMoveError
from ..core.rules import MAX_PLAYERS, Rules, as_rules
from ..engine.effects import ROUND_OVER
from ..engine.state import NOBODY
from ..match.checking import check_move
from ..match.game import Game
from ..match.internal import advance, state_row
from ..runners.contract import BotFailure
from ..runners.match import MatchRunner
from ..runners.pools import NO_SEAT, Pool, as_pool, draw_seats, is_same
from ..runners.seating import Player, Weighted, seat_opponents
from .match_env import RENDER_MODES, TURN, MatchEnv, standing

Opponents = Player | Weighted | Sequence[Player | Weighted]
Outcome = tuple[Any, float, bool, bool, dict[str, Any]]  # of a step
DEFAULT_OPPONENT = "heuristic"
LEARNER = 0  # its seat


def opponents_by_seat(opponents: Opponents, rules: Rules) -> list[Player | Weighted]:
    """Return the player or pool of each seat from 1 up."""
    if isinstance(opponents, str) or not isinstance(opponents, Sequence):
        return [opponents] * (rules.players - 1)
    if len(opponents) != rules.players - 1:
        raise ValueError(f"opponents must be one bot or a list of {rules.players - 1}, not {len(opponents)}")
    return list(opponents)


def raise_its_error(failure: BotFailure, who: str) -> NoReturn:
    """Raise the error of an opponent that failed. If it moved illegally, the message names it as `who`.

    That is never a forfeit, which would reward the learner.
    """
    error = failure.error
    if isinstance(error, IllegalMoveError):
        raise error.within(who) from error.__cause__
    raise error from error.__cause__


class OneSeatEnv(MatchEnv, gymnasium.Env[Any, Any]):
    """One seat of a match against bots, which `gymnasium.make("daifugo_env:Daifugo-v1")` makes.

    A step is one move of the learner, and then the bots' moves up to its next. An observation is a float32
    array of shape [OBSERVATION_SIZE]. With a menu or a history it is a dictionary, which has that array as
    "observation". The mask of legal actions is `info["action_mask"]`.

    Args:
        rules: A preset's name, or a `Rules`.
        opponents: One player for all other seats, or a list with one for each. A player is a bot's name, a
            file, a factory, an object or a function, as docs/agents.md describes. A mapping from players to
            weights is a pool, from which the seat is drawn for each match.
        render_mode: "ansi" for text, "rgb_array" for frames, "human" for a window, or None.
        reward: "round" to pay at the end of each round, or "match" to pay at the end of the match.
        on_illegal: "raise" to refuse an illegal action, or "forfeit" to end the match with a penalty.
        version: The version of the environment that the caller was written for, or None for the current one.
        history: How many of the round's last turns to observe too. None or 0 asks for none.
        across_rounds: Whether the history runs on across the match's rounds.
        skip_forced: Whether each of the learner's moves that has no alternative is made at once.
        num_actions: The size of the action space, if it is to be wider than the rules need.
        menu: Show the legal moves in this many slots, with their features. An action is then a slot.
        **changes: Any fields of `Rules`, such as `players=3`. They override those of `rules`.

    Attributes:
        opponents: Who has seats 1 and up. New ones play from the next reset.

    Raises:
        ValueError: If an argument is not one of those described, or an opponent cannot have its seats.
        TypeError: If an opponent is no kind of player.

    Example:
        >>> import gymnasium
        >>> single = gymnasium.make("daifugo_env:Daifugo-v1", opponents="heuristic-v0", rounds=1)
        >>> observation, info = single.reset(seed=0)
        >>> terminated = False
        >>> while not terminated:  # The lowest legal id is a pass, wherever passing is allowed.
        ...     observation, reward, terminated, truncated, info = single.step(info["action_mask"].argmax())
        >>> reward, info["place"]
        (-1.0, 3)
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 2}  # noqa: RUF012

    def __init__(
        self,
        rules: Rules | str = "standard",
        opponents: Opponents = DEFAULT_OPPONENT,
        render_mode: str | None = None,
        *,
        reward: str = "round",
        on_illegal: str = "raise",
        version: int | None = None,
        history: int | None = None,
        across_rounds: bool = False,
        skip_forced: bool = False,
        num_actions: int | None = None,
        menu: int | None = None,
        **changes: Any,
    ) -> None:
        if "human_seat" in changes:
            raise ValueError("human_seat is for env(): here the learner has seat 0 and bots have the rest")
        if "flat" in changes:
            raise ValueError("flat is for env(): here only a menu or a history makes a dictionary")
        if "threads" in changes:
            raise ValueError("threads is for the vector env, which make_vec gives in its default mode")
        super().__init__(
            as_rules(rules, **changes),
            render_mode,
            reward=reward,
            on_illegal=on_illegal,
            version=version,
            history=history,
            across_rounds=across_rounds,
            num_actions=num_actions,
            menu=menu,
        )
        self._skip_forced = as_switch(skip_forced, "skip_forced")
        # Seating them now refuses a bad opponent early. The first reset seats them again, from its seed.
        self._seat(opponents_by_seat(opponents, self._rules), np.random.default_rng())
        parts = self._seen_spaces()
        del parts["action_mask"]
        self.observation_space = spaces.Dict(dict(parts)) if len(parts) > 1 else parts["observation"]
        self.action_space = spaces.Discrete(self._slots or self._num_actions)
        self._owed = 0.0  # the learner's reward that no step has paid yet
        self._is_over = False
        self._round_done = False
        self._opponent_ids = np.full(MAX_PLAYERS - 1, NO_SEAT)

    @property
    def skip_forced(self) -> bool:
        """Whether each of the learner's moves that has no alternative is made at once."""
        return self._skip_forced

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Begin a match against whoever is in `opponents` now, and play up to the learner's first move.

        Args:
            seed: Deals as `Game(rules, seed)` does, and fixes the later deals and the bots' luck.
            options: `{"game": game}` goes on from a copy of that game.

        Returns:
            The learner's observation and info.

        Raises:
            ValueError: If the seed is not a whole number from 0 up, or the game is over or has other rules.
        """
        opponents = opponents_by_seat(self.opponents, self._rules)
        if seed is None and self._game is None:
            seed = self._first_seed()
        game = self._begin(seed, options)
        self._is_over = True  # until the bots are seated
        super().reset(seed=None if seed is None else int(seed))
        players = list(map(as_pool, opponents))
        if seed is None and all(map(is_same, players, self._seated)):
            self._renumber_pools(players)
        else:
            self._seat(opponents, self.np_random)
        self._owed = 0.0
        self._is_over = False
        bots, ids = draw_seats(self.lineup, self.np_random)
        self._opponent_ids[: len(opponents)] = ids[LEARNER + 1 :]
        self._runner = MatchRunner(game, bots, self._make)
        self._play_to_the_learner(game)
        self._round_done = False
        return self._observe()

    def step(self, action: Any) -> Outcome:
        """Make the learner's move, and then the bots' up to its next.

        Args:
            action: An action id, a `Move`, or a move's text. Under a menu, an integer is a slot.

        Returns:
            The observation, the reward, whether the match has ended, False for truncation, and the info.

        Raises:
            IllegalMoveError: If the action is illegal, unless `on_illegal="forfeit"`, or if a bot's move is.
            RuntimeError: If no match is under way.
        """
        game = self.game
        turn = state_row(game).item(TURN)
        if self._is_over or turn > LEARNER:  # It is still a bot's turn only if Ctrl-C cut that turn short.
            raise RuntimeError("the match is over: call reset()")
        self._round_done = turn == NOBODY
        if turn == NOBODY:  # The match ended before the learner had a move, so this step only pays.
            return self._end_step()
        try:
            move = self._meant(action) if self._slots else action
            action = check_move(state_row(game), move).action
        except IllegalMoveError as error:
            penalty = self.scoring.forfeit(error, rounds_left=self._rules.rounds - game.round)
            return self._forfeit(penalty)
        self._play_to_the_learner(game, action)
        return self._end_step()

    def _forfeit(self, penalty: float) -> Outcome:
        self._owed += penalty
        self._forfeited = True
        return self._end_step()

    def _end_step(self) -> Outcome:
        reward = self._owed
        self._owed = 0.0
        self._is_over = self._has_ended()
        observation, info = self._observe()
        return observation, reward, self._is_over, False, info

    def action_masks(self) -> Flags:
        """Return the learner's legal actions as booleans of shape [actions], as MaskablePPO asks for them.

        Once the match has ended, only a pass is allowed, since samplers need one action.
        """
        if self._slots:
            return self._observe()[1]["action_mask"].view(np.bool_)
        mask = np.zeros(self._num_actions, np.bool_)
        mask[PASS if self._has_ended() else self._legal_actions(self.game)] = True
        return mask

    def _first_seed(self) -> int:
        """Choose a seed for a first reset that was given none.

        It becomes `np_random_seed`, which then repeats the run, as in Gymnasium's own environments.
        """
        if self._np_random is None:
            return as_seed(None)
        if self.np_random_seed >= 0:
            return self.np_random_seed
        return int(self.np_random.integers(2**48))  # The caller set `np_random`, so its seed is unknown.

    def _seat(self, opponents: list[Player | Weighted], rng: np.random.Generator) -> None:
        players = list(map(as_pool, opponents))
        self.lineup = seat_opponents({0: [None, *players]}, rng, [self._rules], self._num_actions)[0]
        self.opponents: Opponents = opponents
        self._seated = players

    def _renumber_pools(self, players: list[Any]) -> None:
        """Keep the seated bots, under their present ids: players of weight 0 may have come or gone."""
        for seat, player in enumerate(players, LEARNER + 1):
            seated = self.lineup[seat]
            if isinstance(seated, Pool):
                self.lineup[seat] = replace(seated, ids=player.ids)

    def _standing(self) -> dict[str, Any]:
        """Return the part of `info` that does not depend on how the match is observed."""
        info: dict[str, Any] = standing(self.game.scores, LEARNER, self._forfeited)
        info["round_done"] = self._round_done
        info["opponent_ids"] = self._opponent_ids.copy()
        return info

    def _has_ended(self) -> bool:
        return self._forfeited or state_row(self.game).item(TURN) == NOBODY

    def _make(self, game: Game, action: Any) -> None:
        """Make any seat's move for the runner, and note what it earns the learner."""
        effects = self._move(game, action) if self._has_window else advance(game, action)
        if effects & ROUND_OVER:
            self._owed += self._payout(game, effects)[LEARNER]
            self._round_done = True

    def _play_to_the_learner(self, game: Game, action: int | None = None) -> None:
        """Make the learner's move, if one is given, and play on until it must move or the match is over."""
        runner = self._runner
        try:
            while True:
                if action is not None:
                    runner.play(action)
                runner.run()
                if not self._skip_forced:
                    return
                legal = self._legal_actions(game)
                if len(legal) != 1:
                    return
                action = legal.item()
        except BotFailure as failure:
            self._is_over = True
            raise_its_error(failure, f"the bot in seat {state_row(game).item(TURN)}")

    def _observe(self) -> tuple[Any, dict[str, Any]]:
        seen = self._seen_by(LEARNER)
        info = self._standing()
        info["action_mask"] = seen.pop("action_mask")
        if self._slots:
            info |= self._menu_info(LEARNER)
        if self._has_ended():  # Samplers need one action even then.
            info["action_mask"][:] = 0
            info["action_mask"][PASS] = 1
            if self._slots:
                info["menu"][0] = PASS
        observation = seen if len(seen) > 1 else seen["observation"]
        return observation, info
