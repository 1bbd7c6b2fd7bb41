"""Bots that are written, not trained."""

import numpy as np

from .._support.arrays import Floats, Ints
from .._support.compiling import compiled, entry
from ..core.actions import NO_PLAY, PICK
from ..core.rules import MAX_PLAYERS, Rules
from ..encoding.decisions import Decisions
from ..encoding.moves import MoveFacts, as_facts
from ..encoding.observation import LARGE_HAND, as_observation
from ..encoding.outlook import PLAYS_SCALE, Outlook, as_outlook
from ..encoding.recall import read_count
from .base import BatchBot
from .compiled import CompiledBot, Scores, opening_view
from .filters import is_leading, strands


class RandomBot(BatchBot):
    """Plays at random. Each legal move, passing too, is as likely as the next."""

    def score(self, decisions: Decisions) -> Floats:
        """Return a random score for each entry of `decisions.legal`."""
        return self.rng.random(len(decisions.legal), np.float32)

    def probabilities(self, decisions: Decisions) -> Scores:
        """Return the chance that it plays each entry of `decisions.legal`."""
        return 1 / np.diff(decisions.offsets)[decisions.owners]

    def prepare(self, rules: Rules) -> None:
        """Load the compiled code that a move needs, so that no move waits for it."""
        RandomBot().act(opening_view())  # Another, so that no draw of this one is spent.


class HeuristicBot(CompiledBot):
    """Plays for the hand that it leaves: few plays that could be answered, and the lead to shed them."""

    def score_arrays(self, observations: Floats, features: Floats, legal: Ints, offsets: Ints) -> Scores:
        """Return the heuristic's score of each legal move."""
        scores = np.empty(len(legal))
        _score(observations, features, offsets, scores)
        return scores


# Rounding breaks the ties between moves, so which terms are in single precision is part of how it plays.
single = np.float32


@compiled
def hand_worth(left: Outlook) -> np.float32:
    """Score the hand that a move leaves. Strong plays and Jokers add; cards and answerable plays subtract."""
    plays = left.plays * single(PLAYS_SCALE)
    answerable = left.risk * single(4)
    return (
        single(0.9) * left.mean_strength * plays
        - single(1.5) * answerable
        + single(0.4) * left.jokers
        - single(0.5) * left.cards
        + single(0.5) * left.runs_out
    )


@compiled
def lead_worth(facts: MoveFacts, left: Outlook, leading: bool) -> np.float64:
    """Score a move's chance of taking the lead, which is worth more when it can be used to go out."""
    plays = facts.kind[NO_PLAY] == 0 and facts.kind[PICK] == 0
    takes_lead = single(plays) * (single(1) - facts.answer_risk)
    return takes_lead * (np.float64(0 if leading else 0.7) + single(0.7) * left.few_plays[1] + left.runs_out)


@entry
def _score(observations: Floats, features: Floats, offsets: Ints, scores: Scores) -> None:
    """Write the heuristic's score of each legal move into `scores`."""
    for position in range(len(observations)):
        seen = as_observation(observations[position])
        shortest = LARGE_HAND
        for seat in range(1, MAX_PLAYERS):
            shortest = min(shortest, read_count(seen.hand_size[seat], LARGE_HAND) or LARGE_HAND)
        for move in range(offsets[position], offsets[position + 1]):
            facts = as_facts(features[move])
            left = as_outlook(features[move])
            certain = np.float64(100 * facts.wins - 100 * facts.fouls - 20 * strands(left))
            worth = certain + hand_worth(left) + lead_worth(facts, left, is_leading(seen))
            # A pass costs more when another is close to going out.
            scores[move] = worth + single(0.2) * facts.follow_safety - facts.kind[NO_PLAY] / single(shortest)
