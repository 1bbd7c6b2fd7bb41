"""The table as text."""

from ..core.cards import RANK_LETTERS, write_cards
from ..match.game import Game


def draw_table(game: Game, seat: int | None) -> str:
    """With every hand open or, given a seat, only that one's."""
    flags = {
        "revolution": game.revolution,
        "jack back": game.jack_back,
        f"locked to {' and '.join(game.locked_suits)}": game.locked,
        "numbers locked": game.number_locked,
        "play runs backwards": game.direction < 0,
        f"bombed {' '.join(RANK_LETTERS[rank] for rank in game.bombed_ranks)}": game.bombed_ranks,
    }
    pile = f"{game.pile} (player_{game.pile_owner})" if game.pile else "empty"
    lines = [
        f"Round {game.round + 1} of {game.rules.rounds}: {game.phase}",
        ", ".join([f"Pile: {pile}", *(name for name, holds in flags.items() if holds)]),
    ]
    for other in range(game.rules.players):
        cards = write_cards(game.hand(other)) if seat in (None, other) else _counted(game.hand_sizes[other])
        status = "out" if not game.in_round[other] else "passed" if game.passed[other] else ""
        marker, title = ">" if other == game.turn else " ", game.titles[other] or ""
        lines.append(
            f"{marker} player_{other} {title:<8} {game.scores[other]:>3} pts  {status:<6} {cards}".rstrip()
        )
    if blind := game.blind:
        lines.append(f"Blind: {write_cards(blind) if seat is None else _counted(len(blind))}")
    return "\n".join(lines)


def _counted(cards: int) -> str:
    return "1 card" if cards == 1 else f"{cards} cards"
