"""Setting up the table's screens with no person at them, for the screenshots and the table's benchmark."""

import json
import random
from datetime import datetime, timedelta
from pathlib import Path

from daifugo_env import Game, Rules, load_bot
from daifugo_env.core.cards import parse_cards
from daifugo_env.table.coach.review import Review
from daifugo_env.table.flow import Aids
from daifugo_env.table.saves.library import Library
from daifugo_env.table.saves.match import Match
from daifugo_env.table.scenes.choice import Choice
from daifugo_env.table.scenes.scene import Scene, scenes_of
from daifugo_env.table.warmup import SEARCH_STEP, warm_up
from daifugo_env.table.window.frame import Control
from daifugo_env.table.window.loop import Window
from daifugo_env.table.window.screens.match import MatchScreen
from daifugo_env.table.window.screens.matches import Matches
from daifugo_env.table.window.screens.review import Moment, ReviewScreen

SAMPLE = Path(__file__).parents[2] / "tests/samples/match-v2-reviewed.json"
LEVELS = ("normal", "hard", "expert", "easy")


def match_of(game: Game) -> Match:
    """Return the game as a match of the person's, against opponents of different levels."""
    return Match(game, LEVELS[: game.rules.players - 1])


def scenes(game: Game) -> list[Scene]:
    """Return every scene of the game, as the person saw it."""
    return list(scenes_of(game, match_of(game).seats, viewer=0))


def played(rules: Rules, seed: int, first: str) -> Game:
    """Return a finished match, with the bot named `first` in the first seat and `heuristic-v0` elsewhere."""
    game = Game(rules, seed)
    first_bot = load_bot(first, seed=0)
    other_bot = load_bot("heuristic-v0", seed=0)
    while game.turn is not None:
        bot = first_bot if game.turn == 0 else other_bot
        game.play(bot.act(game.view(game.turn)))
    return game


def control(window: Window, id: str) -> Control:
    return next(each for each in window.frame.controls if each.id == id)


def press(window: Window, id: str) -> None:
    """Use the control with this id in the latest frame, and draw the next frame."""
    control(window, id).act()
    window.draw(window.screen)


def at_table(window: Window, game: Game, selected: str = "", scene: Scene | None = None) -> MatchScreen:
    """Return the table with these cards selected.

    Without `scene` it shows the game as it stands, and asks the person for a move if it is their turn.
    """
    screen = MatchScreen(window, scene or scenes(game)[-1], leave_message="")
    if scene is None and game.turn == 0:
        screen.offer(Choice(game.view(0), screen.scene.names))
        screen.aids = Aids(can_undo=bool(game.moves))
    screen.select(parse_cards(selected))
    return screen


def hinted(window: Window, screen: MatchScreen) -> MatchScreen:
    """Ask for a hint, and return the screen once the hint is on it."""
    warm_up(screen.scene.rules).wait(SEARCH_STEP)
    window.draw(screen)
    press(window, "hint")
    window.run(screen, until=lambda: bool(screen.advice))
    return screen


def reviewed(window: Window, game: Game, round: int, seat: int = 0, at_worst: bool = True) -> ReviewScreen:
    """Return the complete review of a round, open at the seat's worst decision, or else at its first."""
    warm_up(game.rules).wait(SEARCH_STEP)
    review = Review(game, match_of(game).seats)
    review.complete(review.rounds[round], seat)
    screen = ReviewScreen(window, review, review.rounds[round], seat, print)
    if at_worst:
        losses = [_loss_at(review, moment) for moment in screen.moments]
        screen.go(losses.index(max(losses)))
    return screen


def _loss_at(review: Review, moment: Moment) -> float:
    """Return what the moment's decision cost. A moment with none gets less than any decision can."""
    option = review.played(moment.decision) if moment.decision else None
    return option.loss if option else -1


def fill(library: Library, count: int) -> None:
    """Fill the library with copies of the tests' sample match, a day apart, whose summaries are made up."""
    sample = json.loads(SAMPLE.read_bytes())
    players = sample["game"]["rules"]["players"]
    rounds = sample["game"]["rules"]["rounds"]
    rng = random.Random(0)
    library.path.mkdir()
    for day in range(count):
        started = datetime(2027, 1, 1, 20, rng.randrange(60)) + timedelta(days=day)
        finished_rounds = rounds - 1 if day % 7 == 1 else rounds  # one match a week is unfinished
        orders = [rng.sample(range(players), players) for _ in range(finished_rounds)]
        most_lost = 1.2 - 0.8 * day / count  # the person gets better
        lost = [rng.uniform(0.1, most_lost) for _ in orders]
        opponents = rng.choices(LEVELS, k=players - 1)
        changes = {"started": started.isoformat(), "opponents": opponents, "orders": orders, "lost": lost}
        (library.path / f"{started:%Y-%m-%d}.json").write_text(json.dumps(sample | changes, indent=1))


def listed(window: Window, library: Library) -> Matches:
    """Return the list of the library's matches, once its statistics are ready."""
    page = Matches(window, library, print)
    page.progress.result()
    return page
