"""The picture of a scene, shared by the match, the render modes and the replay."""

from .board import Board
from .cards import HandLook
from .layout import Layout

__all__ = ["Board", "HandLook", "Layout"]
