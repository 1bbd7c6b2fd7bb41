"""Drawing the games that fit a view, each deal as often as the shuffle makes it."""

import numpy as np

from ..game import Game
from ..view import GuessingView, View
from .history import history_of
from .imagining import any_game_for
from .shuffling import games_from_deals, shuffled

MOST_GAMES = 100_000
BURN_IN = 4  # deals that a chain draws for one game, of which the last is kept


def draw_game(view: View, seed: int) -> Game:
    """Draw one game."""
    if not _favours_some_deals(view):
        return any_game_for(view, seed)
    return _from_a_chain(view, seed, np.random.default_rng(seed), 1, BURN_IN - 1)[0]


def draw_games(view: View, count: int, seed: int) -> list[Game]:
    """Draw many games, from one chain."""
    rng = np.random.default_rng(seed)
    return _from_a_chain(view, int(rng.integers(2**63)), rng, count)


def _from_a_chain(
    view: View, seed: int, rng: np.random.Generator, count: int, skipped: int = 0
) -> list[Game]:
    """Draw games from a chain that starts at the deal of `seed`, and leave out its first `skipped`."""
    history, deal = history_of(view, seed, knows_tribute=not isinstance(view, GuessingView))
    deals = shuffled(history, deal, skipped + count, rng)
    return games_from_deals(view, history, deals[skipped:], rng)


def _favours_some_deals(view: View) -> bool:
    """Whether the deals that fit may differ in their chances, which `any_game_for` ignores."""
    moves = [turn.move for turn in view.history]
    has_unseen_cards_moving = view.phase == "exchange" or None in moves
    may_hide_bombed_cards = view.rules.blind > 0 and any(move and move.kind == "name" for move in moves)
    is_guess = isinstance(view, GuessingView)
    return view.rules.jokers == 2 or has_unseen_cards_moving or may_hide_bombed_cards or is_guess
