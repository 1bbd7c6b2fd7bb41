import json
import os
import time

import pytest

from daifugo_env._support import files
from daifugo_env._support.files import write_atomically, write_json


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


def test_only_abandoned_drafts_are_cleared(tmp_path):
    long_ago = time.time() - 2 * files.ABANDONED_AFTER
    for name in (".b.json.0123abcd.tmp", ".notes.tmp", "c.0123abcd.tmp"):
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (long_ago, long_ago))
    (tmp_path / ".a.89abcdef.tmp").touch()
    write_atomically(tmp_path / "a", b"")
    assert set(os.listdir(tmp_path)) == {"a", ".a.89abcdef.tmp", ".notes.tmp", "c.0123abcd.tmp"}


def test_a_folder_is_not_listed_at_every_write(tmp_path, monkeypatch):
    listed, scandir = [], os.scandir
    monkeypatch.setattr(os, "scandir", lambda folder: listed.append(folder) or scandir(folder))
    for number in range(10):
        write_atomically(tmp_path / str(number), b"")
    assert 1 <= len(listed) <= 2


def test_a_name_that_is_not_unicode_is_kept(tmp_path):
    write_json(tmp_path / "a", ["caf\udce9", "大富豪"])
    assert json.loads((tmp_path / "a").read_bytes()) == ["caf\udce9", "大富豪"]
