"""The results of a round or a match, with a word on whatever needs explaining."""

from dataclasses import dataclass

from .scene import Scene
from .words import YOU, listed, ordinal, plural

_EXITS = {
    "foul": "{name} went out on a forbidden card. A foul ranks below everyone else, the earliest foul last.",
    "dethroned": "{name} won last round but not this one, and so fell below everybody who did not foul.",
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
    won: bool = False  # the match, by the viewer


def after_round(scene: Scene, order: tuple[int, ...]) -> Standings:
    rules = scene.rules
    rows = [
        Row(seat, place + 1, rules.titles[place], rules.points[place]) for place, seat in enumerate(order)
    ]
    notes = [
        text.format(name=listed(names))
        for exit, text in _EXITS.items()
        if (names := [seat.name for seat in scene.seats if seat.exit == exit])
    ]
    if scene.round + 1 < rules.rounds:
        best, worst = rules.titles[0], rules.titles[-1]
        notes.append(f"Next round begins with the {worst} paying tribute to the {best}.")
    return Standings(f"Round {scene.round + 1} of {rules.rounds}", rows, notes)


def after_match(scene: Scene, orders: list[list[int]]) -> Standings:
    scores = [seat.score for seat in scene.seats]
    rows = [
        Row(
            seat,
            1 + sum(other > scores[seat] for other in scores),
            plural(sum(order[0] == seat for order in orders), "round") + " won",
        )
        for seat in sorted(range(len(scores)), key=lambda seat: -scores[seat])
    ]
    sharing = {row.place: [scene.names[r.seat] for r in rows if r.place == row.place] for row in rows}
    notes = [
        f"{listed(names)} have equal totals, so they share {ordinal(place)} place."
        for place, names in sharing.items()
        if len(names) > 1
    ]
    winners = sharing[1]
    verb = "share" if len(winners) > 1 else "win" if winners == [YOU] else "wins"
    return Standings(f"{listed(winners)} {verb} the match", rows, notes, won=YOU in winners)
