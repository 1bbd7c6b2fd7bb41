"""A round so far in words, from a view's log: the moves, who went out and who was skipped."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from ..core.actions import PASS
from ..core.moves import move_of
from ..core.rules import Rules
from ..engine.log import (
    ACTION_BITS,
    KIND_BITS,
    PILE_BITS,
    SEAT_BITS,
    TO_BITS,
    TURN_KINDS,
    UNSEEN_CARD,
    read_field,
)
from ..engine.pile import lay
from ..engine.state import NOBODY, blank_row, fields_of
from ..engine.turns import next_to_answer, pass_turn, play_cards
from .events import Event
from .view import View

_SHEDDING = ("play", "give", "discard", "bombed")  # the events that can empty a hand for good


@dataclass
class _Turn:
    """A play or a pass, with all that followed from it before the next."""

    seat: int
    action: int
    pile: int  # the action that it faced
    events: list[Event] = field(default_factory=list)
    left: list[Event] = field(default_factory=list)  # of each player who left the round by it
    skipped: Sequence[int] = ()


class _Table(NamedTuple):
    """The fields of the engine's state that decide whose turn is next."""

    in_round: int
    passed: int
    direction: int


def recount_round(view: View, names: Sequence[str]) -> list[str]:
    """Return a line for the exchange, if there was one, and a line for each trick."""
    exchange, turns = _read_log(view)
    _note_who_left(view, turns)
    if view.rules.five_skip or view.rules.equal_skip:
        # A skip waits for the picks of its play, and none follows the match's last.
        _note_skips(view, turns if view.phase == "play" else turns[:-1])
    parts = {"Exchange": [event.describe(names) for event in exchange]}
    for number, trick in enumerate(_tricks(turns), 1):
        parts[f"Trick {number}"] = [clause for turn in trick for clause in _clauses(turn, names)]
    return [f"{label}: {'; '.join(clauses)}." for label, clauses in parts.items() if clauses]


def _read_log(view: View) -> tuple[list[Event], list[_Turn]]:
    """Return the events of the exchange, and the turns after it."""
    fields = (KIND_BITS, SEAT_BITS, ACTION_BITS, TO_BITS, PILE_BITS)
    columns = (read_field(view._log, bits).tolist() for bits in fields)
    exchange: list[Event] = []
    turns: list[_Turn] = []
    for index, seat, action, to, pile in zip(*columns, strict=True):
        kind = TURN_KINDS[index]
        if kind in ("play", "pass"):
            turns.append(_Turn(seat, action, pile))
        move = None if action == UNSEEN_CARD else move_of(action)
        events = turns[-1].events if turns else exchange
        events.append(Event(kind, seat, move, move.cards if move else (None,), to - 1 if to else None))
    return exchange, turns


def _note_who_left(view: View, turns: Sequence[_Turn]) -> None:
    """Put each finished player at the turn that took their last card, and a dethroning after the winner."""
    state = fields_of(view._row)
    last_shed = {event.seat: turn for turn in turns for event in turn.events if event.kind in _SHEDDING}
    places = {seat: place for seat, place in enumerate(view.places) if place is not None}
    for seat in sorted(places, key=places.__getitem__):
        if view.hand_sizes[seat] or seat == state.dethroned:
            continue
        left = last_shed[seat].left
        if places[seat] >= view.rules.players - state.foulers:
            left.insert(0, Event("foul", seat))  # Only the mover can foul, and they go out first.
        else:
            left.append(Event("out", seat))
        if places[seat] == 0 and state.dethroned != NOBODY:
            left.append(Event("dethroned", int(state.dethroned)))


def _note_skips(view: View, turns: Sequence[_Turn]) -> None:
    """Note whom each play skipped, which the log does not hold."""
    table = _Table(in_round=(1 << view.rules.players) - 1, passed=0, direction=1)
    for turn in turns:
        leaving = sum(1 << event.seat for event in turn.left if event.seat is not None)
        table = table._replace(in_round=table.in_round & ~leaving)
        table, turn.skipped = _replayed(view.rules, table, turn.seat, turn.action, turn.pile)


@lru_cache(maxsize=4096)  # Each view of a round repeats the turns of the one before.
def _replayed(rules: Rules, table: _Table, seat: int, action: int, pile: int) -> tuple[_Table, Sequence[int]]:
    """Have the engine make a turn again, with no hands. Return the table after it, and whom it skipped."""
    state = fields_of(blank_row(rules))
    if pile != PASS:
        lay(state, pile)
        state.passed = table.passed
    state.in_round = table.in_round
    state.direction = table.direction
    state.turn = seat
    if action == PASS:
        pass_turn(state)
    else:
        play_cards(state, action)
    seats = [int(next_to_answer(state, skips)) for skips in range(state.skips)]
    after = _Table(table.in_round, int(state.passed), int(state.direction))
    return after, tuple(each for each in seats if each != NOBODY)


def _tricks(turns: Sequence[_Turn]) -> list[list[_Turn]]:
    tricks: list[list[_Turn]] = []
    has_play = True  # whether the last trick has one: under UECda's rules, leaders may pass
    for turn in turns:
        if turn.pile == PASS and has_play:
            tricks.append([])
        has_play = turn.pile != PASS or turn.action != PASS
        tricks[-1].append(turn)
    return tricks


def _clauses(turn: _Turn, names: Sequence[str]) -> Iterator[str]:
    for event in (*turn.events, *turn.left):
        yield f"{names[turn.seat]} stopped" if event.kind == "stop" else event.describe(names)
    for seat in turn.skipped:
        yield f"{names[seat]} got skipped"
