"""A UECda server for one client, driven by the engine. It shares no code with the client."""

import random
import socket
import struct
import threading
from contextlib import suppress

from daifugo_env import Game, IllegalMoveError, Rules

RULES = Rules.preset("uecda", rounds=1)
RANKS, SUITS = "-3456789TJQKA2+", "SHDC"
DECK = [rank + suit for rank in RANKS[1:-1] for suit in SUITS] + ["JK"]


def to_cells(words, bare_joker=(4, 1)):
    cells = [0] * 75
    for word in words:
        row, column = bare_joker if word == "JK" else (SUITS.index(word[-1]), RANKS.index(word[-2]))
        cells[15 * row + column] = 2 if word.startswith("JK") else 1
    return cells


def to_words(cells):
    words = []
    for cell, value in enumerate(cells):
        if value:
            face = RANKS[cell % 15] + SUITS[cell // 15] if cell < 60 else None
            words.append(face if value == 1 else f"JK={face}" if face else "JK")
    return words


class Server:
    """A context manager. The four other players move at random, or at the rate `passing` just pass.

    `tamper(index, message)` may change each message on its way out, or return None to drop the connection.
    """

    def __init__(self, games, player=2, seed=0, titles_last=100, passing=0.1, refuse=False, tamper=None):
        self.games, self.player, self.titles_last, self.passing = games, player, titles_last, passing
        self.refuse, self.tamper, self.rng = refuse, tamper, random.Random(seed)
        self.name, self.sent, self.refused, self.failure = None, 0, 0, None
        self.views = []  # the true view at each of the client's decisions
        self.places, self.seats, self.stalemates = [], [], []  # the client's, by game
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.listener.settimeout(60)
        self.port = self.listener.getsockname()[1]
        self.thread = threading.Thread(target=self.run, daemon=True)

    def __enter__(self):
        self.thread.start()
        return self

    def __exit__(self, *_):
        self.thread.join()
        if self.failure:
            raise self.failure

    def run(self):
        try:
            with self.listener, self.listener.accept()[0] as self.link, suppress(ConnectionError):
                self.link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self.link.settimeout(60)
                self.serve()
        except Exception as failure:
            self.failure = failure

    def send(self, *words):
        message = self.tamper(self.sent, list(words)) if self.tamper else words
        self.sent += 1
        if message is None:
            raise ConnectionError
        self.link.sendall(struct.pack(f">{len(message)}i", *message))

    def receive(self):
        data = self.link.recv(480)  # one read, as the official server makes
        if not data:
            raise ConnectionError
        return struct.unpack(">120i", data)

    def serve(self):
        greeting = self.receive()
        assert greeting[0] == 20070
        self.name = bytes(greeting[15:30]).rstrip(b"\0").decode()
        self.send(self.player)
        for number in range(self.games):
            if number % 3 == 0:
                self.players = self.rng.sample(range(5), 5)  # by seat
            if number % self.titles_last == 0:
                self.order = None
            self.play_game(last=number + 1 == self.games)

    def send_table(self, cells, flags, sizes):
        places = [self.order.index(player) if self.order else 0 for player in range(5)]
        by_player = [sizes[self.players.index(player)] for player in range(5)]
        self.send(*cells, *flags, *[0] * (15 - len(flags)), *by_player, *places, *self.players, *[0] * 15)

    def play_game(self, last):
        seat = self.players.index(self.player)
        previous = self.order and [self.players.index(player) for player in self.order]
        start, deck = previous[0] if previous else self.rng.randrange(5), self.rng.sample(DECK, len(DECK))
        dealt = [deck[(each - start) % 5 :: 5] for each in range(5)]
        game = Game.from_hands(RULES, dealt, None, previous, bool(previous), seed=self.rng.getrandbits(32))

        due = max(len(game.hand(seat)) - len(dealt[seat]), 0)
        shown = map(str, game.hand(seat)) if due else dealt[seat]
        self.send_table(to_cells(shown), [1, due, 0, 6], [len(hand) for hand in dealt])
        picks = to_words(self.receive()) if due else []
        assert len(picks) == due
        if self.refuse and picks:
            picks = [str(card) for card in game.hand(seat) if str(card) not in picks][-due:]
            self.refused += 1
        while game.phase == "exchange":
            if game.turn == seat:
                self.views.append(game.view(seat))
            game.play(f"pick {picks.pop()}" if game.turn == seat else self.rng.choice(game.legal_moves()))

        while game.phase != "over":
            events = self.play_turn(game, seat)
            if game.phase == "over":
                self.order = [self.players[each] for each in game.orders[0]]
                self.places.append(self.order.index(self.player))
                self.seats.append(seat)
                self.stalemates.append(any(event.kind == "stalemate" for event in events))
            self.send(0 if game.phase != "over" else 2 if last else 1)

    def play_turn(self, game, seat):
        mover, pile = game.turn, game.pile
        flags = [0, 0, mover == seat, self.players[mover], pile is None, 0, game.revolution, game.locked]
        self.send_table(to_cells(map(str, game.hand(seat))), flags, game.hand_sizes)
        if mover == seat:
            self.views.append(game.view(seat))
            move = self.judge(game, to_words(self.receive()))
            self.send(9 if move != "pass" or (pile is None and not self.was_refused) else 8)
        else:
            move = "pass" if self.rng.random() < self.passing else str(self.rng.choice(game.legal_moves()))
        events = game.play(move)
        words = str(move if move != "pass" else pile or "").split()
        bare = (
            (4, RANKS.index(words[0][0]))
            if len(words) == 5 and "JK" in words
            else (self.rng.randrange(4), 14)
        )
        self.send_table(to_cells(words, bare), [0, 0, 0, self.players[mover], not words], game.hand_sizes)
        return events

    def judge(self, game, words):
        self.was_refused = bool(words) and (
            self.refuse or words == ["JK"]
        )  # alone, a Joker needs a suit's row
        move = "JK" if len(words) == 1 and words[0].startswith("JK") else " ".join(words) or "pass"
        try:
            move = str(game.view(game.turn).check(move))
        except IllegalMoveError:
            self.was_refused = True
        self.refused += self.was_refused
        return "pass" if self.was_refused else move
