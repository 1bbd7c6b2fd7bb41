"""Why a marked move is worse than the best one: the kind of fault and its facts, with no wording.

The search ranks the moves, and says nothing of why. So a reason is something that can be seen from the seat,
that is so of the marked move, and that is so of no move that the ranking leaves unmarked. `wording` says it.

A move is *marked* if it has a grade, and *good* if it has none. Each kind of fault has a function here, which
is given all the moves and the outcome of the marked one, `own`. It returns None if the move is free of it.
"""

from collections.abc import Callable
from functools import cached_property, partial
from typing import NamedTuple

from ...core.cards import JOKER
from ..scenes import supposing
from ..scenes.choice import Choice
from .hands import Cards, Play, strength, without
from .outcomes import Outcome, Outcomes
from .ranking import Option, Ranking

STRONG = 1 / 3  # the greatest share of the unseen cards that may outrank a strong card
FEW = 3  # the most answers that a play may have, to count as hard to beat whatever another has


class Reason(NamedTuple):
    """A marked move's fault, with the facts that are needed to explain it."""

    kind: str  # one of `KINDS`
    hand: Outcome  # as it stood before the move
    own: Outcome  # of the marked move
    best: Outcome  # of the best move
    cards: Cards = ()  # those that the fault is about
    seat: int | None = None  # the opponent whom it is about


class Comparison:
    """The ranked moves of one decision, side by side."""

    def __init__(self, choice: Choice, ranking: Ranking) -> None:
        """Compare a ranking's moves. It must have every good move, as `ranking.best_of` leaves it."""
        self.choice = choice
        self.view = choice.view
        self.ranking = ranking
        self._outcomes = Outcomes(choice)

    def outcome(self, option: Option) -> Outcome:
        """Return what one of the ranked moves does."""
        return self._outcomes.of(option.plan)

    def reason(self, option: Option) -> Reason | None:
        """Return the weightiest fault of a move, or None if it is not marked or no fault can be seen."""
        if not option.grade:
            return None
        own = self.outcome(option)
        for kind, find in KINDS.items():
            if found := find(self, own):
                return Reason(kind, self.hand, own, self.best, found.cards, found.seat)
        return None

    @property
    def hand(self) -> Outcome:
        """The hand as it stands before the move."""
        return self._outcomes.of(())

    @cached_property
    def good(self) -> list[Outcome]:
        """The moves that are not marked, the best first."""
        return [self.outcome(option) for option in self.ranking if not option.grade]

    @property
    def best(self) -> Outcome:
        """The outcome of the best move."""
        return self.good[0]

    def alone(self, own: Outcome, holds: Callable[[Outcome], object]) -> bool:
        """Return whether something holds of this move, and of no good one."""
        return bool(holds(own)) and not any(map(holds, self.good))

    def top(self, cards: Cards) -> float:
        """Return the strength of the strongest of these cards."""
        return max((strength(card, self.view.revolution) for card in cards), default=-float("inf"))


class Found(NamedTuple):
    """A fault that was found, with the cards or the opponent that it is about, if any."""

    cards: Cards = ()
    seat: int | None = None


def _foul(moves: Comparison, own: Outcome) -> Found | None:
    """Find that the move goes out with a forbidden finish."""
    return Found() if moves.alone(own, lambda move: move.fouls) else None


def _only_fouls(moves: Comparison, own: Outcome) -> Found | None:
    """Find that the move leaves only cards that it is a foul to go out on."""
    if own.strands and moves.alone(own, lambda move: move.strands or move.fouls):
        return Found(own.left)
    return None


def _stays_in(moves: Comparison, own: Outcome) -> Found | None:
    """Find that the move keeps cards, where the hand could be emptied."""
    if moves.best.fouls:
        return None
    return Found() if moves.alone(own, lambda move: move.left) else None


def _misses_run(moves: Comparison, own: Outcome) -> Found | None:
    """Find that another move begins a run of plays to the end of the hand that nobody can stop."""
    if own.sheds or not moves.best.run:
        return None
    return Found() if moves.alone(own, lambda move: move.left and not move.run) else None


def _lets_out(moves: Comparison, own: Outcome) -> Found | None:
    """Find that an opponent may go out on this lead, and could not answer the best one."""
    view = moves.view
    best = moves.best
    if view.pile or best.answers is None or any(move.answers is None for move in moves.good):
        return None
    for seat, size in enumerate(view.hand_sizes):
        if seat == view.seat or not view.in_round[seat]:
            continue
        is_shut_out = all(len(answer) > size for answer in best.answers)
        if is_shut_out and moves.alone(own, partial(_has_answer_of_size, size)):
            return Found(seat=seat)
    return None


def _has_answer_of_size(size: int, move: Outcome) -> bool:
    return any(len(answer) == size for answer in move.answers or ())


def _bad_revolution(moves: Comparison, own: Outcome) -> Found | None:
    """Find that the move turns the order over, and more of the hand is weak for it."""
    is_weaker = all(len(own.weak) > len(move.weak) for move in moves.good)
    return Found() if is_weaker and moves.alone(own, lambda move: "revolution" in move.rules) else None


def _misses_revolution(moves: Comparison, own: Outcome) -> Found | None:
    """Find that the move leaves the order as it is, where turning it over would leave fewer weak plays."""
    is_weaker = len(moves.best.weak) < min(len(own.weak), len(moves.hand.weak))
    return Found() if is_weaker and moves.alone(own, lambda move: "revolution" not in move.rules) else None


def _spends_joker(moves: Comparison, own: Outcome) -> Found | None:
    """Find that the move parts with a Joker while there are plays that need the lead."""
    is_needed = len(own.plays) > len(own.sure) and JOKER in moves.hand.left
    return Found((JOKER,)) if is_needed and moves.alone(own, lambda move: JOKER in move.spent) else None


def _spends_sure_lead(moves: Comparison, own: Outcome) -> Found | None:
    """Find that the move uses up the whole of a sure lead, while there are plays that need the lead."""
    for cards in _lost_sure_leads(moves, own):
        if _is_within(cards, own.spent):
            return Found(cards)
    return None


def _breaks_sure_lead(moves: Comparison, own: Outcome) -> Found | None:
    """Find that the move takes only some of a sure lead's cards, so that the rest can be answered."""
    # `_spends_sure_lead` comes first in `KINDS`, so none of these was used up whole.
    lost = _lost_sure_leads(moves, own)
    return Found(lost[0]) if lost else None


def _lost_sure_leads(moves: Comparison, own: Outcome) -> list[Cards]:
    """List the sure leads that the move takes cards from, the strongest first, if no good move does that."""

    def used(move: Outcome) -> list[Play]:
        return [play for play in moves.hand.sure if not set(play.cards).isdisjoint(move.spent)]

    has_fewer = len(own.sure) < len(moves.hand.sure)
    needs_lead = len(own.sure) < len(own.plays)
    if not (has_fewer and needs_lead and moves.alone(own, used)):
        return []
    return [play.cards for play in reversed(used(own)) if play in moves.best.sure]


def _breaks_up(moves: Comparison, own: Outcome) -> Found | None:
    """Find that the move takes cards out of a set or a straight, and leaves as many plays as there were."""

    def broken(move: Outcome) -> list[Play]:
        if len(move.plays) < len(moves.hand.plays):
            return []
        return [play for play in moves.hand.plays if _is_partly_within(play.cards, move.spent)]

    if own.sheds or not moves.alone(own, broken):
        return None
    group = broken(own)[-1].cards
    best_leaves_fewer = len(moves.best.plays) < len(own.plays)
    best_keeps_group = _is_within(group, moves.best.left)
    return Found(group) if best_leaves_fewer or best_keeps_group else None


def _misses_lead(moves: Comparison, own: Outcome) -> Found | None:
    """Find that the move may lose a trick that another move is sure to win."""
    if not _may_lose_trick(moves, own) or not moves.alone(own, lambda move: not move.wins_lead):
        return None
    weak = moves.best.weak
    return Found(weak[0].cards) if weak else Found()


def _misses_shedding(moves: Comparison, own: Outcome) -> Found | None:
    """Find that another move brings a gift, a discard or a bomb, with weak plays to use it on."""
    if not own.left or not moves.best.weak:
        return None
    return Found() if moves.alone(own, lambda move: not move.sheds) else None


def _spends_strength(moves: Comparison, own: Outcome) -> Found | None:
    """Find that the move parts with a stronger card than any good move does.

    That is a fault if the card is a strong one, or is more than the pile needs.
    """
    top = moves.top(own.spent)
    if not own.left or any(moves.top(move.spent) >= top for move in moves.good):
        return None
    if "revolution" in own.rules or "revolution" in moves.best.rules:
        return None
    unseen = supposing.unseen(moves.view)
    outranking = sum(moves.top((card,)) > top for card in unseen)
    is_strong = outranking <= STRONG * len(unseen) or top == moves.top(moves.view.hand)
    has_cheaper_answer = moves.view.pile and moves.best.spent and not moves.choice.picking
    if not (is_strong or has_cheaper_answer):
        return None
    return Found(tuple(card for card in own.spent if moves.top((card,)) == top))


def _keeps_weak(moves: Comparison, own: Outcome) -> Found | None:
    """Find that the move leaves more weak plays than any good move does."""
    if own.sheds or any(len(move.weak) >= len(own.weak) for move in moves.good):
        return None
    shed_by_best = [play for play in own.weak if _is_within(play.cards, moves.best.spent)]
    return Found(shed_by_best[0].cards) if shed_by_best else None


def _more_plays(moves: Comparison, own: Outcome) -> Found | None:
    """Find that the move leaves more plays than any good move does."""
    is_longer = all(len(own.plays) > len(move.plays) for move in moves.good)
    return Found() if is_longer and moves.best.left and not own.sheds else None


def _gives_up_trick(moves: Comparison, own: Outcome) -> Found | None:
    """Find that the move is a pass, where few plays can beat the best move."""
    answers = moves.best.answers
    if answers is None or len(answers) > FEW or not _may_lose_trick(moves, own):
        return None
    return Found() if moves.alone(own, lambda move: not move.spent) else None


def _easily_beaten(moves: Comparison, own: Outcome) -> Found | None:
    """Find that more plays can beat the move than any good move, and at least twice as many as the best."""
    if not own.answers or moves.best.answers is None or len(own.answers) < 2 * len(moves.best.answers):
        return None
    for move in moves.good:
        if move.answers is None or len(move.answers) >= len(own.answers):
            return None
        # A larger play has more answers for the same risk, so a smaller good move's count proves nothing.
        if len(move.spent) < len(own.spent):
            return None
    return Found()


def _wrong_shape(moves: Comparison, own: Outcome) -> Found | None:
    """Find that the move leads one size of play, where the hand has more of the best move's size.

    The best move must be a single or a pair, which a stronger one of the hand's may follow in the same trick.
    """
    best = moves.best
    size = len(best.spent)
    if moves.view.pile or size > 2:
        return None
    like_best = [play for play in moves.hand.plays if len(play.cards) == size]
    like_own = [play for play in moves.hand.plays if len(play.cards) == len(own.spent)]
    best_is_whole = any(play.move in best.plan for play in like_best)
    if not best_is_whole or len(like_best) <= max(len(like_own), 1):
        return None
    can_follow = best.answers and moves.top(like_best[-1].cards) > moves.top(best.spent)
    return Found() if can_follow and moves.alone(own, lambda move: len(move.spent) != size) else None


def _weakest_first(moves: Comparison, own: Outcome) -> Found | None:
    """Find that the move leads the weakest play of a hand with few weak ones, and could keep it for last."""
    best = moves.best
    weakest = moves.hand.plays[0]
    if moves.view.pile or len(moves.hand.weak) > 2 or not own.answers or best.answers is None:
        return None
    best_is_harder = len(best.spent) == len(own.spent) and len(best.answers) < len(own.answers)
    may_be_last = weakest in best.plays and supposing.clean_finish(moves.view, weakest.cards)
    is_led = moves.alone(own, lambda move: weakest.move in move.plan)
    return Found(weakest.cards) if best_is_harder and may_be_last and is_led else None


def _may_lose_trick(moves: Comparison, own: Outcome) -> bool:
    """Return whether the move is a play that can be beaten, or a pass that gives the trick to another."""
    owner = moves.view.pile_owner
    if own.spent or owner is None:
        return bool(own.answers)
    # Once the pile's owner is out, the lead may come to a seat that passes.
    return moves.view.phase == "play" and moves.view.in_round[owner] and owner != moves.view.seat


def _is_within(cards: Cards, others: Cards) -> bool:
    return not without(cards, others)


def _is_partly_within(cards: Cards, others: Cards) -> bool:
    """Return whether some of the cards, but not all, are among the others."""
    return 0 < len(without(cards, others)) < len(cards)


# The kinds of fault, the weightiest first. A move's reason is the first that is found.
KINDS: dict[str, Callable[[Comparison, Outcome], Found | None]] = {
    "foul": _foul,
    "only_fouls": _only_fouls,
    "stays_in": _stays_in,
    "misses_run": _misses_run,
    "lets_out": _lets_out,
    "bad_revolution": _bad_revolution,
    "misses_revolution": _misses_revolution,
    "spends_joker": _spends_joker,
    "spends_sure_lead": _spends_sure_lead,
    "breaks_sure_lead": _breaks_sure_lead,
    "misses_lead": _misses_lead,
    "breaks_up": _breaks_up,
    "spends_strength": _spends_strength,
    "misses_shedding": _misses_shedding,
    "keeps_weak": _keeps_weak,
    "more_plays": _more_plays,
    "gives_up_trick": _gives_up_trick,
    "weakest_first": _weakest_first,
    "easily_beaten": _easily_beaten,
    "wrong_shape": _wrong_shape,
}
