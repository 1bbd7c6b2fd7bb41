"""What the coach says, for the window and the terminal alike."""

from typing import NamedTuple

from ..scenes.choice import Choice, Plan
from ..text.language import mark, tr
from ..text.words import joined, ordinal, sentence
from . import wording
from .ranking import Option, Ranking, option_for, shown
from .reasons import Comparison
from .review import Account

GRADE_NAMES = {"inaccuracy": mark("Inaccuracy"), "mistake": mark("Mistake"), "blunder": mark("Blunder")}
VERDICTS = {
    None: mark("Nearly as good as the best move."),
    "inaccuracy": mark("An inaccuracy: there was a better move."),
    "mistake": mark("A mistake: it may cost you a place."),
    "blunder": mark("A blunder: it will often cost you a place."),
}
GRADE_SIGNS = {"inaccuracy": "?!", "mistake": "?", "blunder": "??"}
NO_FIGURES = mark("This is only a quick look. The full analysis is not ready yet.")


class Remark(NamedTuple):
    """One move of a ranking, in words."""

    option: Option
    chances: list[str]  # of each place, as percentages
    cost: str  # in points
    judgement: str  # the cost in words
    briefs: list[str]  # to stand beside the move: the weightiest thing, and then a longer form if it has one
    note: str  # whole sentences: why a worse move is worse, or where a good one leads


def remarks_on(choice: Choice, ranking: Ranking, played: Plan = ()) -> list[Remark]:
    """Put the moves that are shown of a ranking into words. The `played` one is always among them."""
    moves = Comparison(choice, ranking)
    remarks = []
    for option in shown(ranking, played):
        chances = [f"{chance:.0%}" for chance in option.places]
        cost, judgement = _costs(option, ranking)
        briefs, note = _on_marked(moves, option) if option.grade else _on_unmarked(moves, option)
        remarks.append(Remark(option, chances, cost, judgement, briefs, note))
    return remarks


def fault_of(choice: Choice, ranking: Ranking, played: Plan) -> str:
    """Say what is wrong with a move, as a nudge towards a better one. Return "" if nothing is found."""
    reason = Comparison(choice, ranking).reason(option_for(ranking, played))
    return tr("This one {fault}.", fault=wording.fault(choice, reason)) if reason else ""


def _on_marked(moves: Comparison, option: Option) -> tuple[list[str], str]:
    """Return a marked move's briefs and note: its fault, if any, and no fact that a good move shares."""
    choice = moves.choice
    shared = {fact for outcome in moves.good for fact in wording.rule_facts(outcome)}
    facts = [fact for fact in wording.rule_facts(moves.outcome(option)) if fact not in shared]
    contrast = wording.contrast(choice, moves.ranking, option)
    reason = moves.reason(option)
    if not reason:
        brief = sentence(facts[0]) if facts else ""
        return [brief], contrast
    fault = wording.fault(choice, reason)
    briefs = [sentence(fault)]
    if facts and reason.kind != "bad_revolution":  # That fault says the fact itself.
        briefs.append(sentence(tr("{other}, but {one}", one=fault, other=facts[0])))
    return briefs, joined([wording.explanation(choice, reason), contrast])


def _on_unmarked(moves: Comparison, option: Option) -> tuple[list[str], str]:
    """Return a good move's briefs and note: what it does, and how it falls short or where it leads."""
    outcome = moves.outcome(option)
    first, *others = wording.facts(moves.choice, outcome)
    briefs = [sentence(first)]
    if others:
        briefs.append(sentence(tr("{one}; {other}", one=first, other=others[0])))
    contrast = wording.contrast(moves.choice, moves.ranking, option) if option.is_worse else ""
    return briefs, contrast or wording.prospects(option, outcome, moves.ranking[0])


def coach_name(ranking: Ranking) -> str:
    """Return the heading that says whether the search or the network made a ranking."""
    return tr("Expert") if ranking[0].places else tr("Quick look")


def footnote(ranking: Ranking, figures: bool) -> str:
    """Return the line that goes under a ranking, or "" if it needs none."""
    if not ranking[0].places:
        return tr(NO_FIGURES)
    shows_close = figures and any(not option.is_worse for option in shown(ranking)[1:])
    return tr("“Close” means too close to the best to call.") if shows_close else ""


def verdict(ranking: Ranking, played: Plan, figures: bool) -> str:
    """Say in one sentence how good the played move was. With `figures`, give a worse move's cost."""
    option = option_for(ranking, played)
    is_best = option is ranking[0]
    if len(shown(ranking, played)) == 1:
        return tr("There was no real choice.")
    if not option.places:
        if is_best:
            return tr("At a quick look, this is the best move.")
        return tr("At a quick look, another move is better.")
    if option.wins:
        return tr("A forced win.")
    if not option.is_worse:
        return tr("The best move.") if is_best else tr("About as good as the best move.")
    if not figures:
        return tr(VERDICTS[option.grade])
    return tr(
        "{grade}: it costs {loss:.2f} ± {error:.2f} points.",
        grade=_grade_name(option),
        loss=option.loss,
        error=option.error,
    )


def account_rows(account: Account, order: list[int] | None, seat: int) -> list[tuple[str, str]]:
    """Return each part of a round's account as a label and its signed points."""
    # They are rounded first, so that the figures add up as they are shown.
    deal = round(account.deal, 2)
    mistakes = round(account.mistakes, 2)
    rows = [(tr("Luck of the deal"), deal), (tr("Lost to errors"), mistakes)]
    if order and account.result is not None:
        rows.append((tr("Later luck, and the others' play"), account.result - deal - mistakes))
        rows.append((tr("Result: {place}", place=ordinal(order.index(seat) + 1)), account.result))
    return [(label, signed(points)) for label, points in rows]


def signed(points: float) -> str:
    """Write points to two decimals, with a plus or a true minus sign. Zero gets neither."""
    return f"{points:+.2f}".replace("-", "−") if round(points, 2) else "0.00"


def _costs(option: Option, ranking: Ranking) -> tuple[str, str]:
    """Return what a move costs, in points and in words. A quick look gives neither."""
    if not option.places:
        return "", ""
    if option.is_worse:
        return signed(-option.loss), _grade_name(option)
    is_best = option is ranking[0]
    points = tr("best") if is_best else tr("close")
    if option.wins:
        return points, tr("Forced win")
    words = tr("Best") if is_best else tr("As good")
    return points, words


def _grade_name(option: Option) -> str:
    """Return the name of a worse move's grade, even if it costs too little to have one."""
    return tr(GRADE_NAMES[option.grade]) if option.grade else tr("Nearly as good")
