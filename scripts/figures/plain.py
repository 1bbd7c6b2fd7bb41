"""A plain script, as an opponent whose style no bot was trained on."""

from collections import Counter

from daifugo_env import Card, Move, View
from daifugo_env.core.cards import THREE, TWO

# The sorts of move, from the one that it likes best.
WHOLE_SET, PASS, OTHER, TOP_CARD, FOUL = range(5)


class Plain:
    """Sheds its lowest whole set, and saves its 2s and Jokers until few cards are left.

    It cannot name a rank, so it does not play under the Queen bomber.
    """

    def act(self, view: View) -> Move:
        held = Counter(card.rank for card in view.hand)

        def power(card: Card) -> int:
            if view.reversed and not card.is_joker:
                return THREE + TWO - card.rank
            return card.rank

        def is_whole_set(move: Move) -> bool:
            if len({card.rank for card in move.cards}) != 1:
                return False
            return move.kind in ("pick", "jokers") or len(move.cards) == held[move.cards[0].rank]

        def cost(move: Move) -> tuple[int, int, int]:
            """Order the moves by their sort, then the weakest first, and then the longest first."""
            if move.kind == "pass":
                return PASS, 0, 0
            strongest = max(map(power, move.cards))
            cards_left = len(view.hand) - len(move.cards)
            if view.would_foul(move):
                sort = FOUL
            elif strongest >= TWO and cards_left > 3:
                sort = TOP_CARD
            elif is_whole_set(move):
                sort = WHOLE_SET
            else:
                sort = OTHER
            return sort, strongest, -len(move.cards)

        return min(view.legal_moves(), key=cost)
