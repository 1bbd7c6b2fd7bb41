"""Cards glide. A screen says only where each card belongs, and the rest follows from where it was."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from .frame import Frame
from .paint import theme

GLIDE_SECONDS = 0.3
NUDGE_DISTANCE = 30  # a shorter move is a nudge, as when a card is selected
NUDGE_SECONDS = 0.1


def ease(progress: float) -> float:
    """Return the share of the way that is covered at this share of the time: quick at first, then gentle."""
    return 1 - (1 - progress) ** 3


class Pose(NamedTuple):
    """Where a card's centre is, and how the card lies there."""

    x: float
    y: float
    width: float
    angle: float = 0
    opacity: float = 1


@dataclass(frozen=True)
class Sprite:
    """A card, in the pose where it belongs."""

    key: Hashable  # the same from frame to frame
    face: str | None  # None shows the back
    pose: Pose
    dimmed: bool = False
    glow: str | None = None
    label: str = ""
    delay: float = 0  # the seconds before it first sets off


@dataclass(frozen=True)
class Glide:
    """A card's way from one pose to another."""

    start: Pose
    end: Pose
    begins: float
    seconds: float

    def at(self, now: float) -> Pose:
        progress = (now - self.begins) / self.seconds
        if progress >= 1:
            return self.end
        eased = ease(max(progress, 0))
        between = [start + (end - start) * eased for start, end in zip(self.start, self.end, strict=True)]
        return Pose(*between)


class Motion:
    """Draws sprites, and remembers from one frame to the next where each is on its way."""

    def __init__(self) -> None:
        self._glides: dict[Hashable, Glide] = {}
        self._size: tuple[int, int] | None = None  # of the last frame

    def draw(self, frame: Frame, sprites: Iterable[Sprite], source: Pose | None, pace: float) -> None:
        """Draw the cards. Those that were not there before fly in from `source`. `pace` stretches time."""
        was_resized = self._size is not None and self._size != frame.surface.size
        if was_resized:  # then the cards are in their places at once
            self._glides = {}
            source = None
        self._size = frame.surface.size
        glides = {}
        labels = []
        for sprite in sprites:
            pose = sprite.pose
            if frame.now is not None:
                glide = self._glide(sprite, source, frame.now, pace)
                glides[sprite.key] = glide
                pose = glide.at(frame.now)
                if pose != sprite.pose:
                    frame.moving = True
                if frame.now < glide.begins:
                    continue
            if pose.opacity > 0:
                _draw_card(frame, sprite, pose)
            if sprite.label and pose.opacity == 1:
                above_index = (pose.x - pose.width * 0.33, pose.y - pose.width * 0.75)
                labels.append((sprite.label, above_index))
        for label, at in labels:  # last, so that no neighbour covers one
            frame.tag(label, at, theme.SKY, size=8.5)
        self._glides = glides

    def _glide(self, sprite: Sprite, source: Pose | None, now: float, pace: float) -> Glide:
        """Return the glide that the card is on, or a new one if it now belongs somewhere else."""
        glide = self._glides.get(sprite.key)
        if glide is None:
            if source is None or sprite.pose.opacity == 0:  # it appears in its place
                return Glide(sprite.pose, sprite.pose, now, GLIDE_SECONDS)
            return Glide(source, sprite.pose, now + sprite.delay * pace, GLIDE_SECONDS * pace)
        if glide.end == sprite.pose:
            return glide
        here = glide.at(now)
        distance = abs(here.x - sprite.pose.x) + abs(here.y - sprite.pose.y)
        seconds = NUDGE_SECONDS if distance < NUDGE_DISTANCE else GLIDE_SECONDS * pace
        return Glide(here, sprite.pose, now, seconds)


def _draw_card(frame: Frame, sprite: Sprite, pose: Pose) -> None:
    """Draw the card in a pose on its way. The picture is that of its last pose, zoomed."""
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
