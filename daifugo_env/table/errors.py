class TableClosed(SystemExit):
    """The person closed the window. Left uncaught, it ends the program quietly."""


class MatchLeft(TableClosed):
    """The person got up from the match. `daifugo play` catches this and goes back to its menu."""


class NoDisplayError(OSError):
    pass
