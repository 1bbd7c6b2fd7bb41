"""Why a marked move is worse than the best one: the kind of fault and its facts, with no wording.

The search ranks the moves, and says nothing of why. So a reason is something that can be seen from the seat,
that is so of the marked move, and that is so of no move that the ranking leaves unmarked. `wording` says it.
"""

from collections.abc import Callable
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from ...core.cards import JOKER
from ..scenes import supposing
from ..scenes.choice import Choice
from .hands import Cards, Play, strength, without
from .outcomes import Outcome, Outcomes
from .ranking import Option, Ranking

LEAST_GAP = 0.015  # between two chances, for a contrast; a smaller one could be rounded away
FAIR = 0.25  # the least chance of a place that is worth hoping for
STRONG = 1 / 3  # the greatest share of the unseen cards that may outrank a strong card
FEW = 3  # the most answers that a play may have, to count as hard to beat whatever another has


class Reason(NamedTuple):
    kind: str  # one of `KINDS`
    hand: Outcome  # as it stood before the move
    own: Outcome
    best: Outcome
    cards: Cards = ()  # those that the fault is about
    seat: int | None = None  # the opponent whom it is about


class Contrast(NamedTuple):
    """The places in which a move's chances fall furthest behind the best move's."""

    places: range  # from 0: the first few, or the last alone
    own: float  # the chance of finishing there
    best: float


def contrast_for(ranking: Ranking, option: Option) -> Contrast | None:
    """Compare a move's chances with the best move's. Returns None if they are nowhere clearly worse."""
    best = ranking[0]
    last = len(best.places) - 1
    gaps = list(accumulate(theirs - ours for theirs, ours in zip(best.places, option.places, strict=True)))
    lowest = max(range(last), key=lambda place: round(gaps[place], 3))
    if gaps[lowest] < LEAST_GAP:
        return None
    places = _down_to(lowest, best, option)
    return Contrast(places, *(sum(each.places[place] for place in places) for each in (option, best)))


def hope_of(option: Option) -> range:
    """Return the best places that a move has a fair chance of, or the last alone if it has none."""
    chances = list(accumulate(option.places))[:-1]
    lowest = next((place for place, chance in enumerate(chances) if chance >= FAIR), len(chances) - 1)
    return _down_to(lowest, option)


def _down_to(lowest: int, *options: Option) -> range:
    """Return the open places down to this one. In place of all but the last, it returns the last."""
    last = len(options[0].places) - 1
    if 0 < lowest == last - 1:
        return range(last, last + 1)
    still_open = (place for place in range(lowest) if any(option.places[place] for option in options))
    return range(next(still_open, lowest), lowest + 1)


class Comparison:
    """The ranked moves of one decision, side by side."""

    def __init__(self, choice: Choice, ranking: Ranking) -> None:
        """`ranking` must have every move that would not be marked, as `ranking.best_of` leaves it."""
        self.choice = choice
        self.view = choice.view
        self.ranking = ranking
        self._outcomes = Outcomes(choice)

    def outcome(self, option: Option) -> Outcome:
        return self._outcomes.of(option.plan)

    def reason(self, option: Option) -> Reason | None:
        """Return the weightiest fault of a marked move. None if it is not marked, or none can be seen."""
        if not option.grade:
            return None
        own = self.outcome(option)
        for kind, find in KINDS.items():
            if found := find(self, own):
                return Reason(kind, self.hand, own, self.best, *found)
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
        return self.good[0]

    def alone(self, own: Outcome, holds: Callable[[Outcome], object]) -> bool:
        """Whether something holds of this move, and of no good one."""
        return bool(holds(own)) and not any(map(holds, self.good))

    def top(self, cards: Cards) -> float:
        """Return the strength of the strongest of these cards."""
        return max((strength(card, self.view.revolution) for card in cards), default=-float("inf"))


class Found(NamedTuple):
    cards: Cards = ()
    seat: int | None = None


def _foul(moves: Comparison, own: Outcome) -> Found | None:
    """It goes out with a forbidden finish."""
    return Found() if moves.alone(own, lambda move: move.fouls) else None


def _only_fouls(moves: Comparison, own: Outcome) -> Found | None:
    """It leaves only cards that it is a foul to go out on."""
    return Found(own.left) if own.strands and moves.alone(own, lambda m: m.strands or m.fouls) else None


def _stays_in(moves: Comparison, own: Outcome) -> Found | None:
    """It keeps cards, where the hand could be emptied."""
    return Found() if not moves.best.fouls and moves.alone(own, lambda move: move.left) else None


def _misses_run(moves: Comparison, own: Outcome) -> Found | None:
    """Another move begins a run of plays to the end of the hand that nobody can stop."""
    if own.sheds or not moves.best.run:
        return None
    return Found() if moves.alone(own, lambda move: move.left and not move.run) else None


def _lets_out(moves: Comparison, own: Outcome) -> Found | None:
    """It leads a play that an opponent may go out on, where the best move is one that they cannot answer."""
    view, best = moves.view, moves.best
    if view.pile or best.answers is None or any(move.answers is None for move in moves.good):
        return None
    for seat, size in enumerate(view.hand_sizes):

        def may_end(move: Outcome, size: int = size) -> bool:
            return any(len(answer) == size for answer in move.answers or ())

        is_shut_out = all(len(answer) > size for answer in best.answers)
        if seat != view.seat and view.in_round[seat] and is_shut_out and moves.alone(own, may_end):
            return Found(seat=seat)
    return None


def _bad_revolution(moves: Comparison, own: Outcome) -> Found | None:
    """It turns the order over, and more of the hand is weak for it."""
    is_weaker = all(len(own.weak) > len(move.weak) for move in moves.good)
    return Found() if is_weaker and moves.alone(own, lambda move: "revolution" in move.rules) else None


def _misses_revolution(moves: Comparison, own: Outcome) -> Found | None:
    """It leaves the order as it is, where turning it over would make less of the hand weak."""
    is_weaker = len(moves.best.weak) < min(len(own.weak), len(moves.hand.weak))
    return Found() if is_weaker and moves.alone(own, lambda move: "revolution" not in move.rules) else None


def _spends_joker(moves: Comparison, own: Outcome) -> Found | None:
    """It parts with a Joker while there are plays that need the lead."""
    is_needed = len(own.plays) > len(own.sure) and JOKER in moves.hand.left
    return Found((JOKER,)) if is_needed and moves.alone(own, lambda move: JOKER in move.spent) else None


def _spends_sure_lead(moves: Comparison, own: Outcome) -> Found | None:
    """It uses up a play that nobody could answer, while there are plays that need the lead."""
    return next(
        (Found(cards) for cards in _lost_sure_leads(moves, own) if not without(cards, own.spent)), None
    )


def _breaks_sure_lead(moves: Comparison, own: Outcome) -> Found | None:
    """It takes only some of the cards of such a play, and the rest can be answered."""
    return next(map(Found, _lost_sure_leads(moves, own)), None)


def _lost_sure_leads(moves: Comparison, own: Outcome) -> list[Cards]:
    """List the sure leads that the move takes cards from, the strongest first, if no good move does that."""

    def used(move: Outcome) -> list[Play]:
        return [play for play in moves.hand.sure if not set(play.cards).isdisjoint(move.spent)]

    is_needed = len(own.sure) < len(moves.hand.sure) and len(own.sure) < len(own.plays)
    if not (is_needed and moves.alone(own, used)):
        return []
    return [play.cards for play in reversed(used(own)) if play in moves.best.sure]


def _breaks_up(moves: Comparison, own: Outcome) -> Found | None:
    """It takes cards out of a set or a straight, and leaves as many plays as there were."""

    def broken(move: Outcome) -> list[Play]:
        if len(move.plays) < len(moves.hand.plays):
            return []
        return [
            play for play in moves.hand.plays if 0 < len(without(play.cards, move.spent)) < len(play.cards)
        ]

    if own.sheds or not moves.alone(own, broken):
        return None
    group = broken(own)[-1].cards
    is_kept = not without(group, moves.best.left)
    return Found(group) if len(moves.best.plays) < len(own.plays) or is_kept else None


def _misses_lead(moves: Comparison, own: Outcome) -> Found | None:
    """It may lose a trick that another move is sure to win."""
    if not _may_lose_trick(moves, own) or not moves.alone(own, lambda move: not move.wins_lead):
        return None
    return Found(moves.best.weak[0].cards if moves.best.weak else ())


def _misses_shedding(moves: Comparison, own: Outcome) -> Found | None:
    """Another move brings a gift, a discard or a bomb, with weak plays to use it on."""
    return Found() if own.left and moves.best.weak and moves.alone(own, lambda move: not move.sheds) else None


def _spends_strength(moves: Comparison, own: Outcome) -> Found | None:
    """It parts with a stronger card than any good move does: a strong one, or more than the pile needs."""
    top = moves.top(own.spent)
    if not own.left or any(moves.top(move.spent) >= top for move in moves.good):
        return None
    unseen = supposing.unseen(moves.view)
    outranking = sum(moves.top((card,)) > top for card in unseen)
    is_strong = outranking <= STRONG * len(unseen) or top == moves.top(moves.view.hand)
    has_cheaper_answer = moves.view.pile and moves.best.spent and not moves.choice.picking
    if not (is_strong or has_cheaper_answer) or "revolution" in (*own.rules, *moves.best.rules):
        return None
    return Found(tuple(card for card in own.spent if moves.top((card,)) == top))


def _keeps_weak(moves: Comparison, own: Outcome) -> Found | None:
    """It leaves more weak plays than any good move does."""
    if own.sheds or any(len(move.weak) >= len(own.weak) for move in moves.good):
        return None
    shed = [play for play in own.weak if not without(play.cards, moves.best.spent)]
    return Found(shed[0].cards) if shed else None


def _more_plays(moves: Comparison, own: Outcome) -> Found | None:
    """It leaves more plays than any good move does."""
    is_longer = all(len(own.plays) > len(move.plays) for move in moves.good)
    return Found() if is_longer and moves.best.left and not own.sheds else None


def _gives_up_trick(moves: Comparison, own: Outcome) -> Found | None:
    """It passes, where few plays can beat the best move."""
    answers = moves.best.answers
    is_close = answers is not None and len(answers) <= FEW and _may_lose_trick(moves, own)
    return Found() if is_close and moves.alone(own, lambda move: not move.spent) else None


def _easily_beaten(moves: Comparison, own: Outcome) -> Found | None:
    """More can beat it than any good move, and at least twice as much as the best."""
    if not own.answers or moves.best.answers is None or len(own.answers) < 2 * len(moves.best.answers):
        return None
    # A larger play has more answers for the same risk, so only a smaller one's count proves nothing.
    is_easier = all(
        move.answers is not None
        and len(move.answers) < len(own.answers)
        and len(move.spent) >= len(own.spent)
        for move in moves.good
    )
    return Found() if is_easier else None


def _wrong_shape(moves: Comparison, own: Outcome) -> Found | None:
    """It leads one size of play, where the hand has more singles, or more pairs, like the best move."""
    size = len(moves.best.spent)
    alike = [play for play in moves.hand.plays if len(play.cards) == size]
    like_own = [play for play in moves.hand.plays if len(play.cards) == len(own.spent)]
    is_whole = any(play.move in moves.best.plan for play in alike)
    if moves.view.pile or not is_whole or size > 2 or len(alike) <= max(len(like_own), 1):
        return None
    can_follow = moves.best.answers and moves.top(alike[-1].cards) > moves.top(moves.best.spent)
    return Found() if can_follow and moves.alone(own, lambda move: len(move.spent) != size) else None


def _weakest_first(moves: Comparison, own: Outcome) -> Found | None:
    """It leads the weakest play of a hand that has few weak ones, and could keep that one for last."""
    weakest = moves.hand.plays[0]
    if moves.view.pile or len(moves.hand.weak) > 2 or not own.answers or moves.best.answers is None:
        return None
    is_harder = len(moves.best.spent) == len(own.spent) and len(moves.best.answers) < len(own.answers)
    may_be_last = weakest in moves.best.plays and supposing.clean_finish(moves.view, weakest.cards)
    is_led = moves.alone(own, lambda move: weakest.move in move.plan)
    return Found(weakest.cards) if is_harder and may_be_last and is_led else None


def _may_lose_trick(moves: Comparison, own: Outcome) -> bool:
    """Once the pile's owner is out, the lead may come to a seat that passes."""
    owner = moves.view.pile_owner
    if own.spent or owner is None:
        return bool(own.answers)
    return moves.view.phase == "play" and moves.view.in_round[owner] and owner != moves.view.seat


# The weightiest first. A move's reason is the first that is found.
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
