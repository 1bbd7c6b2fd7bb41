"""A view or a game drawn in HTML, for reports and notebooks. A view's drawing reads nothing but the view."""

from collections import Counter
from collections.abc import Sequence
from xml.etree.ElementTree import Element

from ..core.cards import JOKER, Card, from_bits
from ..engine.knowledge import unseen_by
from ..engine.state import fields_of
from ..markup.cards import STAR, backs, draw_move, faces, rank_label, with_suits
from ..markup.elements import for_notebook, tag
from .describing import counted, flags_in_force, movers_task, why_not_playing
from .game import Game
from .position import Position
from .recounting import recount_round
from .summary import deck_ranks, in_brief
from .view import View

MOST_STEPS = 500  # moves, which hold a usual match. Each adds a drawing of about 2 kB to the notebook.


def view_as_html(view: View) -> str:
    """Return a view's drawing, as a notebook shows it."""
    return for_notebook(draw_view(view))


def draw_view(view: View, raised: Sequence[Card] = ()) -> Element:
    """Draw the table as one seat sees it, with some cards of its hand raised."""
    names = _names(view)
    names[view.seat] = "you"
    players = view.rules.players
    # The others come in the order in which they play after this seat, whose hand is nearest.
    others = [(view.seat + step * view.direction) % players for step in range(1, players)]
    return tag(
        ".felt",
        _heading(view, names),
        *(_seat(view, seat, names) for seat in others),
        _pile(view, names),
        _seat(view, view.seat, names, faces(view.hand, raised)),
        _unseen(view),
        _history(view, names),
    )


def game_as_html(game: Game) -> str:
    """Return a game's drawing for a notebook: every hand, and controls that step through the latest moves."""
    moves = game.moves
    first = max(len(moves) - MOST_STEPS, 0)
    replay = game.at(first)
    caption = f"After move {first:,}. For earlier moves, show game.at({first})." if first else "The deal."
    frames = [_frame(replay, caption)]
    for number, move in enumerate(moves[first:], first + 1):
        events = [
            f"{event}." for event in replay.play(move) if event.kind != "deal"
        ]  # The hands show a deal.
        frames.append(_frame(replay, " ".join([f"Move {number:,} of {len(moves):,}:", *events])))
    for frame in frames[:-1]:
        frame.set("hidden", "")
    return for_notebook(_controls(len(frames) - 1) if moves else None, tag(".frames", *frames))


def _frame(game: Game, caption: str) -> Element:
    names = _names(game)
    seats = [_seat(game, seat, names, faces(game.hand(seat))) for seat in range(game.rules.players)]
    blind = tag(".place.wide", tag("b", "Set aside"), faces(game.blind)) if game.blind else None
    felt = tag(".felt", _heading(game, names), _pile(game, names), *seats, blind)
    return tag(".frame", tag("p", *with_suits(caption)), felt)


def _controls(last: int) -> Element:
    """Return a slider between two buttons. They need no kernel and no ids, so a saved notebook keeps them."""
    show = "[...this.parentNode.nextElementSibling.children].forEach((f, i) => f.hidden = i != this.value)"
    step = "const s = this.parentNode.querySelector('input'); s.{}(); s.dispatchEvent(new Event('input'))"
    return tag(
        ".steps",
        tag("button", "←", onclick=step.format("stepDown"), aria_label="Previous move"),
        tag("input", type="range", min="0", max=str(last), value=str(last), oninput=show, aria_label="Move"),
        tag("button", "→", onclick=step.format("stepUp"), aria_label="Next move"),
        # Without these two, JupyterLab takes the arrow keys and the focus for itself.
        data_lm_suppress_shortcuts="true",
        onkeydown="event.stopPropagation()",
    )


def _names(position: Position) -> list[str]:
    return [f"player {seat}" for seat in range(position.rules.players)]


def _heading(position: Position, names: Sequence[str]) -> Element:
    """Give the round, the rules, what the mover has to do, and whatever is in force."""
    rules = position.rules
    if position.turn is None:
        state = "The match is over."
        flags = []
    else:
        mover = names[position.turn]
        whose = "Your" if mover == "you" else f"{mover.capitalize()}'s"
        state = f"{whose} turn to {movers_task(position, names)}."
        flags = [tag("span.flag", flag.removesuffix(".")) for flag in flags_in_force(position)]
    setting = f"Round {position.round + 1} of {rules.rounds}, {in_brief(rules)}"
    return tag(".heading", tag("small", setting), tag("p", tag("b", state)), *flags)


def _seat(position: Position, seat: int, names: Sequence[str], hand: Element | None = None) -> Element:
    """Draw a seat's row: its hand if that is given, and otherwise the backs of its cards."""
    standing = [position.titles[seat], counted(position.scores[seat], "point")]
    label = tag("", tag("b", names[seat].capitalize()), tag("small", ", ".join(filter(None, standing))))
    size = position.hand_sizes[seat]
    facts = [counted(size, "card")] if size and hand is None else []
    if absence := why_not_playing(position, seat):
        facts.append(absence)
    classes = ".mover" * (seat == position.turn) + ".wide" * (hand is not None)
    cards = backs(size) if hand is None else hand
    return tag(
        f".place{classes}", label, tag(".holding", cards if size else None, tag("small", ", ".join(facts)))
    )


def _pile(position: Position, names: Sequence[str]) -> Element:
    if position.pile is None or position.pile_owner is None:
        return tag(".place.pile", tag("b", "Pile"), tag("small", "empty"))
    label = tag("", tag("b", "Pile"), tag("small", f"from {names[position.pile_owner]}"))
    return tag(".place.pile", label, draw_move(position.pile))


def _unseen(view: View) -> Element:
    """Count the cards that the seat has not seen by rank, from weak to strong as the order is now."""
    counts = Counter(card.rank for card in from_bits(int(unseen_by(fields_of(view._row), view.seat))))
    labels = {rank: rank_label(rank) for rank in deck_ranks(view.rules)[:: -1 if view.reversed else 1]}
    if view.rules.jokers:
        labels[JOKER.rank] = STAR
    columns = (
        tag("span", tag("b", label), tag("small", str(counts[rank]))) for rank, label in labels.items()
    )
    return tag(".place.wide", tag("small", "Unseen cards, from weak to strong"), tag(".ranks", *columns))


def _history(view: View, names: Sequence[str]) -> Element | None:
    lines = [tag("p", *with_suits(line)) for line in recount_round(view, names)]
    return tag("details", tag("summary", "The round so far"), *lines) if lines else None
