"""A plain script, as an opponent whose style no bot was trained on."""

from collections import Counter

from daifugo_env import Card, Move, View
from daifugo_env.core.cards import THREE, TWO


class Plain:
    """Sheds its lowest whole set, and saves its 2s and Jokers until few cards are left."""

    def act(self, view: View) -> Move:
        held = Counter(card.rank for card in view.hand)

        def power(card: Card) -> int:
            return THREE + TWO - card.rank if view.reversed and not card.is_joker else card.rank

        def cost(move: Move) -> tuple[int, int, int]:
            if move.kind == "pass":
                return 1, 0, 0
            strongest = max(map(power, move.cards))
            whole = move.kind in ("pick", "jokers") or len(move.cards) == held[move.cards[0].rank]
            whole = whole and len({card.rank for card in move.cards}) == 1
            saved = strongest >= TWO and len(view.hand) - len(move.cards) > 3
            return (
                4 if view.would_foul(move) else 2 + saved if saved or not whole else 0,
                strongest,
                -len(move.cards),
            )

        return min(view.legal_moves(), key=cost)
