import errno
import io
import sys

import pytest

from daifugo_env.cli import run_politely


@pytest.mark.parametrize("encoding", ["ascii", "cp932", "cp1252"])
def test_no_encoding_ends_a_command(encoding, monkeypatch):
    streams = {"stdin": b"\x81 typed\n", "stdout": b"", "stderr": b""}
    for name, content in streams.items():
        monkeypatch.setattr(sys, name, io.TextIOWrapper(io.BytesIO(content), encoding))

    def work():
        for stream in sys.stdout, sys.stderr:
            print("kyū ± ♠ 大富豪 said", file=stream, flush=True)
        print(sys.stdin.readline())

    assert run_politely("daifugo", work) == 0
    assert sys.stdout.buffer.getvalue().decode(encoding).split()[-1] == "typed"
    assert sys.stderr.buffer.getvalue().decode(encoding).split()[-1] == "said"


@pytest.mark.parametrize(
    ("error", "said"),
    [
        (MemoryError(), "out of memory"),
        (TimeoutError(), "TimeoutError"),
        (ValueError(" "), "ValueError"),
        (ValueError("大\u3000\x1b[2J\x9b\r"), "大\u3000\\x1b[2J\\x9b"),
        (FileNotFoundError(2, "No such file", "a\x1b]0;b\n"), r"a\x1b]0;b\n: No such file"),
    ],
)
def test_an_error_says_something_and_holds_no_escape_code(error, said, capsys):
    def work():
        raise error

    assert run_politely("daifugo", work) == 1
    assert capsys.readouterr().err == f"daifugo: {said}\n"


@pytest.mark.parametrize(
    ("platform", "error", "status"),
    [
        ("linux", OSError(errno.EPIPE, "Broken pipe"), 0),
        ("win32", OSError(errno.EINVAL, "Invalid argument"), 0),
        ("linux", OSError(errno.EINVAL, "Invalid argument"), 1),
        ("win32", OSError(errno.EINVAL, "Invalid argument", "a?.json"), 1),
        ("linux", OSError(errno.EPIPE, "Broken pipe", "results.fifo"), 1),
    ],
)
def test_only_a_reader_that_has_left_is_no_error(platform, error, status, monkeypatch, tmp_path):
    def work():
        raise error

    with (tmp_path / "out").open("w") as out, monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        patch.setattr(sys, "stdout", out)
        assert run_politely("daifugo", work) == status
