"""The vector environment whose games all advance together, in compiled code."""

import random
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from .._support.arrays import Flags, Ints, OwnArrays
from .._support.seeds import as_seed
from ..batch.env import as_actions
from ..batch.games import Games
from ..batch.loop import NO_MOVE, first_illegal
from ..batch.step import Stepper
from ..core.actions import PASS
from ..core.errors import IllegalMoveError
from ..core.rules import Rules
from ..encoding.menu import EMPTY
from ..encoding.moves import MOVE_SIZE
from ..engine.state import FIELDS, NOBODY, RULE_FIELDS
from ..match.checking import check_move
from ..match.game import Game
from ..runners.batch import BatchRunner
from ..runners.contract import BotFailure, first_episode
from ..runners.pools import as_pool
from ..runners.seating import Lineups, Player, Weighted, seat_opponents
from .choices import masks_of, menus_of
from .match_env import NOT_RESET, TURN, as_options, in_slot, next_seed, starting_game
from .one_seat import LEARNER, OneSeatEnv, Opponents, opponents_by_seat, raise_its_error

Info = dict[str, Any]
_ROUND = FIELDS["round_index"].start
_PLAYERS = RULE_FIELDS["players"].start
_GYMNASIUMS_NAMES = (
    "observation_space",
    "action_space",
    "metadata",
    "render_mode",
    "render",
    "close",
    "spec",
)
_SETTINGS = ("version", "history", "across_rounds", "num_actions", "menu", "skip_forced", "scoring")
_SAME_IN_EVERY_GAME = _GYMNASIUMS_NAMES + _SETTINGS


class OneSeatVectorEnv(OwnArrays, VectorEnv[Any, Any, Any]):
    """Does what `SyncVectorEnv` does over `OneSeatEnv`, with all games advancing together in compiled code.

    `gymnasium.make_vec("daifugo_env:Daifugo-v1", ...)` makes it through
    `daifugo_env.envs.vector.make_vector_env`, which describes the options and checks them.

    Args:
        single: A one-seat environment with the settings and spaces of every game. It is never played.
        count: How many games there are.
        rules: Game i plays `rules[i % len(rules)]`.
        opponents: Who has the other seats of every game.
        limit: The steps after which a match is truncated, or None.
        mode: When a finished game restarts.
        threads: How many threads share the work.
    """

    def __init__(
        self,
        single: OneSeatEnv,
        count: int,
        rules: tuple[Rules, ...],
        opponents: Opponents,
        limit: int | None,
        mode: AutoresetMode,
        threads: int,
    ) -> None:
        self._single = single
        self._limit = limit
        self._threads = threads
        self._num_actions = single.num_actions
        self._slots = single.menu
        self._observer = Stepper(
            rules, history=single.history, across_rounds=single.across_rounds, threads=threads
        )
        bytes_of_choices = 4 * MOVE_SIZE * self._slots if self._slots else self._num_actions
        bytes_a_step = self._observer.bytes_a_game + bytes_of_choices
        self._games = Games.blank(rules, count, bytes_a_step, first_episode=first_episode())
        if single.across_rounds:
            self._games.keep_past(single.history)
        self._runner = BatchRunner(self._games)
        self._all = np.arange(count)

        self.num_envs = count
        self.autoreset_mode = mode
        self.metadata = single.metadata | {"autoreset_mode": mode}
        self.single_observation_space = single.observation_space
        self.single_action_space = single.action_space
        self.observation_space = batch_space(self.single_observation_space, count)
        self.action_space = batch_space(self.single_action_space, count)

        self._seeds: dict[int, int] = {}  # by game, once it has one
        self._dealers: dict[int, random.Random] = {}  # by game: each draws the seeds of its later matches
        self._notes: dict[str, tuple[Any, ...]] = {}  # the user's own attributes, from `set_attr`
        self._opponents = self._by_seat([opponents] * count)
        self._waiting: Lineups = {}  # the bots that take their seats when a game's next match begins
        self._menus = np.empty((count, 0), np.int64)  # the action in each slot, as last shown
        self._owed = np.zeros(count)  # the learner's rewards that no step has paid yet
        self._steps = np.zeros(count, np.int64)  # in each game's match so far
        self._forfeited = np.zeros(count, np.bool_)
        self._finished = np.zeros(count, np.bool_)  # terminated or truncated, and not yet restarted
        self._round_done = np.zeros(count, np.bool_)
        self._is_ready = False  # before a reset, and after a bot or Ctrl-C has cut a step or a reset short

    @property
    def rules(self) -> Rules | tuple[Rules, ...]:
        """The rules of every game, or a tuple if they were given as a list of several."""
        return self._games.rules if len(self._games.rules) > 1 else self._games.rules[0]

    @property
    def np_random_seed(self) -> tuple[int, ...]:  # type: ignore[override]
        """Each game's last seed. A game that was never given one draws it now."""
        self._seeds = {game: as_seed(self._seeds.get(game)) for game in self._all.tolist()}
        return tuple(self._seeds.values())

    def reset(self, *, seed: Any = None, options: Mapping[str, Any] | None = None) -> tuple[Any, Info]:
        """Begin new matches, and play each up to the learner's first move.

        Args:
            seed: One number, of which game i gets `seed + i`, or a list with a seed or None for each game.
            options: "game" is a `Game` to go on from. "reset_mask" picks the games to restart, as booleans of
                shape [num_envs]; without it, all do.

        Returns:
            The observations and the info, whose arrays have a first axis of `num_envs`.

        Raises:
            ValueError: If a seed or an option is not one of those described.
            TypeError: If "reset_mask" is not a NumPy array of booleans.
            RuntimeError: If only some games are picked, but all need a reset.
        """
        options = as_options(options)
        flags = self._reset_mask(options)
        given = seed_of_each(seed, self.num_envs)
        chosen = self._all[flags]
        # A start must fit every game that it starts.
        for index in np.unique(chosen % len(self._games.rules)):
            start = starting_game(options, self._games.rules[index])

        seeds = {game: each for game, each in enumerate(given) if each is not None and flags[game]}
        if not self._dealers:  # At the first reset, every game needs a seed.
            seeds = dict(enumerate(self.np_random_seed)) | seeds
        if seeds and flags.all():
            self.np_random = np.random.default_rng(list(seeds.values()))
            self._seat(self._opponents, self.np_random)
        self._seeds |= seeds
        self._dealers |= {game: random.Random(each) for game, each in seeds.items()}

        self._is_ready = False
        self._restart(chosen, seeds, start)
        self._play(chosen, np.full(len(chosen), NO_MOVE))
        observations, info = self._observe()
        self._is_ready = True
        return observations, _only(info, flags)

    def step(self, actions: Any) -> tuple[Any, Any, Flags, Flags, Info]:
        """Make the learner's move in each game, and then the bots' up to its next.

        Args:
            actions: For each game, an action id, a `Move` or a move's text. Under a menu, an integer is a
                slot. The action for a game that restarts in this step is ignored.

        Returns:
            The observations, rewards, terminations, truncations and info, with a first axis of `num_envs`.

        Raises:
            IllegalMoveError: If an action is illegal, unless `on_illegal="forfeit"`. The error names its
                game, and no game moves.
            RuntimeError: If the games need a reset, or one has finished and autoreset is disabled.
        """
        self._require_reset()
        fresh = self._finished.copy()  # These restart now, and their step makes no move and pays nothing.
        if fresh.any() and self.autoreset_mode == AutoresetMode.DISABLED:
            raise RuntimeError(f"game {fresh.argmax()} is over: call reset() with a reset_mask")
        actions = self._checked_actions(actions, playing=~fresh & ~self._has_ended())

        self._is_ready = False
        self._steps += 1
        self._restart(self._all[fresh])
        rows = self._games.rows
        rounds_before = rows[:, _ROUND].copy()
        self._play(self._all, actions)

        is_over = rows[:, TURN] == NOBODY
        self._round_done = ~fresh & (is_over | (rows[:, _ROUND] > rounds_before))
        rewards = np.where(fresh, 0, self._owed)
        self._owed = np.where(fresh, self._owed, 0)
        terminated = (is_over | self._forfeited) & ~fresh
        truncated = self._steps >= self._limit if self._limit else np.zeros_like(fresh)
        self._finished = terminated | truncated
        finals = self._restart_at_once() if self.autoreset_mode == AutoresetMode.SAME_STEP else {}
        observations, info = self._observe()
        self._is_ready = True
        return observations, rewards, terminated, truncated, finals | _only(info, np.ones_like(fresh))

    def action_masks(self) -> Flags:
        """Return the learner's legal actions, as booleans of shape [num_envs, actions]."""
        self._require_reset()
        _, info = self._observe()
        return info["action_mask"].view(np.bool_)

    def render(self) -> tuple[Any, ...]:
        """Warn, and return None for each game: compiled games have no `render_mode`."""
        return self.call("render")

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """Call a method of each game and return the results, or return an attribute of each."""
        if name == "action_masks":
            return tuple(self.action_masks())
        return tuple(value(*args, **kwargs) if callable(value) else value for value in self.attribute(name))

    def attribute(self, name: str) -> tuple[Any, ...]:
        """Return an attribute of each game, as if each were an environment. "game" gives copies."""
        games = self._all.tolist()
        match name:
            case "game":
                self._require_reset()
                return tuple(map(self._games.game, games))
            case "rules":
                return tuple(map(self._games.rules_of, games))
            case "opponents":
                return tuple(map(list, self._opponents))
            case "np_random_seed":
                return self.np_random_seed
            case _ if name in self._notes:
                return self._notes[name]
            case _ if name in _SAME_IN_EVERY_GAME:
                return (getattr(self._single, name),) * len(games)
        raise AttributeError(f'compiled games have no {name!r}; try vectorization_mode="sync"')

    def get_attr(self, name: str) -> tuple[Any, ...]:
        """Return an attribute of each game. As in Gymnasium, a method is called."""
        return self.call(name)

    def set_attr(self, name: str, values: Any) -> None:
        """Set an attribute of the games.

        Args:
            name: "opponents", who then play each game's next match, or a name of the caller's own.
            values: One value for all games, or a list with one for each.

        Raises:
            ValueError: If a list has another length, or an opponent cannot have its seats.
            AttributeError: If the name is any other of the environment's.
        """
        count = len(self._all)
        values = values if isinstance(values, list | tuple) else [values] * count
        if len(values) != count:
            raise ValueError(f"set_attr takes one value or a list of {count}, one a game, not {len(values)}")
        if name == "opponents":
            # Before the first reset, seating only checks them. Reading `np_random` then would seed it, and
            # copies that are made before that reset would no longer differ.
            rng = self.np_random if self._runner.bots else np.random.default_rng()
            self._seat(self._by_seat(values), rng)
        elif name.startswith("_") or hasattr(OneSeatEnv, name) or hasattr(self._single, name):
            raise AttributeError(f"{name!r} cannot be set on compiled games")
        else:
            self._notes[name] = tuple(values)

    def _require_reset(self) -> None:
        if not self._is_ready:
            raise RuntimeError(NOT_RESET)

    def _by_seat(self, by_game: Sequence[Opponents]) -> list[list[Player | Weighted]]:
        return [opponents_by_seat(each, self._games.rules_of(game)) for game, each in enumerate(by_game)]

    def _seat(self, opponents: list[list[Player | Weighted]], rng: np.random.Generator) -> None:
        """Make these opponents' bots, which wait for each game's next match."""
        players = {game: [None, *map(as_pool, table)] for game, table in enumerate(opponents)}
        self._waiting = seat_opponents(players, rng, self._games.rules, self._num_actions)
        self._opponents = opponents

    def _reset_mask(self, options: Mapping[str, Any]) -> Flags:
        """Check a reset's "reset_mask", and return a copy. Without one, pick every game."""
        flags = options.get("reset_mask", np.ones(len(self._all), np.bool_))
        if not isinstance(flags, np.ndarray) or flags.dtype != np.bool_:
            raise TypeError(f"reset_mask must be a NumPy array of booleans, not {flags!r:.60}")
        if flags.shape != self._all.shape or not flags.any():
            raise ValueError(f"reset_mask must have shape {self._all.shape}, and choose at least one game")
        if not (self._is_ready or flags.all()):
            raise RuntimeError("call reset() on all games before one with a reset_mask")
        return flags.copy()

    def _restart(self, chosen: Ints, seeds: Mapping[int, int] = {}, start: Game | None = None) -> None:
        """Seat and deal these games' next matches, or copy `start` into them. Nobody moves yet."""
        games = chosen.tolist()
        newcomers = {game: self._waiting.pop(game) for game in games if game in self._waiting}
        if newcomers:
            self._runner.seat(newcomers)
        self._runner.draw(games, lambda _: self.np_random)
        if start:
            for game in games:
                self._games.put(game, start)
        else:
            dealt = [seeds[game] if game in seeds else next_seed(self._dealers[game]) for game in games]
            self._games.start(chosen, np.array(dealt, np.int64))
        self._owed[chosen] = 0
        self._steps[chosen] = 0
        self._forfeited[chosen] = False
        self._finished[chosen] = False
        self._round_done[chosen] = False

    def _restart_at_once(self) -> Info:
        """Restart the games that have just finished. Return the part of `info` that tells of their ends."""
        flags = self._finished.copy()
        chosen = self._all[flags]
        if not len(chosen):
            return {}
        observations, info = self._observe()
        finals = np.full(len(flags), None, object)
        for game in chosen:
            finals[game] = of_one_game(observations, game)
        self._restart(chosen)
        self._play(chosen, np.full(len(chosen), NO_MOVE))
        return {
            "final_obs": finals,
            "_final_obs": flags,
            "final_info": _only(info, flags),
            "_final_info": flags,
        }

    def _play(self, chosen: Ints, actions: Ints) -> None:
        """Make these moves and then the bots', in the games that are not forfeit, and note the rewards."""
        going = ~self._forfeited[chosen]
        try:
            self._owed += self._runner.run(
                chosen[going],
                actions[going],
                skip_forced=self._single.skip_forced,
                by_match=self._single.scoring.by_match,
                threads=self._threads,
            )
        except BotFailure as failure:
            game = failure.games[0]
            raise_its_error(failure, f"game {game}: the bot in seat {self._games.rows[game, TURN]}")

    def _has_ended(self) -> Flags:
        return self._forfeited | (self._games.rows[:, TURN] == NOBODY)

    def _checked_actions(self, moves: Any, playing: Flags) -> Ints:
        """Return a legal action id for each game that is `playing`, and `NO_MOVE` for the others.

        An illegal move raises its error, or else forfeits its game, which then gets `NO_MOVE` too.
        """
        if not _is_mixed(moves, len(playing)):
            moves = as_actions(moves, len(playing))
            meant = self._in_slots(moves) if self._slots else moves
            if first_illegal(self._games.rows, self._all[playing], meant[playing]) < 0:
                return np.where(playing, meant, NO_MOVE)
        return self._checked_one_by_one(moves, playing)

    def _in_slots(self, slots: Ints) -> Ints:
        """Return the action in one slot of each game's menu, or `EMPTY` where there is no such slot."""
        size = self._menus.shape[1]
        exists = (slots >= 0) & (slots < size)
        return np.where(exists, self._menus[self._all, slots % size], EMPTY)

    def _checked_one_by_one(self, moves: Any, playing: Flags) -> Ints:
        """Do the work of `_checked_actions` slowly, for moves of any kind and for illegal ones."""
        rows = self._games.rows
        actions = np.full(len(playing), NO_MOVE)
        losses = np.zeros_like(self._owed)
        for game in self._all[playing].tolist():
            try:
                move = in_slot(self._menus[game], moves[game]) if self._slots else moves[game]
                actions[game] = check_move(rows[game], move).action
            except IllegalMoveError as error:
                rounds_left = self._games.rules_of(game).rounds - rows.item(game, _ROUND)
                losses[game] = self._single.scoring.forfeit(error.within(f"game {game}"), rounds_left)
        self._owed += losses
        self._forfeited |= losses < 0
        return actions

    def _observe(self) -> tuple[Any, Info]:
        """Return the learner's observations and info in every game."""
        ended = self._has_ended()
        step = self._observer.step(self._games, self._all, np.full(len(self._all), NO_MOVE))
        seen: dict[str, Any] = {}
        info: Info = {}
        if step.history is not None:
            seen["history"] = step.history
        # A match that has ended allows a pass alone, since samplers need one action even then.
        if self._slots:
            moves, mask, menus, left_out = menus_of(step, self._slots, self._threads)
            moves[ended] = 0
            left_out[ended] = 0
            menus[ended] = EMPTY
            menus[ended, 0] = PASS
            self._menus = menus
            seen["moves"] = moves
            info = {"menu": menus.copy(), "left_out": left_out}
        else:
            mask = masks_of(step, self._num_actions, self._threads)
        mask[ended] = 0
        mask[ended, PASS] = 1
        info["action_mask"] = mask
        info |= self._standings()
        if not seen:
            return step.observation, info
        return seen | {"observation": step.observation}, info

    def _standings(self) -> Info:
        """Return the part of `info` that does not depend on how the matches are observed."""
        rows = self._games.rows
        scores = rows[:, FIELDS["scores"]].copy()
        ahead = (scores > scores[:, [LEARNER]]).sum(axis=1)
        last_place = rows[:, _PLAYERS] - 1
        return {
            "place": np.where(self._forfeited, last_place, ahead),
            "score": scores[:, LEARNER].copy(),
            "round_done": self._round_done.copy(),
            "opponent_ids": self._runner.pool_ids[:, LEARNER + 1 :].copy(),
        }


def seed_of_each(seed: Any, count: int) -> list[int | None]:
    """Check a reset's seed or list of seeds, and return a seed or None for each of `count` games."""
    if seed is None:
        return [None] * count
    if np.ndim(seed) == 0:
        return [as_seed(as_seed(seed) + game) for game in range(count)]
    if len(seed) != count:
        raise ValueError(f"seed must be one number or a list of {count}, not of {len(seed)}")
    return [None if each is None else as_seed(each) for each in seed]


def of_one_game(observations: Any, game: int) -> Any:
    """Return a copy of one game's observation, from those of all games."""
    if isinstance(observations, dict):
        return {name: part[game].copy() for name, part in observations.items()}
    return observations[game].copy()


def _is_mixed(moves: Any, count: int) -> bool:
    """Return whether there is a move for each game, but some may be text or a `Move`."""
    if isinstance(moves, list | tuple):
        return len(moves) == count and not all(isinstance(move, int | np.integer) for move in moves)
    return isinstance(moves, np.ndarray) and moves.shape == (count,) and moves.dtype.kind in "OU"


def _only(info: Info, flags: Flags) -> Info:
    """Put `info` into Gymnasium's form, for the games that `flags` picks.

    The other games' values become zeros, and beside each key "_key" says which games have it.
    """
    for values in info.values():
        values[~flags] = 0
    return info | {f"_{key}": flags.copy() for key in info}
