"""The PettingZoo environment. It makes the usual wrappers' checks itself: they cost more than a step."""

import random
import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from .._support.seeds import as_seed
from ..core.actions import ALL_ACTIONS
from ..core.errors import IllegalMoveError
from ..core.rules import Rules, as_rules
from ..encoding.observation import OBSERVATION_SIZE, observe_with_mask
from ..engine import calls
from ..engine.effects import MATCH_OVER, ROUND_OVER
from ..engine.state import FIELDS
from ..match.game import Game
from ..match.internal import advance, play_with_effects, state_row
from ..match.opening import as_seat
from .ansi import draw_table
from .scoring import Scoring

if TYPE_CHECKING:
    from ..table import Table

_TURN = FIELDS["turn"].start


def env(rules: Rules | str = "standard", render_mode: str | None = None, **options: Any) -> "DaifugoEnv":
    """Options are those of `DaifugoEnv`, and any field of `Rules`."""
    return DaifugoEnv(rules, render_mode, **options)


class DaifugoEnv(AECEnv):  # type: ignore[misc]
    """An episode is a match, and all seats terminate together. docs/environment.md is the reference."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "daifugo_v0",
        "render_modes": ["human", "rgb_array", "ansi"],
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
        **changes: Any,
    ) -> None:
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(f"unknown render_mode {render_mode!r}; choose from human, rgb_array, ansi")
        self.rules, self.render_mode = as_rules(rules, **changes), render_mode
        self.human_seat = None if human_seat is None else as_seat(self.rules, human_seat, "human_seat")
        self.scoring = Scoring(reward, on_illegal)
        self.possible_agents = [f"player_{seat}" for seat in range(self.rules.players)]
        self.agents: list[str] = []
        self._num_actions = self.rules.num_actions
        self.action_spaces: dict[str, spaces.Space[Any]] = {}
        self.observation_spaces: dict[str, spaces.Space[Any]] = {}
        for agent in self.possible_agents:
            self.action_spaces[agent] = spaces.Discrete(self._num_actions)
            self.observation_spaces[agent] = spaces.Dict(
                observation=spaces.Box(0, 1, (OBSERVATION_SIZE,), np.float32),
                action_mask=spaces.Box(0, 1, (self._num_actions,), np.int8),
            )
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self._draws = render_mode in ("human", "rgb_array")
        self._seeds = random.Random()
        self._spare = np.empty(ALL_ACTIONS + 1, np.int64)
        self._game: Game | None = None
        self._table: Table | None = None

    @property
    def game(self) -> Game:
        """The match itself, hidden cards and all. Make its moves through `step`."""
        if self._game is None:
            raise RuntimeError("call reset() first")
        return self._game

    @property
    def table(self) -> "Table":
        if self._table is None:
            from ..table import Table

            self._table = Table(self.render_mode or "rgb_array", self.human_seat)
            if self._game is not None:
                self._table.reset(self._game)
        return self._table

    @table.setter
    def table(self, table: "Table") -> None:
        self._table = table

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """A seed deals as `Game(rules, seed)` does. `options={"game": game}` goes on from a copy of that."""
        start = (options or {}).get("game")
        if start is not None and not (isinstance(start, Game) and start.rules == self.rules):
            raise ValueError('options["game"] must be a Game under the same rules as this environment')
        if start is not None and start.turn is None:
            raise ValueError('options["game"] is a match that is already over')
        if seed is not None:
            self._seeds.seed(as_seed(seed))
        table = self.table if self._draws else None
        self._game = (
            start.copy() if start else Game(self.rules, self._seeds.getrandbits(48) if seed is None else seed)
        )
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._has_paid = self._is_over = False
        self.agent_selection = self.possible_agents[state_row(self._game).item(_TURN)]
        if table:
            table.reset(self._game)
            self._let_the_person_move()

    def observe(self, agent: str) -> dict[str, Any]:
        numbers, mask = np.empty(OBSERVATION_SIZE, np.float32), np.zeros(self._num_actions, np.int8)
        observe_with_mask(state_row(self.game), self._seats[agent], numbers, mask, self._spare)
        if self._is_over:
            mask[:] = 0  # a forfeit leaves the game itself unfinished
        return {"observation": numbers, "action_mask": mask}

    def last(self, observe: bool = True) -> tuple[dict[str, Any] | None, float, bool, bool, dict[str, Any]]:
        if self._game is None:
            raise RuntimeError("call reset() first")
        agent = self.agent_selection
        seen = self.observe(agent) if observe else None
        return seen, self._cumulative_rewards[agent], self._is_over, False, self.infos[agent]

    def agent_iter(self, max_iter: int = 2**63) -> Iterator[str]:
        if self._game is None:
            raise RuntimeError("call reset() first")
        for _ in range(max_iter):
            if not self.agents:
                return
            yield self.agent_selection

    def step(self, action: Any) -> None:
        """An action id, as any kind of integer; or a `Move`, or a move's text."""
        game = self.game
        if self._is_over:
            if not self.agents:
                raise RuntimeError("the match is over: call reset()")
            self._was_dead_step(action)
            return
        agent = self.agent_selection
        try:
            effects = self._move(game, action)
        except IllegalMoveError as error:
            loss = self.scoring.forfeit(error, self.rules.rounds - game.round)
            share = -loss / (self.rules.players - 1)
            self.rewards = {other: loss if other == agent else share for other in self.agents}
            self._cumulative_rewards[agent] = 0.0
            self._accumulate_rewards()
            self._end()
            return
        self._cumulative_rewards[agent] = 0.0
        if self._has_paid:
            self.rewards, self._has_paid = dict.fromkeys(self.agents, 0.0), False
        self._go_on(game, effects)
        if self._draws:
            self._let_the_person_move()

    def _move(self, game: Game, action: Any) -> int:
        if self._draws:
            events, effects = play_with_effects(game, action)
            self.table.show(game, events)
            return effects
        return advance(game, action)

    def _go_on(self, game: Game, effects: int) -> None:
        if effects & ROUND_OVER:
            paid = np.zeros(self.rules.players, np.float32)
            calls.pay(state_row(game), effects, self.scoring.by_match, paid)
            for agent, reward in zip(self.agents, paid.tolist(), strict=True):
                self.rewards[agent] += reward
                self._cumulative_rewards[agent] += reward
            self._has_paid = True
        if effects & MATCH_OVER:
            self._end()
        else:
            self.agent_selection = self.possible_agents[state_row(game).item(_TURN)]

    def _end(self) -> None:
        self._is_over, self.terminations = True, dict.fromkeys(self.agents, True)
        self.agent_selection = self.agents[0]

    def _let_the_person_move(self) -> None:
        while (
            self.render_mode == "human" and self.human_seat is not None and self.game.turn == self.human_seat
        ):
            self._go_on(self.game, self._move(self.game, self.table.ask(self.game)))

    def render(self) -> Any:
        if self.render_mode is None:
            warnings.warn("render() needs a render_mode: human, rgb_array or ansi", stacklevel=2)
            return None
        return self.table.render(self.game) if self._draws else draw_table(self.game, self.human_seat)

    def close(self) -> None:
        if self._table is not None:
            self._table.close()
            self._table = None

    def __getstate__(self) -> dict[str, Any]:
        """A window cannot be copied. The copy opens its own."""
        return self.__dict__ | {"_table": None}
