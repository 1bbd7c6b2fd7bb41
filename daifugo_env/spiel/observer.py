"""What a seat knows, or all know, as OpenSpiel's strings and tensors."""

import math
from collections.abc import Iterator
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
from .nodes import Node, Play, StalemateDraw, rounds_of

_TOKEN_SCALES = np.array(list(TOKEN_SIZES.values()), np.float32)
_COLUMNS = list(TOKEN_SIZES)  # of a turn in the history
_KIND = _COLUMNS.index("kind")
_ACTION = _COLUMNS.index("action")
_RANK = _COLUMNS.index("rank")
_PRIVATE_TURNS = [TURN_KINDS.index(kind) for kind in ("tribute", "return", "give")]
_PRIVATE_SLICES = ("hand", "unseen", "handed", "opponent_handed", "opponent_tribute")


class Observer:
    """An observer of any of OpenSpiel's types.

    With perfect recall, the string covers the whole match, and the tensor covers the round.

    Attributes:
        public: Whether it shows what everybody knows.
        recall: Whether it shows the history.
        own: Whether it shows one seat's private cards.
        everybody: Whether it shows every seat's private cards.
        tensor: The numbers that `set_from` fills in.
        dict: The named parts of `tensor`, which share its memory.
    """

    def __init__(self, rules: Rules, kind: Any) -> None:
        self.public = kind.public_info
        self.recall = kind.perfect_recall
        self.own = kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        self.everybody = kind.private_info == pyspiel.PrivateInfoType.ALL_PLAYERS
        shapes: dict[str, tuple[int, ...]] = {}
        if self.own:
            shapes["seat"] = (rules.players,)
        if self.public:
            shapes["observation"] = (OBSERVATION_SIZE,) if self.own else (rules.players, OBSERVATION_SIZE)
        elif self.own or self.everybody:
            shapes["hand"] = (PLANE,) if self.own else (rules.players, PLANE)
        if self.public and self.recall:
            shapes["history"] = (log_size(rules), len(TOKEN_SIZES))

        self.tensor = np.zeros(sum(map(math.prod, shapes.values())), np.float32)
        self.dict = {}
        start = 0
        for name, shape in shapes.items():
            end = start + math.prod(shape)
            self.dict[name] = self.tensor[start:end].reshape(shape)
            start = end

    def set_from(self, state: Any, player: int) -> None:
        """Fill in the tensor from a state.

        Unless the observer is one seat's, the tensor has a row for each seat, and its history counts the
        seats from seat 0.
        """
        self.tensor.fill(0)
        if self.own:
            self.dict["seat"][player] = 1
        if not isinstance(state.node, Play):
            return
        game = state.node.game
        seats = [player] if self.own else range(game.rules.players)
        seen = np.array([game.view(seat).observation() for seat in seats])
        if not self.own and not self.everybody:
            for name in _PRIVATE_SLICES:
                seen[:, OBSERVATION_SLICES[name]] = 0
        if "observation" in self.dict:
            self.dict["observation"][:] = seen
        if "hand" in self.dict:
            self.dict["hand"][:] = seen[:, OBSERVATION_SLICES["hand"]]
        if "history" in self.dict:
            self.dict["history"][:] = self._history(game, seats[0])

    def string_from(self, state: Any, player: int) -> str:
        """Return what this observer shows of a state, as text."""
        lines = [f"Seat {player}"] if self.own else []
        if self.recall:
            lines += self._lines_of_the_match(state.node, player)
        elif isinstance(state.node, Play):
            lines += self._lines_of_the_table(state.node.game, player)
        return "\n".join(lines)

    def _history(self, game: Game, seat: int) -> Floats:
        tokens = game.view(seat).tokens(len(self.dict["history"]))
        if not self.own:
            private = np.isin(tokens[:, _KIND], _PRIVATE_TURNS)
            tokens[private, _ACTION] = UNSEEN_CARD
            tokens[private, _RANK] = 0
        return tokens.astype(np.float32) / _TOKEN_SCALES

    def _lines_of_the_match(self, node: Node, player: int) -> Iterator[str]:
        viewer = player if self.own else None
        for played in rounds_of(node):
            for event in played.events:
                seen = event if self.everybody else event.seen_by(viewer)
                # Without the public information, only the events that show something private are left.
                if self.public or seen != event.seen_by(None):
                    yield str(seen)
        if self.public and isinstance(node, StalemateDraw):
            yield "Stalemate"
        if self.public and isinstance(node, Play) and node.game.turn is not None:
            yield f"Player {node.game.turn} to move"

    def _lines_of_the_table(self, game: Game, player: int) -> Iterator[str]:
        if self.own or self.everybody:
            seats = [player] if self.own else range(game.rules.players)
            for seat in seats:
                yield f"Hand: {write_cards(game.hand(seat))}"
        if self.public:
            yield describe_table(game)
