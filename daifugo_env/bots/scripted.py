"""Bots that are written, not trained."""

import numpy as np

from .._support.arrays import Floats
from ..core.moves import Move, move_of
from ..encoding.decisions import Decisions
from ..encoding.observation import LARGE_HAND, OBSERVATION_SLICES
from ..encoding.outlook import PLAYS_SCALE
from ..match.view import View
from .base import BatchBot, choices
from .habits import MoveTraits


class RandomBot(BatchBot):
    """Each legal move, passing too, is as likely as the next."""

    def score(self, decisions: Decisions) -> Floats:
        return self.rng.random(len(decisions.legal), np.float32)

    def act(self, view: View) -> Move:
        legal = choices(view)
        return move_of(int(legal[int(self.rng.random() * len(legal))]))


class HeuristicBot(BatchBot):
    """Plays for the hand that it leaves: few plays that could be answered, and the lead to shed them."""

    def score(self, decisions: Decisions) -> Floats:
        facts = MoveTraits(decisions)
        plays, answerable = facts.move("plays") * PLAYS_SCALE, facts.move("risk") * 4
        takes_lead = facts.plays * (1 - facts.move("answer_risk"))
        sizes = decisions.observation[:, OBSERVATION_SLICES["hand_size"]][:, 1:] * LARGE_HAND
        shortest = np.where(sizes > 0, sizes, LARGE_HAND).min(axis=1)[decisions.owners]
        certain = 100 * facts.move("wins") - 100 * facts.fouls - 20 * facts.strands
        hand = (
            0.9 * facts.move("mean_strength") * plays
            - 1.5 * answerable
            + 0.4 * facts.move("jokers")
            - 0.5 * facts.move("cards")
            + 0.5 * facts.move("runs_out")
        )
        # The lead is worth more when it can be used to go out, and a pass costs more when another is close.
        lead = takes_lead * (0.7 * ~facts.leading + 0.7 * facts.move("few_plays", 1) + facts.move("runs_out"))
        return certain + hand + lead + 0.2 * facts.move("follow_safety") - facts.passes / shortest
