"""Bars with their intervals."""

import math
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from ..arena.estimates import Estimate
from ..markup.elements import tag


def reach_of(losses: Iterable[Estimate]) -> float:
    """Return the loss that a chart's whole width stands for."""
    ends = [each.high if math.isfinite(each.margin) else each.mean for each in losses]
    return max(ends) or 1  # If nothing was lost, any width will do.


def bar(loss: Estimate, reach: float, is_own: bool) -> Element:
    """Draw a loss as a bar with its figure and, unless there was just one puzzle, its interval."""
    track = tag(".track", tag(".fill", style=f"width: {loss.mean / reach:.1%}"))
    figure = tag("span", tag("b", f"{loss.mean:.3f}"))
    if math.isfinite(loss.margin):
        place = f"left: {loss.low / reach:.1%}; width: {(loss.high - loss.low) / reach:.1%}"
        track.append(tag(".interval", style=place))
        figure.append(tag("small.quiet", f" {loss.low:.3f} to {loss.high:.3f}"))
    return tag(".bar.own" if is_own else ".bar", track, figure)
