"""The one-seat environment in text, for multi-turn RL on language models."""

import multiprocessing
import string
from collections.abc import Sequence
from multiprocessing.sharedctypes import SynchronizedString
from typing import Any

from gymnasium import spaces
from gymnasium.vector.utils import create_shared_memory, read_from_shared_memory, write_to_shared_memory

from .._support.arguments import as_count, as_switch
from ..core.actions import PASS
from ..core.rules import Rules, as_rules
from ..match.describing import describe_view
from ..text.question import Question
from ..text.rules import describe_rules
from .one_seat import DEFAULT_OPPONENT, LEARNER, OneSeatEnv, Opponents

LONGEST_TEXT = 2**18  # room for a thousand rounds' results and every move of the action table


class SharedText(spaces.Text):
    """A space of ASCII text that can pass through the shared memory of an `AsyncVectorEnv`.

    Gymnasium reads that memory once, before any reset, and expects a live view of it. For a plain `Text`
    space it gets a copy, so every observation would be the empty buffer.
    """


class _LiveTexts(Sequence[str]):
    """The texts that the buffers hold now. A deep copy is a tuple, as a `SyncVectorEnv` gives."""

    def __init__(self, buffers: Sequence[SynchronizedString]) -> None:
        self._buffers = buffers

    def __len__(self) -> int:
        return len(self._buffers)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return tuple(self)[index]
        return self._buffers[index].value.decode()

    def __deepcopy__(self, memo: object) -> tuple[str, ...]:
        return tuple(self)


@create_shared_memory.register(SharedText)
def _create_buffers(space: SharedText, n: int = 1, ctx: Any = multiprocessing) -> tuple[Any, ...]:
    return tuple(ctx.Array("c", space.max_length) for _ in range(n))


@read_from_shared_memory.register(SharedText)
def _read_buffers(space: SharedText, shared_memory: Any, n: int = 1) -> Any:
    return _LiveTexts(shared_memory)


@write_to_shared_memory.register(SharedText)
def _write_buffer(space: SharedText, index: int, value: str, shared_memory: Any) -> None:
    shared_memory[index].value = value.encode()


class TextEnv(OneSeatEnv):
    """One seat of a match in text, which `gymnasium.make("daifugo_env:DaifugoText-v1")` makes.

    An observation is the next message to the model, and an action is its reply. No forced move is asked.

    Args:
        rules: A preset's name, or a `Rules`.
        opponents: One player or pool for all other seats, or a list with one for each, as in `OneSeatEnv`.
        render_mode: "ansi" for text, "rgb_array" for frames, "human" for a window, or None.
        reward: "round" to pay at the end of each round, or "match" to pay at the end of the match.
        retries: How many times a reply with no legal move gets its error back. One more forfeits the match.
        list_moves: Whether each message lists the legal moves.
        version: The version of the environment that the caller was written for, or None for the current one.
        **changes: Any fields of `Rules`, such as `players=3`. They override those of `rules`.

    Raises:
        ValueError: If an argument is not one of those described, or an opponent cannot have its seats.
        TypeError: If an opponent is no kind of player.

    Example:
        >>> import gymnasium
        >>> chat = gymnasium.make("daifugo_env:DaifugoText-v1", opponents="heuristic-v0")
        >>> message, info = chat.reset(seed=0)
        >>> message, reward, terminated, truncated, info = chat.step("I am not sure.")
        >>> info["illegal"], terminated
        (True, False)
    """

    def __init__(
        self,
        rules: Rules | str = "standard",
        opponents: Opponents = DEFAULT_OPPONENT,
        render_mode: str | None = None,
        *,
        reward: str = "round",
        retries: int = 2,
        list_moves: bool = True,
        version: int | None = None,
        **changes: Any,
    ) -> None:
        rules = as_rules(rules, **changes)
        super().__init__(rules, opponents, render_mode, reward=reward, version=version, skip_forced=True)
        self._retries = as_count(retries, "retries", 0)
        self._list_moves = as_switch(list_moves, "list_moves")
        self.observation_space = SharedText(LONGEST_TEXT, charset=string.printable)
        self.action_space = spaces.Text(LONGEST_TEXT, min_length=0, charset=string.printable)
        self._question: Question | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[str, dict[str, Any]]:
        """Begin a match, as `OneSeatEnv.reset` does. The first message begins with the rules."""
        text, info = super().reset(seed=seed, options=options)
        return f"{describe_rules(self._rules)}\n\n{text}", info

    def step(self, action: str | None) -> tuple[str, float, bool, bool, dict[str, Any]]:
        """Read the model's reply. If it has a legal move, make that and play on to the next question.

        Args:
            action: The reply. None counts as an empty one.

        Returns:
            The next message, the reward, whether the match has ended, False for truncation, and the info.
            `info["illegal"]` says whether the reply had no legal move.

        Raises:
            RuntimeError: If no match is under way.
        """
        question = self._question
        if self._is_over or question is None:
            return super().step(PASS)  # which raises, or pays for a match that asked the learner nothing
        question.take(action)
        if question.answer is not None:
            return super().step(question.answer)
        self._round_done = False
        if question.is_open:
            return question.messages[-1]["content"], 0.0, False, False, self._info(illegal=True)
        return self._forfeit(self.scoring.penalty(self._rules.rounds - self.game.round))

    def _observe(self) -> tuple[str, dict[str, Any]]:
        if self._forfeited:
            return "The match is forfeit: no reply had a legal move.", self._info(illegal=True)
        view = self.game.view(LEARNER)
        self._question = None if view.turn is None else Question(view, self._retries, self._list_moves)
        text = self._question.messages[-1]["content"] if self._question else describe_view(view)
        return text, self._info(illegal=False)

    def _info(self, illegal: bool) -> dict[str, Any]:
        info = self._standing()
        info["opponent_ids"] = tuple(info["opponent_ids"].tolist())  # so that it can all be logged as JSON
        return info | {"illegal": illegal}
