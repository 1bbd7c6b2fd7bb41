"""What a seat knows, or all know, as OpenSpiel's strings and tensors."""

from typing import Any

import numpy as np
import pyspiel

from .._support.arrays import Floats
from ..core.cards import write_cards
from ..core.rules import Rules
from ..encoding.history import TOKEN_SIZES
from ..encoding.observation import OBSERVATION_SIZE, OBSERVATION_SLICES, PLANE
from ..engine.log import TURN_KINDS, UNSEEN_CARD, log_size
from ..match.describing import describe_table
from ..match.game import Game
from .nodes import Play, StalemateDraw, rounds_of

_TOKEN_SCALES = np.array(list(TOKEN_SIZES.values()), np.float32)
_KIND, _ACTION, _RANK = map([*TOKEN_SIZES].index, ("kind", "action", "rank"))
_PRIVATE_TURNS = [TURN_KINDS.index(kind) for kind in ("tribute", "return", "give")]
_PRIVATE_SLICES = ("hand", "unseen", "handed", "opponent_handed", "opponent_tribute")


class Observer:
    """With perfect recall, the string covers the whole match, and the tensor the round."""

    def __init__(self, rules: Rules, kind: Any) -> None:
        self.public, self.recall, players = kind.public_info, kind.perfect_recall, rules.players
        self.own = kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        self.everybody = kind.private_info == pyspiel.PrivateInfoType.ALL_PLAYERS
        shapes: dict[str, tuple[int, ...]] = {"seat": (players,)} if self.own else {}
        if self.public:
            shapes["observation"] = (OBSERVATION_SIZE,) if self.own else (players, OBSERVATION_SIZE)
        elif self.own or self.everybody:
            shapes["hand"] = (PLANE,) if self.own else (players, PLANE)
        if self.public and self.recall:
            shapes["history"] = (log_size(rules), len(TOKEN_SIZES))
        ends = np.cumsum([0, *map(np.prod, shapes.values())])
        self.tensor = np.zeros(ends[-1], np.float32)
        parts = np.split(self.tensor, ends[1:])
        self.dict = {name: part.reshape(shapes[name]) for name, part in zip(shapes, parts, strict=False)}

    def set_from(self, state: Any, player: int) -> None:
        """Unless it is one seat's, it has a row for each, and the history counts seats from seat 0."""
        self.tensor.fill(0)
        if self.own:
            self.dict["seat"][player] = 1
        if not isinstance(state.node, Play):
            return
        game, seats = state.node.game, [player] if self.own else range(state.node.rules.players)
        seen = np.array([game.view(seat).observation() for seat in seats])
        for name in () if self.own or self.everybody else _PRIVATE_SLICES:
            seen[:, OBSERVATION_SLICES[name]] = 0
        for name, numbers in (("observation", seen), ("hand", seen[:, OBSERVATION_SLICES["hand"]])):
            if name in self.dict:
                self.dict[name][:] = numbers
        if "history" in self.dict:
            self.dict["history"][:] = self._history(game, seats[0])

    def _history(self, game: Game, seat: int) -> Floats:
        tokens = game.view(seat).tokens(len(self.dict["history"]))
        if not self.own:
            private = np.isin(tokens[:, _KIND], _PRIVATE_TURNS)
            tokens[private, _ACTION], tokens[private, _RANK] = UNSEEN_CARD, 0
        return tokens.astype(np.float32) / _TOKEN_SCALES

    def string_from(self, state: Any, player: int) -> str:
        node, lines = state.node, [f"Seat {player}"] * self.own
        if self.recall:
            for event in (event for each in rounds_of(node) for event in each.events):
                seen = event if self.everybody else event.seen_by(player if self.own else None)
                lines += [str(seen)] * (self.public or seen != event.seen_by(None))
            lines += ["Stalemate"] * (self.public and isinstance(node, StalemateDraw))
            if self.public and isinstance(node, Play) and node.game.turn is not None:
                lines.append(f"Player {node.game.turn} to move")
        elif isinstance(node, Play):
            seats = [player] if self.own else range(node.rules.players * self.everybody)
            lines += [f"Hand: {write_cards(node.game.hand(seat))}" for seat in seats]
            lines += [describe_table(node.game)] * self.public
        return "\n".join(lines)
