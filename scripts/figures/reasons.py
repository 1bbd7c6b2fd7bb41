"""Print how often the coach finds a reason for a marked move, beyond the contrast, and of what kinds.

The moves are those of weak bots under four presets. Their analyses are kept in tests/data/marked-moves.json,
where the tests check every sentence about them. --analyse makes that file again, in about six minutes.
"""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import tyro

from daifugo_env import Game, Rules, load_bot
from daifugo_env.core.moves import readings
from daifugo_env.table.coach.ranking import Option, Ranking, option_for, rank
from daifugo_env.table.coach.reasons import Comparison
from daifugo_env.table.scenes.choice import Choice, Plan
from scripts.figures.accuracy import plan_of

KEPT = Path(__file__).parents[2] / "tests/data/marked-moves.json"
PRESETS = ("simple", "standard", "party", "local")
PLAYERS = ("easy-v1", "normal-v1", "easy-v1", "random-v0")
MOVES = 125  # under each preset


class Marked(NamedTuple):
    """A move that a review marks as a mistake."""

    game: Game  # at the decision
    ranking: Ranking
    option: Option  # that was played


def analysed(preset: str) -> Iterator[dict[str, Any]]:
    """Play matches of two rounds until enough moves are marked, and yield each with those moves' rankings."""
    found = 0
    for seed in count():
        game = Game(Rules.preset(preset, rounds=2), seed)
        bots = [load_bot(name, seed) for name in PLAYERS]
        marked = []
        while (seat := game.turn) is not None and found < MOVES:
            plan = plan_of(bots[seat], game)
            ranking = rank(game.view(seat), played=plan) if len(game.legal_moves()) > 1 else ()
            if ranking and option_for(ranking, plan).grade:
                marked.append(entry(len(game.moves), plan, ranking))
                found += 1
            for move in plan:
                game.play(move)
        yield {"preset": preset, "seed": seed, "moves": _written(tuple(game.moves)), "marked": marked}
        if found == MOVES:
            return


def entry(after: int, played: Plan, ranking: Ranking) -> dict[str, Any]:
    """Return what is stored of a marked move.

    Each option is its moves, its places, its loss, the error of that, and whether its place is certain.
    """
    options = [[_written(option.plan), *option[1:]] for option in ranking]
    return {"after": after, "played": _written(played), "options": options}


def keep(matches: list[dict[str, Any]]) -> None:
    lines = ",\n".join(json.dumps(match, separators=(",", ":")) for match in matches)
    KEPT.write_text(f"[\n{lines}\n]\n", encoding="utf-8")


def kept() -> Iterator[Marked]:
    """Yield each marked move in the stored file."""
    for match in json.loads(KEPT.read_bytes()):
        game = Game(Rules.preset(match["preset"], rounds=2), match["seed"])
        for move in _read(match["moves"]):
            game.play(move)
        for each in match["marked"]:
            ranking = tuple(
                Option(_read(plan), tuple(places), *rest) for plan, places, *rest in each["options"]
            )
            yield Marked(game.at(each["after"]), ranking, option_for(ranking, _read(each["played"])))


def _written(plan: Plan) -> str:
    return ", ".join(map(str, plan))


def _read(text: str) -> Plan:
    return tuple(readings(move)[0] for move in text.split(", "))


def main(analyse: bool = False) -> None:
    if analyse:
        keep([match for preset in PRESETS for match in analysed(preset)])
    kinds: Counter[str] = Counter()
    explained: Counter[str] = Counter()
    for game, ranking, option in kept():
        choice = Choice(game.view(game.turn or 0))
        reason = Comparison(choice, ranking).reason(option)
        if reason:
            kinds[reason.kind] += 1
            explained[game.rules.name] += 1
    marked = MOVES * len(PRESETS)
    print(f"{kinds.total() / marked:.0%} of {marked} marked moves get a reason")
    print(", ".join(f"{preset} {explained[preset] / MOVES:.0%}" for preset in PRESETS))
    print(", ".join(f"{kind} {number}" for kind, number in kinds.most_common()))


if __name__ == "__main__":
    tyro.cli(main, description=__doc__)
