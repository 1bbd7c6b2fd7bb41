"""The PettingZoo environment, in which the agents take turns.

It makes the checks of PettingZoo's usual wrappers itself, since those wrappers cost more than a step.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils.env_logger import EnvLogger

from .._support.arguments import as_switch
from .._support.arrays import Floats
from ..core.errors import IllegalMoveError
from ..core.rules import MAX_PLAYERS, Rules, as_rules
from ..encoding.critic import CRITIC_STATE_SIZE, state_features
from ..encoding.menu import EMPTY
from ..encoding.observation import OBSERVATION_SIZE
from ..engine.effects import MATCH_OVER, ROUND_OVER
from ..engine.state import FIELDS
from ..match.game import Game
from ..match.internal import advance, state_row
from .match_env import MOST_PLAYS, NOT_RESET, RENDER_MODES, TURN, MatchEnv, standing

_FLAT = ("observation", "moves", "history")  # the order of a flat observation's parts


def env(
    rules: Rules | str = "standard",
    render_mode: str | None = None,
    *,
    human_seat: int | None = None,
    reward: str = "round",
    on_illegal: str = "raise",
    version: int | None = None,
    history: int | None = None,
    across_rounds: bool = False,
    flat: bool = False,
    num_actions: int | None = None,
    menu: int | None = None,
    **options: Any,
) -> "DaifugoEnv":
    """Make the PettingZoo environment, in which the agents take turns.

    An episode is a match, and the agents are "player_0", "player_1" and so on. docs/environment.md describes
    the actions, observations and rewards.

    Args:
        rules: A preset's name, or a `Rules`.
        render_mode: "ansi" for text, "rgb_array" for frames, "human" for a window, or None.
        human_seat: Render only what this seat knows. In a window, a person makes its moves.
        reward: "round" to pay at the end of each round, by its places, or "match" to pay at the end of the
            match, by its scores.
        on_illegal: "raise" to refuse an illegal action with an `IllegalMoveError`, or "forfeit" to warn, and
            end the match with a penalty for the offender.
        version: The version of the environment that the caller was written for, or None for the current one.
        history: How many of the round's last turns to observe too, up to 1,200. None or 0 asks for none.
        across_rounds: Whether the history runs on across the match's rounds. It needs `history`.
        flat: Whether an observation is one array in place of a dictionary. The mask is then in `info`.
        num_actions: The size of the action space, if it is to be wider than the rules need.
        menu: Show the legal moves in this many slots, from 2 to 1,024, with their features. An action is
            then a slot.
        **options: Any fields of `Rules`, such as `players=3`. They override those of `rules`.

    Returns:
        The environment. Call its `reset` first.

    Raises:
        ValueError: If an argument is not one of those described.

    Example:
        >>> from daifugo_env import env
        >>> aec = env("standard", players=3, rounds=1)
        >>> aec.reset(seed=0)
        >>> totals = dict.fromkeys(aec.agents, 0.0)
        >>> for agent in aec.agent_iter():
        ...     observation, reward, terminated, truncated, info = aec.last()
        ...     totals[agent] += reward
        ...     legal = observation["action_mask"].nonzero()[0]
        ...     aec.step(None if terminated or truncated else legal[-1])
        >>> sorted(totals.values())
        [-1.0, 0.0, 1.0]
    """
    return DaifugoEnv(
        rules,
        render_mode,
        human_seat=human_seat,
        reward=reward,
        on_illegal=on_illegal,
        version=version,
        history=history,
        across_rounds=across_rounds,
        flat=flat,
        num_actions=num_actions,
        menu=menu,
        **options,
    )


class DaifugoEnv(MatchEnv, AECEnv):  # type: ignore[misc]
    """The PettingZoo environment that `env` makes. It takes the same arguments.

    An episode is a match, and all seats end it together. docs/environment.md is the reference.

    Args:
        **changes: Any fields of `Rules`, which `env` calls its `options`.

    Attributes:
        possible_agents: The seats' names, from "player_0" on.
        agents: Those that are still in the episode.
        state_space: The space of `state()`.
    """

    metadata: dict[str, Any] = {  # noqa: RUF012
        "name": "daifugo_v1",
        "render_modes": RENDER_MODES,
        "render_fps": 2,
        "is_parallelizable": False,
    }

    def __init__(
        self,
        rules: Rules | str = "standard",
        render_mode: str | None = None,
        *,
        human_seat: int | None = None,
        reward: str = "round",
        on_illegal: str = "raise",
        version: int | None = None,
        history: int | None = None,
        across_rounds: bool = False,
        flat: bool = False,
        num_actions: int | None = None,
        menu: int | None = None,
        **changes: Any,
    ) -> None:
        super().__init__(
            as_rules(rules, **changes),
            render_mode,
            human_seat=human_seat,
            reward=reward,
            on_illegal=on_illegal,
            version=version,
            history=history,
            across_rounds=across_rounds,
            num_actions=num_actions,
            menu=menu,
        )
        self._flat = as_switch(flat, "flat")
        self._steps = 0  # calls of `step` and `reset`, by which `agent_iter` sees a loop that makes neither
        self._informs_each_step = self._flat or bool(self._slots)  # whether `info` holds a mask or a menu
        self.possible_agents = [f"player_{seat}" for seat in range(self._rules.players)]
        self.agents: list[str] = []
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self.action_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Discrete(self._slots or self._num_actions) for agent in self._seats
        }
        self.observation_spaces = {agent: self._new_observation_space() for agent in self._seats}
        highest = _joined(np.full(CRITIC_STATE_SIZE, MOST_PLAYS), np.ones(OBSERVATION_SIZE + MAX_PLAYERS))
        self.state_space = spaces.Box(0, highest, dtype=np.float32)

    @property
    def rules(self) -> Rules:
        """The rules. New ones may be set if they fit the spaces, and hold from the next reset."""
        return self._rules

    @rules.setter
    def rules(self, new: Rules | str) -> None:
        rules = as_rules(new)
        players = len(self._seats)
        if rules.players != players or rules.num_actions > self._num_actions:
            raise ValueError(f"new rules must have {players} players and at most {self._num_actions} actions")
        self._rules = rules

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        """Return the space of an agent's observations."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        """Return the space of an agent's actions: action ids, or slots under a menu."""
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Begin a match.

        Args:
            seed: Deals as `Game(rules, seed)` does, and fixes the later matches' deals. Without one, the
                first reset draws one.
            options: `{"game": game}` goes on from a copy of that game. Other keys are left to wrappers.

        Raises:
            ValueError: If the seed is not a whole number from 0 up, or the game is over or has other rules.
        """
        game = self._begin(seed, options)
        self.agents = self.possible_agents.copy()
        self._no_rewards = dict.fromkeys(self.agents, 0.0)
        self.rewards = self._no_rewards.copy()
        self._cumulative_rewards = self._no_rewards.copy()
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {"round_done": False} for agent in self.agents}
        self._is_over = False
        self._skip_agent_selection = None
        self._steps += 1
        self.agent_selection = self.possible_agents[state_row(game).item(TURN)]
        self._inform(game)
        self._let_the_person_move(game)

    def observe(self, agent: str) -> Any:
        """Return what an agent sees now.

        Args:
            agent: Its name, such as "player_0".

        Returns:
            A dictionary of "observation" [OBSERVATION_SIZE] and "action_mask" [actions], which is all zeros
            unless the agent is to move. A menu adds "moves" [slots, MOVE_SIZE], and a history adds "history"
            [turns, len(TOKEN_SIZES)]. With `flat=True`, all but the mask are joined in one float32 array.

        Raises:
            RuntimeError: If `reset` has not been called.
        """
        seen = self._seen_by(self._seats[agent])
        if self._is_over:
            seen["action_mask"][:] = 0  # a forfeit leaves the game itself unfinished
        if self._flat:
            return _joined(*(seen[name] for name in _FLAT if name in seen))
        return seen

    def state(self) -> Floats:
        """Return the whole position with every hand, for a central critic and never for a policy.

        Returns:
            One float32 array: `Step.state`, then the mover's observation, then its seat as 5 one-hot numbers.

        Raises:
            RuntimeError: If `reset` has not been called.
        """
        row = state_row(self.game)
        mover = row[FIELDS["turn"]]
        hands = np.append(row[FIELDS["hands"]], row[FIELDS["blind"]])
        observation = self._seen_by(max(mover.item(), 0))["observation"]
        features = state_features(observation[None], hands[None], mover)
        return _joined(features, observation, np.arange(MAX_PLAYERS) == mover)

    def last(self, observe: bool = True) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """Return what the selected agent needs for its turn.

        Args:
            observe: Whether to make its observation. If not, None stands in its place.

        Returns:
            Its observation, its reward since its last step, whether it has terminated, whether it has been
            truncated, and its info.

        Raises:
            RuntimeError: If `reset` has not been called.
        """
        if self._game is None:
            raise RuntimeError(NOT_RESET)
        agent = self.agent_selection
        seen = self.observe(agent) if observe else None
        reward = self._cumulative_rewards[agent]
        return seen, reward, self.terminations[agent], self.truncations[agent], self.infos[agent]

    def agent_iter(self, max_iter: int = 2**63) -> Iterator[str]:
        """Iterate over the turns until every agent has left the episode.

        Args:
            max_iter: The most turns to give.

        Returns:
            An iterator over the selected agent's name, for each turn.

        Raises:
            RuntimeError: If `reset` has not been called, or a turn passes without a `step` or a `reset`.
        """
        if self._game is None:
            raise RuntimeError(NOT_RESET)
        return self._turns(max_iter)

    def step(self, action: Any) -> None:
        """Make the selected agent's move.

        Args:
            action: An action id as any kind of integer, a `Move`, or a move's text. Under a menu, an integer
                is a slot. An agent that has terminated or been truncated takes None, and so leaves.

        Raises:
            IllegalMoveError: If the action is illegal, unless `on_illegal="forfeit"`. Nothing then changes.
            RuntimeError: If `reset` has not been called.
        """
        game = self._game
        if game is None:
            raise RuntimeError(NOT_RESET)
        self._steps += 1
        if not self.agents:
            EnvLogger.warn_step_after_terminated_truncated()
            return
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._retire(action)
            return
        try:
            action = self._meant(action) if self._slots else action
            effects = self._move(game, action) if self._has_window else advance(game, action)
        except IllegalMoveError as error:
            penalty = self.scoring.forfeit(error, rounds_left=game.rules.rounds - game.round)
            self._forfeit(game, agent, penalty)
            return
        self.rewards = self._no_rewards.copy()
        self._cumulative_rewards[agent] = 0.0
        if self.infos[agent]["round_done"]:
            self.infos[agent] = self.infos[agent] | {"round_done": False}
        if effects & ROUND_OVER or self._informs_each_step or self._has_window:
            self._go_on(game, effects)
            self._let_the_person_move(game)
        else:  # The usual step does no more, since it is so short that each further call would show.
            self.agent_selection = self.possible_agents[state_row(game).item(TURN)]

    def _turns(self, most: int) -> Iterator[str]:
        for _ in range(most):
            if not self.agents:
                return
            steps = self._steps
            yield self.agent_selection
            if steps == self._steps:
                raise RuntimeError("call step() or reset() in each turn of a loop over agent_iter()")

    def _retire(self, action: None) -> None:
        """Take the selected agent, which has finished, out of the episode."""
        self._was_dead_step(action)
        # A wrapper may have ended one seat alone, but no match goes on without it.
        for agent in self.agents:
            self.truncations[agent] |= not self.terminations[agent]
        if self.agents:
            self.agent_selection = self.agents[0]

    def _forfeit(self, game: Game, offender: str, loss: float) -> None:
        """End the match. The others share as much as the offender loses."""
        share = -loss / (len(self.agents) - 1)
        self.rewards = {agent: loss if agent == offender else share for agent in self.agents}
        self._cumulative_rewards[offender] = 0.0
        self._accumulate_rewards()
        self._forfeited = True
        self._end()
        self._inform(game, offender)

    def _go_on(self, game: Game, effects: int) -> None:
        """Follow up a move: pay for a round that it ended, select the next agent, and renew the infos."""
        if effects & ROUND_OVER:
            for agent, reward in zip(self.agents, self._payout(game, effects), strict=True):
                self.rewards[agent] += reward
                self._cumulative_rewards[agent] += reward
                self.infos[agent] = self.infos[agent] | {"round_done": True}
        if effects & MATCH_OVER:
            self._end()
        else:
            self.agent_selection = self.possible_agents[state_row(game).item(TURN)]
        if self._informs_each_step or effects & ROUND_OVER:
            self._inform(game)

    def _end(self) -> None:
        self._is_over = True
        self.terminations = dict.fromkeys(self.agents, True)
        self.agent_selection = self.agents[0]

    def _inform(self, game: Game, offender: str | None = None) -> None:
        """Bring every agent's info up to date, in new dictionaries since the caller may have kept the old."""
        scores = game.scores
        for agent, seat in self._seats.items():
            info = self.infos[agent] | standing(scores, seat, agent == offender)
            if self._slots:
                info |= self._menu_info(seat)
            if self._flat:
                info["action_mask"] = np.zeros(self._slots or self._num_actions, np.int8)
            self.infos[agent] = info
        if self._flat and not self._is_over:
            info = self.infos[self.agent_selection]
            allowed = info["menu"] != EMPTY if self._slots else self._legal_actions(game)
            info["action_mask"][allowed] = 1

    def _let_the_person_move(self, game: Game) -> None:
        while self._has_window and self._human_seat is not None and game.turn == self._human_seat:
            effects = self._move(game, self.table.ask(game))
            self._go_on(game, effects)

    def _new_observation_space(self) -> spaces.Space[Any]:
        parts = self._seen_spaces()
        if not self._flat:
            return spaces.Dict(list(parts.items()))
        listed = [parts[name] for name in _FLAT if name in parts]
        lowest = _joined(*(part.low for part in listed))
        highest = _joined(*(part.high for part in listed))
        return spaces.Box(lowest, highest)


def _joined(*parts: Any) -> Floats:
    """Flatten the arrays, and join them into one of float32."""
    return np.concatenate(parts, axis=None, dtype=np.float32)
