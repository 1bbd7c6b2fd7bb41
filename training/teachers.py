"""The scripted players that `easy` and `normal` learn from. Their mistakes are a person's, and on purpose."""

import numpy as np

from daifugo_env import OBSERVATION_SLICES, Decisions
from daifugo_env._support.arrays import Floats
from daifugo_env.bots import BatchBot
from daifugo_env.bots.habits import Facts


class Greedy(BatchBot):
    """A beginner: takes every trick it can, with its best card once the pile is past the lowest ranks."""

    def score(self, decisions: Decisions) -> Floats:
        facts = Facts(decisions)
        pile = facts.move("strength") - facts.move("margin")
        grabs = facts.answers & facts.tops & ((pile > 2.5 / 14) | (facts.move("jokers_spent") > 0))
        size = 1 + facts.move("length", 1) + 2 * facts.move("length", 2) + 3 * facts.move("length", 3)
        return (
            -10 * facts.passes
            + 2 * grabs
            - 1.5 * facts.move("strength")
            + facts.leading * (0.03 * size - 0.5 * facts.move("jokers_spent"))
            + facts.picks * (4 * facts.move("mean_strength") + facts.move("jokers"))
            + 5 * facts.move("goes_out")
        )


class Orderly(BatchBot):
    """Sheds from the bottom and keeps its combinations and top cards, but has no plan for 8s or revolutions.

    When another player is about to go out it panics, and answers with a top card where less would do.
    """

    def score(self, decisions: Decisions) -> Floats:
        facts = Facts(decisions)
        near_the_end = facts.move("plays") * 8 <= 2
        last_card = decisions.observation[:, OBSERVATION_SLICES["last_cards"]][:, 1:5].max(axis=1) > 0
        panics = facts.answers & facts.tops & last_card[decisions.owners]
        broken = np.maximum(1 - facts.move("plays_saved"), 0) * ~facts.passes
        return (
            20 * facts.move("goes_out")
            - 1.2 * facts.passes
            - facts.move("strength")
            * np.where(near_the_end & facts.leading & (facts.move("keeps_lead") > 0), -1, 1)
            - broken * (1.1 - facts.move("strength") * facts.answers)
            - 0.6 * facts.tops * facts.plays * (facts.move("plays") * 8 > 4)
            - 0.3 * facts.move("jokers_spent")
            + 1.5 * panics
            - 2.0 * facts.move("effects", 0) * (facts.move("goes_out") == 0)
            + facts.picks * (2 * facts.move("mean_strength") + facts.move("jokers") - 1)
        )
