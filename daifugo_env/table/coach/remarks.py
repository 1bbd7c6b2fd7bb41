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
    chances: list[str]
    cost: str
    judgement: str  # the cost in words
    briefs: list[str]  # for beside the move: the weightiest thing alone and then, if there is more, with that
    note: str  # whole sentences: why a worse move is worse, or where a good one leads


def remarks_on(choice: Choice, ranking: Ranking, played: Plan = ()) -> list[Remark]:
    """Put the moves that are shown of a ranking into words. The `played` one is always among them."""
    moves = Comparison(choice, ranking)
    return [
        Remark(
            option,
            [f"{chance:.0%}" for chance in option.places],
            *_costs(option, ranking),
            *(_on_marked(moves, option) if option.grade else _on_unmarked(moves, option)),
        )
        for option in shown(ranking, played)
    ]


def fault_of(choice: Choice, ranking: Ranking, played: Plan) -> str:
    """Say what is wrong with a move, as a nudge towards a better one. Returns "" if nothing is found."""
    reason = Comparison(choice, ranking).reason(option_for(ranking, played))
    return tr("This one {fault}.", fault=wording.fault(choice, reason)) if reason else ""


def _on_marked(moves: Comparison, option: Option) -> tuple[list[str], str]:
    """Give the move's fault, if one is found, and no fact that a good move shares."""
    choice = moves.choice
    shared = {fact for outcome in moves.good for fact in wording.rule_facts(outcome)}
    facts = [fact for fact in wording.rule_facts(moves.outcome(option)) if fact not in shared]
    contrast = wording.contrast(choice, moves.ranking, option)
    if not (reason := moves.reason(option)):
        return [sentence(facts[0]) if facts else ""], contrast
    fault = wording.fault(choice, reason)
    briefs = [fault]
    if facts and reason.kind != "bad_revolution":  # which says the fact itself
        briefs.append(tr("{other}, but {one}", one=fault, other=facts[0]))
    return [*map(sentence, briefs)], joined([wording.explanation(choice, reason), contrast])


def _on_unmarked(moves: Comparison, option: Option) -> tuple[list[str], str]:
    outcome = moves.outcome(option)
    first, *others = wording.facts(moves.choice, outcome)
    briefs = [first, *(tr("{one}; {other}", one=first, other=other) for other in others[:1])]
    contrast = wording.contrast(moves.choice, moves.ranking, option) if option.is_worse else ""
    return [*map(sentence, briefs)], contrast or wording.prospects(option, outcome, moves.ranking[0])


def coach_name(ranking: Ranking) -> str:
    return tr("Expert") if ranking[0].places else tr("Quick look")


def footnote(ranking: Ranking, figures: bool) -> str:
    if not ranking[0].places:
        return tr(NO_FIGURES)
    close = figures and any(not option.is_worse for option in shown(ranking)[1:])
    return tr("“Close” means too close to the best to call.") if close else ""


def verdict(ranking: Ranking, played: Plan, figures: bool) -> str:
    option = option_for(ranking, played)
    if len(shown(ranking, played)) == 1:
        return tr("There was no real choice.")
    if not option.places:
        return (
            tr("At a quick look, this is the best move.")
            if option is ranking[0]
            else tr("At a quick look, another move is better.")
        )
    if option.wins:
        return tr("A forced win.")
    if not option.is_worse:
        return tr("The best move.") if option is ranking[0] else tr("About as good as the best move.")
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
    rows = [(tr("Luck of the deal"), deal), (tr("Lost to errors"), mistakes)]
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
