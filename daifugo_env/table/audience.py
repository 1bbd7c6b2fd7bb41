"""Whose eyes the screen is for. With several people, it is for nobody's until one of them takes it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..match.events import Event
from ..match.game import Game
from .scene import ONLOOKER, Scene, Seat, story_of_round


class Audience:
    def __init__(self, seats: tuple[Seat, ...], people: Sequence[int]) -> None:
        self.people, self.shared = people, len(people) > 1
        self.seats = seats
        self._near = people[0] if people else 0
        self._viewer = ONLOOKER if self.shared else people[0] if people else None
        self._viewers = list(dict.fromkeys([None, self._viewer, *people]))
        self._scenes: dict[int | None, Scene] = {}

    @property
    def scene(self) -> Scene:
        return replace(self._scenes[self._viewer], near_seat=self._near)

    @property
    def covered(self) -> bool:
        return self._viewer == ONLOOKER

    def begin(self, game: Game) -> list[Scene]:
        """The round so far."""
        return list(self._watch([story_of_round(game, self.seats, viewer) for viewer in self._viewers]))

    def follow(self, game: Game, events: Sequence[Event]) -> list[Scene]:
        """The scenes of a move. A shared screen is covered first, unless its holder moves again."""
        if self.shared and (game.turn, game.round) != (self._viewer, self.scene.round):
            self._viewer = ONLOOKER
        return list(self._watch([scene.unfold(events, game) for scene in self._scenes.values()]))

    def hand_to(self, seat: int) -> None:
        self._viewer = self._near = seat

    def _watch(self, stories: list[Iterator[Scene]]) -> Iterator[Scene]:
        for scenes in zip(*stories, strict=True):
            self._scenes = dict(zip(self._viewers, scenes, strict=True))
            scene = self.scene
            over = scene.event and scene.event.kind == "round_over"  # the hands that are left are shown
            yield replace(scene, seats=self._scenes[None].seats) if over else scene
