"""The dialogue with the server, from the greeting to the last game."""

import socket
from dataclasses import dataclass, field
from statistics import fmean

from ..core.cards import Card
from ..core.moves import move_of
from ..match.game import Game
from ..runners.contract import SeatedBot, first_episode
from ..runners.seating import Player, as_bot
from . import tables
from .connection import Connection, ProtocolError, Table
from .notes import RULES, Notes

DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 42485
GREETING_SECONDS = 15.0

_REFUSED, _ACCEPTED = 8, 9
_NEXT_TURN, _NEXT_GAME, _ALL_OVER = range(3)


@dataclass
class Tally:
    points: list[float] = field(default_factory=list)  # by game
    refused: int = 0

    def __str__(self) -> str:
        games = f"{len(self.points)} game{'s' * (len(self.points) != 1)}"
        refused = f"{self.refused} move{'s' * (self.refused != 1)} refused"
        return f"{games}, {fmean(self.points or [0]):.3f} points a game, {refused}"


def play_on_server(
    bot: Player, host: str = DEFAULT_HOST, port: int = DEFAULT_PORT, name: str = "daifugo"
) -> Tally:
    """Take a seat and play until the server's last game.

    Raises OSError if there is no server or it goes away, and ProtocolError if it sends nonsense.
    """
    if not 0 < port < 2**16:
        raise ValueError(f"port must be from 1 to 65535, not {port}")
    seated = SeatedBot(as_bot(bot), name, [RULES])
    _rehearse()
    try:
        link = socket.create_connection((host, port), GREETING_SECONDS)
    except OSError as error:
        raise ConnectionError(f"no UECda server at {host}:{port}: {error.strerror or error}") from None
    with link:
        server = Connection(link)
        server.send(tables.greeting(name))
        try:
            player = server.word("a player's number", tables.PLAYERS)
        except TimeoutError:
            raise TimeoutError(f"{host}:{port} does not answer: it is full, or no UECda server") from None
        server.wait_without_limit()  # the other players may take any time to come, and to move
        return _Client(server, player, seated).play()


def _rehearse() -> None:
    """Load the engine's compiled code before the other players are waiting."""
    game = Game(RULES, seed=0)
    view = game.view(game.turn or 0)
    game.play(view.check(view.legal_moves()[0]))
    game.view(0).sample_game(0)


class _Client:
    def __init__(self, server: Connection, player: int, bot: SeatedBot) -> None:
        self._server, self._player, self._bot = server, player, bot
        self._tally, self._episode = Tally(), first_episode()

    def play(self) -> Tally:
        try:
            while self._play_game() != _ALL_OVER:
                pass
        except (ConnectionError, ProtocolError) as error:
            if not self._tally.points:
                raise
            raise type(error)(f"{error.args[0]}, after {self._tally}") from None
        return self._tally

    def _play_game(self) -> int:
        notes = Notes(self._player, self._server.table())
        if notes.last_points and self._tally.points:  # only now does the draw after a stalemate show
            self._tally.points[-1] = notes.last_points
        self._bot.meet(notes.players)
        picked = self._return_cards(notes)
        turn = self._server.table()
        returned = notes.note_exchange(turn)
        if picked and sorted(picked) != returned:  # the server does not say so: it takes other cards
            self._tally.refused += 1
        while (end := self._play_turn(notes, turn)) == _NEXT_TURN:
            turn = self._server.table()
        self._tally.points.append(notes.points())
        if self._bot.watches:
            self._bot.watch(notes.last_view())
        return end

    def _return_cards(self, notes: Notes) -> list[Card]:
        picked: list[Card] = []
        for _ in range(notes.returns_due):
            view = notes.view_to_return(picked)
            picked += move_of(self._bot.act(view, self._episode)).cards
        if picked:
            self._server.send(tables.write_hand(picked))
        return picked

    def _play_turn(self, notes: Notes, turn: Table) -> int:
        if turn[tables.MUST_MOVE] != (turn[tables.MOVER] == self._player):
            raise ProtocolError("a table disagrees with itself on whose turn it is")
        if turn[tables.MUST_MOVE]:
            view = notes.view_to_play(turn)
            move = move_of(self._bot.act(view, self._episode))
            self._server.send(tables.write_move(move))
            # The server answers most passes as it does a refusal.
            if self._server.word("an answer to a move", (_REFUSED, _ACCEPTED)) == _REFUSED and move.cards:
                self._tally.refused += 1
        notes.note_turn(turn, self._server.table())
        return self._server.word("the end of a turn", (_NEXT_TURN, _NEXT_GAME, _ALL_OVER))
