"""The kinds of mistake, in the players' words, and the kind that an answer to a puzzle is of."""

from typing import NamedTuple

from ..core.moves import Move
from ..puzzles import Puzzle
from ..table.coach import wording
from ..table.coach.ranking import CLEAR, GRADES, Option, Ranking, option_for
from ..table.coach.reasons import Comparison
from ..table.scenes.choice import Choice
from ..table.text.words import sentence


class Kind(NamedTuple):
    """A kind of mistake, as the page names and explains it."""

    name: str
    meaning: str
    reasons: tuple[str, ...] = ()  # those of the coach's reasons that count as this kind


GOING_OUT = Kind(
    "Misses going out",
    "It could empty its hand, at once or by plays that nobody can stop.",
    ("stays_in", "misses_run"),
)
HOUSE_RULE = Kind(
    "Misuses a house rule",
    "A foul, a revolution that hurts it, or a revolution, gift, discard or bomb that it misses.",
    ("foul", "only_fouls", "bad_revolution", "misses_revolution", "misses_shedding"),
)
PASSES = Kind("Passes when it should play", "It stays out of a trick in which it has a good play.")
TOP_CARD = Kind(
    "Spends a top card early",
    "It parts with a Joker, a sure lead, or a stronger card than it needs to.",
    ("spends_joker", "spends_sure_lead", "spends_strength"),
)
BREAKS = Kind(
    "Breaks a set", "It takes cards out of a pair, a set or a straight.", ("breaks_up", "breaks_sure_lead")
)
EASY_TO_BEAT = Kind(
    "Plays what is easy to beat",
    "It risks a trick that it could win, or lets an opponent go out.",
    ("lets_out", "misses_lead", "easily_beaten", "weakest_first"),
)
WRONG_CARDS = Kind(
    "Sheds the wrong cards",
    "It keeps weak cards, or a hand that takes more plays to empty.",
    ("keeps_weak", "more_plays", "wrong_shape"),
)
PLAYS = Kind("Plays when it should pass", "Passing is the only good move, and no other kind fits.")
UNEXPLAINED = Kind("No reason found", "A clear mistake, of none of the kinds above.")
SLIGHT = Kind(
    "Too slight to call",
    f"Behind by under {min(GRADES.values())} points, or by no more than {CLEAR} standard errors.",
)

NAMED = (GOING_OUT, HOUSE_RULE, PASSES, TOP_CARD, BREAKS, EASY_TO_BEAT, WRONG_CARDS, PLAYS)
UNNAMED = (UNEXPLAINED, SLIGHT)
_BY_REASON = {reason: kind for kind in NAMED for reason in kind.reasons} | {"gives_up_trick": PASSES}


class Mistake(NamedTuple):
    """An answer that lost points."""

    puzzle: int  # its number in the set
    move: Move
    loss: float
    kind: Kind
    remark: str = ""  # what the coach says of it to the player, if it finds a reason


def ranking_of(puzzle: Puzzle) -> Ranking:
    """Return a puzzle's moves as the coach takes them, the best first."""
    moves = sorted(puzzle.points, key=puzzle.loss)
    return tuple(Option((move,), loss=puzzle.loss(move), error=puzzle.loss_error(move)) for move in moves)


def mistake_in(number: int, puzzle: Puzzle, move: Move) -> Mistake:
    """Return a move that lost points as a `Mistake`, with its kind and the coach's remark on it."""
    ranking = ranking_of(puzzle)
    option = option_for(ranking, (move,))
    if not option.grade:
        return Mistake(number, move, option.loss, SLIGHT)

    view = puzzle.view
    choice = Choice(view, [f"player {seat}" for seat in range(view.rules.players)])
    comparison = Comparison(choice, ranking)
    reason = comparison.reason(option)
    kind = _BY_REASON[reason.kind] if reason else UNEXPLAINED
    if not choice.picking:
        # The coach says what a pass costs, such as a sure trick. The habit to mend is the pass itself.
        if option.plan == choice.passing and kind not in (GOING_OUT, HOUSE_RULE):
            kind = PASSES
        elif not reason and [each.plan for each in comparison.good] == [choice.passing]:
            kind = PLAYS
    if not reason:
        return Mistake(number, move, option.loss, kind)
    remark = f"{sentence(wording.fault(choice, reason))}. {wording.explanation(choice, reason)}"
    return Mistake(number, move, option.loss, kind, remark)
