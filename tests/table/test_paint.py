"""The short cuts that painting takes do not show."""

import numpy as np
import pygame
import pytest

from daifugo_env.table.window.paint import deck, svg, theme


def on_felt(picture):
    felt = pygame.Surface(picture.size)
    felt.fill(theme.GREEN_FELT[0])
    felt.blit(picture)
    return pygame.surfarray.array3d(felt).astype(int)


@pytest.mark.parametrize("size", [(1, 1), (8, 200), (301, 21), (400, 300)])
@pytest.mark.parametrize("radius", [4, 13.3, 100])
def test_a_stretched_plate_looks_like_one_drawn_whole(size, radius):
    width, height = size
    fill = svg.rectangle(0, 0, width, height, radius, svg.inked("#00000038"))
    edge = svg.rectangle(0.5, 0.5, width - 1, height - 1, radius - 0.5, svg.inked(theme.NONE, theme.GOLD))
    stretched = svg.plate(width, height, radius, "#00000038", theme.GOLD, 1)
    np.testing.assert_allclose(on_felt(stretched), on_felt(svg.rasterise(fill + edge, *size)), atol=1)


def test_a_card_leaves_no_mark_on_the_next():
    draw = deck.picture.__wrapped__
    first = on_felt(draw("3♥", 77, False, False, None))
    draw("K♠", 77, False, True, None)
    np.testing.assert_array_equal(on_felt(draw("3♥", 77, False, False, None)), first)
