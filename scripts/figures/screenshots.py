"""Draw the images of docs/table.md or, with --all FOLDER, every screen at several table and window sizes."""

import os
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

import pygame
import tyro

from daifugo_env import Game, Rules, load_bot
from daifugo_env.core.cards import parse_cards, write_cards
from daifugo_env.table.flow import Audience
from daifugo_env.table.practice.hands import HANDS
from daifugo_env.table.practice.puzzles import at_level
from daifugo_env.table.saves.library import Library
from daifugo_env.table.saves.match import Match
from daifugo_env.table.saves.storage import DataFolder
from daifugo_env.table.scenes import standings
from daifugo_env.table.scenes.choice import Choice
from daifugo_env.table.scenes.scene import named_seats, scenes_of
from daifugo_env.table.text.language import speak, tr
from daifugo_env.table.window.ending import Ending
from daifugo_env.table.window.loop import SIZE, Window
from daifugo_env.table.window.screen import Screen
from daifugo_env.table.window.screens.dialog import Dialog
from daifugo_env.table.window.screens.hands import Hands
from daifugo_env.table.window.screens.help import Help
from daifugo_env.table.window.screens.match import MatchScreen
from daifugo_env.table.window.screens.naming import Naming
from daifugo_env.table.window.screens.options import Options
from daifugo_env.table.window.screens.pickers import Readings
from daifugo_env.table.window.screens.replay import ReplayScreen
from daifugo_env.table.window.screens.results import Button, Results
from daifugo_env.table.window.screens.rule_sets import RuleSets
from daifugo_env.table.window.screens.setup import Setup
from daifugo_env.table.window.screens.tasks import ExerciseScreen, GuidedScreen
from daifugo_env.table.window.screens.title import Title
from scripts.figures.staging import (
    LEVELS,
    at_table,
    fill,
    hinted,
    listed,
    match_of,
    played,
    press,
    reviewed,
    scenes,
)

IMAGES = Path(__file__).parents[2] / "docs/images"
WINDOW_SIZES = ((800, 600), (1920, 1080))
BIG_HAND = "3S 3C 4D 4C 5S 5D 6S 7H 7C 8H 8D 9S 9D TS TD TC JS JC QD QC KS KH AD AC 2H JK"
OTHER_HANDS = ("4H 5H 6H JH JD QS", "6D 6C 9H QH AS", "3D 7S KD 2S", "4S 8S KC 2D")
# Screens, each with a name for its file. Each is drawn before the next is set up, which may depend on that.
Shots = Iterator[tuple[str, Screen]]


def replayed(game: Game) -> ReplayScreen:
    with_all_hands = scenes_of(game, match_of(game).seats, viewer=None)
    return ReplayScreen(("", scene) for scene in with_all_hands if scene.event)


def after(game: Game, moves: str) -> Game:
    """Return a copy of the game after these moves, which have commas between them."""
    game = game.copy()
    for move in moves.split(", "):
        game.play(move)
    return game


def other_hands(rules: Rules) -> tuple[str, ...]:
    return OTHER_HANDS[: rules.players - 1]


def showpiece(window: Window) -> MatchScreen:
    """Return the first position, in a match's second round, where a Joker's straight would beat the pile."""
    for seed in count():
        game = Game(Rules(), seed)
        bot = load_bot("heuristic-v0", seed=0)
        while game.round < 2 and game.turn is not None:
            straights = [move for move in game.legal_moves() if any(move.stands_for)]
            is_persons_answer = game.turn == 0 and game.pile is not None
            if game.round == 1 and is_persons_answer and straights and len(game.hand(0)) > 10:
                return at_table(window, game, write_cards(straights[0].cards))
            game.play(bot.act(game.view(game.turn)))
    raise AssertionError("the seeds never run out")


def guided(window: Window, id: str, steps: int) -> GuidedScreen:
    """Return a guided hand after this many of its steps. The next step must be the person's."""
    hand = HANDS[id]
    game = hand.deal()
    script = list(hand.script())
    for moves, _ in script[:steps]:
        for move in moves:
            game.play(move)
    scene = Audience(named_seats(len(hand.hands)), [0], tr("Guided hand")).begin(game)[-1]
    view = game.view(0)
    moves, note = script[steps]
    screen = GuidedScreen(window, scene, hand)
    screen.note = tr(note)
    screen.wanted = tuple(view.check(move) for move in moves)
    screen.offer(Choice(view, scene.names))
    return screen


def learning(window: Window) -> Shots:
    """Yield the screens that do not depend on the table's size: guided hands and puzzles."""
    yield "first-launch", Title(is_new=True)
    window.settings.record(HANDS["beating"].key)
    yield "hands", Hands(window.settings, print)
    for id, steps in (("beating", 1), ("jokers", 1), ("exchange", 0), ("queen_bomber", 1), ("blind", 0)):
        yield f"hand-{id}", guided(window, id, steps)
    exercise = next(at_level("beginner", window.settings))
    seat = exercise.game.turn or 0
    scene = Audience(exercise.seats, [seat], exercise.label).begin(exercise.game)[-1]
    choice = Choice(exercise.game.view(seat), scene.names)
    puzzle = ExerciseScreen(window, scene, exercise)
    puzzle.offer(choice)
    yield "puzzle", puzzle
    puzzle.reveal(choice, exercise.judge(exercise.answer), exercise.answer)
    yield "puzzle-solved", puzzle


def every_screen(window: Window, players: int) -> Shots:
    """Yield all the other screens, for a table of this size."""
    rules = Rules.preset("local", players=players, rounds=2)
    window.settings.update(rules=rules, people=("", "Hana", "", "", ""), rule_sets={"Fridays": rules})
    yield from menus(window, rules)
    yield from turns(window, rules)
    yield from overlays(rules)
    yield from deals(window, rules)
    yield from whole_match(window, rules)


def menus(window: Window, rules: Rules) -> Shots:
    yield "title", Title(match_of(Game(rules)).summary(window.settings))
    setup = Setup(window, print)
    yield "setup", setup
    for preset in ("simple", "standard", "local"):
        press(window, preset)
        yield f"setup-{preset}", setup
    press(window, "change")
    yield "setup-custom", setup
    for number in (2, 3, 4):
        press(window, "scroll down")
        yield f"setup-{number}", setup
    yield "settings", Options(window, with_language=True)
    yield "rule-sets", RuleSets(window, print)
    yield "naming", Naming(window, tr("Who sits here?"), "Hana", print)


def turns(window: Window, rules: Rules) -> Shots:
    """Yield the table at each kind of decision, from a hand that is big enough for them all."""
    players = rules.players
    game = Game.from_hands(rules, [BIG_HAND, *other_hands(rules)], leader=0)
    with_friend = Match(game, LEVELS[: players - 1], window.settings.people[:players])
    audience = Audience(with_friend.seats, people=(0, 1))
    cover = at_table(window, game, scene=audience.begin(game)[-1])
    cover.covered = True
    yield "cover", cover
    warning = Match(game, ("agents:make",) * (players - 1)).code_warning(())
    answers = {"refuse": tr("Do not run it"), "run": tr("Run it")}
    yield "code", Dialog(tr("Run this code?"), warning or "", answers)

    yield "big-hand", at_table(window, game, "7H 8H JK")
    yield "hint", hinted(window, at_table(window, game))
    plans = Choice(game.view(0)).plans(parse_cards("7H 8H JK"))
    yield "readings", Readings(plans, advice=())
    yield "illegal", at_table(window, game, "3S 4D")
    yield "straight", at_table(window, after(game, "9S TS JS JK=QS KS"))
    yield "gift", at_table(window, after(game, "7H 7C"), "3C")
    revolt = after(game, "TS TD TC JK, pick 3C, pick 4D")
    yield "discard", at_table(window, revolt, "5S")
    yield "banner", at_table(window, revolt, scene=scenes(revolt)[2])

    bombing = at_table(window, after(game, "QD QC"))
    yield "bomb", bombing
    assert bombing.picker
    bombing.picker.toggle(parse_cards("5S")[0].rank)
    yield "bomb-chosen", bombing
    yield "bomb-hint", hinted(window, bombing)
    bombed = after(game, "QD QC, name 5")
    yield "bombed", at_table(window, bombed, scene=scenes(bombed)[-2])
    yield "locked", at_table(window, after(game, "3S, 4H"))
    yield "mini", at_table(window, Game(Rules.preset("mini"), seed=0))


def overlays(rules: Rules) -> Shots:
    """Yield a dialog and each page of help. They lie over whichever screen came before."""
    message = tr("The match is saved: choose Continue to go on with it.")
    yield "dialog", Dialog(tr("Leave the table?"), message, {"stay": tr("Stay"), "leave": tr("Leave")})
    for page in Help(rules).pages:
        screen = Help(replace(rules, straight_revolution=4, diamond_three_leads=True), print)
        screen.open = page
        yield f"help-{page.replace('_', '-')}", screen


def deals(window: Window, rules: Rules) -> Shots:
    """Yield a far seat's big hand in a replay, and the exchange."""
    first, *rest = other_hands(rules)
    crowded = Game.from_hands(rules, [first, BIG_HAND, *rest], leader=0)
    yield "replay-big-hand", replayed(crowded)
    exchange = Game.from_hands(rules, [BIG_HAND, first, *rest], previous=range(rules.players), exchange=True)
    yield "exchange", at_table(window, exchange, "3C")
    yield "exchange-hint", hinted(window, at_table(window, exchange))


def whole_match(window: Window, rules: Rules) -> Shots:
    """Yield the screens of a match that is played out: its standings, its review and its replay."""
    game = played(rules, 3, "random")
    match = match_of(game)
    yield "middle", at_table(window, game, scene=scenes(game)[30])
    # The last round's end is followed by the match's end, and by a scene that waits.
    end = list(scenes_of(game, match.seats, viewer=None))[-3]
    buttons = [Button("review", tr("Review")), Button("next_round", tr("Next round"))]
    yield "round", Results(end, standings.after_round(end, tuple(game.orders[-1])), buttons)
    review = reviewed(window, game, 0)
    ending = Ending(window, end, standings.after_match(end, game.orders), match, review.review)
    window.run(ending, until=lambda: not review.review.is_busy)
    ending.changed()
    yield "match", ending

    yield "review", review
    window.settings.update(figures=True, four_colours=True)
    yield "review-figures", review
    window.settings.update(figures=False, four_colours=False)
    press(window, "hands")
    press(window, "forward")
    yield "review-all-hands", review
    first_winner = game.orders[0][0]
    yield "review-exchange", reviewed(window, game, 1, first_winner, at_worst=False)

    yield from kept_matches(window)
    replay = replayed(game)
    replay.step = 12
    yield "replay", replay


def kept_matches(window: Window) -> Shots:
    with tempfile.TemporaryDirectory() as folder:
        library = Library(DataFolder(Path(folder), print))
        yield "matches-none", listed(window, library)
        fill(library, 40)
        (library.path / "9999.json").write_text("{")  # a damaged file, whose name puts it at the top
        yield "matches", listed(window, library)


def capture(window: Window, screen: Screen, path: Path) -> None:
    for _ in range(2):  # the second time, every card has arrived
        window.draw(screen)
        window.now += 10
    path.parent.mkdir(parents=True, exist_ok=True)
    pygame.image.save(window.frame.surface, path)


def main(all: Path | None = None, language: str = "en", tables: tuple[int, ...] = (2, 4, 5)) -> None:
    """Draw the images.

    Args:
        all: The folder to draw every screen into. Without it, only the images of docs/table.md are drawn.
        language: The language of the screens.
        tables: The numbers of players to draw every screen for.
    """
    speak(language)
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    window = Window()
    if all is None:
        window.native.size = SIZE
        capture(window, showpiece(window), IMAGES / "table.png")
        capture(window, guided(window, "eight_cut", 1), IMAGES / "guided.png")
        capture(window, reviewed(window, played(Rules(), 5, "easy-v1"), 0), IMAGES / "review.png")
        return
    for width, height in WINDOW_SIZES:
        window.native.size = (width, height)
        for name, screen in learning(window):
            capture(window, screen, all / f"{width}-{name}.png")
        for players in tables:
            for name, screen in every_screen(window, players):
                capture(window, screen, all / f"{width}-{players}-{name}.png")


if __name__ == "__main__":
    tyro.cli(main, description=__doc__)
