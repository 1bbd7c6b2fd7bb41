"""What a seat knows, as OpenSpiel's strings and tensors."""

from typing import Any

import numpy as np

from ..core.cards import write_cards
from ..core.rules import Rules
from ..encoding.history import TOKEN_SIZES
from ..encoding.observation import OBSERVATION_SIZE
from ..engine.log import log_size
from .nodes import Play, StalemateDraw, rounds_of

_TOKEN_SCALES = np.array(list(TOKEN_SIZES.values()), np.float32)


class Observer:
    """With perfect recall, the string covers the whole match, and the tensor the round."""

    def __init__(self, rules: Rules, perfect_recall: bool) -> None:
        players, size = rules.players, OBSERVATION_SIZE
        self.turns = log_size(rules) if perfect_recall else 0
        self.tensor = np.zeros(players + size + self.turns * len(TOKEN_SIZES), np.float32)
        seat, observation, history = np.split(self.tensor, [players, players + size])
        self.dict = {"seat": seat, "observation": observation}
        if perfect_recall:
            self.dict["history"] = history.reshape(self.turns, -1)

    def set_from(self, state: Any, player: int) -> None:
        self.tensor.fill(0)
        self.dict["seat"][player] = 1
        if isinstance(state.node, Play):
            view = state.node.game.view(player)
            self.dict["observation"][:] = view.observation()
            if self.turns:
                self.dict["history"][:] = view.tokens(self.turns) / _TOKEN_SCALES

    def string_from(self, state: Any, player: int) -> str:
        node, lines = state.node, [f"Seat {player}"]
        if self.turns:
            lines += [str(event.seen_by(player)) for each in rounds_of(node) for event in each.events]
            lines += ["Stalemate"] * isinstance(node, StalemateDraw)
        elif isinstance(node, Play):
            view = node.game.view(player)
            lines += [f"Hand: {write_cards(view.hand)}"]
            lines += [f"{name}: {getattr(view, name)}" for name in _SHOWN]
        if isinstance(node, Play) and node.game.turn is not None:
            lines.append(f"Player {node.game.turn} to move")
        return "\n".join(lines)


_SHOWN = (
    *("round", "scores", "titles", "hand_sizes", "places", "phase", "picks_left", "direction", "passed"),
    *("pile", "pile_owner", "revolution", "jack_back", "locked_suits", "number_locked"),
)
