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
# A pick has the rank of its card. The exponent that `frexp` gives is the length of the card's bit set.
_RANKS = np.where(KIND == PICK, (np.frexp(CARDS.astype(np.float64))[1] - 1) // 4, RANK)
# Moves of one shape differ only in their suits, or in which card a Joker stands for.
_SHAPES = np.ravel_multi_index((KIND, SIZE, _RANKS, _JOKERS), (8, 16, 16, 3))
_GOES_OUT, _FOULS, _PLAYS_SAVED = (MOVE_SLICES[name].start for name in ("goes_out", "fouls", "plays_saved"))


class Menu(NamedTuple):
    """The legal moves of N positions, each in the same number of slots.

    Each position's moves fill its first slots, in the order of their ids.

    Attributes:
        moves: Each slot's move features, of shape [N, slots, MOVE_SIZE], with zeros in an empty slot.
        action_mask: 1 for each slot that holds a move and 0 for the rest, of shape [N, slots].
        actions: Each slot's action id, or -1 if it is empty, of shape [N, slots].
        left_out: How many legal moves did not fit, of shape [N].
    """

    moves: Floats
    action_mask: np.typing.NDArray[np.int8]
    actions: Ints
    left_out: Ints


def as_slots(slots: Any) -> int:
    """Check a menu's size. It is at least 2, so that a pass and a way to go out both fit."""
    return as_count(slots, "menu", 2, LARGEST_MENU)


def menu_of(legal: Ints, offsets: Ints, features: Floats, slots: int, out: Floats | None = None) -> Menu:
    """Put each position's legal moves into slots. Where they do not all fit, `_priority` says which stay.

    The menu's `moves` are written into `out`, if it is given.
    """
    counts = offsets[1:] - offsets[:-1]
    owners = np.repeat(np.arange(len(counts)), counts)
    left_out = np.maximum(counts - slots, 0)
    shown = np.argsort(owners * ALL_ACTIONS + legal)  # by position and then by id, so `owners` still fits
    if left_out.any():
        crowded = left_out[owners] > 0
        fits = np.ones(len(legal), np.bool_)
        fits[crowded] = _priority(owners[crowded], legal[shown[crowded]], features[shown[crowded]]) < slots
        shown = shown[fits]
        owners = owners[fits]
    places = (owners, _places_among(owners))  # each move's position and slot
    moves = recycled((len(counts), slots, MOVE_SIZE), np.float32) if out is None else out
    actions = np.full((len(counts), slots), EMPTY)
    moves.view(np.uint8).fill(0)
    moves[places] = features[shown]
    actions[places] = legal[shown]
    return Menu(moves, (actions != EMPTY).view(np.int8), actions, left_out)


def _priority(owners: Ints, legal: Ints, features: Floats) -> Ints:
    """Return each move's place, from 0, in its position's order of keeping.

    docs/observations.md states the rule.
    """
    goes_out = features[:, _GOES_OUT]
    fouls = features[:, _FOULS]
    breaks_up = -features[:, _PLAYS_SAVED]
    is_way_out = (_ranked(owners, -goes_out, fouls) == 0) & (goes_out > 0)
    among_alike = _ranked((owners << 16) + _SHAPES[legal], ~is_way_out, breaks_up)
    return _ranked(owners, legal != PASS, ~is_way_out, among_alike, _JOKERS[legal], breaks_up)


def _ranked(groups: Ints, *keys: np.typing.NDArray[Any]) -> Ints:
    """Return each entry's place in its group, from 0, by these keys, lowest first, and then by its order."""
    order = np.lexsort((*reversed(keys), groups))
    places = np.empty(len(groups), np.int64)
    places[order] = _places_among(groups[order])
    return places


def _places_among(ascending: Ints) -> Ints:
    """Return each entry's place, from 0, among the equal entries of a sorted array."""
    return np.arange(len(ascending)) - np.searchsorted(ascending, ascending)
