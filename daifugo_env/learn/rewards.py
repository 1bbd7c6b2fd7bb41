"""What the trainer pays for each place: the values that the settings give, or each table's title values."""

import numpy as np

from .._support.arrays import Floats, Ints
from ..bots.loading import weights_files
from ..bots.search.reflex.network import read_reflex
from ..bots.search.titles import place_values
from ..core.rules import MAX_PLAYERS, Rules
from ..engine.rewards import place_reward
from .settings import Settings

# The bot whose reflex networks measure title values. It is a version, so that a resumed run gets the same.
APPRAISER = "expert-v1"


class PlaceRewards:
    """Turns the rewards of a run's games into those that the run learns from.

    Args:
        settings: The run's settings.
        players: Each game's table size, as [games, 1].
    """

    def __init__(self, settings: Settings, players: Ints) -> None:
        self._players = players
        rule_sets = settings.rule_sets()[: settings.games]
        values = {rules: _values_at(settings, rules) for rules in dict.fromkeys(rule_sets)}
        self._values = np.zeros((settings.games, MAX_PLAYERS), np.float32)  # by game and place
        for game in range(settings.games):
            rules = rule_sets[game % len(rule_sets)]
            self._values[game, : rules.players] = values[rules]

    def paid_for(self, rewards: Floats) -> Floats:
        """Return what each of five seats is paid, as [games, 5], for a step with these rewards."""
        even = np.pad(rewards, ((0, 0), (0, MAX_PLAYERS - rewards.shape[1])))
        # The env's own rewards fall evenly from +1 to −1, so each says which place it is for.
        places = np.rint((1 - even) / 2 * (self._players - 1)).astype(np.int64)
        round_ended = even.any(axis=1, keepdims=True)
        is_seated = np.arange(MAX_PLAYERS) < self._players
        return np.take_along_axis(self._values, places, axis=1) * (round_ended & is_seated)


def _values_at(settings: Settings, rules: Rules) -> Floats:
    """Return the reward for each place at a table with these rules."""
    if settings.title_values:
        return _title_values(rules)
    even = place_reward(np.arange(rules.players), rules.players).astype(np.float32)
    given = settings.place_values
    return np.interp(-even, np.linspace(-1, 1, len(given)), given).astype(np.float32)


def _title_values(rules: Rules) -> Floats:
    """Return each place's reward, and what its title brings later in the match.

    The stock networks do not see how many rounds are left, so this is the mean over a match's rounds.
    """
    *_, uecda_file, everyday_file = weights_files(APPRAISER)
    reflex = read_reflex(uecda_file if rules.uecda else everyday_file)
    by_round = [place_values(rules, reflex, rounds_left) for rounds_left in range(rules.rounds)]
    return np.mean(by_round, axis=0, dtype=np.float32)
