"""The results of a round or a match, with a word on whatever needs explaining."""

from dataclasses import dataclass

from .glossary import tributes
from .scene import Scene
from .words import listed, ordinal, plural, sentence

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
    won: bool = False  # the match, by the person


def after_round(scene: Scene, order: tuple[int, ...]) -> Standings:
    rules = scene.rules
    rows = [
        Row(seat, place + 1, rules.titles[place], rules.points[place]) for place, seat in enumerate(order)
    ]
    notes = [
        sentence(text.format(name=listed(names)))
        for exit, text in _EXITS.items()
        if (names := [seat.mention for seat in scene.seats if seat.exit == exit])
    ]
    if scene.overthrower is not None:
        name = scene.mentions[scene.overthrower]
        notes.insert(0, f"Gekokujo: {name} came last before and went out first, so the titles turn over.")
    if scene.round + 1 < rules.rounds:
        notes += [
            f"Next round begins with the {payer} paying tribute to the {receiver}."
            for payer, receiver, _ in tributes(rules)[:1]
        ]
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
    sharing = {row.place: [scene.mentions[r.seat] for r in rows if r.place == row.place] for row in rows}
    notes = [
        sentence(f"{listed(names)} have equal totals, so they share {ordinal(place)} place.")
        for place, names in sharing.items()
        if len(names) > 1
    ]
    winners, won = sharing[1], any(scene.seats[row.seat].is_person for row in rows if row.place == 1)
    verb = "share" if len(winners) > 1 else "win" if scene.seats[rows[0].seat].is_you else "wins"
    return Standings(sentence(f"{listed(winners)} {verb} the match"), rows, notes, won)
