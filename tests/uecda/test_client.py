import random
import time
from statistics import fmean

import numpy as np
import pytest
from uecda.loopback import Server

from daifugo_env import OBSERVATION_SLICES, Move
from daifugo_env.uecda import ProtocolError, play_on_server


class Watcher:
    """Plays at random, and keeps the views that it is given."""

    def __init__(self, passing=0.0):
        self.views, self.passing, self.rng = [], passing, random.Random(0)

    def act(self, view):
        self.views.append(view)
        if view.phase == "play" and self.rng.random() < self.passing:
            return view.check("pass")
        return self.rng.choice(view.legal_moves())


def play(bot=None, **settings):
    bot = bot or Watcher()
    with Server(**settings) as server:
        return play_on_server(bot, port=server.port), bot, server


def test_a_bot_with_act_batch_alone_is_prepared_and_plays():
    calls = []

    class Last:
        def prepare(self, rules):
            calls.append(rules.name)

        def act_batch(self, decisions):
            calls.append("move")
            return decisions.legal[decisions.best(decisions.legal)]

    tally, _, _ = play(Last(), games=2)
    assert (len(tally.points), tally.refused, calls[:2]) == (2, 0, ["uecda", "move"])


def test_the_bot_sees_its_true_view_through_changes_of_seats_and_titles():
    tally, bot, server = play(games=40, titles_last=16)
    assert len(set(server.seats)) == len(set(server.places)) == 5
    assert (tally.points, tally.refused, server.refused) == ([5 - place for place in server.places], 0, 0)
    for view, truth in zip(bot.views, server.views, strict=True):
        assert (view.seat, view.phase, view.previous) == (truth.seat, truth.phase, truth.previous)
        assert view.hand_sizes == truth.hand_sizes
        if view.phase == "exchange":  # the server is told both picks at once, in no order
            assert view.picks_left == truth.picks_left
            continue
        assert view.legal_moves() == truth.legal_moves()
        assert sorted(map(str, view.history[:3])) == sorted(map(str, truth.history[:3]))
        assert view.history[3:] == truth.history[3:]
        # A receiver only guesses its tribute.
        received = view.previous and view.seat in view.previous[:2]
        for name in OBSERVATION_SLICES.keys() - {"opponent_tribute" if received else ""}:
            part = OBSERVATION_SLICES[name]
            assert np.array_equal(view.observation()[part], truth.observation()[part]), name


def test_a_bot_that_studies_its_opponents_meets_them_and_sees_each_game_to_its_end():
    bot, tables, endings = Watcher(), [], []
    bot.meet, bot.watch = tables.append, endings.append
    _, _, server = play(bot, games=12)
    assert [players.index(server.player) for players in tables] == server.seats
    assert [view.seat for view in endings] == server.seats
    assert {sum(size > 0 for size in view.hand_sizes) for view in endings} == {1}


def test_a_fault_in_meet_is_named_as_any_other():
    bot = Watcher()
    bot.meet = lambda players: 1 / 0
    with pytest.raises(ValueError, match="raised ZeroDivisionError"):
        play(bot, games=1)


def test_the_lot_after_a_stalemate_is_read_from_the_next_deal():
    tally, _, server = play(Watcher(passing=0.8), games=16, passing=0.8)
    assert sum(server.stalemates) > 3
    assert tally.points[:-1] == [5 - place for place in server.places[:-1]]
    assert tally.refused == 0


def test_a_lot_that_is_never_shown_counts_as_its_mean():
    tally, _, server = play(Watcher(passing=1), games=4, titles_last=2, passing=1)
    assert all(server.stalemates)
    level = fmean(range(1, 6))
    assert tally.points == [5 - server.places[0], level, 5 - server.places[2], level]


def test_refused_plays_and_returns_are_counted_and_play_goes_on():
    tally, bot, server = play(games=10, refuse=True, passing=1)
    assert any(view.phase == "exchange" for view in bot.views)
    assert tally.refused == server.refused > 10
    assert len(tally.points) == 10


def test_the_client_outwaits_a_slow_table_in_short_waits(monkeypatch):
    def slowly(index, message):
        time.sleep(0.2 * (index == 3))
        return message

    monkeypatch.setattr("daifugo_env.uecda.connection.WAIT_SECONDS", 0.02)
    assert len(play(games=1, tamper=slowly)[0].points) == 1


def test_an_illegal_move_is_never_sent():
    class Cheat:
        def act(self, view):
            return Move(view.rules.num_actions - 1)

    with pytest.raises(ValueError, match="moved illegally"):
        play(Cheat(), games=1)


@pytest.mark.parametrize("messages", [0, 1, 2, 3, 4, 50])
def test_a_dropped_connection(messages):
    with pytest.raises(ConnectionError, match=r"^the server dropped the connection$"):
        play(games=1, tamper=lambda index, message: message if index < messages else None)


def test_a_dropped_connection_reports_the_games_so_far():
    with pytest.raises(ConnectionError, match=r"after 1 game, \d\.000 points a game, 0 moves refused"):
        play(games=1, tamper=lambda _, message: [1] if message == [2] else message, player=0)


@pytest.mark.parametrize(
    ("index", "cell", "value", "complaint"),
    [
        (0, 0, 5, "5 is not a player's number"),
        (1, 0, 1, "not in the deck"),
        (1, 20, 3, "not in the deck"),
        (1, 75, 0, "not a deal"),
        (1, 76, 2, "not a deal"),
        (1, 90, 40, "is uneven"),
        (1, 95, 4, "the titles"),
        (1, 100, 9, "the seats"),
        (2, 77, 7, "whose turn"),
        (2, 78, 6, "6 is not a player to move"),
    ],
)
def test_nonsense_is_named(index, cell, value, complaint):
    def tamper(sent, message):
        if sent == index:
            message[cell] = value
        return message

    with pytest.raises(ProtocolError, match=complaint):
        play(games=1, tamper=tamper)


@pytest.mark.parametrize(("word", "complaint"), [(0, "the end of a turn"), (9, "an answer to a move")])
def test_a_nonsense_word_is_named(word, complaint):
    with pytest.raises(ProtocolError, match=f"-7 is not {complaint}"):
        play(games=1, tamper=lambda _, message: [-7] if message == [word] else message)


def test_other_house_rules_are_noticed():
    def jack_back(index, message):
        return [*message[:80], 1, *message[81:]] if index > 1 and len(message) > 1 else message

    with pytest.raises(ProtocolError, match="does not follow UECda's tournament rules"):
        play(games=1, tamper=jack_back)


def test_damaged_tables_raise_nothing_but_a_protocol_error():
    noticed = 0
    for seed in range(120):
        rng = random.Random(seed)

        def damage(_, message, rng=rng):
            # Some games get far, and in some it is the deal that suffers.
            if len(message) > 1 and rng.random() < (0.4 if message[75] else 0.02):
                for cell in rng.sample(
                    rng.choice([range(75), range(75, 82), range(90, 105)]), rng.randint(1, 2)
                ):
                    message[cell] = rng.choice([0, 1, 2, -1, 2**31 - 1, message[cell] + 1, message[cell] - 1])
            return message

        try:
            play(games=3, seed=seed, tamper=damage)
        except ProtocolError as error:
            assert "\n" not in str(error)
            noticed += 1
    assert noticed > 100
