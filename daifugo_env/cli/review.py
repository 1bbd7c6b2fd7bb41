"""`daifugo review`."""

import sys
from dataclasses import dataclass
from typing import Annotated

from tyro.conf import arg

from .._support.arguments import as_count
from .._support.files import BadFileError
from ..match.internal import round_actions
from ..table.coach.level import accuracy_note
from ..table.coach.review import Review
from ..table.coach.rounds import Helped, Round
from ..table.coach.stored import restore
from ..table.saves.match import HUMAN_SEAT
from ..table.saves.settings import Settings
from ..table.terminal.printing import print_review, say, wait_until_ready
from ..table.text.language import speaking
from ..table.warmup import SEARCH_STEP
from .flags import parse
from .saved import SavedFlags, opened_window


@dataclass(frozen=True)
class ReviewFlags(SavedFlags):
    """Judge one seat's moves in a saved game, knowing only what that seat knew. The file is not changed."""

    seat: Annotated[int | None, arg(help_behavior_hint="(default: 0)")] = None
    """Whose moves, from 0. A record of the arena has its own default: the bot that was scored."""
    round: int | None = None
    """Only this round, from 1."""


def main(argv: list[str]) -> None:
    """Print the review of one seat's moves, or show it in a window."""
    flags = parse(ReviewFlags, argv, "review")
    with speaking(flags.language or flags.settings.language):
        saved = flags.open()
        seat = saved.seat if flags.seat is None else flags.seat
        seat = as_count(seat, "--seat", 0, saved.game.rules.players - 1)
        review = Review(saved.game, saved.seats, saved.bots)
        try:
            restore(review, saved.review)
        except ValueError as error:
            raise BadFileError(flags.path, error) from None
        if saved.has_secrets and seat != saved.viewer:
            review = _without_the_round_under_way(review)
        review.helped = saved.helped if seat == HUMAN_SEAT else Helped()
        rounds = _chosen(review.rounds, flags.round)
        if flags.window:
            _show(review, rounds[0], seat, flags.settings)
        else:
            _print(review, rounds, seat)


def _without_the_round_under_way(review: Review) -> Review:
    """Return a review that ends at the latest deal, for a seat whose hand is still a secret."""
    game = review.game
    before_this_round = len(game.moves) - len(round_actions(game))
    earlier = Review(game.at(before_this_round), review.seats, review.bots)
    earlier.rankings = review.rankings
    return earlier


def _chosen(rounds: list[Round], number: int | None) -> list[Round]:
    """Return the round that `--round` names, or all of them without it."""
    if not rounds:
        raise ValueError("there is nothing to review: no round of this game is over")
    if number is None:
        return rounds
    first = rounds[0].index + 1
    last = rounds[-1].index + 1
    number = as_count(number, "--round", first, last)
    return [rounds[number - first]]


def _print(review: Review, rounds: list[Round], seat: int) -> None:
    for round in rounds:
        if review.progress(round, seat) < 1:
            wait_until_ready(review.game.rules, SEARCH_STEP, sys.stderr)
            review.complete(round, seat)
        print_review(review, round, seat)
        sys.stdout.flush()
    if len(rounds) == len(review.rounds):
        print()
        say(accuracy_note(review, seat))


def _show(review: Review, round: Round, seat: int, settings: Settings) -> None:
    from ..table.window.study import study  # It imports pygame.

    with opened_window(settings) as window:
        try:
            study(window, review, round, seat)
        finally:
            review.stop()
