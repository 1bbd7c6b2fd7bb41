"""Move features: what a move does, and the outlook of the hand that it leaves.

They follow from the observation and the action alone, so they can show nothing that the seat does not know.
"""

from typing import Annotated

import numpy as np

from .._support.arrays import Floats, Ints, record, slices
from .._support.compiling import compiled, entry
from .._support.intrinsics.bits import count_bits, highest_bit, lowest_bit
from ..core.actions import ALL_ACTIONS, CARDS, KIND, NO_PLAY, PASS, PICK, RANK, SET, SIZE, SUITS
from ..core.cards import ABOVE_TWO, ALL_SPADES, JOKER_SHIFT, REAL_CARDS
from ..engine.bits import has_bit, holds, suits_at
from ..engine.effects import CUTS
from ..engine.legal import add_plays
from ..engine.pile import beating_ranks, clear_pile, fouls, is_reversed, lay
from ..engine.state import PLAY, STATE_SIZE, TRICK_SIZE, State, as_state, copy_row
from .observation import OBSERVATION_SIZE, as_observation
from .outlook import (
    OUTLOOK,
    OUTLOOK_SIZE,
    PLAYS_SCALE,
    Scratch,
    answer_chance,
    as_outlook,
    lead_risk,
    new_scratch,
    reset_scratch,
    strength_of,
    write_outlook,
)
from .recall import read_plane, recall


class MoveFacts:
    kind: Annotated[Floats, 5]  # as `actions.KIND_NAMES`
    length: Annotated[Floats, 4]  # 1, 2, 3, more
    jokers_spent: float
    rank: Annotated[Floats, 13]  # weakest first, in the order that judges the move
    strength: float
    margin: float  # over the pile
    effects: Annotated[Floats, 9]  # the house rules, as the bits of `engine.effects`
    goes_out: float
    fouls: float
    splits: float  # leaves a card of its set's rank behind
    plays_saved: float  # 1 if the move is part of the plan; less if it breaks the plan up
    answers: float  # among the unseen cards
    answer_risk: float  # that a player still in the trick holds one
    keeps_lead: float
    can_follow: float  # the hand that is left holds an answer
    follow_safety: float  # of the best such answer
    suit_answers: float  # stronger unseen cards in the move's suits, which could lock it
    suit_top: float  # the player holds the strongest card that is left in those suits
    wins: float  # keeps the lead, and the rest runs out


MOVE_FACTS = record(MoveFacts, np.float32)
MOVE_SIZE = OUTLOOK_SIZE + MOVE_FACTS.itemsize // 4
MOVE_SLICES = slices(OUTLOOK, np.float32) | slices(MOVE_FACTS, np.float32, OUTLOOK_SIZE)


@compiled
def describe_cards(now: State, action: int, left: int, facts: MoveFacts) -> None:
    facts.length[min(int(SIZE[action]), 4) - 1] = 1
    facts.jokers_spent = CARDS[action] >> JOKER_SHIFT
    facts.goes_out = left == 0
    if KIND[action] == PICK:
        facts.fouls = left == 0 and now.fouling != 0
        return
    power = strength_of(action, is_reversed(now))
    facts.rank[min(max(power - 1, 0), 12)] = 1
    facts.strength = power / ABOVE_TWO
    if now.pile_kind != NO_PLAY:
        facts.margin = abs(RANK[action] - now.pile_rank) / ABOVE_TWO
    facts.fouls = left == 0 and fouls(now, action)
    facts.splits = KIND[action] == SET and suits_at(left, int(RANK[action])) != 0


@compiled
def describe_trick(
    now: State, trial: State, scratch: Scratch, action: int, left: int, facts: MoveFacts
) -> None:
    """Lay the play on `trial`, and see who could answer it."""
    effects = lay(trial, action)
    for bit in range(len(facts.effects)):
        facts.effects[bit] = has_bit(effects, bit)
    if effects & CUTS:
        facts.keeps_lead = 1
        return
    answers = add_plays(trial, scratch.unseen, scratch.plays, 0)
    facts.answers = answers / (answers + 4)
    facts.answer_risk = answer_chance(trial, scratch, answers, now.in_round & ~now.passed)
    facts.keeps_lead = facts.answer_risk == 0
    above = beating_ranks(trial) & REAL_CARDS & (int(SUITS[action]) * ALL_SPADES)
    facts.suit_answers = min(count_bits(scratch.unseen & above) / 8, 1)
    if left & above:
        rivals = (left | scratch.unseen) & above
        facts.suit_top = has_bit(left, lowest_bit(rivals) if is_reversed(trial) else highest_bit(rivals))
    # The upper half of the list, since `lead_risk` writes over the lower.
    end = add_plays(trial, left, scratch.plays, ALL_ACTIONS)
    facts.can_follow = end > ALL_ACTIONS
    clear_pile(trial)
    for index in range(ALL_ACTIONS, end):
        facts.follow_safety = max(facts.follow_safety, 1 - lead_risk(trial, scratch, scratch.plays[index]))


@entry
def _describe(observations: Floats, legal: Ints, offsets: Ints, rows: Ints, space: Ints, out: Floats) -> None:
    now, trial, whole = as_state(rows[0]), as_state(rows[1]), as_outlook(out[len(legal)])
    for game in range(len(observations)):
        seen = as_observation(observations[game])
        recall(observations[game], rows[0])
        copy_row(rows[0], rows[1])
        hand, scratch = read_plane(seen.hand), reset_scratch(space, 0, read_plane(seen.unseen))
        # One call site of `write_outlook` serves the whole hand, in the spare last row, and then each move.
        for index in range(offsets[game] - 1, offsets[game + 1]):
            is_move = index >= offsets[game]
            action, numbers = (legal[index], out[index]) if is_move else (PASS, out[len(legal)])
            for column in range(MOVE_SIZE):
                numbers[column] = 0
            if not holds(hand, CARDS[action]):
                continue
            left, outlook = hand - CARDS[action], as_outlook(numbers)
            facts: MoveFacts = numbers[OUTLOOK_SIZE:].view(MOVE_FACTS)[0]
            facts.kind[KIND[action]] = 1
            copy_row(rows[0, :TRICK_SIZE], rows[1])
            if action != PASS:
                describe_cards(now, action, left, facts)
            if action != PASS and KIND[action] != PICK and now.phase == PLAY:
                describe_trick(now, trial, scratch, action, left, facts)
            clear_pile(trial)
            write_outlook(trial, scratch, left, outlook)
            facts.plays_saved = (whole.plays - outlook.plays) * PLAYS_SCALE
            facts.wins = (facts.keeps_lead * outlook.runs_out > 0 or left == 0) and facts.fouls == 0


def move_features(observations: Floats, legal: Ints, offsets: Ints) -> Floats:
    """A row for each of `legal`, whose entries `offsets[i]:offsets[i + 1]` belong to `observations[i]`."""
    observations = np.require(observations, np.float32, ["C", "W"])
    legal, offsets = np.require(legal, np.int64, ["C", "W"]), np.require(offsets, np.int64, ["C", "W"])
    if observations.ndim != 2 or observations.shape[1] != OBSERVATION_SIZE:
        raise ValueError(
            f"observations must have shape [N, {OBSERVATION_SIZE}], not {list(observations.shape)}"
        )
    if offsets.shape != (len(observations) + 1,) or offsets[0] != 0 or legal.shape != (offsets[-1],):
        raise ValueError("offsets must run from 0 to len(legal), with one more entry than observations")
    if (offsets[1:] < offsets[:-1]).any() or (legal.view(np.uint64) >= ALL_ACTIONS).any():
        raise ValueError(f"offsets must not fall, and actions run from 0 to {ALL_ACTIONS - 1}")
    out = np.empty((len(legal) + 1, MOVE_SIZE), np.float32)
    _describe(observations, legal, offsets, np.zeros((2, STATE_SIZE), np.int64), new_scratch(), out)
    return out[:-1]
