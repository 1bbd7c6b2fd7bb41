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
    """What one move does to the hand and to the trick.

    Attributes:
        plan: The move, or all the picks of one decision.
        spent: The cards that it takes out of the hand.
        left: The cards that stay in the hand.
        plays: The plays that those cards fall into, from weak to strong.
        fouls: Whether it goes out with a forbidden finish.
        strands: Whether it leaves only cards that it is a foul to go out on.
        answers: The cards of each play that may beat it. It is None for a pass, for picks, for a play that
            empties the hand, and for one that a gift follows.
        gone: The stronger ranks that have all been played, if that is why nothing can beat it.
        cut: The house rule by which it clears the pile, as a field of `Rules`.
        rules: The other house rules that it brings into effect.
        suits: The suits that are locked after it.
        run: It and the leads after it, if they empty the hand and nobody can stop them.
    """

    plan: Plan
    spent: Cards = ()
    left: Cards = ()
    plays: tuple[Play, ...] = ()
    fouls: bool = False
    strands: bool = False
    answers: tuple[Cards, ...] | None = None
    gone: tuple[int, ...] = ()
    cut: str = ""
    rules: tuple[str, ...] = ()
    suits: tuple[str, ...] = ()
    run: tuple[Move, ...] = ()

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
        """The sure leads that it leaves."""
        return [play for play in self.plays if play.is_sure]

    @property
    def weak(self) -> list[Play]:
        """The weak plays that it leaves."""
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
        """Return what a move does. The empty plan gives the hand as it stands."""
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
        is_unbeatable = answers == ()
        cuts = _fired(effects & CUTS)
        others = _fired(effects & ~CUTS)
        return Outcome(
            plan,
            spent,
            left,
            plays,
            strands=strands,
            answers=answers,
            gone=_gone_above(after, spent) if is_unbeatable and after.pile else (),
            cut=cuts[0] if cuts else "",
            rules=tuple(rule for rule in others if _takes_effect(rule, view, after)),
            suits=after.locked_suits,
            run=_run(after, plan[0], plays) if is_unbeatable else (),
        )

    def _splitter(self, after: View, plan: Plan) -> Splitter:
        """Return the splitter for what a move leaves.

        Cards that the move hands over may come to answer a play, and those that it bombs cannot.
        """
        view = self._view
        handed = cards_of(plan) if view.phase in ("exchange", "give") else []
        bombed = ranks_of(plan)
        not_bombed = [card for card in self._unseen if card.rank not in bombed]
        unseen = (*not_bombed, *handed)
        key = after.revolution, unseen
        if key not in self._splitters:
            longest = max(size for seat, size in enumerate(view.hand_sizes) if seat != view.seat)
            self._splitters[key] = Splitter(after, view.hand, unseen, longest + len(handed))
        return self._splitters[key]


def spent_by(view: View, plan: Plan) -> tuple[Card, ...]:
    """Return the cards that a move takes out of the hand."""
    ranks = ranks_of(plan)
    bombed = [card for card in view.hand if card.rank in ranks]
    return (*cards_of(plan), *bombed)


def _fired(effects: int) -> list[str]:
    """Return the house rules that these bits of `engine.effects` stand for."""
    return [rule for bit, rule in RULE_EFFECTS.items() if effects & bit]


def _takes_effect(rule: str, before: View, after: View) -> bool:
    """Return whether a rule that the play fired changes anything. A lock on a cleared pile does not."""
    if rule in ("suit_lock", "number_lock"):
        return after.pile is not None
    if rule == "jack_back":
        return after.jack_back and not before.jack_back
    if rule in ("five_skip", "equal_skip"):
        # A skip matters only if somebody else could still have played.
        waiting = (seat for seat, is_in in enumerate(before.in_round) if is_in and seat != before.seat)
        return any(before.rules.play_after_pass or not before.passed[seat] for seat in waiting)
    return rule in ("revolution", "nine_reverse") or rule == RULE_OF_PHASE.get(after.phase)


def _possible_answers(after: View) -> tuple[Cards, ...] | None:
    """List what may beat the play that was just made.

    Return None if a gift follows, since the cards that are given could be the answer.
    """
    if after.phase == "give":
        return None
    rivals = [seat for seat, has_passed in enumerate(after.passed) if seat != after.seat and not has_passed]
    if not after.pile or not rivals:
        return ()
    longest = max(after.hand_sizes[seat] for seat in rivals)
    plays = supposing.answers(after, supposing.unseen(after))
    answers = [tuple(sorted(play.cards)) for play in plays if len(play.cards) <= longest]
    return tuple(dict.fromkeys(answers))  # With a Joker, the same cards can make several plays.


def _gone_above(after: View, play: Cards) -> tuple[int, ...]:
    """List the stronger ranks of which no card is left, if no unseen card is stronger than the play."""
    own = min(strength(card, after.reversed) for card in play)
    stronger = {card.rank for card in after.rules.deck if strength(card, after.reversed) > own}
    if any(card.rank in stronger for card in supposing.unseen(after)):
        return ()
    own_ranks = {card.rank for card in (*after.hand, *play)}
    return tuple(sorted(stronger - own_ranks, reverse=True))


def _run(after: View, move: Move, plays: tuple[Play, ...]) -> tuple[Move, ...]:
    """Return the move that won a trick, and then these plays in an order that nobody can stop.

    All but the last must be sure, and the last no foul. If there is no such order, return no moves.
    """

    def keeps_lead(play: Play) -> bool:
        # A revolution on the way would change which of the later ones are sure.
        return play.is_sure and not supposing.effects(after, play.move) & REVOLUTION

    for last in plays:
        others = list(plays)
        others.remove(last)
        if all(map(keeps_lead, others)) and supposing.clean_finish(after, last.cards):
            return (move, *(play.move for play in others), last.move)
    return ()
