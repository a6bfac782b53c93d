import json
import shutil
import signal
from contextlib import ExitStack
from functools import partial

import pytest

from tests.support.programs import WINDOWS, Program, Terminal, start_server

NEED_NAMESPACES = ("test_lan.py", "test_standby_on_lan.py", "test_disks.py")


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="run the slow tests too")


@pytest.hookimpl(tryfirst=True)  # Before `-m slow` chooses.
def pytest_collection_modifyitems(config, items):
    for item in items:
        if "terminal" in item.fixturenames or item.path.name in NEED_NAMESPACES:
            item.add_marker(pytest.mark.slow)
    if not config.getoption("--slow"):
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


def pytest_configure(config):
    # A shell's background job ignores Ctrl-C, and the programs that the tests start would too.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    config.addinivalue_line("markers", "slow: runs only with --slow")
    config.addinivalue_line("markers", "posix(subject): tests something that Windows lacks")


def pytest_runtest_setup(item):
    if WINDOWS and (mark := item.get_closest_marker("posix")):
        pytest.skip(f"Windows has no {mark.args[0]}")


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
    if not WINDOWS and not shutil.which("tmux"):
        pytest.skip("tmux is not installed")
    with ExitStack() as stack:

        def terminal(*command, **options):
            opened = Terminal(*command, **options)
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


@pytest.fixture
def replayed(command, tmp_path):
    def replayed(content, *flags):
        path = tmp_path / "rounds.jsonl"
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return command("replay", path, *flags)

    return replayed
