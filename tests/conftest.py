import shutil
import tempfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import pytest

from tests.support.programs import Program, Terminal, start_server


@pytest.fixture(autouse=True)
def _own_surroundings(monkeypatch):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.delenv("MAUMAU_PASSWORD", raising=False)


@pytest.fixture
def start():
    """Starts a program that will not outlive the test."""
    with ExitStack() as stack:

        def start(*command, **environment):
            program = Program(*command, **environment)
            stack.callback(program.kill)
            return program

        yield start


@pytest.fixture
def serve(start, tmp_path):
    return partial(start_server, tmp_path / "server", start=start)


@pytest.fixture
def terminal():
    if not shutil.which("tmux"):
        pytest.skip("tmux is not installed")
    with ExitStack() as stack:

        def terminal(*command, **options):
            # Not under tmp_path, which can be too long for a socket.
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            opened = Terminal(Path(folder) / "tmux", *command, **options)
            stack.callback(opened.close)
            return opened

        yield terminal


@pytest.fixture
def command(capsys):
    """Runs `maumau-server` in this process: the exit code, the output and the errors."""
    from maumau_server.cli import main

    def command(*words):
        try:
            code = main(list(map(str, words)))
        except SystemExit as exit:
            code = exit.code
        return code, *capsys.readouterr()

    return command
