import socket
from statistics import fmean

import pytest
from uecda.loopback import Server

from daifugo_env.cli import main
from daifugo_env.uecda import client


def complaint(capsys, *arguments):
    assert main(["uecda", *map(str, arguments)]) == 1
    printed = capsys.readouterr()
    assert printed.out == ""
    (line,) = printed.err.splitlines()
    return line


@pytest.mark.parametrize("bot", ["random", "heuristic"])
def test_it_prints_games_points_and_refusals(bot, capsys):
    with Server(games=7) as server:
        assert main(["uecda", bot, "--port", str(server.port)]) == 0
    mean = fmean(5 - place for place in server.places)
    assert capsys.readouterr().out == f"7 games, {mean:.3f} points a game, 0 moves refused\n"
    assert (server.name, server.refused) == (bot, 0)


def test_no_server(capsys):
    with socket.socket() as deaf:  # holds the port, but does not listen
        deaf.bind(("127.0.0.1", 0))
        port = deaf.getsockname()[1]
        assert f"no UECda server at 127.0.0.1:{port}" in complaint(capsys, "random", "--port", port)


def test_a_server_that_never_answers(capsys, monkeypatch):
    monkeypatch.setattr(client, "GREETING_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert "does not answer" in complaint(capsys, "random", "--port", silent.getsockname()[1])


@pytest.mark.parametrize(
    ("tamper", "cause"),
    [
        (lambda index, message: message if index < 9 else None, "dropped the connection"),
        (lambda index, message: {0: message, 1: message[:60]}.get(index), "dropped the connection"),
        (lambda index, message: [int.from_bytes(b"HTTP")], "sent nonsense"),
    ],
    ids=["dropped", "half a table", "another protocol"],
)
def test_a_broken_server(tamper, cause, capsys):
    with Server(games=1, tamper=tamper) as server:
        assert cause in complaint(capsys, "random", "--port", server.port)


def test_bad_arguments_are_named_before_any_connection(capsys):
    assert "port must be from 1 to 65535, not 70000" in complaint(capsys, "random", "--port", 70000)
    assert "heuristic" in complaint(capsys, "nobody", "--port", 70000)
