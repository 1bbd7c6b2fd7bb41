"""The places whose chances the coach quotes: where a move falls behind the best, or what it can hope for."""

from itertools import accumulate
from typing import NamedTuple

from .ranking import Option, Ranking

LEAST_GAP = 0.015  # between two chances, for a contrast; a smaller one could be rounded away
FAIR = 0.25  # the least chance of a place that is worth hoping for


class Contrast(NamedTuple):
    """The places in which a move's chances fall furthest behind the best move's."""

    places: range  # from 0: the first few, or the last alone
    own: float  # the move's chance of finishing there
    best: float  # the best move's


def contrast_for(ranking: Ranking, option: Option) -> Contrast | None:
    """Compare a move's chances with the best move's. Return None if they are nowhere clearly worse."""
    best = ranking[0]
    last = len(best.places) - 1
    differences = [theirs - ours for theirs, ours in zip(best.places, option.places, strict=True)]
    gaps = list(accumulate(differences))  # in the chance of each place or a better one
    lowest = max(range(last), key=lambda place: round(gaps[place], 3))
    if gaps[lowest] < LEAST_GAP:
        return None
    places = _down_to(lowest, best, option)
    return Contrast(places, own=chance_of(option, places), best=chance_of(best, places))


def hope_of(option: Option) -> range:
    """Return the best places that a move has a fair chance of, or the last alone if it has none."""
    chances = list(accumulate(option.places))[:-1]  # of each place or a better one
    lowest = next((place for place, chance in enumerate(chances) if chance >= FAIR), len(chances) - 1)
    return _down_to(lowest, option)


def chance_of(option: Option, places: range) -> float:
    """Return a move's chance of finishing in any of these places."""
    return sum(option.places[place] for place in places)


def _down_to(lowest: int, *options: Option) -> range:
    """Return the places from the best that any of these moves can reach down to `lowest`.

    Where that would be all but the last, return the last alone, which says the same more simply.
    """
    last = len(options[0].places) - 1
    if lowest > 0 and lowest == last - 1:
        return range(last, last + 1)
    still_open = (place for place in range(lowest) if any(option.places[place] for option in options))
    return range(next(still_open, lowest), lowest + 1)
