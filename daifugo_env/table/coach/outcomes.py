"""What a move does, as far as its seat can know: all of it holds wherever the hidden cards lie."""

from dataclasses import dataclass

from ...core.cards import Card
from ...core.moves import Move
from ...engine.effects import CUTS, REVOLUTION, RULE_EFFECTS
from ...match.internal import advance
from ...match.view import View
from ..scenes import supposing
from ..scenes.choice import Choice, Plan, cards_of, ranks_of
from ..scenes.scene import RULE_OF_PHASE
from .hands import Cards, Play, Splitter, strength, without


@dataclass(frozen=True)
class Outcome:
    plan: Plan
    spent: Cards = ()  # what it takes out of the hand
    left: Cards = ()
    plays: tuple[Play, ...] = ()  # that the cards which are left fall into
    fouls: bool = False
    strands: bool = False  # it leaves only cards that it is a foul to go out on
    answers: tuple[Cards, ...] | None = None  # that may beat it; None for a pass or picks, or before a gift
    gone: tuple[int, ...] = ()  # the stronger ranks that are all played, if that is why nothing can beat it
    cut: str = ""  # the house rule by which it clears the pile, as a field of `Rules`
    rules: tuple[str, ...] = ()  # the others that it brings into effect
    suits: tuple[str, ...] = ()  # that are locked after it
    run: tuple[Move, ...] = ()  # it and the leads after it, if they empty the hand and nobody can stop them

    @property
    def wins_lead(self) -> bool:
        """Whether it is a play that nobody can answer."""
        return self.answers == ()

    @property
    def sheds(self) -> str:
        """The house rule by which a gift, a discard or a bomb follows it, if one does."""
        return next((rule for rule in self.rules if rule in RULE_OF_PHASE.values()), "")

    @property
    def sure(self) -> list[Play]:
        return [play for play in self.plays if play.is_sure]

    @property
    def weak(self) -> list[Play]:
        return [play for play in self.plays if play.is_weak]


class Outcomes:
    """The outcomes of one choice's moves. Each is worked out once."""

    def __init__(self, choice: Choice) -> None:
        self._choice = choice
        self._view = choice.view
        self._unseen = supposing.unseen(choice.view)
        self._known: dict[Plan, Outcome] = {}
        self._splitters: dict[tuple[bool, Cards], Splitter] = {}

    def of(self, plan: Plan) -> Outcome:
        """Return what a move does. With no move at all, it is the hand as it stands."""
        if plan not in self._known:
            self._known[plan] = self._work_out(plan)
        return self._known[plan]

    def _work_out(self, plan: Plan) -> Outcome:
        choice = self._choice
        view = self._view
        spent = spent_by(view, plan)
        left = without(view.hand, spent)
        if not left:
            return Outcome(plan, spent, fouls=choice.fouls(plan))
        strands = bool(spent) and choice.leaves_only_fouls(plan)
        if choice.picking or not spent:
            return Outcome(plan, spent, left, self._splitter(view, plan).plays(left), strands=strands)

        game = choice.after(())
        effects = advance(game, plan[0])
        after = game.view(view.seat)
        plays = self._splitter(after, plan).plays(left)
        answers = _possible_answers(after)
        return Outcome(
            plan,
            spent,
            left,
            plays,
            strands=strands,
            answers=answers,
            gone=_gone_above(after, spent) if answers == () and after.pile else (),
            cut=next(iter(_fired(effects & CUTS)), ""),
            rules=tuple(rule for rule in _fired(effects & ~CUTS) if _takes_effect(rule, view, after)),
            suits=after.locked_suits,
            run=_run(after, plan[0], plays) if answers == () else (),
        )

    def _splitter(self, after: View, plan: Plan) -> Splitter:
        """Cards that the move hands over may come to answer a play, and those that it bombs cannot."""
        view = self._view
        handed = cards_of(plan) if view.phase in ("exchange", "give") else []
        unseen = (*(card for card in self._unseen if card.rank not in ranks_of(plan)), *handed)
        key = after.revolution, unseen
        if key not in self._splitters:
            longest = max(size for seat, size in enumerate(view.hand_sizes) if seat != view.seat)
            self._splitters[key] = Splitter(after, view.hand, unseen, longest + len(handed))
        return self._splitters[key]


def spent_by(view: View, plan: Plan) -> tuple[Card, ...]:
    """Return the cards that a move takes out of the hand."""
    return (*cards_of(plan), *(card for card in view.hand if card.rank in ranks_of(plan)))


def _fired(effects: int) -> list[str]:
    return [rule for bit, rule in RULE_EFFECTS.items() if effects & bit]


def _takes_effect(rule: str, before: View, after: View) -> bool:
    """Whether a rule that the play fired changes anything. A lock does not, if the pile has cleared."""
    if rule in ("suit_lock", "number_lock"):
        return after.pile is not None
    if rule == "jack_back":
        return after.jack_back and not before.jack_back
    if rule in ("five_skip", "equal_skip"):
        waiting = (seat for seat, is_in in enumerate(before.in_round) if is_in and seat != before.seat)
        return any(before.rules.play_after_pass or not before.passed[seat] for seat in waiting)
    return rule in ("revolution", "nine_reverse") or rule == RULE_OF_PHASE.get(after.phase)


def _possible_answers(after: View) -> tuple[Cards, ...] | None:
    """List what may beat the play that was just made. None if a gift follows, which could be the answer."""
    if after.phase == "give":
        return None
    sizes = [
        size
        for seat, size in enumerate(after.hand_sizes)
        if seat != after.seat and after.pile and not after.passed[seat]
    ]
    plays = supposing.answers(after, supposing.unseen(after)) if sizes else []
    return tuple(dict.fromkeys(tuple(sorted(play.cards)) for play in plays if len(play.cards) <= max(sizes)))


def _gone_above(after: View, play: Cards) -> tuple[int, ...]:
    """List the stronger ranks of which no card is left, if no unseen card is stronger than the play."""
    own = min(strength(card, after.reversed) for card in play)
    stronger = {card.rank for card in after.rules.deck if strength(card, after.reversed) > own}
    if any(card.rank in stronger for card in supposing.unseen(after)):
        return ()
    return tuple(sorted(stronger - {card.rank for card in (*after.hand, *play)}, reverse=True))


def _run(after: View, move: Move, plays: tuple[Play, ...]) -> tuple[Move, ...]:
    """Order the plays that follow a won trick so that all but the last are sure, if that can be done."""
    for last in plays:
        others = list(plays)
        others.remove(last)
        # A revolution on the way would change which of the later ones are sure.
        hold = all(play.is_sure and not supposing.effects(after, play.move) & REVOLUTION for play in others)
        if hold and supposing.clean_finish(after, last.cards):
            return (move, *(play.move for play in others), last.move)
    return ()
