"""Move features: what a move does, and the outlook of the hand that it leaves.

They follow from the observation and the action alone, so they can show nothing that the seat does not know.
"""

from typing import Annotated

import numpy as np

from ..actions import ALL_ACTIONS, CARDS, KIND, NO_PLAY, PASS, PICK, RANK, SET, SIZE, SUITS
from ..cards import ABOVE_TWO, ALL_SPADES, JOKER_SHIFT, REAL_CARDS
from ..compiling import Floats, Ints, compiled, entry, record, slices
from ..engine.bits import count_bits, highest_bit, holds, lowest_bit, suits_at
from ..engine.legal import add_plays
from ..engine.pile import CUTS, beating_ranks, clear_pile, fouls, is_reversed, lay
from ..engine.state import PLAY, STATE_SIZE, State, as_state, copy_row
from .observation import OBSERVATION_SIZE, as_observation, read_plane, recall
from .outlook import (
    OUTLOOK,
    OUTLOOK_SIZE,
    PLAYS_SCALE,
    Desk,
    as_outlook,
    chance_of,
    lead_risk,
    new_desk,
    sit_down,
    strength_of,
    weigh,
)


class Deed:
    kind: Annotated[Floats, 5]  # as `actions.KIND_NAMES`
    length: Annotated[Floats, 4]  # 1, 2, 3, more
    jokers_spent: float
    rank: Annotated[Floats, 13]  # weakest first, in the order that judges the move
    strength: float
    margin: float  # over the pile
    effects: Annotated[Floats, 9]  # the house rules, as the bits of `engine.pile`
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


DEED = record(Deed, np.float32)
MOVE_SIZE = OUTLOOK_SIZE + DEED.itemsize // 4
MOVE_SLICES = slices(OUTLOOK) | {
    name: slice(OUTLOOK_SIZE + part.start, OUTLOOK_SIZE + part.stop) for name, part in slices(DEED).items()
}


@compiled
def copy_trick(now: State, trial: State) -> None:
    trial.pile_kind, trial.pile_size, trial.pile_rank = now.pile_kind, now.pile_size, now.pile_rank
    trial.pile_suits, trial.pile_jokers, trial.lock = now.pile_suits, now.pile_jokers, now.lock
    trial.revolution, trial.jack_back = now.revolution, now.jack_back


@compiled
def describe_cards(now: State, action: int, left: int, deed: Deed) -> None:
    deed.length[min(int(SIZE[action]), 4) - 1] = 1
    deed.jokers_spent = CARDS[action] >> JOKER_SHIFT
    deed.goes_out = left == 0
    if KIND[action] == PICK:
        deed.fouls = left == 0 and now.fouling != 0
        return
    power = strength_of(action, is_reversed(now))
    deed.rank[min(max(power - 1, 0), 12)] = 1
    deed.strength = power / ABOVE_TWO
    if now.pile_kind != NO_PLAY:
        deed.margin = abs(RANK[action] - now.pile_rank) / ABOVE_TWO
    deed.fouls = left == 0 and fouls(now, action)
    deed.splits = KIND[action] == SET and suits_at(left, int(RANK[action])) != 0


@compiled
def describe_trick(now: State, trial: State, desk: Desk, action: int, left: int, deed: Deed) -> None:
    """Lay the play on `trial`, and see who could answer it."""
    effects = lay(trial, action)
    for bit in range(len(deed.effects)):
        deed.effects[bit] = effects >> bit & 1
    if effects & CUTS:
        deed.keeps_lead = 1
        return
    answers = add_plays(trial, desk.unseen, desk.plays, 0)
    deed.answers = answers / (answers + 4)
    deed.answer_risk = chance_of(trial, desk, answers, now.in_round & ~now.passed)
    deed.keeps_lead = deed.answer_risk == 0
    above = beating_ranks(trial) & REAL_CARDS & int(SUITS[action]) * ALL_SPADES
    deed.suit_answers = min(count_bits(desk.unseen & above) / 8, 1)
    if left & above:
        rivals = (left | desk.unseen) & above
        deed.suit_top = left >> (lowest_bit(rivals) if is_reversed(trial) else highest_bit(rivals)) & 1
    # The upper half of the list, since `lead_risk` writes over the lower.
    end = add_plays(trial, left, desk.plays, ALL_ACTIONS)
    deed.can_follow = end > ALL_ACTIONS
    clear_pile(trial)
    for index in range(ALL_ACTIONS, end):
        deed.follow_safety = max(deed.follow_safety, 1 - lead_risk(trial, desk, desk.plays[index]))


@entry
def _describe(observations: Floats, legal: Ints, offsets: Ints, rows: Ints, space: Ints, out: Floats) -> None:
    now, trial, whole = as_state(rows[0]), as_state(rows[1]), as_outlook(out[len(legal)])
    for game in range(len(observations)):
        seen = as_observation(observations[game])
        recall(seen, now)
        copy_row(rows[0], rows[1])
        hand, desk = read_plane(seen.hand), sit_down(space, 0, read_plane(seen.unseen))
        # One call site of `weigh` serves the whole hand, in the spare last row, and then each move.
        for index in range(offsets[game] - 1, offsets[game + 1]):
            is_move = index >= offsets[game]
            action, numbers = (legal[index], out[index]) if is_move else (PASS, out[len(legal)])
            for column in range(MOVE_SIZE):
                numbers[column] = 0
            if not holds(hand, CARDS[action]):
                continue
            left, outlook = hand - CARDS[action], as_outlook(numbers)
            deed: Deed = numbers[OUTLOOK_SIZE:].view(DEED)[0]
            deed.kind[KIND[action]] = 1
            copy_trick(now, trial)
            if action != PASS:
                describe_cards(now, action, left, deed)
            if action != PASS and KIND[action] != PICK and now.phase == PLAY:
                describe_trick(now, trial, desk, action, left, deed)
            clear_pile(trial)
            weigh(trial, desk, left, outlook)
            deed.plays_saved = (whole.plays - outlook.plays) * PLAYS_SCALE
            deed.wins = (deed.keeps_lead * outlook.runs_out > 0 or left == 0) and deed.fouls == 0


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
    _describe(observations, legal, offsets, np.zeros((2, STATE_SIZE), np.int64), new_desk(), out)
    return out[:-1]
