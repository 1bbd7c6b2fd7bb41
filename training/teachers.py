"""The scripted players that `easy` and `normal` learn from. Their mistakes are a person's, and on purpose."""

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
        pile = traits.move("strength") - traits.move("margin")
        grabs = traits.answers & traits.tops & ((pile > 2.5 / 14) | (traits.move("jokers_spent") > 0))
        size = 1 + traits.move("length", 1) + 2 * traits.move("length", 2) + 3 * traits.move("length", 3)
        return (
            -10 * traits.passes
            + 2 * grabs
            - 1.5 * traits.move("strength")
            + traits.leading * (0.03 * size - 0.5 * traits.move("jokers_spent"))
            + traits.picks * (4 * traits.move("mean_strength") + traits.move("jokers"))
            + 5 * traits.move("goes_out")
            + 4 * traits.move("own_bombed")
            + 0.4 * sum(traits.move("later_effects", part) for part in range(8))
        )


class Orderly(BatchBot):
    """Sheds from the bottom and keeps its combinations and top cards, but has no plan for 8s or revolutions.

    When another player is about to go out it panics, and answers with a top card where less would do.
    It bombs its own low ranks, and high ranks that it lacks.
    """

    def score(self, decisions: Decisions) -> NDArray[np.float32]:
        traits = MoveTraits(decisions)
        near_the_end = traits.move("plays") * 8 <= 2
        last_card = decisions.observation[:, OBSERVATION_SLICES["last_cards"]][:, 1:5].max(axis=1) > 0
        panics = traits.answers & traits.tops & last_card[decisions.owners]
        # Above 0 from a Jack up.
        named = sum(traits.move("names", part) * (part - 7) / 5 for part in range(13))
        bombs = named * (traits.move("unseen_bombed") - 3 * traits.move("own_bombed"))
        broken = np.maximum(1 - traits.move("plays_saved"), 0) * ~traits.passes
        return (
            20 * traits.move("goes_out")
            - 1.2 * traits.passes
            - traits.move("strength")
            * np.where(near_the_end & traits.leading & (traits.move("keeps_lead") > 0), -1, 1)
            - broken * (1.1 - traits.move("strength") * traits.answers)
            - 0.6 * traits.tops * traits.plays * (traits.move("plays") * 8 > 4)
            - 0.3 * traits.move("jokers_spent")
            + 1.5 * panics
            - 2.0 * traits.move("effects", 0) * (traits.move("goes_out") == 0)
            + traits.picks * (2 * traits.move("mean_strength") + traits.move("jokers") - 1)
            + bombs
        )
