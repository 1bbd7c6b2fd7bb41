"""Games that fit what one seat has seen.

imagining    finds one, by following the round card by card
history      lays the round out for compiled code, in which a deal is a few numbers
shuffling    moves from one deal to the next by swaps, and makes games of many at once
drawing      uses those to draw games in their true proportions
"""

from .imagining import Sight, any_game_for, imagine_game, sight_of

__all__ = ["Sight", "any_game_for", "imagine_game", "sight_of"]
