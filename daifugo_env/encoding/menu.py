"""A position's legal moves in a fixed number of slots, for learners that need fixed shapes."""

from typing import Any, NamedTuple

import numpy as np

from .._support.arguments import as_count
from .._support.arrays import Floats, Ints
from .._support.recycling import recycled
from ..core.actions import ALL_ACTIONS, CARDS, KIND, PASS, PICK, RANK, SIZE
from ..core.cards import JOKER_SHIFT
from .moves import MOVE_SIZE, MOVE_SLICES

EMPTY = -1
LARGEST_MENU = 1024

_JOKERS = CARDS >> JOKER_SHIFT
_RANKS = np.where(KIND == PICK, (np.frexp(CARDS.astype(np.float64))[1] - 1) // 4, RANK)
# Moves of one shape differ only in their suits, or in which card a Joker stands for.
_SHAPES = np.ravel_multi_index((KIND, SIZE, _RANKS, _JOKERS), (8, 16, 16, 3))
_GOES_OUT, _FOULS, _PLAYS_SAVED = (MOVE_SLICES[name].start for name in ("goes_out", "fouls", "plays_saved"))


class Menu(NamedTuple):
    """Each position's moves fill its first slots, in the order of their ids."""

    moves: Floats  # [N, slots, features], with zeros in an empty slot
    action_mask: np.typing.NDArray[np.int8]  # [N, slots]
    actions: Ints  # [N, slots]: each slot's action id, or -1
    left_out: Ints  # [N]: how many legal moves did not fit


def as_slots(slots: Any) -> int:
    """Two leave room for a pass and a way to go out."""
    return as_count(slots, "menu", 2, LARGEST_MENU)


def menu_of(legal: Ints, offsets: Ints, features: Floats, slots: int) -> Menu:
    counts = offsets[1:] - offsets[:-1]
    owners, left_out = np.repeat(np.arange(len(counts)), counts), np.maximum(counts - slots, 0)
    shown = np.argsort(owners * ALL_ACTIONS + legal)  # which leaves `owners` as it is
    if left_out.any():
        crowded, fits = left_out[owners] > 0, np.ones(len(legal), np.bool_)
        fits[crowded] = _priority(owners[crowded], legal[shown[crowded]], features[shown[crowded]]) < slots
        shown, owners = shown[fits], owners[fits]
    places = owners, _places_among(owners)
    moves = recycled((len(counts), slots, MOVE_SIZE), np.float32)
    actions = np.full((len(counts), slots), EMPTY)
    moves.view(np.uint8).fill(0)
    moves[places], actions[places] = features[shown], legal[shown]
    return Menu(moves, (actions != EMPTY).view(np.int8), actions, left_out)


def _priority(owners: Ints, legal: Ints, features: Floats) -> Ints:
    """Each move's, from 0, within its position. docs/observations.md states the rule."""
    goes_out, fouls, breaks_up = features[:, _GOES_OUT], features[:, _FOULS], -features[:, _PLAYS_SAVED]
    is_way_out = (_ranked(owners, -goes_out, fouls) == 0) & (goes_out > 0)
    among_alike = _ranked((owners << 16) + _SHAPES[legal], ~is_way_out, breaks_up)
    return _ranked(owners, legal != PASS, ~is_way_out, among_alike, _JOKERS[legal], breaks_up)


def _ranked(groups: Ints, *keys: np.typing.NDArray[Any]) -> Ints:
    """Each entry's place in its group, by these keys and then by its order."""
    order, places = np.lexsort((*reversed(keys), groups)), np.empty(len(groups), np.int64)
    places[order] = _places_among(groups[order])
    return places


def _places_among(ascending: Ints) -> Ints:
    return np.arange(len(ascending)) - np.searchsorted(ascending, ascending)
