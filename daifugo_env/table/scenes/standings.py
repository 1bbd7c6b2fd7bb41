"""The results of a round or a match, with a word on whatever needs explaining."""

from dataclasses import dataclass

from ...match.summary import tributes
from ..text.language import mark, plural, tr
from ..text.words import listed, ordinal, round_name, sentence
from .scene import Scene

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
    seat: int
    place: int  # from 1; equal totals share one
    remark: str
    gain: int | None = None


@dataclass(frozen=True)
class Standings:
    heading: str
    rows: list[Row]
    notes: list[str]
    won: bool = False  # the match, by the person


def after_round(scene: Scene, order: tuple[int, ...]) -> Standings:
    rules = scene.rules
    rows = [
        Row(seat, place + 1, tr(rules.titles[place]), rules.points[place]) for place, seat in enumerate(order)
    ]
    notes = [
        sentence(tr(text, name=listed(names)))
        for exit, text in _EXITS.items()
        if (names := [seat.mention for seat in scene.seats if seat.exit == exit])
    ]
    if scene.overthrower is not None:
        name = scene.mentions[scene.overthrower]
        notes.insert(
            0, tr("Gekokujo: {name} came last before and went out first, so the titles turn over.", name=name)
        )
    if not scene.label and scene.round + 1 < rules.rounds:
        notes += [
            tr(
                "Next round begins with the {payer} paying tribute to the {receiver}.",
                payer=tr(payer),
                receiver=tr(receiver),
            )
            for payer, receiver, _ in tributes(rules)[:1]
        ]
    return Standings(scene.label or round_name(scene.round, rules), rows, notes)


def after_match(scene: Scene, orders: list[list[int]]) -> Standings:
    scores = [seat.score for seat in scene.seats]
    rows = [
        Row(
            seat,
            1 + sum(other > scores[seat] for other in scores),
            plural(sum(order[0] == seat for order in orders), "round win"),
        )
        for seat in sorted(range(len(scores)), key=lambda seat: -scores[seat])
    ]
    sharing = {row.place: [scene.mentions[r.seat] for r in rows if r.place == row.place] for row in rows}
    notes = [
        sentence(
            tr(
                "{names} have equal totals, so they share {place} place.",
                names=listed(names),
                place=ordinal(place),
            )
        )
        for place, names in sharing.items()
        if len(names) > 1
    ]
    winners, won = sharing[1], any(scene.seats[row.seat].is_person for row in rows if row.place == 1)
    if len(winners) > 1:
        heading = tr("{names} share the match", names=listed(winners))
    else:
        heading = (
            tr("You win the match")
            if scene.seats[rows[0].seat].is_you
            else tr("{name} wins the match", name=winners[0])
        )
    return Standings(sentence(heading), rows, notes, won)
