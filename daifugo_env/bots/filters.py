"""The moves that a tier avoids, whatever its network thinks, as long as it has another."""

from dataclasses import dataclass

from .._support.arrays import Floats, Ints
from .._support.compiling import compiled, entry
from ..core.actions import CARDS, NO_PLAY, PICK, SET
from ..core.cards import ACE, FOUR, THREE, TWO
from ..core.rules import MAX_PLAYERS
from ..encoding.moves import MoveFacts, as_facts
from ..encoding.observation import LARGE_HAND, Observation, as_observation
from ..encoding.outlook import Outlook, as_outlook
from ..encoding.recall import read_count
from ..engine.state import EXCHANGE, PLAY
from .traits import jokers_and

OUT_OF_THE_QUESTION = 1000  # far beyond any gap between logits
_HIGH = jokers_and(ACE, TWO)
_HIGH_REVERSED = jokers_and(THREE, FOUR)


@dataclass(frozen=True)
class MoveFilter:
    """Steers a network away from fouls, from hands that can only foul, and from some passes.

    Attributes:
        always_answers: Whether it avoids every pass in the play phase. If not, it avoids passing on
            another's play while it has an answer that costs nothing.
        presses: Whether it goes out when it can, and does not leave the lead to a last opponent's last card.
    """

    always_answers: bool = False
    presses: bool = True

    def penalise(
        self, observations: Floats, features: Floats, legal: Ints, offsets: Ints, logits: Floats
    ) -> None:
        """Lower the logits of the moves that offend. The arrays are trusted."""
        _penalise(observations, features, legal, offsets, self.always_answers, self.presses, logits)


@compiled
def is_leading(seen: Observation) -> bool:
    """Return whether the observer is in the play phase, with an empty pile."""
    return read_count(seen.pile_size, 16) == 0 and seen.phase[PLAY] > 0.5


@compiled
def strands(left: Outlook) -> bool:
    """Return whether the move leaves a hand with nothing but forbidden finishes."""
    return left.clean_finishes == 0 and left.cards > 0


@compiled
def is_free(seen: Observation, action: int, facts: MoveFacts, left: Outlook) -> bool:
    """Return whether the move is an answer that costs nothing.

    Such an answer breaks no combination, and spends no card that could win a lead.
    """
    answers = facts.kind[NO_PLAY] == 0 and facts.kind[PICK] == 0 and not is_leading(seen)
    whole = facts.plays_saved >= 1 and facts.splits * facts.kind[SET] == 0
    low = CARDS[action] & (_HIGH_REVERSED if seen.revolution > 0.5 else _HIGH) == 0
    hand_keeps_better = left.least_risk < facts.answer_risk and facts.keeps_lead == 0
    # With `&` in place of `and`, these need no branches.
    return answers & whole & low & hand_keeps_better & (facts.fouls == 0) & (not strands(left))


@compiled
def is_last_chance(seen: Observation) -> bool:
    """Return whether just one opponent is left, with one card."""
    cards = 0
    for seat in range(1, MAX_PLAYERS):
        cards += read_count(seen.hand_size[seat], LARGE_HAND)
    return cards == 1


@entry
def _penalise(
    observations: Floats,
    features: Floats,
    legal: Ints,
    offsets: Ints,
    always_answers: bool,
    presses: bool,
    logits: Floats,
) -> None:
    """Lower each move's logit by `OUT_OF_THE_QUESTION` times its offence.

    A foul counts 4, and stranding the hand 1. A pass to avoid counts 1, or 2 in the play phase under
    `always_answers`. Under `presses`, going out without a foul counts -1.
    """
    for position in range(len(observations)):
        seen = as_observation(observations[position])
        has_free_answer = False
        for move in range(offsets[position], offsets[position + 1]):
            facts = as_facts(features[move])
            left = as_outlook(features[move])
            has_free_answer |= is_free(seen, legal[move], facts, left)
        on_another = seen.owner[0] < 0.5
        passing = 2 * (seen.phase[PLAY] > 0.5) if always_answers else int(has_free_answer and on_another)
        passing = max(passing, int(presses and on_another and is_last_chance(seen)))
        for move in range(offsets[position], offsets[position + 1]):
            facts = as_facts(features[move])
            left = as_outlook(features[move])
            # The flags are summed as numbers, which spares a branch for each.
            offence = 4 * facts.fouls + strands(left) + passing * facts.kind[NO_PLAY]
            offence -= presses and facts.goes_out > facts.fouls and seen.phase[EXCHANGE] < 0.5
            logits[move] -= OUT_OF_THE_QUESTION * offence
