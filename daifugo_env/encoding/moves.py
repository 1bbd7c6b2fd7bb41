"""Move features: what a move does, and the outlook of the hand that it leaves.

They follow from the observation and the action alone, so they can show nothing that the seat does not know.
"""

from typing import Annotated

import numpy as np

from .._support.arguments import check_version
from .._support.arrays import Floats, Ints, record, slices
from .._support.compiling import compiled, entry, outlined
from .._support.intrinsics.bits import count_bits, highest_bit, lowest_bit
from .._support.intrinsics.memory import prefetcher, record_at
from .._support.intrinsics.spread import spreader
from .._support.recycling import recycled
from .._support.threads import in_parts
from ..core.actions import CARDS, KIND, NAME, NO_PLAY, PASS, PICK, RANK, SET, SIZE, SUITS
from ..core.cards import ABOVE_TWO, ALL_SPADES, JOKER_SHIFT, REAL_CARDS
from ..core.moves import move_of
from ..engine.bits import has_bit, holds, suits_at
from ..engine.counting import count_answers
from ..engine.effects import CUTS, EQUAL_SKIP
from ..engine.finishing import would_overthrow
from ..engine.legal import add_plays
from ..engine.pile import (
    beating_ranks,
    cards_spent,
    clear_pile,
    fouls,
    is_reversed,
    lay,
    rare_effects,
    strength,
)
from ..engine.state import EXCHANGE, PLAY, TRICK_SIZE, State, as_state, copy_row
from .checks import checked_moves, checked_observations, impossible
from .leads import (
    HEAD_START,
    RISK,
    RISK_STEPS,
    Scratch,
    answers_held,
    as_lead,
    chance_of_any,
    reset_scratch,
    risk_of,
    strength_of,
    workspace,
)
from .observation import prefetch_observation
from .outlook import OUTLOOK, OUTLOOK_SIZE, PLAYS_SCALE, as_outlook, plan_length, write_outlook
from .recall import HAND, UNSEEN, could_be_observation, read_plane, recall


class MoveFacts:
    """What a move does. In a row of move features, these columns follow the `Outlook`."""

    kind: Annotated[Floats, 5]  # as `actions.KIND_NAMES`; naming a rank counts as a pick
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
    # The rest is 0 unless a rare rule is in force.
    later_effects: Annotated[Floats, 8]  # from the equal skip to the Queen bomber
    gekokujo: float
    names: Annotated[Floats, 13]  # weakest first, in the order that will outlast the trick
    own_bombed: float  # cards / 4
    unseen_bombed: float


MOVE_FACTS = record(MoveFacts, np.float32)
MOVE_SIZE = OUTLOOK_SIZE + MOVE_FACTS.itemsize // 4
"""How many numbers a row of move features has."""
MOVE_SLICES = slices(OUTLOOK, np.float32) | slices(MOVE_FACTS, np.float32, OUTLOOK_SIZE)
"""Where each named part lies in a row of move features."""
_prefetch_move = prefetcher(4 * MOVE_SIZE)
_spread_effects = spreader(*MOVE_FACTS["effects"].shape)
_RARE_EFFECTS = EQUAL_SKIP.bit_length() - 1


def move_slices(version: int | None = None) -> dict[str, slice]:
    """Return where each named part lies in a row of move features.

    Args:
        version: The version of the environment that the caller was written for, or None for the current one.

    Returns:
        A new dict from each part's name to its slice of the `MOVE_SIZE` columns, equal to `MOVE_SLICES`.

    Raises:
        ValueError: If `version` is neither None nor the current version.
    """
    check_version(version)
    return dict(MOVE_SLICES)


@outlined
def describe_rare_rules(now: State, scratch: Scratch, action: int, hand: int, numbers: Floats) -> None:
    """Write the facts that only rare rules bring about. `goes_out` and `fouls` must be written first."""
    facts = as_facts(numbers)
    facts.gekokujo = facts.goes_out > facts.fouls and now.phase != EXCHANGE and would_overthrow(now, 0)
    if KIND[action] == NAME:
        rank = int(RANK[action])
        facts.names[strength(rank, 1, now.revolution != 0) - 1] = 1
        facts.own_bombed = count_bits(suits_at(hand, rank)) / 4
        facts.unseen_bombed = count_bits(suits_at(scratch.unseen, rank)) / 4
    elif action != PASS and KIND[action] != PICK:
        effects = rare_effects(now, action)
        for bit in range(len(facts.later_effects)):
            facts.later_effects[bit] = has_bit(effects, _RARE_EFFECTS + bit)


@compiled
def as_facts(numbers: Floats) -> MoveFacts:
    """Return the `MoveFacts` in a row of move features, as a record that writes to the row."""
    return record_at(numbers, OUTLOOK_SIZE, MOVE_FACTS)


@compiled
def describe_cards(now: State, action: int, left: int, facts: MoveFacts) -> None:
    """Write the facts about the cards of any move but a pass. `left` is the hand that it leaves."""
    facts.length[min(max(int(SIZE[action]), 1), 4) - 1] = 1
    facts.jokers_spent = CARDS[action] >> JOKER_SHIFT
    facts.goes_out = left == 0
    if KIND[action] >= PICK:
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
    """Lay the play on `trial`, and write what it fires, who could answer it and what could follow it."""
    effects = lay(trial, action)
    _spread_effects(effects, facts.effects, 0)
    if effects & CUTS:
        facts.keeps_lead = 1
        return
    answers = count_answers(trial, scratch.unseen)
    facts.answers = answers / (answers + 4)
    passed = 0 if now.rules.play_after_pass else now.passed
    still_in = ~passed >> 1  # a bit for each opponent: the shift drops the mover, who is seat 0
    facts.answer_risk = chance_of_any(answers_held(scratch, trial.pile_size, answers, still_in))
    facts.keeps_lead = facts.answer_risk == 0
    above = beating_ranks(trial) & REAL_CARDS & (int(SUITS[action]) * ALL_SPADES)
    facts.suit_answers = min(count_bits(scratch.unseen & above) / 8, 1)
    if left & above:
        rivals = (left | scratch.unseen) & above
        facts.suit_top = has_bit(left, lowest_bit(rivals) if is_reversed(trial) else highest_bit(rivals))
    follows = add_plays(trial, left, scratch.plays, 0)
    safest = RISK_STEPS << RISK  # the tally of a certain answer
    clear_pile(trial)
    for index in range(follows):
        safest = min(safest, as_lead(trial, scratch, scratch.plays[index]).tally)
    facts.can_follow = follows > 0
    facts.follow_safety = 1 - risk_of(safest)


@entry
def describe_moves(
    observations: Floats, legal: Ints, offsets: Ints, rows: Ints, space: Ints, out: Floats
) -> tuple[int, int]:
    """Write a row of `out` for each legal move of these positions.

    Return the first position that is impossible, and any action that makes it so. -1 stands for none.
    """
    now = as_state(rows[0])
    trial = as_state(rows[1])  # a copy, on which moves are tried
    for game in range(len(observations)):
        if offsets[game] == offsets[game + 1]:
            continue
        if not could_be_observation(observations[game]):
            return game, -1
        following = min(game + 1, len(observations) - 1)
        while following + 1 < len(observations) and offsets[following] == offsets[following + 1]:
            following += 1
        prefetch_observation(observations[following])
        recall(observations[game], rows[0])
        copy_row(rows[0], rows[1])
        hand = read_plane(observations[game], HAND)
        unseen = read_plane(observations[game], UNSEEN)
        clear_pile(trial)
        scratch = reset_scratch(space, trial, 0, hand, unseen)
        plays = plan_length(now, scratch, hand)
        for index in range(offsets[game], offsets[game + 1]):
            action = legal[index]
            numbers = out[index]
            _prefetch_move(out[min(index + 2, len(out) - 1)])
            for column in range(OUTLOOK_SIZE, MOVE_SIZE):
                numbers[column] = 0
            if not holds(hand, CARDS[action]):
                return game, action
            left = hand - cards_spent(hand, action)
            outlook = as_outlook(numbers)
            facts = as_facts(numbers)
            facts.kind[min(int(KIND[action]), PICK)] = 1
            copy_row(rows[0, :TRICK_SIZE], rows[1])
            if action != PASS:
                describe_cards(now, action, left, facts)
            if action != PASS and KIND[action] < PICK and now.phase == PLAY:
                describe_trick(now, trial, scratch, action, left, facts)
            if now.rare_rules:
                describe_rare_rules(now, scratch, action, hand, numbers)
            clear_pile(trial)
            write_outlook(trial, scratch, left, outlook)
            facts.plays_saved = plays - outlook.plays * PLAYS_SCALE
            facts.wins = (facts.keeps_lead * outlook.runs_out > 0 or left == 0) and facts.fouls == 0
    return -1, -1


def move_features(observations: Floats, legal: Ints, offsets: Ints, threads: int = 1) -> Floats:
    """Return a row of move features for each entry of `legal`, as [len(legal), MOVE_SIZE].

    The entries `offsets[i]:offsets[i + 1]` belong to `observations[i]`.
    """
    observations = checked_observations(observations)
    legal, offsets = checked_moves(legal, offsets, len(observations))
    out = recycled((len(legal), MOVE_SIZE), np.float32)

    def describe(start: int, stop: int) -> None:
        rows, scratch = workspace.rows, workspace.scratch
        position, action = describe_moves(
            observations[start:stop], legal, offsets[start : stop + 1], rows, scratch, out
        )
        if action >= 0:
            raise ValueError(
                f"position {start + position} allows {move_of(action)}, which its hand does not hold"
            )
        if position >= 0:
            raise impossible(start + position)

    in_parts(describe, len(observations), threads, HEAD_START)
    return out
