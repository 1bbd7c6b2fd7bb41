"""What a bot is. `runners.contract` says how one is treated."""

from abc import ABC, abstractmethod
from typing import Any, Protocol, runtime_checkable

import numpy as np

from .._support.arrays import Ints
from .._support.seeds import as_seed
from ..core.moves import Move
from ..encoding.decisions import Decisions
from ..match.view import View


@runtime_checkable
class Bot(Protocol):
    """A player that decides one position at a time, from its seat's view. Any object with `act` is one.

    Example:
        >>> from daifugo_env import Bot, Game
        >>> class First:
        ...     def act(self, view):
        ...         return view.legal_moves()[0]
        >>> game = Game(seed=0)
        >>> isinstance(First(), Bot), First().act(game.view(game.turn)) in game.legal_moves()
        (True, True)
    """

    def act(self, view: View) -> Move:
        """Choose a move.

        Args:
            view: What the seat to move knows.

        Returns:
            One of `view.legal_moves()`. The arena and the environments also take its action id or its text.
        """


@runtime_checkable
class BatchPlayer(Protocol):
    """A player that decides many positions in one call.

    If it has an attribute `history`, each position comes with that many turns.
    """

    def act_batch(self, decisions: Decisions) -> Any:
        """Return a legal action id for each position, as an array of shape [positions]."""


class BatchBot(ABC):
    """A base class for bots that score moves from the observation alone.

    Such a bot can decide many games in one call. A subclass writes `score`, and gets `act` and `act_batch`.

    Args:
        seed: The seed of `rng`, or None for a fresh one.

    Attributes:
        rng: A NumPy generator for the bot's random choices.

    Raises:
        ValueError: If `seed` is neither None nor a whole number from 0 up.

    Example:
        >>> from daifugo_env import BatchEnv
        >>> from daifugo_env.bots import BatchBot
        >>> class HighestId(BatchBot):
        ...     def score(self, decisions):
        ...         return decisions.legal
        >>> HighestId().act_batch(BatchEnv(num_envs=3, seed=0).reset()).shape
        (3,)
    """

    def __init__(self, seed: int | None = 0) -> None:
        self.rng = np.random.default_rng(as_seed(seed))

    @abstractmethod
    def score(self, decisions: Decisions) -> np.typing.NDArray[Any]:
        """Score every legal move. In each position the highest is played; the first, if they tie.

        Args:
            decisions: The positions and their legal moves.

        Returns:
            An array of shape [moves], with a number for each entry of `decisions.legal`.
        """

    def act_batch(self, decisions: Decisions) -> Ints:
        """Choose the move with the highest score in each position.

        Args:
            decisions: The positions, such as a `Step` or a selection from one.

        Returns:
            An array of shape [positions], with an action id for each.

        Raises:
            ValueError: If a position has no legal move, or `score` gives NaN or not one number a move.
        """
        return decisions.legal[decisions.best(self.score(decisions))]

    def act(self, view: View) -> Move:
        """Choose a move in one position, as a batch of one. A forced move is not scored.

        Args:
            view: What the seat to move knows.

        Returns:
            The legal move with the highest score.

        Raises:
            ValueError: If it is not the turn of the view's seat, or as `act_batch` does.
        """
        return _as_batch_of_one(self, view)


class WithAct:
    """Lends `act` to an object that has only `act_batch`, and shows its attributes."""

    def __init__(self, player: BatchPlayer) -> None:
        self.player = player

    def act(self, view: View) -> Move:
        """Choose a move in one position, as a batch of one."""
        return _as_batch_of_one(self.player, view)

    def act_batch(self, decisions: Decisions) -> Any:
        """Return the player's action id for each position."""
        return self.player.act_batch(decisions)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "player":  # as pickle and copy ask of a half-made object
            raise AttributeError(name)
        return getattr(self.player, name)


def _as_batch_of_one(bot: BatchPlayer, view: View) -> Move:
    """Ask a bot's `act_batch` for the move in one view, unless that move is forced."""
    actions = choices(view)
    if len(actions) > 1:
        decision = view.decision(getattr(bot, "version", None), getattr(bot, "history", None))
        actions = actions_of(bot, decision)
    return view.check(actions.item())


def actions_of(bot: BatchPlayer, decisions: Decisions) -> Ints:
    """Call a bot's `act_batch`, and check that it gives one whole number for each position.

    The numbers are not yet known to be legal.
    """
    count = len(decisions.observation)
    actions = np.asarray(bot.act_batch(decisions))
    if actions.shape != (count,) or actions.dtype.kind not in "iu":
        raise TypeError(
            f"act_batch must return {count} action ids, one for each position, "
            f"not {actions.dtype} of shape {actions.shape}"
        )
    return actions.astype(np.int64)


def check_turn(view: View) -> None:
    """Raise ValueError unless the view's seat is to move."""
    if view.turn != view.seat:
        raise ValueError(f"it is not the turn of seat {view.seat}")


def choices(view: View) -> Ints:
    """Return the legal actions of a seat that is to move. Raise ValueError if it is not."""
    check_turn(view)
    return view.legal_actions()
