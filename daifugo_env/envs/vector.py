"""The one-seat environment, many at once."""

import random
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv
from gymnasium.vector.utils import batch_space
from gymnasium.wrappers import TimeLimit

from .._support.arguments import as_count
from .._support.arrays import Flags, Ints, OwnArrays
from .._support.seeds import as_seed
from ..batch.env import MOST_THREADS, as_actions, as_rules_list
from ..batch.games import Games
from ..batch.loop import NO_MOVE, first_illegal
from ..batch.step import Stepper
from ..core.actions import PASS
from ..core.errors import IllegalMoveError
from ..core.rules import DECLARATIONS, Rules
from ..encoding.menu import EMPTY
from ..encoding.moves import MOVE_SIZE
from ..engine.state import FIELDS, NOBODY, RULE_FIELDS
from ..match.checking import check_move
from ..match.game import Game
from ..runners.batch import BatchRunner
from ..runners.contract import BotFailure, first_episode
from ..runners.pools import as_pool
from ..runners.seating import Lineups, Player, Weighted, bots_in, check_opponents, seat_opponents
from .choices import masks_of, menus_of
from .match_env import NOT_RESET, as_options, in_slot, next_seed, starting_game
from .one_seat import DEFAULT_OPPONENT, LEARNER, OneSeatEnv, Opponents, opponents_by_seat, raise_its_error

Info = dict[str, Any]
_SAME_IN_EVERY_GAME = (
    *("observation_space", "action_space", "metadata", "render_mode", "render", "close", "spec"),
    *("version", "history", "across_rounds", "num_actions", "menu", "skip_forced", "scoring"),
)


def make_vector_env(
    num_envs: int = 1,
    rules: Rules | str | Sequence[Rules | str] = "standard",
    opponents: Opponents = DEFAULT_OPPONENT,
    *,
    max_episode_steps: int | None = None,
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    threads: int = 1,
    render_mode: str | None = None,
    reward: str = "round",
    on_illegal: str = "raise",
    version: int | None = None,
    history: int | None = None,
    across_rounds: bool = False,
    skip_forced: bool = False,
    num_actions: int | None = None,
    menu: int | None = None,
    **changes: Any,
) -> VectorEnv[Any, Any, Any]:
    """Make many one-seat environments at once, as `gymnasium.make_vec("daifugo_env:Daifugo-v1")` does.

    The games advance together in compiled code. If they render, or an opponent plays from views, they are
    stepped one at a time instead. The arguments are those of `OneSeatEnv`, and these:

    - `num_envs` is the number of games.
    - `rules` may be a list. Game i then plays `rules[i % len(rules)]`.
    - `max_episode_steps` truncates each match after this many steps.
    - `autoreset_mode` says when a finished game restarts, as in Gymnasium's own vector environments.
    - `threads`, from 1 to 1,024, share the work of compiled games, and the results do not depend on it.
      `heuristic` and the stock networks run on them too. Any other bot stays on the caller's thread.

    Returns:
        The vector environment. Its observations, rewards and flags have a first axis of `num_envs`.

    Raises:
        ValueError: If an argument is not one of those described, or an opponent cannot have its seats.
        TypeError: If an opponent is no kind of player.
        MemoryError: If compiled games would need more memory than the machine has.

    Example:
        >>> import gymnasium
        >>> many = gymnasium.make_vec("daifugo_env:Daifugo-v1", 8, opponents="heuristic-v0", threads=2)
        >>> observations, info = many.reset(seed=0)
        >>> observations, rewards, terminated, truncated, info = many.step(info["action_mask"].argmax(axis=1))
        >>> observations.shape, info["action_mask"].shape
        ((8, 413), (8, 2368))
    """
    count = as_count(num_envs, "num_envs")
    mode = AutoresetMode(autoreset_mode)
    limit = None if max_episode_steps is None else as_count(max_episode_steps, "max_episode_steps")
    threads = as_count(threads, "threads", 1, MOST_THREADS)
    fields = {name: changes.pop(name) for name in DECLARATIONS if name in changes}
    listed = as_rules_list(rules, **fields)
    make_single = partial(
        OneSeatEnv,
        opponents=opponents,
        render_mode=render_mode,
        reward=reward,
        on_illegal=on_illegal,
        version=version,
        history=history,
        across_rounds=across_rounds,
        skip_forced=skip_forced,
        menu=menu,
        **changes,  # What is left of them is no field of `Rules`, and `OneSeatEnv` says so.
    )
    widest = max(listed, key=lambda each: each.num_actions)
    single = make_single(widest, num_actions=num_actions)
    if single.render_mode is None and all(bot.batched for bot in bots_in({0: single.lineup})):
        return OneSeatVectorEnv(single, count, listed, opponents, limit, mode, threads)

    _check_all_games([opponents] * count, listed)
    make_as_wide = partial(make_single, num_actions=single.num_actions)
    makers = [partial(_one_game, make_as_wide, listed[game % len(listed)], limit) for game in range(count)]
    return OneByOneVectorEnv(makers, autoreset_mode=mode)


def _one_game(
    make_single: Callable[[Rules], OneSeatEnv], rules: Rules, limit: int | None
) -> gymnasium.Env[Any, Any]:
    single = make_single(rules)
    return TimeLimit(single, limit) if limit else single


def _check_all_games(by_game: Sequence[Opponents], rules: Sequence[Rules]) -> None:
    """Check the seats of all games together, since each one-seat environment knows only its own."""
    tables = (opponents_by_seat(each, rules[game % len(rules)]) for game, each in enumerate(by_game))
    check_opponents({game: [*map(as_pool, table)] for game, table in enumerate(tables)})


class OneByOneVectorEnv(OwnArrays, SyncVectorEnv):
    def set_attr(self, name: str, values: Any) -> None:
        if name == "opponents":
            by_game = values if isinstance(values, list | tuple) else [values] * self.num_envs
            _check_all_games(by_game, self.get_attr("rules"))
        super().set_attr(name, values)

    def reset(self, *, seed: Any = None, options: dict[str, Any] | None = None) -> tuple[Any, Info]:
        return super().reset(seed=_seed_of_each(seed, self.num_envs), options=options)

    def action_masks(self) -> Flags:
        return np.stack(self.call("action_masks"))


class OneSeatVectorEnv(OwnArrays, VectorEnv[Any, Any, Any]):
    """What `SyncVectorEnv` does over `OneSeatEnv`, with all games advancing together in compiled code."""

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
        self._single, self._limit, self.autoreset_mode = single, limit, mode
        self._threads = threads
        self._observer = Stepper(
            rules, history=single.history, across_rounds=single.across_rounds, threads=threads
        )
        self._num_actions, self._slots = single.num_actions, single.menu
        size = self._observer.bytes_a_game + (
            4 * MOVE_SIZE * self._slots if self._slots else self._num_actions
        )
        self._games = Games.blank(rules, count, size, first_episode=first_episode())
        self._games.keep_past(single.history * single.across_rounds)
        self._menus = np.empty((count, 0), np.int64)  # the action in each slot, as last shown
        self._all, self._runner = np.arange(count), BatchRunner(self._games)
        self.num_envs, self.metadata = count, single.metadata | {"autoreset_mode": mode}
        self.single_observation_space = single.observation_space
        self.single_action_space = single.action_space
        self.observation_space = batch_space(self.single_observation_space, count)
        self.action_space = batch_space(self.single_action_space, count)
        self._seeds: dict[int, int] = {}  # by game, once it has one
        self._dealers: dict[int, random.Random] = {}  # which draw the seeds of its later matches
        self._notes: dict[str, tuple[Any, ...]] = {}  # what `set_attr` was given, if it means nothing here
        self._opponents = self._by_seat([opponents] * count)
        self._waiting: Lineups = {}  # for each game's next match
        self._owed = np.zeros(count)
        self._steps = np.zeros(count, np.int64)
        self._forfeited, self._finished, self._round_done = np.zeros((3, count), np.bool_)
        self._is_ready = False  # before a reset, and after a bot or Ctrl-C has cut a step or a reset short

    @property
    def rules(self) -> Rules | tuple[Rules, ...]:
        return self._games.rules if len(self._games.rules) > 1 else self._games.rules[0]

    @property
    def np_random_seed(self) -> tuple[int, ...]:  # type: ignore[override]
        """Each game's last seed. One that was never given any draws it now."""
        self._seeds = {game: as_seed(self._seeds.get(game)) for game in self._all.tolist()}
        return tuple(self._seeds.values())

    def reset(self, *, seed: Any = None, options: Mapping[str, Any] | None = None) -> tuple[Any, Info]:
        """`options` may hold a `game` to go on from, and a `reset_mask` of the games to restart."""
        options = as_options(options)
        flags, given = self._reset_mask(options), _seed_of_each(seed, self.num_envs)
        chosen = self._all[flags]
        for rules in {self._games.rules_of(game) for game in np.unique(chosen % len(self._games.rules))}:
            start = starting_game(options, rules)
        seeds = {game: each for game, each in enumerate(given) if each is not None and flags[game]}
        if not self._dealers:
            seeds = dict(enumerate(self.np_random_seed)) | seeds
        if seeds and flags.all():
            self.np_random = np.random.default_rng([*seeds.values()])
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
        """If an action is illegal, the error names its game and no game moves."""
        self._require_reset()
        fresh = self._finished.copy()
        if fresh.any() and self.autoreset_mode == AutoresetMode.DISABLED:
            raise RuntimeError(f"game {fresh.argmax()} is over: call reset() with a reset_mask")
        actions = self._checked_actions(actions, ~fresh & ~self._has_ended())
        self._is_ready = False
        self._steps += 1
        self._restart(self._all[fresh])
        rounds = self._games.rows[:, FIELDS["round_index"].start].copy()
        self._play(self._all, actions)
        is_over = self._games.rows[:, FIELDS["turn"].start] == NOBODY
        self._round_done = ~fresh & (is_over | (self._games.rows[:, FIELDS["round_index"].start] > rounds))
        rewards, self._owed = np.where(fresh, 0, self._owed), np.where(fresh, self._owed, 0)
        terminated = self._has_ended() & ~fresh
        truncated = self._steps >= self._limit if self._limit else np.zeros_like(fresh)
        self._finished = terminated | truncated
        finals = self._restart_at_once() if self.autoreset_mode == AutoresetMode.SAME_STEP else {}
        observations, info = self._observe()
        self._is_ready = True
        return observations, rewards, terminated, truncated, finals | _only(info, np.ones_like(fresh))

    def action_masks(self) -> Flags:
        self._require_reset()
        return self._observe()[1]["action_mask"].view(np.bool_)

    def render(self) -> tuple[Any, ...]:
        return self.call("render")

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        if name == "action_masks":
            return tuple(self.action_masks())
        return tuple(value(*args, **kwargs) if callable(value) else value for value in self.attribute(name))

    def attribute(self, name: str) -> tuple[Any, ...]:
        """As if each game were an environment. `game` gives copies."""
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
        return self.call(name)

    def set_attr(self, name: str, values: Any) -> None:
        """One value for all games, or a list with one for each. New `opponents` play a game's next match."""
        count = len(self._all)
        values = values if isinstance(values, list | tuple) else [values] * count
        if len(values) != count:
            raise ValueError(f"set_attr takes one value or a list of {count}, one a game, not {len(values)}")
        if name == "opponents":
            # Before the first reset they are only checked, so that copies made until then differ.
            self._seat(
                self._by_seat(values), self.np_random if self._runner.bots else np.random.default_rng()
            )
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
        players = {game: [None, *map(as_pool, table)] for game, table in enumerate(opponents)}
        self._waiting = seat_opponents(players, rng, self._games.rules, self._num_actions)
        self._opponents = opponents

    def _reset_mask(self, options: Mapping[str, Any]) -> Flags:
        flags = options.get("reset_mask", np.ones(len(self._all), np.bool_))
        if not isinstance(flags, np.ndarray) or flags.dtype != np.bool_:
            raise TypeError(f"reset_mask must be a NumPy array of booleans, not {flags!r:.60}")
        if flags.shape != self._all.shape or not flags.any():
            raise ValueError(f"reset_mask must have shape {self._all.shape}, and choose at least one game")
        if not (self._is_ready or flags.all()):
            raise RuntimeError("call reset() on all games before one with a reset_mask")
        return flags.copy()

    def _restart(self, chosen: Ints, seeds: Mapping[int, int] = {}, start: Game | None = None) -> None:
        games = chosen.tolist()
        if tables := {game: self._waiting.pop(game) for game in games if game in self._waiting}:
            self._runner.seat(tables)
        self._runner.draw(games, lambda _: self.np_random)
        if start:
            for game in games:
                self._games.put(game, start)
        else:
            dealt = [seeds[game] if game in seeds else next_seed(self._dealers[game]) for game in games]
            self._games.start(chosen, np.array(dealt, np.int64))
        self._owed[chosen] = self._steps[chosen] = self._forfeited[chosen] = self._finished[chosen] = 0
        self._round_done[chosen] = False

    def _restart_at_once(self) -> Info:
        flags, chosen = self._finished.copy(), self._all[self._finished]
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
            seat = self._games.rows[failure.games[0], FIELDS["turn"].start]
            raise_its_error(failure, f"game {failure.games[0]}: the bot in seat {seat}")

    def _has_ended(self) -> Flags:
        return self._forfeited | (self._games.rows[:, FIELDS["turn"].start] == NOBODY)

    def _checked_actions(self, moves: Any, playing: Flags) -> Ints:
        """Legal ids where the learner is to move, and `NO_MOVE` elsewhere and for a forfeit."""
        rows, chosen = self._games.rows, self._all[playing]
        if not _is_mixed(moves, len(playing)):
            meant = moves = as_actions(moves, len(playing))
            if self._slots:
                meant = np.where(
                    (moves >= 0) & (moves < self._slots), self._menus[self._all, moves % self._slots], EMPTY
                )
            if first_illegal(rows, chosen, meant[chosen]) < 0:
                return np.where(playing, meant, NO_MOVE)
        actions, losses = np.full(len(playing), NO_MOVE), np.zeros_like(self._owed)
        for game in chosen.tolist():
            try:
                move = in_slot(self._menus[game], moves[game]) if self._slots else moves[game]
                actions[game] = check_move(rows[game], move).action
            except IllegalMoveError as error:
                rounds_left = self._games.rules_of(game).rounds - rows[game, FIELDS["round_index"]].item()
                losses[game] = self._single.scoring.forfeit(error.within(f"game {game}"), rounds_left)
        self._owed += losses
        self._forfeited |= losses < 0
        return actions

    def _observe(self) -> tuple[Any, Info]:
        rows, ended = self._games.rows, self._has_ended()
        step = self._observer.step(self._games, self._all, np.full(len(self._all), NO_MOVE))
        seen: dict[str, Any] = {} if step.history is None else {"history": step.history}
        info: Info
        if self._slots:
            seen["moves"], mask, menus, left_out = menus_of(step, self._slots, self._threads)
            seen["moves"][ended] = left_out[ended] = 0
            menus[ended], menus[ended, 0] = EMPTY, PASS
            self._menus = menus
            info = {"menu": self._menus.copy(), "left_out": left_out}
        else:
            mask, info = masks_of(step, self._num_actions, self._threads), {}
        mask[ended], mask[ended, PASS] = 0, 1  # samplers need one action even then
        scores, players = rows[:, FIELDS["scores"]], rows[:, RULE_FIELDS["players"].start]
        place = np.where(self._forfeited, players - 1, (scores > scores[:, [LEARNER]]).sum(axis=1))
        info |= {"action_mask": mask, "place": place, "score": scores[:, LEARNER].copy()}
        info["round_done"] = self._round_done.copy()
        info["opponent_ids"] = self._runner.pool_ids[:, LEARNER + 1 :].copy()
        return seen | {"observation": step.observation} if seen else step.observation, info


def _seed_of_each(seed: Any, count: int) -> list[int | None]:
    if np.ndim(seed) == 0:
        return [None if seed is None else as_seed(as_seed(seed) + game) for game in range(count)]
    if len(seed) != count:
        raise ValueError(f"seed must be one number or a list of {count}, not of {len(seed)}")
    return [None if each is None else as_seed(each) for each in seed]


def of_one_game(observations: Any, game: int) -> Any:
    if isinstance(observations, dict):
        return {name: part[game].copy() for name, part in observations.items()}
    return observations[game].copy()


def _is_mixed(moves: Any, count: int) -> bool:
    """Whether there is one for each game, but some may be text or a `Move`."""
    if isinstance(moves, list | tuple):
        return len(moves) == count and not all(isinstance(move, int | np.integer) for move in moves)
    return isinstance(moves, np.ndarray) and moves.shape == (count,) and moves.dtype.kind in "OU"


def _only(info: Info, flags: Flags) -> Info:
    """Gymnasium's form: zeros for the other games, and beside each key the games that have it."""
    for values in info.values():
        values[~flags] = 0
    return info | {f"_{key}": flags.copy() for key in info}
