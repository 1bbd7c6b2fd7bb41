"""A position in plain ASCII, for a person or a language model. It reads nothing but a view."""

from collections.abc import Iterable, Iterator, Sequence

from ..core.cards import RANK_LETTERS, THREE, TWO, from_bits, write_cards
from ..engine.bits import suits_at
from ..engine.knowledge import unseen_by
from ..engine.state import NO_PLACE, NOBODY, fields_of
from .position import Position
from .recounting import recount_round
from .summary import deck_ranks, in_brief
from .view import View

_TASKS = {
    "exchange": "return cards to {to}, one at a time: {left} more",
    "give": "give cards to {to}, one at a time: up to {left} more, or pass to stop",
    "discard": "discard cards, one at a time: up to {left} more, or pass to stop",
    "bomb": "name ranks to bomb, one at a time: up to {left} more, or pass to stop",
}


def describe_view(view: View, list_moves: bool = True) -> str:
    """Return all that a seat knows, as English text.

    Args:
        view: The seat's view.
        list_moves: Whether to end with its legal moves, if it is to move.

    Returns:
        Lines of ASCII: the match, the round so far, the table and the seat's hand.

    Raises:
        TypeError: If it is given a whole game, or anything else but a view.
    """
    if not isinstance(view, View):
        raise TypeError(f"describe_view takes a View, as from game.view(seat), not a {type(view).__name__}")
    names = _names(view)
    names[view.seat] = "you"
    lines = [
        f"Daifugo, {in_brief(view.rules)}. You are player {view.seat}.",
        *_match_lines(view, names),
        *recount_round(view, names),
        _unseen_line(view),
        *_table_lines(view, names),
        f"Your hand: {write_cards(view.hand) or 'empty'}",
    ]
    if list_moves and (moves := view.legal_moves()):
        lines.append(f"Your legal moves: {', '.join(map(str, moves))}")
    return _capitalised(lines)


def describe_table(position: Position) -> str:
    """Return what everybody knows as English text, without the round's history."""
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


def _unseen_line(view: View) -> str:
    """List the cards that the seat neither holds nor has seen leave the game, and say where they may be."""
    state = fields_of(view._row)
    places = ["in the other hands"]
    if view.rules.blind:
        places.append("set aside")
    if state.dethroned != NOBODY:
        places.append("lost with the dethroned hand")
    unseen = from_bits(int(unseen_by(state, view.seat)))
    return f"Unseen cards ({', or '.join(places)}): {write_cards(unseen) or 'none'}"


def _table_lines(position: Position, names: Sequence[str]) -> Iterator[str]:
    rules = position.rules
    state = fields_of(position._row)
    for seat, name in enumerate(names):
        facts = [counted(position.hand_sizes[seat], "card"), counted(position.scores[seat], "point")]
        if state.titles[seat] != NO_PLACE:
            facts.append(f"the {rules.titles[state.titles[seat]]} in the previous round")
        if absence := why_not_playing(position, seat):
            facts.append(absence)
        yield f"{name}: {', '.join(facts)}."
    if position.turn is None:
        yield "The match is over."
        return
    order = sorted(deck_ranks(rules), reverse=position.reversed)
    joker = " JK" if rules.jokers else ""
    yield f"Weak to strong now: {_ranks(order)}{joker}"
    yield from flags_in_force(position)
    owner = position.pile_owner
    yield "Pile: empty" if owner is None else f"Pile: {position.pile}, played by {names[owner]}"
    yield f"To move: {names[position.turn]}, to {movers_task(position, names)}."


def why_not_playing(position: Position, seat: int) -> str:
    """Say why a seat has no part in this trick. Returns "" if it has one."""
    if (place := position.places[seat]) is not None:
        return f"finished in place {place + 1}"
    if not position.in_round[seat]:
        return "dethroned"
    return "out of this trick" if position.passed[seat] else ""


def movers_task(position: Position, names: Sequence[str]) -> str:
    """Say what the mover has to do."""
    if position.phase in _TASKS:
        return _TASKS[position.phase].format(to=names[position.receiver or 0], left=position.picks_left)
    if position.pile is None:
        return "lead or pass" if position.rules.uecda else "lead"
    return "beat or equal the pile, or pass" if position.rules.equal_rank else "beat the pile or pass"


def flags_in_force(position: Position) -> list[str]:
    """Return a sentence for each thing that is not as usual, such as a revolution or a lock."""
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


def counted(number: int, noun: str) -> str:
    """Return a number with its noun, such as "1 card" or "2 cards"."""
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"
