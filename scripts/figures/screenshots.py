"""Draw the images of docs/table.md or, with --all FOLDER, every screen at several table and window sizes."""

import json
import os
import random
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path

import pygame
import tyro

from daifugo_env import Game, Rules, load_bot
from daifugo_env.core.cards import parse_cards, write_cards
from daifugo_env.table.coach.review import Review
from daifugo_env.table.flow import Aids, Audience
from daifugo_env.table.practice.hands import HANDS
from daifugo_env.table.practice.puzzles import at_level
from daifugo_env.table.saves.library import Library
from daifugo_env.table.saves.match import Match
from daifugo_env.table.saves.storage import DataFolder
from daifugo_env.table.scenes import standings
from daifugo_env.table.scenes.choice import Choice
from daifugo_env.table.scenes.scene import Scene, named_seats, scenes_of
from daifugo_env.table.text.language import speak, tr
from daifugo_env.table.warmup import SEARCH_STEP, warm_up
from daifugo_env.table.window.ending import Ending
from daifugo_env.table.window.frame import Control
from daifugo_env.table.window.loop import SIZE, Window
from daifugo_env.table.window.screen import Screen
from daifugo_env.table.window.screens.dialog import Dialog
from daifugo_env.table.window.screens.hands import Hands
from daifugo_env.table.window.screens.help import Help
from daifugo_env.table.window.screens.match import MatchScreen
from daifugo_env.table.window.screens.matches import Matches
from daifugo_env.table.window.screens.naming import Naming
from daifugo_env.table.window.screens.options import Options
from daifugo_env.table.window.screens.pickers import Readings
from daifugo_env.table.window.screens.replay import ReplayScreen
from daifugo_env.table.window.screens.results import Button, Results
from daifugo_env.table.window.screens.review import ReviewScreen
from daifugo_env.table.window.screens.rule_sets import RuleSets
from daifugo_env.table.window.screens.setup import Setup
from daifugo_env.table.window.screens.tasks import ExerciseScreen, GuidedScreen
from daifugo_env.table.window.screens.title import Title

IMAGES = Path(__file__).parents[2] / "docs/images"
SAMPLE = Path(__file__).parents[2] / "tests/samples/match-v2-reviewed.json"
LEVELS = ("normal", "hard", "expert", "easy")
BIG_HAND = "3S 3C 4D 4C 5S 5D 6S 7H 7C 8H 8D 9S 9D TS TD TC JS JC QD QC KS KH AD AC 2H JK"


def scenes(game: Game) -> list[Scene]:
    return list(scenes_of(game, Match(game, LEVELS[: game.rules.players - 1]).seats, viewer=0))


def replayed(game: Game) -> ReplayScreen:
    with_all_hands = scenes_of(game, scenes(game)[0].seats, viewer=None)
    return ReplayScreen(("", scene) for scene in with_all_hands if scene.event)


def at_table(window: Window, game: Game, selected: str = "", scene: Scene | None = None) -> MatchScreen:
    screen = MatchScreen(window, scene or scenes(game)[-1], leave_message="")
    if scene is None and game.turn == 0:
        screen.offer(Choice(game.view(0), screen.scene.names))
        screen.aids = Aids(can_undo=bool(game.moves))
    screen.select(parse_cards(selected))
    return screen


def after(game: Game, moves: str) -> Game:
    game = game.copy()
    for move in moves.split(", "):
        game.play(move)
    return game


def showpiece(window: Window) -> MatchScreen:
    """The first position, in a match's second round, where a Joker would make a straight to beat the pile."""
    for seed in count():
        game, bot = Game(Rules(), seed), load_bot("heuristic-v0", seed=0)
        while game.round < 2 and game.turn is not None:
            straights = [move for move in game.legal_moves() if any(move.stands_for)]
            if game.round and game.turn == 0 and game.pile and straights and len(game.hand(0)) > 10:
                return at_table(window, game, write_cards(straights[0].cards))
            game.play(bot.act(game.view(game.turn)))
    raise AssertionError


def control(window: Window, id: str) -> Control:
    return next(each for each in window.frame.controls if each.id == id)


def press(window: Window, id: str) -> None:
    control(window, id).act()
    window.draw(window.screen)


def hinted(window: Window, screen: MatchScreen) -> MatchScreen:
    warm_up(screen.scene.rules).wait(SEARCH_STEP)
    window.draw(screen)
    press(window, "hint")
    window.run(screen, until=lambda: bool(screen.advice))
    return screen


def played(rules: Rules, seed: int, first: str) -> Game:
    game, bots = Game(rules, seed), [load_bot(first, seed=0), load_bot("heuristic-v0", seed=0)]
    while game.turn is not None:
        game.play(bots[game.turn > 0].act(game.view(game.turn)))
    return game


def reviewed(window: Window, game: Game, round: int, seat: int = 0, at_worst: bool = True) -> ReviewScreen:
    warm_up(game.rules).wait(SEARCH_STEP)
    review = Review(game, Match(game, LEVELS[: game.rules.players - 1]).seats)
    review.complete(review.rounds[round], seat)
    screen = ReviewScreen(window, review, review.rounds[round], seat, print)
    options = [review.played(step.decision) if step.decision else None for step in screen.moments]
    if at_worst:
        losses = [option.loss if option else -1 for option in options]
        screen.go(losses.index(max(losses)))
    return screen


def fill(library: Library, count: int) -> None:
    """With copies of the tests' sample, a day apart, whose summaries are made up."""
    sample, rng = json.loads(SAMPLE.read_bytes()), random.Random(0)
    players, rounds = (sample["game"]["rules"][name] for name in ("players", "rounds"))
    library.path.mkdir()
    for day in range(count):
        started = datetime(2027, 1, 1, 20, rng.randrange(60)) + timedelta(day)
        orders = [rng.sample(range(players), players) for _ in range(rounds - (day % 7 == 1))]
        lost = [rng.uniform(0.1, 1.2 - 0.8 * day / count) for _ in orders]
        opponents = rng.choices(LEVELS, k=players - 1)
        changes = {"started": started.isoformat(), "opponents": opponents, "orders": orders, "lost": lost}
        (library.path / f"{started:%Y-%m-%d}.json").write_text(json.dumps(sample | changes, indent=1))


def listed(window: Window, library: Library) -> Matches:
    page = Matches(window, library, print)
    page.progress.result()
    return page


def guided(window: Window, id: str, steps: int) -> GuidedScreen:
    """At the person's first decision after so many steps."""
    hand = HANDS[id]
    game, script = hand.deal(), list(hand.script())
    for move in (move for moves, _ in script[:steps] for move in moves):
        game.play(move)
    scene = Audience(named_seats(len(hand.hands)), [0], tr("Guided hand")).begin(game)[-1]
    screen, (moves, note) = GuidedScreen(window, scene, hand), script[steps]
    screen.note, screen.wanted = tr(note), tuple(map(game.view(0).check, moves))
    screen.offer(Choice(game.view(0), scene.names))
    return screen


def learning(window: Window) -> Iterator[tuple[str, Screen]]:
    yield "first-launch", Title(is_new=True)
    window.settings.record(HANDS["beating"].key)
    yield "hands", Hands(window.settings, print)
    for id, steps in (("beating", 1), ("jokers", 1), ("exchange", 0), ("queen_bomber", 1), ("blind", 0)):
        yield f"hand-{id}", guided(window, id, steps)
    exercise = next(at_level("beginner", window.settings))
    game, seat = exercise.game, exercise.game.turn or 0
    scene = Audience(exercise.seats, [seat], exercise.label).begin(game)[-1]
    puzzle, choice = ExerciseScreen(window, scene, exercise), Choice(game.view(seat), scene.names)
    puzzle.offer(choice)
    yield "puzzle", puzzle
    puzzle.reveal(choice, exercise.judge(exercise.answer), exercise.answer)
    yield "puzzle-solved", puzzle


def every_screen(window: Window, players: int) -> Iterator[tuple[str, Screen]]:
    rules = Rules.preset("local", players=players, rounds=2)
    window.settings.update(rules=rules, people=("", "Hana", "", "", ""), rule_sets={"Fridays": rules})
    yield "title", Title(Match(Game(rules), LEVELS[: players - 1]).summary(window.settings))
    yield "setup", (setup := Setup(window, print))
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

    others = ["4H 5H 6H JH JD QS", "6D 6C 9H QH AS", "3D 7S KD 2S", "4S 8S KC 2D"][: players - 1]
    game = Game.from_hands(rules, [BIG_HAND, *others], leader=0)
    friends = Audience(Match(game, LEVELS[: players - 1], window.settings.people[:players]).seats, (0, 1))
    cover = at_table(window, game, scene=friends.begin(game)[-1])
    cover.covered = True
    yield "cover", cover
    warning = Match(game, ("agents:make",) * (players - 1)).code_warning(())
    yield (
        "code",
        Dialog(tr("Run this code?"), warning or "", {"refuse": tr("Do not run it"), "run": tr("Run it")}),
    )
    yield "big-hand", at_table(window, game, "7H 8H JK")
    yield "hint", hinted(window, at_table(window, game))
    yield "readings", Readings(Choice(game.view(0), ()).plans(parse_cards("7H 8H JK")), advice=())
    yield "illegal", at_table(window, game, "3S 4D")
    yield "straight", at_table(window, after(game, "9S TS JS JK=QS KS"))
    yield "gift", at_table(window, after(game, "7H 7C"), "3C")
    revolt = after(game, "TS TD TC JK, pick 3C, pick 4D")
    yield "discard", at_table(window, revolt, "5S")
    yield "banner", at_table(window, revolt, scene=scenes(revolt)[2])
    yield "bomb", (bombing := at_table(window, after(game, "QD QC")))
    assert bombing.picker
    bombing.picker.toggle(parse_cards("5S")[0].rank)
    yield "bomb-chosen", bombing
    yield "bomb-hint", hinted(window, bombing)
    bombed = after(game, "QD QC, name 5")
    yield "bombed", at_table(window, bombed, scene=scenes(bombed)[-2])
    yield "locked", at_table(window, after(game, "3S, 4H"))
    yield "mini", at_table(window, Game(Rules.preset("mini"), seed=0))
    yield (
        "dialog",
        Dialog(
            tr("Leave the table?"),
            tr("The match is saved: choose Continue to go on with it."),
            {"stay": tr("Stay"), "leave": tr("Leave")},
        ),
    )
    for page in Help(rules).pages:
        pages = Help(replace(rules, straight_revolution=4, diamond_three_leads=True), print)
        pages.open = page
        yield f"help-{page.replace('_', '-')}", pages
    crowded = Game.from_hands(rules, [others[0], BIG_HAND, *others[1:]], leader=0)
    yield "replay-big-hand", replayed(crowded)

    exchange = Game.from_hands(rules, [BIG_HAND, *others], previous=range(players), exchange=True)
    yield "exchange", at_table(window, exchange, "3C")
    yield "exchange-hint", hinted(window, at_table(window, exchange))

    game = played(rules, 3, "random")
    told = scenes(game)
    yield "middle", at_table(window, game, scene=told[30])
    end = list(scenes_of(game, told[0].seats, viewer=None))[-3]
    buttons = [Button("review", tr("Review")), Button("next_round", tr("Next round"))]
    yield "round", Results(end, standings.after_round(end, tuple(game.orders[-1])), buttons)
    review = reviewed(window, game, 0)
    match = Match(game, LEVELS[: players - 1])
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
    yield "review-exchange", reviewed(window, game, 1, game.orders[0][0], at_worst=False)
    with tempfile.TemporaryDirectory() as folder:
        library = Library(DataFolder(Path(folder), print))
        yield "matches-none", listed(window, library)
        fill(library, 40)
        (library.path / "9999.json").write_text("{")
        yield "matches", listed(window, library)
    replay = replayed(game)
    replay.step = 12
    yield "replay", replay


def capture(window: Window, screen: Screen, path: Path) -> None:
    for _ in range(2):  # the second time, every card has arrived
        window.draw(screen)
        window.now += 10
    path.parent.mkdir(parents=True, exist_ok=True)
    pygame.image.save(window.frame.surface, path)


def main(all: Path | None = None, language: str = "en", tables: tuple[int, ...] = (2, 4, 5)) -> None:
    speak(language)
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    window = Window()
    if all is None:
        window.native.size = SIZE
        capture(window, showpiece(window), IMAGES / "table.png")
        capture(window, guided(window, "eight_cut", 1), IMAGES / "guided.png")
        capture(window, reviewed(window, played(Rules(), 5, "easy-v1"), 0), IMAGES / "review.png")
        return
    for size in ((800, 600), (1920, 1080)):
        window.native.size = size
        for name, screen in learning(window):
            capture(window, screen, all / f"{size[0]}-{name}.png")
        for players in tables:
            for name, screen in every_screen(window, players):
                capture(window, screen, all / f"{size[0]}-{players}-{name}.png")


if __name__ == "__main__":
    tyro.cli(main, description=__doc__)
