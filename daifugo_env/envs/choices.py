"""The legal moves of many games as masks or menus. These arrays are large, so threads share the writing."""

import numpy as np

from .._support.recycling import recycled
from .._support.threads import in_parts
from ..batch.step import HEAD_START
from ..encoding.decisions import Decisions
from ..encoding.leads import HEAD_START as FEATURES_HEAD_START
from ..encoding.menu import Menu, menu_of
from ..encoding.moves import MOVE_SIZE, move_features


def masks_of(step: Decisions, num_actions: int, threads: int) -> np.typing.NDArray[np.int8]:
    """Return the action masks, of shape [N, num_actions]."""
    masks = recycled((len(step.observation), num_actions), np.int8)

    def write(start: int, stop: int) -> None:
        offsets = step.offsets[start : stop + 1]
        owners = np.repeat(np.arange(start, stop), np.diff(offsets))
        masks[start:stop].fill(0)
        masks[owners, step.legal[offsets[0] : offsets[-1]]] = 1

    in_parts(write, len(masks), threads, HEAD_START)
    return masks


def menus_of(step: Decisions, slots: int, threads: int) -> Menu:
    """Return the same as `step.menu(slots)`."""
    moves = recycled((len(step.observation), slots, MOVE_SIZE), np.float32)

    def write(start: int, stop: int) -> Menu:
        legal = step.legal[step.offsets[start] : step.offsets[stop]]
        offsets = step.offsets[start : stop + 1] - step.offsets[start]
        features = move_features(step.observation[start:stop], legal, offsets)
        return menu_of(legal, offsets, features, slots, out=moves[start:stop])

    parts = in_parts(write, len(moves), threads, FEATURES_HEAD_START)
    return Menu(
        moves,
        np.concatenate([part.action_mask for part in parts]),
        np.concatenate([part.actions for part in parts]),
        np.concatenate([part.left_out for part in parts]),
    )
