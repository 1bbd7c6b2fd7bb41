"""Bots that note each call. Their copies share the log, since it belongs to the module."""

import numpy as np

from daifugo_env.bots import BatchBot

LOG = []  # of (bot, method, argument)


class Prepared:
    def prepare(self, rules):
        LOG.append((self, "prepare", rules))


class Batched(Prepared):
    history = 5

    def act_batch(self, decisions):
        LOG.append((self, "act_batch", decisions))
        return decisions.legal[decisions.best(decisions.legal)]


class Scorer(Prepared, BatchBot):
    """Its `act` is lent, and not its own."""

    history = 5

    def score(self, decisions):
        LOG.append((self, "act_batch", decisions))
        return decisions.legal


class Both(Batched):
    def act(self, view):
        LOG.append((self, "act", view))
        return view.legal_moves()[-1]


class Stateless(Both):
    stateless = True


class Shareable(Both):
    shareable = True


class Counter(Prepared):
    """It has `act` alone, and declares nothing."""

    def act(self, view):
        LOG.append((self, "act", view))
        return view.legal_moves()[-1]


class Watcher(Both):
    def watch(self, view):
        LOG.append((self, "watch", view))


class Faulty:
    def __init__(self):
        self.weights = np.ones(10**6)

    def act_batch(self, decisions):
        raise ZeroDivisionError("no idea")
