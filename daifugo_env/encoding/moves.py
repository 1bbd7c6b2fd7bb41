"""Move features: what a move does, and the outlook of the hand that it leaves.

They follow from the observation and the action alone, so they can show nothing that the seat does not know.
"""

from typing import Annotated, NamedTuple

import numpy as np

from .._support.arguments import check_version
from .._support.arrays import Floats, Ints, record, slices
from .._support.compiling import compiled, entry, outlined
from .._support.intrinsics.bits import count_bits
from .._support.intrinsics.memory import prefetcher, record_at
from .._support.intrinsics.spread import spreader
from .._support.recycling import recycled
from .._support.threads import in_parts
from ..core.actions import CARDS, KIND, NAME, NO_PLAY, PASS, PICK, RANK, SET, SIZE, SUITS
from ..core.cards import ABOVE_TWO, ALL_SPADES, JOKER_SHIFT, REAL_CARDS
from ..core.moves import move_of
from ..engine.bits import count_jokers, has_bit, holds, suits_at
from ..engine.counting import count_answers, count_singles, is_plain_single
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
    open_suits,
    rare_effects,
    strength,
)
from ..engine.state import EXCHANGE, PLAY, State, as_state, copy_trick
from .checks import checked_moves, checked_observations, impossible
from .leads import (
    HEAD_START,
    RISK_STEPS,
    Scratch,
    answers_held,
    chance_of_any,
    reset_scratch,
    strength_of,
    workspace,
)
from .observation import one_if, prefetch_observation, scaled
from .outlook import OUTLOOK, OUTLOOK_SIZE, as_outlook, grouping_of, write_outlook
from .recall import HAND, UNSEEN, could_be_observation, read_plane, recall
from .sets import keep_set_risks, kept_risk, kept_set_risks, safest_single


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
    plays_saved: float  # 1 if the move is part of the grouping; less if it breaks the grouping up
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


class Follows(NamedTuple):
    """The answers to a play that its own player still holds."""

    singles: int  # cards, each of which is one
    listed: int  # how many others there are, whose actions are the first in `Scratch.plays`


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
    facts.goes_out = one_if(left == 0)
    if KIND[action] >= PICK:
        facts.fouls = left == 0 and now.fouling != 0
        return
    power = strength_of(action, is_reversed(now))
    facts.rank[min(max(power - 1, 0), 12)] = 1
    facts.strength = power / ABOVE_TWO
    if now.pile_kind != NO_PLAY:
        facts.margin = abs(RANK[action] - now.pile_rank) / ABOVE_TWO
    facts.fouls = left == 0 and fouls(now, action)
    facts.splits = one_if((KIND[action] == SET) & (suits_at(left, int(RANK[action])) != 0))


@compiled
def describe_trick(trial: State, scratch: Scratch, action: int, left: int, facts: MoveFacts) -> Follows:
    """Lay the play on `trial`, and write what it fires and who could answer it.

    Return the answers to it that the hand which is `left` holds.
    """
    effects = lay(trial, action)
    _spread_effects(effects, facts.effects, 0)
    if effects & CUTS:
        facts.keeps_lead = 1
        return Follows(0, 0)
    beating = beating_ranks(trial) & REAL_CARDS
    if is_plain_single(trial) and not count_jokers(left):  # as most plays are, and it needs no list
        singles = beating & (open_suits(trial) * ALL_SPADES)
        answers = count_singles(scratch.unseen & singles, count_jokers(scratch.unseen))
        follows = Follows(left & singles, 0)
    else:
        answers = count_answers(trial, scratch.unseen)
        follows = Follows(0, add_plays(trial, left, scratch.plays, 0))
    facts.answers = answers / (answers + 4)
    passed = 0 if trial.rules.play_after_pass else trial.passed
    still_in = ~passed >> 1  # a bit for each opponent: the shift drops the mover, who is seat 0
    facts.answer_risk = chance_of_any(answers_held(scratch, trial.pile_size, answers, still_in))
    facts.keeps_lead = one_if(facts.answer_risk == 0)
    above = beating & (int(SUITS[action]) * ALL_SPADES)
    own = left & above
    theirs = scratch.unseen & above
    lowest = (own | theirs) & -(own | theirs)
    facts.suit_answers = scaled(min(count_bits(theirs), 8), 1 / 8)
    # Of two bit sets that share no card, the larger has the highest.
    facts.suit_top = one_if(own & lowest != 0 if is_reversed(trial) else own > theirs)
    return follows


@compiled
def describe_follows(trial: State, scratch: Scratch, follows: Follows, facts: MoveFacts) -> None:
    """Write whether the player could follow the play, and how safely. `trial` has no pile."""
    safest = safest_single(trial, scratch, follows.singles)
    for index in range(follows.listed):
        safest = min(safest, kept_risk(trial, scratch, scratch.plays[index]))
    facts.can_follow = one_if(follows.singles | follows.listed != 0)
    facts.follow_safety = scaled(RISK_STEPS - safest, 1 / RISK_STEPS)


@compiled
def describe_move(
    state: State, scratch: Scratch, action: int, hand: int, plays: int, numbers: Floats
) -> None:
    """Write one move's features. `plays` are those of the hand's grouping. It changes the state's trick."""
    for column in range(OUTLOOK_SIZE, MOVE_SIZE):
        numbers[column] = 0
    facts = as_facts(numbers)
    left = hand - cards_spent(hand, action)
    facts.kind[min(int(KIND[action]), PICK)] = 1
    if action != PASS:
        describe_cards(state, action, left, facts)
    if state.rare_rules:
        describe_rare_rules(state, scratch, action, hand, numbers)
    follows = Follows(0, 0)
    if action != PASS and KIND[action] < PICK and state.phase == PLAY:
        follows = describe_trick(state, scratch, action, left, facts)

    # The rest is about leads, in the order of the ranks that the move leaves.
    clear_pile(state)
    if scratch.set_stamps[state.revolution] != scratch.stamp:
        keep_set_risks(state, scratch, hand)
    describe_follows(state, scratch, follows, facts)
    grouping = grouping_of(state, scratch, left)
    write_outlook(state, scratch, grouping, kept_set_risks(state, scratch, grouping.rest), numbers)
    facts.plays_saved = plays - grouping.plays
    # These flags are numbers, so a product is their `and`, and the larger of two their `or`.
    runs_out = facts.keeps_lead * as_outlook(numbers).runs_out
    facts.wins = max(runs_out, one_if(left == 0)) * (1 - facts.fouls)


@entry
def describe_moves(
    observations: Floats, legal: Ints, offsets: Ints, rows: Ints, space: Ints, out: Floats
) -> tuple[int, int]:
    """Write a row of `out` for each legal move of these positions.

    Return the first position that is impossible, and any action that makes it so. -1 stands for none.
    """
    state = as_state(rows[0])
    for game in range(len(observations)):
        if offsets[game] == offsets[game + 1]:
            continue
        if not could_be_observation(observations[game]):
            return game, -1
        following = min(game + 1, len(observations) - 1)
        while following + 1 < len(observations) and offsets[following] == offsets[following + 1]:
            following += 1
        prefetch_observation(observations[following])
        hand = read_plane(observations[game], HAND)
        unseen = read_plane(observations[game], UNSEEN)
        recall(observations[game], rows[0])
        copy_trick(rows[0], rows[1])  # to put it back after each move that is tried
        scratch = reset_scratch(space, state, 0, unseen)
        clear_pile(state)
        keep_set_risks(state, scratch, hand)
        plays = grouping_of(state, scratch, hand).plays
        for index in range(offsets[game], offsets[game + 1]):
            _prefetch_move(out[min(index + 2, len(out) - 1)])
            if not holds(hand, CARDS[legal[index]]):
                return game, legal[index]
            copy_trick(rows[1], rows[0])
            describe_move(state, scratch, legal[index], hand, plays, out[index])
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
