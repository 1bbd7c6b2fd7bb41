"""One seat's part in a match, as the Gymnasium environment would have shown it."""

from typing import Any

import numpy as np

from ..core.actions import PASS
from ..envs import DaifugoEnv
from ..match.game import Game

Episode = dict[str, Any]  # arrays, and dictionaries of them, under Minari's names


def episode_of(aec: DaifugoEnv, game: Game, seat: int, skip_forced: bool) -> Episode | None:
    """The environment plays the match again. A seat that had no step has no episode."""
    agent, seen, actions = aec.possible_agents[seat], [], []
    paid = [0.0]  # before the first step, and then after each
    finished = []  # how many rounds were, at each observation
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
    paid[1] += paid[0]
    seen.append(final := aec.observe(agent) | aec.infos[agent])
    if not final["action_mask"].any():
        final["action_mask"][PASS] = 1
    infos = {name: np.array([each[name] for each in seen]) for name in final}
    infos["round_done"] = np.diff([*finished, len(game.orders)], prepend=finished[0]) > 0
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
