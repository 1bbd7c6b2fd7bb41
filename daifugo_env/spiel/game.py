"""OpenSpiel's game and state, over the tree in `nodes`."""

import math
import random
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import pyspiel

from .._support.seeds import as_seed
from ..core.moves import move_of
from ..core.rules import DEFAULTS, MAX_PLAYERS, Rules, as_rules
from ..engine.log import log_size
from ..engine.rewards import place_reward
from ..match.view import View
from .nodes import Node, Play, StalemateDraw, imagined_round, new_round, rounds_of
from .observer import Observer

GAME_TYPE = pyspiel.GameType(
    short_name="python_daifugo",
    long_name="Python Daifugo",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
    information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=MAX_PLAYERS,
    min_num_players=2,
    provides_information_state_string=True,
    provides_information_state_tensor=True,
    provides_observation_string=True,
    provides_observation_tensor=True,
    parameter_specification=DEFAULTS,
)


def load_game(rules: Rules | str = "standard") -> Any:
    """A `pyspiel.Game` with this package's action ids. Its returns are the sums of the rounds' rewards."""
    changes = {name: value for name, value in asdict(as_rules(rules)).items() if value != DEFAULTS[name]}
    return pyspiel.load_game(GAME_TYPE.short_name, changes)


def state_from(view: View, seed: int | None = None) -> Any:
    """A `pyspiel.State` that shows this seat its view, with hidden cards drawn at random.

    A view holds only its own round, so the state's history starts at that round's deal.
    """
    orders = tuple(map(tuple, view.orders[: view.round]))
    origin = new_round(view.rules, orders)
    return SpielState(load_game(view.rules), origin).imagine([view], random.Random(as_seed(seed)))


class SpielGame(pyspiel.Game):  # type: ignore[misc]
    def __init__(self, params: dict[str, Any] | None = None) -> None:
        self.rules = rules = Rules.from_dict(params or {})
        info = pyspiel.GameInfo(
            num_distinct_actions=rules.num_actions,
            max_chance_outcomes=math.factorial(rules.players) if rules.uecda else rules.players + 1,
            num_players=rules.players,
            min_utility=-float(rules.rounds),
            max_utility=float(rules.rounds),
            utility_sum=0.0,
            max_game_length=rules.rounds * log_size(rules),
        )
        super().__init__(GAME_TYPE, info, params or {})

    def __reduce__(self) -> tuple[Any, ...]:
        return load_game, (self.rules,)

    def new_initial_state(self) -> "SpielState":
        return SpielState(self, new_round(self.rules))

    def max_chance_nodes_in_history(self) -> int:
        return 1 + self.rules.rounds * (len(self.rules.deck) + self.rules.uecda)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> Observer:
        if isinstance(iig_obs_type, dict):  # OpenSpiel passes the parameters alone when it has no type.
            iig_obs_type, params = None, iig_obs_type
        if params:
            raise ValueError(f"an observer takes no parameters, not {params}")
        return Observer(self.rules, iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False))


class SpielState(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: SpielGame, origin: Node) -> None:
        super().__init__(game)
        self.origin = self.node = origin

    def current_player(self) -> int:
        if not isinstance(self.node, Play):
            return pyspiel.PlayerId.CHANCE
        return pyspiel.PlayerId.TERMINAL if (turn := self.node.game.turn) is None else turn

    def is_terminal(self) -> bool:
        return isinstance(self.node, Play) and self.node.game.turn is None

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return self.node.chances()

    def _legal_actions(self, player: int) -> list[int]:
        assert isinstance(self.node, Play)
        return [move.action for move in self.node.game.legal_moves()]

    def _apply_action(self, action: int) -> None:
        if not isinstance(self.node, Play) and action not in dict(self.node.chances()):
            raise ValueError(f"{action} is no outcome of this chance node")
        self.node = self.node.after(action)

    def _action_to_string(self, player: int, action: int) -> str:
        return self.node.describe(action) if player == pyspiel.PlayerId.CHANCE else str(move_of(action))

    def returns(self) -> list[float]:
        node, players = self.node, self.node.rules.players
        orders = node.game.orders if isinstance(node, Play) and self.is_terminal() else []
        return [
            math.fsum(place_reward(each.index(seat), players) for each in orders) for seat in range(players)
        ]

    def resample_from_infostate(
        self, player_id: int, probability_sampler: Callable[[], float]
    ) -> "SpielState":
        """A state that this player cannot tell from this one, with every round's hidden cards drawn anew."""
        views = [each.game.view(player_id) for each in rounds_of(self.node)]
        state = SpielState(self.get_game(), self.origin).imagine(views, random.Random(probability_sampler()))
        if isinstance(self.node, StalemateDraw):
            state.apply_action(self.node.last_pass)
        return state

    def imagine(self, views: list[View], rng: random.Random) -> "SpielState":
        """Play a round that fits each of these."""
        for view in views:
            for action in imagined_round(self.node, view, rng):
                self.apply_action(action)
            if isinstance(draw := self.node, StalemateDraw):
                self.apply_action(draw.outcomes.index(tuple(view.orders[-1][-len(draw.outcomes[0]) :])))
        return self

    def __str__(self) -> str:
        """No two states share one."""
        events = [str(event) for each in rounds_of(self.node) for event in each.events]
        return "\n".join(filter(None, [*events, self.node.progress()]))


pyspiel.register_game(GAME_TYPE, SpielGame)
