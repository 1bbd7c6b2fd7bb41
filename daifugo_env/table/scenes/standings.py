"""The results of a round or a match, with a word on whatever needs explaining."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from ...match.summary import tributes
from ..text.language import mark, plural, tr
from ..text.words import listed, ordinal, round_name, sentence
from .scene import Scene, Seat

# The note for each way of leaving a round that puts a seat lower than its cards would.
_EXITS = {
    "foul": mark(
        "{name} went out on a forbidden card. A foul ranks below everyone else, the earliest foul last."
    ),
    "dethroned": mark(
        "{name} won last round but not this one, and so fell below everybody who did not foul."
    ),
}


@dataclass(frozen=True)
class Row:
    """One seat's line of the results."""

    seat: int
    place: int  # from 1; equal totals share one
    remark: str  # its title after a round, and its count of round wins after a match
    gain: int | None = None  # its points for the round; None after a match


@dataclass(frozen=True)
class Standings:
    """The results of a round or a match, with the rows from first to last."""

    heading: str
    rows: list[Row]
    notes: list[str]
    won: bool = False  # whether a person has won the match, alone or shared


def after_round(scene: Scene, order: tuple[int, ...]) -> Standings:
    """Return the results of a round whose seats finished in this order."""
    rules = scene.rules
    rows = [
        Row(seat, place + 1, tr(rules.titles[place]), rules.points[place]) for place, seat in enumerate(order)
    ]
    heading = scene.label or round_name(scene.round, rules)
    return Standings(heading, rows, list(_round_notes(scene)))


def _round_notes(scene: Scene) -> Iterator[str]:
    """Explain a gekokujo, a foul or a dethroning, and say who pays tribute next."""
    if scene.overthrower is not None:
        name = scene.mentions[scene.overthrower]
        yield tr("Gekokujo: {name} came last before and went out first, so the titles turn over.", name=name)
    for exit, text in _EXITS.items():
        names = [seat.mention for seat in scene.seats if seat.exit == exit]
        if names:
            yield sentence(tr(text, name=listed(names)))
    has_next_round = not scene.label and scene.round + 1 < scene.rules.rounds
    payments = tributes(scene.rules)
    if has_next_round and payments:
        payer, receiver, _ = payments[0]
        yield tr(
            "Next round begins with the {payer} paying tribute to the {receiver}.",
            payer=tr(payer),
            receiver=tr(receiver),
        )


def after_match(scene: Scene, orders: list[list[int]]) -> Standings:
    """Return the results of a match whose rounds finished in these orders."""
    scores = [seat.score for seat in scene.seats]
    rows = []
    by_place: dict[int, list[Seat]] = defaultdict(list)
    for seat in sorted(range(len(scores)), key=lambda seat: -scores[seat]):
        place = 1 + sum(other > scores[seat] for other in scores)
        wins = sum(order[0] == seat for order in orders)
        rows.append(Row(seat, place, plural(wins, "round win")))
        by_place[place].append(scene.seats[seat])
    notes = [_shared_place(seats, place) for place, seats in by_place.items() if len(seats) > 1]
    winners = by_place[1]
    won = any(seat.is_person for seat in winners)
    return Standings(sentence(_match_heading(winners)), rows, notes, won)


def _shared_place(seats: list[Seat], place: int) -> str:
    names = listed([seat.mention for seat in seats])
    note = tr("{names} have equal totals, so they share {place} place.", names=names, place=ordinal(place))
    return sentence(note)


def _match_heading(winners: list[Seat]) -> str:
    if len(winners) > 1:
        return tr("{names} share the match", names=listed([seat.mention for seat in winners]))
    if winners[0].is_you:
        return tr("You win the match")
    return tr("{name} wins the match", name=winners[0].mention)
