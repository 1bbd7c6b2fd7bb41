import threading

import numpy as np
import pytest

from daifugo_env import Move, Rules
from daifugo_env.arena import exploitability
from daifugo_env.arena.exact.best_response import best_response
from daifugo_env.arena.exact.strategy import Strategy
from daifugo_env.arena.exact.tree import all_deals
from daifugo_env.runners.seating import Entrant, name_of
from tests.arena.players import DrawsInBatches, Eager, Locked, Moody, draws_from_globals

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
    class Uncopied:
        def __init__(self):
            self.lock = threading.Lock()  # so that it is this `seen` that the bot fills
            self.seen = set()

    class Batched(Uncopied):
        history = 3

        def act_batch(self, decisions):
            assert not hasattr(decisions, "state")
            self.seen.update(map(bytes, decisions.history))
            return Strongest().act_batch(decisions)

    class Viewing(Uncopied):
        def act(self, view):
            if len(view.legal_actions()) > 1:
                self.seen.add(bytes(view.tokens(3)))
            return strongest(view.legal_actions())

    batched, viewing = Batched(), Viewing()
    exploitability(batched, SMALLEST)
    exploitability(viewing, SMALLEST)
    assert len(batched.seen) > 1
    assert batched.seen == viewing.seen


def tiring(legal, is_fresh):
    """The bots below make their lowest play at their first choice, and after it pass when they can."""
    return min((action for action in legal if action or not is_fresh), default=0)


def each_legal(decisions):
    return np.split(decisions.legal, decisions.offsets[1:-1])


class Reading:
    """Needs no memory, since its view has the round's moves."""

    stateless = True

    def act(self, view):
        has_played = any(turn.seat == view.seat and turn.move.cards for turn in view.history)
        return tiring(view.legal_actions(), not has_played)


class Counting:
    def __init__(self):
        self.turns = 0
        self.choices = 0

    def act(self, view):
        assert self.turns == sum(turn.seat == view.seat for turn in view.history)  # forced moves too
        self.turns += 1
        self.choices += len(view.legal_actions()) > 1
        return tiring(view.legal_actions(), self.choices == 1)


class Quiet:
    """After its first play, one object would play every match alike."""

    is_fresh = True

    def act(self, view):
        move = tiring(view.legal_actions(), self.is_fresh)
        self.is_fresh &= move == 0
        return move


class Noticing:
    """Takes a view for a new match unless it follows on from the last."""

    last = None

    def act(self, view):
        own_turns = [index for index, turn in enumerate(view.history) if turn.seat == view.seat]
        follows = bool(own_turns) and self.last == view.history[: own_turns[-1]]
        self.last = view.history
        return tiring(view.legal_actions(), not follows)


class Recurrent:
    def __init__(self):
        self.met = set()

    def act_batch(self, decisions):
        episodes = decisions.episode_ids.tolist()
        assert (np.diff(decisions.offsets) > 1).all()
        are_fresh = [episode not in self.met for episode in episodes]
        self.met.update(episodes)
        return np.array(list(map(tiring, each_legal(decisions), are_fresh)))


class RecurrentStating(Recurrent):
    def probabilities(self, decisions):
        return decisions.legal == self.act_batch(decisions)[decisions.owners]


class Forgetful:
    """Takes every position for one of the same match."""

    is_fresh = True

    def act_batch(self, decisions):
        moves = [tiring(legal, self.is_fresh) for legal in each_legal(decisions)]
        self.is_fresh = False
        return np.array(moves)


class Watching(Forgetful):
    """It gets a copy for each match, and one position at a time."""

    def watch(self, view):
        self.is_fresh = True


class WatchingStating(Watching):
    def probabilities(self, decisions):
        return decisions.legal == self.act_batch(decisions)[decisions.owners]


class OutOfStep(Recurrent):
    """Its probabilities read a memory that only its moves write."""

    def probabilities(self, decisions):
        copy = Recurrent()
        copy.met = self.met.copy()
        return decisions.legal == copy.act_batch(decisions)[decisions.owners]


@pytest.fixture(scope="module")
def figure_of_tiring():
    figure = exploitability(Reading(), TWO_EACH)
    never_tiring = exploitability(lambda observation, mask: tiring(np.flatnonzero(mask), True), TWO_EACH)
    assert figure > never_tiring + 0.05
    return figure


@pytest.mark.parametrize(
    "bot", [Counting(), Quiet(), Recurrent(), RecurrentStating(), Watching(), WatchingStating()], ids=name_of
)
def test_a_bot_with_a_memory_is_solved_as_it_plays_its_episodes(bot, figure_of_tiring):
    assert exploitability(bot, TWO_EACH) == pytest.approx(figure_of_tiring)


def uncopyable(bot):
    bot.lock = threading.Lock()
    return bot


@pytest.mark.parametrize(
    ("bot", "complaint"),
    [
        (Forgetful(), "keep it within one episode"),
        (OutOfStep(), "two different sets of probabilities"),
        (uncopyable(Noticing()), "If it has a memory, give a factory"),
        (uncopyable(Watching()), "watches its matches and cannot be copied"),
    ],
)
def test_a_memory_that_no_episode_fixes_is_refused(bot, complaint):
    with pytest.raises(ValueError, match=complaint):
        exploitability(bot, TWO_EACH)


class Tabular:
    """Draws its moves and has no memory."""

    def __init__(self):
        self.rng = np.random.default_rng(0)

    def act(self, view):
        return self.rng.choice(view.legal_actions())

    def probabilities(self, decisions):
        return 1 / np.diff(decisions.offsets)[decisions.owners]


def test_a_bot_without_a_memory_declares_nothing_and_is_not_copied_for_each_episode(monkeypatch):
    copies, spawn = [], Entrant.spawn
    monkeypatch.setattr(Entrant, "spawn", lambda *arguments: copies.append(1) or spawn(*arguments))
    figure = exploitability(Tabular(), SMALLEST)
    assert len(copies) == 2
    assert figure == pytest.approx(exploitability("random", SMALLEST))
    assert exploitability(Locked(), SMALLEST) == exploitability(Eager(), SMALLEST)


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
