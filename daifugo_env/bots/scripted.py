"""Bots that are written, not trained."""

import numpy as np

from ..actions import NO_PLAY, PICK
from ..compiling import Floats
from ..features.observation import LARGE_HAND, OBSERVATION_SLICES
from ..features.outlook import PLAYS_SCALE
from ..moves import Move, move_of
from ..step import Decisions
from ..view import View
from .base import BatchBot, Facts, choices


class RandomBot(BatchBot):
    """Each legal move, passing too, is as likely as the next."""

    def score(self, decisions: Decisions) -> Floats:
        return self.rng.random(len(decisions.legal), np.float32)

    def act(self, view: View) -> Move:
        legal = choices(view)
        return move_of(int(legal[int(self.rng.random() * len(legal))]))


class HeuristicBot(BatchBot):
    """Plays for the hand that it leaves: few plays that could be answered, and lead-winners to get them out."""

    def score(self, decisions: Decisions) -> Floats:
        facts = Facts(decisions)
        plays, risk = facts.move("plays") * PLAYS_SCALE, facts.move("risk") * 4
        passes, picks = facts.move("kind", NO_PLAY), facts.move("kind", PICK)
        leads = facts.seen("pile_size") == 0
        takes_lead = (1 - passes - picks) * (1 - facts.move("answer_risk"))
        sizes = decisions.observation[:, OBSERVATION_SLICES["hand_size"]][:, 1:] * LARGE_HAND
        hurry = 1 / np.where(sizes > 0, sizes, LARGE_HAND).min(axis=1)[decisions.owners]
        stuck = (facts.move("clean_finishes") == 0) & (plays > 0)
        score: Floats = (
            100 * facts.move("wins")
            - 100 * facts.move("fouls")
            - 20 * stuck
            - W[0] * risk
            + W[1] * (plays - risk)
            + W[2] * facts.move("mean_strength") * plays
            + W[3] * facts.move("jokers")
            + W[4] * takes_lead * ~leads
            + W[5] * takes_lead * facts.move("few_plays", 1)
            + W[6] * facts.move("follow_safety")
            - W[7] * passes * hurry
            - W[8] * facts.move("cards")
            + W[9] * facts.move("runs_out")
            + W[10] * takes_lead * facts.move("runs_out")
        )
        return score


W = [1.5, 0.0, 0.9, 0.4, 0.7, 0.7, 0.2, 1.0, 0.5, 0.5, 1.0]
