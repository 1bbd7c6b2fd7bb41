"""The scripted players that `easy` and `normal` learn from. Their mistakes are a person's, and on purpose.

Each gives every legal move a score, which is a weighted sum of its traits. A trait that is true counts as 1.
docs/observations.md explains the move features, and the scale of each.
"""

import numpy as np
from numpy.typing import NDArray

from daifugo_env import OBSERVATION_SLICES, Decisions
from daifugo_env.bots import BatchBot, MoveTraits


class Greedy(BatchBot):
    """A beginner: takes every trick it can, with its best card once the pile is past the lowest ranks.

    It fires any special play that it has, and bombs whatever it holds most of.
    """

    def score(self, decisions: Decisions) -> NDArray[np.float32]:
        traits = MoveTraits(decisions)
        strength = traits.move("strength")
        jokers_spent = traits.move("jokers_spent")
        pile_strength = strength - traits.move("margin")
        past_lowest_ranks = pile_strength > 2.5 / 14
        grabs = traits.answers & traits.tops & (past_lowest_ranks | (jokers_spent > 0))
        size = 1 + traits.move("length", 1) + 2 * traits.move("length", 2) + 3 * traits.move("length", 3)
        as_a_lead = 0.03 * size - 0.5 * jokers_spent
        as_a_pick = 4 * traits.move("mean_strength") + traits.move("jokers")
        special_effects = sum(traits.move("later_effects", part) for part in range(8))
        return (
            -10 * traits.passes
            + 2 * grabs
            - 1.5 * strength
            + traits.leading * as_a_lead
            + traits.picks * as_a_pick
            + 5 * traits.move("goes_out")
            + 4 * traits.move("own_bombed")
            + 0.4 * special_effects
        )


class Orderly(BatchBot):
    """Sheds from the bottom and keeps its combinations and top cards, but has no plan for 8s or revolutions.

    When another player is about to go out it panics, and answers with a top card where less would do.
    It bombs its own low ranks, and high ranks that it lacks.
    """

    def score(self, decisions: Decisions) -> NDArray[np.float32]:
        traits = MoveTraits(decisions)
        strength = traits.move("strength")
        plays_left = traits.move("plays") * 8  # that the hand would need after the move

        # Near the end it leads from the top, as long as that keeps the lead.
        cashes_in = (plays_left <= 2) & traits.leading & (traits.move("keeps_lead") > 0)
        strength_cost = strength * np.where(cashes_in, -1, 1)
        combinations_broken = np.maximum(1 - traits.move("plays_saved"), 0) * ~traits.passes
        breaking_cost = combinations_broken * (1.1 - strength * traits.answers)
        spends_top_early = traits.tops & traits.plays & (plays_left > 4)

        others_last_cards = decisions.observation[:, OBSERVATION_SLICES["last_cards"]][:, 1:5]
        threatened = others_last_cards.max(axis=1) > 0
        panics = traits.answers & traits.tops & threatened[decisions.owners]

        needless_revolution = traits.move("effects", 0) * (traits.move("goes_out") == 0)
        as_a_pick = 2 * traits.move("mean_strength") + traits.move("jokers") - 1
        # The height of the rank that a bomb names, which is above 0 from a Jack up.
        height = sum(traits.move("names", part) * (part - 7) / 5 for part in range(13))
        as_a_bomb = height * (traits.move("unseen_bombed") - 3 * traits.move("own_bombed"))
        return (
            20 * traits.move("goes_out")
            - 1.2 * traits.passes
            - strength_cost
            - breaking_cost
            - 0.6 * spends_top_early
            - 0.3 * traits.move("jokers_spent")
            + 1.5 * panics
            - 2.0 * needless_revolution
            + traits.picks * as_a_pick
            + as_a_bomb
        )
