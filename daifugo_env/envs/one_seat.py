"""The Gymnasium environment: the learner has seat 0, and bots have the rest."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from .._support.arrays import Flags, Floats
from .._support.files import StrPath
from ..bots import BatchBot, Bot, load_bot
from ..core.actions import PASS
from ..core.errors import IllegalMoveError
from ..core.rules import Rules
from ..match.game import Game
from .aec import DaifugoEnv

Opponent = StrPath | Bot
LEARNER = "player_0"


def opponents_by_seat(opponents: Opponent | Sequence[Opponent], rules: Rules) -> list[Opponent]:
    """For seats 1 and up."""
    if isinstance(opponents, str) or not isinstance(opponents, Sequence):
        return [opponents] * (rules.players - 1)
    if len(opponents) != rules.players - 1:
        raise ValueError(f"opponents must be one bot or a list of {rules.players - 1}, not {len(opponents)}")
    return list(opponents)


def seat_bots(opponents: Sequence[Opponent], seeds: np.random.Generator) -> list[Bot]:
    """The same opponent in several seats is one bot. Of those given as objects, ours are seeded too."""
    bots: dict[int, Bot] = {}
    for opponent in opponents:
        if id(opponent) not in bots:
            seed = int(seeds.integers(2**63))
            bots[id(opponent)] = opponent if isinstance(opponent, Bot) else load_bot(opponent, seed)
            if isinstance(opponent, BatchBot):
                opponent.rng = np.random.default_rng(seed)
    return [bots[id(opponent)] for opponent in opponents]


class OneSeatEnv(gymnasium.Env[Floats, Any]):
    """A step is one move of the learner, and the bots' moves up to its next. Options are those of `env`."""

    metadata = {"render_modes": DaifugoEnv.metadata["render_modes"], "render_fps": 2}  # noqa: RUF012

    def __init__(
        self,
        rules: Rules | str = "standard",
        opponents: Opponent | Sequence[Opponent] = "heuristic",
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        if "human_seat" in options:
            raise ValueError("human_seat is for env(): here the learner has seat 0 and bots have the rest")
        self.aec = DaifugoEnv(rules, render_mode, **options)
        self.rules, self.render_mode = self.aec.rules, render_mode
        self.opponents = opponents_by_seat(opponents, self.rules)
        self.bots = seat_bots(self.opponents, self.np_random)
        self.observation_space = self.aec.observation_spaces[LEARNER]["observation"]  # type: ignore[index]
        self.action_space = spaces.Discrete(self.rules.num_actions)

    @property
    def game(self) -> Game:
        return self.aec.game

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        self.aec.reset(seed, options)
        super().reset(seed=None if seed is None else int(seed))
        if seed is not None:
            self.bots = seat_bots(self.opponents, self.np_random)
        self._let_the_bots_move()
        if self.aec.terminations[LEARNER]:
            raise ValueError('the match in options["game"] ended before seat 0 had a move')
        return self._observe()

    def step(self, action: Any) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        if self.aec.agents and self.aec.terminations[LEARNER]:
            raise RuntimeError("the match is over: call reset()")
        self.aec.step(action)
        self._let_the_bots_move()
        _, reward, terminated, truncated, _ = self.aec.last(observe=False)
        observation, info = self._observe()
        return observation, reward, terminated, truncated, info

    def action_masks(self) -> Flags:
        return self._observe()[1]["action_mask"].view(np.bool_)

    def render(self) -> Any:
        return self.aec.render()

    def close(self) -> None:
        self.aec.close()

    def _let_the_bots_move(self) -> None:
        while self.aec.agent_selection != LEARNER and (seat := self.game.turn):
            view = self.game.view(seat)
            move = self.bots[seat - 1].act(view)
            try:
                checked = view.check(move)
            except IllegalMoveError as error:  # never a forfeit, which would reward the learner
                raise error.within(f"the bot in seat {seat}") from None
            self.aec.step(checked.action)

    def _observe(self) -> tuple[Floats, dict[str, Any]]:
        seen = self.aec.observe(LEARNER)
        seen["action_mask"][PASS] |= self.aec.terminations[LEARNER]  # samplers need one action even then
        return seen["observation"], {"action_mask": seen["action_mask"]}
