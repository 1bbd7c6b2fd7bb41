"""What follows a move, told from the analysis's line. The others' cards in a line are guesses."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile

from ...core.cards import write_cards
from ...core.moves import Move
from ...engine.effects import CUTS, RULE_EFFECTS
from ...match.events import Event
from ...match.game import Game
from ...match.sampling import game_with
from ...match.view import View
from ..scenes.choice import Choice
from ..text.language import mark, tr
from ..text.words import ordinal
from .ranking import Option, read_line

CUTTING = {rule for bit, rule in RULE_EFFECTS.items() if bit & CUTS}
# By whether it is a cut, and whether the same player is the one to go out. With the cards, and without.
TAKES = {
    (False, False): (mark("{name} takes the trick with {play}"), mark("{name} takes the trick")),
    (True, False): (mark("{name} cuts with {play}"), mark("{name} cuts")),
    (False, True): (
        mark("{name} takes the trick with {play} and goes out on {last}"),
        mark("{name} takes the trick and goes out"),
    ),
    (True, True): (mark("{name} cuts with {play} and goes out on {last}"), mark("{name} cuts and goes out")),
}
FEW = 4  # the most cards that are named as left over


def played_out(view: View, option: Option) -> tuple[Game, list[Move]] | None:
    """A game at the view, and the line's moves. None without a line, as in the oldest reviews."""
    with suppress(ValueError):  # a file's line is not played through until it is wanted
        return game_with(view, read_line(option.line))
    return None


def outlook(choice: Choice, option: Option, name_guesses: bool) -> str:
    """In a sentence or two. Without `name_guesses`, it names no card that the seat has not seen."""
    view = choice.view
    if not (found := played_out(view, option)):
        return ""
    game, moves = found
    events = [*takewhile(lambda event: event.kind != "deal", (e for move in moves for e in game.play(move)))]
    if option.wins:
        plays = (each.move for each in events if (each.kind, each.seat) == ("play", view.seat) and each.move)
        held = takewhile(lambda play: set(play.cards) <= set(view.hand), plays)  # and no gift that may come
        way = " → ".join(map(str, held))
        return tr("A forced win, such as by {plays}.", plays=way) if way else tr("A forced win.")
    order = next((event.order for event in events if event.order), None)
    place = order.index(view.seat) if order else game.places[view.seat]
    place = option.places.index(max(option.places)) if place is None else place
    story = _ending(view, events, place)
    if before := tr(", ").join(_turning_points(choice, events, name_guesses)):
        story = tr("{first}, and {last}", first=before, last=story)
    if option.forced:
        return tr("{place} place is certain. For instance, {story}.", place=ordinal(place + 1), story=story)
    return tr("Likely: {story}.", story=story)


def _turning_points(choice: Choice, events: list[Event], name_guesses: bool) -> Iterator[str]:
    """Who takes this trick, and who is the last to go out ahead of the seat."""
    view, seat = choice.view, choice.view.seat
    last = Event("play", view.pile_owner, view.pile)  # of the events that move cards
    top, taken, cut, rival = last, None, False, None
    for event in takewhile(lambda each: each.seat != seat or each.kind not in ("out", "foul"), events):
        last, top = event if event.cards else last, event if event.kind == "play" else top
        if not taken:
            cut, taken = cut or event.kind in CUTTING, top if event.kind == "clear" else None
        if event.kind == "out":
            rival = last if (last.kind, last.seat) == ("play", event.seat) else event
    if taken and taken.seat == seat:
        yield tr("you take this trick")
    elif taken and taken.move and taken.seat is not None and taken is not rival:
        out = rival.move if rival and rival.seat == taken.seat else None
        is_named = name_guesses or (taken.move == view.pile and not out)
        yield tr(
            TAKES[cut, bool(out)][not is_named], name=choice.names[taken.seat], play=taken.move, last=out
        )
        rival = None if out else rival
    if rival and rival.seat is not None:
        text = tr("{name} goes out on {play}") if rival.move and name_guesses else tr("{name} goes out")
        yield text.format(name=choice.names[rival.seat], play=rival.move)


def _ending(view: View, events: list[Event], place: int) -> str:
    own = [event for event in events if event.seat == view.seat]
    kinds = {event.kind for event in own}
    left = [*(Counter(view.hand) - Counter(card for event in own for card in event.cards if card)).elements()]
    if "foul" in kinds:
        return tr("you go out with a foul")
    if "dethroned" in kinds:
        return tr("you lose the throne")
    if 0 < len(left) <= FEW and place == view.rules.players - 1:
        return tr("you are left with {cards}", cards=write_cards(left))
    return tr("you come {place}", place=ordinal(place + 1))
