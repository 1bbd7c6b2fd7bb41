"""One seat's part in a match, as the Gymnasium environment would have shown it."""

from typing import Any

import numpy as np

from ..core.actions import PASS
from ..envs import DaifugoEnv
from ..match.game import Game

Episode = dict[str, Any]  # arrays, and dictionaries of them, under Minari's names


def episode_of(aec: DaifugoEnv, game: Game, seat: int, skip_forced: bool) -> Episode | None:
    """Replay a match in the environment, and return one seat's episode, or None if it made no step."""
    agent = aec.possible_agents[seat]
    seen = []  # the observation and the info at each step, and at the end
    actions = []
    paid = [0.0]  # the reward before the first step, and then after each
    finished = []  # how many rounds were over, at each observation
    aec.reset(options={"game": game.at(0)})
    for move in game.moves:
        if aec.agent_selection == agent:
            now = aec.observe(agent) | aec.infos[agent]
            if not skip_forced or np.count_nonzero(now["action_mask"]) > 1:
                seen.append(now)
                finished.append(aec.game.round)
                actions.append(move.action)
                paid.append(0.0)
        aec.step(move.action)
        paid[-1] += aec.rewards[agent]
    if not actions:
        return None
    paid[1] += paid[0]  # A reward from before the first step comes with that step.

    final = aec.observe(agent) | aec.infos[agent]
    if not final["action_mask"].any():
        final["action_mask"][PASS] = 1
    seen.append(final)
    finished.append(len(game.orders))

    infos = {name: np.array([each[name] for each in seen]) for name in final}
    infos["round_done"] = np.diff(finished, prepend=finished[0]) > 0
    observations = {name: infos.pop(name) for name in ("observation", "history") if name in final}
    is_last = np.arange(len(actions)) == len(actions) - 1
    return {
        "observations": observations if aec.history else observations["observation"],
        "actions": np.array(actions),
        "rewards": np.array(paid[1:]),
        "terminations": is_last & (game.turn is None),
        "truncations": is_last & (game.turn is not None),
        "infos": infos,
    }
