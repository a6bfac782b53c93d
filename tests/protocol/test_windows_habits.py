"""What Windows does differently, simulated."""

import errno
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from maumau_protocol.system import awake, command_line, computer, files
from tests.support.programs import WINDOWS, wait_for

ON_WINDOWS = SimpleNamespace(platform="win32")


def windows_error(number, winerror):
    error = OSError(number, "simulated")
    error.winerror = winerror
    return error


@pytest.mark.parametrize("winerror", [5, 32])
def test_a_file_that_a_virus_scanner_holds_for_a_moment_is_saved(tmp_path, monkeypatch, winerror):
    failures, replace = [windows_error(errno.EACCES, winerror)] * 3, Path.replace

    def held(old, new):
        if failures:
            raise failures.pop()
        return replace(old, new)

    monkeypatch.setattr(Path, "replace", held)
    monkeypatch.setattr(files.time, "sleep", lambda seconds: None)
    files.write_private(tmp_path / "standby.json", "saved")
    assert (tmp_path / "standby.json").read_text() == "saved"


def test_a_folder_gets_no_mode_that_would_lock_its_user_out(tmp_path, monkeypatch):
    modes = []
    monkeypatch.setattr(files, "sys", ON_WINDOWS)
    monkeypatch.setattr(Path, "mkdir", lambda folder, mode, **options: modes.append(mode))
    files.make_private_folder(tmp_path / "maumau")
    assert modes == [0o777]


@pytest.mark.skipif(WINDOWS, reason="a symbolic link stands in for the redirection")
def test_the_data_folder_is_named_where_it_really_is(tmp_path, monkeypatch):
    (tmp_path / "LocalCache").mkdir()
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path))
    monkeypatch.setattr(computer, "sys", ON_WINDOWS)
    monkeypatch.setattr(Path, "mkdir", lambda new, **_: new.symlink_to(tmp_path / "LocalCache"))
    assert computer.data_folder() == (tmp_path / "LocalCache").resolve()


def test_only_a_closed_pipe_is_taken_for_one(monkeypatch):
    monkeypatch.setattr(command_line, "sys", ON_WINDOWS)
    assert command_line._is_closed_pipe(OSError(errno.EINVAL, "from a write"))
    assert not command_line._is_closed_pipe(windows_error(errno.EINVAL, 1450))


@pytest.mark.skipif(WINDOWS, reason="there it is a call, and no program")
@pytest.mark.parametrize(
    ("system", "program"), [("linux", "systemd-inhibit"), ("darwin", "caffeinate")]
)
def test_staying_awake_holds_a_program_and_lets_it_go(tmp_path, monkeypatch, system, program):
    log, script = tmp_path / "log", tmp_path / program
    script.write_text(f'#!/bin/sh\necho "$@" >{log}\nread line\necho released >>{log}\n')
    script.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(awake, "sys", SimpleNamespace(platform=system))
    with awake.staying_awake(screen=True):
        assert wait_for(lambda: log.exists() and log.read_text()).endswith("cat\n")
    assert wait_for(lambda: log.read_text().endswith("released\n"))


def test_without_a_way_to_stay_awake_play_goes_on(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with awake.staying_awake(screen=True):
        if sys.platform == "win32":  # The call returns the state that it replaces.
            assert awake.ctypes.windll.kernel32.SetThreadExecutionState(0) & 3 == 3
        went_on = True
    assert went_on
