import threading

import numpy as np
import pytest

from daifugo_env import Move, Rules
from daifugo_env.arena import exploitability
from daifugo_env.arena.exact.best_response import Strategy, best_response
from daifugo_env.arena.exact.tree import all_deals
from tests.arena.players import DrawsInBatches, Moody, draws_from_globals

TWO_EACH, SMALLEST = Rules.preset("mini", blind=8), Rules.preset("mini", ranks=2, blind=4)


def strongest(actions):
    """With two cards each, this is perfect play: a pair if there is one, else the highest card."""
    return max(actions, key=lambda action: (len(cards := Move(int(action)).cards), cards))


class Strongest:
    def act_batch(self, decisions):
        return np.array([strongest(legal) for legal in np.split(decisions.legal, decisions.offsets[1:-1])])


class Stating(Strongest):
    def __init__(self, probabilities):
        self.probabilities = probabilities


def test_random_play_has_the_figure_of_a_separate_solver():
    assert exploitability("random", TWO_EACH) == pytest.approx(0.360943, abs=1e-6)


def test_perfect_play_concedes_only_the_value_of_the_lead():
    # The leader loses only with a 3 and a 4 (16 hands of 66) against a hand with a 5 (30 of 45).
    value, strategy = 1 - 2 * (16 / 66) * (30 / 45), Strategy(Strongest(), TWO_EACH, 0)
    wins = [best_response(strategy, all_deals(TWO_EACH, 0), seat) for seat in range(2)]
    assert wins == pytest.approx([value, -value])
    assert exploitability(Strongest(), TWO_EACH) == pytest.approx(0, abs=1e-12)


def test_a_bot_scores_the_same_however_it_is_seated():
    def lowest(observation, mask):
        return mask.argmax()

    class Acting:
        def act(self, view):
            return view.legal_moves()[0]

    class Batched:
        def act_batch(self, decisions):
            return decisions.legal[decisions.best(-decisions.legal)]

    rules = SMALLEST.replace(blind=3)
    figure = exploitability(Batched(), rules)
    assert figure > 0.05
    assert [exploitability(bot, rules) for bot in (lowest, Acting())] == [figure, figure]


def test_a_bot_that_plays_by_its_seat_is_solved_in_both():
    class Uneven:
        def act(self, view):
            return strongest(view.legal_actions()) if view.seat else view.legal_moves()[0]

    weak = exploitability(lambda observation, mask: mask.argmax(), TWO_EACH)
    assert weak > 0.05
    assert exploitability(Uneven(), TWO_EACH) == pytest.approx(weak / 2)


def test_a_bot_gets_its_history_and_no_hidden_card():
    seen = []

    class Uncopied:
        lock = threading.Lock()  # so that it is this `seen` that the bots fill

    class Remembering(Uncopied):
        history = 3

        def act_batch(self, decisions):
            assert not hasattr(decisions, "state")
            seen.extend(map(bytes, decisions.history))
            return Strongest().act_batch(decisions)

    class Watching(Uncopied):
        def act(self, view):
            seen.remove(bytes(view.tokens(3)))
            return strongest(view.legal_actions())

    exploitability(Remembering(), SMALLEST)
    assert len(set(seen)) > 1
    exploitability(Watching(), SMALLEST)
    assert seen == []


@pytest.mark.parametrize(
    ("rules", "complaint"),
    [
        ("standard", "players=2 and rounds=1"),
        (SMALLEST.replace(rounds=2), "players=2 and rounds=1"),
        (Rules.preset("mini", blind=5), "too large"),
        (Rules.preset("mini", ranks=10, blind=36, queen_bomber=True), "too large"),
    ],
)
def test_rules_that_cannot_be_solved_are_refused(rules, complaint):
    with pytest.raises(ValueError, match=complaint):
        exploitability("random", rules)


@pytest.mark.parametrize(
    ("probabilities", "complaint"),
    [
        (lambda decisions: np.ones(len(decisions.observation)), "one for each entry"),
        (lambda decisions: np.ones(len(decisions.legal)), "sum to 1"),
        (lambda decisions: np.full(len(decisions.legal), np.nan), "sum to 1"),
    ],
)
def test_wrong_probabilities_are_refused(probabilities, complaint):
    with pytest.raises(ValueError, match=complaint):
        exploitability(Stating(probabilities), SMALLEST)


def test_an_illegal_move_is_refused():
    class Passing:
        def act_batch(self, decisions):
            return np.zeros(len(decisions.observation), int)

    with pytest.raises(ValueError, match="Passing chose action 0"):
        exploitability(Passing(), SMALLEST)


@pytest.mark.parametrize("bot", [DrawsInBatches(), Moody(), draws_from_globals])
def test_a_bot_that_samples_and_gives_no_probabilities_is_refused(bot):
    with pytest.raises(ValueError, match=r"two different moves.*probabilities"):
        exploitability(bot, TWO_EACH)
