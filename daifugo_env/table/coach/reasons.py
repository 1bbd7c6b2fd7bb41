"""What can truly be said of a move from its seat's view, wherever the hidden cards lie."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...core.cards import Card
from ...engine.effects import CUTS, REVOLUTION, RULE_EFFECTS
from ...match.internal import advance
from ...match.view import View
from ..scenes import supposing
from ..scenes.choice import Choice, Plan, cards_of, ranks_of
from ..scenes.scene import RULE_OF_PHASE, by_strength

FEW = 4  # the most cards that the answers to a play may have between them, if they are to be named
Group = tuple[Card, ...]


class Reason(NamedTuple):
    kind: str
    groups: tuple[Group, ...] = ()  # the cards that it is about
    rule: str = ""  # the house rule that it is about, as a field of `Rules`
    suits: tuple[str, ...] = ()


def reasons(choice: Choice, plan: Plan, rivals: Sequence[Plan] = ()) -> Iterator[Reason]:
    """The weightiest first, and at least one. What a move keeps is told only if one of `rivals` does not."""
    view, spent = choice.view, spent_by(choice.view, plan)
    left = tuple((Counter(view.hand) - Counter(spent)).elements())
    if choice.forced or not left:
        yield Reason("forced" if choice.forced else "foul" if choice.fouls(plan) else "out")
        return
    game = choice.after(plan[:-1])
    effects = advance(game, plan[-1])
    # After a bomb the imagined deal may have ended the round, so only a play's outcome is read from it.
    after = view if choice.picking else game.view(view.seat)
    if spent and choice.leaves_only_fouls(plan):
        yield Reason("only_fouls", (left,))
    answers = _possible_answers(after) if spent and not choice.picking else None
    if answers == ():
        yield Reason("cuts", rule=_fired(effects & CUTS)[0]) if effects & CUTS else Reason("unanswerable")
    yield from _about_rules(view, after, effects, spent)
    if spent and after.round == view.round and supposing.goes_out_at_once(after, left):
        yield Reason("one_play_left")
    others = [spent_by(view, rival) for rival in rivals]
    groups = _groups(view)
    yield from _about_groups(groups, spent, others)
    if not (view.jack_back or effects & REVOLUTION):
        yield from _about_ends(view, spent, others)
    if answers and sum(map(len, answers)) <= FEW:
        yield Reason("few_answers", answers)
    if spent and groups and not any(_breaks(spent, group) for group in groups):
        yield Reason("loose")
    if answers and len(answers) > FEW and all(len(answer) == 1 for answer in answers):
        yield Reason("answers", (tuple(card for card in supposing.unseen(view) if (card,) in answers),))
    if hit := tuple(card for card in supposing.unseen(view) if card.rank in ranks_of(plan)):
        yield Reason("bombs", (hit,))
    yield Reason("leaves", (left,)) if spent else Reason("spends_nothing")


def shortcomings(choice: Choice, plan: Plan, best: Plan) -> Iterator[Reason]:
    """What the best move does and this one does not, or spares and this one does not."""
    view, own = choice.view, {reason.kind for reason in reasons(choice, plan)}
    spent, better = Counter(spent_by(view, plan)), Counter(spent_by(view, best))
    for merit in reasons(choice, best):
        if merit.kind == "out" and "out" not in own:
            yield Reason("stays_in")
        elif merit.kind in ("cuts", "unanswerable") and own.isdisjoint(("cuts", "unanswerable", "out")):
            yield Reason("misses_lead", (tuple(better.elements()),))
        elif merit.rule and merit.kind not in own:
            yield Reason("misses_rule", rule=merit.rule)
    differences = [
        Reason(kind, (tuple(cards.elements()),))
        for kind, cards in (("uses", spent - better), ("holds", better - spent))
        if cards
    ]
    # Spending a card is the fault only if it is stronger than the one that stays.
    order = by_strength(tuple(card for each in differences for card in each.groups[0]), view.reversed)
    yield from sorted(differences, key=lambda each: order[-1] not in each.groups[0])


def spent_by(view: View, plan: Plan) -> Group:
    """What it takes out of the hand."""
    return (*cards_of(plan), *(card for card in view.hand if card.rank in ranks_of(plan)))


def _fired(effects: int) -> list[str]:
    return [rule for bit, rule in RULE_EFFECTS.items() if effects & bit]


def _about_rules(view: View, after: View, effects: int, spent: Group) -> Iterator[Reason]:
    """Those that the play fires. The trick's own count for nothing if the pile has cleared."""
    for rule in _fired(effects & ~CUTS) if after is not view else ():
        if rule in ("revolution", "nine_reverse", "five_skip", "equal_skip"):
            yield Reason(rule, rule=rule)
        elif after.pile and rule in ("suit_lock", "number_lock"):
            yield Reason(rule, rule=rule, suits=after.locked_suits)
        elif after.jack_back and not view.jack_back and rule == "jack_back":
            yield Reason(rule, rule=rule)
        elif rule == RULE_OF_PHASE.get(after.phase):
            yield Reason(rule, (spent,), rule)


def _possible_answers(after: View) -> tuple[Group, ...] | None:
    """To the play that was just made. None if a gift follows it, which could be the answer."""
    if after.phase == "give":
        return None
    sizes = [
        size
        for seat, size in enumerate(after.hand_sizes)
        if seat != after.seat and after.pile and not after.passed[seat]
    ]
    plays = supposing.answers(after, supposing.unseen(after)) if sizes else []
    return tuple(dict.fromkeys(tuple(sorted(play.cards)) for play in plays if len(play.cards) <= max(sizes)))


def _groups(view: View) -> list[Group]:
    """The hand's whole sets and straights that need no Joker, the longest first."""
    real = [card for card in view.hand if not card.is_joker]
    plays = sorted((play.cards for play in supposing.leads(view, real) if play.cards[1:]), key=len)[::-1]
    return [play for play in plays if not any(set(play) < set(other) for other in plays)]


def _breaks(cards: Group, group: Group) -> bool:
    return 0 < len(set(group) & set(cards)) < len(group)


def _about_groups(groups: list[Group], spent: Group, others: list[Group]) -> Iterator[Reason]:
    broken = [group for group in groups if _breaks(spent, group)]
    untouched = [group for group in groups if set(group).isdisjoint(spent)]
    kept = [group for group in untouched if any(_breaks(cards, group) for cards in others)]
    yield from (Reason("breaks", (group,)) for group in broken[:1])
    yield from (Reason("keeps", (group,)) for group in kept[:1])


def _about_ends(view: View, spent: Group, others: list[Group]) -> Iterator[Reason]:
    """The hand's weakest and strongest ranks."""
    hand = list(filter(None, by_strength(view.hand, view.reversed)))
    weakest, strongest = (tuple(card for card in hand if card.rank == hand[end].rank) for end in (0, -1))
    if weakest == strongest:
        return
    if set(weakest) <= set(spent):
        yield Reason("sheds_weakest", (weakest,))
    if used := tuple(card for card in spent if card in strongest):
        yield Reason("spends_strongest", (used,))
    elif any(not set(strongest).isdisjoint(cards) for cards in others):
        yield Reason("saves_strongest", (strongest,))
