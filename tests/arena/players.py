"""Small bots with known habits, in a module that worker processes and `module:factory` can import."""

import os
import random
import threading
from multiprocessing.connection import Connection

import numpy as np

from daifugo_env import Move
from daifugo_env.bots import BatchBot
from daifugo_env.bots.base import WithAct
from daifugo_env.runners.seating import as_bot


def first_legal(observation, mask):
    """Passes whenever it may, so it loses to anybody who plays."""
    return np.flatnonzero(mask)[0]


def draws_from_globals(observation, mask):
    return random.choice([np.random.choice(np.flatnonzero(mask)) for _ in range(2)])


class Eager:
    """Plays its lowest move, and passes only when it must."""

    def act(self, view):
        moves = view.legal_moves()
        return next((move for move in moves if move.kind != "pass"), moves[0])


class Moody:
    """Its play depends on its own generators and on all that it has done before."""

    def __init__(self, seed=0):
        self.numpy, self.python, self.turns = np.random.default_rng(seed), random.Random(seed), 0

    def act(self, view):
        self.turns += 1
        moves = view.legal_moves()
        return moves[(self.turns + self.numpy.integers(2) + self.python.randrange(2)) % len(moves)]


class Locked(Eager):
    """Cannot be pickled."""

    def __init__(self):
        self.lock = threading.Lock()


class Waits(Eager):
    """Plays only once three threads have come."""

    meeting = threading.Barrier(3, timeout=60)

    def prepare(self, rules):
        self.meeting.wait()


class AlwaysPasses:
    def act(self, view):
        return Move(0)


class FearsFullHands(Eager):
    """Raises when it holds all four 2s, which takes several deals to happen."""

    def act(self, view):
        if sum(str(card).startswith("2") for card in view.hand) == 4:
            raise ZeroDivisionError("too many 2s")
        return super().act(view)


class Impatient(Eager):
    """Presses Ctrl-C where `FearsFullHands` would raise."""

    def act(self, view):
        try:
            return FearsFullHands().act(view)
        except ZeroDivisionError:
            raise KeyboardInterrupt from None


class Crashes(Eager):
    """Ends its process where `FearsFullHands` would raise."""

    def act(self, view):
        try:
            return FearsFullHands().act(view)
        except ZeroDivisionError:
            os._exit(1)


class Singly:
    """Hides a bot's `act_batch`."""

    def __init__(self, player):
        self.bot = bot if hasattr(bot := as_bot(player), "act") else WithAct(bot)

    def act(self, view):
        return self.bot.act(view)


class Highest:
    def act_batch(self, decisions):
        return decisions.legal[decisions.best(decisions.legal)]


class Scores(BatchBot):
    def score(self, decisions):
        return decisions.legal


class DrawsInBatches:
    def __init__(self):
        self.rng = np.random.default_rng(0)

    def act_batch(self, decisions):
        return decisions.legal[decisions.best(self.rng.random(len(decisions.legal)))]


class SharesItsDraws(DrawsInBatches):
    shareable = True


def stall_in_mid_result(sign):
    """Make this worker send the first half of its result, create the file `sign`, and send no more."""

    def send_half(connection, message):
        os.write(connection.fileno(), message[: len(message) // 2])
        sign.touch()
        threading.Event().wait()

    Connection._send = send_half
