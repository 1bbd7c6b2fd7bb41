"""`daifugo replay`."""

from collections.abc import Iterator
from dataclasses import dataclass

from .._support.terminal import printable
from ..core.cards import write_cards
from ..match.events import Event
from ..table.saves.settings import Settings
from ..table.scenes.scene import Scene, numbered_scenes
from ..table.text.language import speaking, tr
from ..table.text.words import round_name, rules_name, tell
from .flags import parse
from .saved import Saved, SavedFlags, opened_window


@dataclass(frozen=True)
class ReplayFlags(SavedFlags):
    """Go through a saved game with all hands open, but for those of the table's round under way."""


def main(argv: list[str]) -> None:
    """Print a saved game, or step through it in a window."""
    flags = parse(ReplayFlags, argv, "replay")
    with speaking(flags.language or flags.settings.language):
        saved = flags.open()
        if flags.window:
            _show(saved, flags.settings)
        else:
            _print(saved)


def _print(saved: Saved) -> None:
    game = saved.game
    rules = game.rules
    seed = "?" if saved.has_secrets else game.seed  # It gives away every deal.
    print(
        tr(
            "{rules}, {players} players, seed {seed}",
            rules=rules_name(rules),
            players=rules.players,
            seed=seed,
        )
    )
    for seat, player in enumerate(saved.players):
        print(f"{tr('Player {number}', number=seat)}: {printable(player)}")
    _print_moves(saved)
    names = [seat.name for seat in saved.seats]
    scores = (f"{name} {score}" for name, score in zip(names, game.scores, strict=True))
    print("\n" + tr("Scores:"), ", ".join(scores))
    if game.turn is not None:
        print(tr("The match is unfinished. To move: {name}", name=names[game.turn]))


def _print_moves(saved: Saved) -> None:
    mentions = [seat.mention for seat in saved.seats]
    replay = saved.game.at(0)
    is_secret = False  # It holds from a deal on, and one move may both end a round and deal the next.

    def report(events: list[Event], number: int, phase: str) -> None:
        nonlocal is_secret
        for event in events:
            if event.kind == "deal" and event.seat == 0:
                is_secret = saved.is_secret(replay.round)
                print("\n" + round_name(replay.round, replay.rules))
                if replay.blind and not is_secret:
                    print(" " * 6, tr("Blind: {cards}", cards=write_cards(replay.blind)))
            shown = event.seen_by(saved.viewer) if is_secret else event
            label = "" if event.move is None else str(number)
            print(f"{label:>5}  {tell(shown, mentions, phase)}")

    report(replay.events(), 0, replay.phase)
    number = 0  # of the latest move in its round
    for move in saved.game.moves:
        round = replay.round
        phase = replay.phase
        number += 1
        report(replay.play(move), number, phase)
        if replay.round != round:
            number = 0


def _show(saved: Saved, settings: Settings) -> None:
    from ..table.window.screens.replay import ReplayScreen  # It imports pygame.

    with opened_window(settings) as window:
        window.run(ReplayScreen(_captioned_scenes(saved)))


def _captioned_scenes(saved: Saved) -> Iterator[tuple[str, Scene]]:
    """Yield the scene of each event, with its move's number. A round under way keeps its hands hidden."""
    with_all_hands = numbered_scenes(saved.game, saved.seats, None)
    as_seen = numbered_scenes(saved.game, saved.seats, saved.viewer)
    for (number, scene), (_, seen) in zip(with_all_hands, as_seen, strict=True):
        if scene.event:
            caption = tr("Move {number}", number=number) if number else ""
            yield caption, seen if saved.is_secret(scene.round) else scene
