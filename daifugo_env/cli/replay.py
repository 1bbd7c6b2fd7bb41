"""`daifugo replay`"""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from tyro.conf import Positional

from .._support.arguments import as_count
from ..core.cards import write_cards
from ..match.events import Event
from ..match.game import Game
from ..table.errors import NoDisplayError
from ..table.language import speaking, tr
from ..table.scene import Seat
from ..table.storage import chosen_language, open_game
from ..table.words import rules_name, tell
from ..uecda.log import is_log, read_log
from .flags import parse


@dataclass(frozen=True)
class Replay:
    """Go through a saved game, with all hands open."""

    file: Positional[Path | None] = None
    """From Game.save, a match.json of `daifugo play`, or a UECda log. By default, your latest match."""
    window: bool = False
    """Step forward and back at the table, in place of printing."""
    game: int = 1
    """Which of a log's games, from 1."""
    language: Literal["en", "ja", "system"] | None = None
    """By default, that of `daifugo play`."""


def main(argv: list[str]) -> None:
    flags = parse(Replay, argv, "replay")
    with speaking(flags.language or chosen_language()):
        game, seats = _open(flags.file, flags.game)
        (_show if flags.window else _print)(game, seats)


def _open(path: Path | None, number: int) -> tuple[Game, tuple[Seat, ...]]:
    if not (path and path.is_file() and is_log(path)):
        if number != 1:
            raise ValueError("--game is only for a UECda server's log")
        return open_game(path)
    log = read_log(path)
    logged = log[as_count(number, "--game", 1, len(log)) - 1]
    game = logged.game()
    print(
        tr("Game {number:,} of {count:,} in the log; --game chooses another", number=number, count=len(log))
    )
    return game, tuple(
        Seat(name, badge=str(player)) for name, player in zip(logged.names, logged.players, strict=True)
    )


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
                print("\n" + tr("Round {round} of {rounds}", round=replay.round + 1, rounds=rules.rounds))
                if replay.blind:
                    print(" " * 6, tr("Blind: {cards}", cards=write_cards(replay.blind)))
            print(f"{'' if event.move is None else number:>5}  {tell(event, mentions, phase)}")

    report(replay.events(), 0, replay.phase)
    for number, move in enumerate(game.moves, 1):
        phase = replay.phase
        report(replay.play(move), number, phase)
    print(
        "\n" + tr("Scores:"),
        ", ".join(f"{name} {score}" for name, score in zip(names, game.scores, strict=True)),
    )
    if game.turn is not None:
        print(tr("The match is unfinished. To move: {name}", name=names[game.turn]))


def _show(game: Game, seats: tuple[Seat, ...]) -> None:
    from ..table.window.loop import Window, require_display
    from ..table.window.screens.replay import ReplayScreen  # and with it pygame

    try:
        require_display()
    except NoDisplayError as error:
        raise NoDisplayError(f"{error}; without --window the game is printed") from None
    with closing(Window()) as window:
        window.run(ReplayScreen(game, seats))
