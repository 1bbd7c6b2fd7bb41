"""The `daifugo` command. A subcommand's module is imported only when it runs."""

import errno
import os
import pkgutil
import sys
from collections.abc import Callable, Sequence

from .. import __version__
from .._support.compiling import exit_if_compiling
from .._support.terminal import leave, on_stop_signals, printable, set_up_streams

COMMANDS = {
    "play": "take a seat against the bots, in a window or a terminal",
    "arena": "score one bot against a table of others",
    "compare": "score one bot minus another, on the same deals",
    "round-robin": "rate any number of bots against each other",
    "benchmark": "score a bot on a fixed suite",
    "combine-runs": "score a method by the saved results of its training runs",
    "compare-results": "take one saved result from another, deal by deal",
    "enter": "make an entry for the leaderboard from saved results",
    "puzzles": "score a bot on graded decisions, or make a set of them",
    "report": "write a page that shows what a bot does wrong",
    "exploit": "find what a best response wins from a bot",
    "train": "train a policy by self-play (needs the train extra)",
    "dataset": "make a Minari dataset of matches (needs the dataset extra)",
    "replay": "go through a saved game",
    "review": "rank one seat's moves in a saved game, and mark its mistakes",
    "uecda": "seat a bot at a UECda server",
}
# These commands share a module, in which each is the function `run_NAME`. Any other command is the function
# `main` of a module with its name.
_SHARED_MODULES = {
    **dict.fromkeys(("arena", "compare", "round-robin", "benchmark"), "contests"),
    **dict.fromkeys(("combine-runs", "compare-results"), "combining"),
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status.

    Args:
        argv: The words after `daifugo`. With None, they are the program's own arguments.
    """
    is_the_program = argv is None  # and not a call from another program
    words = sys.argv[1:] if argv is None else argv
    command, *rest = words or ["--help"]
    if command in ("-h", "--help"):
        print("usage: daifugo COMMAND [--help]\n")
        print("\n".join(f"  {name:<17}{summary}" for name, summary in COMMANDS.items()))
        return 0
    if command == "--version":
        print(f"daifugo-env {__version__}")
        return 0
    if command not in COMMANDS:
        print(f"daifugo: unknown command {command!r}; choose from {', '.join(COMMANDS)}", file=sys.stderr)
        return 2
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())  # so that `module:factory` finds the user's module
    try:
        status = run_politely(f"daifugo {command}", lambda: _import_command(command)(rest))
    except SystemExit as leaving:
        if is_the_program and isinstance(leaving.code, int | None):
            exit_if_compiling(leaving.code or 0)
        raise
    if is_the_program:
        exit_if_compiling(status)
    return status


def _import_command(command: str) -> Callable[[list[str]], object]:
    name = command.replace("-", "_")
    if command in _SHARED_MODULES:
        return pkgutil.resolve_name(f"{__name__}.{_SHARED_MODULES[command]}:run_{name}")
    return pkgutil.resolve_name(f"{__name__}.{name}:main")


def run_politely(program: str, work: Callable[[], object]) -> int:
    """Do a program's work, and return its exit status. Bad input gets one line, and no traceback."""
    set_up_streams()
    try:
        with on_stop_signals(leave):
            work()
        print(end="", flush=True)  # so that a failed write is caught here, and not at exit
    except (ValueError, OSError, ImportError, MemoryError) as error:
        if _reader_has_left(error):
            # Python flushes standard output again at exit, which must not fail too.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 0
        print(f"{program}: {describe(error)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _reader_has_left(error: Exception) -> bool:
    """Return whether the output's reader has closed the pipe, as `head` does when it has seen enough.

    Windows reports that as an invalid argument.
    """
    codes = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)
    return isinstance(error, OSError) and error.errno in codes and not error.filename


def describe(error: BaseException) -> str:
    """Return an error's message. It is never empty, and is safe to print whatever it quotes."""
    if isinstance(error, OSError) and error.filename and error.strerror:
        return printable(f"{error.filename}: {error.strerror}")
    message = str(error).strip()
    if not message:
        message = "out of memory" if isinstance(error, MemoryError) else type(error).__name__
    return "\n".join(printable(line) for line in message.split("\n"))
