"""`daifugo replay`"""

from dataclasses import dataclass

from ..core.cards import write_cards
from ..match.events import Event
from ..match.game import Game
from ..table.saves.settings import Settings
from ..table.scenes.scene import Seat
from ..table.text.language import speaking, tr
from ..table.text.words import round_name, rules_name, tell
from .flags import parse
from .saved import SavedFlags, opened_window


@dataclass(frozen=True)
class ReplayFlags(SavedFlags):
    """Go through a saved game, with all hands open."""


def main(argv: list[str]) -> None:
    flags = parse(ReplayFlags, argv, "replay")
    with speaking(flags.language or flags.settings.language):
        saved = flags.open()
        if flags.window:
            _show(saved.game, saved.seats, flags.settings)
        else:
            _print(saved.game, saved.seats)


def _print(game: Game, seats: tuple[Seat, ...]) -> None:
    rules, names = game.rules, [seat.name for seat in seats]
    mentions = [seat.mention for seat in seats]
    print(
        tr(
            "{rules}, {players} players, seed {seed}",
            rules=rules_name(rules),
            players=rules.players,
            seed=game.seed,
        )
    )
    replay = game.at(0)

    def report(events: list[Event], number: int, phase: str) -> None:
        for event in events:
            if event.kind == "deal" and event.seat == 0:
                print("\n" + round_name(replay.round, rules))
                if replay.blind:
                    print(" " * 6, tr("Blind: {cards}", cards=write_cards(replay.blind)))
            print(f"{'' if event.move is None else number:>5}  {tell(event, mentions, phase)}")

    report(replay.events(), 0, replay.phase)
    number = 0
    for move in game.moves:
        round, phase = replay.round, replay.phase
        report(replay.play(move), number + 1, phase)
        number = number + 1 if replay.round == round else 0
    print(
        "\n" + tr("Scores:"),
        ", ".join(f"{name} {score}" for name, score in zip(names, game.scores, strict=True)),
    )
    if game.turn is not None:
        print(tr("The match is unfinished. To move: {name}", name=names[game.turn]))


def _show(game: Game, seats: tuple[Seat, ...], settings: Settings) -> None:
    from ..table.window.screens.replay import ReplayScreen  # and with it pygame

    with opened_window(settings) as window:
        window.run(ReplayScreen(game, seats))
