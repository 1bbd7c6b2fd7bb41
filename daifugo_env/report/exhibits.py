"""One of a bot's worst decisions: the table as it saw it, and its move beside the best."""

from xml.etree.ElementTree import Element

from ..core.moves import Move
from ..markup.cards import draw_move, with_suits
from ..markup.elements import Content, table, tag
from ..match.describing import counted
from ..match.showing import draw_view
from ..table.coach.ranking import shown
from .mistakes import ranking_of
from .results import Exhibit


def anchor_of(exhibit: Exhibit) -> str:
    """Return the id by which a link leads to this decision."""
    return f"puzzle-{exhibit.mistake.puzzle}"


def draw_exhibit(exhibit: Exhibit) -> Element:
    """Draw the position, the judge's values of the best moves and the bot's, and the coach's remark."""
    mistake, puzzle, scores = exhibit
    moves = [option.plan[0] for option in shown(ranking_of(puzzle), played=(mistake.move,))]
    header = ["Move", "Value", "Bot's score"] if scores else ["Move", "Value"]
    left_out = len(puzzle.points) - len(moves)
    verdict = tag(
        "",
        tag("p", *with_suits(mistake.remark)) if mistake.remark else None,
        table(header, [_row(exhibit, move) for move in moves]),
        tag("small.quiet", f"And {counted(left_out, 'other move')}.") if left_out else None,
    )
    heading = tag(
        "header",
        tag("h3", mistake.kind.name),
        tag("b.cost", f"loses {mistake.loss:.2f}"),
        tag("small.quiet", f"puzzle {mistake.puzzle}"),
    )
    return tag("article", heading, draw_view(puzzle.view, mistake.move.cards), verdict, id=anchor_of(exhibit))


def _row(exhibit: Exhibit, move: Move) -> list[Content]:
    mistake, puzzle, scores = exhibit
    label = tag(".move", draw_move(move))
    if move == mistake.move:
        label.append(tag("span.mark.chosen", "played"))
    elif not puzzle.loss(move):
        label.append(tag("span.mark", "best"))
    value = tag("span", _signed(puzzle.points[move]), tag("small.quiet", f" ± {puzzle.errors[move]:.2f}"))
    return [label, value, _signed(scores[move])] if scores else [label, value]


def _signed(number: float) -> str:
    return f"{number:+z.2f}".replace("-", "−")
