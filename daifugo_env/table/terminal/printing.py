"""What the terminal game and `daifugo review` print: positions, standings, hints, reviews and waits."""

import os
import shutil
from collections.abc import Sequence
from typing import TextIO

from rich.cells import cell_len, set_cell_size
from rich.console import detect_legacy_windows

from ...core.cards import JOKER, Card, write_cards
from ...core.rules import Rules
from ...match.view import View
from ..coach import remarks
from ..coach.ranking import Ranking, is_same, option_for
from ..coach.review import Review
from ..coach.rounds import Decision, Round
from ..scenes.choice import Choice, Plan
from ..scenes.scene import Scene, Seat, by_strength, third_persons
from ..scenes.standings import Standings
from ..text.language import plural, tr
from ..text.words import EXIT_NAMES, ordinal, rank_face, round_name, sentence, suit_list
from ..text.wrapping import wrap
from ..warmup import warm_up

WIDEST = 110  # The most columns that a line takes, however wide the terminal is.
NARROWEST = 24  # The fewest columns that wrapped text gets.
INDENT_BELOW = 4  # of text that has no room beside its start, and goes under it
WIPE = "\x1b[H\x1b[2J\x1b[3J"  # Go to the top, clear the screen, and clear what has scrolled off it.
UNNOTICED_SECONDS = 1  # A shorter wait than this is not announced.


def wipe() -> None:
    """Clear the screen, and what has scrolled off it."""
    if detect_legacy_windows():  # Windows' classic console obeys no escape codes.
        print(end="", flush=True)
        os.system("cls")
    else:
        print(WIPE, end="", flush=True)


def wait_until_ready(rules: Rules, steps: int, out: TextIO | None = None) -> None:
    """Wait for this many steps of the warm-up, and announce each that takes long."""
    warmup = warm_up(rules)
    for step in range(1, steps + 1):
        if not warmup.wait(step, UNNOTICED_SECONDS):
            print(tr("Getting ready… ({step}/{steps})", step=step, steps=steps), file=out, flush=True)
            warmup.wait(step)


def print_ranking(
    choice: Choice, ranking: Ranking, figures: bool, played: Plan = (), indent: int = 2
) -> None:
    """Print a ranking's moves as a table, with the coach's notes beneath. An arrow marks the `played` one."""
    said = remarks.remarks_on(choice, ranking, played)
    rows = [_ranking_heading(ranking, figures)]
    for remark in said:
        plan = remark.option.plan
        arrow = ">" if is_same(plan, played) else ""
        cells = [*remark.chances, remark.cost] if figures else [remark.judgement]
        rows.append([arrow, _notation(plan), *cells, remark.briefs[-1]])
    print(*_columns(rows, indent), sep="\n")

    # A review explains the move that was made, and a hint each move. Both say where the best one leads.
    is_hint = not played
    for remark in said:
        is_wanted = is_hint or remark is said[0] or is_same(remark.option.plan, played)
        if is_wanted and remark.note:
            say(f"{_notation(remark.option.plan)} — {remark.note}", indent)
    footnote = remarks.footnote(ranking, figures)
    if is_hint and footnote:
        say(footnote, indent)


def _ranking_heading(ranking: Ranking, figures: bool) -> list[str]:
    chances = ranking[0].places  # A quick look has none.
    if figures and chances:
        places = [ordinal(place) for place in range(1, len(chances) + 1)]
        cells = [*places, tr("pts")]
    else:
        cells = [""]
    return ["", remarks.coach_name(ranking), *cells, ""]


def print_review(review: Review, round: Round, seat: int, figures: bool = True) -> None:
    """Print a line for each of a seat's decisions, and the ranked moves under each mistake.

    All of the decisions must have been judged.
    """
    decisions = round.decisions(seat)
    print(f"\n{round_name(round.index, review.game.rules)}: {review.seats[seat].name}")
    if not decisions:
        say(tr("This seat had no turn."), 2)
        return

    rows = [[tr("Move"), tr("Played"), tr("Expected place") if figures else "", ""]]
    for _, played, number in decisions:
        ranking = review.rankings[number]
        option = option_for(ranking, played)
        sign = remarks.GRADE_SIGNS[option.grade] if option.grade else ""
        place = f"{option.place:.2f}" if figures and option.places else ""
        verdict = remarks.verdict(ranking, played, figures)
        rows.append([str(number - round.before), f"{_notation(played)} {sign}", place, verdict])
    heading, *lines = _columns(rows)
    print(heading)
    for decision, line in zip(decisions, lines, strict=True):
        print(line)
        _print_mistake(review, decision, figures)

    if account := review.account(round, seat):
        print(" ", tr("Points above the table's average:"))
        print(*_columns(remarks.account_rows(account, round.order, seat), indent=4), sep="\n")
    else:
        say(tr(remarks.NO_FIGURES), 2)


def _print_mistake(review: Review, decision: Decision, figures: bool) -> None:
    """Print a decision's position and ranking, if its move is marked or a quick look prefers another."""
    ranking = review.rankings[decision.number]
    option = option_for(ranking, decision.played)
    is_doubted = not option.places and option is not ranking[0]
    if not (option.grade or is_doubted):
        return
    view = decision.view
    position = [f"{tr('Hand:')} {_shown_cards(by_strength(view.hand, view.reversed))}"]
    if view.pile:
        position.append(tr("Pile: {move}", move=view.pile))
    position += _in_force(view)
    say(" · ".join(position), 8)
    print_ranking(Choice(view, third_persons(review.seats)), ranking, figures, decision.played, indent=8)


def print_position(scene: Scene, counter: bool) -> None:
    """Print the seats, what is in force, the pile and the near seat's hand. `counter` adds unseen cards."""
    print()
    print(*_columns([_seat_row(seat) for seat in scene.seats]), sep="\n")
    if facts := _in_force(scene):
        say(f"{tr('In force:')} {tr(', ').join(facts)}", 2)
    if scene.trick:
        owner, move = scene.trick[-1]
        say(tr("Pile: {move} ({name})", move=move, name=scene.names[owner]), 2)
    if counter:
        words = [tr("Unseen:")]
        for rank, count in sorted(scene.unseen.items()):
            face = "JK" if rank == JOKER.rank else rank_face(rank)
            words.append(f"{face}×{count}")
        say(" ".join(words), 2)
    say(f"{tr('Hand:')} {_shown_cards(scene.hand(scene.near_seat))}", 2)


def _seat_row(seat: Seat) -> list[str]:
    if seat.exit:
        state = tr(EXIT_NAMES[seat.exit])
    elif seat.passed:
        state = tr("Passed")
    else:
        state = ""
    cards = plural(len(seat.hand), "card")
    return [seat.name, cards, plural(seat.score, "point"), tr(seat.title or ""), state]


def print_standings(scene: Scene, result: Standings) -> None:
    """Print the results of a round or a match. Those of a round also show the hands that were left."""
    print(f"\n{result.heading}")
    rows = []
    for row in result.rows:
        seat = scene.seats[row.seat]
        gain = "" if row.gain is None else f"+{row.gain}"
        rows.append([ordinal(row.place), seat.name, row.remark, gain, tr("total {score}", score=seat.score)])
    print(*_columns(rows), sep="\n")
    is_of_round = result.rows[0].gain is not None
    if is_of_round:
        for index, seat in enumerate(scene.seats):
            if left := _shown_cards(scene.hand(index)):
                say(sentence(tr("{name} still held {cards}", name=seat.mention, cards=left)))
    for note in result.notes:
        say(note)


def _in_force(now: Scene | View) -> list[str]:
    """List in words all that makes the position differ from plain play."""
    facts = []
    if now.revolution:
        facts.append(tr("revolution"))
    if now.jack_back:
        facts.append(tr("jack back"))
    if now.reversed:
        facts.append(tr("low cards win"))
    if now.locked_suits:
        facts.append(tr("locked to {suits}", suits=suit_list(now.locked_suits)))
    if now.number_locked:
        facts.append(tr("numbers locked"))
    if now.bombed_ranks:
        facts.append(tr("bombed: {ranks}", ranks=" ".join(map(rank_face, now.bombed_ranks))))
    if now.rules.blind:
        facts.append(plural(now.rules.blind, "blind card"))
    if isinstance(now, Scene) and now.direction < 0:
        facts.append(tr("the turn order is reversed"))
    return facts


def _notation(plan: Plan) -> str:
    return ", ".join(map(str, plan))


def _shown_cards(hand: list[Card | None]) -> str:
    return write_cards(card for card in hand if card)


def say(text: str, indent: int = 0) -> None:
    """Print text, wrapped to fit the terminal. Its later lines are indented by two more."""
    print(wrapped(text, " " * indent, indent + 2))


def wrapped(text: str, start: str = "", hang: int = 2) -> str:
    """Break text between words to fit the terminal.

    Args:
        text: The text to break.
        start: What stands before it on the first line. If that leaves too little room, the text goes below.
        hang: How many columns its later lines are indented by.
    """
    width = min(shutil.get_terminal_size((WIDEST, 0)).columns, WIDEST) - 1
    is_cramped = width - cell_len(start) < NARROWEST and cell_len(start + text) > width
    has_room_below = width - INDENT_BELOW >= NARROWEST
    if is_cramped and has_room_below:
        below = wrapped(text, " " * INDENT_BELOW, INDENT_BELOW)
        return f"{start.rstrip()}\n{below}"
    margin = max(cell_len(start), hang)
    room = max(width - margin, NARROWEST)
    lines = wrap(text, lambda line: cell_len(line) <= room)
    line_break = "\n" + " " * hang
    return (start + line_break.join(lines)).rstrip()


def _columns(rows: Sequence[Sequence[str]], indent: int = 2) -> list[str]:
    """Return each row as text, with the columns lined up. The last is wrapped, and an empty one left out."""
    *padded_columns, _ = zip(*rows, strict=True)
    widths = [max(map(cell_len, column)) for column in padded_columns]
    lines = []
    for *cells, last in rows:
        start = " " * indent
        for cell, width in zip(cells, widths, strict=True):
            if width:
                start += set_cell_size(cell, width + 2)
        lines.append(wrapped(last, start, cell_len(start)))
    return lines
