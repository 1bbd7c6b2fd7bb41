"""Finding a deal in which an analysis's line could be played."""

from contextlib import suppress
from dataclasses import replace
from itertools import accumulate
from operator import or_

from daifugo_env.engine.bits import whole_rank
from daifugo_env.match.sampling.imagining import _diamond_holder, imagine_game, sight_of


def game_with(view, line):
    """Return a game that stands at the view, and the moves by which its history goes on as `line` does."""
    sight, made = sight_of(view), view._read("moves")
    names = [whole_rank(move.rank or 0) for _, move, _ in line if move and move.kind == "name"]
    named = list(accumulate(names, or_, initial=0))
    champion = sight.previous[0] if sight.previous else None
    for before_fall in reversed(named):  # a dethroned hand escapes the later bombs
        bombed = [
            cards | view.in_round[seat] * (before_fall if seat == champion else named[-1])
            for seat, cards in enumerate(sight.bombed)
        ]
        turns = [*sight.turns, *line]
        with suppress(ValueError):
            game = imagine_game(
                replace(sight, turns=turns, bombed=bombed, diamond_holder=_diamond_holder(view, turns)), 0
            )
            return game.at(made), game.moves[made:]
    raise ValueError("the line cannot follow from this position")
