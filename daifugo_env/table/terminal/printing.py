"""What the terminal game and `daifugo review` print: positions, standings, hints, reviews and waits."""

import os
import shutil
from typing import TextIO

from rich.cells import cell_len, set_cell_size
from rich.console import detect_legacy_windows

from ...core.cards import JOKER, write_cards
from ...core.rules import Rules
from ...match.view import View
from ..coach import remarks
from ..coach.ranking import Ranking, is_same, option_for
from ..coach.review import Review
from ..coach.rounds import Decision, Round
from ..scenes.choice import Choice, Plan
from ..scenes.scene import Scene, by_strength, third_persons
from ..scenes.standings import Standings
from ..text.language import plural, tr
from ..text.words import EXIT_NAMES, ordinal, rank_face, round_name, sentence, suit_list
from ..text.wrapping import wrap
from ..warmup import warm_up

WIDEST, NARROWEST = 110, 24  # columns of a line, and of wrapped text
INDENT_BELOW = 4  # of text that has no room beside its start, and goes under it
WIPE = "\x1b[H\x1b[2J\x1b[3J"
UNNOTICED_SECONDS = 1


def wipe() -> None:
    """The screen, and what has scrolled off it. Windows' classic console obeys no escape codes."""
    is_classic = detect_legacy_windows()
    print(end="" if is_classic else WIPE, flush=True)
    if is_classic:
        os.system("cls")


def wait_until_ready(rules: Rules, steps: int, out: TextIO | None = None) -> None:
    warmup = warm_up(rules)
    for step in range(1, steps + 1):
        if not warmup.wait(step, UNNOTICED_SECONDS):
            print(tr("Getting ready… ({step}/{steps})", step=step, steps=steps), file=out, flush=True)
            warmup.wait(step)


def print_ranking(
    choice: Choice, ranking: Ranking, figures: bool, played: Plan = (), indent: int = 2
) -> None:
    places = [ordinal(place) for place, _ in enumerate(ranking[0].places, 1)] * figures
    rows = [["", remarks.coach_name(ranking), *places, tr("pts") * bool(places), ""]]
    said = remarks.remarks_on(choice, ranking, played)
    for option, chances, cost, judgement, briefs, _ in said:
        cells = [*chances, cost] if figures else [judgement]
        rows.append([">" * is_same(option.plan, played), _notation(option.plan), *cells, briefs[-1]])
    print(*_columns(rows, indent), sep="\n")
    # A review explains the move that was made, and a hint each move. Both say where the best one leads.
    for remark in said:
        is_wanted = not played or remark is said[0] or is_same(remark.option.plan, played)
        if is_wanted and remark.note:
            say(f"{_notation(remark.option.plan)} — {remark.note}", indent)
    if not played and (note := remarks.footnote(ranking, figures)):
        say(note, indent)


def print_review(review: Review, round: Round, seat: int, figures: bool = True) -> None:
    """A line for each decision, and the ranked moves under each mistake. All must have been judged."""
    decisions, rules = round.decisions(seat), review.game.rules
    print(f"\n{round_name(round.index, rules)}: {review.seats[seat].name}")
    if not decisions:
        say(tr("This seat had no turn."), 2)
        return
    rows = [[tr("Move"), tr("Played"), tr("Expected place") * figures, ""]]
    for _, played, number in decisions:
        ranking = review.rankings[number]
        option = option_for(ranking, played)
        move = f"{_notation(played)} {remarks.GRADE_SIGNS.get(option.grade or '', '')}"
        place = f"{option.place:.2f}" * bool(figures and option.places)
        rows.append([str(number - round.before), move, place, remarks.verdict(ranking, played, figures)])
    heading, *lines = _columns(rows)
    print(heading)
    for decision, line in zip(decisions, lines, strict=True):
        print(line)
        _print_mistake(review, decision, figures)
    if account := review.account(round, seat):
        print(" ", tr("Points above the table's average:"))
        print(*_columns([list(row) for row in remarks.account_rows(account, round.order, seat)], 4), sep="\n")
    else:
        say(tr(remarks.NO_FIGURES), 2)


def _print_mistake(review: Review, decision: Decision, figures: bool) -> None:
    ranking = review.rankings[decision.number]
    view, option = decision.view, option_for(ranking, decision.played)
    if not option.grade and (option.places or option is ranking[0]):
        return
    hand = write_cards(filter(None, by_strength(view.hand, view.reversed)))
    pile = [tr("Pile: {move}", move=view.pile)] if view.pile else []
    say(" · ".join([f"{tr('Hand:')} {hand}", *pile, *_in_force(view)]), 8)
    print_ranking(Choice(view, third_persons(review.seats)), ranking, figures, decision.played, indent=8)


def _notation(plan: Plan) -> str:
    return ", ".join(map(str, plan))


def say(text: str, indent: int = 0) -> None:
    print(wrapped(text, " " * indent, indent + 2))


def wrapped(text: str, start: str = "", hang: int = 2) -> str:
    """Broken between words to fit the terminal. It follows `start`, and later lines hang by so much."""
    width = min(shutil.get_terminal_size((WIDEST, 0)).columns, WIDEST) - 1
    is_cramped = width - cell_len(start) < NARROWEST and cell_len(start + text) > width
    has_room_below = width - INDENT_BELOW >= NARROWEST
    if is_cramped and has_room_below:
        below = wrapped(text, " " * INDENT_BELOW, INDENT_BELOW)
        return f"{start.rstrip()}\n{below}"
    room = max(width - max(cell_len(start), hang), NARROWEST)
    return (start + f"\n{' ' * hang}".join(wrap(text, lambda line: cell_len(line) <= room))).rstrip()


def _columns(rows: list[list[str]], indent: int = 2) -> list[str]:
    """The last column is wrapped."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    starts = (
        " " * indent
        + "".join(
            set_cell_size(text, width + 2) for text, width in zip(row, widths[:-1], strict=False) if width
        )
        for row in rows
    )
    return [wrapped(row[-1], start, cell_len(start)) for row, start in zip(rows, starts, strict=True)]


def _in_force(now: Scene | View) -> list[str]:
    facts = {
        tr("revolution"): now.revolution,
        tr("jack back"): now.jack_back,
        tr("low cards win"): now.reversed,
        tr("locked to {suits}", suits=suit_list(now.locked_suits or [""])): now.locked_suits,
        tr("numbers locked"): now.number_locked,
        tr("bombed: {ranks}", ranks=" ".join(map(rank_face, now.bombed_ranks))): now.bombed_ranks,
        plural(now.rules.blind, "blind card"): now.rules.blind,
        tr("the turn order is reversed"): isinstance(now, Scene) and now.direction < 0,
    }
    return [fact for fact, holds in facts.items() if holds]


def print_position(scene: Scene, counter: bool) -> None:
    print()
    rows = []
    for seat in scene.seats:
        state = tr(EXIT_NAMES[seat.exit]) if seat.exit else tr("Passed") * seat.passed
        rows.append(
            [
                seat.name,
                plural(len(seat.hand), "card"),
                plural(seat.score, "point"),
                tr(seat.title or ""),
                state,
            ]
        )
    print(*_columns(rows), sep="\n")
    if facts := _in_force(scene):
        say(f"{tr('In force:')} {tr(', ').join(facts)}", 2)
    if scene.trick:
        owner, move = scene.trick[-1]
        say(tr("Pile: {move} ({name})", move=move, name=scene.names[owner]), 2)
    if counter:
        counts = (
            f"{'JK' if rank == JOKER.rank else rank_face(rank)}×{n}"
            for rank, n in sorted(scene.unseen.items())
        )
        say(" ".join([tr("Unseen:"), *counts]), 2)
    say(f"{tr('Hand:')} {write_cards(filter(None, scene.hand(scene.near_seat)))}", 2)


def print_standings(scene: Scene, result: Standings) -> None:
    print(f"\n{result.heading}")
    rows = []
    for row in result.rows:
        seat, gain = scene.seats[row.seat], "" if row.gain is None else f"+{row.gain}"
        rows.append([ordinal(row.place), seat.name, row.remark, gain, tr("total {score}", score=seat.score)])
    print(*_columns(rows), sep="\n")
    for index, seat in enumerate(scene.seats):
        if left := write_cards(filter(None, scene.hand(index))) * (result.rows[0].gain is not None):
            say(sentence(tr("{name} still held {cards}", name=seat.mention, cards=left)))
    for note in result.notes:
        say(note)
