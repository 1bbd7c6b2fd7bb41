"""What a seat has learned of its opponents from the rounds that it saw, in hands that it infers."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ..._support.intrinsics.lanes import Embeddings
from ...core.rules import MAX_PLAYERS
from ...engine.state import fields_of
from ...match.internal import state_row
from ...match.view import View
from .choices import choices_of
from .deals.metropolis import MetropolisSampler
from .imitation import Imitation
from .reflex import UNIT, Reflexes, plain_reflexes
from .styles import Style, unknown_style

LEAST_SHARPNESS = 0.05
MOST_SHARPNESS = 1.0  # a sharper player would leave the chain few deals to move between
DEALS, DEALS_APART = 3, 8


@dataclass
class _Memory:
    view: View  # the last
    players: Sequence[int]  # who sat where in it
    styles: dict[int, Style] = field(default_factory=dict)  # by player
    imitation: Imitation | None = None

    def without_styles(self, view: View, embeddings: Embeddings) -> Reflexes:
        theirs = self.imitation.embeddings if self.imitation else embeddings
        by_seat = tuple(embeddings if seat == view.seat else theirs for seat in range(MAX_PLAYERS))
        return plain_reflexes(embeddings, view.rules)._replace(embeddings=by_seat)

    def reflexes(self, view: View, players: Sequence[int], embeddings: Embeddings) -> Reflexes:
        reflexes = self.without_styles(view, embeddings)
        for seat in range(view.rules.players):
            if style := self.styles.get(players[seat]):
                sharpness = max(style.mean[0], LEAST_SHARPNESS)
                reflexes.gates[seat] += (style.mean[1:] * (UNIT / sharpness)).round().astype(np.int16)
                reflexes.sharpness[seat] = min(sharpness, MOST_SHARPNESS)
        return reflexes

    def learn(self, embeddings: Embeddings, rng: np.random.Generator, limit: int) -> None:
        view, players = self.view, self.players
        sampler, samples = MetropolisSampler(view, self.reflexes(view, players, embeddings), rng, limit), []
        for _ in range(DEALS):
            sampler.sample(DEALS_APART)
            samples.append(sampler.opponents_moves())
        states, actions = (np.concatenate(arrays) for arrays in zip(*samples, strict=True))
        plain, seen = self.without_styles(view, embeddings), []
        for seat in range(view.rules.players):
            if choices := choices_of(seat, states, actions, plain):
                before = self.styles.get(players[seat]) or unknown_style(embeddings)
                self.styles[players[seat]] = before.updated(choices, 1 / DEALS)
                seen.append((choices, self.styles[players[seat]].mean))
        if self.imitation and seen:
            self.imitation.learn(seen, 1 / DEALS)


class Opponents:
    """One bot may serve several seats, so each has its own memory. A new match starts with none."""

    def __init__(self) -> None:
        self._players: Sequence[int] | None = None
        self._memories: dict[int, _Memory] = {}  # by whose they are

    def meet(self, players: Sequence[int]) -> None:
        self._players = tuple(players)

    def watch(
        self, view: View, embeddings: Embeddings, rng: np.random.Generator, limit: int, imitates: bool = False
    ) -> None:
        """When a new round has begun, learn from the last view of the one before."""
        players = self._players or range(MAX_PLAYERS)
        memory = self._memories.get(me := players[view.seat])
        if memory and _deal_of(last := memory.view) != _deal_of(view):
            follows = self._players or (last.round < view.round and last.seat == view.seat)
            if follows and last.rules == view.rules:
                memory.learn(embeddings, rng, limit)
            else:
                memory = None
        if not memory:
            memory = _Memory(view, players, imitation=Imitation(embeddings) if imitates else None)
        self._memories[me], memory.view, memory.players = memory, view, players

    def reflexes(self, view: View, embeddings: Embeddings) -> Reflexes:
        """How this view's seat expects each to play."""
        players = self._players or range(MAX_PLAYERS)
        memory = self._memories.get(players[view.seat])
        if not memory or memory.view.rules != view.rules:
            return plain_reflexes(embeddings, view.rules)
        return memory.reflexes(view, players, embeddings)


def _deal_of(view: View) -> tuple[int, int]:
    return view.round, int(fields_of(state_row(view)).dealt[view.seat])
