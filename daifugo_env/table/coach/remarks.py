"""What the coach says, for the window and the terminal alike."""

from typing import NamedTuple

from ...core.cards import SUIT_NAMES, write_cards
from ...core.moves import rank_name
from ..scenes.choice import Choice, Plan
from ..text.language import mark, plural, tr
from ..text.words import either, ordinal, sentence
from .ranking import Option, Ranking, option_for
from .reasons import Group, Reason, reasons
from .review import Account

DRAWBACKS = ("breaks", "spends_strongest")
PLAIN_FACTS = ("leaves", "spends_nothing")  # told only if there is nothing else
GRADE_NAMES = {"inaccuracy": mark("Inaccuracy"), "mistake": mark("Mistake"), "blunder": mark("Blunder")}
GRADE_SIGNS = {"inaccuracy": "?!", "mistake": "?", "blunder": "??"}
NO_FIGURES = mark("This is a first look. The full analysis is still getting ready.")
REASONS = {
    "forced": mark("nothing else is legal"),
    "foul": mark("it is a forbidden finish"),
    "out": mark("empties your hand"),
    "only_fouls": mark("leaves only {cards} to finish on"),
    "cuts": mark("clears the pile"),
    "unanswerable": mark("nobody can answer it"),
    "one_play_left": mark("the rest goes in one play"),
    "revolution": mark("turns the order over"),
    "breaks": mark("breaks up your {group}"),
    "keeps": mark("keeps your {group}"),
    "sheds_weakest": mark("sheds your weakest rank"),
    "spends_strongest": mark("spends your {cards}"),
    "saves_strongest": mark("saves your {cards}"),
    "few_answers": mark("only {cards} can answer it"),
    "loose": mark("breaks nothing up"),
    "answers": mark("{count} that you have not seen can answer it"),
    "suit_lock": mark("locks the suits"),
    "number_lock": mark("locks the numbers"),
    "bombs": mark("names {count} that you have not seen"),
    "leaves": mark("leaves you {count}"),
    "spends_nothing": mark("keeps your hand as it is"),
}


class Line(NamedTuple):
    """One move of a ranking, in words."""

    option: Option
    chances: list[str]
    cost: str
    reasons: list[str]  # the weightiest alone, and then with the next


def lines(choice: Choice, ranking: Ranking) -> list[Line]:
    plans = [option.plan for option in ranking]
    return [
        Line(
            option,
            [f"{chance:.0%}" for chance in option.places],
            "" if not option.places else tr("best") if option is ranking[0] else _cost(option),
            _why(choice, option, plans),
        )
        for option in ranking
    ]


def coach_name(ranking: Ranking) -> str:
    return tr("Expert") if ranking[0].places else tr("First look")


def footnote(ranking: Ranking) -> str:
    if not ranking[0].places:
        return tr(NO_FIGURES)
    close = any(not option.is_worse for option in ranking[1:])
    return tr("A close move cannot be told from the best.") if close else ""


def verdict(ranking: Ranking, played: Plan) -> str:
    option = option_for(ranking, played)
    if len(ranking) == 1:
        return tr("There was no real choice.")
    if not option.places:
        return (
            tr("At a first look, the best move.")
            if option is ranking[0]
            else tr("At a first look, another move is better.")
        )
    if not option.is_worse:
        return (
            tr("The best move.") if option is ranking[0] else tr("Too close to the best move to tell apart.")
        )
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


def _cost(option: Option) -> str:
    return signed(-option.loss) if option.is_worse else tr("close")


def _why(choice: Choice, option: Option, rivals: list[Plan]) -> list[str]:
    """Of a good move, what speaks for it comes first."""
    found = list(reasons(choice, option.plan, rivals))
    found = [reason for reason in found if reason.kind not in PLAIN_FACTS] or found
    if not option.is_worse:
        found.sort(key=lambda reason: reason.kind in DRAWBACKS)
    first, *others = map(_say, found[:2])
    return [sentence(first), *(sentence(tr("{one}; {other}", one=first, other=other)) for other in others)]


def _say(reason: Reason) -> str:
    if not reason.groups:
        return tr(REASONS[reason.kind])
    group, named = reason.groups[0], [write_cards(group) for group in reason.groups]

    return tr(
        REASONS[reason.kind], cards=either(named), group=_group_name(group), count=plural(len(group), "card")
    )


def _group_name(group: Group) -> str:
    if group[0].rank != group[-1].rank:
        return tr("straight in {suit}", suit=tr(SUIT_NAMES[group[0].suit]))
    rank = "" if group[0].is_joker else tr(rank_name(group[0].rank))
    return tr("pair of {rank}s", rank=rank) if len(group) == 2 else tr("set of {rank}s", rank=rank)
