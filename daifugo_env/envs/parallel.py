"""The same game through PettingZoo's parallel interface."""

from collections.abc import Mapping
from typing import Any

from gymnasium import spaces
from pettingzoo import ParallelEnv
from pettingzoo.utils.env_logger import EnvLogger

from .._support.arrays import Floats, OwnArrays
from ..core.rules import Rules
from ..match.game import Game
from .aec import DaifugoEnv
from .match_env import NOT_RESET

ByAgent = dict[str, Any]


def parallel_env(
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
) -> "ParallelDaifugoEnv":
    """Make the environment with PettingZoo's parallel interface. The arguments are those of `env`.

    A step is still one move: only the mover's action counts, and the others may be left out.

    Returns:
        The environment. Call its `reset` first.

    Raises:
        ValueError: If an argument is not one that `env` takes.

    Example:
        >>> from daifugo_env import parallel_env
        >>> parallel = parallel_env(players=2, rounds=1)
        >>> observations, infos = parallel.reset(seed=0)
        >>> while parallel.agents:
        ...     actions = {agent: seen["action_mask"].argmax() for agent, seen in observations.items()}
        ...     observations, rewards, terminations, truncations, infos = parallel.step(actions)
        >>> sorted(rewards.values())
        [-1.0, 1.0]
    """
    aec = DaifugoEnv(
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
    return ParallelDaifugoEnv(aec)


class ParallelDaifugoEnv(OwnArrays, ParallelEnv):  # type: ignore[misc]
    """The environment that `parallel_env` makes.

    A step is one move. Only the mover's action counts, and only the mover's mask allows any.

    Args:
        aec: The turn-taking environment that plays the match.

    Attributes:
        possible_agents: The seats' names, from "player_0" on.
        agents: All of them during a match, and none before or after it.
        state_space: The space of `state()`.
    """

    def __init__(self, aec: DaifugoEnv) -> None:
        self._aec = aec
        self.metadata = aec.metadata
        self.possible_agents = aec.possible_agents
        self.observation_spaces = aec.observation_spaces
        self.action_spaces = aec.action_spaces
        self.state_space = aec.state_space
        self.agents: list[str] = []

    @property
    def rules(self) -> Rules:
        """The rules of its matches."""
        return self._aec.rules

    @property
    def game(self) -> Game:
        """The match itself, hidden cards and all. Make its moves through `step`."""
        return self._aec.game

    @property
    def render_mode(self) -> str | None:
        """What `render` gives: "ansi", "rgb_array", "human" or None."""
        return self._aec.render_mode

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        """Return the space of an agent's observations."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        """Return the space of an agent's actions: action ids, or slots under a menu."""
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[ByAgent, ByAgent]:
        """Begin a match.

        Args:
            seed: Deals as `Game(rules, seed)` does, and fixes the later matches' deals.
            options: `{"game": game}` goes on from a copy of that game.

        Returns:
            The observations and the infos, each as a dictionary by agent.

        Raises:
            ValueError: If the seed is not a whole number from 0 up, or the game is over or has other rules.
        """
        self._aec.reset(seed, options)
        self.agents = self.possible_agents.copy()
        return self._observe()

    def step(self, actions: Mapping[str, Any]) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        """Make the mover's move.

        Args:
            actions: Actions by agent, as `DaifugoEnv.step` takes them. Only the mover's is needed.

        Returns:
            The observations, rewards, terminations, truncations and infos, each as a dictionary by agent.

        Raises:
            IllegalMoveError: If the mover's action is illegal, unless `on_illegal="forfeit"`.
            ValueError: If there is no action for the mover.
            RuntimeError: If `reset` has not been called.
        """
        aec = self._aec
        if not aec.agents:
            raise RuntimeError(NOT_RESET)
        if not self.agents:
            EnvLogger.warn_step_after_terminated_truncated()
            return {}, {}, {}, {}, {}
        mover = aec.agent_selection
        if not isinstance(actions, Mapping) or mover not in actions:
            raise ValueError(f"actions must be a dictionary by agent, with one for {mover}, who is to move")
        for agent, info in aec.infos.items():  # All have seen the last step, and not only its mover.
            aec.infos[agent] = info | {"round_done": False}
        aec.step(actions[mover])
        observations, infos = self._observe()
        if aec.terminations[mover]:
            self.agents = []
        return observations, aec.rewards.copy(), aec.terminations.copy(), aec.truncations.copy(), infos

    def state(self) -> Floats:
        """Return the whole position with every hand, as `DaifugoEnv.state` does."""
        return self._aec.state()

    def render(self) -> Any:
        """Show the match, as `DaifugoEnv.render` does."""
        return self._aec.render()

    def close(self) -> None:
        """Close the window, if one is open."""
        self._aec.close()

    def _observe(self) -> tuple[ByAgent, ByAgent]:
        infos = {agent: info.copy() for agent, info in self._aec.infos.items()}
        return {agent: self._aec.observe(agent) for agent in infos}, infos
