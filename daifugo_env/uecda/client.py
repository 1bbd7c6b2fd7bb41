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

DEFAULT_HOST = "127.0.0.1"
"""Where a server is looked for unless another host is given: on this machine."""
DEFAULT_PORT = 42485
"""The port on which a server is looked for unless another is given."""
GREETING_SECONDS = 15.0

_REFUSED, _ACCEPTED = 8, 9
_NEXT_TURN, _NEXT_GAME, _ALL_OVER = range(3)


@dataclass
class Tally:
    """A bot's results at a UECda server. `str(tally)` sums them up in one line.

    Attributes:
        points: The points of each game, from 5 for first to 1 for last. After a stalemate whose draw the
            server does not show, a bot that was still in gets the mean of the open places' points.
        refused: How many of the bot's plays and returns the server refused.
    """

    points: list[float] = field(default_factory=list)
    refused: int = 0

    def __str__(self) -> str:
        games = _counted(len(self.points), "game")
        refused = f"{_counted(self.refused, 'move')} refused"
        return f"{games}, {fmean(self.points or [0]):.3f} points a game, {refused}"


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def play_on_server(
    bot: Player, host: str = DEFAULT_HOST, port: int = DEFAULT_PORT, name: str = "daifugo"
) -> Tally:
    """Seat a bot at a UECda server, and play until the server's last game.

    Once the bot has a seat, this waits without limit for the other players.

    Args:
        bot: A bot's name, a weights file, "module:factory", an object with `act` or `act_batch`, or a
            function from observation and action mask to action id.
        host: The server's name or address.
        port: The server's port.
        name: What to call the bot. The server is sent its first nine characters.

    Returns:
        The points of each game, and the number of moves that the server refused.

    Raises:
        OSError: If there is no server, it does not answer the greeting in 15 seconds, or it goes away.
        ProtocolError: If the server sends nonsense, or does not play the tournament's rules.
        ValueError: If the port is out of range, or the bot cannot be loaded, fails or moves illegally.
        TypeError: If `bot` is nothing that can play.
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
    """Plays one bot's games on a server that has given it a seat."""

    def __init__(self, server: Connection, player: int, bot: SeatedBot) -> None:
        self._server = server
        self._player = player
        self._bot = bot
        self._tally = Tally()
        self._episode = first_episode()

    def play(self) -> Tally:
        """Play until the server's last game. If the server fails, the error tells the results so far."""
        try:
            while self._play_game() != _ALL_OVER:
                pass
        except (ConnectionError, ProtocolError) as error:
            if not self._tally.points:
                raise
            raise type(error)(f"{error.args[0]}, after {self._tally}") from None
        return self._tally

    def _play_game(self) -> int:
        """Play one game, and return the server's word on what follows: another game, or the end."""
        notes = Notes(self._player, self._server.table())
        if notes.last_points and self._tally.points:  # only now does the draw after a stalemate show
            self._tally.points[-1] = notes.last_points
        self._bot.meet(notes.players)
        picked = self._return_cards(notes)
        turn = self._server.table()
        returned = notes.note_exchange(turn)
        if picked and sorted(picked) != returned:  # the server does not say so: it takes other cards
            self._tally.refused += 1
        end = self._play_turn(notes, turn)
        while end == _NEXT_TURN:
            end = self._play_turn(notes, self._server.table())
        self._tally.points.append(notes.points())
        if self._bot.watches:
            self._bot.watch(notes.last_view())
        return end

    def _return_cards(self, notes: Notes) -> list[Card]:
        """Have the bot pick any cards that it must return for its tribute, and send them. Return them too."""
        picked: list[Card] = []
        for _ in range(notes.returns_due):
            view = notes.view_to_return(picked)
            picked += move_of(self._bot.act(view, self._episode)).cards
        if picked:
            self._server.send(tables.write_hand(picked))
        return picked

    def _play_turn(self, notes: Notes, turn: Table) -> int:
        """Follow one turn, and move if it is the bot's. Return the server's word on what follows."""
        if turn[tables.MUST_MOVE] != (turn[tables.MOVER] == self._player):
            raise ProtocolError("a table disagrees with itself on whose turn it is")
        if turn[tables.MUST_MOVE]:
            view = notes.view_to_play(turn)
            move = move_of(self._bot.act(view, self._episode))
            self._server.send(tables.write_move(move))
            answer = self._server.word("an answer to a move", (_REFUSED, _ACCEPTED))
            # The server answers most passes as it does a refusal.
            if answer == _REFUSED and move.cards:
                self._tally.refused += 1
        notes.note_turn(turn, self._server.table())
        return self._server.word("the end of a turn", (_NEXT_TURN, _NEXT_GAME, _ALL_OVER))
