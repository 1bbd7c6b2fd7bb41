"""What the coach says, for the window and the terminal alike."""

from collections.abc import Iterator
from typing import NamedTuple

from ...core.cards import SUIT_NAMES, write_cards
from ...core.moves import rank_name
from ..scenes.choice import Choice, Plan
from ..text.glossary import HOUSE_RULES
from ..text.language import mark, plural, tr
from ..text.words import either, ordinal, rule_name, sentence, suit_list
from .ranking import Option, Ranking, option_for
from .reasons import Group, Reason, reasons, shortcomings
from .review import Account

FOULS = ("foul", "only_fouls")  # which are told even of the best move
DRAWBACKS = (*FOULS, "breaks", "spends_strongest")
PLAIN_FACTS = ("leaves", "spends_nothing")  # told only if there is nothing else
GRADE_NAMES = {"inaccuracy": mark("Inaccuracy"), "mistake": mark("Mistake"), "blunder": mark("Blunder")}
VERDICTS = {
    None: mark("Nearly as good as the best move."),
    "inaccuracy": mark("An inaccuracy: there was a better move."),
    "mistake": mark("A mistake: it may well cost you a place."),
    "blunder": mark("A blunder: it is apt to cost you a whole place."),
}
GRADE_SIGNS = {"inaccuracy": "?!", "mistake": "?", "blunder": "??"}
NO_FIGURES = mark("This is a first look. The full analysis is still getting ready.")
REASONS = {
    "forced": mark("nothing else is legal"),
    "foul": mark("it is a forbidden finish"),
    "out": mark("empties your hand"),
    "only_fouls": mark("leaves only {cards} to finish on"),
    "cuts": mark("{rule}: clears the pile"),
    "unanswerable": mark("nobody can answer it"),
    "one_play_left": mark("the rest goes in one play"),
    "revolution": mark("a revolution turns the order over"),
    "jack_back": mark("jack back turns this trick over"),
    "seven_give": mark("7-give lets you give {count} away"),
    "ten_discard": mark("10-discard lets you drop {count}"),
    "queen_bomber": mark("the bomber lets you name {ranks}"),
    "five_skip": mark("5-skip skips a turn"),
    "equal_skip": mark("the equal rank skips a turn"),
    "nine_reverse": mark("9-reverse turns the play round"),
    "breaks": mark("breaks up your {group}"),
    "keeps": mark("keeps your {group}"),
    "sheds_weakest": mark("sheds your weakest rank"),
    "spends_strongest": mark("spends your {cards}"),
    "saves_strongest": mark("saves your {cards}"),
    "few_answers": mark("only {cards} can answer it"),
    "loose": mark("breaks nothing up"),
    "answers": mark("{count} that you have not seen can answer it"),
    "suit_lock": mark("locks the pile to {suits}"),
    "number_lock": mark("locks the numbers"),
    "bombs": mark("names {count} that you have not seen"),
    "leaves": mark("leaves you {count}"),
    "spends_nothing": mark("keeps your hand as it is"),
}
SHORTCOMINGS = {
    "stays_in": mark("misses going out"),
    "misses_lead": mark("gives up a sure lead with {cards}"),
    "misses_rule": mark("misses the {rule}"),
    "uses": mark("uses up your {cards}"),
    "holds": mark("leaves your {cards} to get rid of"),
}


class Remark(NamedTuple):
    """One move of a ranking, in words."""

    option: Option
    chances: list[str]
    cost: str
    judgement: str  # the cost in words
    reasons: list[str]  # the weightiest alone, and then with the next


def remarks_on(choice: Choice, ranking: Ranking) -> list[Remark]:
    return [
        Remark(option, [f"{chance:.0%}" for chance in option.places], *_costs(option, ranking), why)
        for option, why in zip(ranking, _whys(choice, ranking), strict=True)
    ]


def coach_name(ranking: Ranking) -> str:
    return tr("Expert") if ranking[0].places else tr("First look")


def footnote(ranking: Ranking, figures: bool) -> str:
    if not ranking[0].places:
        return tr(NO_FIGURES)
    close = figures and any(not option.is_worse for option in ranking[1:])
    return tr("A close move cannot be told from the best.") if close else ""


def verdict(ranking: Ranking, played: Plan, figures: bool) -> str:
    option = option_for(ranking, played)
    if len(ranking) == 1:
        return tr("There was no real choice.")
    if not option.places:
        return (
            tr("At a first look, the best move.")
            if option is ranking[0]
            else tr("At a first look, another move is better.")
        )
    if option.wins:
        return tr("A forced win.")
    if not option.is_worse:
        return (
            tr("The best move.") if option is ranking[0] else tr("Too close to the best move to tell apart.")
        )
    if not figures:
        return tr(VERDICTS[option.grade])
    return tr(
        "{grade}: it costs {loss:.2f} ± {error:.2f} points.",
        grade=tr(GRADE_NAMES[option.grade]) if option.grade else tr("Nearly as good"),
        loss=option.loss,
        error=option.error,
    )


def account_rows(account: Account, order: list[int] | None, seat: int) -> list[tuple[str, str]]:
    """Rounded first, so that the figures add up as they are shown."""
    deal, mistakes = round(account.deal, 2), round(account.mistakes, 2)
    rows = [(tr("Luck of the deal"), deal), (tr("Mistakes"), mistakes)]
    if order and account.result is not None:
        rows.append((tr("Later luck, and the others' play"), account.result - deal - mistakes))
        rows.append((tr("Result: {place}", place=ordinal(order.index(seat) + 1)), account.result))
    return [(label, signed(points)) for label, points in rows]


def signed(points: float) -> str:
    return f"{points:+.2f}".replace("-", "−") if round(points, 2) else "0.00"


def _costs(option: Option, ranking: Ranking) -> tuple[str, str]:
    """In points, and in words."""
    if not option.places:
        return "", ""
    if not option.is_worse:
        points, words = (tr("best"), tr("Best")) if option is ranking[0] else (tr("close"), tr("As good"))
        return points, tr("Forced win") if option.wins else words
    return signed(-option.loss), tr(GRADE_NAMES[option.grade]) if option.grade else tr("Nearly as good")


def _whys(choice: Choice, ranking: Ranking) -> Iterator[list[str]]:
    """Each move opens with something of its own: a good one with a merit, and a worse one with a fault."""
    plans, said = [option.plan for option in ranking], set()
    facts = [list(reasons(choice, plan, plans)) for plan in plans]
    for option, own in zip(ranking, facts, strict=True):
        own = [reason for reason in own if reason.kind not in PLAIN_FACTS] or own
        own.sort(key=lambda reason: (all(reason in each for each in facts), not reason.rule))
        own.sort(key=lambda reason: 0 if reason.kind in FOULS else 2 if reason.kind in DRAWBACKS else 1)
        if option.is_worse:
            faults = [reason for reason in own if reason.kind in DRAWBACKS and reason not in facts[0]]
            texts = [tr("misses a forced win")] * ranking[0].wins
            texts += [_say(each) for each in (*faults, *shortcomings(choice, option.plan, plans[0]))]
            texts.append(tr("does less well than {move}", move=choice.name(plans[0])))
            others = [_say(each) for each in own if each.kind not in (*DRAWBACKS, *PLAIN_FACTS)]
        else:
            others = [_say(reason) for reason in own]
            texts = [*others, *map(_say, shortcomings(choice, option.plan, plans[0]))]
        first = next((text for text in texts if text not in said), texts[0])
        said.add(first)
        both = tr("{other}, but {one}") if option.is_worse else tr("{one}; {other}")
        longer = [both.format(one=first, other=other) for other in others if other != first]
        yield [sentence(text) for text in (first, *longer[:1])]


def _say(reason: Reason) -> str:
    group = reason.groups[0] if reason.groups else ()
    return tr(
        (REASONS | SHORTCOMINGS)[reason.kind],
        cards=either([write_cards(group) for group in reason.groups or [()]]),
        group=group and _group_name(group),
        count=plural(len(group), "card"),
        ranks=plural(len(group), "rank"),
        rule=reason.rule and rule_name(HOUSE_RULES[reason.rule]),
        suits=reason.suits and suit_list(reason.suits),
    )


def _group_name(group: Group) -> str:
    if group[0].rank != group[-1].rank:
        return tr("straight in {suit}", suit=tr(SUIT_NAMES[group[0].suit]))
    rank = "" if group[0].is_joker else tr(rank_name(group[0].rank))
    return tr("pair of {rank}s", rank=rank) if len(group) == 2 else tr("set of {rank}s", rank=rank)
