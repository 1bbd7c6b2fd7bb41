"""What the environments of one match at a time share: deals, rewards, observations and rendering."""

import operator
import random
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces

from .._support.arguments import VERSION, as_count, check_version
from .._support.arrays import Ints, OwnArrays
from .._support.seeds import as_seed
from ..batch.games import as_start
from ..core.actions import ALL_ACTIONS
from ..core.cards import write_cards
from ..core.errors import IllegalMoveError
from ..core.moves import Move
from ..core.rules import Rules
from ..encoding.history import TOKEN_SIZES, as_across_rounds, as_history, tokens_for
from ..encoding.menu import EMPTY, Menu, as_slots, menu_of
from ..encoding.moves import MOVE_SIZE
from ..encoding.observation import OBSERVATION_SIZE, observe_with_mask
from ..engine import calls
from ..engine.rewards import pays_by_match
from ..engine.state import FIELDS
from ..match.describing import describe_view
from ..match.game import Game
from ..match.internal import Past, advance, play_with_effects, round_log, state_row
from ..match.opening import as_seat

if TYPE_CHECKING:
    from ..table import Table

RENDER_MODES = ["human", "rgb_array", "ansi"]
MOST_PLAYS = 16  # a bound for the spaces: some features count the plays that a hand needs, which are fewer
NOT_RESET = "call reset() first"
TURN = FIELDS["turn"].start  # where a game's row has the seat to move
# Given a plain type, NumPy would look up its dtype for each array.
_NUMBER = np.dtype(np.float32)
_FLAG = np.dtype(np.int8)


def next_seed(seeds: random.Random) -> int:
    """Draw the seed of a later match. A reset's own seed deals the first match, and seeds this generator."""
    return seeds.getrandbits(48)


def as_options(options: Any) -> Mapping[str, Any]:
    """Check a reset's options, and return them as a mapping, which is empty for None."""
    if not isinstance(options, Mapping | None):
        raise ValueError(f'options must be a dictionary, such as {{"game": game}}, not {options!r:.60}')
    return options or {}


def starting_game(options: Mapping[str, Any], rules: Rules) -> Game | None:
    """Return the game that a reset's options say to go on from, if any. Other keys are for wrappers."""
    start = options.get("game")
    return None if start is None else as_start(start, rules, 'options["game"]')


@dataclass(frozen=True)
class Scoring:
    """How an environment pays, and what an illegal action costs."""

    reward: str
    on_illegal: str

    def __post_init__(self) -> None:
        pays_by_match(self.reward)  # which refuses an unknown one
        if self.on_illegal not in ("raise", "forfeit"):
            raise ValueError(f"unknown on_illegal {self.on_illegal!r}; choose from raise, forfeit")

    @property
    def by_match(self) -> bool:
        """Whether rewards come at the match's end, and not at each round's."""
        return pays_by_match(self.reward)

    def forfeit(self, error: IllegalMoveError, rounds_left: int) -> float:
        """Raise the error, or warn of it and return the penalty."""
        if self.on_illegal == "raise":
            raise error
        warnings.warn(f"the match is forfeit: {error}", stacklevel=3)
        return self.penalty(rounds_left)

    def penalty(self, rounds_left: int) -> float:
        """Return the reward for a forfeit. It is so low that giving up never pays."""
        return -1.0 if self.by_match else -float(rounds_left)


def in_slot(actions: Ints, slot: Any) -> Any:
    """Return the action in a slot of the menu `actions`.

    Only a whole number is a slot. Anything else, such as a `Move` or its text, is returned as it is.
    """
    if isinstance(slot, Move | bool):
        return slot
    try:
        index = operator.index(slot)
    except TypeError:
        return slot
    if not 0 <= index < len(actions) or actions[index] == EMPTY:
        raise IllegalMoveError.because("empty_slot", slot=index)
    return actions.item(index)


@cache
def _empty_menu(slots: int) -> Menu:
    return menu_of(np.empty(0, np.int64), np.zeros(2, np.int64), np.empty((0, MOVE_SIZE), np.float32), slots)


def standing(scores: list[int], seat: int, forfeited: bool = False) -> dict[str, int]:
    """Return a seat's place and score, for `info`. Equal totals share a place, and a forfeit comes last."""
    ahead = len(scores) - 1 if forfeited else sorted(scores, reverse=True).index(scores[seat])
    return {"place": ahead, "score": scores[seat]}


def as_text(game: Game, seat: int | None) -> str:
    """Describe what a seat knows. Without a seat, describe what the mover knows, and every hidden card."""
    if seat is not None:
        return describe_view(game.view(seat))
    hidden = {f"Player {other} holds": game.hand(other) for other in range(game.rules.players)}
    hidden["Blind"] = game.blind
    lines = [f"{who}: {write_cards(cards)}" for who, cards in hidden.items() if cards]
    return "\n".join([describe_view(game.view(game.turn or 0)), "", *lines])


class MatchEnv(OwnArrays):
    """The base of the environments that play one match at a time.

    Compiled code checks no bounds. So each setting that sizes an array is private, or checked when it is set.
    """

    version = VERSION

    def __init__(
        self,
        rules: Rules,
        render_mode: str | None,
        *,
        human_seat: int | None = None,
        reward: str,
        on_illegal: str,
        version: int | None,
        history: int | None,
        across_rounds: bool,
        num_actions: int | None,
        menu: int | None,
    ) -> None:
        check_version(version)
        self._rules = rules
        self._history = as_history(history)
        self._num_actions = rules.num_actions
        if num_actions is not None:
            self._num_actions = as_count(num_actions, "num_actions", rules.num_actions, ALL_ACTIONS)
        self._across_rounds = as_across_rounds(across_rounds, self._history)
        self._past: Past | None = None
        self._forfeited = False  # which ends the episode, and leaves the game unfinished
        self._slots = 0 if menu is None else as_slots(menu)
        self._last_menu: tuple[bytes, Menu] | None = None  # with the position that it is for
        self.scoring = Scoring(reward, on_illegal)
        self._seeds: random.Random | None = None  # made at the first reset, so that earlier copies differ
        self._spare = np.empty(ALL_ACTIONS + 1, np.int64)  # room for a list of legal actions
        self._game: Game | None = None
        self._table: Table | None = None
        self._shown: Game | None = None  # the game as it stood in the last frame
        self.render_mode = render_mode
        self.human_seat = human_seat

    @property
    def rules(self) -> Rules:
        """The rules of its matches."""
        return self._rules

    @property
    def history(self) -> int:
        """How many turns of history an observation holds, or 0 for none."""
        return self._history

    @property
    def across_rounds(self) -> bool:
        """Whether the history runs on across the match's rounds."""
        return self._across_rounds

    @property
    def num_actions(self) -> int:
        """How many action ids there are. Without a menu, this is the size of the action space."""
        return self._num_actions

    @property
    def menu(self) -> int | None:
        """How many slots the menu has, or None if there is no menu."""
        return self._slots or None

    @property
    def game(self) -> Game:
        """The match itself, hidden cards and all. Make its moves through `step`."""
        if self._game is None:
            raise RuntimeError(NOT_RESET)
        return self._game

    @property
    def render_mode(self) -> str | None:
        """What `render` gives: "ansi", "rgb_array", "human" or None. Setting it closes any window."""
        return self._render_mode

    @render_mode.setter
    def render_mode(self, mode: str | None) -> None:
        if mode not in (None, *RENDER_MODES):
            raise ValueError(f"unknown render_mode {mode!r}; choose from {', '.join(RENDER_MODES)}")
        self._render_mode = mode
        self._has_window = mode == "human"
        self.close()

    @property
    def human_seat(self) -> int | None:
        """The seat whose knowledge is rendered, or None for every hand. Setting it closes any window."""
        return self._human_seat

    @human_seat.setter
    def human_seat(self, seat: int | None) -> None:
        self._human_seat = None if seat is None else as_seat(self._rules, seat, "human_seat")
        self.close()

    @property
    def table(self) -> "Table":
        """The `Table` that draws the frames or the window. It is made when first needed, and may be set."""
        if self._table is None:
            from ..table import Table

            self._table = Table(self._render_mode or "rgb_array", self._human_seat)
            if self._game is not None and self._has_window:
                self._table.reset(self._game)
        return self._table

    @table.setter
    def table(self, table: "Table") -> None:
        self._table = table
        self._shown = None

    def render(self) -> Any:
        """Show the match as `render_mode` says. Without one, only warn.

        Returns:
            Text for "ansi", a uint8 frame of shape [height, width, 3] for "rgb_array", and otherwise None.

        Raises:
            RuntimeError: If there is a `render_mode`, and `reset` has not been called.
        """
        if self._render_mode is None:
            warnings.warn("render() needs a render_mode: human, rgb_array or ansi", stacklevel=2)
            return None
        game = self.game
        if self._render_mode == "ansi":
            return as_text(game, self._human_seat)
        if not self._has_window:
            self._catch_up(game)
        return self.table.render(game)

    def close(self) -> None:
        """Close the window, if one is open."""
        if self._table is not None:
            self._table.close()
            self._table = None
            self._shown = None

    def __getstate__(self) -> dict[str, Any]:
        """Leave the table out, since a window cannot be copied. The copy opens its own."""
        return vars(self) | {"_table": None, "_shown": None}

    def _begin(self, seed: int | None, options: Mapping[str, Any] | None) -> Game:
        """Deal a new match, or copy the one that `options` names, and return it."""
        start = starting_game(as_options(options), self._rules)
        if seed is not None or self._seeds is None:
            self._seeds = random.Random(as_seed(seed))
        self._forfeited = False
        table = self.table if self._has_window else None
        self._shown = None
        if start:
            self._game = start.copy()
        else:
            self._game = Game(self._rules, next_seed(self._seeds) if seed is None else seed)
        self._past = Past(self._game, self._history) if self._across_rounds else None
        if table:
            table.reset(self._game)
        return self._game

    def _move(self, game: Game, action: Any) -> int:
        """Make a move, show it in any window, and return its effects as the bits of `engine.effects`."""
        if not self._has_window:
            return advance(game, action)
        table = self.table
        events, effects = play_with_effects(game, action)
        table.show(game, events)
        return effects

    def _catch_up(self, game: Game) -> None:
        """Tell the table of the moves since the last frame. Without a window, it hears of none until then."""
        if self._shown is None:
            self.table.reset(game)
            self._shown = game.copy()
        for move in game.moves[len(self._shown.moves) :]:
            self.table.show(self._shown, self._shown.play(move))

    def _payout(self, game: Game, effects: int) -> list[float]:
        """Return each seat's reward for a move that ended a round."""
        paid = np.zeros(game.rules.players, np.float32)
        calls.pay(state_row(game), effects, self.scoring.by_match, paid)
        return paid.tolist()

    def _seen_by(self, seat: int) -> dict[str, Any]:
        """Return the parts of a seat's observation by name, with its action mask."""
        game = self._game  # The property would cost one more call in every step.
        if game is None:
            raise RuntimeError(NOT_RESET)
        numbers = np.empty(OBSERVATION_SIZE, _NUMBER)
        mask = np.zeros(self._num_actions, _FLAG)
        observe_with_mask(state_row(game), seat, numbers, mask, self._spare)
        seen: dict[str, Any] = {"observation": numbers, "action_mask": mask}
        if self._slots:
            menu = self._menu_of(seat)
            seen |= {"moves": menu.moves[0].copy(), "action_mask": menu.action_mask[0].copy()}
        if self._past:
            seen["history"] = self._past.tokens(seat)
        elif self._history:
            seen["history"] = tokens_for(state_row(game), round_log(game), seat, self._history)
        return seen

    def _menu_of(self, seat: int) -> Menu:
        """Return a seat's menu, as a batch of one. It is empty unless the seat is to move."""
        row = state_row(self.game)
        if seat != row.item(TURN) or self._forfeited:
            return _empty_menu(self._slots)
        position = row.tobytes()
        if self._last_menu is None or self._last_menu[0] != position:
            self._last_menu = position, self.game.view(seat).decision().menu(self._slots)
        return self._last_menu[1]

    def _menu_info(self, seat: int) -> dict[str, Any]:
        menu = self._menu_of(seat)
        return {"menu": menu.actions[0].copy(), "left_out": menu.left_out.item()}

    def _meant(self, action: Any) -> Any:
        """Return the move that the mover's action stands for under the menu."""
        return in_slot(self._menu_of(self.game.turn or 0).actions[0], action)

    def _legal_actions(self, game: Game) -> Ints:
        """Return the mover's legal actions, in memory that the next call or observation overwrites."""
        return self._spare[: calls.list_legal(state_row(game), self._spare)]

    def _seen_spaces(self) -> dict[str, Any]:
        """Return the space of each part that `_seen_by` gives."""
        parts = {
            "observation": spaces.Box(0, 1, (OBSERVATION_SIZE,), np.float32),
            "action_mask": spaces.Box(0, 1, (self._slots or self._num_actions,), np.int8),
        }
        if self._slots:
            parts["moves"] = spaces.Box(-MOST_PLAYS, MOST_PLAYS, (self._slots, MOVE_SIZE), np.float32)
        if self._history:
            highest = np.tile(np.array([*TOKEN_SIZES.values()], np.int16) - 1, (self._history, 1))
            parts["history"] = spaces.Box(0, highest, dtype=np.int16)
        return parts
