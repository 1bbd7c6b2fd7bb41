"""The two shapes of message in UECda's protocol 20070: a word, and a table of 8 by 15 words."""

import socket
import struct
from collections.abc import Container, Sequence

ROWS = 8
COLUMNS = 15
WAIT_SECONDS = 0.5
Table = Sequence[int]  # row after row

_WORD = struct.Struct(">i")
_TABLE = struct.Struct(f">{ROWS * COLUMNS}i")


class ProtocolError(ValueError):
    """The server sent something that a UECda server under tournament rules cannot send."""

    def __str__(self) -> str:
        return f"the server sent nonsense: {super().__str__()}"


class Connection:
    """Sends tables to a server, and reads its tables and words."""

    def __init__(self, link: socket.socket) -> None:
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._link = link
        self._unread = b""
        self._patient = False

    def wait_without_limit(self) -> None:
        """Make every later read wait for as long as it takes.

        It waits in short spells, since on Windows Ctrl-C does not interrupt a wait.
        """
        self._link.settimeout(WAIT_SECONDS)
        self._patient = True

    def send(self, table: Table) -> None:
        """Send a table. Raise ConnectionError if the server has gone."""
        # The official server reads a table in one call, so it must go in one piece.
        try:
            self._link.sendall(_TABLE.pack(*table))
        except ConnectionError:
            raise _dropped() from None

    def table(self) -> Table:
        """Read the next table."""
        return _TABLE.unpack(self._read(_TABLE.size))

    def word(self, meaning: str, valid: Container[int]) -> int:
        """Read the next word. Unless it is `valid`, raise a ProtocolError that names its `meaning`."""
        word: int = _WORD.unpack(self._read(_WORD.size))[0]
        if word not in valid:
            raise ProtocolError(f"{word} is not {meaning}")
        return word

    def _read(self, size: int) -> bytes:
        """Return the next `size` bytes, and keep any that came after them."""
        while len(self._unread) < size:
            try:
                more = self._link.recv(4096)
            except ConnectionError:
                more = b""
            except TimeoutError:
                if self._patient:
                    continue
                raise
            if not more:
                raise _dropped()
            self._unread += more
        message, self._unread = self._unread[:size], self._unread[size:]
        return message


def _dropped() -> ConnectionError:
    return ConnectionError("the server dropped the connection")
