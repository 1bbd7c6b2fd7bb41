"""Cards glide. A screen says only where each card belongs, and the rest follows from where it was."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from .frame import Frame
from .paint import theme

GLIDE_SECONDS = 0.3
NUDGE_SECONDS = 0.1  # for a move of less than NUDGE, as when a card is selected
NUDGE = 30


def ease(progress: float) -> float:
    """Quick at first, and gentle at the end."""
    return 1 - (1 - progress) ** 3


class Pose(NamedTuple):
    x: float
    y: float
    width: float
    angle: float = 0
    opacity: float = 1


@dataclass(frozen=True)
class Sprite:
    key: Hashable  # the same from frame to frame
    face: str | None
    pose: Pose
    dimmed: bool = False
    glow: str | None = None
    label: str = ""
    delay: float = 0  # before it first sets off


@dataclass(frozen=True)
class Glide:
    start: Pose
    end: Pose
    begins: float
    seconds: float

    def at(self, now: float) -> Pose:
        progress = (now - self.begins) / self.seconds
        if progress >= 1:
            return self.end
        eased = ease(max(progress, 0))
        return Pose(*(start + (end - start) * eased for start, end in zip(self.start, self.end, strict=True)))


class Motion:
    def __init__(self) -> None:
        self._glides: dict[Hashable, Glide] = {}
        self._size: tuple[int, int] | None = None

    def draw(self, frame: Frame, sprites: Iterable[Sprite], source: Pose | None, pace: float) -> None:
        """Cards that were not there before fly in from `source`; `pace` stretches their time."""
        if self._size not in (None, frame.surface.size):  # a resized window has its cards in place at once
            self._glides, source = {}, None
        self._size = frame.surface.size
        glides, labels = {}, []
        for sprite in sprites:
            pose = sprite.pose
            if frame.now is not None:
                glide = glides[sprite.key] = self._glide(sprite, source, frame.now, pace)
                pose = glide.at(frame.now)
                frame.moving |= pose != sprite.pose
                if frame.now < glide.begins:
                    continue
            if pose.opacity > 0:
                frame.card(
                    sprite.face,
                    (pose.x, pose.y),
                    sprite.pose.width,
                    angle=sprite.pose.angle,
                    zoom=pose.width / sprite.pose.width,
                    opacity=pose.opacity,
                    dimmed=sprite.dimmed,
                    glow=sprite.glow,
                )
            if sprite.label and pose.opacity == 1:
                labels.append((sprite.label, (pose.x - pose.width * 0.33, pose.y - pose.width * 0.75)))
        for label, at in labels:  # last, so that no neighbour covers one
            frame.tag(label, at, theme.SKY, size=8.5)
        self._glides = glides

    def _glide(self, sprite: Sprite, source: Pose | None, now: float, pace: float) -> Glide:
        glide = self._glides.get(sprite.key)
        if glide is None:
            if source is None or sprite.pose.opacity == 0:
                return Glide(sprite.pose, sprite.pose, now, GLIDE_SECONDS)
            return Glide(source, sprite.pose, now + sprite.delay * pace, GLIDE_SECONDS * pace)
        if glide.end == sprite.pose:
            return glide
        here = glide.at(now)
        near = abs(here.x - sprite.pose.x) + abs(here.y - sprite.pose.y) < NUDGE
        return Glide(here, sprite.pose, now, NUDGE_SECONDS if near else GLIDE_SECONDS * pace)
