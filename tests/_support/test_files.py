import errno
import json
import os
import subprocess
import sys
import time

import pytest

from daifugo_env._support import files
from daifugo_env._support.files import (
    FolderInUseError,
    locked,
    locked_without_trace,
    write_atomically,
    write_json,
)


def hold(monkeypatch, tries):
    """As on Windows, where a file that is being read cannot be replaced."""
    refusals, replace = iter(range(tries)), os.replace

    def refusing(draft, target):
        if next(refusals, None) is not None:
            raise PermissionError(13, "Access is denied")
        replace(draft, target)

    monkeypatch.setattr(os, "replace", refusing)
    monkeypatch.setattr(time, "sleep", lambda seconds: None)


def test_a_write_outwaits_a_reader(tmp_path, monkeypatch):
    hold(monkeypatch, tries=5)
    write_atomically(tmp_path / "a", b"new")
    assert (tmp_path / "a").read_bytes() == b"new"


def test_a_file_that_stays_held_is_named_and_left_as_it_was(tmp_path, monkeypatch):
    write_atomically(tmp_path / "a", b"old")
    hold(monkeypatch, tries=1000)
    with pytest.raises(PermissionError) as caught:
        write_atomically(tmp_path / "a", b"new")
    assert caught.value.filename == str(tmp_path / "a")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


KILLED = """
import os, sys
from daifugo_env._support.files import write_atomically
os.fsync = lambda _: os._exit(9)
write_atomically(sys.argv[1], b"half")
"""


def age(*paths):
    for path in paths:
        os.utime(path, (0, time.time() - 2 * files.ABANDONED_SECONDS))


def test_a_later_run_clears_a_killed_writer_s_drafts_and_no_other(tmp_path):
    assert subprocess.run([sys.executable, "-c", KILLED, tmp_path / "a"]).returncode == 9
    (tmp_path / ".notes.tmp").touch()
    (abandoned := tmp_path / ".dataset.0123abcd.tmp").mkdir()
    (abandoned / "part").touch()
    with files.draft_beside(tmp_path / "b") as folder, files.draft_beside(tmp_path / "c") as file:
        folder.mkdir()
        (folder / "still growing").touch()
        age(*tmp_path.iterdir(), abandoned / "part")
        file.touch()
        assert len(os.listdir(tmp_path)) == 5
        files._clear_drafts.cache_clear()
        write_atomically(tmp_path / "d", b"")
        assert set(os.listdir(tmp_path)) == {".notes.tmp", folder.name, file.name, "d"}
    assert set(os.listdir(tmp_path)) == {".notes.tmp", "d"}


@pytest.fixture(params=[errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP, 524])
def no_locks(request, monkeypatch):
    """As on NFS without its lock daemon, Lustre, SMB and Cray's DVS."""

    def flock(*_):
        raise OSError(request.param, "no locks here")

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", flock)


def test_a_save_needs_no_lock(tmp_path, no_locks):
    write_atomically(tmp_path / "a", b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"new"]


def test_a_folder_without_locks_still_lets_in_one_at_a_time(tmp_path, no_locks):
    for _ in range(2):
        with locked_without_trace(tmp_path / ".lock", "taken"):
            for _ in range(2):
                with pytest.raises(FolderInUseError, match=r"taken.*delete .*\.lock\.held"):
                    locked(tmp_path / ".lock", "taken").__enter__()
        assert not os.listdir(tmp_path)


def test_a_holder_without_locks_keeps_out_a_process_that_has_them(tmp_path, no_locks, monkeypatch):
    with locked(tmp_path / "lock", ""):
        monkeypatch.undo()
        with pytest.raises(FolderInUseError):
            locked(tmp_path / "lock", "").__enter__()


KILLED_WITHOUT_LOCKS = """
import fcntl, os, pathlib, sys
from daifugo_env._support.files import locked
def flock(*_):
    raise OSError(524, "no locks here")
fcntl.flock = flock
with locked(pathlib.Path(sys.argv[1]), ""):
    os._exit(9)
"""


@pytest.mark.parametrize("no_locks", [524], indirect=True)
def test_a_run_that_was_killed_in_a_folder_without_locks_does_not_keep_the_next_out(tmp_path, no_locks):
    assert subprocess.run([sys.executable, "-c", KILLED_WITHOUT_LOCKS, tmp_path / "lock"]).returncode == 9
    assert (tmp_path / "lock.held").exists()
    with locked_without_trace(tmp_path / "lock", ""):
        pass
    assert not os.listdir(tmp_path)


def test_a_missing_folder_is_not_made(tmp_path):
    with pytest.raises(FileNotFoundError, match="missing"):
        write_atomically(tmp_path / "missing" / "a", b"")
    assert not os.listdir(tmp_path)


@pytest.mark.skipif(os.name != "posix", reason="needs a named pipe and /dev/stdout")
def test_a_pipe_and_standard_output_are_written_to_and_not_replaced(tmp_path, capfd):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(pipe, b"piped")
        assert (reader.read(), pipe.is_fifo()) == (b"piped", True)
    os.write(1, b"before, ")
    write_atomically("/dev/stdout", b"and after")
    assert capfd.readouterr().out == "before, and after"


def test_a_folder_is_not_listed_at_every_write(tmp_path, monkeypatch):
    listed, listdir = [], os.listdir
    monkeypatch.setattr(os, "listdir", lambda folder: listed.append(folder) or listdir(folder))
    for number in range(10):
        write_atomically(tmp_path / str(number), b"")
    assert len(listed) == 1


def test_a_name_that_is_not_unicode_is_kept(tmp_path):
    write_json(tmp_path / "a", ["caf\udce9", "大富豪"])
    assert json.loads((tmp_path / "a").read_bytes()) == ["caf\udce9", "大富豪"]
