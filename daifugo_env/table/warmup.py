"""Compiling, or loading what was compiled before, in a thread behind the menus and the match."""

import threading
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import cast

from .._support.compiling import skip_notice
from .._support.shipped import is_shipped
from ..bots import Analyst, load_bot
from ..bots.compiled import opening_view
from ..bots.loading import bare_name
from ..core.rules import Rules
from ..match.game import Game
from ..match.sampling import any_game_for
from ..runners.contract import prepare

# The coach names its versions: stored reviews and the scale of levels must not change with a bare name.
NETWORK, SEARCH = "selfplay-v1", "expert-v1"
SEARCHING = ("hard", "expert")  # the bots that must wait for the search
ENGINE_STEP, NETWORK_STEP, SEARCH_STEP = 1, 2, 3


def _engine(rules: Rules) -> None:
    """Make each call that the table makes of the engine."""
    game = Game(rules, seed=0)
    view = game.view(game.turn or 0)
    move = game.legal_moves()[-1]
    view.would_foul(move)
    game.play(move)
    any_game_for(game.view(view.seat), 0)


def _bots(names: Iterable[str], rules: Rules) -> None:
    for name in names:
        prepare(load_bot(name), rules, name)


def _search(rules: Rules) -> None:
    _bots((*SEARCHING, SEARCH), rules)
    view = opening_view(rules)
    cast(Analyst, load_bot(SEARCH)).analyse(view, [view.legal_moves()[:1]])


# Numba compiles one thing at a time, so all that a match needs comes before the search.
STEPS: tuple[Callable[[Rules], None], ...] = (
    _engine,
    partial(_bots, ("easy", "normal", "selfplay", NETWORK, "heuristic", "random")),
    _search,
)


class Warmup:
    """Goes through `STEPS` in a thread of its own, and tells how far it has come."""

    def __init__(self, rules: Rules) -> None:
        skip_notice()  # the table explains the wait in a player's words
        self.done = 0  # steps
        self._progress = threading.Condition()
        threading.Thread(target=self._run, args=[rules], name="daifugo-warmup", daemon=True).start()

    @property
    def coach(self) -> str:
        """The strongest bot that can answer without waiting for the compiler.

        Shipped code loads in a few seconds, which is worth the wait for the search's answer.
        """
        if self.done == len(STEPS) or is_shipped():
            return SEARCH
        return NETWORK

    def wait(self, steps: int, seconds: float | None = None) -> bool:
        """Wait until this many steps are done, and return whether they were done in time."""
        with self._progress:
            return self._progress.wait_for(lambda: self.done >= steps, seconds)

    def _run(self, rules: Rules) -> None:
        try:
            for number, step in enumerate(STEPS, 1):
                step(rules)
                self._reach(number)
        finally:
            self._reach(len(STEPS))  # after a failure, whoever waited meets it for themselves

    def _reach(self, steps: int) -> None:
        with self._progress:
            self.done = steps
            self._progress.notify_all()


def warm_up(rules: Rules) -> Warmup:
    """Return the warm-up for these rules, which the first call starts. Only UECda's have one of their own."""
    return _started(rules.uecda)


@cache
def _started(uecda: bool) -> Warmup:
    return Warmup(Rules.preset("uecda" if uecda else "standard"))


def steps_for(bots: Iterable[str]) -> int:
    """Return how many steps of the warm-up must be done before these bots can play."""
    searches = any(bare_name(bot) in SEARCHING for bot in bots)
    return SEARCH_STEP if searches else NETWORK_STEP
