"""How a bot is asked, and what it is shown. This all follows from its methods and what it declares.

docs/agents.md states the same for users.
"""

import inspect
import secrets
import traceback
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from .._support.arguments import check_version
from .._support.arrays import Flags, Ints
from ..bots.base import BatchBot, WithAct, actions_of
from ..bots.compiled import CompiledBot
from ..core.errors import IllegalMoveError
from ..core.rules import Rules
from ..encoding.decisions import Decisions
from ..encoding.history import Tokens, as_across_rounds, as_history
from ..match.game import Game
from ..match.internal import Past
from ..match.view import View

FAULTS = (Exception, SystemExit)  # what counts as a bot's failure


class BotFailure(ValueError):
    """A bot raised `error`, or made the illegal move that `error` explains.

    Attributes:
        name: The bot's name.
        error: What it raised, or why its move is illegal.
        seat: Its seat, or None if that is the mover's.
        cause: What it did, in words that follow its name.
        games: The games in which it was asked, if it played in a batch.
    """

    games: Sequence[int] = ()

    def __init__(self, name: str, error: BaseException, seat: int | None = None) -> None:
        self.name = name
        self.error = error
        self.seat = seat
        if isinstance(error, IllegalMoveError):
            self.cause = f"moved illegally ({error})"
        else:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            self.cause = f"raised {type(error).__name__} ({error}; {frame.filename}, line {frame.lineno})"
        super().__init__(f"{name} {self.cause}")


def has_own_act(bot: Any) -> bool:
    """Return whether a bot has an `act` other than the one that `BatchBot` or `WithAct` lends."""
    return hasattr(bot, "act") and getattr(bot.act, "__func__", None) not in (BatchBot.act, WithAct.act)


def watches(bot: Any) -> bool:
    """Return whether a bot has `watch(view)`, to be shown each round's end."""
    return optional_method(bot, "watch") is not None


def is_stateless(bot: Any) -> bool:
    """Return whether a bot declares that it has no memory and no randomness."""
    return _declares(bot, "stateless")


def is_shareable(bot: Any) -> bool:
    """Return whether a bot declares that it keeps any memory by episode id, and draws afresh each time."""
    return _declares(bot, "shareable") or is_stateless(bot)


def _declares(bot: Any, name: str) -> bool:
    """Return whether the bot itself sets `name`, which is "stateless" or "shareable", to True.

    An attribute that a wrapper forwards does not count, since it says nothing of the wrapper's own methods.
    A bot that watches has a memory, and its views carry no episode id, so it can declare neither.
    """
    is_its_own = inspect.getattr_static(bot, name, None) is not None
    return is_its_own and getattr(bot, name) is True and not watches(bot)


def is_batched(bot: Any) -> bool:
    """Return whether a bot may decide many matches in one call."""
    if not hasattr(bot, "act_batch"):
        return False
    if is_shareable(bot):
        return True
    # One that watches could not tell the matches' views apart.
    return not has_own_act(bot) and not watches(bot)


def is_asked_by_act(bot: Any) -> bool:
    """Return whether a single position goes to a bot's `act`, and not to its `act_batch`.

    A shareable bot that has both is asked by `act_batch`, since its memory needs a batch's episode ids.
    """
    return has_own_act(bot) and (is_stateless(bot) or not is_batched(bot))


def first_episode() -> int:
    """Return a runner's first episode id. It is random, since one bot may play in several environments."""
    return secrets.randbits(62)


def prepare(bot: Any, rules: Rules, name: str) -> None:
    """Let a bot that has `prepare(rules)` load and compile now, so that no move has to."""
    if method := optional_method(bot, "prepare"):
        try:
            method(rules)
        except Exception as error:  # the user's code, which may raise anything
            raise ValueError(f"{name} failed in prepare(rules): {type(error).__name__}: {error}") from error


def optional_method(bot: Any, name: str) -> Callable[[Any], object] | None:
    """Return the bot's method of this name, or None unless it has one that takes one argument."""
    method: Any = getattr(bot, name, None)
    try:
        inspect.signature(method).bind(None)
    except (TypeError, ValueError):
        return None
    return method


class SeatedBot:
    """A bot that is ready to play. Whatever it does wrong is a `BotFailure`.

    Args:
        bot: An object with `act`, `act_batch` or both.
        name: What errors call it.
        tables: All the rules that it will play under.
        num_actions: The width of its masks, if that is more than those rules need.

    Attributes:
        is_compiled: Whether it is one of this package's compiled bots, unchanged. Only such a bot is asked
            by the runners' short cuts, and on other threads than the caller's.
    """

    def __init__(self, bot: Any, name: str, tables: Sequence[Rules], num_actions: int = 0) -> None:
        self.bot = bot
        self.name = name
        self.by_act = is_asked_by_act(bot)
        self.batched = is_batched(bot)
        self.watches = watches(bot)
        self.num_actions = max(num_actions, *(rules.num_actions for rules in tables))
        self.history = 0
        self.across_rounds = False
        if self.batched or not self.by_act:
            self.read_inputs()
        overrides = getattr(bot, "__dict__", {}).keys() & {"act", "act_batch", "score", "score_arrays"}
        self.is_compiled = isinstance(bot, CompiledBot) and not overrides and is_ours(type(bot))
        for rules in dict.fromkeys(tables):
            prepare(bot, rules, name)

    def read_inputs(self) -> None:
        """Read and check what the bot asks its decisions to carry: their version and their history."""
        try:
            check_version(getattr(self.bot, "version", None))
            self.history = as_history(getattr(self.bot, "history", None))
            self.across_rounds = as_across_rounds(getattr(self.bot, "across_rounds", False), self.history)
        except ValueError as error:
            raise ValueError(f"{self.name} cannot play: {error}") from None

    def act_in(self, game: Game, seat: int, episode: int, past: Past | None) -> int:
        """Return the bot's action for a seat of a game. `past` gives a history across rounds."""
        history = past.tokens(seat)[None] if past else None
        return self.act(game.view(seat), episode, history)

    def act(self, view: View, episode: int, history: Tokens | None = None) -> int:
        """Return the bot's action, which is legal. Only its own `act` is ever asked for a forced move.

        A view holds one round, so a `history` that runs across rounds comes beside it.
        """
        try:
            if self.by_act:
                return view.check(self.bot.act(view)).action
            actions = view.legal_actions()
            if len(actions) > 1:
                decision = view.decision(history=self.history)
                if history is not None:
                    decision = replace(decision, history=history)
                decision = replace(decision, episode_ids=np.array([episode]), num_actions=self.num_actions)
                actions = actions_of(self.bot, decision)
            return view.check(actions.item()).action
        except FAULTS as error:
            raise BotFailure(self.name, error) from error

    def act_batch(self, step: Decisions, turns: Flags, history: Tokens | None = None) -> Ints:
        """Return the bot's action for each position that `turns` picks. They may yet be illegal."""
        try:
            return actions_of(self.bot, self.shown(step, turns, history))
        except FAULTS as error:
            raise BotFailure(self.name, error) from error

    def shown(self, step: Decisions, turns: Flags, history: Tokens | None = None) -> Decisions:
        """Return what the bot may see of the positions that `turns` picks.

        They are copies, without a step's hidden hands, and with just the history that it asked for.
        """
        chosen = step.select(turns)
        if history is None and self.history and chosen.history is not None:
            history = chosen.history[:, -self.history :].copy()
        return replace(chosen, history=history, num_actions=self.num_actions)

    def meet(self, players: Sequence[int]) -> None:
        """Tell a bot that has `meet` who is in each seat. This is for tables whose players change seats."""
        try:
            if meet := optional_method(self.bot, "meet"):
                meet(players)
        except FAULTS as error:
            raise BotFailure(self.name, error) from error

    def watch(self, view: View) -> None:
        """Show a bot that watches its view of a round's end."""
        try:
            self.bot.watch(view)
        except FAULTS as error:
            raise BotFailure(self.name, error, view.seat) from error


def is_ours(code: object) -> bool:
    """Return whether a class or a method is this package's.

    A user's subclass is not, since it may play otherwise than its base.
    """
    return str(getattr(code, "__module__", "")).startswith("daifugo_env.")
