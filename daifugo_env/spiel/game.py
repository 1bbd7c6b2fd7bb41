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
    """Return Daifugo as an OpenSpiel game.

    Args:
        rules: A `Rules`, or a preset's name.

    Returns:
        A `pyspiel.Game` with this package's action ids. Its returns are the sums of the rounds' rewards.

    Raises:
        ValueError: If there is no such preset.

    Example:
        >>> game = load_game("mini")
        >>> game.num_players(), game.new_initial_state().is_chance_node()
        (2, True)
    """
    changes = {name: value for name, value in asdict(as_rules(rules)).items() if value != DEFAULTS[name]}
    return pyspiel.load_game(GAME_TYPE.short_name, changes)


def state_from(view: View, seed: int | None = None) -> Any:
    """Return an OpenSpiel state that fits a seat's view, with the hidden cards drawn at random.

    A view holds only its own round, so the state's history starts at that round's deal.

    Args:
        view: What the seat knows.
        seed: Fixes the hidden cards. With None, they are drawn afresh.

    Returns:
        A `pyspiel.State` in which that seat has this view.

    Raises:
        ValueError: If the round did not begin as the rules begin one, as a made-up position may not.

    Example:
        >>> from daifugo_env import Game
        >>> game = Game("standard", seed=1)
        >>> state = state_from(game.view(game.turn), seed=0)
        >>> state.legal_actions() == [move.action for move in game.legal_moves()]
        True
    """
    orders = tuple(map(tuple, view.orders[: view.round]))
    origin = new_round(view.rules, orders)
    return SpielState(load_game(view.rules), origin).imagine([view], random.Random(as_seed(seed)))


class SpielGame(pyspiel.Game):  # type: ignore[misc]
    """The game that OpenSpiel makes for "python_daifugo". Its parameters are the fields of `Rules`."""

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        rules = Rules.from_dict(params or {})
        self.rules = rules
        # A card goes to a seat or to the blind. Under UECda's rules, a stalemate draws an order of the seats.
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
        """Return the state before the first round's starting seat is drawn."""
        return SpielState(self, new_round(self.rules))

    def max_chance_nodes_in_history(self) -> int:
        """Return the most draws in a match: the starting seat, and each round's cards and any stalemate."""
        stalemates = 1 if self.rules.uecda else 0
        return 1 + self.rules.rounds * (len(self.rules.deck) + stalemates)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> Observer:
        """Return an observer of this type, which by default is one seat's, without perfect recall."""
        if isinstance(iig_obs_type, dict):  # OpenSpiel passes the parameters alone when it has no type.
            params = iig_obs_type
            iig_obs_type = None
        if params:
            raise ValueError(f"an observer takes no parameters, not {params}")
        return Observer(self.rules, iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False))


class SpielState(pyspiel.State):  # type: ignore[misc]
    """A state of the game, which points at a node of the tree.

    Attributes:
        origin: The node at which its history begins.
        node: The node that it has reached.
    """

    def __init__(self, game: SpielGame, origin: Node) -> None:
        super().__init__(game)
        self.origin = origin
        self.node = origin

    def current_player(self) -> int:
        """Return the seat to move, or OpenSpiel's id for a chance node or for the end."""
        if not isinstance(self.node, Play):
            return pyspiel.PlayerId.CHANCE
        turn = self.node.game.turn
        return pyspiel.PlayerId.TERMINAL if turn is None else turn

    def is_terminal(self) -> bool:
        """Return whether the match is over."""
        return isinstance(self.node, Play) and self.node.game.turn is None

    def chance_outcomes(self) -> list[tuple[int, float]]:
        """Return each outcome of this chance node, with its probability."""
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
        """Return the sum of each seat's rewards for the rounds, which is 0 until the match is over."""
        node = self.node
        players = node.rules.players
        orders = node.game.orders if isinstance(node, Play) and self.is_terminal() else []
        returns = []
        for seat in range(players):
            rewards = [place_reward(order.index(seat), players) for order in orders]
            returns.append(math.fsum(rewards))
        return returns

    def resample_from_infostate(
        self, player_id: int, probability_sampler: Callable[[], float]
    ) -> "SpielState":
        """Return a state that the player cannot tell from this one, with all hidden cards drawn anew."""
        views = [each.game.view(player_id) for each in rounds_of(self.node)]
        rng = random.Random(probability_sampler())
        state = SpielState(self.get_game(), self.origin).imagine(views, rng)
        if isinstance(self.node, StalemateDraw):
            state.apply_action(self.node.last_pass)
        return state

    def imagine(self, views: list[View], rng: random.Random) -> "SpielState":
        """For each view in turn, deal and play a round that fits it. Return this same state."""
        for view in views:
            for action in imagined_round(self.node, view, rng):
                self.apply_action(action)
            draw = self.node
            if isinstance(draw, StalemateDraw):
                # Those who were still in took the last places, in the order that the view shows.
                still_in = len(draw.outcomes[0])
                order = tuple(view.orders[-1][-still_in:])
                self.apply_action(draw.outcomes.index(order))
        return self

    def __str__(self) -> str:
        """Return the whole history as text, which is different for every state."""
        events = [str(event) for each in rounds_of(self.node) for event in each.events]
        return "\n".join(filter(None, [*events, self.node.progress()]))


pyspiel.register_game(GAME_TYPE, SpielGame)
