"""A position in plain ASCII, for a person or a language model. It reads nothing but a view."""

from collections.abc import Iterable, Iterator, Sequence

from ..core.actions import PASS
from ..core.cards import RANK_LETTERS, THREE, TWO, from_bits, write_cards
from ..core.moves import move_of
from ..engine.bits import suits_at
from ..engine.knowledge import unseen_by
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
from ..engine.state import NO_PLACE, fields_of
from .events import Event
from .position import Position
from .summary import deck_ranks, in_brief
from .view import View

_TASKS = {
    "exchange": "return cards to {to}, one at a time: {left} more",
    "give": "give cards to {to}, one at a time: up to {left} more, or pass to stop",
    "discard": "discard cards, one at a time: up to {left} more, or pass to stop",
    "bomb": "name ranks to bomb, one at a time: up to {left} more, or pass to stop",
}


def describe_view(view: View, list_moves: bool = True) -> str:
    """All that the seat knows. With `list_moves`, the legal moves too, if it is to move."""
    if not isinstance(view, View):
        raise TypeError(f"describe_view takes a View, as from game.view(seat), not a {type(view).__name__}")
    names = _names(view)
    names[view.seat] = "you"
    unseen = from_bits(int(unseen_by(fields_of(view._row), view.seat)))
    lines = [
        f"Daifugo, {in_brief(view.rules)}. You are player {view.seat}.",
        *_match_lines(view, names),
        *_round_so_far(view, names),
        f"Unseen cards: {write_cards(unseen) or 'none'}",
        *_table_lines(view, names),
        f"Your hand: {write_cards(view.hand) or 'empty'}",
    ]
    if list_moves and (moves := view.legal_moves()):
        lines.append(f"Your legal moves: {', '.join(map(str, moves))}")
    return _capitalised(lines)


def describe_table(position: Position) -> str:
    """What everybody knows, without the round's history."""
    names = _names(position)
    return _capitalised([*_match_lines(position, names), *_table_lines(position, names)])


def _names(position: Position) -> list[str]:
    return [f"player {seat}" for seat in range(position.rules.players)]


def _capitalised(lines: Iterable[str]) -> str:
    return "\n".join(line[0].upper() + line[1:] for line in lines)


def _match_lines(position: Position, names: Sequence[str]) -> Iterator[str]:
    yield f"Round {position.round + 1} of {position.rules.rounds}."
    for number, order in enumerate(position.orders, 1):
        yield f"Round {number} ended, first to last: {', '.join(names[seat] for seat in order)}."


def _round_so_far(view: View, names: Sequence[str]) -> list[str]:
    """A line for the exchange, and one for each trick."""
    fields = (KIND_BITS, SEAT_BITS, ACTION_BITS, TO_BITS, PILE_BITS)
    columns = (read_field(view._log, bits).tolist() for bits in fields)
    exchange: list[str] = []
    tricks: list[list[str]] = []
    has_play = True  # whether the last trick has one: under UECda's rules, leaders may pass
    for index, seat, action, to, pile in zip(*columns, strict=True):
        kind, move = TURN_KINDS[index], None if action == UNSEEN_CARD else move_of(action)
        if kind in ("play", "pass"):
            if pile == PASS and has_play:
                tricks.append([])
            has_play = pile != PASS or kind == "play"
        event = Event(kind, seat, move, move.cards if move else (None,), to - 1 if to else None)
        (tricks[-1] if tricks else exchange).append(
            f"{names[seat]} stopped" if kind == "stop" else event.describe(names)
        )
    labelled = {"Exchange": exchange} | {f"Trick {number}": turns for number, turns in enumerate(tricks, 1)}
    return [f"{label}: {'; '.join(turns)}." for label, turns in labelled.items() if turns]


def _table_lines(position: Position, names: Sequence[str]) -> Iterator[str]:
    rules, state = position.rules, fields_of(position._row)
    for seat, name in enumerate(names):
        facts = [_count(position.hand_sizes[seat], "card"), _count(position.scores[seat], "point")]
        if state.titles[seat] != NO_PLACE:
            facts.append(f"the {rules.titles[state.titles[seat]]}")
        if (place := position.places[seat]) is not None:
            facts.append(f"finished in place {place + 1}")
        elif not position.in_round[seat]:
            facts.append("dethroned")
        elif position.passed[seat]:
            facts.append("out of this trick")
        yield f"{name}: {', '.join(facts)}."
    if position.turn is None:
        yield "The match is over."
        return
    order = deck_ranks(rules)[:: -1 if position.reversed else 1]
    yield f"Weak to strong now: {_ranks(order)}{' JK' * bool(rules.jokers)}"
    yield from _flags(position)
    owner = position.pile_owner
    yield "Pile: empty" if owner is None else f"Pile: {position.pile}, played by {names[owner]}"
    task = _TASKS.get(position.phase, "lead" if owner is None else "beat the pile or pass")
    task = task.format(to=names[position.receiver or 0], left=position.picks_left)
    yield f"To move: {names[position.turn]}, to {task}."


def _flags(position: Position) -> list[str]:
    state = fields_of(position._row)
    named = [rank for rank in range(THREE, TWO + 1) if suits_at(state.named, rank)]
    flags = {
        "A revolution is in force.": position.revolution,
        "Jack back is in force.": position.jack_back,
        f"The suits are locked to {' and '.join(position.locked_suits)}.": position.locked,
        "The numbers are locked.": position.number_locked,
        "Play goes down the seat numbers.": position.direction < 0,
        f"Ranks bombed in this round: {_ranks(position.bombed_ranks)}": position.bombed_ranks,
        f"Ranks named by this bomb: {_ranks(named)}": named,
        "The play on the pile will skip a player.": state.skips,
        "It is a foul if the mover's hand ends up empty now.": state.fouling,
        f"Passes in a row: {state.passes}": position.rules.uecda and state.passes,
    }
    return [text for text, holds in flags.items() if holds]


def _ranks(ranks: Iterable[int]) -> str:
    return " ".join(RANK_LETTERS[rank] for rank in ranks)


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
